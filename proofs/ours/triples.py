"""Imitation with two samples: the ways to show that a group of three does not expect to lose.

The three play i, j and k, and are paid x, y and z. These words come from `proofs/schlag/setting.py`, `groups` and
`responses`:

    R(i, x, j, y, k, z, r)    the chance that the first plays r tomorrow, for an unknown imitating rule
    net(i, x, j, y, k, z)     the net flow out of action i: how many fewer of the three are expected to play it
    gain(x, y, z)             what the three expect to gain, in the means of their actions
    G(x, y, z, u, v, w)       that gain in terms of the net flows, with u, v and w for the means
    s(w), a(m)                an unknown rate at the payoff w, and its mean over action m's payoffs
    form(x, y, z)             the net flow of Schlag's form (1), which is (s(z) (y − x) + s(y) (z − x)) / 2
    mix(t, u, v), place(x)    t u + (1 − t) v; and where x lies in the payoff range, from 0 to 1
"""

from proofs.claims import Claim
from proofs.ours.groups import ANY_GROUP, TRIPLE, TRIPLE_GAIN
from proofs.ours.responses import INTERPOLATION
from proofs.schlag.setting import ALL_DIFFER, ANY_RANGE
from proofs.schlag.sufficiency import GROUP_GAIN, NO_GROUP_LOSES, RATE_NOT_NEGATIVE, TWO_ACTION_GROUP
from proofs.steps import Proof, Replace, Setting

# `rate` is how fast the net flow out of i falls with her own payoff, where both samples are paid y. Give each action a
# rate of its own, such that rate(i, j, k) is the mean of j's and k's. That is three equations, one for each first
# action, and `own(i, j, k, x)` is their solution for i. `rest` is the net flow less the part that these rates explain.
TRIPLE_RATES = TRIPLE.plus(
    {
        "rate(i, j, k, y)": "(net(i, lo, j, y, k, y) - net(i, hi, j, y, k, y)) / (hi - lo)",
        "own(i, j, k, x)": "rate(j, k, i, x) + rate(k, i, j, x) - rate(i, j, k, x)",
        "rest(i, x, j, y, k, z)": "net(i, x, j, y, k, z) - (own(k, i, j, z) * (y - x) + own(j, k, i, y) * (z - x)) / 2",
    }
)
NET_SYMMETRY = Proof(
    "The net flow out of i is symmetric in the other two",
    setting=TRIPLE,
    for_actions="i j k",
    for_payoffs="x y z",
    claim="net(i, x, j, y, k, z) == net(i, x, k, z, j, y)",
    twin=Replace("k, z, j, y", by="k, y, j, z"),
)
MEAN_RATE = Proof(
    "A function s that is never negative has a mean a that is not negative",
    setting=RATE_NOT_NEGATIVE,
    for_actions="i",
    claim="a(i) >= 0",
    twin=Replace(">= 0", by="> 0"),
)
ONE_RATE = (
    TWO_ACTION_GROUP,
    Proof(
        "On two actions, with the form (1), the mean of that is the mean rate times a square",
        setting=TRIPLE,
        for_actions="i j",
        claim="E(form(x, y, z) * (pi[j] - pi[i]), x=i, y=j, z=j) == a(j) * (pi[j] - pi[i])^2",
        twin=Replace("a(j)", by="2 * a(j)"),
    ),
    MEAN_RATE,
    NET_SYMMETRY,
    Proof(
        "On three actions, the rate is symmetric in its last two",
        setting=TRIPLE_RATES,
        for_actions="i j k",
        for_payoffs="y",
        given=ALL_DIFFER,
        claim="rate(i, j, k, y) == rate(i, k, j, y)",
        twin=Replace("i, k, j", by="j, i, k"),
    ),
    # Fix the three actions and the payoff y. By the last step, the rate then turns only on which action comes first.
    # Its symmetry in the first two is not proved here: it is the hypothesis of `ours.one_rate`.
    Proof(
        "So it is one number r for each first action, and symmetry in the first two makes those equal",
        setting=Setting(parameters=("r[i]",), define={"rate(i, j, k)": "r[i]"}),
        for_actions="i j k",
        given="rate(i, j, k) == rate(j, i, k) and rate(i, k, j) == rate(k, i, j)",
        claim="rate(i, j, k) == rate(j, k, i) == rate(k, i, j)",
        twin=Replace("rate(i, k, j) ==", by="rate(i, k, j) >="),
    ),
    *GROUP_GAIN,
    NO_GROUP_LOSES,
)

