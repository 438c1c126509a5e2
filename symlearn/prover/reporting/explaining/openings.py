"""The depths to which the rule is put into a claim. An argument is sought at the shallowest first."""

from collections.abc import Callable, Iterator
from functools import partial

from symlearn.language.syntax import TRUE, Node
from symlearn.prover.reporting.explaining.settling import settled
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.splitting import outside_loops

Opening = Callable[[Node], Node]


def openings(situation: Situation) -> Iterator[Opening]:
    for opening in (_with_names_kept, with_definitions_opened, _with_state_opened):
        yield partial(opening, situation)


def _with_names_kept(situation: Situation, node: Node) -> Node:
    """The author's definitions stay under their names, unless one is a total that the formula also adds up itself.

    Algebra would take such a name and its sum for two things, and cancel neither against the other.
    """
    found = settled(situation, situation.draft.unfolding.unfolded(node))
    bodies = (situation.opened(part, state=False) for part in found.walk() if situation.draft.unfolding.is_kept(part))
    totals = {situation.algebra.key(body, True) for body in bodies if body.op == "sum"}
    sums = [part.with_args([part.args[0], TRUE]) for part in outside_loops(found) if part.op == "sum"]
    if totals and any(situation.algebra.key(each, True) in totals for each in sums):
        return with_definitions_opened(situation, node)
    return found


def with_definitions_opened(situation: Situation, node: Node) -> Node:
    return settled(situation, situation.opened(situation.draft.unfolding.unfolded(node), state=False))


def _with_state_opened(situation: Situation, node: Node) -> Node:
    """So are her updates, and her choice of σ."""
    return settled(situation, situation.opened(situation.draft.unfolding.unfolded(node), state=True))
