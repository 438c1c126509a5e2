import json
import subprocess
import sys
import unicodedata
from fractions import Fraction

import pytest

import symlearn as sl

CROSS = {"own": "sigma[i] + x * (1 - sigma[i])", "other": "sigma[i] - x * sigma[i]"}
AWKWARD = r"50% & $5_a \input{x} #1 ~^ <a|b> -- Börgers αβΓ"


def rule(**table):
    return sl.loads("\n".join(f"{key} = {json.dumps(value)}" for key, value in {"kind": "learning", **table}.items()))


def command(*arguments):
    line = [sys.executable, "-m", "symlearn", "latex", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def cross():
    return sl.latex("cross")


def test_a_fragment_names_its_packages_and_a_document_loads_them(cross):
    packages = cross.splitlines()[0].partition("Needs ")[2]
    assert packages.startswith(r"\usepackage")
    assert r"\documentclass" not in cross
    assert packages in sl.latex_document(cross).splitlines()


def test_the_derivation_ends_in_the_papers_form(cross):
    assert r"= \sigma_{i}\,(\pi_{i} - \bar{\pi})." in cross
    assert r"$\bar{\pi} = \sum_{j} \sigma_{j}\,\pi_{j}$" in cross


def test_properties_that_share_a_proof_share_a_proposition(cross):
    assert cross.count(r"\begin{proposition}") == cross.count(r"\begin{proof}") == 2
    assert r"For every $n \ge 2$, the rule is unbiased, own-positive, cross-negative, monotone and" in cross
    assert not any(word in cross for word in ("Step", "put in", "verified", "Z3", "allowdisplaybreaks"))


def test_a_proof_shows_the_signed_factors(cross):
    assert r"\sigma_{i}\,(1 - x) \ge 0$, since $x \le 1$." in cross


def test_a_full_page_has_the_routine_parts_too(cross):
    full = sl.latex("cross", full=True)
    assert "The rule is also first-order monotone" in cross and "The rule is also" not in full
    assert r"since $\sigma_{i} > 0$ and $x \le 1$." in full
    assert full.count("Nothing moves when all actions pay the same") == 2  # each proof stands alone


def test_only_a_full_page_has_remarks_with_no_proof():
    report = sl.check("erev-roth", detail=sl.Detail.BRANCHES)
    assert "proof omitted" not in sl.latex(report)
    assert "with binary payoffs" in " ".join(sl.latex(report, full=True).split())


@pytest.mark.parametrize(("name", "pages"), [("cross", 1), ("aspiration", 2)])
def test_the_papers_first_examples_are_short(typeset, name, pages):
    assert typeset(sl.latex(name, standalone=True)).count("\f") == pages


def test_only_a_step_with_no_explanation_names_the_solver():
    assert "decided by the solver Z3" in sl.latex(sl.check("adjusted", "valid"))
    assert "Z3" not in sl.latex(sl.check("adjusted", "valid", detail=sl.Detail.BRANCHES))


def test_own_positivity_is_not_left_to_a_solver_where_it_follows_from_expediency():
    on_a_line = rule(
        own="sigma[i] + x * sum(sigma[k] for k in actions if abs(k - i) == 1)",
        other="sigma[i] - x * sigma[i] if abs(i - j) == 1 else sigma[i]",
    )
    report = sl.check(on_a_line, ["own_positive", "absolutely_expedient"], detail=sl.Detail.BRANCHES)
    text = " ".join(sl.latex(report).split())
    assert "expedient rule is own-positive" in text and "gains from its own payoff" not in text


def test_cases_with_one_chain_are_merged():
    claim = "((x^2 if y > 0 else x^2 + 0 * y) if x > y else x^2) + (1 if z > 0 else 2) >= 0"
    assert sl.latex(sl.prove(claim, detail=sl.Detail.BRANCHES)).count("If $") == 2


def test_a_result_by_itself_states_the_definitions_that_its_proof_keeps():
    text = sl.latex(sl.check("aspiration", "cross_negative", detail=sl.Detail.BRANCHES)["cross_negative"])
    assert r"\mathit{slope}(a, b) &=" in text.partition(r"\mathit{slope}(j, i)")[0]


def test_elimination_is_shown_as_a_sum_of_squares_and_a_negative_entry_by_its_value():
    text = sl.latex("similar")
    assert (
        r"c_{1}\,\biggl(\pi_{1} - \pi_{3} + \frac{\pi_{2} - \pi_{3}}{2}\biggr)^{2} + c_{2}\,(\pi_{2} - \pi_{3})^{2}"
        in text
    )
    assert "$c_{1} = 1/45 > 0$" in text and "$c_{2} = 1/60 > 0$" in text
    gain = sl.evaluate("similar", {"bandit": ["1", "1/2", "0"]}).gain
    assert Fraction(gain.exact) == Fraction(5, 4) ** 2 / 45 + Fraction(1, 2) ** 2 / 60
    assert "the negative entry $B_{12} = -1/10$" in text


def test_a_region_is_proved_inside_and_refuted_in_each_gap():
    text = sl.latex(sl.region(rule(B="a", parameters=["a"]), "a", "monotone"))
    inside, below, at_zero, above = text.split(r"\emph{Let $a")[1:]
    assert r"\sigma_{i}\,(1 - a\,x) \ge 0" in inside and "Proposition 4" in inside
    assert r"(1 - \sigma_{1})\,a < 0" in below and "Counterexample 1." in at_zero and "is not valid" in above
    assert "solver" not in text


def test_a_state_that_the_assumptions_tie_to_the_parameter_is_not_said_to_serve_throughout():
    tied = rule(B="a", parameters=["a", "b"], assume=["a > 0", "b > a"])
    assert "has a counterexample too was decided by a solver" in sl.latex(sl.region(tied, "a", "valid"))


@pytest.mark.parametrize(
    ("bonus", "assumed", "serves"),
    [
        ("a", [], True),
        ("a", ["sigma[1] >= 1/3"], False),  # q = (1, 1) breaks this once a > 1
        ("-a", [], False),  # and here it gives action 2 no positive probability
    ],
)
def test_a_state_serves_throughout_only_if_the_strategy_that_it_gives_stays_in_scope(bonus, assumed, serves):
    loses_by_playing = sl.LearningRule(
        actions=2,
        parameters=["a"],
        assume=["a > 0", "all(q[k] > 0 for k in actions)", *assumed],
        choose=f"(q[i] + {bonus} * (i == 2)) / (q[1] + q[2] + {bonus})",
        update={"q[i]": "q[i] - (i == j) * q[i] * x / 2"},
    )
    text = sl.latex(sl.region(loses_by_playing, "a", "monotone"))
    assert ("So the rule is not" in text) == serves


def test_a_bandit_is_a_table_with_its_arithmetic():
    case = {"state": {"sigma": ["1/4", "3/4"]}, "bandit": [{"0": "1/2", "1": "1/2"}, "1/3"]}
    text = sl.latex(sl.evaluate("cross", case))
    assert r"1 & $1/4$ & $0\;(1/2),\;1\;(1/2)$ & $1/2$ & $1/32$ \\" in text
    assert r"f(1) &= \tfrac{1}{8} \cdot \tfrac{1}{4} + \tfrac{1}{8} \cdot 1 + \tfrac{3}{4} \cdot \tfrac{1}{6}" in text
    assert r"= \tfrac{1}{192} > 0" in text


def test_a_rule_that_is_not_valid_has_a_counterexample_and_no_derivation():
    text = sl.latex(rule(own="sigma[i] + x", other="sigma[i]"))
    assert "the rule is not valid." in text
    assert "Counterexample 1." in text
    assert "Expected motion" not in text


def test_what_ran_out_of_time_is_no_proposition():
    text = sl.latex("similar-general", timeout=1e-6)
    assert "Valid: unknown." in text
    assert r"\begin{proposition}" not in text


def test_a_proved_claim_is_the_proposition():
    text = sl.latex(sl.prove("x * (1 - x) >= 0", for_payoffs="x"))
    assert r"x\,(1 - x) \ge 0" in text.partition(r"\begin{proof}")[0]


def test_a_result_takes_no_options_and_other_things_are_refused():
    with pytest.raises(TypeError, match="takes no actions"):
        sl.latex(sl.Case(2), actions=3)
    with pytest.raises(TypeError, match="not int"):
        sl.latex(3)


def test_every_catalogue_rule_compiles_and_few_leave_a_step_to_the_machine(typeset):
    fragments = {name: sl.latex(name, full=True) for name in sl.catalogue()}
    assert typeset("\n".join(fragments.values())).count("Properties\n") == len(fragments)
    assert [name for name, text in fragments.items() if "Z3" in text or "verified by" in text] == ["similar-general"]


def test_every_kind_of_result_compiles(typeset):
    report = sl.check("erev-roth", detail=sl.Detail.BRANCHES)
    results = [
        report,
        *report.values(),
        report["monotone"].evaluation,
        report["monotone"].counterexample,
        sl.derive("proportional", population=[1, 2, 2], game=True),
        sl.compare("adjusted", "proportional", detail=sl.Detail.BRANCHES),
        sl.region(rule(B="a", parameters=["a"]), "a", "monotone"),
        sl.region(rule(A="b^2", B="a", parameters=["a", "b"]), "a, b", "monotone", best=True),
        sl.limit("policy-gradient", "rate"),
        sl.prove("B(j, i) >= 1", for_actions="i j", functions=["B(j, i)"]),
    ]
    text = " ".join(typeset(sl.latex_document(map(sl.latex, results), title="All & sundry")).split())
    for expected in ("All & sundry", "The first rule dominates the second", "are just those in (0, 1]", "first order"):
        assert expected in text


def test_large_cases_and_matrices_stay_on_the_page(typeset):
    def distinct(size):
        return {"state": {"sigma": [f"1/{size}"] * size}, "bandit": [f"{k}/{size}" for k in range(size)]}

    def matrix(size):
        return rule(sigma=[f"1/{size}"] * size, B=[["123/1000"] * size] * size)

    alike = {"state": {"sigma": ["1/1000"] * 1000}, "bandit": ["1", *["0"] * 999]}
    wide = {"state": {"sigma": ["1/2"] * 2}, "bandit": [{f"{k}/99": "1/40" for k in range(40)}, f"1/{7**200}"]}
    subjects = [*(sl.evaluate("cross", case) for case in (alike, wide, distinct(130))), matrix(14)]
    unchecked = sl.Report({}, matrix(100), "")
    text = " ".join(typeset("\n".join(map(sl.latex, [*subjects, unchecked]))).split())
    for expected in ("2–1000", "10 more rows are left out", "is cut short", "of the 100 rows and columns"):
        assert expected in text


def test_a_name_prints_as_typed(typeset):
    named = rule(name=AWKWARD, description=AWKWARD, parameters=["é", "λ", "taux_é", "变"], **CROSS)
    text = unicodedata.normalize("NFC", typeset(sl.latex(named, standalone=True)))
    assert "".join(text.split()).count(AWKWARD.replace(" ", "")) == 2
    assert "[U+53D8]" in text


def test_no_character_breaks_compilation(typeset):
    blocks = [range(0x530), range(0x1E00, 0x2300), range(0xFB00, 0xFB10), [0xD800, 0xFEFF, 0x4E2D, 0x1D6FC, 0x1F600]]
    characters = [chr(code) for block in blocks for code in block]
    texts = ["".join(characters[at : at + 50]) for at in range(0, len(characters), 50)]
    paragraphs = [sl.latex_text(text) + "\n" for text in (*texts, "w" * 300, "a\n\nb")]
    assert "[U+1F600]" in "".join(typeset(sl.latex_document(paragraphs)).split())


def test_the_command_writes_a_file_or_json(tmp_path):
    assert command("cross", "--standalone", "-o", tmp_path / "cross.tex").stdout == ""
    assert (tmp_path / "cross.tex").read_text() == sl.latex("cross", standalone=True)
    assert command("cross", "--full").stdout == sl.latex("cross", full=True)
    assert "n = 3" in json.loads(command("cross", "--actions", "3", "--json").stdout)["latex"]


def test_the_command_exports_comparisons_and_regions():
    assert "The first rule dominates the second" in command("cross", "reward-inaction").stdout
    assert "are just those in" in command("reward-inaction", "--parameter", "a", "--property", "monotone").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cross", "--parameter", "a"], "needs both"),
        (["cross", "cross", "--parameter", "a", "--property", "valid"], "one rule"),
        (["cross", "--timeout", "0"], "positive"),
    ],
)
def test_the_command_refuses_bad_input(arguments, message):
    done = command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_an_entry_of_the_matrix_has_a_comma_between_long_labels():
    weight = "(-1/100 if min(i, j) == 1 and max(i, j) == 11 else 1/10)"
    rule = sl.LearningRule(
        actions=11,
        own=f"sigma[j] + x * sum(sigma[k] * {weight.replace('i,', 'k,')} for k in actions if k != j) / 10",
        other=f"sigma[i] - x * sigma[i] * {weight} / 10",
        assume=["all(sigma[k] >= 1/20 for k in actions)"],
    )
    text = sl.latex(sl.check(rule, "cross_negative", advice=False))
    assert "negative entry $B_{1,11} =" in text or "negative entry $B_{11,1} =" in text
