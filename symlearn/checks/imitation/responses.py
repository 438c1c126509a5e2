"""The properties of one response: that it is a distribution, and that it adopts only what was observed."""

from functools import cache
from itertools import combinations

from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.imitation.cases import observed
from symlearn.checks.imitation.notation import about_pairs, about_triples
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject
from symlearn.rules.model import Source


def _about_responses(source: Source, sure_payoffs: bool, title: str, relation: str, given: list[str]) -> Obligation:
    """That the probability of any action r, after any observation, stands in this relation to 0."""
    premises = list(given)
    if sure_payoffs:  # two members who play the same action are paid the same
        premises += [f"({a} != {b} or {x} == {y})" for (a, x), (b, y) in combinations(source.draws, 2)]
    claim = f"F({', '.join(source.letters)}, r) {relation} 0"
    actions, payoffs = " ".join([*source.actions, "r"]), " ".join(source.payoffs)
    about = about_pairs if source.peers == 1 else about_triples
    return about(title, claim, actions, payoffs, " and ".join(premises), by_bounds=True)


@cache
def _validity(source: Source, sure_payoffs: bool) -> Argument:
    obligation = _about_responses(source, sure_payoffs, "every probability is defined and not negative", ">=", [])
    condition = Condition(obligation, "a response is not a probability distribution", observed)
    return [
        citing("ours.staying", "the probability of staying is what is left, so the probabilities sum to 1"),
        condition,
    ]


def validity(subject: Subject) -> Argument:
    return _validity(subject.observes, subject.environments.riskless)


@cache
def _imitates(source: Source, sure_payoffs: bool) -> Obligation:
    unobserved = [f"r != {action}" for action in source.actions]
    return _about_responses(source, sure_payoffs, "no action is adopted unobserved", "==", unobserved)


def imitates(subject: Subject) -> Condition:
    obligation = _imitates(subject.observes, subject.environments.riskless)
    return Condition(obligation, "an action that nobody in the sample played can be adopted", observed)
