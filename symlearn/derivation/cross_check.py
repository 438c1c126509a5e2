"""Compares closed forms with the core at exact points, before they are shown. A difference is our own mistake."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symlearn.core.definitions import Play
from symlearn.core.point import arm_of, as_vectors, sure, to_case
from symlearn.core.reals import Number, quotient, total
from symlearn.derivation.trial_points import NO_VALUE, TrialPoints, differ, replicator_steps
from symlearn.errors import InternalError
from symlearn.language.interpreter import Interpreter, Scope, Undefined
from symlearn.language.syntax import LOOPS, Node
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Derivation, Form
from symlearn.records.results import Verdict

FEW = 3  # actions at which a form in i, j or k is tried
MOST_STEPS = 30_000  # to work out one form once, at more actions than that


class Trial(NamedTuple):
    """One number, to be worked out in two ways."""

    what: str
    by_core: Callable[[], Number]
    by_form: Callable[[], Number]


class CrossCheck:
    """Checks the derivations of one rule. A form that has passed is not tried again."""

    def __init__(self, prover: Prover) -> None:
        self.prover, self.points = prover, TrialPoints(prover)
        self.plays = list(self.points.plays())
        self.passed: set[tuple[str, Form]] = set()

    def checked(self, derivation: Derivation) -> Derivation:
        """Returns the derivation, or raises `InternalError` if a form or a line of its steps disagrees."""
        lines = [(label, line.formula) for label, chain in derivation.steps.items() for line in chain]
        is_valid = derivation.valid == Verdict.PROVED
        for key, form in [*derivation.forms.items(), *lines]:
            if (key, form) in self.passed:
                continue
            for play in filter(partial(_is_affordable, form), self._plays(key, derivation)):
                for trial in self._trials(key, form, derivation, play):
                    _compare(trial, play, must_be_defined=is_valid)
            self.passed.add((key, form))
        return derivation

    def _plays(self, key: str, derivation: Derivation) -> list[Play]:
        if key != "population_eip":
            return self.plays
        plays = self.points.plays(least=max(2, *derivation.population))
        return [Play(play.rule, replace(play.point, population=derivation.population)) for play in plays]

    def _trials(self, key: str, form: Form, derivation: Derivation, play: Play) -> Iterator[Trial]:
        match key:
            case "f" | "f(i)":
                return _motion(key, form, play)
            case "g" | "eip" | "population_eip":
                return _gain(key, form, play)
            case "speed":
                return _speed(key, form, play)
            case "A" | "B":
                return _coefficient(key, form, play)
            case "switching":
                return _switching(key, form, play)
            case "rate":
                return _rate(key, form, play)
            case "game":
                return self._game(form, derivation, play)
        action = int(key.removeprefix("f(").removesuffix(")"))  # any other key heads the steps of one action, as f(3)
        return _motion(key, form, play, actions=[action])

    def _game(self, forms: Form, derivation: Derivation, play: Play) -> Iterator[Trial]:
        """Each population faces the bandit that the other's shares make of its own payoffs."""
        assert not isinstance(forms, Node)
        second_shares, *payoffs = derivation.game_names
        with suppress(*NO_VALUE):
            second = self._second_population(play)
            tables = [self._payoff_table(play) for _ in payoffs]
            scope = _scope(play) | as_vectors({second_shares: tuple(second.shares)})
            scope |= {new: second.behaviour.scope[old] for old, new in derivation.game_state.items()}
            scope |= {word: partial(_entry, table) for word, table in zip(payoffs, tables, strict=True)}
            for own, other, table, form in zip((play, second), (second, play), tables, forms, strict=True):
                rows = ([(table[i, k], other.shares[k - 1]) for k in play.actions] for i in play.actions)
                in_game = Play(play.rule, replace(own.point, bandit=tuple(arm_of(*row) for row in rows)))
                yield from _motion("f in the game", form, in_game, scope=scope)

    def _second_population(self, play: Play) -> Play:
        """The same parameters with the state of the first point of this size, if the assumptions allow that."""
        rule = play.rule
        donor = next(other.point for other in self.plays if other.point.size == play.point.size)
        state = {word: value for word, value in donor.variables.items() if word in (*rule.state, rule.shares)}
        second = Play(rule, replace(play.point, variables={**play.point.variables, **state}))
        return play if second.objection() else second

    def _payoff_table(self, play: Play) -> dict[tuple[int, int], Number]:
        """Each row repeats a few payoffs, so that the core's work does not grow with the other's actions."""
        rows = {i: [self.points.payoff(play) for _ in range(FEW)] for i in play.actions}
        return {(i, k): rows[i][k % FEW] for i in play.actions for k in play.actions}


def checked_drift(prover: Prover, drift: Node) -> Node:
    """Returns a form of f(i) for when every action pays x for sure, unless it disagrees with the core."""
    for play in TrialPoints(prover).plays():
        x = _some_payoff(play)
        level = Play(play.rule, replace(play.point, bandit=(sure(x),) * play.point.size))
        for trial in _motion("the drift", drift, level, scope=_scope(level) | {"x": x}):
            _compare(trial, level, must_be_defined=False)
    return drift


