"""Imitation with many samples: validity order by order, and the gain of a group pair by pair.

Each function that yields equations takes one coefficient, whose default is the right one; the twin passes a wrong one.
No step but those on validity asks that a chance is not negative, so they hold for the difference of two rules too.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise, permutations

import sympy as sp

from proofs.claims import Claim
from proofs.ours.groups import EQUAL_WEIGHTS, TWO_SAMPLE_FILE
from proofs.ours.orders import Imitator, Members, coincidences, mean, turns
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.ours.triples import AT_THE_MEANS, ONE_PAYOFF_AT_A_TIME
from proofs.schlag.populations import pi
from proofs.schlag.setting import ANY_RANGE
from proofs.steps import Equation, Equations, Identity, Proof, Replace, Setting

SAMPLES = (1, 2, 3)
FEW_SAMPLES = f"up to {SAMPLES[-1]} samples"
MORE_SAMPLES = f"the same sums for more than {SAMPLES[-1]} samples"


def _groups(fewer: bool = False, explores: bool = True) -> Iterator[tuple[str, Imitator, Members]]:
    """Every group, with an unknown rule. With `fewer`, the rule may look at only some of the samples."""
    for samples in SAMPLES:
        for plays in coincidences(1 + samples):
            for looks_at in range(1 if fewer else samples, samples + 1):
                case = f"the actions {list(plays.values())}, of which {looks_at} are looked at"
                yield case, Imitator(plays, looks_at, explores), tuple(plays)


def _copied(rule: Imitator, own: int, peers: Members, r: int) -> sp.Expr:
    """The chances of copying those peers who play r."""
    return sp.Add(*(rule.mean_copying(own, peer, others) for peer, others in turns(peers) if rule.plays[peer] == r))


def by_copying(weight: int = 1) -> Equations:
    for case, rule, (own, *rest) in _groups(fewer=True):
        peers = tuple(rest)
        for r in {*rule.plays.values()} - {rule.plays[own]}:
            yield Equation(case, rule.response(own, peers, r), weight * _copied(rule, own, peers, r))


def by_leaving(sign: int = 1) -> Equations:
    for case, rule, (own, *rest) in _groups(explores=False):
        peers, action = tuple(rest), rule.plays[own]
        leaves = [sp.Add(*(rule.switch(own, order, t) for t in range(len(order)))) for order in permutations(peers)]
        left = 1 - mean(leaves) + sign * _copied(rule, own, peers, action)
        yield Equation(case, rule.response(own, peers, action), left)


def _gain(rule: Imitator, group: Members) -> sp.Expr:
    """What the members' means add up to tomorrow, less what they do today."""
    tomorrow = sp.Add(*(pi(r) * rule.arrivals(group, r) for r in {*rule.plays.values()}))
    return tomorrow - sp.Add(*map(pi, rule.plays.values()))


def by_pairs(sign: int = 1) -> Equations:
    for case, rule, group in _groups(fewer=True):
        terms = []
        for first, second in combinations(group, 2):
            others = tuple(member for member in group if member not in (first, second))
            terms.append(rule.net(first, second, others) * (pi(rule.plays[second]) - pi(rule.plays[first])))
        yield Equation(case, _gain(rule, group), sign * sp.Add(*terms))


def _exchanged(group: Members, a: int, b: int) -> Members:
    return tuple({a: b, b: a}.get(member, member) for member in group)


def exchanging(own_too: bool = False) -> Equations:
    """Two neighbours among the others change places. The twin lets the pair itself do so."""
    for samples in (3, 4):
        for looks_at in range(1, samples + 1):
            rule = Imitator({member: member for member in range(1 + samples)}, looks_at)
            group = tuple(rule.plays)
            for a, b in pairwise(group if own_too else group[2:]):
                first, second, *others = _exchanged(group, a, b)
                case = f"members {a} and {b} of {len(group)}"
                yield Equation(case, rule.net(0, 1, group[2:]), rule.net(first, second, tuple(others)))


def symmetric_arrivals(weight: int = 1) -> Equations:
    for case, rule, group in _groups():
        for a, b in pairwise(group):
            yield Equation(case, rule.arrivals(group, 1), weight * rule.arrivals(_exchanged(group, a, b), 1))


