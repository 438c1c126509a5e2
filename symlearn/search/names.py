"""The names of variables, and the roles that they mark.

The kernel starts the name of an action or of a loop's variable with "#", that of a payoff with "payoff ", that
of a chance with "chance ", and that of a rule's parameter or state with "'". The search and the prover name their
variables to match. Terms are sorted by a digest of their names, so a new name changes the order of the search.
"""

from __future__ import annotations

from symlearn.kernel.terms import Term, variable

_MEMBER, _NAMED_ACTION, _PAYOFF, _CHANCE, _OF_THE_RULE = "#", "#action", "payoff ", "chance ", "'"
HOLE = variable("hole")  # where a template for the law of congruence differs from one side to the other


def action_variable(letter: str) -> Term:
    """The variable that a statement has for the action that a claim calls by this letter."""
    return variable(_MEMBER + letter)


def payoff_variable(letter: str) -> Term:
    return variable(_PAYOFF + letter)


def chance_variable(letter: str) -> Term:
    return variable(_CHANCE + letter)


def own_name(term: Term) -> str:
    """The name of a variable or a function, without the mark of its role."""
    name = str(term.value).removeprefix(_PAYOFF).removeprefix(_CHANCE).lstrip(_OF_THE_RULE + _MEMBER)
    return name.replace(" ", "_")


def named_action(place: int) -> Term:
    """The variable for a world's named action, counted from 1."""
    return variable(f"{_NAMED_ACTION} {place}")


def loop_variable(depth: int) -> Term:
    """The variable for the generic member of a loop, where the outermost loop has depth 1."""
    return variable(f"{_MEMBER}loop {depth}")


def hole(place: int) -> Term:
    """A variable that stands for a part of a term, in a step that is proved once for any parts."""
    return variable(f"part {place}")


def is_member(term: Term) -> bool:
    """Whether it is the variable for an action, or for the member of a loop."""
    return _is_marked(term, _MEMBER)


def is_named_action(term: Term) -> bool:
    return _is_marked(term, _NAMED_ACTION)


def is_payoff(term: Term) -> bool:
    return _is_marked(term, _PAYOFF)


def is_parameter_or_state(term: Term) -> bool:
    return _is_marked(term, _OF_THE_RULE)


def _is_marked(term: Term, mark: str) -> bool:
    return term.op == "variable" and term.value.startswith(mark)
