"""Explanations: what they show, that all of it is true at exact points, and that the kernel stops what is not."""

from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.checks.verdicts import verdicts
from symlearn.errors import InternalError
from symlearn.kernel.terms import Rejected
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.syntax import free_names
from symlearn.prover.reporting.explaining import arguing, plans, shapes, ways
from symlearn.prover.reporting.explaining import chains as chaining
from symlearn.prover.reporting.explaining.readings import Signed
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Law, Plan, Shape
from symlearn.run import pool

RULES = {
    **{name: name for name in ("aspiration", "erev-roth", "adjusted", "bnn", "imitative-logit", "merged", "similar")},
    "saturating": sl.LearningRule(
        own="sigma[i] + gain * (1 - sigma[i])",
        other="sigma[i] - gain * sigma[i]",
        define={"gain": "1 - exp(-b * x)"},
        parameters=["b"],
        assume=["b > 0"],
    ),
    "kinked": sl.ImitationRule(
        switch="1 if y - x > d else (y - x) / d if y > x else 0", parameters=["d"], assume=["d > 0"]
    ),
    "mixture": sl.ImitationRule(
        switch="(w * y + (1 - w) * max(y - x, 0)) * (1 - z / 2) / 2",
        samples=2,
        parameters=["w"],
        assume=["0 <= w <= 1"],
    ),
    "exploring": sl.ImitationRule(
        switch="(1 - m) * s * max(y - x, 0)", explore="m / n", parameters=["m", "s"], assume=["0 < m < 1", "0 < s <= 1"]
    ),
    "arithmetic on the actions": sl.LearningRule(
        actions=3,
        own="sigma[i] + x * sum(sigma[k] * near(i, k) for k in actions if k != i)",
        other="sigma[i] - x * sigma[i] * near(i, j)",
        define={"near(k, m)": "1 if abs(k - m) == 1 else 0"},
    ),
    "a running average": sl.LearningRule(
        choose="Q[i] / sum(Q[k] for k in actions)",
        update={"Q[i]": "Q[i] + (x - Q[i]) / (m + 1) if i == j else Q[i]"},
        parameters=["m"],
        assume=["m >= 1", "all(Q[k] > 0 for k in actions)"],
    ),
    "a power with a parameter": sl.LearningRule(
        own="sigma[i] + x^r * (1 - sigma[i])", other="sigma[i] - x^r * sigma[i]", parameters=["r"], assume=["0 < r < 1"]
    ),
    "forgone": "gradient-ascent",
    "forgone, with a sum inside a sum": sl.LearningRule(
        own="sigma[i] + (sigma[i] * (u[i] - average) + x * (1 - sigma[i])) / 2",
        other="sigma[i] + (sigma[i] * (u[i] - average) - x * sigma[i]) / 2",
        define={"average": "sum(sigma[k] * u[k] for k in actions)"},
        forgone=True,
    ),
    "terms that hide their sign": sl.LearningRule(
        own="sigma[i] + x * sum(sigma[k] * (1 - sigma[i] * sigma[k]) for k in actions if k != i)",
        other="sigma[i] - x * sigma[i] * (1 - sigma[i] * sigma[j])",
    ),
    "an exponential below 1": sl.ProtocolRule(rate="1 - exp(pi[i] - pi[j]) if pi[j] > pi[i] else 0"),
    "one rising function of another": sl.ProtocolRule(
        rate="p[j] * min(max(pi[j] - sum(p[k] * pi[k] for k in actions), 0), 1)"
    ),
    "a capped square": sl.ProtocolRule(
        rate="min(excess(j)^2, 2)", define={"excess(k)": "max(pi[k] - sum(p[l] * pi[l] for l in actions), 0)"}
    ),
    "regret": sl.LearningRule(
        own="sigma[i] - sigma[i] * sum(sigma[k] * max(u[k] - x, 0) for k in actions)",
        other="sigma[i] + sigma[j] * sigma[i] * max(u[i] - x, 0)",
        forgone=True,
    ),
}


def proved_steps(rule, detail=sl.Detail.BRANCHES, wanted=None):
    """The prover runs in this process, so that a test can watch it."""
    rule = sl.load(rule) if isinstance(rule, str) else rule
    results = dict(verdicts(Prover(Subject((rule,)), 1, detail), wanted or rule.properties))
    return list(dict.fromkeys(step for result in results.values() for step in result.steps if step.method))


