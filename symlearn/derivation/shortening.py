"""Finds a short formula for a quantity. Each formula that leaves here is one that the kernel has shown to equal it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from functools import cache, cached_property

from symlearn.derivation.confirming import equality, first_confirmed, is_proved_by_syntax, is_regrouping
from symlearn.derivation.inlining import every_label, labels_every_action, written_out
from symlearn.derivation.opaque_parts import with_opaque_branches, without_marks
from symlearn.derivation.proposing import SPLITS, proposals
from symlearn.derivation.quantities import Quantity, all_different, choice_among
from symlearn.derivation.tidying import tidied
from symlearn.derivation.verbatim import verbatim
from symlearn.errors import TimeLimit
from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.strategy import Prover

PATIENCE_TO_TIDY = 1 / 16  # for a formula that is hardly shorter than the one to fall back on


def shortest_form(prover: Prover, quantity: Quantity, also: Iterable[Node] = (), splits: int = SPLITS) -> Node:
    """The shortest formula that the kernel confirms, among algebra's proposals, `also`, and the definition."""
    if labels_every_action(prover) and quantity.actions:
        return _choice_by_labels(prover, quantity)
    longest = build.size(written_out(prover, quantity.calculation))
    candidates = (*also, *proposals(prover, quantity.calculation, splits=splits))
    shorter = sorted((formula for formula in candidates if build.size(formula) < longest), key=build.size)
    return first_confirmed(prover, quantity, shorter) or definition_form(prover, quantity)


def definition_form(prover: Prover, quantity: Quantity) -> Node:
    """The definition with the rule's formulas put in: tidied as far as the kernel confirms, or else verbatim.

    The cheap proofs are tried first. Tidying around opaque branches needs no cases, while the fully tidied formula
    may need one for every branch.
    """
    tidy = written_out(prover, quantity.calculation)
    if labels_every_action(prover) and first_confirmed(prover, quantity, [tidy], prover.patience):
        return tidy
    fallback = _Verbatim(prover, quantity)
    for marked, partly_tidy in fallback.tidyings.items():
        plain = without_marks(partly_tidy)
        has_branches = plain != partly_tidy
        if has_branches and build.size(plain) <= build.size(tidy) and fallback.confirms_tidying(marked):
            return plain
    if first_confirmed(prover, quantity, [tidy], PATIENCE_TO_TIDY):
        return tidy
    if fallback.is_confirmed:
        return fallback.tidiest()
    if first_confirmed(prover, quantity, [tidy], prover.patience):
        return tidy
    raise TimeLimit("no answer: no formula could be proved to equal the definition")


class _Verbatim:
    """The verbatim formula for a quantity, and the ways to tidy it around its branches.

    Once confirmed, it is defined wherever the definition is. So what equals it there equals the definition.
    """

    def __init__(self, prover: Prover, quantity: Quantity) -> None:
        self.prover = prover
        self.quantity = quantity
        self.formula = verbatim(prover, quantity)
        self.tidyings: dict[Node, Node] = {}  # the formula with its branches marked opaque, and that tidied
        for finely in (True, False):
            marked = with_opaque_branches(without_marks(self.formula), finely)
            if marked not in self.tidyings:
                self.tidyings[marked] = tidied(marked, tuple(all_different(quantity.actions)))
        self.confirms_tidying = cache(self._confirms_tidying)

    @cached_property
    def is_confirmed(self) -> bool:
        return is_proved_by_syntax(self.prover, equality(self.quantity, self.formula))

    def _confirms_tidying(self, marked: Node) -> bool:
        untidied = Quantity(marked, self.quantity.actions, self.quantity.payoffs)
        return self.is_confirmed and is_regrouping(self.prover, untidied, self.tidyings[marked])

    def tidiest(self) -> Node:
        """The first tidying that the kernel confirms, or else the verbatim formula."""
        for marked, partly_tidy in self.tidyings.items():
            if self.confirms_tidying(marked):
                return without_marks(partly_tidy)
        return without_marks(self.formula)


def _choice_by_labels(prover: Prover, quantity: Quantity) -> Node:
    """A choice among the formulas for each way to label the actions."""
    letters = quantity.actions.split()
    cases = []
    for actions in itertools.permutations(every_label(prover), len(letters)):
        labels = dict(zip(letters, actions, strict=True))
        condition = build.conjunction(*(build.compare("==", name(letter), number(k)) for letter, k in labels.items()))
        cases.append((condition, shortest_form(prover, quantity.at(**labels))))
    return choice_among(cases)
