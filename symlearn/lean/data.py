"""The numbers of a point, as the data that `library/Computing.lean` works with."""

from collections.abc import Iterable

from symlearn.core.point import Point, numeral
from symlearn.core.reals import Number, Real
from symlearn.lean import Unexportable


def _plain(value: Number) -> str:
    if isinstance(value, Real):
        raise Unexportable("its point has irrational numbers, which the library cannot write")
    return numeral(value)


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def rational(value: Number) -> str:
    return f"(rational ({_plain(value)}) : K)"


def vector(values: Iterable[Number]) -> str:
    return f"(vector {_list(map(_plain, values))} : K → K)"


def bandit(point: Point) -> str:
    arms = (_list(f"({_plain(payoff)}, {_plain(chance)})" for payoff, chance in arm) for arm in point.bandit)
    return f"(bandit {_list(arms)} : Bandit K)"


def worlds(point: Point) -> str:
    rows = (f"({_list(map(_plain, payoffs))}, {_plain(chance)})" for chance, payoffs in point.every_world())
    return f"(worlds {_list(rows)} : Lottery K (K → K))"
