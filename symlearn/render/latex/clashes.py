"""Finds the rule's names that are spelt like one of our functions, for a result that is shown without its rule.

If the rule has a parameter L, then our response L must get a tilde. A result does not know its rule, so the rule's
names are read off the explanations, in which each of ours has `OURS` before it.
"""

from collections.abc import Iterator, Sequence

from symlearn.language.syntax import Node
from symlearn.records.steps import Step
from symlearn.render.latex.notation import claims_of

_RATE = "rho"  # the letter in which a protocol's rate is printed


def clashing_names(steps: Sequence[Step]) -> list[str]:
    return sorted(_her_names(steps) & _our_functions(steps))


def _her_names(steps: Sequence[Step]) -> set[str]:
    found = {part.value for part in _in_explanations(steps) if part.op in ("name", "index", "call")}
    found -= {head.value for step in steps if step.by_user for head, _ in step.notation}  # her claim's, not her rule's
    if any(node.value == _RATE and node.op != "call" for node in claims_of(steps)):
        found.add(_RATE)
    return found


def _in_explanations(steps: Sequence[Step]) -> Iterator[Node]:
    for step in steps:
        for whole in step.explanation.deductions if step.explanation else ():
            for deduction in whole.walk():
                yield from (part for side in deduction.sides for part in side.walk())


def _our_functions(steps: Sequence[Step]) -> set[str]:
    """Those of our words and abbreviations that the claims call, and a protocol's rate."""
    words = {word for step in steps for word in step.words}
    words |= {head.value for step in steps for head, _ in step.notation}
    called = {node.value for node in claims_of(steps) if node.op == "call" and node.value in words}
    is_a_protocol = any(step.observes.means for step in steps)
    return called | {_RATE} if is_a_protocol else called