BY_COPYING = Identity(
    "The chance of adopting an observed action sums those of copying each peer who plays it; exploring it counts",
    latex=r"F(r) = \sum_{t : a_t = r} \bar C_t \quad (r \ne i)",
    equations=by_copying,
    twin=partial(by_copying, weight=2),
)
SYMMETRIC_ARRIVALS = Identity(
    "What a group does is symmetric in its members",
    latex=r"A^r(\dots, c, d, \dots) = A^r(\dots, d, c, \dots), \quad A^r = \sum_{c \in C} F^r_{c,\, C \setminus c}",
    equations=symmetric_arrivals,
    twin=partial(symmetric_arrivals, weight=2),
)
BY_PAIRS = Identity(
    "A group that adopts only what it observes gains each pair's net flow times the gap in their means",
    latex=r"\sum_r \pi_r A^r - \sum_c \pi_c = \sum_{c < d} \mathrm{net}_{cd}\, (\pi_d - \pi_c)",
    equations=by_pairs,
    twin=partial(by_pairs, sign=-1),
)
IN_ORDER = (
    EQUAL_WEIGHTS,
    Proof(
        "With two samples, the mean over both orders is the response that Schlag defines",
        setting=TWO_SAMPLE_FILE.plus(
            {
                "G(j, y, k, z)": "(switch(i, x, j, y, k, z) if j == r else 0)"
                " + (switch(i, x, k, z, j, y) if k == r else 0) + explore(i, x, j, y, k, z, r)"
            }
        ),
        for_actions="i j k r",
        for_payoffs="x y z",
        given="r != i",
        claim="2 * R(i, x, j, y, k, z, r) == G(j, y, k, z) + G(k, z, j, y)",
        twin=Replace("G(k, z, j, y)", by="G(j, y, k, z)"),
    ),
)
COPIES_BOUNDED = (
    BY_COPYING,
    Identity(
        "Staying has what all the switches leave of 1, and the chances of copying those who play her own action",
        latex=r"F(i) = 1 - \overline{\textstyle\sum_t \mathrm{switch}_t} + \sum_{t : a_t = i} \bar C_t",
        equations=by_leaving,
        twin=partial(by_leaving, sign=-1),
    ),
    EQUAL_WEIGHTS,
    NO_NEGATIVE_TERM,
)
# The members are sorted by the rank of their actions.
RANKED = Setting(define={"rank(k)": "0 if k == i else n + 1 if k == j else k"})
ARRANGED = (
    Identity(
        "The mean net flow between two members is the same for every order of the others",
        latex=r"\mathrm{net}_{cd}(\dots, e, e', \dots) = \mathrm{net}_{cd}(\dots, e', e, \dots)",
        equations=exchanging,
        twin=partial(exchanging, own_too=True),
    ),
    SYMMETRIC_ARRIVALS,
    Proof(
        "Sorting by rank leaves a member who plays i first, and one who plays another action j last",
        setting=RANKED,
        for_actions="i j a",
        given="i != j",
        claim="rank(i) <= rank(a) <= rank(j)",
        twin=Replace("i != j", by="i >= j"),
    ),
    Proof(
        "In a sorted row, whoever stands between two members who play alike plays as they do",
        setting=RANKED,
        for_actions="i j a b",
        given="rank(a) <= rank(b) and rank(b) <= rank(a)",
        claim="a == b",
        twin=Replace("rank(b) <= rank(a)", by="rank(b) <= rank(a) + 1"),
    ),
)
# Two of the others play k and m, which may be one action, and are paid z and w.
A_RATE = Setting(rule=ANY_RANGE, functions=("rate(z, w)",), define={"mean_rate": "E(rate(z, w), z=k, w=m)"})
PAIR_GAINS = (
    BY_PAIRS,
    Proof(
        "A net flow of the payoff gap times a rate in the others' payoffs gains the mean rate times a square",
        setting=A_RATE,
        for_actions="i j k m",
        claim="E(rate(z, w) * (y - x), x=i, y=j, z=k, w=m) * (pi[j] - pi[i]) == mean_rate * (pi[j] - pi[i])^2",
        twin=Replace("(y - x)", by="(x - y)"),
    ),
    EQUAL_WEIGHTS,
    NO_NEGATIVE_TERM,
)

ANY_GROUP = f"unknown `switch` and `explore` for each order, and every way for actions to coincide, with {FEW_SAMPLES}"
CLAIMS = (
    Claim(
        "ours.in_order",
        "A response is not negative, or is 0, if that is so in each order of the samples",
        covers="any number of orders; Schlag's two samples for every n",
        proof=IN_ORDER,
    ),
    Claim(
        "ours.copies_bounded",
        "Without `explore`, a rule is valid if no chance of copying is negative and its switches add up to at most 1",
        covers=ANY_GROUP,
        proof=COPIES_BOUNDED,
        argued=MORE_SAMPLES,
    ),
    Claim(
        "ours.arranged",
        "A claim that is the same for every order of some members need only be proved with their payoffs sorted, or"
        " with equal actions side by side",
        covers="the sorting for every n and any number of members; the mean net flow for 3 and 4 samples;"
        f" a whole group with {FEW_SAMPLES}",
        proof=ARRANGED,
        argued="that a row can be sorted by exchanging neighbours; more samples; that a `switch` which reads the places"
        " of the samples only as subscripts, or to tell them apart, ignores their order",
    ),
    Claim(
        "ours.pair_gains",
        "An imitating group gains each pair's expected net flow times the gap in their means. That is not negative if"
        " the flow is the payoff gap times a rate whose mean is not negative;"
        " or, with sure payoffs, if it never goes to the worse",
        covers=f"{ANY_GROUP}; a rule that looks at fewer; the mean rate for every n and bandit, with two others",
        proof=PAIR_GAINS,
        argued=f"{MORE_SAMPLES}; that independent draws have one mean in every order",
    ),
    Claim(
        "ours.group_by_means",
        "If what a group does is affine in one member's payoff, it gains what it would if each action paid its mean",
        covers=f"{ANY_GROUP}; every bandit, for three payoffs at once and for one more at a time",
        proof=(BY_PAIRS, SYMMETRIC_ARRIVALS, *AT_THE_MEANS, ONE_PAYOFF_AT_A_TIME),
        argued=f"{MORE_SAMPLES}; induction on the number of payoffs",
    ),
)
