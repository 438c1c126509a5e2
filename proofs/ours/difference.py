"""Dominance: the response that the checker builds from two rules gains what the first does, less the second."""

from proofs.claims import Claim
from proofs.ours.responses import LEARNING_RANGE
from proofs.schlag.setting import ANY_RANGE
from proofs.steps import Proof, Setting

# The first rule plays sigma. The second plays q, which differs from sigma if it has a `choose` of its own.
TWO_LEARNERS = Setting(LEARNING_RANGE, parameters=("q[i]",), functions=("first(j, x, i)", "second(j, x, i)")).plus(
    {
        "R(j, x, i)": "first(j, x, i) - (second(j, x, i) - q[i]) * q[j] / sigma[j]",
        "f(i)": "sum(sigma[j] * E(R(j, x, i), x=j) for j in actions) - sigma[i]",
        "f1(i)": "sum(sigma[j] * E(first(j, x, i), x=j) for j in actions) - sigma[i]",
        "f2(i)": "sum(q[j] * E(second(j, x, i), x=j) for j in actions) - q[i]",
    }
)
IS_STRATEGY = "sum(q[j] for j in actions) == 1"
# The observation is held, so a response is a function of the next action alone.
TWO_IMITATORS = Setting(ANY_RANGE, functions=("first(r)", "second(r)")).plus(
    {"R(r)": "first(r) + (1 if r == i else 0) - second(r)"}
)
SUM_TO_ONE = "sum(first(r) for r in actions) == 1 and sum(second(r) for r in actions) == 1"
# A rule with one sample is given two, and picks one. The actions here stand for the N − 1 others whom she may sample.
# `both` is any chance that ignores the order of the two.
LIFTED = Setting(functions=("P(d, e)", "gain(d)"), define={"both(d, e)": "(P(d, e) + P(e, d)) / 2"})

DIFFERENCE = (
    Proof(
        "Learning: f is the difference of the two, and so is g = Σ f(i) π(i)",
        TWO_LEARNERS,
        "f(a) == f1(a) - f2(a)",
        ("- f2", "+ f2"),
        "a",
        given=IS_STRATEGY,
    ),
    Proof(
        "Learning: the response sums to 1 if both do",
        TWO_LEARNERS,
        "sum(R(b, x, i) for i in actions) == 1",
        (IS_STRATEGY, "sum(q[j] for j in actions) <= 1"),
        "b",
        "x",
        f"{IS_STRATEGY} and sum(first(b, x, i) for i in actions) == 1 and sum(second(b, x, i) for i in actions) == 1",
    ),
    Proof(
        "Imitation: at each observation, the gain is the difference of the two",
        TWO_IMITATORS,
        "sum(R(r) * (pi[r] - pi[i]) for r in actions)"
        " == sum(first(r) * (pi[r] - pi[i]) for r in actions) - sum(second(r) * (pi[r] - pi[i]) for r in actions)",
        (") - sum(second", ") + sum(second"),
        "i",
    ),
    Proof(
        "Imitation: the response sums to 1 if both do",
        TWO_IMITATORS,
        "sum(R(r) for r in actions) == 1",
        ("second(r) for r in actions) == 1", "second(r) for r in actions) <= 1"),
        "i",
        given=SUM_TO_ONE,
    ),
    Proof(
        "A rule that picks one of two samples at random gains what it does from one, drawn with the marginal chance",
        LIFTED,
        "sum(sum(both(d, e) * (gain(d) + gain(e)) / 2 for e in actions if e != d) for d in actions)"
        " == sum(sum(both(d, e) for e in actions if e != d) * gain(d) for d in actions)",
        (" / 2", ""),
    ),
)

CLAIMS = (
    Claim(
        "ours.difference",
        "The difference of two rules has the difference of their gains, and its response sums to 1",
        "every n, state, payoff range and bandit; two unknown rules; one sample against two for every N",
        DIFFERENCE,
    ),
)
