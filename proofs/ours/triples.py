"""Imitation with two samples: the ways to show that a group of three does not expect to lose."""

from proofs.claims import Claim
from proofs.ours.groups import ANY_GROUP, TRIPLE, TRIPLE_GAIN
from proofs.ours.responses import INTERPOLATION
from proofs.schlag.setting import ALL_DIFFER, ANY_RANGE
from proofs.schlag.sufficiency import GROUP_GAIN, NOT_NEGATIVE, TWO_ACTION_GROUP
from proofs.steps import Proof, Setting

RATES = TRIPLE.plus(
    {
        "rate(i, j, k, y)": "(net(i, lo, j, y, k, y) - net(i, hi, j, y, k, y)) / (hi - lo)",
        "own(i, j, k, x)": "rate(j, k, i, x) + rate(k, i, j, x) - rate(i, j, k, x)",
        "rest(i, x, j, y, k, z)": "net(i, x, j, y, k, z) - (own(k, i, j, z) * (y - x) + own(j, k, i, y) * (z - x)) / 2",
    }
)
NET_SYMMETRY = Proof(
    "The net flow out of i is symmetric in the other two",
    TRIPLE,
    "net(i, x, j, y, k, z) == net(i, x, k, z, j, y)",
    ("k, z, j, y", "k, y, j, z"),
    "i j k",
    "x y z",
)
MEAN_RATE = Proof(
    "A function s that is never negative has a mean a that is not negative",
    NOT_NEGATIVE.setting,
    "a(i) >= 0",
    (">= 0", "> 0"),
    "i",
)
ONE_RATE = (
    TWO_ACTION_GROUP,
    Proof(
        "On two actions, with the form (1), the mean of that is the mean rate times a square",
        TRIPLE,
        "E(form(x, y, z) * (pi[j] - pi[i]), x=i, y=j, z=j) == a(j) * (pi[j] - pi[i])^2",
        ("a(j)", "2 * a(j)"),
        "i j",
    ),
    MEAN_RATE,
    NET_SYMMETRY,
    Proof(
        "On three actions, the rate is symmetric in its last two",
        RATES,
        "rate(i, j, k, y) == rate(i, k, j, y)",
        ("i, k, j", "j, i, k"),
        "i j k",
        "y",
        ALL_DIFFER,
    ),
    Proof(
        "So it is one number r for each first action, and symmetry in the first two makes those equal",
        Setting(parameters=("r[i]",), define={"rate(i, j, k)": "r[i]"}),
        "rate(i, j, k) == rate(j, k, i) == rate(k, i, j)",
        ("rate(i, k, j) ==", "rate(i, k, j) >="),
        "i j k",
        given="rate(i, j, k) == rate(j, i, k) and rate(i, k, j) == rate(k, i, j)",
    ),
    *GROUP_GAIN,
    NOT_NEGATIVE,
)

# H is any function of three payoffs, and `corners` interpolates it between the ends of the range.
CUBE = Setting(ANY_RANGE, functions=("H(x, y, z)",), define=INTERPOLATION).plus(
    {
        "in_z(x, y, z)": "mix(place(z), H(x, y, hi), H(x, y, lo))",
        "in_y(x, y, z)": "mix(place(y), H(x, hi, z), H(x, lo, z))",
        "in_x(x, y, z)": "mix(place(x), H(hi, y, z), H(lo, y, z))",
        "side(x, y, z)": "mix(place(y), in_z(x, hi, z), in_z(x, lo, z))",
        "corners(x, y, z)": "mix(place(x), side(hi, y, z), side(lo, y, z))",
    }
)
AFFINE_IN_EACH = " and ".join(
    [
        "H(x, y, z) == in_x(x, y, z)",
        *(f"H({x}, y, z) == in_y({x}, y, z)" for x in ("lo", "hi")),
        *(f"H({x}, {y}, z) == in_z({x}, {y}, z)" for x in ("lo", "hi") for y in ("lo", "hi")),
    ]
)
AT_THE_MEANS = (
    Proof(
        "A function that is affine in each payoff is fixed by its values at the ends",
        CUBE,
        "H(x, y, z) == corners(x, y, z)",
        ("== in_x", ">= in_x"),
        payoffs="x y z",
        given=AFFINE_IN_EACH,
    ),
    Proof(
        "So its mean over independent payoffs is its value at the means",
        CUBE,
        "E(corners(x, y, z), x=i, y=j, z=k) == corners(pi[i], pi[j], pi[k])",
        ("pi[j], pi[k]", "pi[k], pi[j]"),
        "i j k",
    ),
)
BY_MEANS = (TRIPLE_GAIN, NET_SYMMETRY, *AT_THE_MEANS)

