"""The names of variables, and the roles that they mark.

The search and the prover name their variables as `kernel/reading.py` does. Terms are sorted by a digest of their
names, so a new name changes the order of the search.
"""

from __future__ import annotations

from symlearn.kernel.reading import ACTION, CHANCE, OF_THE_RULE, PAYOFF
from symlearn.kernel.terms import Term, variable

_NAMED_ACTION = f"{ACTION}action"
HOLE = variable("hole")  # where a template for the law of congruence differs from one side to the other


def action_variable(letter: str) -> Term:
    """The variable that a statement has for the action that a claim calls by this letter."""
    return variable(ACTION + letter)


def payoff_variable(letter: str) -> Term:
    return variable(PAYOFF + letter)


def chance_variable(letter: str) -> Term:
    return variable(CHANCE + letter)


def own_name(term: Term) -> str:
    """The name of a variable or a function, without the mark of its role."""
    name = str(term.value).removeprefix(PAYOFF).removeprefix(CHANCE).lstrip(OF_THE_RULE + ACTION)
    return name.replace(" ", "_")


def named_action(place: int) -> Term:
    """The variable for a world's named action, counted from 1."""
    return variable(f"{_NAMED_ACTION} {place}")


def loop_variable(depth: int) -> Term:
    """The variable for the generic member of a loop, where the outermost loop has depth 1."""
    return variable(f"{ACTION}loop {depth}")


def hole(place: int) -> Term:
    """A variable that stands for a part of a term, in a step that is proved once for any parts."""
    return variable(f"part {place}")


def is_member(term: Term) -> bool:
    """Whether it is the variable for an action, or for the member of a loop."""
    return _is_marked(term, ACTION)


def is_named_action(term: Term) -> bool:
    return _is_marked(term, _NAMED_ACTION)


def is_payoff(term: Term) -> bool:
    return _is_marked(term, PAYOFF)


def is_parameter_or_state(term: Term) -> bool:
    return _is_marked(term, OF_THE_RULE)


def _is_marked(term: Term, mark: str) -> bool:
    return term.op == "variable" and term.value.startswith(mark)
