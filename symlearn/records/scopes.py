"""Says in one line what a verdict covers: the numbers of actions, the payoffs and the assumptions."""

from collections.abc import Sequence

from symlearn.language.syntax import Node
from symlearn.rules.pairs import common_assumptions, own_assumptions
from symlearn.rules.rule import Rule

SEPARATOR = " · "
_LONGEST_STATE = 6  # entries of a pinned sigma that are written out
_ROOM_FOR_ASSUMPTIONS = 100  # characters


def ranges_text(sizes: tuple[int, ...]) -> str:
    """Writes the ascending numbers 2, 3, 4, 7 as "2 to 4, 7"."""
    starts = [n for n in sizes if n - 1 not in sizes]
    ends = [n for n in sizes if n + 1 not in sizes]
    runs = zip(starts, ends, strict=True)
    return ", ".join(str(start) if start == end else f"{start} to {end}" for start, end in runs)


def scope_text(rule: Rule) -> str:
    """What a verdict on the rule covers."""
    return _joined(_scope_parts(rule, rule.assumptions))


def comparison_scope_text(first: Rule, second: Rule) -> str:
    """What a verdict on two rules on common ground covers: the points that are in the scope of both."""
    parts = _scope_parts(first, common_assumptions(first))
    for place, rule in (("first", first), ("second", second)):
        parts += [f"{assumption} in the {place} rule" for assumption in own_assumptions(rule)]
    if first.model.holds.chosen:
        parts.append("both rules give every action a positive probability")
    return _joined(parts)


def _scope_parts(rule: Rule, assumptions: Sequence[Node]) -> list[str]:
    on_size = [str(assumption) for assumption in assumptions if rule.reads(assumption) == {"n"}]
    others = [str(assumption) for assumption in assumptions if rule.reads(assumption) != {"n"}]
    parts = [_sizes(rule, on_size), rule.model.environments.phrase.format(*rule.payoffs)]
    if pinned := rule.model.holds.pinned:
        parts.append(_pinned_state(pinned))
    parts += [f"{name} = {value}" for name, value in rule.values.items()]
    return parts + _abridged(others)


def _sizes(rule: Rule, conditions: Sequence[str]) -> str:
    if rule.actions:
        return f"{rule.actions} actions"
    if conditions:
        return f"every n with {', '.join(conditions)}"
    return "every n ≥ 2"


def _pinned_state(sigma: Sequence[Node]) -> str:
    if len(sigma) > _LONGEST_STATE:
        return "one pinned state"
    return f"sigma = ({', '.join(map(str, sigma))})"


def _abridged(assumptions: Sequence[str]) -> list[str]:
    """As many of the assumptions as there is room for, and then a count of the rest."""
    shown: list[str] = []
    for assumption in assumptions:
        if sum(map(len, shown)) + len(assumption) > _ROOM_FOR_ASSUMPTIONS:
            rest = len(assumptions) - len(shown)
            noun = "assumptions" if rest > 1 else "assumption"
            return [*shown, f"{rest} more {noun}" if shown else f"{rest} {noun}"]
        shown.append(assumption)
    return shown


def _joined(parts: Sequence[str]) -> str:
    return SEPARATOR.join(parts).replace(">=", "≥").replace("<=", "≤").replace("!=", "≠")
