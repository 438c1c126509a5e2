"""§3: the examples of rules, with the features (i) to (v) of §1."""

from proofs.claims import Claim, Status
from proofs.schlag.setting import ADJUSTED, ALL_DIFFER, PROPORTIONAL, STEPPED, is_a_rule, setting_of
from proofs.steps import Proof, Refutation, Replace, Setting

# `single` is proportional imitation with one sample, and `copy` is the chance that the rule under study adopts j.
COPYING = {"single(x, y)": "max(y - x, 0) / (omega - alpha)", "copy(x, y, z)": "R(i, x, j, y, k, z, j)"}


def feature(title: str, *, given: str = "", claim: str, twin: Replace) -> Proof:
    """The proof of a claim about the adjusted rule, where the three actions differ."""
    condition = f"{ALL_DIFFER} and {given}" if given else ALL_DIFFER
    return Proof(
        title,
        setting=ADJUSTED.plus(COPYING),
        for_actions="i j k",
        for_payoffs="x y z w",
        given=condition,
        claim=claim,
        twin=twin,
    )


CLAIMS = (
    Claim(
        "schlag.section3.rules",
        "The proportional, adjusted and stepped rules are behavioural rules",
        covers="every n, payoff range and observation",
        proof=(
            Proof(
                "The proportional rule applies single sampling to one of the two samples",
                setting=PROPORTIONAL.plus(COPYING),
                for_actions="i j k",
                for_payoffs="x y z",
                given="i != j",
                claim="R(i, x, j, y, k, z, j) == single(x, y) / 2 + (single(x, z) / 2 if j == k else 0)",
                twin=Replace("y) / 2", by="y)"),
            ),
            is_a_rule("The proportional rule", PROPORTIONAL),
            is_a_rule("The adjusted rule", ADJUSTED),
            is_a_rule("The stepped rule, from the proof of Theorem 2", STEPPED),
        ),
    ),
    Claim(
        "schlag.section3.extremes",
        "The adjusted rule is proportional imitation at z = α, and half of it at z = ω",
        covers="every n ≥ 3, payoff range and observation",
        proof=(
            feature("At z = α", claim="copy(x, y, alpha) == single(x, y)", twin=Replace("alpha", by="omega")),
            feature("At z = ω", claim="copy(x, y, omega) == single(x, y) / 2", twin=Replace("/ 2", by="/ 3")),
        ),
    ),
    Claim(
        "schlag.section3.features",
        "The adjusted rule has the features (i) to (v)",
        covers="every n and payoff range; (ii) to (v) where the three actions differ",
        proof=(
            Proof(
                "(i) It only adopts actions that it sees",
                setting=ADJUSTED,
                for_actions="i j k m",
                for_payoffs="x y z",
                given="m != i and m != j and m != k",
                claim="R(i, x, j, y, k, z, m) == 0",
                twin=Replace("m != k", by="m == k"),
            ),
            feature(
                "(ii) It never imitates a worse payoff",
                given="y <= x",
                claim="copy(x, y, z) == 0",
                twin=Replace("y <= x", by="y <= z"),
            ),
            feature(
                "(iii) It imitates in proportion to the difference",
                given="y > x",
                claim="copy(x, y, z) == (y - x) * copy(alpha, omega, z) / (omega - alpha)",
                twin=Replace("(y - x)", by="(y - alpha)"),
            ),
            feature(
                "(iv) It favours the better sample",
                given="y > x and y > z",
                claim="copy(x, y, z) > R(i, x, j, y, k, z, k)",
                twin=Replace("y > z", by="y >= z"),
            ),
            feature(
                "(v) It imitates one sample more, the less the other earned",
                given="y > x and z < w",
                claim="copy(x, y, z) > copy(x, y, w)",
                twin=Replace("z < w", by="z > w"),
            ),
        ),
    ),
    Claim(
        "schlag.section3.best_average",
        "The definition of “imitate the best average”",
        covers="every n and observation; payoffs in [0, 1]",
        proof=(
            is_a_rule("The reading in the catalogue is a rule", setting_of("imitate-best-average")),
            Proof(
                "It adopts an action whose observed average is above both others",
                setting=setting_of("imitate-best-average").plus(
                    {
                        "mean(m)": "((x if m == i else 0) + (y if m == j else 0) + (z if m == k else 0))"
                        " / ((1 if m == i else 0) + (1 if m == j else 0) + (1 if m == k else 0))"
                    }
                ),
                for_actions="i j k",
                for_payoffs="x y z",
                given="mean(j) > mean(i) and (j == k or mean(j) > mean(k))",
                claim="R(i, x, j, y, k, z, j) == 1",
                twin=Replace("mean(j) > mean(i)", by="y > x"),
            ),
        ),
        status=Status.MISPRINT,
        correction="The printed clauses contradict each other. The catalogue's imitate-best-average is the reading.",
        against=(
            Refutation(
                "Two printed clauses give probability 1 to j and to i at once",
                setting=Setting(),
                for_payoffs="x y z",
                claim="(1 if x >= max(x, z) else 0) + (1 if x >= max(y, z) else 0) <= 1",
                twin=Replace("x >= max(x, z)", by="y > max(x, z)"),
            ),
        ),
    ),
)
