"""An imitator with any number of samples, in SymPy: her response to each order of them, and its mean.

Each `switch` and `explore` is an unknown of its own for every order of the samples, so no symmetry is assumed.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import sympy as sp

from proofs.unknowns import unknown

Members = tuple[int, ...]  # each number stands for one draw: an action with its payoff


def mean(terms: Sequence[sp.Expr]) -> sp.Expr:
    return sp.Add(*terms) / len(terms)


def coincidences(size: int) -> Iterator[dict[int, int]]:
    """Every way for the actions of so many members to coincide, as the action of each."""
    if size == 0:
        yield {}
        return
    for earlier in coincidences(size - 1):
        for action in range(1, max(earlier.values(), default=0) + 2):
            yield earlier | {size - 1: action}


def turns(group: Members) -> Iterator[tuple[int, Members]]:
    """Each member, with the others as her samples."""
    return ((own, group[:place] + group[place + 1 :]) for place, own in enumerate(group))


@dataclass(frozen=True)
class Imitator:
    """An unknown rule. Shown more samples than it looks at, it takes the first of them, in their random order."""

    plays: Mapping[int, int]  # each member's action
    looks_at: int
    explores: bool = True

    def switch(self, own: int, order: Members, place: int) -> sp.Expr:
        return unknown("switch", own, *order[: self.looks_at], place) if place < self.looks_at else sp.S.Zero

    def explore(self, own: int, order: Members, r: int) -> sp.Expr:
        return unknown("explore", own, *order[: self.looks_at], r) if self.explores else sp.S.Zero

    def in_order(self, own: int, order: Members, r: int) -> sp.Expr:
        """G: the chance of playing r tomorrow. Only the members' actions are explored."""
        if r == self.plays[own]:
            return 1 - sp.Add(*(self.in_order(own, order, other) for other in {*self.plays.values()} - {r}))
        copied = (self.switch(own, order, place) for place, peer in enumerate(order) if self.plays[peer] == r)
        return sp.Add(*copied, self.explore(own, order, r))

    def response(self, own: int, peers: Members, r: int) -> sp.Expr:
        """F, the mean of G over the orders."""
        return mean([self.in_order(own, order, r) for order in permutations(peers)])

    def arrivals(self, group: Members, r: int) -> sp.Expr:
        """How many of a group are expected to play r tomorrow."""
        return sp.Add(*(self.response(own, peers, r) for own, peers in turns(group)))

    def copies(self, own: int, peer: int, others: Members) -> sp.Expr:
        """What a rule file's `switch` gives the chance of copying one peer, for one order of the others."""
        seen = others[: self.looks_at - 1]
        places = range(self.looks_at)
        switches = [self.switch(own, (*seen[:place], peer, *seen[place:]), place) for place in places]
        return mean(switches) * self.looks_at / (1 + len(others))

    def copying(self, own: int, peer: int, others: Members) -> sp.Expr:
        """The checker's C: that, and the peer's equal part of the chance of exploring her action."""
        action = self.plays[peer]
        orders = [(*others[:place], peer, *others[place:]) for place in range(1 + len(others))]
        players = 1 + sum(self.plays[other] == action for other in others)
        return self.copies(own, peer, others) + mean([self.explore(own, order, action) for order in orders]) / players

    def mean_copying(self, own: int, peer: int, others: Members) -> sp.Expr:
        return mean([self.copying(own, peer, order) for order in permutations(others)])

    def net(self, first: int, second: int, others: Members) -> sp.Expr:
        """The net flow from one member to another, as a mean over the orders of the others."""
        return self.mean_copying(first, second, others) - self.mean_copying(second, first, others)
