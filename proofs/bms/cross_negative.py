"""§6: formula (*), Propositions 3 and 4, the corollaries, and Example 2."""

from dataclasses import replace
from itertools import combinations

from proofs.bms.model import AFFINE_RULE, TWO_ACTIONS, UNBIASED_RULE, is_a_rule, particular, paying
from proofs.bms.unbiasedness import FORMULA_STAR, LEMMA_1, PROPOSITION_1, UNKNOWN_MATRICES
from proofs.claims import Claim
from proofs.ours.flows import FLOWS, SUM_OVER_FLOWS
from proofs.steps import Proof, Verdicts


def cross_negative(size: int) -> str:
    """Definition 7, with every cut written out. Given (i), some entry across a cut is positive just if their sum is."""
    actions = range(1, size + 1)
    cuts = [inside for count in range(1, size) for inside in combinations(actions, count)]
    crossing = [" + ".join(f"B({j}, {i})" for i in cut for j in actions if j not in cut) + " > 0" for cut in cuts]
    signs = [f"B({j}, {i}) >= 0" for i in actions for j in actions if i != j]
    return " and ".join(signs + crossing)


NOT_NEGATIVE = "all(B(j, a) >= 0 for j in actions if j != a)"
ROW = "sum(W(j, a) * (pi[a] - pi[j])^2 for j in actions if j != a)"
PROPOSITION_3 = (
    *SUM_OVER_FLOWS,
    Proof(
        "By (i), no row of the sum is negative",
        FLOWS,
        f"{ROW} >= 0",
        ("B(j, a) >= 0", "B(j, a) <= 1"),
        "a",
        "",
        NOT_NEGATIVE,
    ),
    Proof(
        "By (ii), some B(b, a) > 0 leads from a worse action b to a best action a, whose row is positive",
        FLOWS,
        f"{ROW} > 0",
        ("B(b, a) > 0", "B(b, a) >= 0"),
        "a b",
        given=f"pi[b] < pi[a] and B(b, a) > 0 and {NOT_NEGATIVE}",
    ),
    Proof(
        "So the whole sum is positive",
        FLOWS,
        "squares > 0",
        ("B(b, a) > 0", "B(b, a) >= 0"),
        "a b",
        given="pi[b] < pi[a] and B(b, a) > 0 and all(all(B(j, i) >= 0 for j in actions if j != i) for i in actions)",
    ),
    Proof(
        "The whole sum is positive, with every cut of three actions written out",
        FLOWS,
        "squares > 0",
        ("> 0", "< 0"),
        given=f"(pi[1] - pi[2])^2 + (pi[1] - pi[3])^2 > 0 and {cross_negative(3)}",
        sizes=(3,),
    ),
)

