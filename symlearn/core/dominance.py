"""Stochastic dominance between payoff distributions."""

from collections.abc import Callable, Sequence

from symlearn.core.exact import Arm
from symlearn.core.point import mean_of
from symlearn.core.reals import Number, sign, total

Order = Callable[[Arm, Arm], bool]  # whether the first is at least as good as the second


def _never_more(first: Arm, second: Arm, loss: Callable[[Number], Number]) -> bool:
    """Whether at every level the first's expected loss, a function of level − payoff, is at most the second's.

    Both expectations bend or jump only at the payoffs of the two, so those are the levels to try.
    """

    def expected(arm: Arm, level: Number) -> Number:
        return total(chance * loss(level - payoff) for payoff, chance in arm)

    return all(sign(expected(first, level) - expected(second, level)) <= 0 for level, _ in (*first, *second))


def first_order(first: Arm, second: Arm) -> bool:
    """The first is never more likely to pay some amount or less."""
    return _never_more(first, second, lambda shortfall: int(sign(shortfall) >= 0))


def less_risky(first: Arm, second: Arm) -> bool:
    """The second is a mean-preserving spread of the first, or the same."""
    gap = mean_of(first) - mean_of(second)
    return not sign(gap) and _never_more(first, second, lambda shortfall: shortfall if sign(shortfall) > 0 else 0)


def dominant(bandit: Sequence[Arm], order: Order) -> list[int]:
    """The places of the actions that are at least as good as every action."""
    arms = {id(arm): arm for arm in bandit}
    best = {key for key, arm in arms.items() if all(other is arm or order(arm, other) for other in arms.values())}
    return [place for place, arm in enumerate(bandit) if id(arm) in best]
