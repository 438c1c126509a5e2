"""What can be told of the two ends of a SymPy Sum, whatever n and the actions are."""

from typing import NamedTuple

import sympy as sp


class Limit(NamedTuple):
    """An end of a Sum, such as n - 1, in its two parts."""

    offset: sp.Expr  # a number
    anchor: sp.Expr  # the rest: n, an action, or 0 if the limit is a number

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
    anchors_in_order = lower.anchor == upper.anchor or (not lower.is_number and upper.is_from_n)  # no action is above n
    return not (anchors_in_order and lower.offset - upper.offset <= 1)
