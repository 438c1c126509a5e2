"""Stochastic dominance: why the dominant actions do not lose, if nothing moves when all are drawn alike.

A flow has *the shape* if it never rises with a payoff, for first-order dominance, or is convex in it, for less risk.
Each function that yields equations takes one coefficient, whose default is the right one; the twin passes a wrong one.
"""

from functools import partial

from proofs.claims import Claim
from proofs.ours.motion import IMITATORS_NET_FLOWS, WHOLE_GROUPS
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.ours.responses import ANY_RESPONSE, EVERYWHERE, INTERPOLATION, LEARNING_RANGE, MEAN_RESPONSE
from proofs.ours.samples import BY_COPYING, FEW_SAMPLES, MORE_SAMPLES, SYMMETRIC_ARRIVALS
from proofs.ours.sure import FLOWS_INTO_THE_BEST
from proofs.steps import Equation, Equations, Identity, Proof, Replace, Setting
from proofs.unknowns import unknown

LEVELS = range(2, 9)  # how many payoffs two actions have between them
# The payoffs x are in rising order. At each, d is the worse action's chance less the better one's.
x, d, flow, slope = (partial(unknown, name) for name in ("x", "d", "h", "s"))


def by_falls(sign: int = 1) -> Equations:
    """Summation by parts."""
    for count in LEVELS:
        levels, last = range(count), count - 1
        more_likely_below = [sum(map(d, levels[: k + 1])) for k in levels]
        falls = sum(more_likely_below[k] * (flow(k) - flow(k + 1)) for k in levels[:-1])
        whole = sum(d(k) * flow(k) for k in levels)
        yield Equation(f"{count} payoffs", whole, sign * falls + flow(last) * sum(map(d, levels)))


def by_bends(sign: int = 1) -> Equations:
    """Summation by parts, twice. The flow is given by its last value and by its slope after each payoff."""
    for count in LEVELS:
        levels, last = range(count), count - 1
        values = [flow(last) - sum(slope(m) * (x(m + 1) - x(m)) for m in levels[k:-1]) for k in levels]
        shortfall = [sum(d(m) * (x(k) - x(m)) for m in levels[:k]) for k in levels]
        bends = sum((slope(k) - slope(k - 1)) * shortfall[k] for k in levels[1:-1])
        chances, means = sum(map(d, levels)), sum(d(k) * x(k) for k in levels)
        line = (flow(last) - slope(last - 1) * x(last)) * chances + slope(last - 1) * means
        yield Equation(f"{count} payoffs", sum(d(k) * values[k] for k in levels), sign * bends + line)