RATE_TIMES_SQUARE = Proof(
    "The mean of a gap times a rate s in the third payoff, times the gap in the means, is the mean rate times a square",
    TRIPLE,
    "E(s(z) * (y - x) * (pi[j] - pi[i]), x=i, y=j, z=k) == a(k) * (pi[j] - pi[i])^2",
    ("a(k)", "2 * a(k)"),
    "i j k",
)
GAIN_BY_PAIRS = Proof(
    "Three actions gain, for each pair, the net flow between the two times the gap in their means",
    TRIPLE.plus({"flow(i, x, j, y, k, z)": "R(i, x, j, y, k, z, j) - R(j, y, i, x, k, z, i)"}),
    "gain(x, y, z) == flow(i, x, j, y, k, z) * (pi[j] - pi[i]) + flow(j, y, k, z, i, x) * (pi[k] - pi[j])"
    " + flow(k, z, i, x, j, y) * (pi[i] - pi[k])",
    ("pi[i] - pi[k]", "pi[k] - pi[i]"),
    "i j k",
    "x y z",
    ALL_DIFFER,
)

THREE_RATES = (
    TRIPLE_GAIN,
    NET_SYMMETRY,
    Proof(
        "The rest is symmetric in the other two as well, so it is affine in z if it is in y",
        RATES,
        "rest(i, x, j, y, k, z) == rest(i, x, k, z, j, y)",
        ("k, z, j, y", "k, y, j, z"),
        "i j k",
        "x y z",
        ALL_DIFFER,
    ),
    Proof(
        "G is a term for each action's rate, less the rests weighed by the means",
        RATES.plus(
            {
                "term(i, x, j, y, k, z)": "own(k, i, j, z) * (y - x) * (pi[j] - pi[i]) / 2",
                "terms": "term(i, x, j, y, k, z) + term(j, y, k, z, i, x) + term(k, z, i, x, j, y)",
                "rests": "pi[i] * rest(i, x, j, y, k, z) + pi[j] * rest(j, y, k, z, i, x)"
                " + pi[k] * rest(k, z, i, x, j, y)",
            }
        ),
        "G(x, y, z, pi[i], pi[j], pi[k]) == terms - rests",
        ("- rests", "+ rests"),
        "i j k",
        "x y z",
        ALL_DIFFER,
    ),
    RATE_TIMES_SQUARE,
    MEAN_RATE,
    *AT_THE_MEANS,
)

