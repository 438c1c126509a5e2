"""g as a quadratic form in the weights S(j, i) = W(j, i) + W(i, j), and four ways to find its sign."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import sympy as sp

from proofs.claims import Claim
from proofs.ours.responses import AFFINE_RESPONSE, EVERYWHERE, MOTION_BY_FLOWS
from proofs.steps import Equation, Equations, Identity, Proof, Replace, Setting
from proofs.unknowns import unknown

SIZES = (2, 3, 4, 5)  # for the steps that are not made for every n
# excess(i) is what flows into i less what flows out. Where there is no drift, motion(i) is f(i) and `form` is g.
# The rows count each pair twice, so `form` is half the sum over the pairs.
NOTATION = {
    "S(j, i)": "W(j, i) + W(i, j)",
    "excess(i)": "sum(W(j, i) - W(i, j) for j in actions if j != i)",
    "motion(i)": "sum(W(j, i) * (pi[i] - pi[j]) for j in actions if j != i)",
    "row(i)": "sum(S(j, i) * (pi[i] - pi[j])^2 for j in actions if j != i)",
    "form": "sum(row(i) for i in actions) / 4",
    "average": "sum(sigma[j] * pi[j] for j in actions)",
}
ANY_FLOWS = Setting(functions=("W(j, i)",), define=NOTATION)
SIZES_TEXT = f"n = 2 to {SIZES[-1]}"

BALANCE = Proof(
    "The flows into a add up to those out of it, where there is no drift and the responses sum to 1",
    setting=AFFINE_RESPONSE.plus(NOTATION),
    for_actions="a",
    claim="(hi - lo) * excess(a) == drift(lo, a) - drift(hi, a) + sigma[a] * (total(a, hi) - total(a, lo))",
    twin=Replace("+ sigma[a]", by="- sigma[a]"),
)
QUADRATIC_FORM = (
    MOTION_BY_FLOWS,
    BALANCE,
    Proof(
        "So g is the form, plus terms that this balance makes 0",
        setting=ANY_FLOWS,
        claim="sum(pi[i] * motion(i) for i in actions) == form + sum(pi[i]^2 * excess(i) for i in actions) / 2",
        twin=Replace("form", by="2 * form"),
    ),
)
TERMWISE = Proof(
    "A sum of squares with no negative weight is not negative",
    setting=ANY_FLOWS,
    given="all(all(S(j, i) >= 0 for j in actions if j != i) for i in actions)",
    claim="form >= 0",
    twin=Replace("S(j, i) >= 0", by="S(j, i) >= -1"),
)
ANY_SUM = Setting(functions=("term(i)",), define={"whole": "sum(term(i) for i in actions)"})
NO_NEGATIVE_TERM = Proof(
    "A sum with no negative term is not negative, and is positive if one term is",
    setting=ANY_SUM,
    for_actions="a",
    given="all(term(i) >= 0 for i in actions)",
    claim="whole >= 0 and (term(a) <= 0 or whole > 0)",
    twin=Replace("term(i) >= 0", by="term(i) >= -1"),
)


def _symmetric(size: int) -> sp.Matrix:
    """An unknown symmetric matrix."""
    return sp.Matrix(size, size, lambda a, b: unknown("M", *sorted((a, b))))


def minors(sign: int = -1) -> Equations:
    """The determinant of what one elimination leaves. The twin passes the wrong `sign`.

    What is left is multiplied by the pivot, so that both sides are polynomials.
    """
    for size in SIZES[:-1]:
        matrix = _symmetric(size)
        pivot = matrix[0, 0]
        rest = pivot * matrix[1:, 1:] + sign * matrix[1:, 0] * matrix[0, 1:]
        yield Equation(f"size {size}", rest.det(method="laplace"), pivot ** (size - 2) * matrix.det(method="laplace"))


# A symmetric form in one variable t and n more, v: `side` is the rest of its first row, and M its other entries.
# `whole` is the form, `later` is its part without t, and `left` is what one elimination leaves.
BORDERED = Setting(parameters=("pivot", "t", "side[i]", "v[i]"), functions=("M(i, j)",)).plus(
    {
        "along": "sum(side[i] * v[i] for i in actions)",
        "later": "sum(sum(M(i, j) * v[i] * v[j] for j in actions) for i in actions)",
        "whole": "pivot * t^2 + 2 * t * along + later",
        "left": "sum(sum((M(i, j) - side[i] * side[j] / pivot) * v[i] * v[j] for j in actions) for i in actions)",
    }
)
PIVOTS = (
    Proof(
        "The form is that of the Laplacian of S / 2, less its last row and column, in the means less the last",
        setting=ANY_FLOWS.plus(
            {
                "M(i, j)": "sum(S(m, i) for m in actions if m != i) / 2 if i == j else -S(j, i) / 2",
                "v(i)": "pi[i] - pi[a]",
            }
        ),
        for_actions="a",
        given="a == n",
        claim="form == sum(sum(v(i) * M(i, j) * v(j) for j in actions if j != a) for i in actions if i != a)",
        twin=Replace("form", by="2 * form"),
    ),
    Proof(
        "One elimination splits off the pivot times a square",
        setting=BORDERED,
        given="pivot > 0",
        claim="whole == pivot * (t + along / pivot)^2 + left",
        twin=Replace("t + along", by="t - along"),
    ),
    Proof(
        "A zero pivot with a zero row leaves the later entries",
        setting=BORDERED,
        given="pivot == 0 and all(side[i] == 0 for i in actions)",
        claim="whole == later",
        twin=Replace("side[i] == 0", by="side[i] >= 0"),
    ),
    Proof(
        "If what is left is definite, so is the whole: either v is not 0, or v is 0 and t is not",
        setting=Setting(parameters=("pivot", "t", "along", "left")),
        given="pivot > 0 and (left > 0 or (left == 0 and along == 0 and t != 0))",
        claim="pivot * (t + along / pivot)^2 + left > 0",
        twin=Replace("t != 0", by="t >= 0"),
    ),
    Proof(
        "If what is left is not negative, neither is the whole",
        setting=Setting(parameters=("pivot", "t", "left")),
        given="pivot >= 0 and left >= 0",
        claim="pivot * t^2 + left >= 0",
        twin=Replace("pivot >= 0", by="pivot != 0"),
    ),
    Identity(
        "A leading minor is the product of the pivots so far, so positive minors are positive pivots",
        latex=r"\det\left(M_{11} M_{ij} - M_{i1} M_{1j}\right)_{1 < i, j \le k} = M_{11}^{k - 2} \det M",
        equations=minors,
        twin=partial(minors, sign=1),
    ),
)


def _splits() -> Iterator[tuple[range, range]]:
    """Each way to divide the actions into some first ones, with labels, and the others."""
    for size in SIZES:
        for labels in range(1, size):
            yield range(labels), range(labels, size)


def pooling(extra: int = 1) -> Equations:
    """The form equals the pooled form plus a square for each pair in the pool. The twin passes a wrong `extra`.

    S(a, k) = c(a) σ(k) for a labelled a and an unlabelled k. Both sides are multiplied by `rest`, the probability of
    the pool, so that they are polynomials.
    """
    pi, sigma, c, S = (partial(unknown, name) for name in ("pi", "sigma", "c", "S"))
    for labelled, others in _splits():
        rest = sum(map(sigma, others))
        paid = sum(sigma(k) * pi(k) for k in others)  # the pool's mean, times `rest`
        pairs = list(combinations(others, 2))
        across = sum(c(a) * sigma(k) * (pi(a) - pi(k)) ** 2 for a in labelled for k in others)
        within = sum(S(j, k) * (pi(j) - pi(k)) ** 2 for j, k in pairs)
        pooled = sum(c(a) * (rest * pi(a) - paid) ** 2 for a in labelled)
        squares = 0
        for j, k in pairs:
            through_labelled = sigma(j) * sum(c(a) * sigma(k) for a in labelled)
            squares += (rest * S(j, k) + extra * through_labelled) * (pi(j) - pi(k)) ** 2

        case = f"{len(labelled)} labelled and {len(others)} other actions"
        yield Equation(case, rest * (across + within), pooled + squares)


# The actions here are those without a label, and q is their probability. One labelled action has the mean m.
UNLABELLED = Setting(parameters=("m", "q[i]"), assume=("all(q[i] > 0 for i in actions)",)).plus(
    {
        "rest": "sum(q[k] for k in actions)",
        "pooled": "sum(q[k] * pi[k] for k in actions) / rest",
        "spread": "sum(sum(q[j] * q[k] * (pi[j] - pi[k])^2 for k in actions) for j in actions) / (2 * rest)",
    }
)
POOLING = (
    Proof(
        "A labelled action's squares, in proportion to q, are one square with the pool and one for each pair in it",
        setting=UNLABELLED,
        claim="sum(q[k] * (m - pi[k])^2 for k in actions) == rest * (m - pooled)^2 + spread",
        twin=Replace("+ spread", by="- spread"),
    ),
    Identity(
        "So the form is the pooled form plus the pairs; pairs of labelled actions are the same on both sides",
        latex=r"\sum_{a, k} S_{ak} (\pi_a - \pi_k)^2 + \sum_{j < k} S_{jk} (\pi_j - \pi_k)^2"
        r" = \sum_{a, k} S_{ak} (\pi_a - \bar\pi)^2"
        r" + \sum_{j < k} \Big(S_{jk} + \frac{\sigma_j}{r} \sum_a S_{ak}\Big) (\pi_j - \pi_k)^2",
        equations=pooling,
        twin=partial(pooling, extra=2),
    ),
    NO_NEGATIVE_TERM,
    Proof(
        "Where no pair in the pool differs, the pool has their mean, so unequal means are unequal in the pooled form",
        setting=UNLABELLED,
        for_actions="a",
        given="all(pi[k] == pi[a] for k in actions)",
        claim="pooled == pi[a]",
        twin=Replace("pi[k] == pi[a]", by="pi[k] <= pi[a]"),
    ),
)

# d(k) is the deviation of k's mean from the average, and u(k) is that times its probability.
CENTRED = ANY_FLOWS.plus({"u(k)": "sigma[k] * (pi[k] - average)", "d(k)": "u(k) / sigma[k]"})
CENTRING = (
    MOTION_BY_FLOWS,
    Proof(
        "u = σ (π − average) sums to 0",
        setting=CENTRED,
        claim="sum(u(k) for k in actions) == 0",
        twin=Replace("u(k)", by="d(k)"),
    ),
    Proof(
        "Where two means differ, u is not 0",
        setting=CENTRED,
        for_actions="a b",
        given="pi[a] != pi[b]",
        claim="u(a) != 0 or u(b) != 0",
        twin=Replace(" or ", by=" and "),
    ),
    Proof(
        "f depends on the deviations alone",
        setting=CENTRED,
        for_actions="a",
        claim="motion(a) == sum(W(j, a) * (d(a) - d(j)) for j in actions if j != a)",
        twin=Replace("d(a) - d(j)", by="u(a) - u(j)"),
    ),
    Proof(
        "So does g, because the changes h add up to 0",
        setting=CENTRED.plus(functions=("h(i)",)),
        given="sum(h(k) for k in actions) == 0",
        claim="sum(pi[k] * h(k) for k in actions) == sum(d(k) * h(k) for k in actions)",
        twin=Replace("== 0", by=">= 0"),
    ),
)

CLAIMS = (
    Claim(
        "ours.quadratic_form",
        "For an affine response that sums to 1 and has no drift, g = Σ S(j, i) (π(i) − π(j))² / 2 over the pairs",
        covers=f"{EVERYWHERE}; an unknown affine response, of either sign",
        proof=QUADRATIC_FORM,
    ),
    Claim(
        "ours.termwise",
        "If no weight S is negative, the form is never negative",
        covers="every n; unknown flows",
        proof=(TERMWISE,),
    ),
    Claim(
        "ours.pivots",
        "With the last mean set to 0, positive pivots make the form definite;"
        " pivots that are positive, or 0 with a zero row, make it semidefinite",
        covers="the Laplacian for every n; one elimination in an unknown matrix of any size from 3 on;"
        f" leading minors up to size {SIZES[-2]}",
        proof=PIVOTS,
        argued="induction on the size, with zero rows added to a small matrix; larger minors",
    ),
    Claim(
        "ours.pooling",
        "If each labelled action trades with the others in proportion to σ, the form is the pooled form plus a square"
        " for each pair of them, and is definite or semidefinite if those parts are",
        covers=f"unknown weights; each labelled action against any number of others; the whole form for {SIZES_TEXT}",
        proof=POOLING,
        argued=f"that some part is positive at unequal means; for n > {SIZES[-1]}, adding up the labelled actions",
    ),
    Claim(
        "ours.centring",
        "g = Σ d(k) W(j, k) (d(k) − d(j)), where d = u / σ for some u that sums to 0, and is 0 only at equal means",
        covers=f"{EVERYWHERE}; an unknown affine response that has no drift, and whose changes add up to 0",
        proof=CENTRING,
    ),
)
