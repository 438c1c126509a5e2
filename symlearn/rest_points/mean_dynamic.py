"""f in a game, from its definition: the mean, over all that an agent can observe, of how she responds."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import sympy as sp

from symlearn.core.deciding import is_rational
from symlearn.core.observing import count_orders
from symlearn.errors import InputError
from symlearn.language.interpreter import Undefined, Value, Vector
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import FORGONE
from symlearn.records.cases import Entry
from symlearn.records.payoffs import SHARES, Seat
from symlearn.rest_points.symbolic import COMPARISONS, Choice, Symbolic, expression
from symlearn.rules.behaviour import Behaviour, Observation

Chances = Mapping[Value, Value]  # payoff → probability
Changes = Iterable[tuple[int, Value]]  # an action, and what is added to its probability


def share_symbols(seats: Sequence[Seat]) -> list[list[sp.Symbol]]:
    pairs = zip(SHARES, seats, strict=False)
    return [[sp.Symbol(f"{word}_{k + 1}") for k in range(len(seat.payoffs.rows))] for word, seat in pairs]


def _vector(entries: Sequence[Value]) -> Vector:
    return lambda action: entries[action - 1]


class _Term(NamedTuple):
    """A change in an action's probability, after something that has this chance."""

    chance: sp.Expr
    change: sp.Expr

    def product(self) -> sp.Expr:
        is_loss = self.change.is_Add and self.change.could_extract_minus_sign()  # its sign goes in front
        return sp.Mul(-1, self.chance, -self.change) if is_loss else self.chance * self.change

    def if_possible(self) -> sp.Expr:
        if not _divisors(self.change):
            return self.product()
        return Choice(self.chance, COMPARISONS.index(">"), self.product(), 0)


@lru_cache(maxsize=2**12)
def _divisors(formula: sp.Expr) -> frozenset[sp.Expr]:
    """The parts that may be 0 at some shares, and then leave the formula undefined."""
    found = frozenset().union(*map(_divisors, formula.args))
    if isinstance(formula, sp.log) or (formula.is_Pow and not formula.exp.is_positive):
        divisor = formula.args[0]
        if divisor.free_symbols and not _is_plainly_positive(divisor):
            return found | {divisor}
    return found


def _is_plainly_positive(formula: sp.Expr) -> bool:
    """Such as 1 + p₁, or a sum of exponentials."""
    positive = {part: sp.Dummy(positive=True) for part in formula.atoms(sp.exp)}
    shares = {share: sp.Dummy(nonnegative=True) for share in formula.free_symbols}
    return bool(formula.xreplace(positive | shares).is_positive)


