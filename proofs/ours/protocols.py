"""Revision protocols: three ways to positive correlation, their hybrids, and Nash stationarity.

Only the step on equilibria asks that a rate is not negative. The rest hold for one term of a rate, and for the
difference of two rules.
"""

import symlearn as sl
from proofs.claims import Claim
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.steps import Proof, Replace, Setting

# A rule that never moves, for its shares p, of which some may be 0, and its means, which are any reals.
ANY_POPULATION = sl.loads("""
    name = "A population with any mean payoffs"
    kind = "protocol"
    rate = 0
""")
# R(i, j) is the rate of switching from i to j.
ANY_RATE = Setting(
    rule=ANY_POPULATION,
    functions=("R(i, j)",),
    define={
        "flow(i, j)": "p[i] * R(i, j)",
        "net(i, j)": "flow(i, j) - flow(j, i)",
        "f(i)": "sum(net(j, i) for j in actions if j != i)",
        "g": "sum(f(k) * pi[k] for k in actions)",
        "average": "sum(p[k] * pi[k] for k in actions)",
    },
)
MEAN_DYNAMIC = Proof(
    "A protocol: with 1 less her rates for staying, the mean response less today's share is the sum of the net flows",
    setting=ANY_RATE.plus({"step(i, j)": "1 - sum(R(i, k) for k in actions if k != i) if j == i else R(i, j)"}),
    for_actions="a",
    claim="sum(p[j] * step(j, a) for j in actions) - p[a] == f(a)",
    twin=Replace("== f", by="== -f"),
)
NO_NET_FLOW = Proof(
    "Where there is no net flow, nothing moves",
    setting=ANY_RATE,
    for_actions="a",
    given="all(net(j, a) == 0 for j in actions if j != a)",
    claim="f(a) == 0",
    twin=Replace("net(j, a) == 0", by="net(j, a) >= 0"),
)
# A term of g is a share, times a flow for each unit of it, times a gap in payoffs.
TERM = Proof(
    "If a flow is 0 or goes with its gap, its term is not negative, and is 0 only if nothing flows",
    setting=Setting(parameters=("share", "rate", "gap"), define={"term": "share * rate * gap"}),
    given="share == 0 or (share > 0 and (rate == 0 or rate * gap > 0))",
    claim="term >= 0 and (term > 0 or share * rate == 0)",
    twin=Replace("rate * gap > 0", by="rate * gap >= 0"),
)
CLIMBING = (TERM, NO_NEGATIVE_TERM, NO_NET_FLOW)
BY_FLOWS = Proof(
    "g sums each flow times the payoff that it gains",
    setting=ANY_RATE,
    claim="g == sum(sum(flow(i, j) * (pi[j] - pi[i]) for j in actions if j != i) for i in actions)",
    twin=Replace("pi[j] - pi[i]", by="pi[i] - pi[j]"),
)
BY_NET_FLOWS = Proof(
    "g is half the sum of each net flow times the payoff that it gains",
    setting=ANY_RATE,
    claim="2 * g == sum(sum(net(i, j) * (pi[j] - pi[i]) for j in actions if j != i) for i in actions)",
    twin=Replace("2 * ", by=""),
)
# T(j) is the rate into j from every other action in use. If there is none, take it to be 0.
TARGETS = ANY_RATE.plus({"R(i, j)": "T(j)"}, functions=("T(j)",))
TARGET_RATES = (
    Proof(
        "No flow depends on the rate out of an action that is not in use",
        setting=ANY_RATE.plus(functions=("T(j)",)),
        for_actions="a b",
        given="p[a] <= 0 or R(a, b) == T(b)",
        claim="flow(a, b) == p[a] * T(b)",
        twin=Replace("p[a] <= 0", by="p[b] <= 0"),
    ),
    Proof(
        "Each action gains the rate into it, and loses its share of all the rates",
        setting=TARGETS,
        for_actions="a",
        claim="f(a) == T(a) - p[a] * sum(T(j) for j in actions)",
        twin=Replace("== T(a)", by="== p[a] * T(a)"),
    ),
    Proof(
        "So g sums each rate times its target's lead over the average",
        setting=TARGETS,
        claim="g == sum(T(j) * (pi[j] - average) for j in actions)",
        twin=Replace("- average", by="+ average"),
    ),
    *CLIMBING,
)
ADDING_RATES = Proof(
    "A protocol: f, and so g, is linear in the rate",
    setting=ANY_RATE.plus(
        {
            "R(i, j)": "first(i, j) + weight * second(i, j)",
            "f1(i)": "sum(p[j] * first(j, i) - p[i] * first(i, j) for j in actions if j != i)",
            "f2(i)": "sum(p[j] * second(j, i) - p[i] * second(i, j) for j in actions if j != i)",
        },
        parameters=("weight",),
        functions=("first(i, j)", "second(i, j)"),
    ),
    for_actions="a",
    claim="f(a) == f1(a) + weight * f2(a)",
    twin=Replace("+ weight", by="- weight"),
)
HYBRID = (
    ADDING_RATES,
    Proof(
        "If each of two terms has a positive g unless it moves nothing, so has their sum",
        setting=Setting(parameters=("f1", "g1", "f2", "g2")),
        given="(g1 > 0 or (g1 == 0 and f1 == 0)) and (g2 > 0 or (g2 == 0 and f2 == 0))",
        claim="(g1 + g2 > 0 or (g1 + g2 == 0 and f1 + f2 == 0)) and g1 + g2 >= max(g1, g2)",
        twin=Replace("g1 + g2 >= max", by="g1 + g2 > max"),
    ),
)
WORST_TO_BEST = Proof(
    "Where some action a in use is not a best one, the worst in use, i, pays less than a best one, j",
    setting=ANY_RATE,
    for_actions="a b i j",
    given="p[a] > 0 and pi[a] < pi[b] and all(pi[k] <= pi[j] for k in actions)"
    " and all(p[k] == 0 or pi[k] >= pi[i] for k in actions)",
    claim="pi[i] < pi[j]",
    twin=Replace("p[a] > 0", by="p[a] >= 0"),
)
BELOW_THE_TOP = ANY_RATE.plus(parameters=("top",))
NASH_BY_CORRELATION = (
    Proof(
        "g sums each action's motion times its distance from the best payoff",
        setting=BELOW_THE_TOP,
        claim="g == sum(f(k) * (pi[k] - top) for k in actions)",
        twin=Replace("pi[k] - top", by="top - pi[k]"),
    ),
    Proof(
        "At an equilibrium no such term is positive: an action is a best one, or is unused and cannot shrink",
        setting=BELOW_THE_TOP,
        for_actions="a",
        given="(pi[a] == top or (pi[a] < top and p[a] == 0)) and all(flow(j, a) >= 0 for j in actions if j != a)",
        claim="f(a) * (pi[a] - top) <= 0",
        twin=Replace("p[a] == 0", by="p[a] >= 0"),
    ),
    WORST_TO_BEST,
    TERM,
    NO_NEGATIVE_TERM,
    Proof(
        "Where g is positive, something moves",
        setting=Setting(rule=ANY_POPULATION, functions=("h(i)",)),
        given="sum(h(k) * pi[k] for k in actions) > 0",
        claim="any(h(k) != 0 for k in actions)",
        twin=Replace("h(k) != 0", by="h(k) > 0"),
    ),
)
NASH_DIRECTLY = (
    Proof(
        "Where nobody switches, there is no net flow",
        setting=ANY_RATE,
        for_actions="a b",
        given="(p[a] <= 0 or R(a, b) == 0) and (p[b] <= 0 or R(b, a) == 0)",
        claim="net(a, b) == 0",
        twin=Replace("R(b, a) == 0", by="R(b, a) >= 0"),
    ),
    NO_NET_FLOW,
    WORST_TO_BEST,
)