def chains(step):
    return [
        " ".join(
            [
                str(each.sides[0]),
                *(f"{sign} {right}" for sign, right in zip(each.relations, each.sides[1:], strict=True)),
            ]
        )
        for each in step.explanation.deductions
    ]


@pytest.mark.parametrize("name", RULES)
def test_every_step_is_explained_and_every_link_holds_at_exact_points(name, monkeypatch):
    confirmed, is_confirmed = [], plans.is_confirmed

    def watched(subject, sizes, obligation, worlds):
        answer = is_confirmed(subject, sizes, obligation, worlds)
        confirmed.extend([(subject, obligation)] if answer else [])
        return answer

    monkeypatch.setattr(plans, "is_confirmed", watched)
    steps = proved_steps(RULES[name])
    assert [step.title for step in steps if not step.explanation] == []
    checked = {(node.args, node.value) for _, each in confirmed for node in each.tree.walk() if node.op == "compare"}
    shown = [each for step in steps for whole in step.explanation.deductions for each in whole.walk()]
    links = {(each.sides[at : at + 2], sign) for each in shown for at, sign in enumerate(each.relations)}
    assert links and links <= checked
    sampler = Prover(confirmed[0][0], 1)  # it evaluates with the core's numbers, and not by the kernel's reading
    assert [str(each.tree) for _, each in confirmed if sampler.sample(each, size_count=2, tries=6)] == []
    assert any(sampler.sample(replace(each, claim=build.negation(each.tree)), 2, tries=6) for _, each in confirmed)


def test_a_false_identity_is_not_shown(monkeypatch):
    showing = chaining.showing

    def doubled(*arguments):
        form = showing(*arguments)
        return form and form._replace(formula=build.mul(parse("2"), form.formula))

    monkeypatch.setattr(chaining, "showing", doubled)
    not_negative, sums_to_one = proved_steps("cross", wanted=["valid"])
    assert not_negative.explanation is None and sums_to_one.explanation is not None


def test_a_false_ground_is_not_shown(monkeypatch):
    showing = chaining.showing

    def with_a_slip(reader, *arguments):
        form = showing(reader, *arguments)
        return form and form._replace(grounds=(reader.situation.deduction(parse("x"), "<", parse("1")),))

    monkeypatch.setattr(chaining, "showing", with_a_slip)
    assert proved_steps("cross", wanted=["valid"])[0].explanation is None


def test_a_proof_that_leaves_a_case_out_is_not_shown(monkeypatch):
    splits_of = arguing.splits_of
    monkeypatch.setattr(arguing, "splits_of", lambda *arguments: (split[:1] for split in splits_of(*arguments)))
    assert proved_steps("cross", wanted=["valid"])[0].explanation is None


@pytest.mark.parametrize("name", ["aspiration", "stepped"])
def test_explaining_a_proof_does_not_change_it(name):
    assert [replace(step, explanation=None) for step in proved_steps(name)] == proved_steps(name, sl.Detail.STEPS)


def test_a_factor_of_no_plain_sign_becomes_a_sum_of_signed_terms():
    rule = sl.ImitationRule(
        switch="(1 + b * (y - x)) / 2",
        parameters=["b", "l", "h"],
        payoffs=["l", "h"],
        assume=["b > 0", "b * (h - l) <= 1"],
    )
    (step,) = proved_steps(rule, wanted=["valid"])
    assert step.explanation.plan is Plan.COPYING
    assert chains(step)[1].endswith("b * (x - l) + b * (h - y)) / 2 >= 0")


def test_the_authors_definitions_and_letters_are_kept():
    (flows,) = (step for step in proved_steps("aspiration") if step.title == "no flow is negative")
    assert chains(flows)[0].endswith("== sigma[i] * sigma[j] * slope(j, i) > 0")
    assert "for k in actions if k != i" in chains(proved_steps("aspiration", wanted=["valid"])[0])[0]


def test_a_variable_gives_way_to_a_parameter_of_its_name():
    rule = sl.ImitationRule(switch="(a + y) / (2 * a + x + y)", parameters=["a"], assume=["a > 0"])
    step = proved_steps(rule, wanted=["first_order_monotone"])[-1]
    assert dict(step.explanation.letters)["a"] == "x1" and "our net(i, x1, j, y)" in chains(step)[0]


