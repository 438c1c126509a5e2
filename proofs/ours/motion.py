"""The closed forms: f as net flows, and when each payoff may be replaced by its mean."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import sympy as sp

from proofs.claims import Claim
from proofs.ours.groups import SYMMETRY, WRITTEN_FOR_ONE, WRITTEN_FOR_TWO
from proofs.ours.responses import MEAN_RESPONSE, RESPONSE
from proofs.ours.triples import AT_THE_MEANS
from proofs.schlag.populations import ACTIONS, Equations, unknown
from proofs.steps import Identity, Proof

RANGE = f"n ≤ {ACTIONS[-1]}"
Group = tuple[int, ...]  # the actions of an individual and her samples


def share(*group: int) -> Any:
    return sp.Mul(*(unknown("p", action) for action in group))


def switch(*group: int) -> Any:
    """The mean of `switch` over the group's payoffs. `explore` has one such mean for each r."""
    return unknown("switch", *group)


def explore(group: Group, r: int) -> Any:
    return unknown("explore", *group, r)


def response(group: Group, r: int) -> Any:
    """The mean of F, as a rule file defines it."""
    own, *samples = group
    if r == own:
        return 1 - sum(response(group, other) for other in ACTIONS if other != own)
    orders = [(own, *samples), (own, *samples[::-1])][: len(samples)]
    return sum(switch(*order) for order in orders if order[1] == r) + sum(explore(o, r) for o in orders) / len(orders)


def _over_groups(samples: int, term: Callable[[Group], Any]) -> Any:
    return sp.Add(*(share(*group) * term(group) for group in product(ACTIONS, repeat=1 + samples)))


def definition(samples: int, i: int) -> Any:
    """f(i): those who play i tomorrow, less those who play it today. Fewer actions are the case of shares of 0."""
    return _over_groups(samples, lambda group: response(group, i) - int(group[0] == i))


def net_flows(sign: int = -1) -> Equations:
    for samples, i in product((1, 2), ACTIONS):
        seen = list(product(ACTIONS, repeat=samples))
        imitated = (share(j, *k) * (switch(j, i, *k) + sign * switch(i, j, *k)) for j, *k in seen if j != i)
        explored = (
            share(*others) * (share(r) * explore((r, *others), i) - share(i) * explore((i, *others), r))
            for others, r in product(seen, ACTIONS)
            if r != i
        )
        form = samples * share(i) * sp.Add(*imitated) + sp.Add(*explored)
        yield f"action {i} and groups of {1 + samples}", definition(samples, i), form


def whole_groups(extra: int = 1) -> Equations:
    def members(group: Group, i: int) -> Any:
        turns = (group[place:] + group[:place] for place in range(len(group)))
        return sum(response(turn, i) - int(turn[0] == i) for turn in turns)

    for samples, i in product((1, 2), ACTIONS):
        whole = _over_groups(samples, partial(members, i=i))
        yield f"action {i} and groups of {1 + samples}", (extra + samples) * definition(samples, i), whole


NET_FLOWS = (
    Proof(
        "Learning: f(a) is a's own change and the others', each times its chance",
        RESPONSE.plus({"change(j)": "E(R(j, x, a) - sigma[a], x=j)"}),
        "f(a) == sigma[a] * change(a) + sum(sigma[j] * change(j) for j in actions if j != a)",
        ("sigma[a] * change(a)", "change(a)"),
        "a",
    ),
    Identity(
        f"Imitation with m samples s, for {RANGE}; each switch and each exploration stands for its mean",
        r"f(i) = m\, p_i \sum_{s : s_1 \ne i} p_s (\mathrm{switch}_{s_1 i s_2} - \mathrm{switch}_{i s})"
        r" + \sum_{r \ne i} \sum_s p_s (p_r\, \mathrm{explore}^i_{r s} - p_i\, \mathrm{explore}^r_{i s})",
        net_flows,
        partial(net_flows, sign=1),
    ),
)
MEANS_ONLY = (
    MEAN_RESPONSE,
    Identity(
        f"Imitation: f depends only on what all members of each group do together, for {RANGE}",
        r"(m + 1) f(i) = \sum_{C} p_C \sum_{c \in C} \left(F^i_{c,\, C \setminus c} - [c = i]\right)",
        whole_groups,
        partial(whole_groups, extra=2),
    ),
    Proof(
        "What a pair does is symmetric in its members, so it is affine in both payoffs if it is in the first",
        WRITTEN_FOR_ONE.plus({"group(i, x, j, y)": "R(i, x, j, y, r) + R(j, y, i, x, r)"}),
        "group(i, x, j, y) == group(j, y, i, x)",
        ("j, y, i, x", "j, x, i, y"),
        "i j r",
        "x y",
    ),
    SYMMETRY,
    Proof(
        "So is what a triple does",
        WRITTEN_FOR_TWO.plus(
            {"group(i, x, j, y, k, z)": "R(i, x, j, y, k, z, r) + R(j, y, i, x, k, z, r) + R(k, z, i, x, j, y, r)"}
        ),
        "group(i, x, j, y, k, z) == group(j, y, i, x, k, z) == group(k, z, i, x, j, y)",
        ("j, y, i, x", "j, x, i, y"),
        "i j k r",
        "x y z",
    ),
    *AT_THE_MEANS,
)

REORDERING = f"for n > {ACTIONS[-1]}, reordering the sums over the groups"
CLAIMS = (
    Claim(
        "ours.net_flows",
        "f is the sum of the net flows that the closed forms start from",
        "every state and bandit; an unknown learning rule for every n;"
        f" unknown `switch` and `explore`, with one or two samples, for {RANGE}",
        NET_FLOWS,
        argued=f"that a mean does not depend on the order of independent draws; {REORDERING}",
    ),
    Claim(
        "ours.means_only",
        "If a learner's response, or the sum of a group's responses, is affine in the first payoff, then f is what it"
        " would be with each payoff replaced by its mean",
        f"every state, payoff range and bandit; unknown rules; each group for every n, and their sum for {RANGE}",
        MEANS_ONLY,
        argued=f"taking what a group does as the function H; {REORDERING}",
    ),
)
