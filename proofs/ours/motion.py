"""The closed forms: f as net flows, and when each payoff may be replaced by its mean.

Each function that yields equations takes one coefficient, whose default is the right one; the twin passes a wrong one.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import product

import sympy as sp

from proofs.claims import Claim
from proofs.ours.groups import ONE_SAMPLE_FILE, SAMPLE_SYMMETRY, TWO_SAMPLE_FILE
from proofs.ours.linear import AFFINE_IN_ALL, CHANCES_SUM_TO_ONE, OVER_THE_WORLDS, WORLDS
from proofs.ours.orders import Imitator
from proofs.ours.protocols import MEAN_DYNAMIC
from proofs.ours.responses import ANY_RESPONSE, MEAN_RESPONSE, WITH_A_PEER
from proofs.ours.samples import FEW_SAMPLES, MORE_SAMPLES, SAMPLES, SYMMETRIC_ARRIVALS
from proofs.ours.triples import AT_THE_MEANS, ONE_PAYOFF_AT_A_TIME
from proofs.schlag.populations import ACTIONS
from proofs.steps import Equation, Equations, Identity, Proof, Replace
from proofs.unknowns import unknown

RANGE = f"n ≤ {ACTIONS[-1]}"
TARGET = ACTIONS[0]  # the action i; the unknowns treat all actions alike
Group = tuple[int, ...]  # the actions of an individual and her samples


def share(*group: int) -> sp.Expr:
    """The chance of drawing these actions from an infinite population."""
    return sp.Mul(*(unknown("p", action) for action in group))


def _rule(samples: int) -> Imitator:
    """Each member is known by her action alone, so each `switch` and `explore` stands for its mean over the payoffs."""
    return Imitator({action: action for action in ACTIONS}, samples)


def _over_groups(samples: int, term: Callable[[Group], sp.Expr]) -> sp.Expr:
    """The mean of a term over the groups that an infinite population forms."""
    return sp.Add(*(share(*group) * term(group) for group in product(ACTIONS, repeat=1 + samples)))


@cache
def definition(samples: int) -> sp.Expr:
    """f(i): those who play i tomorrow, less those who play it today. Fewer actions are the case of shares of 0."""
    rule = _rule(samples)
    return _over_groups(samples, lambda group: rule.response(group[0], group[1:], TARGET) - int(group[0] == TARGET))


def net_flows(sign: int = -1) -> Equations:
    """f(i) is what imitation brings to i from each other action, net, plus the same for exploration."""
    i = TARGET

    def imitated(rule: Imitator, sampled: Group) -> sp.Expr:
        """The net flow to i from the first of the sampled actions, for each unit of i's share."""
        j, rest = sampled[0], sampled[1:]
        if j == i:
            return 0
        return share(*sampled) * (rule.copies(j, i, rest) + sign * rule.copies(i, j, rest))

    def explored(rule: Imitator, sampled: Group) -> sp.Expr:
        """The net flow to i from every other action r, among those who see these samples."""
        others = (r for r in ACTIONS if r != i)
        flows = (share(r) * rule.explore(r, sampled, i) - share(i) * rule.explore(i, sampled, r) for r in others)
        return share(*sampled) * sp.Add(*flows)

    for samples in SAMPLES:
        rule, every_sample = _rule(samples), list(product(ACTIONS, repeat=samples))
        by_imitation = sp.Add(*(imitated(rule, sampled) for sampled in every_sample))
        by_exploration = sp.Add(*(explored(rule, sampled) for sampled in every_sample))
        form = samples * share(i) * by_imitation + by_exploration
        yield Equation(f"groups of {1 + samples}", definition(samples), form)


def whole_groups(extra: int = 1) -> Equations:
    """With m samples, (m + 1) f(i) is the mean of what all members of a group do together."""

    def members(rule: Imitator, group: Group) -> sp.Expr:
        """The change in how many of the group play i, as each in turn samples the others."""
        return rule.arrivals(group, TARGET) - group.count(TARGET)

    for samples in SAMPLES:
        whole = _over_groups(samples, partial(members, _rule(samples)))
        yield Equation(f"groups of {1 + samples}", (extra + samples) * definition(samples), whole)


