"""Exact numbers among very many actions, at a cost that does not grow with their number.

In most large points, all but the first few actions have the same entry in every vector. If the formulas cannot tell
those actions apart by their numbers either, they form a *pool*, and a loop works out its term for one `Member` of it.

Such formulas can still ask whether two actions are the same, as `k == j` does of the action j that was played. A member
always answers no, and notes whom it was asked about. So its term stands for all the pool but those, and they get terms
of their own. With actions 3 to 1,000 in the pool and j = 7, a sum is t(1) + t(2) + t(7) + 997 t(member).
"""

from __future__ import annotations

import itertools
from contextlib import suppress
from typing import NamedTuple

from symlearn.core.exact import Allowance, Exact
from symlearn.core.point import Point
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Undefined, Value, Vector, identity
from symlearn.language.labels import Labels

SMALLEST_POOL = 24
MOST_SINGLED_OUT = 8  # fewer than any pool has, so that a member always stands for some action


class Member(int):
    """Any action of the pool but those in `others`. As a subscript it is n, whose entries are those of all the pool."""

    birth: int  # the member of an inner loop is born after that of the loop around it
    others: dict[object, int]  # by `identity`, since all members are equal as ints


class Contribution(NamedTuple):
    """What a loop's body gives for an action, and how many actions give just that."""

    action: int
    value: Value
    times: int


def _birth(value: Value) -> int:
    return value.birth if isinstance(value, Member) else -1


class Pooled(Exact):
    """The actions from `first` on are a pool. Only formulas that treat them alike may be run here."""

    def __init__(self, point: Point, first: int, allowance: Allowance | None = None) -> None:
        super().__init__(point.size, point.bandit, allowance)
        self.first = first
        self.births = itertools.count()

    def action(self, value: Value) -> int:
        return value if isinstance(value, Member) else super().action(value)

    def compare(self, relation: str, left: Value, right: Value) -> bool:
        if not (isinstance(left, Member) or isinstance(right, Member)):
            return super().compare(relation, left, right)
        # Of two members, it is the inner one that steps aside for the other.
        other, member = sorted((left, right), key=_birth)
        if other is member or other < self.first:  # then the answer is the same for all the pool
            return super().compare(relation, int(left), int(right))
        if relation not in ("==", "!="):
            raise Unsure("the order of the pool's actions matters")
        member.others[identity(other)] = other
        return relation == "!="

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        # Whether a loop reaches an undefined term can depend on the order of its terms, so the plain loop decides that.
        with suppress(Undefined, Unsure):
            terms = self._terms(lambda k: body(k) if condition is None or condition(k) else None)
            values = (self._repeated(kind, term) for term in terms if term.value is not None)
            return self.combined(kind, values)
        return super().loop(kind, body, condition)

    def each(self, vector: Vector) -> list[Value]:
        with suppress(Undefined, Unsure):
            in_pool, *singles = self._terms(vector)
            own = {term.action: term.value for term in singles}
            return [own.get(k, in_pool.value) for k in self.actions]
        return super().each(vector)

    def _terms(self, body: Vector) -> list[Contribution]:
        """The term of a new member, and then those of all the actions that it does not stand for."""
        self.spend(self.first)
        member = Member(self.size)
        member.birth, member.others = next(self.births), {}
        value = body(member)
        singled_out = list(member.others.values())
        if len(singled_out) > MOST_SINGLED_OUT:
            raise Unsure("too many of the pool's actions are singled out")
        # They are counted as distinct. Where one is the member of an outer loop, asking makes that so.
        for one, other in itertools.combinations(singled_out, 2):
            self.compare("!=", one, other)
        remaining = self.size - self.first + 1 - len(singled_out)
        singles = [*range(1, self.first), *singled_out]
        return [Contribution(member, value, remaining), *(Contribution(k, body(k), 1) for k in singles)]

    def _repeated(self, kind: str, term: Contribution) -> Value:
        """What the term's actions contribute together. To a `max`, `min`, `all` or `any`, one is as good as many."""
        if kind == "sum":
            return term.value * term.times
        if kind == "prod":
            return self.power(term.value, term.times)
        return term.value


def exact_at(point: Point, labels: Labels, allowance: Allowance | None = None) -> Exact:
    """The quickest exact domain for a point, in which to run formulas that have these labels, and no others."""
    if labels.rest_alike and point.size > SMALLEST_POOL and not point.worlds:
        vectors = [value for value in (*point.variables.values(), point.bandit) if isinstance(value, tuple) and value]
        first = 1 + max([labels.largest, *map(_before_the_last_run, vectors)])
        if point.size - first >= SMALLEST_POOL:
            return Pooled(point, first, allowance)
    return Exact(point.size, point.bandit, allowance)


def _before_the_last_run(entries: tuple[object, ...]) -> int:
    """How many entries come before the equal ones at the end. Equal irrationals may count as different, but no more."""
    _, run = next(itertools.groupby(reversed(entries)))
    return len(entries) - len(list(run))
