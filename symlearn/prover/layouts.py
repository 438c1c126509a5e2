"""The shape of a symbolic world, and which ones together cover a range of numbers of actions."""

from collections.abc import Iterator
from dataclasses import dataclass

from symlearn.language.syntax import Node
from symlearn.prover.obligation import Obligation
from symlearn.prover.theory import Theory

MAX_LABELS = 8
MAX_UNROLLED = 12


@dataclass(frozen=True)
class Layout:
    """Actions 1 to `labels`, then `generics` more whose labels are open, among `least` to `most` in all."""

    labels: int
    generics: int
    least: int
    most: int | None
    distinct: int | None = None  # if given, all actions after this many share one state
    unrolled: bool = False  # every action is named for its own sake, and a claim may use any few of them
    thorough: bool = False  # ask the solver for the sign of each sum's generic term
    folded: bool = False  # `abs`, `max` and `min` are atoms, and do not branch
    rescaled: bool = True  # write payoffs as low + (high − low) u where the range is symbolic

    @property
    def named(self) -> int:
        return self.labels + self.generics

    @property
    def is_exact(self) -> bool:
        return self.named == self.least


def labels_of(theory: Theory, obligation: Obligation) -> tuple[int, bool]:
    (first, alike), (second, also) = theory.labels, obligation.labels
    return max(first, second), alike and also


def covering(theory: Theory, obligation: Obligation, least: int, most: int | None) -> Iterator[Layout]:
    """For each number of actions that the claim names: the world with no others, and the one with some."""
    labels, alike = labels_of(theory, obligation)
    if labels > MAX_LABELS and not (least == most and most <= labels):
        labels, alike = 0, False  # labels are then compared as numbers
    for size in range(least, min(labels, most + 1 if most else labels)):
        yield Layout(size, 0, size, size)
    count = len(obligation.actions.split())
    # A user's claim can hand F any number for an action, which `alike` does not see.
    wide = {"actions", "n", "p", *["F"] * isinstance(obligation.claim, Node)}
    local = theory.is_local and not obligation.reads & wide and alike
    with_others = []
    for generics in range(count and not labels, (obligation.spare or count) + 1):
        named = labels + generics
        if most is not None and named > most:
            break
        if named >= least or (local and named >= 2):
            yield Layout(labels, generics, named, named)
        if named != most and generics >= obligation.spare and not (local and named >= 2):
            with_others.append(Layout(labels, generics, max(named + 1, least), most))
    yield from with_others


def unrolled(theory: Theory, obligation: Obligation, size: int) -> Iterator[Layout]:
    """Worlds that name every action. A failure in one is real. Only one with no `distinct` proves anything."""
    labels, alike = labels_of(theory, obligation)
    labels = min(labels, size) if alike else size
    count = len(obligation.actions.split())
    if obligation.concrete and size > MAX_UNROLLED and theory.labels[0] < size:
        return
    if theory.variables and alike and size > labels + count + 3:
        yield Layout(labels, size - labels, size, size, distinct=labels + count + 1, unrolled=True)
    if size <= MAX_UNROLLED or labels == size or not any(theory.variables.values()):
        yield Layout(labels, size - labels, size, size, unrolled=True)
