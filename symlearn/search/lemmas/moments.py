"""Inequalities that relate several sums over one set, such as the moments of a payoff.

They come from two kinds of generic term that are not negative:

- A product of terms that are not negative. For a payoff x in [0, 1], x (1 − x) gives E(x) ≥ E(x²).
- A weighted square. (x − E(x))² gives E(x²) ≥ E(x)², which is the Cauchy–Schwarz inequality.

There is no end of such terms. One is used only if its sum can be written through sums that the case has already,
since an inequality with a new unknown in it seldom helps.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.terms import Term, instance, loop
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import constant_of
from symlearn.search.cases.splitting import generic_element
from symlearn.search.lemmas.inequalities import learn_not_negative, shares
from symlearn.search.obstacles import if_possible
from symlearn.search.terms import loops
from symlearn.search.terms.pieces import separated

MAX_PRODUCTS = 200  # of each length
MAX_MOMENT = 6  # the most factors in a product under an expectation
MAX_FACTORS = 3  # and in a sum over actions


def between_sums(case: Case, atoms: Sequence[Term]) -> None:
    """Learns the inequalities that relate the sums among the atoms, for each set in turn."""
    sets = [atom.args[0] for atom in (*atoms, *case.world.eliminated) if atom.op == "sum"]
    for among in dict.fromkeys(sets):
        with if_possible(), loops.generic_member(case, among) as inner:
            known = KnownSums(case, inner, among, atoms)
            known.learn_products()
            known.learn_variances()


class Product(NamedTuple):
    """A product of some factors from a list."""

    last: int  # the place in that list of its last factor
    value: Ratio


class KnownSums:
    """The sums over one set that a case has, by their generic terms, which are called pieces.

    `inner` is the case of the set's generic member.
    """

    def __init__(self, case: Case, inner: Case, among: Term, atoms: Sequence[Term]) -> None:
        self.case, self.inner, self.among = case, inner, among
        self.element = generic_element(case)
        pieces = [instance(atom, self.element) for atom in atoms if atom.args[0] is among]
        self.pieces = dict.fromkeys([*shares(case, among), *pieces])  # an ordered set
        if among.op == "draws":
            self.pieces |= dict.fromkeys(self._lower_powers(pieces))
        self.values: list[Ratio] = []  # of the pieces that need no split
        for piece in self.pieces:
            with if_possible():
                self.values.append(self.inner.value(piece).ratio)

    def _lower_powers(self, pieces: Sequence[Term]) -> list[Term]:
        """x, x² and so on, below the highest power of the payoff. Bounds on E(x³) go through E(x) and E(x²)."""
        payoff = self.element
        highest = max(piece.value if piece.op == "power" and piece.args[0] is payoff else 1 for piece in pieces)
        return [payoff, *(payoff**power for power in range(2, min(highest, MAX_MOMENT)))]

    def _can_add_up(self, term: Ratio) -> bool:
        """Whether the sum of this generic term can be written through the known sums."""
        ring = self.case.ring
        parts = separated(ring, term.top, term.bottom, ring.one, self.element)
        return all(piece in self.pieces for _, piece in parts)

    def _not_negative_terms(self) -> list[Ratio]:
        """Generic terms that are not negative. Each is a piece, or a literal's polynomial, or the negative of one."""
        of_literals = [Ratio(literal.poly.raw, self.case.ring.one) for literal in self.inner.literals]
        found = []
        for ratio in (*self.values, *of_literals):
            if constant_of(ratio) is not None:
                continue
            signs = self.inner.ratio_signs(ratio).signs
            if -1 not in signs:
                found.append(ratio)
            if 1 not in signs:
                found.append(Ratio(-ratio.top, ratio.bottom))
        return _distinct(found)

    def learn_products(self) -> None:
        """Learns Σ t ≥ 0, then Σ t u ≥ 0, and so on, for terms t, u, … that are not negative."""
        factors = self._not_negative_terms()
        products = [Product(place, factor) for place, factor in enumerate(factors)]
        longest = MAX_MOMENT if self.among.op == "draws" else MAX_FACTORS
        for length in range(1, longest + 1):
            usable = [product for product in products if self._can_add_up(product.value)]
            for product in usable:
                learn_not_negative(self.case, self.among, self.case.ring.ratio_term(product.value))
            # Only usable products are made longer. But a factor that is of no use alone may be so in a product.
            to_extend = products if length == 1 else usable
            products = list(itertools.islice(_with_one_more(to_extend, factors), MAX_PRODUCTS))

    def learn_variances(self) -> None:
        """Learns Σ w (v − the mean of v)² ≥ 0, for weights w ≥ 0 and for each v that a piece suggests."""
        one = self.case.ring.one
        weights = [Ratio(one, one), *filter(self._can_add_up, self._not_negative_terms())]
        for weight, piece in itertools.product(weights, self.values):
            # The piece may be w v, or v itself.
            quotient = in_lowest_terms(piece.top * weight.bottom, piece.bottom * weight.top)
            for value in _distinct([quotient, piece]):
                if constant_of(value) is None:
                    self._learn_variance(weight, value)

    def _learn_variance(self, weight: Ratio, value: Ratio) -> None:
        """Learns Σ w (v Σ w − Σ w v)² ≥ 0, if Σ w v and Σ w v² are known. In this form it has no divisor."""
        weighted = weight.times(value)
        if not self._can_add_up(weighted) or not self._can_add_up(weighted.times(value)):
            return
        w, v = self.case.ring.ratio_term(weight), self.case.ring.ratio_term(value)
        total = loop("sum", self.among, self.element, w)
        moment = loop("sum", self.among, self.element, w * v)
        learn_not_negative(self.case, self.among, w * (total * v - moment) ** 2)


def _with_one_more(products: list[Product], factors: list[Ratio]) -> Iterator[Product]:
    """Each product times each factor from its last one on, so that no product is made in two orders."""
    for product in products:
        for place in range(product.last, len(factors)):
            yield Product(place, product.value.times(factors[place]))


def _distinct(ratios: list[Ratio]) -> list[Ratio]:
    """The ratios without repeats. FLINT's polynomials cannot be hashed, so their texts are compared."""
    return list({str(ratio): ratio for ratio in ratios}.values())
