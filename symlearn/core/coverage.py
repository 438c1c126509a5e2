"""Whether the claims about a rule cover a point. One that they do not cover refutes nothing."""

import itertools
from collections.abc import Sequence
from typing import Any

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.core.definitions import Play, certain_sign
from symlearn.core.point import as_vectors
from symlearn.core.reals import Number, sign, total
from symlearn.language.interpreter import Undefined
from symlearn.language.syntax import FORGONE


def objection(play: Play) -> str:
    """Why claims about the rule do not cover the play's point, or nothing."""
    if play.rule.actions not in (None, play.point.size):
        return f"the rule is for {play.rule.actions} actions"
    for check in (_bad_fixed_value, _bad_shares, _bad_scope, _bad_payoffs, _bad_company, _bad_observation):
        if found := check(play):
            return found
    return ""


def bad_payoff(play: Play, payoff: Number) -> str:
    """Why no action can pay this, or nothing."""
    if not play.model.environments.bounded:
        return ""
    # It is 1 inside the range, 0 at an end and −1 outside.
    place = sign(payoff - play.behaviour.low) * sign(play.behaviour.high - payoff)
    if place < 0:
        return "a payoff is outside the rule's range"
    return "the rule is for binary payoffs only" if place and play.model.environments.ends_only else ""


def _bad_fixed_value(play: Play) -> str:
    def differences(given: Any, fixed: Any) -> list[Number]:
        return [given(k) - fixed(k) for k in play.actions] if callable(fixed) else [given - fixed]

    given = as_vectors(play.point.variables)
    for name in play.rule.fixed:
        if name in given and any(map(sign, differences(given[name], play.behaviour.scope[name]))):
            return f"the rule fixes {name} at another value"
    return ""


def _bad_shares(play: Play) -> str:
    holds, variables = play.model.holds, play.point.variables
    if holds.mixes and not _is_distribution(play.shares, interior=True):
        return "today's shares are not a probability distribution with no zero"
    has_population_shares = "p" in (play.rule.shares, *play.model.observes.variables) and "p" in variables
    if has_population_shares and not play.point.population and not _is_distribution(variables["p"]):
        whose = "the peers'" if holds.mixes else "today's"
        return f"{whose} shares are not a probability distribution"
    return ""


def _bad_scope(play: Play) -> str:
    behaviour = play.behaviour
    try:
        if behaviour.in_scope():
            return ""
        broken = next((a for a in play.rule.assumptions_in_order if not behaviour.run(a)), "low < high")
    except Undefined as error:
        return f"an assumption is undefined there: {error}"
    return f"it breaks the assumption {broken}"


def _bad_payoffs(play: Play) -> str:
    riskless, seen = play.model.environments.riskless, play.point.observation
    if play.point.worlds and not _is_distribution([world.chance for world in play.point.worlds]):
        return "the probabilities of the worlds are not a distribution"
    arms = {id(arm): arm for arm in play.point.bandit}.values()
    if not all(_is_distribution([chance for _, chance in arm]) for arm in arms):
        return "an action's probabilities are not a distribution"
    if riskless and any(len(arm) > 1 for arm in arms):
        return "the rule is for sure payoffs only"
    forgone = play.point.variables.get(FORGONE, ()) if play.rule.forgone else ()
    for payoff in [*(x for arm in arms for x, _ in arm), *(x for _, x in seen), *forgone]:
        if found := bad_payoff(play, payoff):
            return found
    if riskless and any(a == b and sign(x - y) for (a, x), (b, y) in itertools.combinations(seen, 2)):
        return "with sure payoffs, one action pays one amount"
    return ""


def _bad_company(play: Play) -> str:
    """Why the observation or the population is of the wrong size, or nothing."""
    point, needed = play.point, play.model.observes.size
    if point.observation and len(point.observation) != needed:
        pairs = "pair" if needed == 1 else "pairs"
        return f"an observation of this rule has {needed} (action, payoff) {pairs}"
    if not point.population:
        return ""
    if play.model.holds.mixes:
        return "a learning rule has no population"
    if play.model.observes.means:
        return "a protocol has shares p, and no finite population"
    if len(point.population) < needed:
        return f"a population needs {needed} individuals"
    return ""


def _bad_observation(play: Play) -> str:
    """Why one's own draw does not fit the rest of what is seen, or nothing."""
    source, point = play.model.observes, play.point
    if not point.observation:
        return ""
    action, payoff = point.observation[0]
    if source.forgone and FORGONE not in point.variables:
        return 'an observation needs "payoffs" beside it: what every action paid or would have paid'
    if source.forgone and sign(point.variables[FORGONE][action - 1] - payoff):
        return f'the payoff observed is not that of action {action} in "payoffs"'
    if source.means and not point.bandit:
        return "a protocol sees the mean payoffs, so it needs a bandit"
    if source.means and (sign(play.means[action - 1] - payoff) or not sign(play.shares[action - 1])):
        return "the observation must be of an action in use, and of its mean payoff"
    return ""


def _is_distribution(chances: Sequence[Number], interior: bool = False) -> bool:
    """Whether no chance is negative, or with `interior` zero, and their sum cannot be told from 1."""
    allowed = POSITIVE if interior else NOT_NEGATIVE
    return all(sign(chance) in allowed for chance in chances) and not certain_sign(total(chances) - 1)
