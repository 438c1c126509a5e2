"""§6: formula (*), Propositions 3 and 4, the corollaries, and Example 2."""

from dataclasses import replace
from itertools import combinations

from proofs.bms.model import AFFINE_RULE, REMARK_1, UNBIASED_RULE, is_a_rule, setting_of, sure_payoffs
from proofs.bms.unbiasedness import FORMULA_STAR, LEMMA_1, PROPOSITION_1, UNKNOWN_MATRICES
from proofs.claims import Claim
from proofs.ours.flows import FLOWS, SUM_OVER_FLOWS
from proofs.steps import Proof, Replace, Verdicts


def cross_negative(size: int) -> str:
    """Definition 7, with every cut written out. Given (i), some entry across a cut is positive just if their sum is."""
    actions = range(1, size + 1)
    not_negative = [f"B({j}, {i}) >= 0" for i in actions for j in actions if i != j]
    cuts = [inside for count in range(1, size) for inside in combinations(actions, count)]
    crossed = []
    for inside in cuts:
        entries = [f"B({j}, {i})" for i in inside for j in actions if j not in inside]
        crossed.append(" + ".join(entries) + " > 0")
    return " and ".join(not_negative + crossed)


# Part (i) of Definition 7, for the effects on action a.
CONDITION_I = "all(B(j, a) >= 0 for j in actions if j != a)"
# Action a's part of the sum of squares that g is.
ROW = "sum(W(j, a) * (pi[a] - pi[j])^2 for j in actions if j != a)"
PROPOSITION_3 = (
    *SUM_OVER_FLOWS,
    Proof(
        "By (i), no row of the sum is negative",
        setting=FLOWS,
        for_actions="a",
        given=CONDITION_I,
        claim=f"{ROW} >= 0",
        twin=Replace("B(j, a) >= 0", by="B(j, a) <= 1"),
    ),
    Proof(
        "By (ii), some B(b, a) > 0 leads from a worse action b to a best action a, whose row is positive",
        setting=FLOWS,
        for_actions="a b",
        given=f"pi[b] < pi[a] and B(b, a) > 0 and {CONDITION_I}",
        claim=f"{ROW} > 0",
        twin=Replace("B(b, a) > 0", by="B(b, a) >= 0"),
    ),
    Proof(
        "So the whole sum is positive",
        setting=FLOWS,
        for_actions="a b",
        given="pi[b] < pi[a] and B(b, a) > 0 and all(all(B(j, i) >= 0 for j in actions if j != i) for i in actions)",
        claim="squares > 0",
        twin=Replace("B(b, a) > 0", by="B(b, a) >= 0"),
    ),
    Proof(
        "The whole sum is positive, with every cut of three actions written out",
        setting=FLOWS,
        sizes=(3,),
        given=f"(pi[1] - pi[2])^2 + (pi[1] - pi[3])^2 > 0 and {cross_negative(3)}",
        claim="squares > 0",
        twin=Replace("> 0", by="< 0"),
    ),
)