IMITATORS_NET_FLOWS = Identity(
    f"Imitation with m samples s, for {RANGE}; each chance of copying and each exploration stands for its mean",
    latex=r"f(i) = m\, p_i \sum_{s : s_1 \ne i} p_s (\mathrm{copies}_{s_1 i s_2 \dots} - \mathrm{copies}_{i s})"
    r" + \sum_{r \ne i} \sum_s p_s (p_r\, \mathrm{explore}^i_{r s} - p_i\, \mathrm{explore}^r_{i s})",
    equations=net_flows,
    twin=partial(net_flows, sign=1),
)
WHOLE_GROUPS = Identity(
    f"Imitation: f depends only on what all members of each group do together, for {RANGE}",
    latex=r"(m + 1) f(i) = \sum_{C} p_C \sum_{c \in C} \left(F^i_{c,\, C \setminus c} - [c = i]\right)",
    equations=whole_groups,
    twin=partial(whole_groups, extra=2),
)
NET_FLOWS = (
    Proof(
        "Learning: f(a) is a's own change and the others', each times its chance",
        setting=ANY_RESPONSE.plus({"change(j)": "E(R(j, x, a) - sigma[a], x=j)"}),
        for_actions="a",
        claim="f(a) == sigma[a] * change(a) + sum(sigma[j] * change(j) for j in actions if j != a)",
        twin=Replace("sigma[a] * change(a)", by="change(a)"),
    ),
    Proof(
        "The same with a peer, over whose draw each change is a mean",
        setting=WITH_A_PEER.plus(
            {"change(j)": "sum(p[k] * E(R(j, x, k, y, a) - sigma[a], x=j, y=k) for k in actions)"}
        ),
        for_actions="a",
        claim="f(a) == sigma[a] * change(a) + sum(sigma[j] * change(j) for j in actions if j != a)",
        twin=Replace("sigma[a] * change(a)", by="change(a)"),
    ),
    Proof(
        "The same with forgone payoffs, where each change is a mean over the worlds",
        setting=WORLDS.plus({"change(j)": "sum(q[w] * (R(j, w, a) - sigma[a]) for w in actions)"}),
        for_actions="a",
        given=CHANCES_SUM_TO_ONE,
        claim="f(a) == sigma[a] * change(a) + sum(sigma[j] * change(j) for j in actions if j != a)",
        twin=Replace("sigma[a] * change(a)", by="change(a)"),
    ),
    IMITATORS_NET_FLOWS,
    MEAN_DYNAMIC,
)
MEANS_ONLY = (
    MEAN_RESPONSE,
    OVER_THE_WORLDS,
    AFFINE_IN_ALL,
    WHOLE_GROUPS,
    IMITATORS_NET_FLOWS,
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
    SYMMETRIC_ARRIVALS,
    *AT_THE_MEANS,
    ONE_PAYOFF_AT_A_TIME,
)

REORDERING = f"for n > {ACTIONS[-1]}, reordering the sums over the groups; {MORE_SAMPLES}"
CLAIMS = (
    Claim(
        "ours.net_flows",
        "f is the sum of the net flows that the closed forms, and claims in f and the gain, start from",
        covers="every state and bandit; for every n, an unknown protocol, and an unknown learner who is alone or sees"
        f" one peer or forgone payoffs; unknown `switch` and `explore` for each order of {FEW_SAMPLES}, for {RANGE}",
        proof=NET_FLOWS,
        argued=f"that a mean does not depend on the order of independent draws; further peers; {REORDERING}",
    ),
    Claim(
        "ours.means_only",
        "f is what it would be with each payoff replaced by its mean, if one of these is affine in each payoff: a"
        " learner's response, the sum of a group's responses, or the net flow between two members who do not explore."
        " With forgone payoffs, the motion must be affine in all of them at once",
        covers="every state, payoff range and bandit; unknown rules; a learner, a pair and a triple for every n;"
        f" the sum over the groups for {RANGE} and {FEW_SAMPLES}",
        proof=MEANS_ONLY,
        argued=f"taking each of those as the function H; induction on the number of payoffs; {REORDERING}",
    ),
)
