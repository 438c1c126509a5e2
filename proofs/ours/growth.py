"""Three ways from the motion of single actions to monotone and absolutely expedient, for a learner who has no flows."""

from proofs.claims import Claim
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.steps import Proof, Replace, Setting

# Action i moves by sigma[i] rate(i). Its worth c[i] is its mean, for g; or 1 if it is a best action and otherwise 0.
GROWING = Setting(
    parameters=("c[i]",),
    functions=("rate(i)",),
    define={
        "moved": "sum(sigma[i] * rate(i) for i in actions)",
        "worth": "sum(sigma[i] * c[i] for i in actions)",
        "term(i, j)": "sigma[i] * sigma[j] * (rate(i) - rate(j)) * (c[i] - c[j])",
    },
)
GROWTH_RATES = (
    Proof(
        "The change in worth adds up a term for each two actions, as the changes in probability add up to 0",
        setting=GROWING,
        claim="2 * sum(sigma[i] * rate(i) * c[i] for i in actions)"
        " == sum(sum(term(i, j) for j in actions) for i in actions) + 2 * moved * worth",
        twin=Replace("+ 2 * moved", by="- 2 * moved"),
    ),
    Proof(
        "A term is the same in either order; it is 0 at a tie, and has the sign of the better action's lead in growth",
        setting=GROWING,
        for_actions="a b",
        given="c[a] == c[b] or (c[a] > c[b] and rate(a) >= rate(b))",
        claim="term(a, b) == term(b, a) and term(a, b) >= 0 and (c[a] == c[b] or rate(a) == rate(b) or term(a, b) > 0)",
        twin=Replace("c[a] > c[b]", by="c[a] != c[b]"),
    ),
    NO_NEGATIVE_TERM,
)
MOVING = Setting(functions=("h(i)",), define={"average": "sum(sigma[k] * pi[k] for k in actions)"})
ABOVE_AVERAGE = (
    Proof(
        "g sums each change h times its action's lead over the average, as the changes add up to 0",
        setting=MOVING,
        given="sum(h(k) for k in actions) == 0",
        claim="sum(h(k) * pi[k] for k in actions) == sum(h(k) * (pi[k] - average) for k in actions)",
        twin=Replace("== 0", by=">= 0"),
    ),
    Proof(
        "Unless all means are equal, a best action a leads the average, so its change has the sign of its term",
        setting=MOVING,
        for_actions="a b",
        given="all(pi[k] <= pi[a] for k in actions) and pi[b] < pi[a]",
        claim="pi[a] > average",
        twin=Replace("pi[b] < pi[a]", by="pi[b] <= pi[a]"),
    ),
    NO_NEGATIVE_TERM,
)
ONLY_THE_BEST = (
    Proof(
        "What the best actions gain, with mean m, is what the others lose",
        setting=MOVING.plus(parameters=("m",)),
        given="sum(h(k) for k in actions) == 0",
        claim="sum(h(k) for k in actions if pi[k] == m) == sum(-h(k) for k in actions if pi[k] != m)",
        twin=Replace("== 0", by=">= 0"),
    ),
    Proof(
        "g sums each action's loss times its distance from the best mean m",
        setting=MOVING.plus(parameters=("m",)),
        given="sum(h(k) for k in actions) == 0",
        claim="sum(h(k) * pi[k] for k in actions) == sum(-h(k) * (m - pi[k]) for k in actions)",
        twin=Replace("== 0", by=">= 0"),
    ),
    NO_NEGATIVE_TERM,
)

ANY_MOTION = "every n, state and means, with ties; an unknown motion whose changes add up to 0"
CLAIMS = (
    Claim(
        "ours.growth_rates",
        "If a better action always has the higher f(i) / σ(i), the best actions gain and g > 0, unless all means are"
        " equal. If it never has the lower, neither is negative",
        covers=ANY_MOTION,
        proof=GROWTH_RATES,
        argued="taking the double sum row by row",
    ),
    Claim(
        "ours.above_average",
        "If f(i) has the sign of π(i) less the average wherever that is not 0, the best actions gain and g > 0, unless"
        " all means are equal. If it never has the other sign, neither is negative",
        covers=ANY_MOTION,
        proof=ABOVE_AVERAGE,
    ),
    Claim(
        "ours.only_the_best",
        "If every action but the best loses, the best actions gain and g > 0, unless all means are equal. If none of"
        " them gains, neither is negative",
        covers=ANY_MOTION,
        proof=ONLY_THE_BEST,
    ),
)
