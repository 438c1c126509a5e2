"""g as a quadratic form in the weights S(j, i) = W(j, i) + W(i, j), and four ways to find its sign."""

from collections.abc import Iterator
from functools import partial

import sympy as sp

from proofs.claims import Claim
from proofs.ours.responses import AFFINE, EVERYWHERE, MOTION_BY_FLOWS
from proofs.schlag.populations import Equations, unknown
from proofs.steps import Identity, Proof, Setting

SIZES = (2, 3, 4, 5)
NOTATION = {
    "S(j, i)": "W(j, i) + W(i, j)",
    "excess(i)": "sum(W(j, i) - W(i, j) for j in actions if j != i)",
    "motion(i)": "sum(W(j, i) * (pi[i] - pi[j]) for j in actions if j != i)",
    "row(i)": "sum(S(j, i) * (pi[i] - pi[j])^2 for j in actions if j != i)",
    "form": "sum(row(i) for i in actions) / 4",
    "average": "sum(sigma[j] * pi[j] for j in actions)",
}
ANY_FLOWS = Setting(functions=("W(j, i)",), define=NOTATION)
FEW = f"n = 2 to {SIZES[-1]}"

BALANCE = Proof(
    "The flows into a add up to those out of it, where there is no drift and the responses sum to 1",
    AFFINE.plus(NOTATION),
    "(hi - lo) * excess(a) == drift(lo, a) - drift(hi, a) + sigma[a] * (total(a, hi) - total(a, lo))",
    ("+ sigma[a]", "- sigma[a]"),
    "a",
)
QUADRATIC_FORM = (
    MOTION_BY_FLOWS,
    BALANCE,
    Proof(
        "So g is the form, plus terms that this balance makes 0",
        ANY_FLOWS,
        "sum(pi[i] * motion(i) for i in actions) == form + sum(pi[i]^2 * excess(i) for i in actions) / 2",
        ("form", "2 * form"),
    ),
)
TERMWISE = Proof(
    "A sum of squares with no negative weight is not negative",
    ANY_FLOWS,
    "form >= 0",
    ("S(j, i) >= 0", "S(j, i) >= -1"),
    given="all(all(S(j, i) >= 0 for j in actions if j != i) for i in actions)",
)
NO_NEGATIVE_TERM = Proof(
    "A sum with no negative term is not negative, and is positive if one term is",
    Setting(functions=("term(i)",), define={"whole": "sum(term(i) for i in actions)"}),
    "whole >= 0 and (term(a) <= 0 or whole > 0)",
    ("term(i) >= 0", "term(i) >= -1"),
    "a",
    given="all(term(i) >= 0 for i in actions)",
)


def _symmetric(size: int) -> sp.Matrix:
    return sp.Matrix(size, size, lambda a, b: unknown("M", *sorted((a, b))))


def minors(sign: int = -1) -> Equations:
    """Times the pivot, so that both sides are polynomials."""
    for size in SIZES[:-1]:
        matrix = _symmetric(size)
        pivot = matrix[0, 0]
        rest = pivot * matrix[1:, 1:] + sign * matrix[1:, 0] * matrix[0, 1:]
        yield f"size {size}", rest.det(method="laplace"), pivot ** (size - 2) * matrix.det(method="laplace")


# A symmetric form in one variable t and n more, v: `side` is the rest of its first row, and M its other entries.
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
        ANY_FLOWS.plus(
            {
                "M(i, j)": "sum(S(m, i) for m in actions if m != i) / 2 if i == j else -S(j, i) / 2",
                "v(i)": "pi[i] - pi[a]",
            }
        ),
        "form == sum(sum(v(i) * M(i, j) * v(j) for j in actions if j != a) for i in actions if i != a)",
        ("form", "2 * form"),
        "a",
        given="a == n",
    ),
    Proof(
        "One elimination splits off the pivot times a square",
        BORDERED,
        "whole == pivot * (t + along / pivot)^2 + left",
        ("t + along", "t - along"),
        given="pivot > 0",
    ),
    Proof(
        "A zero pivot with a zero row leaves the later entries",
        BORDERED,
        "whole == later",
        ("side[i] == 0", "side[i] >= 0"),
        given="pivot == 0 and all(side[i] == 0 for i in actions)",
    ),
    Proof(
        "If what is left is definite, so is the whole: either v is not 0, or v is 0 and t is not",
        Setting(parameters=("pivot", "t", "along", "left")),
        "pivot * (t + along / pivot)^2 + left > 0",
        ("t != 0", "t >= 0"),
        given="pivot > 0 and (left > 0 or (left == 0 and along == 0 and t != 0))",
    ),
    Proof(
        "If what is left is not negative, neither is the whole",
        Setting(parameters=("pivot", "t", "left")),
        "pivot * t^2 + left >= 0",
        ("pivot >= 0", "pivot != 0"),
        given="pivot >= 0 and left >= 0",
    ),
    Identity(
        "A leading minor is the product of the pivots so far, so positive minors are positive pivots",
        r"\det\left(M_{11} M_{ij} - M_{i1} M_{1j}\right)_{1 < i, j \le k} = M_{11}^{k - 2} \det M",
        minors,
        partial(minors, sign=1),
    ),
)


