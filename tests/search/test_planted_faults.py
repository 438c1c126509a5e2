"""Each mistake that has led to a false proof is put back into the search, and the kernel or the ledger must stop it.

A prover is asked directly, so there is no numerical net, and its sampling is switched off.
"""

from dataclasses import replace
from functools import partial

import pytest

import symlearn as sl
from symlearn.checks.conditions import Condition
from symlearn.checks.imitation import two_samples
from symlearn.checks.imitation.improvement import improvement
from symlearn.checks.properties import PROPERTIES
from symlearn.claims import reading as claims
from symlearn.errors import InternalError
from symlearn.kernel import theorems
from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import TRUE
from symlearn.prover.points.sampling import Sampler
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.prover.ways import Ways
from symlearn.rules.reading import read_rule
from symlearn.search.bounding import templates
from symlearn.search.patterns import Search
from symlearn.search.worlds import Pattern
from tests.differential.test_faults_found import FALSE, INVALID, LEARNING, NOT_TRUE, NOT_VALID, REFUTED, WITH_C
from tests.prover.test_soundness import INNER_LOOPS, OUTER_LOOP, POLE, RIVALS, ZERO_SHARES
from tests.search import mistakes

BY_KERNEL, BY_LEDGER = "the kernel rejected a proof", "is of another statement"


@pytest.fixture(autouse=True)
def search_alone(monkeypatch):
    monkeypatch.setattr(Sampler, "search", lambda *arguments: None)
    templates._in_general.cache_clear()
    yield
    templates._in_general.cache_clear()  # a planted search must leave no lemma for another test


def claim(text, rule=None, for_actions="", for_payoffs="", given="", define=None, **keys):
    """A function that tells whether a new prover proves it."""

    def is_proved():
        about = rule or read_rule(LEARNING | {"B": 0, "parameters": ["a", "c[i]", "d[i]"]} | keys)
        stated = claims.Claim(text, given, for_actions, for_payoffs, (), define or {})
        reading = claims.read(about, stated, 1)
        return Prover(reading.subject, 1).settle(reading.obligation).proved

    return is_proved


def rule_is(name, table, title="every probability is defined and not negative"):
    """The same for the condition of a property that the rule does not meet."""

    def is_proved():
        prover = Prover(Subject((read_rule(table),)), 1)
        conditions = [part for part in PROPERTIES[name].argument(prover) if isinstance(part, Condition)]
        (false,) = [condition for condition in conditions if condition.obligation.title == title]
        return prover.settle(false.obligation, false.routes).proved

    return is_proved


def not_true(key):
    text, options = NOT_TRUE[key]
    return claim(text, **options)


def case(mistake, is_proved):
    return pytest.param(mistake, is_proved, id=mistake.__name__)


def unchecked(search):
    """The search runs to its end, and its proof is not shown to the kernel."""
    search._with_labels(Pattern())
    return theorems.assume(TRUE)


def assert_stopped(patch, mistake, is_proved, *complaints):
    """The mistake must lead to a "proof" while nothing is checked, and to one of the complaints otherwise."""
    with pytest.MonkeyPatch.context() as trusting:  # whatever the search arrives at now counts as a proof
        trusting.setattr(Search, "theorem", unchecked)
        trusting.setattr(Statement, "is_proved_by", lambda statement, proof: True)
        assert not is_proved(), "the search is wrong with no mistake planted"
        mistake(patch)
        assert is_proved(), "the mistake does not lead the search to a proof"
    with pytest.raises(InternalError, match="|".join(complaints)):
        is_proved()


