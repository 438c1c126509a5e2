"""The Appendix, last part: where the "only if" of Theorem 1 is too wide. Equations (1) and (16)."""

import symlearn as sl
from proofs.claims import Claim, Status
from proofs.schlag.setting import ALL_DIFFER, ANY_RULE, has_form_1, is_a_rule, setting_of
from proofs.schlag.sufficiency import ADDING_GROUPS, EQUATION_7, GROUP_GAIN
from proofs.schlag.two_actions import CHOOSING_BANDITS, NECESSITY, UNKNOWN_FLOW
from proofs.steps import Proof, Replace, Setting, Value

# An improving rule that breaks (1). Among three different actions, it moves 1 → 2 → 3 → 1.
ROTATION_RULE = sl.loads("""
    name = "Rotation"
    kind = "imitation"
    samples = 2
    actions = 3
    switch = "(z / 2 if j == i + 1 or j == i - 2 else 0) if j != k and k != i else max(y - x, 0) / 2"
""")
ROTATION = setting_of(ROTATION_RULE, rate="1")
TWO_OF_THREE = "i != j and j == k"
ROTATION_IMPROVES = (
    is_a_rule("The rotation is a rule", ROTATION),
    has_form_1("On two actions it has the form (1), with rate 1", ROTATION, given=TWO_OF_THREE),
    Proof(
        "On three actions it expects to gain exactly 0, so it is improving",
        setting=ROTATION,
        for_actions="i j k",
        given=ALL_DIFFER,
        claim="E(gain(x, y, z), x=i, y=j, z=k) == 0",
        twin=Replace("== 0", by="> 0"),
    ),
)
# A rule whose chance of copying depends on the payoffs alone.
NO_LABELS = ANY_RULE.plus({"C(i, x, j, y, k, z)": "copy(x, y, z)"}, functions=("copy(x, y, z)",))
AS_TWO_ACTIONS = (
    Proof(
        "If labels are ignored, the net flow out of each of three actions is one function, symmetric in the samples",
        setting=NO_LABELS,
        for_actions="i j k",
        for_payoffs="x y z",
        given=ALL_DIFFER,
        claim="net(i, x, j, y, k, z) == net(i, x, j, z, k, y) and net(i, x, j, y, k, z) == net(j, x, k, y, i, z)",
        twin=Replace("net(i, x, j, z, k, y)", by="net(i, y, j, x, k, z)"),
    ),
    Proof(
        "Where j and k have one distribution, the group gains as in (9), so the proof for two actions applies",
        setting=ANY_RULE,
        for_actions="i j k",
        for_payoffs="x y z",
        given=f"{ALL_DIFFER} and pi[j] == pi[k]",
        claim="gain(x, y, z) == net(i, x, j, y, k, z) * (pi[j] - pi[i])",
        twin=Replace("pi[j] == pi[k]", by="pi[j] >= pi[k]"),
    ),
)

# With two actions, i + j + k == 5 just in the group 1, 2, 2.
ONE_SIDED = setting_of(
    sl.loads("""
        name = "Imitates only in the group 1, 2, 2"
        kind = "imitation"
        samples = 2
        actions = 2
        switch = "max(y - x, 0) / 2 if i + j + k == 5 else 0"
    """),
    rate="1 if i + j + k == 5 else 0",
)

# `own` is the form (1) with a rate for each action m, and `bracket` is the bracket of (16).
OWN_RATES = {
    "own(m, x, y, z)": "(rate(m, z) * (y - x) + rate(m, y) * (z - x)) / 2",
    "bracket(x, y, z)": "x * own(i, x, y, z) + y * own(j, y, x, z) + z * own(k, z, x, y)",
}
# With sure payoffs, the means are x, y and z.
SURE_PAYOFFS = ANY_RULE.plus(
    {"step(i, x, j, y, k, z)": "R(i, x, j, y, k, z, j) * (y - x) + R(i, x, j, y, k, z, k) * (z - x)"}
)
AFTER_16 = Proof(
    "The line after (16), where y = z",
    setting=Setting(functions=("rate(m, w)",), define=OWN_RATES),
    for_actions="i j k",
    for_payoffs="x y",
    given=f"{ALL_DIFFER} and rate(i, y) >= 0 and rate(j, y) >= 0 and rate(k, y) >= 0",
    claim="-bracket(x, y, y) == (x - y) * (x * rate(i, y) - y * rate(j, y) / 2 - y * rate(k, y) / 2)",
    twin=Replace("(x - y) * (", by="("),
)

BACKWARD_RULE = sl.loads("""
    name = "Imitates the worse payoff among three actions"
    kind = "imitation"
    samples = 2
    actions = 3
    switch = "max(x - y, 0) / 8 if j != k and k != i else max(y - x, 0) / 2"
""")
BACKWARD = setting_of(BACKWARD_RULE, rate="1 if j == k else -1/4")
# The weight in (8) of two actions that u and v individuals play, where w play the third.
PAIR_WEIGHTS = Setting(parameters=("u", "v", "w"), define={"pair(u, v, w)": "u * v * (u + v - 2 - w / 4)"})