A_WORSE_DRAW = (
    Identity(
        "A worse draw adds to a flow h each of its falls, times the greater chance of a payoff below; the d sum to 0",
        latex=r"\sum_k d_k h_k = \sum_{k < K} (h_k - h_{k+1}) \sum_{l \le k} d_l + h_K \sum_k d_k",
        equations=by_falls,
        twin=partial(by_falls, sign=-1),
    ),
    Identity(
        "A riskier draw adds each rise in h's slope s, times the greater shortfall there; the means are equal",
        latex=r"\sum_k d_k h_k = \sum_{1 < k < K} (s_k - s_{k-1}) \sum_{l < k} d_l (x_k - x_l)"
        r" + \sum_k d_k \bigl(h_K + s_{K-1} (x_k - x_K)\bigr)",
        equations=by_bends,
        twin=partial(by_bends, sign=-1),
    ),
    NO_NEGATIVE_TERM,
)
# H is any function of the payoffs of three members. Action a is dominant.
THREE_DRAWS = Setting(rule=LEARNING_RANGE, functions=("H(x, y, z)",))
EXCHANGEABLE = Proof(
    "Two payoffs that are drawn alike may change places, so a mean is also that of the mean over their orders",
    setting=THREE_DRAWS,
    for_actions="a k",
    claim="E(H(x, y, z) - H(y, x, z), x=a, y=a, z=k) == 0",
    twin=Replace("y=a", by="y=k"),
)
# What all the other members drew is numbered as actions are, and has the chance q[k].
ONE_DRAW_AT_A_TIME = Proof(
    "To draw one member's payoff from i, and not from a, makes the mean of the changes with the others held fixed",
    setting=Setting(
        rule=LEARNING_RANGE,
        parameters=("q[i]",),
        functions=("H(x, k)",),
        define={"mean(x)": "sum(q[k] * H(x, k) for k in actions)"},
    ),
    for_actions="a i",
    claim="E(mean(x), x=i) - E(mean(x), x=a) == sum(q[k] * (E(H(x, k), x=i) - E(H(x, k), x=a)) for k in actions)",
    twin=Replace("x=i) - E(H", by="x=i) + E(H"),
)
DOMINANCE_LEARNING = (
    Proof(
        "f(a) is the mean drift if all were drawn as a is, plus what each other action's own draw adds to a",
        setting=ANY_RESPONSE,
        for_actions="a",
        claim="f(a) == E(drift(x, a), x=a)"
        " + sum(sigma[j] * (E(R(j, x, a), x=j) - E(R(j, x, a), x=a)) for j in actions if j != a)",
        twin=Replace("+ sum", by="- sum"),
    ),
    *A_WORSE_DRAW,
    MEAN_RESPONSE,
    Proof(
        "An affine response never rises if it does not from one end of the range to the other",
        setting=Setting(rule=LEARNING_RANGE, parameters=("start", "slope"), define={"R(x)": "start + slope * x"}),
        for_payoffs="x y",
        given="R(hi) <= R(lo) and x < y",
        claim="R(y) <= R(x)",
        twin=Replace("x < y", by="x != y"),
    ),
    EXCHANGEABLE,
    ONE_DRAW_AT_A_TIME,
)

# Of the payoffs a and b, `near` is the nearer to t, and `far` is twice as far from it as t is.
# At those three the flow is its chord between a and b, plus an excess, which is 0 at a and b.
ABOVE_THE_CHORD = Setting(
    parameters=("a", "b", "t", "start", "slope", "excess", "excess_far"),
    define={"chord(w)": "start + slope * w", "near": "a if 2 * t <= a + b else b", "far": "2 * t - near"},
)
MIDPOINT = (
    Proof(
        "Twice as far from the nearer end, there is a payoff with at least twice the excess over the chord",
        setting=ABOVE_THE_CHORD,
        given="a <= t <= b and 2 * (chord(t) + excess) <= chord(near) + chord(far) + excess_far",
        claim="a <= far <= b and excess_far >= 2 * excess",
        twin=Replace(">= 2 * excess", by=">= 3 * excess"),
    ),
    Proof(
        "So half of any bound on the excess is a bound too, and the least bound is not positive",
        setting=Setting(parameters=("least",)),
        given="least <= least / 2",
        claim="least <= 0",
        twin=Replace("least <= 0", by="least < 0"),
    ),
)

# The chance of paying `level` or less, for an action that pays its mean m for sure, and for one that pays lo or hi.
FIXED_BY_MEANS = Setting(
    rule=LEARNING_RANGE,
    define=INTERPOLATION
    | {"sure(m, level)": "1 if m <= level else 0", "binary(m, level)": "1 if level >= hi else 1 - place(m)"},
)
BINARY_CHANCE = Proof(
    "A binary action's mean gives its chance of the higher payoff",
    setting=FIXED_BY_MEANS.plus(parameters=("t",)),
    claim="place(mix(t, hi, lo)) == t",
    twin=Replace("t, hi, lo", by="t, lo, hi"),
)
DOMINANCE_BY_MEANS = (
    BINARY_CHANCE,
    Proof(
        "An action with the higher mean x is never more likely to pay a level z or less",
        setting=FIXED_BY_MEANS,
        for_payoffs="x y z",
        given="x >= y",
        claim="sure(x, z) <= sure(y, z) and binary(x, z) <= binary(y, z)",
        twin=Replace("x >= y", by="x != y"),
    ),
    Proof(
        "One with the lower mean x is more likely to, at some level",
        setting=FIXED_BY_MEANS,
        for_payoffs="x y",
        given="x < y",
        claim="sure(x, x) > sure(y, x) and binary(x, lo) > binary(y, lo)",
        twin=Replace("x < y", by="x <= y"),
    ),
    IMITATORS_NET_FLOWS,
    BY_COPYING,
    FLOWS_INTO_THE_BEST,
    NO_NEGATIVE_TERM,
)
NO_SPREAD = (
    BINARY_CHANCE,
    Proof(
        "All the actions together neither gain nor lose, if each mean response R sums to 1",
        setting=Setting(functions=("R(j, i)",), parameters=("p[i]",)),
        claim="sum(sum(p[j] * R(j, i) for j in actions) - p[i] for i in actions)"
        " == sum(p[j] * (sum(R(j, i) for i in actions) - 1) for j in actions)",
        twin=Replace("- 1)", by="+ 1)"),
    ),
)

