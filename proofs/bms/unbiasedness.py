"""§5: Lemma 1, Propositions 1 and 2 with equations (1) to (4), Remarks 2 and 3."""

from dataclasses import replace

from proofs.bms.model import AFFINE_RULE, ANY_RULE, ONE_BEST_ACTION, UNBIASED_RULE, setting_of, sure_payoffs
from proofs.claims import Claim
from proofs.steps import Proof, Replace, Setting

# A payoff distribution is changed by mixing in another, in which f is affine. That needs no continuity in x.
# lowered(e) is f(a) once every action pays 0 with chance e, and raised(e) is f(a) once action a pays 1 with chance e.
# `down` and `up` are chances small enough to keep a negative f(a) negative.
MIXED_PAYOFFS = ANY_RULE.plus(
    {
        "down": "-f(a) / (2 - 2 * f(a))",
        "up": "-f(a) / 2",
        "own": "E(R(a, x, a), x=a)",
        "raised(e)": "sum(sigma[j] * ((1 - e) * own + e * R(a, 1, a) if j == a else E(R(j, x, a), x=j))"
        " for j in actions) - sigma[a]",
        "unpaid": "sum(sigma[j] * R(j, 0, a) for j in actions)",
        "lowered(e)": "sum(sigma[j] * ((1 - e) * E(R(j, x, a), x=j) + e * R(j, 0, a)) for j in actions) - sigma[a]",
    }
)
LEMMA_1 = (
    Proof(
        "If the changes h add up to 0 and one is not 0, one is negative",
        setting=Setting(functions=("h(i)",)),
        for_actions="a",
        given="h(a) != 0 and sum(h(i) for i in actions) == 0",
        claim="any(h(i) < 0 for i in actions)",
        twin=Replace("== 0", by=">= 0"),
    ),
    Proof(
        "Mixing the payoff 0 into every action brings the common mean below 1, and f(a) stays negative",
        setting=MIXED_PAYOFFS,
        for_actions="a",
        given="f(a) < 0 and unpaid <= 1",
        claim="0 < down < 1 and lowered(down) < 0",
        twin=Replace("f(a) < 0", by="f(a) <= 0"),
    ),
    Proof(
        "Mixing the payoff 1 into action a makes it the only best one, and f(a) stays negative",
        setting=MIXED_PAYOFFS,
        for_actions="a",
        given="-1 <= f(a) < 0 and own >= 0 and R(a, 1, a) <= 1",
        claim="0 < up < 1 and raised(up) < 0",
        twin=Replace("raised(up)", by="raised(1)"),
    ),
    ONE_BEST_ACTION,
)

# The line through the responses to the payoffs 0 and 1.
LINE = "R(b, 0, a) + (R(b, 1, a) - R(b, 0, a)) * x"
RESPONSE_IS_AFFINE = Proof(
    "Step 1: f(a) = 0 where all pay x, and where b pays 0 or 1 with mean x instead, so the response is affine",
    setting=ANY_RULE.plus(
        {
            "sure": "sum(sigma[j] * R(j, x, a) for j in actions) - sigma[a]",
            "risky": "sum(sigma[j] * (x * R(j, 1, a) + (1 - x) * R(j, 0, a) if j == b else R(j, x, a))"
            " for j in actions) - sigma[a]",
        }
    ),
    for_actions="a b",
    for_payoffs="x",
    given="sure == 0 and risky == 0",
    claim=f"R(b, x, a) == {LINE}",
    twin=Replace("sure == 0 and risky == 0", by="sure >= 0 and risky >= 0"),
)
# A and B, chosen so that (1) and (2) give the response start + slope × x.
FITTED_MATRICES = AFFINE_RULE.plus(
    {
        "room(j, i)": "1 - sigma[i] if i == j else -sigma[i]",
        "A(j, i)": "(start(j, i) - sigma[i]) / room(j, i)",
        "B(j, i)": "slope(j, i) / room(j, i)",
    },
    functions=("start(j, i)", "slope(j, i)"),
)
EQUATION_1 = Proof(
    "Step 2: any affine response of the action played has the form (1)",
    setting=FITTED_MATRICES,
    for_actions="a",
    for_payoffs="x",
    claim="R(a, x, a) == start(a, a) + slope(a, a) * x",
    twin=Replace("+ slope", by="- slope"),
)
EQUATION_2 = Proof(
    "Step 2: any affine response of another action has the form (2)",
    setting=FITTED_MATRICES,
    for_actions="a b",
    for_payoffs="x",
    given="a != b",
    claim="R(b, x, a) == start(b, a) + slope(b, a) * x",
    twin=Replace("+ slope", by="- slope"),
)
# sure(x) is f(a) where every action pays x.
EQUAL_SURE_PAYOFFS = AFFINE_RULE.plus({"sure(x)": "sum(sigma[j] * R(j, x, a) for j in actions) - sigma[a]"})
EQUATION_3 = Proof(
    "Step 3: f(a) = 0 where all pay 0 gives (3)",
    setting=EQUAL_SURE_PAYOFFS,
    for_actions="a",
    given="sure(0) == 0",
    claim="A(a, a) == sum(sigma[j] * A(j, a) for j in actions)",
    twin=Replace("== 0", by=">= 0"),
)
EQUATION_4 = Proof(
    "Step 3: f(a) = 0 where all pay 0 and where all pay 1 gives (4)",
    setting=EQUAL_SURE_PAYOFFS,
    for_actions="a",
    given="sure(0) == 0 and sure(1) == 0",
    claim="B(a, a) == sum(sigma[j] * B(j, a) for j in actions)",
    twin=Replace("sure(0) == 0 and sure(1) == 0", by="sure(0) >= 0 and sure(1) >= 0"),
)
FORMULA_STAR = Proof(
    "Formula (*), from the definition of f with (1) to (4)",
    setting=UNBIASED_RULE,
    for_actions="a",
    claim="f(a) == sigma[a] * sum(sigma[j] * B(j, a) * (pi[a] - pi[j]) for j in actions if j != a)",
    twin=Replace("B(j, a)", by="B(a, j)"),
)
SUFFICIENCY = Proof(
    "With equal means, (*) is 0",
    setting=AFFINE_RULE,
    for_actions="a",
    given="all(pi[j] == pi[a] for j in actions)",
    claim="sum(sigma[j] * B(j, a) * (pi[a] - pi[j]) for j in actions if j != a) == 0",
    twin=Replace("pi[j] == pi[a]", by="pi[j] <= pi[a]"),
)
PROPOSITION_1 = (RESPONSE_IS_AFFINE, EQUATION_1, EQUATION_2, EQUATION_3, EQUATION_4, FORMULA_STAR, SUFFICIENCY)

