"""How a proposition words each claim, and what a counterexample to it shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symlearn.language import build
from symlearn.records.cases import Figure
from symlearn.records.steps import Paper
from symlearn.render.latex.blocks import Spans
from symlearn.render.latex.prose import capital
from symlearn.render.latex.rules import number_of_actions
from symlearn.render.latex.sheet import Sheet, series
from symlearn.render.wording import adjective, in_series


@dataclass(frozen=True)
class Wording:
    """Each field may be empty, and then the general wording serves."""

    proved: str = ""  # in place of "the rule is …"
    refuted: str = ""  # in place of "the rule is not …"
    moral: str = ""  # a template for the sentence after a counterexample, where its figures do not speak for themselves
    moral_at_rest: str = ""  # in place of that, where every f(i) is 0
    moral_of_two: str = ""  # in its place where there are two actions, of which `loser` loses ground to `other`


_BEST_DO_NOT_GAIN = "The means are not all equal, and yet the best actions together do not gain."
# A claim that is not here gets the general wording. A test asks that each be listed, so that none is overlooked.
WORDINGS = {
    "valid": Wording(),
    "unbiased": Wording(moral="All means are equal, and yet some $f(i)$ is not 0."),
    "own_positive": Wording(moral="One action is best and the others tie, and yet the best does not gain."),
    "cross_negative": Wording(moral=_BEST_DO_NOT_GAIN),
    "monotone": Wording(moral=_BEST_DO_NOT_GAIN),
    "absolutely_expedient": Wording(moral="The means are not all equal, and yet $g$ is not positive."),
    "imitating": Wording(moral="The response puts weight on an action that was not observed."),
    "improving": Wording(moral="So the average payoff is expected to fall."),
    "positive_correlation": Wording(moral="Some $f(i)$ is not 0, and yet $g$ is not positive."),
    "nash_stationary": Wording(
        moral="Every action in use has the highest payoff, and yet the shares move.",
        moral_at_rest="Nothing moves, and yet an action in use does not have the highest payoff.",
    ),
    "first_order_monotone": Wording(
        moral="The actions that first-order dominate every action lose ground.",
        moral_of_two="The payoffs of action {loser} first-order dominate those of action {other}, and yet"
        " $f({loser}) < 0$.",
    ),
    "risk_averse": Wording(
        moral="All means are equal, and the least risky actions lose ground.",
        moral_of_two="The payoffs of action {other} are a mean-preserving spread of those of action {loser}, and yet"
        " $f({loser}) < 0$.",
    ),
    "assumptions_last": Wording(
        "each step keeps the assumptions on the state", "the assumptions on the state need not last"
    ),
    "first_dominates": Wording("the first rule dominates the second", "the first rule does not dominate the second"),
    "second_dominates": Wording("the second rule dominates the first", "the second rule does not dominate the first"),
}

_SHAPES = "never rises (for first-order dominance) or is convex (for a mean-preserving spread)"
_AS_IF_SURE = "is what it would be if each action paid its mean for sure"
# How a proof words a theorem of `proofs/`, where the sentence for a terminal is too brief or cites an equation.
REDUCTIONS = {
    "ours.unbiased": "the rule is unbiased if its response is affine in the payoff, and nothing moves when all"
    " actions pay the same",
    "ours.affine_form": "the response is affine in the payoff, as its formula shows",
    "ours.one_rate": "it is enough that the net flow out of an action has his form (1), shown below, at a rate ≥ 0",
    "ours.forgone": "with forgone payoffs, the expected motion is the mean of that under each vector of payoffs. So the"
    " rule is unbiased if this is linear in the payoffs, and 0 where they are equal",
    "ours.linear_motion": "the rule is unbiased if its expected motion is linear in the means, and 0 where they are"
    " equal",
    "ours.fixed_peers": "hold fixed what her peers drew, which is independent of her own action and payoff. She is then"
    " a learner who sees only her own payoff, and is unbiased if her response is affine in it and nothing moves when"
    " all actions pay the same. Her true motion and flows are means of such learners', so it is enough that each of"
    " them has the property",
    "ours.peers_by_means": "the payoffs are drawn independently, so her motion is what it would be if each action paid"
    " its mean for sure",
    "ours.by_means": f"the payoffs are drawn independently, so EIP on the triple {_AS_IF_SURE}",
    "ours.group_by_means": f"the payoffs are drawn independently, so EIP on the group {_AS_IF_SURE}",
    "ours.quadratic_form": "for an unbiased rule f(i) is the sum over j of W(j, i) (πᵢ − πⱼ), and the flows into an"
    " action add up to those out of it. So g = ½ Σ W(j, i) (πᵢ − πⱼ)², a quadratic form in the means",
    "ours.growth_rates": "the changes f(i) add up to 0, so g is the covariance under σ of an action's mean payoff and"
    " its rate of growth. If better actions grow faster, the best therefore gain, and so does expected payoff",
    "ours.above_average": "the changes f(i) add up to 0, so g sums each action's motion times its lead over the average"
    " payoff",
    "ours.groups": "sampling is symmetric: each member of a group that meets is as likely as any other to be the one"
    " who revises. So EIP is a weighted average of the groups' own EIPs, and we show EIP ≥ 0 for each",
    "ours.staying": "the probabilities sum to 1, since that of staying is what the others leave",
    "ours.one_sample": "in a pair who play i and j, EIP is a positive multiple of the expected net flow from i to j"
    " times (πⱼ − πᵢ). So it is enough that the net flow is (y − x) times a rate ≥ 0"
    " that does not depend on the payoffs",
    "ours.dominance_learning": "let i be a dominant action. Were every action to pay as i does, f(i) would be 0, as"
    " shown below. Now restore the true payoffs of one action after another. Each time f(i) does not fall, if the"
    f" new probability of i, as a function of that action's payoff, {_SHAPES}",
    "ours.dominance_pairs": "let j be a dominant action, and i another. Were i to pay as j does, the expected net flow"
    " from i to j would be 0, as shown below. With the true payoffs it is no less, if as a function of the payoff"
    f" of i it {_SHAPES}. And f(j) is a sum of such flows, with weights ≥ 0",
    "ours.dominance_groups": "let r be a dominant action. Were each member of a group paid as by r, the expected flow"
    " into r would be 0, as shown below. Now restore the true payoffs of one member after another. Each time that"
    f" flow does not fall, if as a function of her payoff it {_SHAPES}",
    "ours.hybrid": "both f and g are linear in the rate, so its terms may be taken one at a time",
    "ours.flows_to_better": "the gain g is the sum of each flow times the payoff that it gains",
    "ours.net_to_better": "the gain g is the sum of the net flow between each two actions times the payoff"
    " that it gains",
    "ours.target_rates": "if the rate depends only on the new action, g is the sum of the rate into each action times"
    " its lead over the average payoff",
    "ours.nash_by_correlation": "at an equilibrium every action in use is best, so no switch gains and g ≤ 0. By"
    " positive correlation nothing moves there. Elsewhere let i be the worst action in use, and j a best one. A flow"
    " from the one to the other makes g positive, so something moves",
}
DEFINITIONS = {"ours.own_positive": "own-positive", "ours.cross_negative": "cross-negative"}
PAPERS = {Paper.BMS: "Börgers, Morales and Sarin (2001)", Paper.SCHLAG: "Schlag (1996)"}
# Why the paper's results on flows hold of a learner who sees more, once her motion is known to be by flows.
CARRYING_OVER = (
    "Their paper is about learners who see only their own payoff, but it carries over. Let such a learner, when $j$"
    " pays $x$, change each $sigma[i]$ by a small positive multiple of $-x * W(j, i) / sigma[j]$, where $W(j, j)$ is"
    " minus the sum of the other flows from $j$. She is unbiased, and up to that multiple she has this rule's flows and"
    " expected motion, which are all that the properties depend on."
)
_SHORT = 24  # nodes of the assumptions that a proposition repeats


def _wording(claim: str) -> Wording:
    return WORDINGS.get(claim, Wording())


def proved_statement(sheet: Sheet, claims: Sequence[str]) -> Spans:
    """The properties, after the sizes and the parameters for which they hold."""
    holds = _wording(claims[0]).proved or f"the rule is {in_series(list(map(adjective, claims)))}"
    if not sheet.rules or sheet.is_comparison:
        return (capital(holds),)
    rule = sheet.rules[0]
    sizes = [] if rule.actions else [number_of_actions(rule, rule.assumptions)]
    assumed = [each for each in rule.assumptions if each not in sizes]
    if any(rule.reads(each) - rule.parameters.keys() for each in assumed) or sum(map(build.size, assumed)) > _SHORT:
        return (f"Under the assumptions above, {holds}",)
    return (
        sheet.spans(f"For {'every ' if sizes else ''}{{}}, {{}}", series([*sizes, *assumed]), holds)
        if sizes or assumed
        else (capital(holds),)
    )


def refuted_statement(sheet: Sheet, claims: Sequence[str]) -> Spans:
    """A counterexample refutes a claim only at its own parameters, n and state, so the statement says "for some"."""
    failure = _wording(claims[0]).refuted or f"the rule is {in_series([f'not {adjective(claim)}' for claim in claims])}"
    if varying := _varying(sheet):
        return sheet.spans("For {}, {}", series(varying), failure)
    return (capital(failure),)


def stands_apart(claim: str) -> bool:
    """Whether a claim has a proposition to itself: validity does, and so does what is not said of the rule."""
    return claim == "valid" or bool(_wording(claim).proved)


def has_a_moral(claim: str) -> bool:
    return bool(_wording(claim).moral)


def _moral(claim: str, f: Sequence[Figure]) -> str:
    """Of two actions, just one loses ground. So a set of actions that loses ground is that one."""
    found = _wording(claim)
    if found.moral_at_rest and all(change.exact == "0" for change in f):
        return found.moral_at_rest
    if found.moral_of_two and len(f) == 2 and f[0].decimal != f[1].decimal:
        loser, other = (1, 2) if f[0].decimal < f[1].decimal else (2, 1)
        return found.moral_of_two.format(loser=loser, other=other)
    return found.moral


def morals(claims: Iterable[str], f: Sequence[Figure]) -> str:
    """What one counterexample shows of each claim. An opening that two sentences share is said once."""
    by_opening: dict[str, list[str]] = {}
    for sentence in dict.fromkeys(filter(None, (_moral(claim, f) for claim in claims))):
        opening, yet, rest = sentence.partition(", and yet ")
        by_opening.setdefault(opening + yet, []).append(rest)
    return " ".join(
        opening + ", and ".join([*(rest.rstrip(".") for rest in rests[:-1]), rests[-1]])
        for opening, rests in by_opening.items()
    )


def _varying(sheet: Sheet) -> list[Spans]:
    """What the scope leaves open."""
    found = []
    if any(rule.parameters.keys() - rule.values.keys() for rule in sheet.rules):
        found.append(sheet.spans("some values of the parameters"))
    if not any(rule.actions for rule in sheet.rules):
        found.append(sheet.spans("some $n$"))
    if any(word not in rule.fixed for rule in sheet.rules for word in rule.state):
        found.append(sheet.spans("some state"))
    return found