valid = partial(rule_is, "valid")
TIE = LEARNING | NOT_VALID["a size at which an assumption is an exact tie"]
IN_THE_SEARCH = [
    case(
        mistakes.a_fact_outlives_its_loop,
        rule_is(
            "improving",
            WITH_C | {"switch": OUTER_LOOP, "assume": ["n >= 3"], "define": RIVALS},
            "the rate is not negative",
        ),
    ),
    *(case(mistakes.a_fact_outlives_its_loop, claim(text, define=define)) for text, define in INNER_LOOPS[:2]),
    case(mistakes.a_value_outlives_its_branch, rule_is(*REFUTED["the payoff range differs between branches"])),
    case(
        mistakes.a_loop_is_worked_out_once_for_all_branches,
        claim(
            "sum(f(c[k]) for k in actions) == n * sum(c[k] for k in actions)",
            define={"f(v)": "sum(max(v, 0) for m in actions)"},
        ),
    ),
    case(mistakes.a_sum_keeps_its_first_branch, claim("E(x * max(x, sigma[j]), x=j) == E(x^2, x=j)", for_actions="j")),
    case(mistakes.a_pole_that_is_filtered_out_rules_out_the_case, claim(FALSE["a pole inside a nested sum"])),
    case(mistakes.a_pole_cancels_where_the_filter_fails, claim(FALSE["a term with a pole where its condition fails"])),
    case(mistakes.renaming_loses_a_pole, claim(POLE[0], define=POLE[1])),
    case(
        mistakes.a_root_exists_at_the_action_left_out,
        claim(
            "all(T(k) == 0 for k in actions)",
            define={"T(k)": "sum(sqrt(c[m]^2 if m != k else -1) for m in actions if m != k)"},
        ),
    ),
    case(
        mistakes.a_closed_end_is_open_where_the_other_is_infinite,
        rule_is(
            "own_positive",
            REFUTED["a closed end stays closed where the other is infinite"][1],
            "each action gains from its own payoff",
        ),
    ),
    case(mistakes.a_part_of_a_sum_is_below_the_whole, claim(FALSE["part of a sum can exceed the whole"])),
    case(
        mistakes.any_variable_is_a_whole_number,
        claim(FALSE["a payoff called label is no whole number"], for_payoffs="label"),
    ),
    case(mistakes.no_action_has_a_large_label, rule_is(*REFUTED["a large label exists"])),
    case(mistakes.every_label_exists, claim("sum(sigma[k] for k in actions if k == 3) > 0")),
    case(mistakes.literal_actions_are_all_alike, not_true("a response at a literal action")),
    case(mistakes.literal_actions_are_all_alike, not_true("a literal action passed through a definition")),
    case(
        mistakes.the_actions_of_a_claim_are_among_the_literal_ones,
        claim(
            "G(1, 2) == c[i] or G(1, 2) == c[j] or G(1, 2) != 123/1000",
            read_rule(WITH_C | {"switch": "c[i] * y"}),
            for_actions="i j",
            given="i != j",
            define={"G(m, h)": "F(m, 0, h, 1, h)"},
        ),
    ),
    case(mistakes.the_smallest_size_is_overlooked, valid(TIE)),
    case(mistakes.small_sizes_stand_for_all, valid(LEARNING | NOT_VALID["a payoff range that counts the actions"])),
]
IN_THE_READING = [
    case(
        mistakes.any_is_defined_once_some_action_decides_it,
        valid(INVALID["any reaches a pole before the action that decides it"]),
    ),
    case(mistakes.any_needs_every_term_defined, valid(INVALID["any stops before a pole in an assumption"])),
    case(mistakes.whatever_is_called_sigma_is_a_strategy, rule_is(*REFUTED["a parameter called sigma is no simplex"])),
    case(mistakes.parameters_called_lo_and_hi_are_the_payoff_range, not_true("parameters called lo and hi")),
    *(
        case(mistakes.every_share_is_positive, claim(text, sl.load("proportional"), for_actions="i"))
        for text in ZERO_SHARES
    ),
    *(
        case(mistakes.every_subscript_is_an_action, claim(text, for_actions="i"))
        for text in ("c[i + 1] == c[i + 1]", "c[a] == c[a]", "any(c[k - 1] == c[k - 1] for k in actions)")
    ),
    case(
        mistakes.every_subscript_is_an_action,
        valid(WITH_C | {"switch": "y if any(k == 2 or c[k - 1] > 0 for k in actions) else 0", "actions": 2}),
    ),
    case(
        mistakes.every_subscript_is_an_action,
        valid(
            LEARNING | {"choose": "exp(q[i]) / sum(exp(q[k]) for k in actions)", "update": {"q[i]": "q[i + 1] + x"}},
            "every update is defined",
        ),
    ),
]


@pytest.mark.parametrize(("mistake", "is_proved"), IN_THE_SEARCH)
def test_a_mistake_of_the_search_is_stopped(monkeypatch, mistake, is_proved):
    assert_stopped(monkeypatch, mistake, is_proved, BY_KERNEL, BY_LEDGER)


@pytest.mark.parametrize(("mistake", "is_proved"), IN_THE_READING)
def test_the_search_has_no_part_in_reading_and_a_misreading_is_another_statement(monkeypatch, mistake, is_proved):
    """The kernel accepts the proof, which is right about what was misread."""
    assert_stopped(monkeypatch, mistake, is_proved, BY_LEDGER)


def test_the_search_has_no_part_in_routes_and_sure_payoffs_at_the_ends_are_another_statement():
    _, table = REFUTED["binary payoffs have means between the ends"]
    prover = Prover(Subject((read_rule(table),)), 1)
    on_three = improvement(prover)[-1]
    assert isinstance(on_three, Condition)
    assert prover.prove(*two_samples.BY_MEANS)
    assert prover.ledger.steps(on_three.obligation, on_three.routes) is None
    assert not prover.ledger.record(on_three.obligation, prover.ledger.entry_at(two_samples.SURE_TRIPLE, 3))


def test_a_size_that_the_strategy_skips_leaves_a_gap_in_the_ledger(monkeypatch):
    """Here every theorem is right, so there is no error to raise: they just do not cover n = 2."""
    answers = []

    @mistakes.around(monkeypatch, Ways, "prove_in_general")
    def _(prove_in_general, ways, sizes, *rest):
        answers.append(prove_in_general(ways, replace(sizes, least=max(sizes.least, 3)), *rest))
        return answers[-1]

    assert not valid(TIE)()
    assert answers
    assert all(answers)
