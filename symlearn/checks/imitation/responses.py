"""The properties of one response: that it is a distribution, and that it adopts only what was observed."""

from dataclasses import replace
from functools import cache

from symlearn.checks.conditions import Argument, Condition, citing, first_that_holds
from symlearn.checks.imitation.cases import observed
from symlearn.checks.imitation.groups import ARRANGED, MOST_AVERAGED, Group, groups_of
from symlearn.prover.ledger import Route
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.responses import call

STAYING = citing("ours.staying", "the probability of staying is what is left, so the probabilities sum to 1")
IN_ORDER = citing("ours.in_order", "the response is the mean of those to each order of the samples")
NOT_NEGATIVE = "every probability is defined and not negative"
INVALID = "a response is not a probability distribution"


def _about_responses(group: Group, sure_payoffs: bool, title: str, claim: str, given: list[str]) -> Obligation:
    """A claim about the probability of any action r, after any observation."""
    premises = [*given, *group.source.paid_alike] if sure_payoffs else given
    actions, payoffs = " ".join([*group.source.actions, "r"]), " ".join(group.source.payoffs)
    return group.about(title, claim, actions, payoffs, given=" and ".join(premises), by_bounds=True)


@cache
def _validity(group: Group, sure_payoffs: bool) -> Argument:
    claim = f"{call('F', group.source.draws, 'r')} >= 0"
    return [STAYING, Condition(_about_responses(group, sure_payoffs, NOT_NEGATIVE, claim, []), INVALID, observed)]


def _by_its_terms(group: Group) -> Route:
    """For a rule that does not explore. It takes no account of who plays what, unless the rule does."""
    source = group.source
    actions, payoffs = " ".join(source.actions), " ".join(source.payoffs)

    def obligation(title: str, claim: str, arrangement: list[str]) -> Obligation:
        given = " and ".join(arrangement) if group.symmetric else ""
        return group.about(
            title, claim, actions, payoffs, given=given, by_bounds=True, theorem=ARRANGED if given else ""
        )

    peers = source.draws[1:]
    return (
        citing("ours.copies_bounded", "a probability is a sum of chances of copying, or what their sum leaves of 1"),
        obligation(
            "the chance of copying a sample is defined and not negative",
            f"{call('C', source.draws)} >= 0",
            group.arrangement(peers, group.others),
        ),
        obligation(
            "the chances of copying add up to at most 1",
            f"{call('leaves', source.draws)} <= 1",
            group.arrangement(source.draws, peers),
        ),
    )


@cache
def _validity_in_order(group: Group, sure_payoffs: bool, explores: bool) -> Argument:
    claim = f"{call('G', group.source.draws, 'r')} >= 0"
    obligation = replace(
        _about_responses(group, sure_payoffs, f"in each order, {NOT_NEGATIVE}", claim, []), costly=True
    )
    routes = [] if explores else [_by_its_terms(group)]
    return [STAYING, IN_ORDER, Condition(obligation, INVALID, observed, routes, necessary=group.symmetric)]


def validity(prover: Prover) -> Argument:
    subject = prover.subject
    group, sure_payoffs, response = groups_of(subject)[0], subject.environments.riskless, subject.rule.model.response
    if subject.observes.peers <= 2:
        return _validity(group, sure_payoffs)
    arguments = [_validity_in_order(group, sure_payoffs, explores=not response.only_observed)]
    if response.shuffled and subject.observes.peers <= MOST_AVERAGED:
        arguments.append(_validity(group, sure_payoffs))
    return first_that_holds(prover, "valid", arguments)


@cache
def _imitates(group: Group, sure_payoffs: bool, word: str) -> Obligation:
    unobserved = [f"r != {action}" for action in group.source.actions]
    claim = f"{call(word, group.source.draws, 'r')} == 0"
    obligation = _about_responses(group, sure_payoffs, "no action is adopted unobserved", claim, unobserved)
    return replace(obligation, theorem=IN_ORDER.theorem) if word == "G" else obligation


def imitates(subject: Subject) -> Condition:
    """With many samples it is asked of G, the response in one order, of which F is the mean."""
    word = "F" if subject.observes.peers <= 2 else "G"
    obligation = _imitates(groups_of(subject)[0], subject.environments.riskless, word)
    failure = "an action that nobody in the sample played can be adopted"
    # Chances of exploring that turn on the order of the samples may cancel in the mean over the orders.
    necessary = word == "F" or not any(rule.model.response.explores_by_order for rule in subject.rules)
    return Condition(obligation, failure, observed, necessary=necessary)
