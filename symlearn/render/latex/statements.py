"""How a proposition words each claim, and what a counterexample to it shows."""

from dataclasses import dataclass

from symlearn.render.latex.blocks import Spans
from symlearn.render.latex.prose import capital
from symlearn.render.latex.sheet import Sheet, series
from symlearn.render.wording import adjective


@dataclass(frozen=True)
class Wording:
    """Each field may be empty, and then the general wording serves."""

    proved: str = ""  # in place of "the rule is …"
    refuted: str = ""  # in place of "the rule is not …"
    moral: str = ""  # a template for the sentence after a counterexample, where its figures do not speak for themselves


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
    "improving": Wording(),
    "positive_correlation": Wording(moral="Some $f(i)$ is not 0, and yet $g$ is not positive."),
    "nash_stationary": Wording(moral="(At a Nash equilibrium, every action in use has the highest payoff.)"),
    "first_order_monotone": Wording(moral="The actions that first-order dominate every action lose ground."),
    "risk_averse": Wording(moral="All means are equal, and the least risky actions lose ground."),
    "assumptions_last": Wording("the assumptions last", "the assumptions on the state need not last"),
    "first_dominates": Wording("the first rule dominates the second", "the first rule does not dominate the second"),
    "second_dominates": Wording("the second rule dominates the first", "the second rule does not dominate the first"),
}


def _wording(claim: str) -> Wording:
    return WORDINGS.get(claim, Wording())


def proved_statement(claim: str) -> str:
    return capital(_wording(claim).proved or f"the rule is {adjective(claim)}")


def refuted_statement(sheet: Sheet, claim: str) -> Spans:
    """A counterexample refutes a claim only at its own parameters, n and state, so the statement says "for some"."""
    failure = _wording(claim).refuted or f"the rule is not {adjective(claim)}"
    if varying := _varying(sheet):
        return sheet.spans("For {}, {}", series(varying), failure)
    return (capital(failure),)


def moral(claim: str) -> str:
    return _wording(claim).moral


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
