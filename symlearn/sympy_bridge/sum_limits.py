"""What can be told of the two ends of a SymPy Sum or Product, whatever n, the actions and the samples are."""

from typing import NamedTuple

import sympy as sp

from symlearn.errors import InputError
from symlearn.language.syntax import SAMPLED
from symlearn.symbols import samples
from symlearn.sympy_bridge.binders import outermost_loop


class Limit(NamedTuple):
    """An end of a Sum, such as n - 1, in its two parts."""

    offset: sp.Expr  # a number
    anchor: sp.Expr  # the rest: n, an action, `samples`, a sample, or 0 if the limit is a number

    @classmethod
    def of(cls, limit: sp.Expr) -> "Limit":
        return cls(*limit.as_coeff_Add())

    @property
    def is_number(self) -> bool:
        return self.anchor == 0

    @property
    def is_from_n(self) -> bool:
        return str(self.anchor) == "n"

    @property
    def is_from_the_end(self) -> bool:
        return self.is_from_n or self.anchor == samples

    @property
    def least(self) -> sp.Expr:
        """The least that a limit which is no number can be. There are at least two actions, and they count from 1."""
        least_anchor = 2 if self.is_from_n else 1
        return least_anchor + self.offset

    @property
    def is_whole(self) -> bool:
        """Whether it is a whole number, or that far from n or an action. A parameter cannot be an integer symbol."""
        if not self.offset.is_Integer:
            return False
        if isinstance(self.anchor, sp.Symbol | sp.Idx):
            return self.anchor.name in ("n", "i", "j") or bool(self.anchor.is_integer)
        return self.is_number


def stays_within_actions(lower: Limit, upper: Limit) -> bool:
    """Whether both limits are whole, with lower ≥ 1 and upper ≤ n, whatever n and the actions are."""
    if not (lower.is_whole and upper.is_whole):
        return False
    from_one_on = lower.offset >= (1 if lower.is_number else 0)
    up_to_n = not upper.is_number and upper.offset <= 0
    return bool(from_one_on and up_to_n)


def may_be_reversed(lower: Limit, upper: Limit) -> bool:
    """Whether the lower limit might exceed the upper by more than 1, so that some whole number lies between them."""
    anchors_in_order = lower.anchor == upper.anchor or (
        not lower.is_number and upper.is_from_the_end
    )  # none is above it
    return not (anchors_in_order and lower.offset - upper.offset <= 1)


def is_never_reversed(lower: Limit, upper: Limit) -> bool:
    """Whether the loop is at worst empty, so that it means the same as one over all places, with a filter."""
    return not may_be_reversed(lower, upper) or bool(lower.is_number and lower.offset <= upper.least + 1)


def is_over_samples(loop: sp.Sum | sp.Product) -> bool:
    """Whether the loop ends at `samples`, or else does not end at n and its variable picks out a sample."""
    term, variable, first, last = outermost_loop(loop)
    if first.has(samples) or last.has(samples):
        return True
    picks = (entry for entry in term.atoms(sp.Indexed) if entry.base.name in SAMPLED and variable in entry.indices)
    return not Limit.of(last).is_from_n and any(picks)


def refuse_mixed_limits(expression: sp.Basic, places: frozenset[sp.Basic]) -> None:
    """Raises for a loop that would be taken for one over the actions, though a limit is the place of a sample."""
    if not isinstance(expression, sp.Sum | sp.Product):
        for part in expression.args:
            refuse_mixed_limits(part, places)
        return
    term, variable, first, last = outermost_loop(expression)
    if is_over_samples(expression):
        refuse_mixed_limits(term, places | {variable})
        return
    if places & (first.free_symbols | last.free_symbols):
        advice = f"write ({variable}, 1, samples), and put the condition on {variable} in a Piecewise"
        raise InputError(f"it is unclear whether ({variable}, {first}, {last}) runs over the samples: {advice}")
    refuse_mixed_limits(term, places - {variable})
