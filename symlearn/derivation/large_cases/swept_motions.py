"""Works out f with one sweep for each draw, where the definition has one term for each pair. The rule must be valid.

This needs a rule that is a polynomial on each of a few stretches; see `sweeping`.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from symlearn.core.deciding import is_rational
from symlearn.core.definitions import Play
from symlearn.core.reals import Number
from symlearn.derivation.large_cases.members import Piece, TooIntricate
from symlearn.derivation.large_cases.sweeping import NO_SWEEP, Generic, Sweeping
from symlearn.language.interpreter import Value, Vector
from symlearn.rules.behaviour import Behaviour


def swept(play: Play, draws: Sequence[tuple[int, Number]]) -> tuple[Sweeping, Behaviour]:
    """A domain that sweeps these draws, and the play's rule in it."""
    variables = dict(play.point.variables)
    if play.model.observes.means:
        variables["pi"] = tuple(play.means)
    vectors = {word: value for word, value in variables.items() if isinstance(value, tuple)}
    numbers = [number for value in variables.values() for number in (value if isinstance(value, tuple) else [value])]
    numbers += [number for arm in play.point.bandit for outcome in arm for number in outcome]
    is_listed = play.model.holds.pinned or any(part.rows for part in play.model.response.parts.values())
    if is_listed or not all(map(is_rational, numbers)):
        raise TooIntricate
    domain = Sweeping(play.point.size, vectors, draws)
    return domain, Behaviour(play.rule, domain, variables | domain.vectors())


def f_by_sweeps(play: Play) -> list[Number] | None:
    """For a protocol, or a learner with no peers. None for any other, or where sweeps do not serve."""
    if play.model.observes.peers:
        return None
    with suppress(*NO_SWEEP):
        if play.model.observes.means:
            return _of_a_protocol(play)
        return play.f_over_worlds(_of_a_learner)
    return None


def _over_the_actions(play: Play) -> tuple[Sweeping, Behaviour]:
    return swept(play, [(action, 0) for action in play.actions])


def _of_a_learner(play: Play) -> list[Number]:
    """After each observation, one sweep gives the probabilities of all the actions that she did not play."""
    domain, behaviour = _over_the_actions(play)
    after_playing_it: list[Number] = [0] * play.point.size
    pieces: list[Piece] = []
    for seen, chance in play.outcomes():
        ((played, _),) = seen
        domain.apart = played
        response = behaviour.after(seen)["sigma"]
        after_playing_it[played - 1] += chance * response(played)
        pieces += domain.pieces(partial(_weighted, chance, response))
    after_another = domain.draws.added_up(pieces)
    return [own + other - today for own, other, today in zip(after_playing_it, after_another, play.shares, strict=True)]


def _weighted(chance: Number, response: Vector, other: Generic) -> Value:
    return chance * response(other.action)


def _of_a_protocol(play: Play) -> list[Number]:
    """For each action, one sweep gives the rates from it to all the others, and one gives those from them to it."""
    domain, behaviour = _over_the_actions(play)
    rate, share = behaviour.parts["rate"], domain.vectors()[play.rule.shares]

    def flow(origin: Value, target: Value) -> Value:
        return share(origin) * rate(origin, target)

    def net_inflows(action: int) -> list[Piece]:
        domain.apart = action
        inflows = domain.pieces(lambda other: flow(action, other.action)) if play.shares[action - 1] else []
        return inflows + domain.pieces(lambda other: -flow(other.action, action))

    return domain.draws.added_up(piece for action in play.actions for piece in net_inflows(action))