# H is any function of three payoffs, and `corners` interpolates it between the ends of the range.
# in_x, in_y and in_z interpolate in one payoff, and `side` in the last two.
ANY_FUNCTION_OF_PAYOFFS = Setting(rule=ANY_RANGE, functions=("H(x, y, z)",), define=INTERPOLATION).plus(
    {
        "in_z(x, y, z)": "mix(place(z), H(x, y, hi), H(x, y, lo))",
        "in_y(x, y, z)": "mix(place(y), H(x, hi, z), H(x, lo, z))",
        "in_x(x, y, z)": "mix(place(x), H(hi, y, z), H(lo, y, z))",
        "side(x, y, z)": "mix(place(y), in_z(x, hi, z), in_z(x, lo, z))",
        "corners(x, y, z)": "mix(place(x), side(hi, y, z), side(lo, y, z))",
    }
)
# H is affine in x; in y, with x at either end; and in z, with x and y at either end. The proof needs no more.
AFFINE_IN_EACH = (
    "H(x, y, z) == in_x(x, y, z)"
    " and H(lo, y, z) == in_y(lo, y, z) and H(hi, y, z) == in_y(hi, y, z)"
    " and H(lo, lo, z) == in_z(lo, lo, z) and H(lo, hi, z) == in_z(lo, hi, z)"
    " and H(hi, lo, z) == in_z(hi, lo, z) and H(hi, hi, z) == in_z(hi, hi, z)"
)
AT_THE_MEANS = (
    Proof(
        "A function that is affine in each payoff is fixed by its values at the ends",
        setting=ANY_FUNCTION_OF_PAYOFFS,
        for_payoffs="x y z",
        given=AFFINE_IN_EACH,
        claim="H(x, y, z) == corners(x, y, z)",
        twin=Replace("== in_x", by=">= in_x"),
    ),
    Proof(
        "So its mean over independent payoffs is its value at the means",
        setting=ANY_FUNCTION_OF_PAYOFFS,
        for_actions="i j k",
        claim="E(corners(x, y, z), x=i, y=j, z=k) == corners(pi[i], pi[j], pi[k])",
        twin=Replace("pi[j], pi[k]", by="pi[k], pi[j]"),
    ),
)
ONE_PAYOFF_AT_A_TIME = Proof(
    "A payoff in which a function is affine may be replaced by its mean, whatever the function does with the others",
    setting=Setting(rule=ANY_RANGE, functions=("start(y, z)", "slope(y, z)")),
    for_actions="i j k",
    claim="E(start(y, z) + slope(y, z) * x, x=i, y=j, z=k) == E(start(y, z) + slope(y, z) * pi[i], y=j, z=k)",
    twin=Replace("pi[i]", by="pi[j]"),
)
BY_MEANS = (TRIPLE_GAIN, NET_SYMMETRY, *AT_THE_MEANS)

RATE_TIMES_SQUARE = Proof(
    "The mean of a gap times a rate s in the third payoff, times the gap in the means, is the mean rate times a square",
    setting=TRIPLE,
    for_actions="i j k",
    claim="E(s(z) * (y - x) * (pi[j] - pi[i]), x=i, y=j, z=k) == a(k) * (pi[j] - pi[i])^2",
    twin=Replace("a(k)", by="2 * a(k)"),
)
GAIN_BY_PAIRS = Proof(
    "Three actions gain, for each pair, the net flow between the two times the gap in their means",
    setting=TRIPLE.plus({"flow(i, x, j, y, k, z)": "R(i, x, j, y, k, z, j) - R(j, y, i, x, k, z, i)"}),
    for_actions="i j k",
    for_payoffs="x y z",
    given=ALL_DIFFER,
    claim="gain(x, y, z) == flow(i, x, j, y, k, z) * (pi[j] - pi[i]) + flow(j, y, k, z, i, x) * (pi[k] - pi[j])"
    " + flow(k, z, i, x, j, y) * (pi[i] - pi[k])",
    twin=Replace("pi[i] - pi[k]", by="pi[k] - pi[i]"),
)

