"""Has Lean work out, at one point, that the assumptions hold and that a property fails.

Lean does that with rationals, and where the rule has exp, log or roots, with intervals. Those cannot show a tie.
"""

from __future__ import annotations

from collections import Counter

from flint import fmpq

from symlearn.core.definitions import Play
from symlearn.core.point import Point
from symlearn.core.properties import Failure
from symlearn.core.reals import Number, sign
from symlearn.core.replay import refutes
from symlearn.kernel.reading import OF_THE_RULE
from symlearn.lean import Unexportable, data
from symlearn.lean.names import quoted
from symlearn.lean.rule_text import RuleText


def setting_at(rule: RuleText, point: Point) -> str:
    """The point's parameters and state, as a `Setting`."""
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


def refuse_ties(rule: RuleText, claim: str, point: Point) -> None:
    """Raises where the counterexample needs two irrational numbers to be equal."""
    if not rule.has_irrationals:
        return
    play = Play(rule.rule, point)
    # With one action in use, each flow has a factor that is exactly 0, or there is a motion.
    at_rest = claim == "nash_stationary" and sum(map(sign, play.shares)) > 1 and not any(map(sign, play.f))
    if at_rest or refutes([rule.rule], claim, point) is not Failure.STRICT:
        raise Unexportable("its counterexample is an exact tie, which intervals around irrational numbers cannot show")
