"""The closed forms: f as net flows, and when each payoff may be replaced by its mean.

Each function that yields equations takes one coefficient, whose default is the right one; the twin passes a wrong one.
"""

from collections.abc import Callable
from functools import partial
from itertools import product

import sympy as sp

from proofs.claims import Claim
from proofs.ours.groups import ONE_SAMPLE_FILE, SAMPLE_SYMMETRY, TWO_SAMPLE_FILE
from proofs.ours.responses import ANY_RESPONSE, MEAN_RESPONSE
from proofs.ours.triples import AT_THE_MEANS
from proofs.schlag.populations import ACTIONS
from proofs.steps import Equation, Equations, Identity, Proof, Replace
from proofs.unknowns import unknown

RANGE = f"n ≤ {ACTIONS[-1]}"
Group = tuple[int, ...]  # the actions of an individual and her samples


def share(*group: int) -> sp.Expr:
    """The chance of drawing these actions from an infinite population."""
    return sp.Mul(*(unknown("p", action) for action in group))


def switch(*group: int) -> sp.Expr:
    """The mean of a rule file's `switch` over the group's payoffs."""
    return unknown("switch", *group)


def explore(group: Group, r: int) -> sp.Expr:
    """The mean of a rule file's `explore`, towards action r, over the group's payoffs."""
    return unknown("explore", *group, r)


def response(group: Group, r: int) -> sp.Expr:
    """The mean of F, as a rule file defines it."""
    own, *samples = group
    if r == own:
        return 1 - sum(response(group, other) for other in ACTIONS if other != own)
    orders = [group]
    if len(samples) == 2:
        orders.append((own, *reversed(samples)))
    imitated = sum(switch(*order) for order in orders if order[1] == r)  # `switch` adopts the first sample
    explored = sum(explore(order, r) for order in orders) / len(orders)
    return imitated + explored


def _over_groups(samples: int, term: Callable[[Group], sp.Expr]) -> sp.Expr:
    """The mean of a term over the groups that an infinite population forms."""
    return sp.Add(*(share(*group) * term(group) for group in product(ACTIONS, repeat=1 + samples)))


def definition(samples: int, i: int) -> sp.Expr:
    """f(i): those who play i tomorrow, less those who play it today. Fewer actions are the case of shares of 0."""
    return _over_groups(samples, lambda group: response(group, i) - int(group[0] == i))


def net_flows(sign: int = -1) -> Equations:
    """f(i) is what imitation brings to i from each other action, net, plus the same for exploration."""

    def imitated(i: int, sampled: Group) -> sp.Expr:
        """The net flow to i from the first of the sampled actions, for each unit of i's share."""
        j, *rest = sampled
        if j == i:
            return 0
        return share(*sampled) * (switch(j, i, *rest) + sign * switch(i, j, *rest))

    def explored(i: int, sampled: Group) -> sp.Expr:
        """The net flow to i from every other action r, among those who see these samples."""
        flows = (share(r) * explore((r, *sampled), i) - share(i) * explore((i, *sampled), r) for r in ACTIONS if r != i)
        return share(*sampled) * sp.Add(*flows)

    for samples, i in product((1, 2), ACTIONS):
        every_sample = list(product(ACTIONS, repeat=samples))
        by_imitation = sp.Add(*(imitated(i, sampled) for sampled in every_sample))
        by_exploration = sp.Add(*(explored(i, sampled) for sampled in every_sample))
        form = samples * share(i) * by_imitation + by_exploration
        yield Equation(f"action {i} and groups of {1 + samples}", definition(samples, i), form)


def whole_groups(extra: int = 1) -> Equations:
    """With m samples, (m + 1) f(i) is the mean of what all members of a group do together."""

    def members(group: Group, i: int) -> sp.Expr:
        """The change in how many of the group play i, as each in turn samples the others."""
        turns = (group[place:] + group[:place] for place in range(len(group)))
        return sum(response(turn, i) - int(turn[0] == i) for turn in turns)

    for samples, i in product((1, 2), ACTIONS):
        whole = _over_groups(samples, partial(members, i=i))
        yield Equation(f"action {i} and groups of {1 + samples}", (extra + samples) * definition(samples, i), whole)


NET_FLOWS = (
    Proof(
        "Learning: f(a) is a's own change and the others', each times its chance",
        setting=ANY_RESPONSE.plus({"change(j)": "E(R(j, x, a) - sigma[a], x=j)"}),
        for_actions="a",
        claim="f(a) == sigma[a] * change(a) + sum(sigma[j] * change(j) for j in actions if j != a)",
        twin=Replace("sigma[a] * change(a)", by="change(a)"),
    ),
    Identity(
        f"Imitation with m samples s, for {RANGE}; each switch and each exploration stands for its mean",
        latex=r"f(i) = m\, p_i \sum_{s : s_1 \ne i} p_s (\mathrm{switch}_{s_1 i s_2} - \mathrm{switch}_{i s})"
        r" + \sum_{r \ne i} \sum_s p_s (p_r\, \mathrm{explore}^i_{r s} - p_i\, \mathrm{explore}^r_{i s})",
        equations=net_flows,
        twin=partial(net_flows, sign=1),
    ),
)
MEANS_ONLY = (
    MEAN_RESPONSE,
    Identity(
        f"Imitation: f depends only on what all members of each group do together, for {RANGE}",
        latex=r"(m + 1) f(i) = \sum_{C} p_C \sum_{c \in C} \left(F^i_{c,\, C \setminus c} - [c = i]\right)",
        equations=whole_groups,
        twin=partial(whole_groups, extra=2),
    ),
    Proof(
        "What a pair does is symmetric in its members, so it is affine in both payoffs if it is in the first",
        setting=ONE_SAMPLE_FILE.plus({"group(i, x, j, y)": "R(i, x, j, y, r) + R(j, y, i, x, r)"}),
        for_actions="i j r",
        for_payoffs="x y",
        claim="group(i, x, j, y) == group(j, y, i, x)",
        twin=Replace("j, y, i, x", by="j, x, i, y"),
    ),
    SAMPLE_SYMMETRY,
    Proof(
        "So is what a triple does",
        setting=TWO_SAMPLE_FILE.plus(
            {"group(i, x, j, y, k, z)": "R(i, x, j, y, k, z, r) + R(j, y, i, x, k, z, r) + R(k, z, i, x, j, y, r)"}
        ),
        for_actions="i j k r",
        for_payoffs="x y z",
        claim="group(i, x, j, y, k, z) == group(j, y, i, x, k, z) == group(k, z, i, x, j, y)",
        twin=Replace("j, y, i, x", by="j, x, i, y"),
    ),
    *AT_THE_MEANS,
)

REORDERING = f"for n > {ACTIONS[-1]}, reordering the sums over the groups"
CLAIMS = (
    Claim(
        "ours.net_flows",
        "f is the sum of the net flows that the closed forms start from",
        covers="every state and bandit; an unknown learning rule for every n;"
        f" unknown `switch` and `explore`, with one or two samples, for {RANGE}",
        proof=NET_FLOWS,
        argued=f"that a mean does not depend on the order of independent draws; {REORDERING}",
    ),
    Claim(
        "ours.means_only",
        "If a learner's response, or the sum of a group's responses, is affine in the first payoff, then f is what it"
        " would be with each payoff replaced by its mean",
        covers="every state, payoff range and bandit; unknown rules;"
        f" each group for every n, and their sum for {RANGE}",
        proof=MEANS_ONLY,
        argued=f"taking what a group does as the function H; {REORDERING}",
    ),
)
