"""Dominance: the response that the checker builds from two rules gains what the first does, less the second."""

from proofs.claims import Claim
from proofs.ours.protocols import ADDING_RATES
from proofs.ours.responses import LEARNING_RANGE, WITH_A_PEER
from proofs.ours.samples import BY_COPYING, FEW_SAMPLES, MORE_SAMPLES
from proofs.schlag.setting import ANY_RANGE
from proofs.steps import Proof, Replace, Setting

# The first rule plays sigma. The second plays q, which differs from sigma if it has a `choose` of its own.
# R is the response that the checker builds, with the motion f; the two rules have f1 and f2.
TWO_LEARNERS = Setting(rule=LEARNING_RANGE, parameters=("q[i]",), functions=("first(j, x, i)", "second(j, x, i)")).plus(
    {
        "R(j, x, i)": "first(j, x, i) - (second(j, x, i) - q[i]) * q[j] / sigma[j]",
        "f(i)": "sum(sigma[j] * E(R(j, x, i), x=j) for j in actions) - sigma[i]",
        "f1(i)": "sum(sigma[j] * E(first(j, x, i), x=j) for j in actions) - sigma[i]",
        "f2(i)": "sum(q[j] * E(second(j, x, i), x=j) for j in actions) - q[i]",
    }
)
Q_SUMS_TO_ONE = "sum(q[j] for j in actions) == 1"
# The observation is held, so a response is a function of the next action alone.
TWO_IMITATORS = Setting(rule=ANY_RANGE, functions=("first(r)", "second(r)")).plus(
    {"R(r)": "first(r) + (1 if r == i else 0) - second(r)"}
)
BOTH_SUM_TO_ONE = "sum(first(r) for r in actions) == 1 and sum(second(r) for r in actions) == 1"
# A rule with one sample is given two, and picks one. The actions here stand for the N − 1 others whom she may sample.
# `both` is any chance that ignores the order of the two.
ONE_OF_TWO_SAMPLES = Setting(functions=("P(d, e)", "gain(d)"), define={"both(d, e)": "(P(d, e) + P(e, d)) / 2"})

DIFFERENCE = (
    Proof(
        "Learning: f is the difference of the two, and so is g = Σ f(i) π(i)",
        setting=TWO_LEARNERS,
        for_actions="a",
        given=Q_SUMS_TO_ONE,
        claim="f(a) == f1(a) - f2(a)",
        twin=Replace("- f2", by="+ f2"),
    ),
    Proof(
        "Learning: the response sums to 1 if both do",
        setting=TWO_LEARNERS,
        for_actions="b",
        for_payoffs="x",
        given=f"{Q_SUMS_TO_ONE} and sum(first(b, x, i) for i in actions)"
        " == 1 and sum(second(b, x, i) for i in actions) == 1",
        claim="sum(R(b, x, i) for i in actions) == 1",
        twin=Replace(Q_SUMS_TO_ONE, by="sum(q[j] for j in actions) <= 1"),
    ),
    Proof(
        "Imitation: at each observation, the gain is the difference of the two",
        setting=TWO_IMITATORS,
        for_actions="i",
        claim="sum(R(r) * (pi[r] - pi[i]) for r in actions)"
        " == sum(first(r) * (pi[r] - pi[i]) for r in actions) - sum(second(r) * (pi[r] - pi[i]) for r in actions)",
        twin=Replace(") - sum(second", by=") + sum(second"),
    ),
    Proof(
        "Imitation: the response sums to 1 if both do",
        setting=TWO_IMITATORS,
        for_actions="i",
        given=BOTH_SUM_TO_ONE,
        claim="sum(R(r) for r in actions) == 1",
        twin=Replace("second(r) for r in actions) == 1", by="second(r) for r in actions) <= 1"),
    ),
    Proof(
        "A rule that picks one of two samples at random gains what it does from one, drawn with the marginal chance",
        setting=ONE_OF_TWO_SAMPLES,
        claim="sum(sum(both(d, e) * (gain(d) + gain(e)) / 2 for e in actions if e != d) for d in actions)"
        " == sum(sum(both(d, e) for e in actions if e != d) * gain(d) for d in actions)",
        twin=Replace(" / 2", by=""),
    ),
    BY_COPYING,
    Proof(
        "A learner who is shown one more peer, and ignores her, has the same mean response",
        setting=WITH_A_PEER.plus({"R(j, x, k, y, i)": "alone(j, x, i)"}, functions=("alone(j, x, i)",)),
        for_actions="a",
        claim="f(a) == sum(sigma[j] * E(alone(j, x, a), x=j) for j in actions) - sigma[a]",
        twin=Replace("x=j", by="x=a"),
    ),
    Proof(
        "Whatever else two learners see, the first step holds of their mean responses to each action",
        setting=TWO_LEARNERS.plus(
            {"first(j, x, i)": "mean1(j, i)", "second(j, x, i)": "mean2(j, i)"},
            functions=("mean1(j, i)", "mean2(j, i)"),
        ),
        for_actions="a",
        given=Q_SUMS_TO_ONE,
        claim="f(a) == f1(a) - f2(a)",
        twin=Replace("- f2", by="+ f2"),
    ),
    ADDING_RATES,
)

CLAIMS = (
    Claim(
        "ours.difference",
        "The difference of two rules has the difference of their gains, and its response sums to 1",
        covers="every n, state, payoff range and bandit; two unknown learners, imitators or protocols;"
        f" one sample against two for every N; within a group, fewer samples against {FEW_SAMPLES}",
        proof=DIFFERENCE,
        argued="that a random part of a larger symmetric sample is a symmetric sample; that a learner who ignores"
        f" forgone payoffs moves by each action's own distribution; {MORE_SAMPLES}",
    ),
)