ANY_PROTOCOL = "every n, all shares, zeros included, and any means; unknown rates"
ROWS = "taking the double sum row by row"
EXTREMES = "that finitely many actions have a best one, and a worst in use"
CLAIMS = (
    Claim(
        "ours.flows_to_better",
        "If every switch is to a better action, g > 0 wherever f is not 0; if none is to a worse, g ≥ 0",
        covers=ANY_PROTOCOL,
        proof=(BY_FLOWS, *CLIMBING),
        argued=ROWS,
    ),
    Claim(
        "ours.net_to_better",
        "If every net flow is to a better action, g > 0 wherever f is not 0; if none is to a worse, g ≥ 0",
        covers=ANY_PROTOCOL,
        proof=(BY_NET_FLOWS, *CLIMBING),
        argued=ROWS,
    ),
    Claim(
        "ours.target_rates",
        "If the rate into an action is the same from all others in use, and is 0 or has the sign of that action's lead"
        " over the average, g > 0 wherever f is not 0; if it never has the other sign, g ≥ 0",
        covers=ANY_PROTOCOL,
        proof=TARGET_RATES,
    ),
    Claim(
        "ours.hybrid",
        "If each term of a rate has g > 0 or else f = 0, so has the rate, and its g is at least that of each term",
        covers=f"{ANY_PROTOCOL}; two terms",
        proof=HYBRID,
        argued="induction on the number of terms",
    ),
    Claim(
        "ours.nash_by_correlation",
        "A valid protocol that has positive correlation in one of those ways is Nash stationary, if the term of g for"
        " the worst action in use and a best one is not 0 away from equilibrium",
        covers=ANY_PROTOCOL,
        proof=NASH_BY_CORRELATION,
        argued=EXTREMES,
    ),
    Claim(
        "ours.nash_directly",
        "Nothing moves where nobody switches. Away from equilibrium a best action pays more than the worst in use, so"
        " it is enough that one of two such actions moves",
        covers=ANY_PROTOCOL,
        proof=NASH_DIRECTLY,
        argued=EXTREMES,
    ),
)
