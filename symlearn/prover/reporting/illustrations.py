"""What a reader is shown in place of a generated claim, which is too long to read."""

from dataclasses import dataclass

from symlearn.language.syntax import TRUE, Node
from symlearn.prover.obligation import Obligation
from symlearn.records.steps import SquarePart


@dataclass(frozen=True)
class Illustration:
    """A quantity in the obligation's notation, for the cases in which `when` holds. It has no part in the proof."""

    name: str | SquarePart
    quantity: Node
    when: Node = TRUE


@dataclass(frozen=True, eq=False)
class Illustrated(Obligation):
    """An obligation whose cases are described by other quantities than its claim."""

    illustrations: tuple[Illustration, ...] = ()
    weights: tuple[Node, ...] = ()  # those that an elimination starts from, each written as flows / 2
    is_strict: bool = True  # its pivots are positive, and not merely not negative