def _splits() -> Iterator[tuple[range, range]]:
    for size in SIZES:
        for labels in range(1, size):
            yield range(labels), range(labels, size)


def pooling(extra: int = 1) -> Equations:
    """Times `rest`, so that both sides are polynomials. S(a, k) = c(a) σ(k) for a labelled a and an unlabelled k."""
    pi, sigma, c, S = (partial(unknown, name) for name in ("pi", "sigma", "c", "S"))
    for labelled, others in _splits():
        rest, paid = sum(map(sigma, others)), sum(sigma(k) * pi(k) for k in others)
        pairs = [(j, k) for j in others for k in others if j < k]
        across = sum(c(a) * sigma(k) * (pi(a) - pi(k)) ** 2 for a in labelled for k in others)
        within = sum(S(j, k) * (pi(j) - pi(k)) ** 2 for j, k in pairs)
        pooled = sum(c(a) * (rest * pi(a) - paid) ** 2 for a in labelled)
        squares = sum(
            (rest * S(j, k) + extra * sigma(j) * sum(c(a) * sigma(k) for a in labelled)) * (pi(j) - pi(k)) ** 2
            for j, k in pairs
        )
        yield f"{len(labelled)} labelled and {len(others)} other actions", rest * (across + within), pooled + squares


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
        UNLABELLED,
        "sum(q[k] * (m - pi[k])^2 for k in actions) == rest * (m - pooled)^2 + spread",
        ("+ spread", "- spread"),
    ),
    Identity(
        "So the form is the pooled form plus the pairs; pairs of labelled actions are the same on both sides",
        r"\sum_{a, k} S_{ak} (\pi_a - \pi_k)^2 + \sum_{j < k} S_{jk} (\pi_j - \pi_k)^2"
        r" = \sum_{a, k} S_{ak} (\pi_a - \bar\pi)^2"
        r" + \sum_{j < k} \Big(S_{jk} + \frac{\sigma_j}{r} \sum_a S_{ak}\Big) (\pi_j - \pi_k)^2",
        pooling,
        partial(pooling, extra=2),
    ),
    NO_NEGATIVE_TERM,
    Proof(
        "Where no pair in the pool differs, the pool has their mean, so unequal means are unequal in the pooled form",
        UNLABELLED,
        "pooled == pi[a]",
        ("pi[k] == pi[a]", "pi[k] <= pi[a]"),
        "a",
        given="all(pi[k] == pi[a] for k in actions)",
    ),
)

CENTRED = ANY_FLOWS.plus({"u(k)": "sigma[k] * (pi[k] - average)", "d(k)": "u(k) / sigma[k]"})
CENTRING = (
    MOTION_BY_FLOWS,
    Proof("u = σ (π − average) sums to 0", CENTRED, "sum(u(k) for k in actions) == 0", ("u(k)", "d(k)")),
    Proof(
        "Where two means differ, u is not 0",
        CENTRED,
        "u(a) != 0 or u(b) != 0",
        (" or ", " and "),
        "a b",
        "",
        "pi[a] != pi[b]",
    ),
    Proof(
        "f depends on the deviations alone",
        CENTRED,
        "motion(a) == sum(W(j, a) * (d(a) - d(j)) for j in actions if j != a)",
        ("d(a) - d(j)", "u(a) - u(j)"),
        "a",
    ),
    Proof(
        "So does g, because the changes h add up to 0",
        CENTRED.plus(functions=("h(i)",)),
        "sum(pi[k] * h(k) for k in actions) == sum(d(k) * h(k) for k in actions)",
        ("== 0", ">= 0"),
        given="sum(h(k) for k in actions) == 0",
    ),
)

CLAIMS = (
    Claim(
        "ours.quadratic_form",
        "For an affine response that sums to 1 and has no drift, g = Σ S(j, i) (π(i) − π(j))² / 2 over the pairs",
        f"{EVERYWHERE}; an unknown affine response, of either sign",
        QUADRATIC_FORM,
    ),
    Claim(
        "ours.termwise",
        "If no weight S is negative, the form is never negative",
        "every n; unknown flows",
        (TERMWISE,),
    ),
    Claim(
        "ours.pivots",
        "With the last mean set to 0, positive pivots make the form definite;"
        " pivots that are positive, or 0 with a zero row, make it semidefinite",
        "the Laplacian for every n; one elimination in an unknown matrix of any size from 3 on;"
        f" leading minors up to size {SIZES[-2]}",
        PIVOTS,
        argued="induction on the size, with zero rows added to a small matrix; larger minors",
    ),
    Claim(
        "ours.pooling",
        "If each labelled action trades with the others in proportion to σ, the form is the pooled form plus a square"
        " for each pair of them, and is definite or semidefinite if those parts are",
        f"unknown weights; each labelled action against any number of others; the whole form for {FEW}",
        POOLING,
        argued=f"that some part is positive at unequal means; for n > {SIZES[-1]}, adding up the labelled actions",
    ),
    Claim(
        "ours.centring",
        "g = Σ d(k) W(j, k) (d(k) − d(j)), where d = u / σ for some u that sums to 0, and is 0 only at equal means",
        f"{EVERYWHERE}; an unknown affine response that has no drift, and whose changes add up to 0",
        CENTRING,
    ),
)
