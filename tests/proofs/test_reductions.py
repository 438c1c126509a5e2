"""Whatever the checker puts in the place of a definition is tied, by its id, to a claim of `proofs/`."""

import itertools
import re
from functools import cache
from pathlib import Path

import pytest

import symlearn as sl
from proofs import CLAIMS
from proofs.claims import Status
from symlearn.checks.conditions import Condition
from symlearn.checks.imitation.groups import groups_of
from symlearn.checks.learning.networks.generated import MAX_LABELS, MAX_WRITTEN_OUT
from symlearn.checks.properties import PROPERTIES, dominance
from symlearn.derivation import closed_forms
from symlearn.derivation.motion_forms import LARGE
from symlearn.prover.obligation import Obligation
from symlearn.prover.settled import Settled
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Step
from symlearn.rules.environments import ENVIRONMENTS
from symlearn.rules.reading import read_rule
from symlearn.rules.responses import call

PACKAGE = Path(sl.__file__).parent
ID = r"(?:ours|bms|schlag)\.[a-z0-9_.]*[a-z0-9]"
TRUE_AS_STATED = {claim.id for claim in CLAIMS if claim.status == Status.HOLDS}
SIZES = (2, 3, MAX_WRITTEN_OUT, MAX_WRITTEN_OUT + 1)
BEST = "(2 if q[i] == max(q[k] for k in actions) else 1)"
FORMS = [
    *({"kind": "learning", "B": B} for B in ("1", "1 if i == 2 else 1/2", f"1 if i == {MAX_LABELS + 1} else 0")),
    {"kind": "learning", "own": "sigma[i] + x * (1 - sigma[i])", "other": "sigma[i] * (1 - x)"},
    *({"kind": "learning", "choose": choose, "update": {"q[i]": "q[i] + x"}} for choose in ("q[i]", BEST)),
    *({"kind": "imitation", "samples": samples, "switch": "y / 2"} for samples in (1, 2, 3)),
    {"kind": "imitation", "samples": 3, "switch": "y / (s + 3)"},
    {"kind": "imitation", "samples": 3, "switch": "y / 4", "explore": "1 / (4 * n)"},
    *({"kind": "learning", "B": "1"} | source for source in ({"forgone": True}, {"samples": 1})),
    *({"kind": "protocol", "rate": rate} for rate in ("max(pi[j] - pi[i], 0)", "p[j] + exp(pi[j])")),
]
# The conditions that are a property's definition, word for word, and so need no theorem.
DEFINITIONS = {
    "valid": {
        "the present probabilities sum to 1",
        "every update is defined",
        "every probability is defined and not negative",
        "the probabilities sum to 1",
        "every rate is defined and not negative",
    },
    "unbiased": {"nothing moves when all means are equal"},
    "monotone": {"the best actions gain"},
    "absolutely_expedient": {"g > 0"},
    "dominates": {"g ≥ 0"},
    "positive_correlation": {"g > 0 wherever the shares move"},
    "nash_stationary": {"nothing moves at an equilibrium", "something moves away from equilibrium"},
    "imitating": {"no action is adopted unobserved"},
}

NET_FLOWS, MEANS_ONLY = "ours.net_flows", "ours.means_only"
SQUARED = {"kind": "learning", "own": "sigma[i] + x^2 * (1 - sigma[i])", "other": "sigma[i] * (1 - x^2)"}
MANY_LABELS = {"kind": "learning", "actions": LARGE, "B": [[1] * LARGE] * LARGE}
# A rule, what `derive` is asked for, and whether its last answer has means in the place of random payoffs.
DERIVED = [
    (FORMS[0], {}, True),
    (FORMS[0] | {"environments": "sure"}, {}, False),
    (FORMS[0] | {"environments": "binary"}, {}, False),
    (FORMS[0] | {"environments": "sure"}, {"game": True}, True),
    (FORMS[0] | {"forgone": True}, {}, True),
    (MANY_LABELS, {}, True),
    (SQUARED, {"game": True}, False),
    ({"kind": "imitation", "switch": "max(y - x, 0)"}, {"population": (1, 2, 2)}, True),
    ({"kind": "imitation", "switch": "y^2"}, {"population": (1, 2, 2)}, False),
    ({"kind": "imitation", "switch": "y / 2", "samples": 2}, {}, True),
]


class Answering(Prover):
    """An argument depends on what has been settled before it, so this answers from a script, and proves nothing.

    Its first questions are left open, as many as `doubts`, and every later one is proved.
    """

    def __init__(self, subject, doubts):
        super().__init__(subject, 1)
        self.doubts, self.answers = doubts, {}

    def settle(self, obligation, routes=()):
        answer = Settled() if len(self.answers) < self.doubts else Settled(steps=(Step("it holds"),))
        return self.answers.setdefault(obligation, answer)

    def look(self, obligation):
        return None


def arguments_of(subject, make):
    """The argument after each number of doubts, until all its questions are left open."""
    for doubts in itertools.count():
        prover = Answering(subject, doubts)
        yield make(prover)
        if len(prover.answers) <= doubts:
            return


def every_rule():
    for form, fixed in itertools.product(FORMS, ({}, {"actions": 2}, {"actions": 20})):
        classes = [{}] if "rate" in form else [{"environments": name} for name in ENVIRONMENTS]
        yield from (read_rule(form | fixed | environments) for environments in classes)


