"""Writes a definition out with the rule's formulas put in, as tidily as the kernel will confirm.

This is the form to fall back on, so it should be found even for a rule whose branches defeat the search. There are
three ways to write it. The tidier the way, the harder its proof:

- *Verbatim*, with nothing simplified (`verbatim`). The kernel reads this as the definition's own term.
- *Tidied around its branches* (`tidying`). Each branch of the rule is marked opaque, and the rest is simplified. The
  proof is by algebra that takes the opaque parts for unknowns, so it needs no case for them.
- *Fully tidied* (`inlining`). The proof may need a case for every branch.

Under "imitate if better", the chance that a player of i adopts another action j is, with b for `1 if y > x else 0`,

    verbatim    E(1 - (b if j != i else 0) if j == i else (b if j == j else 0), x=i, y=j)
    tidied      E(b, x=i, y=j)

Here the two tidied forms are the same, and the proof of the first never asks whether y > x.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from symlearn.derivation.by_syntax import is_proved_by_syntax
from symlearn.derivation.confirming import equality, is_confirmed, is_regrouping
from symlearn.derivation.inlining import labels_every_action, written_out
from symlearn.derivation.opaque_parts import (
    with_opaque_brackets,
    with_opaque_branches,
    without_idle_tests,
    without_marks,
)
from symlearn.derivation.quantities import Quantity, all_different
from symlearn.derivation.tidying import tidied
from symlearn.derivation.trial_points import LARGE_GROUP
from symlearn.derivation.verbatim import verbatim
from symlearn.errors import TimeLimit
from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover

PATIENCE_TO_TIDY = 1 / 16  # for a formula that is hardly shorter than the one to fall back on
MOST_REGROUPED = 4  # peers
MANY_BRANCHES = 24
SLACK = 1 / 4  # of the length of a formula with so many


def definition_form(prover: Prover, quantity: Quantity) -> Node:
    """The definition with the rule put in. Raises `TimeLimit` if no way to write it is confirmed."""
    fully_tidied = written_out(prover, quantity.calculation)
    # Where every action has a label, only this form has its sums written out, so it is worth a patient proof.
    if labels_every_action(prover) and is_confirmed(prover, quantity, fully_tidied, prover.patience):
        return fully_tidied

    untidied = _Verbatim(prover, quantity)
    is_large_group = prover.subject.observes.size >= LARGE_GROUP
    tidyings = _tidyings(untidied, whole_brackets=is_large_group)
    if is_large_group and untidied.is_confirmed:  # with so many draws, a fully tidied form takes too long to prove
        return without_idle_tests(_first_confirmed([] if _has_too_many_sums(prover) else tidyings, untidied))
    # A tidying that spares the proof some branches, and is no longer, makes the fully tidied form needless.
    # So does one that is hardly longer, where that spares it very many.
    allowed = build.size(fully_tidied) * (1 + SLACK if _branches_in(fully_tidied) >= MANY_BRANCHES else 1)
    for tidying in tidyings:
        if tidying.has_opaque_parts and build.size(tidying.formula) <= allowed and tidying.is_confirmed:
            return tidying.formula
    if is_confirmed(prover, quantity, fully_tidied, PATIENCE_TO_TIDY):
        return fully_tidied

    if untidied.is_confirmed:
        return _first_confirmed(tidyings, untidied)

    # There is nothing to fall back on, so the fully tidied form gets all the patience there is.
    if is_confirmed(prover, quantity, fully_tidied, prover.patience):
        return fully_tidied
    raise TimeLimit("no answer: no formula could be proved to equal the definition")


class _Verbatim:
    """The verbatim formula for a quantity. The kernel is asked about it once at most."""

    def __init__(self, prover: Prover, quantity: Quantity) -> None:
        self.prover = prover
        self.quantity = quantity
        self.formula = verbatim(prover, quantity)

    @cached_property
    def is_confirmed(self) -> bool:
        return is_proved_by_syntax(self.prover, equality(self.quantity, self.formula))


@dataclass(frozen=True)
class _Tidying:
    """One way to tidy the verbatim formula around its branches."""

    source: _Verbatim
    before: Node  # the verbatim formula, with its branches marked opaque
    after: Node  # that tidied, with the marks still on

    @cached_property
    def formula(self) -> Node:
        return without_marks(self.after)

    @property
    def has_opaque_parts(self) -> bool:
        return self.formula != self.after

    @cached_property
    def is_confirmed(self) -> bool:
        """Whether the kernel shows the definition to equal the verbatim formula, and that to equal this one.

        By the first proof, the verbatim formula is defined wherever the definition is. So the second holds there too.
        """
        quantity = self.source.quantity
        before = Quantity(self.before, quantity.actions, quantity.payoffs)
        return self.source.is_confirmed and is_regrouping(self.source.prover, before, self.after)


def _branches_in(formula: Node) -> int:
    return len({node.args[0] for node in formula.walk() if node.op == "if"})


def _has_too_many_sums(prover: Prover) -> bool:
    """Even to regroup doubles in cost with each peer, unless the only move is to copy one, which is a single term."""
    return prover.subject.observes.peers > MOST_REGROUPED and not prover.subject.rule.model.response.only_observed


def _first_confirmed(tidyings: list[_Tidying], untidied: _Verbatim) -> Node:
    """The first tidying that is confirmed, or else the verbatim formula, which must have been."""
    confirmed = (tidying.formula for tidying in tidyings if tidying.is_confirmed)
    return next(confirmed, without_marks(untidied.formula))


def _tidyings(source: _Verbatim, whole_brackets: bool) -> list[_Tidying]:
    """The tidying that leaves less opaque, and then the one that leaves more, if they differ."""
    plain = without_marks(source.formula)
    markings = dict.fromkeys(with_opaque_branches(plain, finely) for finely in (True, False))
    if whole_brackets:
        markings = dict.fromkeys(map(with_opaque_brackets, markings))
    known = tuple(all_different(source.quantity.actions))
    return [_Tidying(source, marked, tidied(marked, known)) for marked in markings]