LOTTERIES = f"two actions with up to {LEVELS[-1]} payoffs between them"
JOINING = "more payoffs; that dominant actions, each of which dominates the others, have one distribution"
CLAIMS = (
    Claim(
        "ours.dominance_learning",
        "A learner's dominant actions do not lose if nothing moves when all actions are drawn alike, and the"
        " probability of an action has the shape in the payoff of each member who played another",
        covers=f"{EVERYWHERE}; an unknown response; {LOTTERIES}; a change of one draw, beside up to n of the others'",
        proof=DOMINANCE_LEARNING,
        argued=f"{JOINING}; with peers, changing their draws in turn",
    ),
    Claim(
        "ours.dominance_pairs",
        "An imitating rule's dominant actions do not lose if the net flow between two members changes sign when their"
        " payoffs are swapped, and has the shape in the payoff of the one whom it leaves",
        covers=f"an infinite population; unknown `switch` and `explore`, with {FEW_SAMPLES}; {LOTTERIES}",
        proof=(IMITATORS_NET_FLOWS, BY_COPYING, FLOWS_INTO_THE_BEST, EXCHANGEABLE, ONE_DRAW_AT_A_TIME, *A_WORSE_DRAW),
        argued=f"{JOINING}; {MORE_SAMPLES}; reordering the sums over the groups",
    ),
    Claim(
        "ours.dominance_groups",
        "Any imitation rule's dominant actions do not lose if nothing moves in a group that is drawn alike, and the"
        " arrivals at an action have the shape in the payoff of a member who plays another",
        covers=f"an infinite population; unknown `switch` and `explore`, with {FEW_SAMPLES}; {LOTTERIES}",
        proof=(WHOLE_GROUPS, SYMMETRIC_ARRIVALS, EXCHANGEABLE, ONE_DRAW_AT_A_TIME, *A_WORSE_DRAW),
        argued=f"{JOINING}; changing the members' draws in turn; reordering the sums over the groups",
    ),
    Claim(
        "ours.midpoint",
        "A bounded function that is convex at midpoints is convex",
        covers="an unknown function, on any interval",
        proof=MIDPOINT,
        argued="that a bounded function has a least bound; that a flow for one order of the samples, which is no"
        " probability, is bounded too, as it is convex at midpoints and continuous on some interval",
    ),
    Claim(
        "ours.dominance_by_means",
        "With sure or binary payoffs, the first-order dominant actions are the best ones. They do not lose to imitation"
        " if no net flow goes to the worse paid",
        covers=f"every payoff range; for imitation, unknown `switch` and `explore`, with {FEW_SAMPLES}",
        proof=DOMINANCE_BY_MEANS,
        argued=f"{MORE_SAMPLES}; reordering the sums over the groups",
    ),
    Claim(
        "ours.no_spread",
        "With sure or binary payoffs, every valid rule is risk averse",
        covers="every n and payoff range; an unknown response that sums to 1",
        proof=NO_SPREAD,
        argued="that an action is least risky only if all have its mean, and that all are then alike, and so dominant",
    ),
)