CLAIMS = (
    Claim(
        "schlag.theorem1.only_if.three_actions",
        "On three actions, an improving rule has the form (1)",
        covers=f"every n; an unknown rule that ignores labels, reduced to two actions: {UNKNOWN_FLOW}",
        proof=(*AS_TWO_ACTIONS, *NECESSITY),
        argued=CHOOSING_BANDITS,
        status=Status.NARROWER,
        correction="True for rules that ignore the actions' labels. The rotation, which moves from each action of a"
        " triple to the next with half the third payoff, is improving and breaks (1).",
        against=(
            *ROTATION_IMPROVES,
            Proof(
                "Yet at payoffs 0, 1, 0 its net flow is −1/2, where (1) gives σ(0)/2 ≥ 0",
                setting=ROTATION,
                claim="net(1, 0, 2, 1, 3, 0) == -1/2",
                twin=Replace("-1/2", by="1/2"),
            ),
        ),
    ),
    Claim(
        "schlag.equation1",
        "An improving rule has one rate σ for each set of actions",
        covers=f"two actions; {UNKNOWN_FLOW}",
        proof=NECESSITY,
        argued=CHOOSING_BANDITS,
        status=Status.NARROWER,
        correction="There is one rate for each multiset: the groups i, j, j and i, i, j may have different ones.",
        against=(
            is_a_rule("Imitating only in the group 1, 2, 2 is a rule", ONE_SIDED),
            has_form_1("It has the form (1) on each multiset, so it is improving", ONE_SIDED),
            Proof(
                "One rate for the set {1, 2} would make σ(1) both 1 and 0",
                setting=ONE_SIDED,
                claim="net(1, 0, 2, 1, 2, 1) == 1 and net(2, 0, 1, 1, 1, 1) == 0",
                twin=Replace("== 0", by="== 1"),
            ),
        ),
    ),
    Claim(
        "schlag.equation16",
        "EIP at three sure payoffs, with one rate for each action, and the line after it",
        covers="an unknown rule whose three net flows have the form (1), with (7) and its scope",
        proof=(
            *EQUATION_7,
            Proof(
                "The part of the group i, j, k, which is the bracket of (16) once each net flow is written out",
                setting=SURE_PAYOFFS,
                for_actions="i j k",
                for_payoffs="x y z",
                given=ALL_DIFFER,
                claim="gain(x, y, z) == -x * net(i, x, j, y, k, z)"
                " - y * net(j, y, i, x, k, z) - z * net(k, z, i, x, j, y)",
                twin=Replace("-x *", by="x *"),
            ),
            AFTER_16,
        ),
        argued=ADDING_GROUPS,
        status=Status.MISPRINT,
        correction="The bracket in the line after (16) lacks a factor x − y.",
        against=(AFTER_16.as_printed("The line after (16) as printed"),),
    ),
    Claim(
        "schlag.theorem1.fixed_size",
        "Theorem 1, for one fixed population size N",
        covers="the counterexample for n = 3 and every N ≥ 4, state and bandit; for N = 3, the steps of Theorem 1",
        proof=(*AS_TWO_ACTIONS, *NECESSITY),
        argued=f"{CHOOSING_BANDITS}, and counting the groups under random sampling",
        status=Status.NARROWER,
        correction="The rule must be improving for every N, or at least for N = 3. With more individuals than"
        " actions, a rate of −1/4 on three actions is made up for by the other groups.",
        against=(
            is_a_rule("Imitating the worse payoff among three actions is a rule", BACKWARD),
            has_form_1("Its rate is 1 on two actions, and −1/4 on three", BACKWARD),
            *GROUP_GAIN,
            Proof(
                "With u ≤ v ≤ w on the three actions and N ≥ 4, the two larger pairs outweigh the smallest in (8)",
                setting=PAIR_WEIGHTS,
                given="1 <= u <= v <= w and w >= 2",
                claim="min(pair(u, w, v), pair(v, w, u)) >= max(0, -2 * pair(u, v, w))",
                twin=Replace("w >= 2", by="w >= 1"),
            ),
            Proof(
                "So it never expects to lose, whatever the means x, y and z",
                setting=Setting(parameters=("r", "s", "t")),
                for_payoffs="x y z",
                given="min(s, t) >= max(0, -2 * r)",
                claim="r * (x - y)^2 + s * (x - z)^2 + t * (y - z)^2 >= 0",
                twin=Replace("-2 * r", by="-r"),
            ),
            Value(
                "In a population of 3 it does",
                rule=BACKWARD_RULE,
                case={"bandit": ["0", "1", "1/2"], "population": [1, 2, 3]},
                equals="-1/16",
                twin_case={"population": [1, 2, 3, 3]},
            ),
        ),
    ),
)