THREE_RATES = (
    TRIPLE_GAIN,
    NET_SYMMETRY,
    Proof(
        "The rest is symmetric in the other two as well, so it is affine in z if it is in y",
        setting=TRIPLE_RATES,
        for_actions="i j k",
        for_payoffs="x y z",
        given=ALL_DIFFER,
        claim="rest(i, x, j, y, k, z) == rest(i, x, k, z, j, y)",
        twin=Replace("k, z, j, y", by="k, y, j, z"),
    ),
    Proof(
        "G is a term for each action's rate, less the rests weighed by the means",
        setting=TRIPLE_RATES.plus(
            {
                "term(i, x, j, y, k, z)": "own(k, i, j, z) * (y - x) * (pi[j] - pi[i]) / 2",
                "terms": "term(i, x, j, y, k, z) + term(j, y, k, z, i, x) + term(k, z, i, x, j, y)",
                "rests": "pi[i] * rest(i, x, j, y, k, z) + pi[j] * rest(j, y, k, z, i, x)"
                " + pi[k] * rest(k, z, i, x, j, y)",
            }
        ),
        for_actions="i j k",
        for_payoffs="x y z",
        given=ALL_DIFFER,
        claim="G(x, y, z, pi[i], pi[j], pi[k]) == terms - rests",
        twin=Replace("- rests", by="+ rests"),
    ),
    RATE_TIMES_SQUARE,
    MEAN_RATE,
    *AT_THE_MEANS,
)

# Take one of the three actions, and hold the other two's distributions and all three means. h(x) is the group's
# expected gain where that action pays x, and m is its mean payoff. `chord` is the slope from (m, 0) to h at x.
ONE_DRAW = Setting(rule=ANY_RANGE, parameters=("m", "slope"), functions=("h(x)",), define=INTERPOLATION).plus(
    {"chord(x)": "h(x) / (x - m)"}
)
# The lotteries pay x, y and z with the chances s, t and w, and otherwise a, b and c.
TWO_POINT_MEAN = Proof(
    "Three independent lotteries on two payoffs each: the nested mixture is the sum over the eight outcomes",
    setting=Setting(rule=ANY_RANGE, parameters=("s", "t", "w"), functions=("H(x, y, z)",), define=INTERPOLATION).plus(
        {
            "over_z(u, v)": "mix(w, H(u, v, z), H(u, v, c))",
            "over_y(u)": "mix(t, over_z(u, y), over_z(u, b))",
        }
    ),
    for_payoffs="x y z a b c",
    claim="mix(s, over_y(x), over_y(a)) =="
    " s * t * w * H(x, y, z) + s * t * (1 - w) * H(x, y, c)"
    " + s * (1 - t) * w * H(x, b, z) + s * (1 - t) * (1 - w) * H(x, b, c)"
    " + (1 - s) * t * w * H(a, y, z) + (1 - s) * t * (1 - w) * H(a, y, c)"
    " + (1 - s) * (1 - t) * w * H(a, b, z) + (1 - s) * (1 - t) * (1 - w) * H(a, b, c)",
    twin=Replace("mix(s,", by="mix(t,"),
)
TWO_PAYOFFS = (
    TRIPLE_GAIN,
    TWO_POINT_MEAN,
    Proof(
        "If the lottery on x and y with mean m does not lose, the chord to the lower is no steeper than to the higher",
        setting=ONE_DRAW.plus({"t": "(m - x) / (y - x)"}),
        for_payoffs="x y",
        given="x < m < y and mix(t, h(y), h(x)) >= 0",
        claim="0 < t < 1 and mix(t, y, x) == m and chord(x) <= chord(y)",
        twin=Replace("h(x)) >= 0", by="h(x)) <= 0"),
    ),
    Proof(
        "A slope between the lower and the higher chords gives a line through (m, 0) that is nowhere above h",
        setting=ONE_DRAW,
        for_payoffs="x",
        given="(x < m and chord(x) <= slope) or (x > m and chord(x) >= slope) or (x == m and h(x) >= 0)",
        claim="h(x) >= slope * (x - m)",
        twin=Replace("h(x) >= 0", by="h(x) >= -1"),
    ),
    Proof(
        "So h is that line plus a function s that is never negative, and has the mean of s in any distribution",
        setting=TRIPLE.plus(parameters=("slope",)),
        for_actions="i",
        claim="E(slope * (x - pi[i]) + s(x), x=i) == a(i)",
        twin=Replace("x - pi[i]", by="x + pi[i]"),
    ),
    MEAN_RATE,
)
BINARY_TRIPLES = (
    TRIPLE_GAIN,
    TWO_POINT_MEAN,
    Proof(
        "An action that pays only the two ends is the lottery whose chance is the place of its mean",
        setting=Setting(rule=ANY_RANGE, define=INTERPOLATION),
        for_actions="i",
        claim="0 <= place(pi[i]) <= 1 and mix(place(pi[i]), hi, lo) == pi[i]",
        twin=Replace("hi, lo)", by="lo, hi)"),
    ),
)