@cache
def every_argument():
    """Each distinct argument that the checker makes, with the name of its property."""
    found = {}
    for rule in every_rule():
        source = rule.model.observes
        sees_draws = not (source.forgone or source.means)
        names = [name for name in rule.every_property if sees_draws or not PROPERTIES[name].by_draws]
        subject = Subject((rule,))
        for name, make in ({name: PROPERTIES[name].argument for name in names} | {"dominates": dominance}).items():
            found |= {(name, *map(key, argument)): (name, argument) for argument in arguments_of(subject, make)}
    return list(found.values())


def key(part):
    return part.obligation if isinstance(part, Condition) else part.theorem


def conditions(argument):
    return [part for part in argument if isinstance(part, Condition)]


def routes(condition):
    """The routes of a condition that exist, at sizes on each side of every limit."""
    found = []
    for route in condition.routes:
        found += map(route, SIZES) if callable(route) else [route]
    return [route for route in found if route]


def cited(parts):
    return {part.theorem for part in parts if isinstance(part, Step | Obligation) and part.theorem}


def cited_by_arguments():
    found = set()
    for _, argument in every_argument():
        found |= cited(argument)
        for condition in conditions(argument):
            found |= cited([condition.obligation, *itertools.chain(*routes(condition))])
    return found


@cache
def every_derivation():
    """For each of `DERIVED`, all the answers, since a time limit may make any of them the last."""
    return [
        list(closed_forms.derivations(Prover(Subject((read_rule(table),)), 1), **asked)) for table, asked, _ in DERIVED
    ]


def cited_by_derivations():
    return {theorem for answers in every_derivation() for answer in answers for theorem in answer.theorems}


def ids_in(folder):
    """The ids of claims that a folder's files quote, in code, comments and docstrings alike."""
    return {
        found for file in folder.rglob("*.py") for found in re.findall(rf"[\"`]({ID})[\"`]", file.read_text("utf-8"))
    }


def test_every_citation_is_of_a_claim_that_holds_as_stated():
    assert cited_by_arguments() | cited_by_derivations() | ids_in(PACKAGE) <= TRUE_AS_STATED


def test_the_arguments_tried_here_reach_every_citation_of_the_checks():
    assert ids_in(PACKAGE / "checks") - cited_by_arguments() == {"ours.difference"}  # `compare` puts that in front


@pytest.mark.parametrize("names", [("cross", "cross"), ("proportional", "adjusted")])
def test_a_comparison_cites_the_difference_of_the_rules(names):
    proved = [result for result in sl.compare(*names).values() if result.verdict == "proved"]
    assert proved
    assert all("ours.difference" in cited(result.steps) for result in proved)


def test_the_derivations_tried_here_reach_every_citation_of_the_closed_forms():
    assert ids_in(PACKAGE / "derivation") == cited_by_derivations()


def test_a_derivation_cites_just_the_reductions_that_it_rests_on():
    for (table, asked, by_means), answers in zip(DERIVED, every_derivation(), strict=True):
        assert all(NET_FLOWS in answer.theorems for answer in answers), (table, asked)
        expected = [NET_FLOWS, MEANS_ONLY] if by_means else [NET_FLOWS]
        if table.get("forgone"):
            expected.append("ours.forgone")
        assert answers[-1].to_json()["theorems"] == expected, (table, asked)


def test_an_argument_that_cites_nothing_is_the_definition_itself():
    for name, argument in every_argument():
        assert all(part.theorem for part in argument if isinstance(part, Step)), name
        if not cited(argument):
            needed = [part.obligation for part in conditions(argument) if part.needed]
            uncited = {obligation.title for obligation in needed if not obligation.theorem}
            assert uncited <= DEFINITIONS.get(name, set()), name


def test_every_route_cites_a_theorem():
    for _, argument in every_argument():
        for condition in conditions(argument):
            for route in routes(condition):
                assert cited(route), condition.obligation.title
                assert all(part.theorem for part in route if isinstance(part, Step)), condition.obligation.title


def test_a_condition_on_the_ends_of_the_range_alone_says_why_they_are_enough():
    for name, argument in every_argument():
        if any(part.obligation.at_ends for part in conditions(argument)):
            assert "ours.ends" in cited(argument), name


def test_every_reduction_in_proofs_is_in_use():
    further_results = {"ours.flows", "ours.positive_definite"}
    in_use = cited_by_arguments() | cited_by_derivations() | {"ours.difference"}  # a comment does not count
    assert {claim.id for claim in CLAIMS if claim.id.startswith("ours.")} - in_use == further_results


def uneven(samples):
    """A rule to which the order of the samples matters, and which explores."""
    formulas = {"switch": "(y + s * x * paid[1]) / (9 + j)", "explore": f"(y + paid[2]^{samples}) / (9 * n + r)"}
    return read_rule({"kind": "imitation", "samples": samples} | formulas)


@pytest.mark.parametrize("samples", [(2,), (3,), (3, 2), (2, 3)])
def test_the_checkers_chances_of_copying_add_up_to_the_response(samples):
    """`proofs/` shows this of its own C. Here it is tried at points on the C that obligations are about."""
    subject = Subject(tuple(map(uneven, samples)))
    source, group = subject.observes, groups_of(subject)[0]
    own, *peers = source.draws
    orders = list(itertools.permutations(peers))
    copied = " + ".join(f"({call('C', [own, *order])} if {order[0].action} == r else 0)" for order in orders)

    def failure(weight):
        claim = f"{weight} * {call('F', source.draws, 'r')} == {copied}"
        variables = " ".join([*source.actions, "r"]), " ".join(source.payoffs)
        return Prover(subject, 1).sample(group.about("", claim, *variables, given="r == j and r != i"), 2, 100)

    assert failure(len(orders) // len(peers)) is None
    assert failure(len(orders)) is not None