REMARK_2 = (
    Proof(
        "f",
        setting=AFFINE_RULE,
        for_actions="a",
        given="gap3(a) == 0",
        claim="f(a) == sigma[a] * (B(a, a) * pi[a] - sum(sigma[j] * B(j, a) * pi[j] for j in actions))",
        twin=Replace("== 0", by=">= 0"),
    ),
    Proof(
        "g, up to terms that (3) makes 0",
        setting=AFFINE_RULE,
        claim="g == sum(sigma[i] * B(i, i) * pi[i]^2 for i in actions)"
        " - sum(sum(sigma[i] * sigma[j] * B(i, j) * pi[i] * pi[j] for i in actions) for j in actions)"
        " + sum(sigma[i] * pi[i] * gap3(i) for i in actions)",
        twin=Replace("- sum(sum", by="+ sum(sum"),
    ),
)
F_WHEN_AHEAD = Proof(
    "f(a) where action a is ahead of all others by e",
    setting=UNBIASED_RULE.plus(sure_payoffs("m + e if j == a else m"), parameters=("m", "e")),
    for_actions="a",
    claim="f(a) == sigma[a] * (1 - sigma[a]) * B(a, a) * e",
    twin=Replace("(1 - sigma[a])", by="sigma[a]"),
)
OWN_POSITIVE = Proof(
    "Cross-negative implies own-positive: the cut around a has some B(b, a) > 0",
    setting=AFFINE_RULE,
    for_actions="a b",
    given="a != b and B(b, a) > 0 and all(B(j, a) >= 0 for j in actions if j != a) and gap4(a) == 0",
    claim="B(a, a) > 0",
    twin=Replace("== 0", by="<= 0"),
)
REMARK_3 = (
    OWN_POSITIVE,
    replace(
        OWN_POSITIVE,
        title="With two actions, (4) makes B(a, a) and B(b, a) equal",
        claim="B(a, a) == B(b, a)",
        given="a != b and gap4(a) == 0",
        sizes=(2,),
    ),
    Proof(
        "Not conversely: in Example 3 every own effect is positive, and so is the effect of action 1 on action 2",
        setting=setting_of("similar"),
        for_actions="a",
        claim="R(a, 1, a) > R(a, 0, a) and R(1, 1, 2) > R(1, 0, 2)",
        twin=Replace("R(1, 1, 2) >", by="R(1, 1, 2) <"),
    ),
)

UNKNOWN_RULE = "every n and state; an unknown rule"
UNKNOWN_MATRICES = "every n and state; unknown matrices A and B"
CLAIMS = (
    Claim(
        "bms.lemma1",
        "Absolutely expedient rules and monotone rules are unbiased",
        covers=f"{UNKNOWN_RULE}, continuous or not",
        proof=LEMMA_1,
        argued="making the two changes of environment one after the other",
        correction="The proof omits the case where every payoff is already 1; mixing in the payoff 0 covers it.",
    ),
    Claim(
        "bms.proposition1",
        "A rule is unbiased if and only if it has the form (1), (2) with (3), (4)",
        covers=f"{UNKNOWN_RULE}; both directions",
        proof=PROPOSITION_1,
        in_lean="Alone.proposition1",
        correction="Continuity in the payoff is not needed.",
    ),
    Claim(
        "bms.equation1",
        "The response of the action played",
        covers=UNKNOWN_RULE,
        proof=(RESPONSE_IS_AFFINE, EQUATION_1),
    ),
    Claim(
        "bms.equation2",
        "The response of the other actions",
        covers=UNKNOWN_RULE,
        proof=(RESPONSE_IS_AFFINE, EQUATION_2),
    ),
    Claim(
        "bms.equation3",
        "A(i, i) is the mean of its column",
        covers=UNKNOWN_MATRICES,
        proof=(EQUATION_3,),
    ),
    Claim(
        "bms.equation4",
        "B(i, i) is the mean of its column",
        covers=UNKNOWN_MATRICES,
        proof=(EQUATION_4,),
    ),
    Claim(
        "bms.remark2",
        "f and g of an unbiased rule",
        covers=UNKNOWN_MATRICES,
        proof=REMARK_2,
    ),
    Claim(
        "bms.proposition2",
        "Absolutely expedient rules and monotone rules are own-positive",
        covers=UNKNOWN_MATRICES,
        proof=(F_WHEN_AHEAD, ONE_BEST_ACTION),
    ),
    Claim(
        "bms.remark3",
        "Cross-negative implies own-positive; the converse holds only for two actions",
        covers=f"{UNKNOWN_MATRICES}; the converse is proved for n = 2 and refuted for n = 3",
        proof=REMARK_3,
    ),
)