# The right side of (*), which is f(a).
F_BY_STAR = "sigma[a] * sum(sigma[j] * B(j, a) * (pi[a] - pi[j]) for j in actions if j != a)"
BEST_WITH_CONDITION_I = f"all(pi[j] <= pi[a] for j in actions) and {CONDITION_I}"
# The environment of the "only if": a pays 1, b pays 1 − d, and every other action pays 1 − e.
OTHERS_BEHIND = UNBIASED_RULE.plus(
    sure_payoffs("1 if j == a else 1 - d if j == b else 1 - e")
    | {"others": "sum(sigma[j] * B(j, a) for j in actions if j != a and j != b)"},
    parameters=("d", "e"),
)
NECESSITY = Proof(
    "f(a) where b is behind a by d, and all others by e",
    setting=OTHERS_BEHIND,
    for_actions="a b",
    given="a != b and 0 < d <= 1 and 0 < e <= 1",
    claim="f(a) == sigma[a] * (sigma[b] * B(b, a) * d + others * e)",
    twin=Replace("sigma[b] * B(b, a)", by="B(b, a)"),
)
# Cross' rule is A = 0, B = 1.
NECESSITY_FOR_CROSS = replace(NECESSITY, setting=OTHERS_BEHIND.plus({"A(j, i)": "0", "B(j, i)": "1"}))
PROPOSITION_4 = (
    FORMULA_STAR,
    Proof(
        "If: by (i), no best action loses",
        setting=AFFINE_RULE,
        for_actions="a",
        given=BEST_WITH_CONDITION_I,
        claim=f"{F_BY_STAR} >= 0",
        twin=Replace("<= pi[a]", by=">= pi[a]"),
    ),
    Proof(
        "If: by (ii), one best action gains",
        setting=AFFINE_RULE,
        for_actions="a b",
        given=f"pi[b] < pi[a] and B(b, a) > 0 and {BEST_WITH_CONDITION_I}",
        claim=f"{F_BY_STAR} > 0",
        twin=Replace("B(b, a) > 0", by="B(b, a) >= 0"),
    ),
    NECESSITY,
    Proof(
        "Only if, (i): with B(b, a) < 0 and d = 1, this e makes f(a) negative",
        setting=AFFINE_RULE.plus({"w": "-sigma[b] * B(b, a)", "e": "w / (w + abs(others))"}, parameters=("others",)),
        for_actions="a b",
        given="a != b and B(b, a) < 0",
        claim="0 < e <= 1 and sigma[b] * B(b, a) + others * e < 0",
        twin=Replace("e < 0", by="e > 0"),
    ),
    # A and B are arbitrary here, so the claim keeps gap3 and gap4. For an unbiased rule both are 0, by (3) and (4).
    Proof(
        "Only if, (ii): where the actions with c > 0 pay x, the others y, and B is 0 across the cut, f(a) = 0",
        setting=AFFINE_RULE.plus(
            sure_payoffs("x if c[j] > 0 else y") | {"B(j, i)": "0 if c[i] > 0 and c[j] <= 0 else free(j, i)"},
            parameters=("c[i]",),
            functions=("free(j, i)",),
        ),
        for_actions="a",
        for_payoffs="x y",
        given="c[a] > 0",
        claim="f(a) == sigma[a] * (gap3(a) + x * gap4(a))",
        twin=Replace("c[a] > 0", by="c[a] <= 0"),
    ),
)

# Example 2. The rule's file defines the aspiration level `alpha`, and `slope`, which is B.
ASPIRATION = setting_of("aspiration")
EXAMPLE_2 = (
    is_a_rule("It is a rule", ASPIRATION),
    Proof(
        "Condition (4), and with it (3), as A = −αB",
        setting=ASPIRATION,
        for_actions="a",
        claim="slope(a, a) == sum(sigma[j] * slope(j, a) for j in actions)",
        twin=Replace("sigma[j] * slope", by="slope"),
    ),
    Proof(
        "The action played gains just if it pays more than α, and every other then loses",
        setting=ASPIRATION,
        for_actions="a b",
        for_payoffs="x",
        given="a != b and x != alpha",
        claim="(R(a, x, a) - sigma[a]) * (x - alpha) > 0 and (R(a, x, b) - sigma[b]) * (x - alpha) < 0",
        twin=Replace("x != alpha", by="x >= alpha"),
    ),
    Verdicts(
        "Its properties",
        rule="aspiration",
        expected={"monotone": "proved", "absolutely_expedient": "proved"},
        twin_rule="similar",
    ),
)

CLAIMS = (
    Claim(
        "bms.formula_star",
        "Formula (*): f(i) as a sum over the other actions",
        covers=UNKNOWN_MATRICES,
        proof=(FORMULA_STAR,),
    ),
    Claim(
        "bms.proposition3",
        "Unbiased cross-negative rules are absolutely expedient",
        covers=f"{UNKNOWN_MATRICES}: g as a sum of squares, and its sign; with every cut written out for n = 3",
        proof=PROPOSITION_3,
        in_lean="Learner.ByFlows.proposition3",
    ),
    Claim(
        "bms.proposition4",
        "An unbiased rule is monotone if and only if it is cross-negative",
        covers=f"{UNKNOWN_MATRICES}; both directions, action by action",
        proof=PROPOSITION_4,
        in_lean="Learner.ByFlows.proposition4",
        correction="The necessity step drops the factor σ(j) before B(j, i).",
        against=(NECESSITY_FOR_CROSS.as_printed("The necessity step as printed, for Cross' rule"),),
    ),
    Claim(
        "bms.corollary1",
        "Monotone rules are absolutely expedient",
        covers="the steps of Lemma 1 and Propositions 1, 4 and 3, with their scopes",
        proof=tuple(dict.fromkeys((*LEMMA_1, *PROPOSITION_1, *PROPOSITION_4, *PROPOSITION_3))),
        argued="chaining the four results",
    ),
    Claim(
        "bms.corollary2",
        "With two actions, absolutely expedient and monotone are the same",
        covers="n = 2; an unknown rule; every state and environment",
        proof=(REMARK_1,),
    ),
    Claim(
        "bms.example2",
        "The rule with an aspiration level is unbiased, cross-negative and monotone",
        covers="every n, state and α in [0, 1]",
        proof=EXAMPLE_2,
    ),
)