# With the other two actions and all three means held, h(x) is the group's gain where the action pays x. Its mean is m.
ONE_DRAW = Setting(ANY_RANGE, parameters=("m", "slope"), functions=("h(x)",), define=INTERPOLATION).plus(
    {"chord(x)": "h(x) / (x - m)"}
)
TWO_POINT_MEAN = Proof(
    "Three independent lotteries on two payoffs each: the nested mixture is the sum over the eight outcomes",
    Setting(ANY_RANGE, parameters=("s", "t", "w"), functions=("H(x, y, z)",), define=INTERPOLATION).plus(
        {
            "over_z(u, v)": "mix(w, H(u, v, z), H(u, v, c))",
            "over_y(u)": "mix(t, over_z(u, y), over_z(u, b))",
        }
    ),
    "mix(s, over_y(x), over_y(a)) == "
    + " + ".join(
        f"{first} * {second} * {third} * H({x}, {y}, {z})"
        for first, x in (("s", "x"), ("(1 - s)", "a"))
        for second, y in (("t", "y"), ("(1 - t)", "b"))
        for third, z in (("w", "z"), ("(1 - w)", "c"))
    ),
    ("mix(s,", "mix(t,"),
    payoffs="x y z a b c",
)
TWO_PAYOFFS = (
    TRIPLE_GAIN,
    TWO_POINT_MEAN,
    Proof(
        "If the lottery on x and y with mean m does not lose, the chord to the lower is no steeper than to the higher",
        ONE_DRAW.plus({"t": "(m - x) / (y - x)"}),
        "0 < t < 1 and mix(t, y, x) == m and chord(x) <= chord(y)",
        ("h(x)) >= 0", "h(x)) <= 0"),
        payoffs="x y",
        given="x < m < y and mix(t, h(y), h(x)) >= 0",
    ),
    Proof(
        "A slope between the lower and the higher chords gives a line through (m, 0) that is nowhere above h",
        ONE_DRAW,
        "h(x) >= slope * (x - m)",
        ("h(x) >= 0", "h(x) >= -1"),
        payoffs="x",
        given="(x < m and chord(x) <= slope) or (x > m and chord(x) >= slope) or (x == m and h(x) >= 0)",
    ),
    Proof(
        "So h is that line plus a function s that is never negative, and has the mean of s in any distribution",
        TRIPLE.plus(parameters=("slope",)),
        "E(slope * (x - pi[i]) + s(x), x=i) == a(i)",
        ("x - pi[i]", "x + pi[i]"),
        "i",
    ),
    MEAN_RATE,
)
BINARY_TRIPLES = (
    TRIPLE_GAIN,
    TWO_POINT_MEAN,
    Proof(
        "An action that pays only the two ends is the lottery whose chance is the place of its mean",
        Setting(ANY_RANGE, define=INTERPOLATION),
        "0 <= place(pi[i]) <= 1 and mix(place(pi[i]), hi, lo) == pi[i]",
        ("hi, lo)", "lo, hi)"),
        "i",
    ),
)

CLAIMS = (
    Claim(
        "ours.one_rate",
        "A group of three does not expect to lose if its net flows have the form (1), with a rate ≥ 0 that on three"
        " actions is the same for the first two",
        f"{ANY_GROUP}; every bandit",
        ONE_RATE,
    ),
    Claim(
        "ours.pair_rates",
        "Three actions do not expect to lose if the net flow between any two is their payoff gap times a rate ≥ 0 that"
        " depends on the third payoff",
        f"{ANY_GROUP}; every bandit",
        (GAIN_BY_PAIRS, RATE_TIMES_SQUARE, MEAN_RATE),
    ),
    Claim(
        "ours.sure_flows",
        "With sure payoffs, three actions do not lose if the net flow between any two never goes to the worse",
        ANY_GROUP,
        (GAIN_BY_PAIRS,),
    ),
    Claim(
        "ours.by_means",
        "If the net flow is affine in the first two payoffs, three actions gain what they would with sure payoffs",
        f"{ANY_GROUP}; every bandit",
        BY_MEANS,
        argued="taking each of the three net flows as the function H",
    ),
    Claim(
        "ours.three_rates",
        "Three actions do not expect to lose if each has a rate ≥ 0 of its own, and the rest of the net flow is affine"
        " in the first two payoffs and does not lose with sure payoffs",
        f"{ANY_GROUP}; every bandit",
        THREE_RATES,
        argued="taking each of the three rests as the function H",
    ),
    Claim(
        "ours.moments",
        "EIP on three actions is the mean of G",
        f"{ANY_GROUP}; every bandit",
        (TRIPLE_GAIN,),
    ),
    Claim(
        "ours.two_payoffs",
        "If three actions never expect to lose where each has two payoffs, they never do",
        f"{ANY_GROUP}, continuous or not; one action's distribution at a time, whatever its support",
        TWO_PAYOFFS,
        argued="taking the slope as the least upper bound of the lower chords (at an end of the range the payoff is"
        " sure), and replacing the three distributions one after the other",
    ),
    Claim(
        "ours.binary_triples",
        "Where only the two ends are paid, EIP on three actions is the mixture of G over three chances",
        ANY_GROUP,
        BINARY_TRIPLES,
    ),
)
