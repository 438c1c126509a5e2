"""The claim that a quantity is affine in some payoffs, each taken by itself."""

from collections.abc import Iterable, Sequence

from symlearn.rules.model import Draw
from symlearn.rules.responses import call


def affine_in_each(function: str, draws: Sequence[Draw], varied: Iterable[str], *more: str) -> str:
    """Of a function of these draws and perhaps more, in each of the varied payoffs."""

    def at(letter: str, value: str) -> str:
        return call(function, [(action, value if payoff == letter else payoff) for action, payoff in draws], *more)

    return " and ".join(
        f"(hi - lo) * {at(x, x)} == (hi - {x}) * {at(x, 'lo')} + ({x} - lo) * {at(x, 'hi')}" for x in varied
    )
