"""Asks the kernel whether a formula equals a quantity. A formula is *confirmed* once the kernel has proved so.

The question is an obligation like any other, `equality`. The quick proof of `by_syntax` is tried first, and then the
prover's own search, with little patience: a candidate that is hard to confirm is simply passed over.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from symlearn.derivation.by_syntax import is_proved_by_syntax
from symlearn.derivation.opaque_parts import without_marks
from symlearn.derivation.quantities import Quantity, all_different
from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover

PATIENCE = 1 / 4  # for one candidate: there is always a longer form to fall back on
LEMMA_WORK = 16_000  # for each unit of patience. An equality is mostly algebra, so long work on lemmas seldom ends well


@lru_cache(maxsize=1024)  # the ledger knows an obligation by identity, so one question must give one object
def equality(quantity: Quantity, formula: Node) -> Obligation:
    """Wherever the quantity is defined, the formula is too, and equals it. The quantity's actions all differ.

    This is trusted. A premise that is undefined does not hold, so "t == t" says just that t is defined. A claim that is
    undefined does not hold either, so the formula can have no pole that the quantity lacks.
    """
    is_defined = Node("compare", (quantity.tree, quantity.tree), "==")
    return Obligation(
        title="the closed form equals the definition",
        claim=Node("compare", (quantity.tree, formula), "=="),
        actions=quantity.actions,
        payoffs=quantity.payoffs,
        given=build.conjunction(*all_different(quantity.actions), is_defined),
        definitions=quantity.glossary.definitions,
        uses="actions pi p",
    )


def is_confirmed(prover: Prover, quantity: Quantity, formula: Node, patience: float = PATIENCE) -> bool:
    """Whether the kernel shows the formula to equal the quantity, with at most so much patience."""
    obligation = equality(quantity, formula)
    with _hurried(prover, patience):
        try:
            return is_proved_by_syntax(prover, obligation) or prover.prove(obligation) is not None
        except InputError:  # a formula found for larger n names an action that a smaller n lacks
            return False


def first_confirmed(prover: Prover, quantity: Quantity, candidates: Iterable[Node]) -> Node | None:
    """The first candidate that the kernel shows to equal the quantity."""
    return next((formula for formula in candidates if is_confirmed(prover, quantity, formula)), None)


def is_regrouping(prover: Prover, quantity: Quantity, formula: Node) -> bool:
    """Whether the kernel shows the formula to equal the quantity, with no look inside their opaque parts.

    With [t] for an opaque t, 2 × [max(a, b)] is a regrouping of [max(a, b)] + [max(a, b)].
    """
    with _hurried(prover, PATIENCE):
        return is_proved_by_syntax(prover, equality(quantity, formula), may_regroup=True)


def regrouped(prover: Prover, quantity: Quantity, formula: Node) -> Node:
    """The formula if it is a regrouping of the quantity, or else the quantity; either way with no opaque marks."""
    return without_marks(formula if is_regrouping(prover, quantity, formula) else quantity.tree)


@contextmanager
def _hurried(prover: Prover, most: float) -> Iterator[None]:
    """Caps the prover's patience for a while. If that lowers it, its work on lemmas is capped too."""
    patience, lemma_work = prover.patience, prover.lemma_work
    if most < patience:
        prover.patience, prover.lemma_work = most, LEMMA_WORK
    try:
        yield
    finally:
        prover.patience, prover.lemma_work = patience, lemma_work
