"""The characterisation of absolute expediency that §7 of Börgers, Morales and Sarin leaves open."""

from proofs.claims import Claim
from proofs.ours.flows import FLOWS, SUM_OVER_FLOWS
from proofs.steps import Proof, Setting

LAPLACIAN = FLOWS.plus(
    {
        "S(i, j)": "W(i, j) + W(j, i)",
        "M(i, j)": "sum(S(i, m) for m in actions if m != i) if i == j else -S(i, j)",
        "u(i)": "pi[i] - pi[a]",
    }
)
# The weights of the three pairs; the Laplacian, less its last row and column, is [[r + s, −r], [−r, r + t]].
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
        "every n and state; unknown matrices A and B; the test by leading minors, in both directions, for n = 3",
        (
            *SUM_OVER_FLOWS,
            Proof(
                "Each pair of actions adds its own block to the quadratic form in u = π − π(a)",
                LAPLACIAN,
                "(W(b, c) + W(c, b)) * (pi[b] - pi[c])^2 == S(b, c) * (u(b)^2 + u(c)^2) + 2 * M(b, c) * u(b) * u(c)",
                ("+ 2 * M", "- 2 * M"),
                "a b c",
                given="b != c",
            ),
            Proof(
                "The sum of squares is half the form of the Laplacian M, less the row and column of any action a",
                LAPLACIAN,
                "2 * squares == sum(sum(u(i) * M(i, j) * u(j) for j in actions if j != a) for i in actions if i != a)",
                ("2 * squares", "squares"),
                "a",
            ),
            Proof(
                "Every direction v is that of some environment, so the form must be positive in all of them",
                Setting(parameters=("v[i]", "m"), define={"pay(i)": "1/2 + v[i] / (2 * m)"}),
                "0 <= pay(a) <= 1 and 4 * m^2 * (pay(a) - pay(b))^2 == (v[a] - v[b])^2",
                ("abs(v[a]) <= m", "abs(v[a]) <= 2 * m"),
                "a b",
                given="m > 0 and abs(v[a]) <= m",
            ),
            Proof(
                "Three actions: positive minors make g positive",
                TRIANGLE,
                "form(x, y, z) > 0",
                ("minor > 0", "minor >= 0"),
                payoffs="x y z",
                given="r + s > 0 and minor > 0 and (x != y or y != z)",
            ),
            Proof(
                "Three actions: a minor that is not positive gives unequal means with g ≤ 0",
                TRIANGLE,
                "form(1, 0, 0) <= 0 if r + s <= 0 else form(1/2 + r / size, 1/2 + (r + s) / size, 1/2) <= 0",
                ("minor <= 0", "minor <= 1"),
                given="r + s <= 0 or minor <= 0",
            ),
        ),
    ),
)
