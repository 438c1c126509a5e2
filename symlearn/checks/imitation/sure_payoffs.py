"""The conditions under which an imitation rule is improving when each action pays one amount."""

from dataclasses import replace

from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.imitation.cases import as_sampled, in_group
from symlearn.checks.imitation.notation import DISTINCT, FALLS, about_pairs, about_triples
from symlearn.checks.imitation.two_samples import BY_THEOREM_1, SURE_TRIPLE
from symlearn.prover.ledger import Route

BY_SURE_FLOWS: Route = (
    citing("ours.sure_flows", "with sure payoffs, EIP on a triple adds up each pair's net flow times its payoff gap"),
    about_triples(
        "the net flow between two of three actions goes to the better",
        "flow(i, x, j, y, k, z) * (y - x) >= 0",
        "i j k",
        "x y z",
        DISTINCT,
    ),
)


ON_A_PAIR = Condition(
    about_pairs(
        "the net flow goes to the better action", "net(i, x, j, y) * (y - x) >= 0", "i j", "x y", "i != j", costly=True
    ),
    FALLS,
    in_group("ij"),
)
ON_TWO_ACTIONS = Condition(
    about_triples(
        "on two actions the net flow goes to the better",
        "net(i, x, j, y, j, y) * (y - x) >= 0",
        "i j",
        "x y",
        "i != j",
        costly=True,
    ),
    FALLS,
    in_group("ijj"),
)
ON_THREE_ACTIONS = Condition(replace(SURE_TRIPLE, costly=True), FALLS, in_group("ijk"), [BY_THEOREM_1, BY_SURE_FLOWS])
BY_NET_FLOWS = citing("ours.sure_groups", "with sure payoffs, EIP on a group is its net flows times their payoff gaps")
BY_GAINS = citing("ours.sure_exploring", "with sure payoffs, EIP on a group is the sum of its members' gains")
GROUP_GAINS = "EIP is not negative on any group"

# Each table is by the number of samples.
IF_IMITATING: dict[int, Argument] = {
    1: [BY_NET_FLOWS, ON_A_PAIR],
    2: [BY_NET_FLOWS, ON_TWO_ACTIONS, ON_THREE_ACTIONS],
}
IF_EXPLORING: dict[int, Argument] = {
    1: [BY_GAINS, Condition(about_pairs(GROUP_GAINS, "gain(i, j) + gain(j, i) >= 0", "i j"), FALLS, as_sampled)],
    2: [
        BY_GAINS,
        Condition(
            about_triples(GROUP_GAINS, "gain(i, j, k) + gain(j, k, i) + gain(k, i, j) >= 0", "i j k"), FALLS, as_sampled
        ),
    ],
}
