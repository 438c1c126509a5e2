"""For each kind of closed form, some numbers that both the form and the core can work out at a point."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from symlearn.core.definitions import Play
from symlearn.core.point import as_vectors
from symlearn.core.reals import Number, quotient, total
from symlearn.derivation.trial_points import replicator_steps
from symlearn.language.interpreter import Interpreter, Scope
from symlearn.language.syntax import Node
from symlearn.records.derivations import Form
from symlearn.rules.behaviour import Observation

FEW = 3  # actions at which a form in i, j or k is tried


class Trial(NamedTuple):
    """One number, to be worked out in two ways."""

    what: str
    by_core: Callable[[], Number]
    by_form: Callable[[], Number]


def some_payoff(play: Play) -> Number:
    first_arm = play.point.bandit[0]
    payoff, _chance = first_arm[0]
    return payoff


def scope_at(play: Play) -> Scope:
    """The names that a form may read. The rule's own come last, since it may have a parameter called p."""
    of_the_peers = {word: play.point.variables[word] for word in play.rule.distributions - {play.rule.shares}}
    vectors = as_vectors({"pi": tuple(play.means), play.rule.shares: tuple(play.shares), **of_the_peers})
    return vectors | {"E(u)": play.point.mean_over_worlds} | play.behaviour.scope


def _value(form: Form, play: Play, scope: Scope | None = None, /, **names: Number) -> Callable[[], Number]:
    """A function that works out one formula at the point, with values for its letters."""
    assert isinstance(form, Node)
    return lambda: Interpreter({}).compile(form)((scope or scope_at(play)) | names, play.domain)


def _entry(form: Form, *actions: int) -> Form:
    """The formula of a vector or a matrix at these actions. A form that is one formula serves for all of them."""
    for action in actions:
        if not isinstance(form, Node):
            form = form[action - 1]
    return form


def _few(play: Play) -> list[int]:
    """The first actions and the last, `FEW` in all."""
    return list(dict.fromkeys([*play.actions[: FEW - 1], play.point.size]))


def of_motion(
    what: str, form: Form, play: Play, actions: list[int] | None = None, scope: Scope | None = None
) -> Iterator[Trial]:
    """Trials of f(i): at these actions, or else at a few, or at every one that has a formula of its own."""

    def by_core(i: int) -> Number:
        return play.f[i - 1]

    if not actions:
        actions = _few(play) if isinstance(form, Node) else list(play.actions)
    for i in actions:
        yield Trial(what, partial(by_core, i), _value(_entry(form, i), play, scope, i=i))


def of_gain(what: str, form: Form, play: Play) -> Iterator[Trial]:
    yield Trial(what, lambda: play.gain, _value(form, play))


def of_speed(what: str, form: Form, play: Play) -> Iterator[Trial]:
    """The speed times the replicator dynamic is f, at the first action and at the last."""

    def replicator(place: int) -> Number:
        return _value(form, play)() * replicator_steps(play)[place]

    yield Trial(what, lambda: play.f[0], partial(replicator, 0))
    yield Trial(what, lambda: play.f[-1], partial(replicator, -1))


def of_coefficient(matrix: str, form: Form, play: Play) -> Iterator[Trial]:
    """Trials of A or B. By equations (1) and (2) of Proposition 1, after action j pays x,

    σᵢ grows by (1 − σᵢ) (A + B x) if i = j, and otherwise falls by σᵢ (A + B x).
    """
    low, high = play.behaviour.low, play.behaviour.high

    def step(j: int, x: Number, i: int) -> Number:
        """A + B x, from the core's response."""
        share = play.shares[i - 1]
        room = 1 - share if i == j else -share
        return play.domain.divide(_chance_of(i, [(j, x)], play) - share, room)

    def by_core(j: int, i: int) -> Number:
        slope = quotient(step(j, high, i) - step(j, low, i), high - low)
        return slope if matrix == "B" else step(j, low, i) - slope * low

    for j, i in itertools.product(_few(play), repeat=2):
        yield Trial(matrix, partial(by_core, j, i), _value(_entry(form, j, i), play, i=i, j=j))


def of_switching(what: str, form: Form, play: Play) -> Iterator[Trial]:
    def by_core(group: tuple[int, ...]) -> Number:
        """The chance that the first of the group adopts the action of the second."""
        j = group[1]
        return total(chance * _chance_of(j, seen, play) for seen, chance in play.observations(group))

    for group in itertools.permutations(_few(play), play.model.observes.size):
        yield Trial(what, partial(by_core, group), _value(form, play, **_by_letter(group, play)))


def of_rate(what: str, form: Form, play: Play) -> Iterator[Trial]:
    """Theorem 1: the net flow out of action i falls at this rate as the payoff of i rises."""
    low, high, y = play.behaviour.low, play.behaviour.high, some_payoff(play)

    def by_core(group: tuple[int, ...]) -> Number:
        return quotient(_net_outflow(group, low, y, play) - _net_outflow(group, high, y, play), high - low)

    for group in itertools.product(_few(play), repeat=play.model.observes.size):
        i, *others = group
        if i not in others:
            yield Trial(what, partial(by_core, group), _value(form, play, y=y, **_by_letter(group, play)))


def _net_outflow(group: tuple[int, ...], x: Number, y: Number, play: Play) -> Number:
    """How many leave the first member's action, less how many come to it, when she is paid x and the others y."""
    if len(group) == 2:
        i, j = group
        return _chance_of(j, [(i, x), (j, y)], play) - _chance_of(i, [(j, y), (i, x)], play)
    i, j, k = group
    views = [(i, x), (j, y), (k, y)], [(j, y), (i, x), (k, y)], [(k, y), (i, x), (j, y)]  # each sees herself first
    return 1 - total(_chance_of(i, seen, play) for seen in views)


def _chance_of(action: int, seen: Observation, play: Play) -> Number:
    """The probability of an action tomorrow, after this observation."""
    return play.response(seen)[action - 1]


def _by_letter(group: tuple[int, ...], play: Play) -> dict[str, int]:
    """The group's actions, under the letters that a form has for them."""
    return dict(zip(play.model.observes.actions, group, strict=True))
