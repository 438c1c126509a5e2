"""Compares closed forms with the core at exact points, before they are shown. A difference is our own mistake.

A *play* is the core's view of the rule at one point with a bandit (see `trial_points`). At each play, each form gives
a few *trials*: numbers that the form and the core work out in their own ways (see `trials`).
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symlearn.core.coverage import objection
from symlearn.core.definitions import Play
from symlearn.core.point import World, arm_of, as_vectors, sure, to_case
from symlearn.core.reals import Number
from symlearn.derivation import trials
from symlearn.derivation.quantities import motion_heading
from symlearn.derivation.trial_points import LARGE_GROUP, NO_VALUE, TrialPoints, differ
from symlearn.derivation.trials import FEW, Trial
from symlearn.errors import InternalError
from symlearn.language.interpreter import Undefined
from symlearn.language.syntax import LOOPS, Node
from symlearn.prover.strategy import Prover
from symlearn.records.derivations import Derivation, Form
from symlearn.records.results import Verdict

MOST_OPERATIONS = 30_000  # to work out one form once, at more than `FEW` actions or for a large group
MOST_FOR_ONE_PLAY = 300_000  # where a large group's form would otherwise be tried nowhere
PayoffTable = Mapping[tuple[int, int], Number]  # of a game, by a player's own action and her opponent's


class CrossCheck:
    """Checks the derivations of one rule. A form that has passed is not tried again."""

    def __init__(self, prover: Prover) -> None:
        self.prover, self.points = prover, TrialPoints(prover)
        self.plays = list(self.points.plays())
        self.passed: set[tuple[str, Form]] = set()

    def checked(self, derivation: Derivation) -> Derivation:
        """Returns the derivation, or raises `InternalError` if a form or a line of its steps disagrees."""
        lines = [(heading, line.formula) for heading, chain in derivation.steps.items() for line in chain]
        is_valid = derivation.valid == Verdict.PROVED
        for key, form in [*derivation.forms.items(), *lines]:
            if (key, form) in self.passed:
                continue
            for play in _affordable(form, self._plays(key, derivation)):
                for trial in self._trials(key, form, derivation, play):
                    _compare(trial, play, must_be_defined=is_valid)
            self.passed.add((key, form))
        return derivation

    def _plays(self, key: str, derivation: Derivation) -> list[Play]:
        """A form for a finite population needs points of its own, with every action that the population plays."""
        if key != "population_eip":
            return self.plays
        plays = self.points.plays(least=max(2, *derivation.population))
        return [Play(play.rule, replace(play.point, population=derivation.population)) for play in plays]

    def _trials(self, key: str, form: Form, derivation: Derivation, play: Play) -> Iterator[Trial]:
        match key:
            case "f" | "f(i)":
                return trials.of_motion(key, form, play)
            case "g" | "eip" | "population_eip":
                return trials.of_gain(key, form, play)
            case "speed":
                return trials.of_speed(key, form, play)
            case "A" | "B":
                return trials.of_coefficient(key, form, play)
            case "switching":
                return trials.of_switching(key, form, play)
            case "rate":
                return trials.of_rate(key, form, play)
            case "game":
                return self._game(form, derivation, play)
        actions = {motion_heading(action): action for action in play.actions}  # any other key is one of these
        return trials.of_motion(key, form, play, actions=[actions[key]])

    def _game(self, forms: Form, derivation: Derivation, play: Play) -> Iterator[Trial]:
        """Each population faces the bandit that the other's shares make of its own payoffs."""
        assert not isinstance(forms, Node)
        first_form, second_form = forms
        second_shares, first_payoff, second_payoff = derivation.game_names
        with suppress(*NO_VALUE):
            second = self._second_population(play)
            first_table, second_table = self._payoff_table(play), self._payoff_table(play)
            scope = trials.scope_at(play) | as_vectors({second_shares: tuple(second.shares)})
            scope |= {new: trials.scope_at(second)[old] for old, new in derivation.game_state.items()}
            scope |= {first_payoff: partial(_entry, first_table), second_payoff: partial(_entry, second_table)}
            yield from trials.of_motion("f in the game", first_form, _facing(play, second, first_table), scope=scope)
            yield from trials.of_motion("f in the game", second_form, _facing(second, play, second_table), scope=scope)

    def _second_population(self, play: Play) -> Play:
        """The same parameters with the state of the first point of this size, if the assumptions allow that."""
        rule = play.rule
        donor = next(other.point for other in self.plays if other.point.size == play.point.size)
        state = {word: value for word, value in donor.variables.items() if word in (*rule.state, *rule.distributions)}
        second = Play(rule, replace(play.point, variables={**play.point.variables, **state}))
        return play if objection(second) else second

    def _payoff_table(self, play: Play) -> PayoffTable:
        """Each row repeats a few payoffs, so that the core's work does not grow with the other's actions."""
        rows = {i: [self.points.payoff(play) for _ in range(FEW)] for i in play.actions}
        counts = {i: len(play.point.bandit[i - 1]) if self.points.is_large_group else FEW for i in play.actions}
        return {(i, k): rows[i][k % counts[i]] for i in play.actions for k in play.actions}


def checked_drift(prover: Prover, drift: Node) -> Node:
    """Returns a form of f(i) for when every action pays x for sure, unless it disagrees with the core."""
    for play in TrialPoints(prover).plays():
        x = trials.some_payoff(play)
        level = Play(play.rule, replace(play.point, bandit=(sure(x),) * play.point.size))
        for trial in trials.of_motion("the drift", drift, level, scope=trials.scope_at(level) | {"x": x}):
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


def _affordable(form: Form, plays: list[Play]) -> list[Play]:
    """The plays at which the form is worked out soon enough."""
    if all(play.model.observes.size < LARGE_GROUP for play in plays):
        return [play for play in plays if play.point.size <= FEW or _operations(form, play) <= MOST_OPERATIONS]
    costs = {play: _operations(form, play) for play in plays}
    most = min(max(MOST_OPERATIONS, min(costs.values())), MOST_FOR_ONE_PLAY)
    return [play for play in plays if costs[play] <= most]


def _operations(form: Form, play: Play) -> float:
    """About this many go into one entry of a form."""
    size = play.point.size
    repeats: dict[str, float] = dict.fromkeys(LOOPS, size)
    repeats |= {"mean": sum(map(len, play.point.bandit)) / size, "worlds": len(play.point.worlds) or 1}

    def count(part: Form) -> float:
        if not isinstance(part, Node):
            return max(map(count, part))
        return 1 + repeats.get(part.op, 1) * sum(map(count, part.args))

    return count(form)


def _facing(own: Play, other: Play, table: PayoffTable) -> Play:
    """`own` in the bandit where action i pays table[i, k] as often as the other population plays k."""
    if own.model.observes.forgone:  # all her actions meet one opponent
        worlds = (World(other.shares[k - 1], tuple(table[i, k] for i in own.actions)) for k in own.actions)
        return Play(own.rule, own.point.in_worlds(worlds))
    bandit = []
    for i in own.actions:
        outcomes = [(table[i, k], other.shares[k - 1]) for k in own.actions]
        bandit.append(arm_of(*outcomes))
    return Play(own.rule, replace(own.point, bandit=tuple(bandit)))


def _entry(table: PayoffTable, own: int, other: int) -> Number:
    return table[own, other]
