"""The characterisation of absolute expediency that §7 of Börgers, Morales and Sarin leaves open."""

from proofs.claims import Claim
from proofs.ours.flows import FLOWS, SUM_OVER_FLOWS
from proofs.steps import Proof, Replace, Setting

# S is the flow both ways, M is its Laplacian, and u holds the means less that of action a.
LAPLACIAN = FLOWS.plus(
    {
        "S(i, j)": "W(i, j) + W(j, i)",
        "M(i, j)": "sum(S(i, m) for m in actions if m != i) if i == j else -S(i, j)",
        "u(i)": "pi[i] - pi[a]",
    }
)
# r, s and t are the weights of the three pairs. The Laplacian, less its last row and column, is
# [[r + s, −r], [−r, r + t]]. Dividing by `size` brings the means of the counterexample into [0, 1].
TRIANGLE = Setting(
    parameters=("r", "s", "t"),
    define={
        "form(x, y, z)": "r * (x - y)^2 + s * (x - z)^2 + t * (y - z)^2",
        "minor": "(r + s) * (r + t) - r^2",
        "size": "2 * (abs(r) + abs(r + s))",
    },
)

CLAIMS = (
    Claim(
        "ours.positive_definite",
        "An unbiased rule is absolutely expedient if and only if the Laplacian of its symmetrised flows,"
        " less one row and column, is positive definite (left open in §7 of Börgers, Morales and Sarin)",
        covers="every n and state; unknown matrices A and B; the test by leading minors, in both directions, for n = 3",
        proof=(
            *SUM_OVER_FLOWS,
            Proof(
                "Each pair of actions adds its own block to the quadratic form in u = π − π(a)",
                setting=LAPLACIAN,
                for_actions="a b c",
                given="b != c",
                claim="(W(b, c) + W(c, b)) * (pi[b] - pi[c])^2"
                " == S(b, c) * (u(b)^2 + u(c)^2) + 2 * M(b, c) * u(b) * u(c)",
                twin=Replace("+ 2 * M", by="- 2 * M"),
            ),
            Proof(
                "The sum of squares is half the form of the Laplacian M, less the row and column of any action a",
                setting=LAPLACIAN,
                for_actions="a",
                claim="2 * squares"
                " == sum(sum(u(i) * M(i, j) * u(j) for j in actions if j != a) for i in actions if i != a)",
                twin=Replace("2 * squares", by="squares"),
            ),
            Proof(
                "Every direction v is that of some environment, so the form must be positive in all of them",
                setting=Setting(parameters=("v[i]", "m"), define={"pay(i)": "1/2 + v[i] / (2 * m)"}),
                for_actions="a b",
                given="m > 0 and abs(v[a]) <= m",
                claim="0 <= pay(a) <= 1 and 4 * m^2 * (pay(a) - pay(b))^2 == (v[a] - v[b])^2",
                twin=Replace("abs(v[a]) <= m", by="abs(v[a]) <= 2 * m"),
            ),
            Proof(
                "Three actions: positive minors make g positive",
                setting=TRIANGLE,
                for_payoffs="x y z",
                given="r + s > 0 and minor > 0 and (x != y or y != z)",
                claim="form(x, y, z) > 0",
                twin=Replace("minor > 0", by="minor >= 0"),
            ),
            Proof(
                "Three actions: a minor that is not positive gives unequal means with g ≤ 0",
                setting=TRIANGLE,
                given="r + s <= 0 or minor <= 0",
                claim="form(1, 0, 0) <= 0 if r + s <= 0 else form(1/2 + r / size, 1/2 + (r + s) / size, 1/2) <= 0",
                twin=Replace("minor <= 0", by="minor <= 1"),
            ),
        ),
    ),
)
