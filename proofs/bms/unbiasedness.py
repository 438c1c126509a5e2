"""§5: Lemma 1, Propositions 1 and 2 with equations (1) to (4), Remarks 2 and 3."""

from dataclasses import replace

from proofs.bms.model import AFFINE_RULE, ANY_RULE, ONE_BEST_ACTION, UNBIASED_RULE, particular, paying
from proofs.claims import Claim
from proofs.steps import Proof, Setting

# A payoff distribution is changed by mixing in another, in which f is affine. That needs no continuity in x.
MIXED = ANY_RULE.plus(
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
        Setting(functions=("h(i)",)),
        "any(h(i) < 0 for i in actions)",
        ("== 0", ">= 0"),
        "a",
        given="h(a) != 0 and sum(h(i) for i in actions) == 0",
    ),
    Proof(
        "Mixing the payoff 0 into every action brings the common mean below 1, and f(a) stays negative",
        MIXED,
        "0 < down < 1 and lowered(down) < 0",
        ("f(a) < 0", "f(a) <= 0"),
        "a",
        given="f(a) < 0 and unpaid <= 1",
    ),
    Proof(
        "Mixing the payoff 1 into action a makes it the only best one, and f(a) stays negative",
        MIXED,
        "0 < up < 1 and raised(up) < 0",
        ("raised(up)", "raised(1)"),
        "a",
        given="-1 <= f(a) < 0 and own >= 0 and R(a, 1, a) <= 1",
    ),
    ONE_BEST_ACTION,
)

LINE = "R(b, 0, a) + (R(b, 1, a) - R(b, 0, a)) * x"
AFFINE = Proof(
    "Step 1: f(a) = 0 where all pay x, and where b pays 0 or 1 with mean x instead, so the response is affine",
    ANY_RULE.plus(
        {
            "sure": "sum(sigma[j] * R(j, x, a) for j in actions) - sigma[a]",
            "risky": "sum(sigma[j] * (x * R(j, 1, a) + (1 - x) * R(j, 0, a) if j == b else R(j, x, a))"
            " for j in actions) - sigma[a]",
        }
    ),
    f"R(b, x, a) == {LINE}",
    ("sure == 0 and risky == 0", "sure >= 0 and risky >= 0"),
    "a b",
    "x",
    "sure == 0 and risky == 0",
)
FITTED = AFFINE_RULE.plus(
    {
        "room(j, i)": "1 - sigma[i] if i == j else -sigma[i]",
        "A(j, i)": "(start(j, i) - sigma[i]) / room(j, i)",
        "B(j, i)": "slope(j, i) / room(j, i)",
    },
    functions=("start(j, i)", "slope(j, i)"),
)
EQUATION_1 = Proof(
    "Step 2: any affine response of the action played has the form (1)",
    FITTED,
    "R(a, x, a) == start(a, a) + slope(a, a) * x",
    ("+ slope", "- slope"),
    "a",
    "x",
)
EQUATION_2 = Proof(
    "Step 2: any affine response of another action has the form (2)",
    FITTED,
    "R(b, x, a) == start(b, a) + slope(b, a) * x",
    ("+ slope", "- slope"),
    "a b",
    "x",
    "a != b",
)
ALL_PAY = AFFINE_RULE.plus({"sure(x)": "sum(sigma[j] * R(j, x, a) for j in actions) - sigma[a]"})
EQUATION_3 = Proof(
    "Step 3: f(a) = 0 where all pay 0 gives (3)",
    ALL_PAY,
    "A(a, a) == sum(sigma[j] * A(j, a) for j in actions)",
    ("== 0", ">= 0"),
    "a",
    given="sure(0) == 0",
)
EQUATION_4 = Proof(
    "Step 3: f(a) = 0 where all pay 0 and where all pay 1 gives (4)",
    ALL_PAY,
    "B(a, a) == sum(sigma[j] * B(j, a) for j in actions)",
    ("sure(0) == 0 and sure(1) == 0", "sure(0) >= 0 and sure(1) >= 0"),
    "a",
    given="sure(0) == 0 and sure(1) == 0",
)
FORMULA_STAR = Proof(
    "Formula (*), from the definition of f with (1) to (4)",
    UNBIASED_RULE,
    "f(a) == sigma[a] * sum(sigma[j] * B(j, a) * (pi[a] - pi[j]) for j in actions if j != a)",
    ("B(j, a)", "B(a, j)"),
    "a",
)
SUFFICIENCY = Proof(
    "With equal means, (*) is 0",
    AFFINE_RULE,
    "sum(sigma[j] * B(j, a) * (pi[a] - pi[j]) for j in actions if j != a) == 0",
    ("pi[j] == pi[a]", "pi[j] <= pi[a]"),
    "a",
    given="all(pi[j] == pi[a] for j in actions)",
)
PROPOSITION_1 = (AFFINE, EQUATION_1, EQUATION_2, EQUATION_3, EQUATION_4, FORMULA_STAR, SUFFICIENCY)