class Population:
    """One population's mean payoffs and motion, in every population's shares."""

    def __init__(self, seat: Seat, place: int, shares: Sequence[Sequence[sp.Symbol]]) -> None:
        self.seat, self.rule, self.shares = seat, seat.rule, shares[place]
        self.actions = range(1, len(self.shares) + 1)
        self.domain = Symbolic(len(self.shares))
        scope = {"n": len(self.shares), **dict(zip(SHARES, map(_vector, shares), strict=False))}
        self.in_shares = partial(Symbolic(max(map(len, shares))).run, scope=scope)
        self.opposing = shares[::-1][place] if seat.payoffs.has_opponent else [1]

    @cached_property
    def _table(self) -> list[list[Chances]]:
        """By (action, the opponent's action). Probabilities that miss 1 by rounding are scaled to it."""
        table: list[list[Chances]] = []
        for row in self.seat.payoffs.rows:
            table.append([])
            for lottery in row:
                draws = [[self.in_shares(part) for part in draw] for draw in lottery]
                whole = sum(chance for _, chance in draws)
                table[-1].append(_merged([(x, self.domain.divide(chance, whole)) for x, chance in draws]))
        return table

    @cached_property
    def _bandit(self) -> list[Chances]:
        """What each action pays against an opponent who is drawn from the shares."""
        return [_merged(list(self._draws(row))) for row in self._table]

    def _draws(self, row: Sequence[Chances]) -> Iterator[tuple[Value, Value]]:
        """Each payoff of one action against each of the opponent's, with the chance of meeting that and getting it."""
        for met, cell in zip(self.opposing, row, strict=True):
            for x, chance in cell.items():
                yield x, met * chance

    @cached_property
    def means(self) -> list[sp.Expr]:
        def mean(row: Sequence[Chances]) -> Value:
            cells = zip(self.opposing, row, strict=True)
            return sum(met * x * chance for met, cell in cells for x, chance in cell.items())

        return [expression(mean(row)) for row in self._table]

    @cached_property
    def _terms(self) -> list[list[_Term]]:
        """Those of each action's f."""
        terms: list[list[_Term]] = [[] for _ in self.actions]
        try:
            for chance, changes in self._events():
                for action, change in changes:
                    if change != 0:
                        terms[action - 1].append(_Term(chance, expression(change)))
        except Undefined as error:
            raise InputError(f"the response of {self.rule.name} is undefined in this game: {error}") from None
        return terms

    @cached_property
    def motion(self) -> list[sp.Expr]:
        """f where every action is in use."""
        return [sp.Add(*(term.product() for term in own)) for own in self._terms]

    @cached_property
    def divisors(self) -> frozenset[sp.Expr]:
        """Where one of these is 0, `motion` may differ from f. A learner has none, since hers is continued there."""
        if self.rule.model.holds.mixes:
            return frozenset()
        return frozenset().union(*(_divisors(term.change) for own in self._terms for term in own))

    def motion_up_to_edges(self) -> list[sp.Expr]:
        """f on the whole simplex. What cannot happen adds nothing to it, even if the response to that is undefined."""
        if not self.divisors:
            return self.motion
        return [sp.Add(*(term.if_possible() for term in own)) for own in self._terms]

    def _changes(self, behaviour: Behaviour, seen: Observation) -> Changes:
        """What one observation adds to each action's probability."""
        model, (own, _) = self.rule.model, seen[0]
        if model.holds.mixes:
            yield from ((i, behaviour.respond(seen, i) - self.shares[i - 1]) for i in self.actions)
            return
        targets = sorted({action for action, _ in seen}) if model.response.only_observed else self.actions
        moving = {r: behaviour.respond(seen, r) for r in targets if r != own}
        leaving = sum(moving.values())
        chances = list(moving.values())
        if not model.response.is_rate:
            chances.append(1 - leaving)  # that of staying
        for chance in chances:
            if self.domain.compare("<", chance, 0) is True:
                raise InputError(f"{self.rule.name} is not valid in this game: a chance or a rate of it is negative")
        yield from moving.items()
        yield own, -leaving

    def _behaviour(self, **seen: Vector) -> Behaviour:
        values = {word: self._value(entry) for word, entry in self.seat.lists.items()}
        return Behaviour(self.rule, self.domain, {self.rule.shares: _vector(self.shares), **values, **seen})

    def _value(self, entries: Entry) -> Vector:
        return _vector([self.in_shares(Reader({}, Vocabulary()).read(text, "", Vocabulary())) for text in entries])

    def _events(self) -> Iterator[tuple[sp.Expr, Changes]]:
        """Chances, each with the changes after what is so likely to be seen. Peers play as her population does."""
        source = self.rule.model.observes
        if source.means or source.forgone:
            worlds = [(self.means, 1)] if source.means else self._worlds()
            for payoffs, chance in worlds:
                behaviour = self._behaviour(**{"pi" if source.means else FORGONE: _vector(payoffs)})
                for j, share in zip(self.actions, self.shares, strict=True):
                    yield share * chance, self._changes(behaviour, [(j, payoffs[j - 1])])
            return
        behaviour = self._behaviour()
        arms = zip(self.actions, self.shares, self._bandit, strict=True)
        draws = [((j, x), share * chance) for j, share, arm in arms for x, chance in arm.items()]
        # The same draws are as likely whichever of them is her own. SymPy's products are slow, so those share one.
        for group in itertools.combinations_with_replacement(range(len(draws)), source.size):
            changes = []
            for places, orders in self._arrangements(group):
                seen = [draws[place][0] for place in places]
                changes += [(action, change, orders) for action, change in self._changes(behaviour, seen)]
            yield from _collected(changes, [draws[place][1] for place in group])

    def _arrangements(self, group: tuple[int, ...]) -> Iterator[tuple[Sequence[int], int]]:
        """The draws with her own first, and how many orders each stands for. An imitator responds alike to all."""
        if self.rule.model.holds.mixes:
            yield from ((order, 1) for order in dict.fromkeys(itertools.permutations(group)))
            return
        for own in dict.fromkeys(group):
            peers = list(group)
            peers.remove(own)
            yield [own, *peers], count_orders(peers)

    def _worlds(self) -> Iterator[tuple[list[Value], Value]]:
        """What every action pays against one opponent, and how likely that is."""
        for met, column in zip(self.opposing, zip(*self._table, strict=True), strict=True):
            for draws in itertools.product(*(cell.items() for cell in column)):
                yield [x for x, _ in draws], met * math.prod(chance for _, chance in draws)


def _collected(changes: list[tuple[int, Value, int]], factors: list[sp.Expr]) -> Iterator[tuple[sp.Expr, Changes]]:
    """Events, from changes that each come in so many orders, where one order's chance is the product of the factors."""
    rational: dict[int, Value] = defaultdict(int)
    others = []
    for action, change, orders in changes:
        if is_rational(change):
            rational[action] += orders * change
        else:
            others.append((action, change, orders))
    if others or any(rational.values()):
        chance = sp.Mul(*factors)
        yield chance, rational.items()
        yield from ((orders * chance, [(action, change)]) for action, change, orders in others)


def _merged(draws: list[tuple[Value, Value]]) -> Chances:
    chances: dict[Value, Value] = {}
    for payoff, chance in draws:
        chances[payoff] = chances.get(payoff, 0) + chance
    return chances
