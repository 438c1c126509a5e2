"""§3: the examples of rules, with the features (i) to (v) of §1."""

from proofs.claims import Claim, Status
from proofs.schlag.setting import ADJUSTED, ALL_DIFFER, PROPORTIONAL, STEPPED, is_a_rule, particular
from proofs.steps import Proof, Refutation, Setting

SINGLE = {"single(x, y)": "max(y - x, 0) / (omega - alpha)", "copy(x, y, z)": "R(i, x, j, y, k, z, j)"}


def feature(title: str, claim: str, twin: tuple[str, str], given: str = "") -> Proof:
    """`copy` is the chance that the adjusted rule adopts j."""
    condition = f"{ALL_DIFFER} and {given}" if given else ALL_DIFFER
    return Proof(title, ADJUSTED.plus(SINGLE), claim, twin, "i j k", "x y z w", condition)


CLAIMS = (
    Claim(
        "schlag.section3.rules",
        "The proportional, adjusted and stepped rules are behavioural rules",
        "every n, payoff range and observation",
        (
            Proof(
                "The proportional rule applies single sampling to one of the two samples",
                PROPORTIONAL.plus(SINGLE),
                "R(i, x, j, y, k, z, j) == single(x, y) / 2 + (single(x, z) / 2 if j == k else 0)",
                ("y) / 2", "y)"),
                "i j k",
                "x y z",
                "i != j",
            ),
            is_a_rule("The proportional rule", PROPORTIONAL),
            is_a_rule("The adjusted rule", ADJUSTED),
            is_a_rule("The stepped rule, from the proof of Theorem 2", STEPPED),
        ),
    ),
    Claim(
        "schlag.section3.extremes",
        "The adjusted rule is proportional imitation at z = α, and half of it at z = ω",
        "every n ≥ 3, payoff range and observation",
        (
            feature("At z = α", "copy(x, y, alpha) == single(x, y)", ("alpha", "omega")),
            feature("At z = ω", "copy(x, y, omega) == single(x, y) / 2", ("/ 2", "/ 3")),
        ),
    ),
    Claim(
        "schlag.section3.features",
        "The adjusted rule has the features (i) to (v)",
        "every n and payoff range; (ii) to (v) where the three actions differ",
        (
            Proof(
                "(i) It only adopts actions that it sees",
                ADJUSTED,
                "R(i, x, j, y, k, z, m) == 0",
                ("m != k", "m == k"),
                "i j k m",
                "x y z",
                "m != i and m != j and m != k",
            ),
            feature("(ii) It never imitates a worse payoff", "copy(x, y, z) == 0", ("y <= x", "y <= z"), "y <= x"),
            feature(
                "(iii) It imitates in proportion to the difference",
                "copy(x, y, z) == (y - x) * copy(alpha, omega, z) / (omega - alpha)",
                ("(y - x)", "(y - alpha)"),
                "y > x",
            ),
            feature(
                "(iv) It favours the better sample",
                "copy(x, y, z) > R(i, x, j, y, k, z, k)",
                ("y > z", "y >= z"),
                "y > x and y > z",
            ),
            feature(
                "(v) It imitates one sample more, the less the other earned",
                "copy(x, y, z) > copy(x, y, w)",
                ("z < w", "z > w"),
                "y > x and z < w",
            ),
        ),
    ),
    Claim(
        "schlag.section3.best_average",
        "The definition of “imitate the best average”",
        "every n and observation; payoffs in [0, 1]",
        (
            is_a_rule("The reading in the catalogue is a rule", particular("imitate-best-average")),
            Proof(
                "It adopts an action whose observed average is above both others",
                particular("imitate-best-average").plus(
                    {
                        "mean(m)": "((x if m == i else 0) + (y if m == j else 0) + (z if m == k else 0))"
                        " / ((1 if m == i else 0) + (1 if m == j else 0) + (1 if m == k else 0))"
                    }
                ),
                "R(i, x, j, y, k, z, j) == 1",
                ("mean(j) > mean(i)", "y > x"),
                "i j k",
                "x y z",
                "mean(j) > mean(i) and (j == k or mean(j) > mean(k))",
            ),
        ),
        status=Status.MISPRINT,
        correction="The printed clauses contradict each other. The catalogue's imitate-best-average is the reading.",
        against=(
            Refutation(
                "Two printed clauses give probability 1 to j and to i at once",
                Setting(),
                "(1 if x >= max(x, z) else 0) + (1 if x >= max(y, z) else 0) <= 1",
                ("x >= max(x, z)", "y > max(x, z)"),
                payoffs="x y z",
            ),
        ),
    ),
)