def _compare(trial: Trial, play: Play, must_be_defined: bool) -> None:
    """Raises `InternalError` if the two values certainly differ.

    The form of a rule that is not valid may have a pole at an observation that this bandit never gives.
    """
    what, by_core, by_form = trial
    with suppress(*NO_VALUE):
        expected = by_core()
        try:
            is_wrong = differ(by_form(), expected)
        except Undefined:
            is_wrong = must_be_defined
        if is_wrong:
            case = to_case(play.rule, play.point).to_json()
            raise InternalError(f"the closed form of {what} disagrees with the definition at {case}")


def _is_affordable(form: Form, play: Play) -> bool:
    return play.point.size <= FEW or _steps(form, play.point.size) <= MOST_STEPS


def _steps(form: Form, size: int) -> int:
    """At most this many go into one entry of a form. An action of a trial bandit has two payoffs."""
    if not isinstance(form, Node):
        return max(_steps(part, size) for part in form)
    repeats = 1
    if form.op in LOOPS:
        repeats = size
    elif form.op == "mean":
        repeats = 2
    return 1 + repeats * sum(_steps(arg, size) for arg in form.args)


def _some_payoff(play: Play) -> Number:
    payoff, _chance = play.point.bandit[0][0]
    return payoff


def _entry(table: Mapping[tuple[int, int], Number], own: int, other: int) -> Number:
    return table[own, other]


def _scope(play: Play) -> Scope:
    """The names that a form may read. The rule's own come last, since it may have a parameter called p."""
    return as_vectors({"pi": tuple(play.means), play.rule.shares: tuple(play.shares)}) | play.behaviour.scope


def _value(form: Form, play: Play, scope: Scope | None = None, /, **names: Number) -> Callable[[], Number]:
    """A function that works out one formula at the point, with values for its letters."""
    assert isinstance(form, Node)
    return lambda: Interpreter({}).compile(form)((scope or _scope(play)) | names, play.domain)


def _few(play: Play) -> list[int]:
    """The first actions and the last, `FEW` in all."""
    return list(dict.fromkeys([*play.actions[: FEW - 1], play.point.size]))


def _motion(
    what: str, form: Form, play: Play, actions: list[int] | None = None, scope: Scope | None = None
) -> Iterator[Trial]:
    def by_core(i: int) -> Number:
        return play.f[i - 1]

    if not actions:
        actions = _few(play) if isinstance(form, Node) else list(play.actions)
    for i in actions:
        formula = form if isinstance(form, Node) else form[i - 1]
        yield Trial(what, partial(by_core, i), _value(formula, play, scope, i=i))


def _gain(what: str, form: Form, play: Play) -> Iterator[Trial]:
    yield Trial(what, lambda: play.gain, _value(form, play))


def _speed(what: str, form: Form, play: Play) -> Iterator[Trial]:
    def replicator(place: int) -> Number:
        return _value(form, play)() * replicator_steps(play)[place]

    yield Trial(what, lambda: play.f[0], partial(replicator, 0))
    yield Trial(what, lambda: play.f[-1], partial(replicator, -1))


def _coefficient(matrix: str, form: Form, play: Play) -> Iterator[Trial]:
    """A + B x is the step of equations (1) and (2) of Proposition 1."""
    low, high = play.behaviour.low, play.behaviour.high

    def step(j: int, x: Number, i: int) -> Number:
        share = play.shares[i - 1]
        return play.domain.divide(play.response([(j, x)])[i - 1] - share, 1 - share if i == j else -share)

    def by_core(j: int, i: int) -> Number:
        slope = quotient(step(j, high, i) - step(j, low, i), high - low)
        return slope if matrix == "B" else step(j, low, i) - slope * low

    for j, i in itertools.product(_few(play), repeat=2):
        entry = form if isinstance(form, Node) else form[j - 1][i - 1]  # type: ignore[index]
        yield Trial(matrix, partial(by_core, j, i), _value(entry, play, i=i, j=j))


def _switching(what: str, form: Form, play: Play) -> Iterator[Trial]:
    def by_core(group: tuple[int, ...]) -> Number:
        return total(chance * play.response(seen)[group[1] - 1] for seen, chance in play.observations(group))

    for group in itertools.permutations(_few(play), play.model.observes.size):
        yield Trial(
            what,
            partial(by_core, group),
            _value(form, play, **dict(zip(play.model.observes.actions, group, strict=True))),
        )


def _rate(what: str, form: Form, play: Play) -> Iterator[Trial]:
    """Theorem 1: the net flow out of action i falls at this rate as the payoff of i rises."""
    low, high, y = play.behaviour.low, play.behaviour.high, _some_payoff(play)

    def outflow(group: tuple[int, ...], x: Number) -> Number:
        own, *rest = (group[0], x), *((action, y) for action in group[1:])
        if len(group) == 2:
            return play.response([own, *rest])[group[1] - 1] - play.response([*rest, own])[group[0] - 1]
        views = [own, *rest], [rest[0], own, rest[1]], [rest[1], own, rest[0]]
        return 1 - total(play.response(seen)[group[0] - 1] for seen in views)

    def by_core(group: tuple[int, ...]) -> Number:
        return quotient(outflow(group, low) - outflow(group, high), high - low)

    for group in itertools.product(_few(play), repeat=play.model.observes.size):
        if group[0] not in group[1:]:
            yield Trial(
                what,
                partial(by_core, group),
                _value(form, play, y=y, **dict(zip(play.model.observes.actions, group, strict=True))),
            )
