"""The setting of a point, such as a counterexample, in which Lean is to work a statement out."""

from __future__ import annotations

from collections import Counter

from flint import fmpq

from symlearn.core.definitions import Play
from symlearn.core.point import Point
from symlearn.core.reals import Number
from symlearn.kernel.reading import OF_THE_RULE
from symlearn.lean import data
from symlearn.lean.names import quoted
from symlearn.lean.rule_text import RuleText
from symlearn.lean.ties import refuse_tied_assumptions


def setting_at(rule: RuleText, point: Point) -> str:
    """The point's parameters and state, as a `Setting`."""
    refuse_tied_assumptions(rule, point)
    fields = [f"n := {point.size}"]
    for known_as, name in rule.names.fields.items():
        value = _value_of(known_as, rule, point)
        fields.append(f"{quoted(name)} := {data.vector(value) if isinstance(value, tuple) else data.rational(value)}")
    return f"{{ {', '.join(fields)} }}"


def _value_of(known_as: str, rule: RuleText, point: Point) -> Number | tuple[Number, ...]:
    """A point may leave out the peers' shares, or the means. Then any will do, and these are in scope."""
    if known_as == "pi":
        play = Play(rule.rule, point)
        return tuple(play.means) if point.bandit else (play.behaviour.low,) * point.size
    if known_as == "p" and "p" not in point.variables:
        players = Counter(point.population or range(1, point.size + 1))
        return tuple(fmpq(players[action], players.total()) for action in range(1, point.size + 1))
    return point.variables[known_as.removeprefix(OF_THE_RULE)]
