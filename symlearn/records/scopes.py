"""Says in one line what a verdict covers: the numbers of actions, the payoffs and the assumptions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symlearn.language.syntax import Node
from symlearn.rules.pairs import common_assumptions, own_assumptions
from symlearn.rules.rule import Rule

_LONGEST_STATE = 6  # entries of a pinned sigma that are written out
_ROOM_FOR_ASSUMPTIONS = 100  # characters


@dataclass(frozen=True)
class PayoffRange:
    phrase: str
    low: Node
    high: Node

    def __str__(self) -> str:
        return f"{self.phrase} [{self.low}, {self.high}]"


@dataclass(frozen=True)
class SetParameter:
    name: str
    value: Node

    def __str__(self) -> str:
        return f"{self.name} = {self.value}"


@dataclass(frozen=True)
class OwnAssumption:
    """An assumption of just one of two rules that are compared."""

    formula: Node
    whose: str  # "first" or "second"

    def __str__(self) -> str:
        return f"{self.formula} in the {self.whose} rule"


ScopePart = str | Node | PayoffRange | SetParameter | OwnAssumption  # text is words, and a node is an assumption


class ScopeLine(str):
    """A line such as "every n ≥ 2 · payoffs in [0, 1]". To users it is text. A renderer can also read its `parts`."""

    parts: tuple[ScopePart, ...]

    @staticmethod
    def of(parts: Sequence[ScopePart]) -> ScopeLine:
        line = ScopeLine(_with_signs(" · ".join(map(str, parts))))
        line.parts = tuple(parts)
        return line

    def to_json(self) -> str:
        return str(self)


def ranges(numbers: Sequence[int]) -> list[str]:
    """Writes the ascending numbers 2, 3, 4, 7 as "2 to 4" and "7"."""
    starts = [n for n in numbers if n - 1 not in numbers]
    ends = [n for n in numbers if n + 1 not in numbers]
    return [str(start) if start == end else f"{start} to {end}" for start, end in zip(starts, ends, strict=True)]


def ranges_text(sizes: Sequence[int]) -> str:
    return ", ".join(ranges(sizes))


def scope_text(rule: Rule) -> ScopeLine:
    """What a verdict on the rule covers."""
    return ScopeLine.of(_scope_parts(rule, rule.assumptions))


def comparison_scope_text(first: Rule, second: Rule) -> ScopeLine:
    """What a verdict on two rules on common ground covers: the points that are in the scope of both."""
    parts = _scope_parts(first, common_assumptions(first))
    for place, rule in (("first", first), ("second", second)):
        parts += [OwnAssumption(assumption, place) for assumption in own_assumptions(rule)]
    if first.model.holds.chosen:
        parts.append("both rules give every action a positive probability")
    return ScopeLine.of(parts)


def ruleless_scope_text(idle: Rule, has_actions: bool, has_payoffs: bool) -> ScopeLine:
    """What a verdict on a claim about no rule covers. Actions and payoffs come into it only if it speaks of them."""
    sizes, payoffs, *rest = _scope_parts(idle, idle.assumptions)
    parts = [part for part, matters in ((sizes, has_actions), (payoffs, has_payoffs)) if matters]
    return ScopeLine.of([*parts, *rest] or ["all real numbers"])


def _scope_parts(rule: Rule, assumptions: Sequence[Node]) -> list[ScopePart]:
    on_size = [str(assumption) for assumption in assumptions if rule.reads(assumption) == {"n"}]
    others = [assumption for assumption in assumptions if rule.reads(assumption) != {"n"}]
    parts = [_sizes(rule, on_size), _payoffs(rule)]
    if rule.forgone and not rule.model.environments.riskless:
        parts.append("any correlation")
    if rule.distributions != {rule.shares}:
        parts.append("any shares p of the peers")
    if pinned := rule.model.holds.pinned:
        parts.append(_pinned_state(pinned))
    parts += [SetParameter(name, value) for name, value in rule.values.items()]
    return parts + _abridged(others)


def _payoffs(rule: Rule) -> ScopePart:
    environments = rule.model.environments
    low, high = rule.payoffs
    if not environments.bounded:
        return environments.phrase
    if environments.ends_only:
        return f"{environments.phrase} {low} or {high}"
    return PayoffRange(environments.phrase, low, high)


def _sizes(rule: Rule, conditions: Sequence[str]) -> str:
    if rule.actions:
        return f"{rule.actions} actions"
    if conditions:
        return _with_signs(f"every n with {', '.join(conditions)}")
    return "every n ≥ 2"


def _pinned_state(sigma: Sequence[Node]) -> str:
    if len(sigma) > _LONGEST_STATE:
        return "one pinned state"
    return f"sigma = ({', '.join(map(str, sigma))})"


def _abridged(assumptions: Sequence[Node]) -> list[ScopePart]:
    """As many of the assumptions as there is room for, and then a count of the rest."""
    shown: list[ScopePart] = []
    length = 0
    for assumption in assumptions:
        length += len(str(assumption))
        if length > _ROOM_FOR_ASSUMPTIONS:
            rest = len(assumptions) - len(shown)
            noun = "assumptions" if rest > 1 else "assumption"
            return [*shown, f"{rest} more {noun}" if shown else f"{rest} {noun}"]
        shown.append(assumption)
    return shown


def _with_signs(text: str) -> str:
    return text.replace(">=", "≥").replace("<=", "≤").replace("!=", "≠")