CLAIMS = (
    Claim(
        "ours.one_rate",
        "A group of three does not expect to lose if its net flows have the form (1), with a rate ≥ 0 that on three"
        " actions is the same for the first two",
        covers=f"{ANY_GROUP}; every bandit",
        proof=ONE_RATE,
    ),
    Claim(
        "ours.pair_rates",
        "Three actions do not expect to lose if the net flow between any two is their payoff gap times a rate ≥ 0 that"
        " depends on the third payoff",
        covers=f"{ANY_GROUP}; every bandit",
        proof=(GAIN_BY_PAIRS, RATE_TIMES_SQUARE, MEAN_RATE),
    ),
    Claim(
        "ours.sure_flows",
        "With sure payoffs, three actions do not lose if the net flow between any two never goes to the worse",
        covers=ANY_GROUP,
        proof=(GAIN_BY_PAIRS,),
    ),
    Claim(
        "ours.by_means",
        "If the net flow is affine in the first two payoffs, three actions gain what they would with sure payoffs",
        covers=f"{ANY_GROUP}; every bandit",
        proof=BY_MEANS,
        argued="taking each of the three net flows as the function H",
    ),
    Claim(
        "ours.three_rates",
        "Three actions do not expect to lose if each has a rate ≥ 0 of its own, and the rest of the net flow is affine"
        " in the first two payoffs and does not lose with sure payoffs",
        covers=f"{ANY_GROUP}; every bandit",
        proof=THREE_RATES,
        argued="taking each of the three rests as the function H",
    ),
    Claim(
        "ours.moments",
        "EIP on three actions is the mean of G",
        covers=f"{ANY_GROUP}; every bandit",
        proof=(TRIPLE_GAIN,),
    ),
    Claim(
        "ours.two_payoffs",
        "If three actions never expect to lose where each has two payoffs, they never do",
        covers=f"{ANY_GROUP}, continuous or not; one action's distribution at a time, whatever its support",
        proof=TWO_PAYOFFS,
        argued="taking the slope as the least upper bound of the lower chords (at an end of the range the payoff is"
        " sure), and replacing the three distributions one after the other",
    ),
    Claim(
        "ours.binary_triples",
        "Where only the two ends are paid, EIP on three actions is the mixture of G over three chances",
        covers=ANY_GROUP,
        proof=BINARY_TRIPLES,
    ),
)