STAR = "sigma[a] * sum(sigma[j] * B(j, a) * (pi[a] - pi[j]) for j in actions if j != a)"
BEST = f"all(pi[j] <= pi[a] for j in actions) and {NOT_NEGATIVE}"
BEHIND = UNBIASED_RULE.plus(
    paying("1 if j == a else 1 - d if j == b else 1 - e")
    | {"others": "sum(sigma[j] * B(j, a) for j in actions if j != a and j != b)"},
    parameters=("d", "e"),
)
NECESSITY = Proof(
    "f(a) where b is behind a by d, and all others by e",
    BEHIND,
    "f(a) == sigma[a] * (sigma[b] * B(b, a) * d + others * e)",
    ("sigma[b] * B(b, a)", "B(b, a)"),
    "a b",
    given="a != b and 0 < d <= 1 and 0 < e <= 1",
)
OF_CROSS = replace(NECESSITY, setting=BEHIND.plus({"A(j, i)": "0", "B(j, i)": "1"}))
PROPOSITION_4 = (
    FORMULA_STAR,
    Proof("If: by (i), no best action loses", AFFINE_RULE, f"{STAR} >= 0", ("<= pi[a]", ">= pi[a]"), "a", given=BEST),
    Proof(
        "If: by (ii), one best action gains",
        AFFINE_RULE,
        f"{STAR} > 0",
        ("B(b, a) > 0", "B(b, a) >= 0"),
        "a b",
        given=f"pi[b] < pi[a] and B(b, a) > 0 and {BEST}",
    ),
    NECESSITY,
    Proof(
        "Only if, (i): with B(b, a) < 0 and d = 1, this e makes f(a) negative",
        AFFINE_RULE.plus({"w": "-sigma[b] * B(b, a)", "e": "w / (w + abs(others))"}, parameters=("others",)),
        "0 < e <= 1 and sigma[b] * B(b, a) + others * e < 0",
        ("e < 0", "e > 0"),
        "a b",
        given="a != b and B(b, a) < 0",
    ),
    Proof(
        "Only if, (ii): where the actions with c > 0 pay x, the others y, and B is 0 across the cut, f(a) = 0",
        AFFINE_RULE.plus(
            paying("x if c[j] > 0 else y") | {"B(j, i)": "0 if c[i] > 0 and c[j] <= 0 else free(j, i)"},
            parameters=("c[i]",),
            functions=("free(j, i)",),
        ),
        "f(a) == sigma[a] * (gap3(a) + x * gap4(a))",
        ("c[a] > 0", "c[a] <= 0"),
        "a",
        "x y",
        "c[a] > 0",
    ),
)

ASPIRATION = particular("aspiration")
EXAMPLE_2 = (
    is_a_rule("It is a rule", ASPIRATION),
    Proof(
        "Condition (4), and with it (3), as A = −αB",
        ASPIRATION,
        "slope(a, a) == sum(sigma[j] * slope(j, a) for j in actions)",
        ("sigma[j] * slope", "slope"),
        "a",
    ),
    Proof(
        "The action played gains just if it pays more than α, and every other then loses",
        ASPIRATION,
        "(R(a, x, a) - sigma[a]) * (x - alpha) > 0 and (R(a, x, b) - sigma[b]) * (x - alpha) < 0",
        ("x != alpha", "x >= alpha"),
        "a b",
        "x",
        "a != b and x != alpha",
    ),
    Verdicts("Its properties", "aspiration", dict.fromkeys(("monotone", "absolutely_expedient"), "proved"), "similar"),
)

CLAIMS = (
    Claim("bms.formula_star", "Formula (*): f(i) as a sum over the other actions", UNKNOWN_MATRICES, (FORMULA_STAR,)),
    Claim(
        "bms.proposition3",
        "Unbiased cross-negative rules are absolutely expedient",
        f"{UNKNOWN_MATRICES}: g as a sum of squares, and its sign; with every cut written out for n = 3",
        PROPOSITION_3,
        argued="for n > 3, applying (ii) to the cut around the best actions",
    ),
    Claim(
        "bms.proposition4",
        "An unbiased rule is monotone if and only if it is cross-negative",
        f"{UNKNOWN_MATRICES}; both directions, action by action",
        PROPOSITION_4,
        argued="adding up f over the best actions",
        correction="The necessity step drops the factor σ(j) before B(j, i).",
        against=(OF_CROSS.as_printed("The necessity step as printed, for Cross' rule"),),
    ),
    Claim(
        "bms.corollary1",
        "Monotone rules are absolutely expedient",
        "the steps of Lemma 1 and Propositions 1, 4 and 3, with their scopes",
        tuple(dict.fromkeys((*LEMMA_1, *PROPOSITION_1, *PROPOSITION_4, *PROPOSITION_3))),
        argued="chaining the four results",
    ),
    Claim(
        "bms.corollary2",
        "With two actions, absolutely expedient and monotone are the same",
        "n = 2; an unknown rule; every state and environment",
        (TWO_ACTIONS,),
    ),
    Claim(
        "bms.example2",
        "The rule with an aspiration level is unbiased, cross-negative and monotone",
        "every n, state and α in [0, 1]",
        EXAMPLE_2,
    ),
)