REMARK_2 = (
    Proof(
        "f",
        AFFINE_RULE,
        "f(a) == sigma[a] * (B(a, a) * pi[a] - sum(sigma[j] * B(j, a) * pi[j] for j in actions))",
        ("== 0", ">= 0"),
        "a",
        given="gap3(a) == 0",
    ),
    Proof(
        "g, up to terms that (3) makes 0",
        AFFINE_RULE,
        "g == sum(sigma[i] * B(i, i) * pi[i]^2 for i in actions)"
        " - sum(sum(sigma[i] * sigma[j] * B(i, j) * pi[i] * pi[j] for i in actions) for j in actions)"
        " + sum(sigma[i] * pi[i] * gap3(i) for i in actions)",
        ("- sum(sum", "+ sum(sum"),
    ),
)
AHEAD = Proof(
    "f(a) where action a is ahead of all others by e",
    UNBIASED_RULE.plus(paying("m + e if j == a else m"), parameters=("m", "e")),
    "f(a) == sigma[a] * (1 - sigma[a]) * B(a, a) * e",
    ("(1 - sigma[a])", "sigma[a]"),
    "a",
)
OWN_POSITIVE = Proof(
    "Cross-negative implies own-positive: the cut around a has some B(b, a) > 0",
    AFFINE_RULE,
    "B(a, a) > 0",
    ("== 0", "<= 0"),
    "a b",
    given="a != b and B(b, a) > 0 and all(B(j, a) >= 0 for j in actions if j != a) and gap4(a) == 0",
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
        particular("similar"),
        "R(a, 1, a) > R(a, 0, a) and R(1, 1, 2) > R(1, 0, 2)",
        ("R(1, 1, 2) >", "R(1, 1, 2) <"),
        "a",
    ),
)

UNKNOWN_RULE, UNKNOWN_MATRICES = "every n and state; an unknown rule", "every n and state; unknown matrices A and B"
CLAIMS = (
    Claim(
        "bms.lemma1",
        "Absolutely expedient rules and monotone rules are unbiased",
        f"{UNKNOWN_RULE}, continuous or not",
        LEMMA_1,
        argued="making the two changes of environment one after the other",
        correction="The proof omits the case where every payoff is already 1; mixing in the payoff 0 covers it.",
    ),
    Claim(
        "bms.proposition1",
        "A rule is unbiased if and only if it has the form (1), (2) with (3), (4)",
        f"{UNKNOWN_RULE}; both directions",
        PROPOSITION_1,
        correction="Continuity in the payoff is not needed.",
    ),
    Claim("bms.equation1", "The response of the action played", UNKNOWN_RULE, (AFFINE, EQUATION_1)),
    Claim("bms.equation2", "The response of the other actions", UNKNOWN_RULE, (AFFINE, EQUATION_2)),
    Claim("bms.equation3", "A(i, i) is the mean of its column", UNKNOWN_MATRICES, (EQUATION_3,)),
    Claim("bms.equation4", "B(i, i) is the mean of its column", UNKNOWN_MATRICES, (EQUATION_4,)),
    Claim("bms.remark2", "f and g of an unbiased rule", UNKNOWN_MATRICES, REMARK_2),
    Claim(
        "bms.proposition2",
        "Absolutely expedient rules and monotone rules are own-positive",
        UNKNOWN_MATRICES,
        (AHEAD, ONE_BEST_ACTION),
    ),
    Claim(
        "bms.remark3",
        "Cross-negative implies own-positive; the converse holds only for two actions",
        f"{UNKNOWN_MATRICES}; the converse is proved for n = 2 and refuted for n = 3",
        REMARK_3,
    ),
)
