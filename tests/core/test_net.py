"""A false proof is planted, and the net must keep it from becoming a verdict."""

import pytest

import symlearn as sl
from symlearn.core.net import Net
from symlearn.core.point import Point
from symlearn.core.replay import refutes
from symlearn.prover.hasty import Sceptic
from symlearn.prover.settled import Settled
from symlearn.prover.strategy import NOTHING_IN_SCOPE, Prover
from symlearn.records.steps import Detail, Step
from symlearn.rules import pairs
from symlearn.run import jobs

caught = pytest.raises(sl.InternalError, match="exact evaluation refutes")


@pytest.fixture
def credulous(monkeypatch):
    """A prover that proves whatever it is asked."""
    honest = Prover.settle

    def settle(prover, obligation, routes=()):
        return honest(prover, obligation) if obligation is NOTHING_IN_SCOPE else Settled((Step("planted"),))

    monkeypatch.setattr(Prover, "settle", settle)
    monkeypatch.setattr(Prover, "glance", settle)
    monkeypatch.setattr(Sceptic, "settle", settle)


def stepping(step, **keys):
    return sl.LearningRule(own=f"sigma[i] + ({step}) * (1 - sigma[i])", other=f"sigma[i] - ({step}) * sigma[i]", **keys)


FALSE = [
    (stepping("2 * x"), "valid"),
    (stepping("a / a * x", parameters="a"), "valid"),
    (stepping("x if n < 4 else 2 * x"), "valid"),
    (stepping("x^2"), "unbiased"),
    (stepping("x^2", actions=3), "unbiased"),
    (stepping("a * x", parameters="a", assume="0 <= a <= 1"), "own_positive"),
    (stepping("a * x", parameters="a", assume="0 <= a <= 1"), "cross_negative"),
    (stepping("1 - x", actions=7), "monotone"),
    (stepping("1 - x", assume="n >= 6"), "absolutely_expedient"),
    (sl.ImitationRule(switch="(y - x) / abs(y - x) if y >= x else 0"), "valid"),
    (sl.ImitationRule(switch="0", explore="1 / n"), "imitating"),
    (sl.ImitationRule(switch="max(x - y, 0)"), "improving"),
    (sl.ImitationRule(switch="max(x - y, 0) / 2", samples=2), "improving"),
    (sl.ImitationRule(switch="max(x - y, 0) if c[i] == c[j] else max(y - x, 0)", parameters="c[i]"), "improving"),
    (
        sl.LearningRule(own="sigma[i]", other="sigma[i]", update={"t": "t - x"}, assume="t > 0"),
        "assumptions_last",
    ),
]


@pytest.mark.parametrize(("rule", "claim"), FALSE)
def test_a_false_proof_of_a_property_is_caught(rule, claim, credulous):
    with pytest.raises(sl.InternalError, match=f"proof of {claim}"):
        list(jobs.check(rule, ["valid", claim], {}, Detail.STEPS, False))


def test_a_false_proof_of_dominance_is_caught(credulous):
    with caught:
        list(jobs.compare(*pairs.on_common_ground(stepping("x / 2"), stepping("x")), Detail.STEPS))


def test_a_false_region_is_caught(credulous):
    with caught:
        list(jobs.region(stepping("a * x", parameters="a"), ["a"], "monotone"))


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("proportional", "p[i] > 0"),
        ("cross", "L(i, x, i) > sigma[i]"),
        ("cross", "pi[i] < hi"),
        ("cross", "B(i) >= B(1)"),
        ("cross", "x / x == 1"),
    ],
)
def test_a_false_proof_of_a_claim_is_caught(rule, text, credulous):
    claim = {"text": text, "given": "", "actions": "i", "payoffs": "x", "functions": ("B(u)",), "define": {}}
    with caught:
        list(jobs.prove(sl.load(rule), claim, Detail.STEPS))


def test_the_net_tries_the_same_points_every_time():
    def message():
        with pytest.raises(sl.InternalError) as error:
            Net([stepping("a * x", parameters="a")], None).test("valid")
        return str(error.value)

    assert message() == message()


@pytest.mark.parametrize("claim", ["monotonic", "improving", "dominates", ""])
def test_the_core_refuses_a_property_that_it_does_not_know(claim):
    with pytest.raises(sl.InternalError, match="knows only"):
        refutes([sl.load("cross")], claim, Point(2, {"sigma": (1, 1)}))