def test_a_shape_is_read_off_the_formula():
    found = [each.shape for step in proved_steps(RULES["saturating"]) for each in step.explanation.deductions]
    assert [shape for shape in found if shape] == [(Shape.FALLING, "x"), (Shape.CONVEX, "x")]


def test_a_false_shape_is_not_shown(monkeypatch):
    """A formula with exp(−b x) is passed off as affine."""
    varied, slips = shapes.varied, []

    def mistaken(*arguments):
        found = varied(*arguments)
        if found and Shape.CONVEX in found.shapes:
            slips.append(found)
            return found._replace(shapes=[Shape.AFFINE])
        return None

    monkeypatch.setattr(shapes, "varied", mistaken)
    monkeypatch.setattr(shapes, "has_shape", lambda *arguments: Signed())
    explanations = [step.explanation for step in proved_steps(RULES["saturating"])]
    assert slips
    assert [each.shape for whole in explanations if whole for each in whole.deductions if each.shape] == []


def test_a_claim_is_split_only_where_one_argument_does_not_cover_it():
    def conditions(claim):
        (step,) = sl.prove(claim, for_payoffs="x y", detail=sl.Detail.BRANCHES).steps
        return [list(map(str, each.conditions)) for each in step.explanation.deductions]

    assert conditions("abs(x - y) >= 0") == [[]]
    assert conditions("(x - y if x > y else y^2 - 2 * x * y + x^2) >= 0") == [["x > y"], ["x <= y"]]


def failing_once(monkeypatch, error):
    argued, errors = ways.argued, [error]

    def faulty(*arguments):
        if errors:
            raise errors.pop()
        return argued(*arguments)

    monkeypatch.delenv("SYMLEARN_DEBUG", raising=False)
    monkeypatch.setattr(ways, "argued", faulty)


@pytest.mark.parametrize("error", [KeyError("k"), RecursionError(), MemoryError()])
def test_a_fault_in_one_explanation_costs_only_that_one(monkeypatch, error):
    failing_once(monkeypatch, error)
    not_negative, sums_to_one = proved_steps("cross", wanted=["valid"])
    assert not_negative.explanation is None and sums_to_one.explanation is not None


def test_a_step_that_the_kernel_rejects_is_not_passed_over(monkeypatch):
    failing_once(monkeypatch, Rejected("it does not follow"))
    with pytest.raises(InternalError, match="the kernel rejected"):
        proved_steps("cross", wanted=["valid"])


@pytest.mark.parametrize(
    ("stop", "is_the_rest_explained"), [(pool.Crashed("it died"), True), (pool.Stopped("too late", True), False)]
)
def test_a_worker_that_is_lost_while_it_explains_costs_no_verdict(monkeypatch, stop, is_the_rest_explained):
    run, stops = pool.run, [stop]

    def faulty(job, deadline, *arguments):
        if stops and any(each is sl.Detail.BRANCHES for each in arguments):
            raise stops.pop()
        return run(job, deadline, *arguments)

    monkeypatch.setattr(pool, "run", faulty)
    report = sl.check("cross", "monotone", detail=sl.Detail.BRANCHES)
    assert report["valid"].verdict == report["monotone"].verdict == "proved"
    assert "verified by computer algebra" in sl.latex(report["valid"])
    assert any(step.explanation for step in report["monotone"].steps) == is_the_rest_explained


def test_an_identity_between_sums_has_a_line_in_which_they_cancel():
    (deduction,) = proved_steps("aspiration", wanted=["valid"])[1].explanation.deductions
    sums = [part for part in deduction.sides[-2].walk() if part.op == "sum"]
    assert len(sums) == 2
    assert all(free_names(each) == {"sigma", "j"} for each in sums)


def test_a_function_of_a_positive_part_is_split_where_that_part_starts():
    steps = proved_steps(RULES["a capped square"])
    cases = [case for step in steps for each in step.explanation.deductions for case in each.conditions]
    assert {case.value for case in cases} == {"<=", ">"}
    assert {str(case.args[0]) for case in cases} == {"pi[j]"}


def test_a_term_that_is_zero_is_the_reason_that_a_sum_may_leave_it_out():
    (deduction,) = proved_steps(RULES["regret"], wanted=["valid"])[1].explanation.deductions
    assert deduction.laws == (Law.TOTAL, Law.ZERO_PART)
