"""Inequalities between sums and expectations. Each is found as a sum whose generic term has a sign.

For a payoff x in [0, 1], the term x (1 − x) is not negative, so neither is its expectation. A case that learns
this works the expectation out in pieces, and so comes to know that E(x) ≥ E(x²).
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ONE, Term, both, compare, instance, loop, negation
from symlearn.search.budget import OutOfWork, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Fact
from symlearn.search.cases.polynomials import constant_of
from symlearn.search.cases.splitting import Closer, generic, generic_element, prove
from symlearn.search.parts import is_guarded, is_subset, is_sum_over, left_side
from symlearn.search.proofs import added_up, generalised, logic
from symlearn.search.solver.queries import atoms_in
from symlearn.search.terms import loops
from symlearn.search.terms.loops import Apart, glance_only
from symlearn.search.terms.pieces import separated

MAX_PRODUCTS = 200  # of each length
MAX_MOMENT = 6  # the most factors in a product under an expectation
MAX_FACTORS = 3  # and in a sum over actions


@contextlib.contextmanager
def if_possible() -> Iterator[None]:
    """Abandons a `with` block that meets an obstacle: a lemma that cannot be had as the case stands is left out."""
    try:
        yield
    except OutOfWork:
        raise
    except (Split, Stuck, Apart):
        return


def not_negative(case: Case, among: Term, term: Term, close: Closer) -> Fact:
    """Σ term ≥ 0, where the term is written in the generic element. Raises `Stuck` unless each term is."""
    element = generic_element(case)
    proof = added_up(prove(lambda: generic(case, among), compare(term, ">=", 0), close), element, among)
    goal = compare(loop("sum", among, element, term), ">=", 0)
    return Fact(goal, logic(goal, proof))


def learn_not_negative(case: Case, among: Term, term: Term, close: Closer = glance_only) -> bool:
    """Learns that Σ term ≥ 0 if each term can be shown so, and tells whether it could."""
    with if_possible():
        fact = not_negative(case, among, term, close)
        case.learn(*fact)
        case.lemma_notes.sums[left_side(fact.formula)] = False  # a lemma wrote it, and not the statement
        return True
    return False


def shares(case: Case, among: Term) -> list[Term]:
    """The generic terms whose sum an assumption gives, and 1."""
    element = generic_element(case)
    return [ONE, *(instance(t, element) for t in case.world.eliminated if is_sum_over(t, among))]


def bound(case: Case, total: Term, close: Closer) -> None:
    """A sum has the sign of its terms, and is bounded as they are: by 1, by the shares, or by the terms unguarded."""
    among, element = total.args[0], generic_element(case)
    term = instance(total, element)
    if is_guarded(term):
        unguarded = term.args[1]
        if loop("sum", among, element, unguarded) in case.lemma_notes.sums:
            learn_not_negative(case, among, unguarded - term)
    with case.world.in_style(by_bounds=total not in case.world.canonical):
        for way in (1, -1):
            if learn_not_negative(case, among, term * way, close):
                continue
            for share in reversed(shares(case, among)):
                if learn_not_negative(case, among, share + term * way, close):
                    break


class Totals:
    """The sums over one set that are known, by their generic terms, which are called pieces.

    `inner` is the case of the set's generic member. A lemma is drawn only if it brings in no new sum.
    """

    def __init__(self, case: Case, inner: Case, among: Term, atoms: Sequence[Term]) -> None:
        self.case, self.inner, self.among = case, inner, among
        self.element = generic_element(case)
        pieces = [instance(atom, self.element) for atom in atoms if atom.args[0] is among]
        self.pieces = dict.fromkeys([*shares(case, among), *pieces])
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

    def has(self, ratio: Ratio) -> bool:
        """Whether the sum of this generic term can be written through sums that are known."""
        ring = self.case.ring
        parts = separated(ring, ratio.top, ratio.bottom, ring.one, self.element)
        return all(piece in self.pieces for _, piece in parts)

    def signed_terms(self) -> list[Ratio]:
        """Generic terms that are not negative: the pieces that are, and what is known of every member."""
        known = [Ratio(literal.poly.raw, self.case.ring.one) for literal in self.inner.literals]
        found = []
        for ratio in (*self.values, *known):
            if constant_of(ratio) is not None:
                continue
            signs = self.inner.ratio_signs(ratio).signs
            if -1 not in signs:
                found.append(ratio)
            if 1 not in signs:
                found.append(Ratio(-ratio.top, ratio.bottom))
        return _distinct(found)

    def products(self) -> None:
        """Learns Σ t u … ≥ 0 for terms that are not negative, wherever that needs no new sum."""
        factors = self.signed_terms()
        layer = list(enumerate(factors))  # the products of one length, each with the place of its last factor
        longest = MAX_MOMENT if self.among.op == "draws" else MAX_FACTORS
        for length in range(1, longest + 1):
            usable = [(last, product) for last, product in layer if self.has(product)]
            for _, product in usable:
                learn_not_negative(self.case, self.among, self.case.ring.ratio_term(product))
            stems = layer if length == 1 else usable  # a factor that is of no use alone may be so in a product
            layer = list(itertools.islice(_with_one_more(stems, factors), MAX_PRODUCTS))

    def variances(self) -> None:
        """The Cauchy–Schwarz inequality: Σ w (v − the mean of v)² ≥ 0, for weights w ≥ 0."""
        one = self.case.ring.one
        weights = [Ratio(one, one), *filter(self.has, self.signed_terms())]
        for weight, piece in itertools.product(weights, self.values):
            # The piece may be w v, or v itself.
            quotient = in_lowest_terms(piece.top * weight.bottom, piece.bottom * weight.top)
            for value in _distinct([quotient, piece]):
                if constant_of(value) is None:
                    self._variance(weight, value)

    def _variance(self, weight: Ratio, value: Ratio) -> None:
        """Learns Σ w (v Σ w − Σ w v)² ≥ 0, if Σ w v and Σ w v² are known. In this form it has no divisor."""
        weighted = weight.times(value)
        if not self.has(weighted) or not self.has(weighted.times(value)):
            return
        w, v = self.case.ring.ratio_term(weight), self.case.ring.ratio_term(value)
        total = loop("sum", self.among, self.element, w)
        moment = loop("sum", self.among, self.element, w * v)
        learn_not_negative(self.case, self.among, w * (total * v - moment) ** 2)


def _with_one_more(stems: list[tuple[int, Ratio]], factors: list[Ratio]) -> Iterator[tuple[int, Ratio]]:
    """Each product times each factor from its last one on, so that no product is made in two orders."""
    for last, stem in stems:
        for place in range(last, len(factors)):
            yield place, stem.times(factors[place])


def _distinct(ratios: list[Ratio]) -> list[Ratio]:
    """The ratios without repeats. FLINT's polynomials cannot be hashed, so their texts are compared."""
    return list({str(ratio): ratio for ratio in ratios}.values())


def between_sums(case: Case, atoms: Sequence[Term]) -> None:
    """Learns the inequalities that relate the sums among the atoms, for each set in turn."""
    sets = [atom.args[0] for atom in (*atoms, *case.world.eliminated) if atom.op == "sum"]
    for among in dict.fromkeys(sets):
        with if_possible(), loops.generic_member(case, among) as inner:
            totals = Totals(case, inner, among, atoms)
            totals.products()
            totals.variances()


def at_member(case: Case, total: Term, element: Term) -> None:
    """A sum is its term at one member plus the sum over the others, which has the sign of its terms. May split."""
    if total.args[0].op == "actions" and is_subset(case.members[element].among, total.args[0]):
        split, why = loops.take_out(case, total, element)
        with contextlib.suppress(Stuck):
            case.value(split)
            case.learn(equal(total, split), logic(equal(total, split), *why))


def has_its_square(case: Case, total: Term, atoms: Sequence[Term]) -> bool:
    """Whether another sum is of the squares of this one's terms."""
    term = instance(total, generic_element(case))
    square = term.args[0] ** (2 * term.value) if term.op == "power" else term**2
    return loop("sum", total.args[0], generic_element(case), square) in atoms


def bound_each_term(case: Case, total: Term) -> None:
    """Where no term of a sum over actions is negative, none exceeds it."""
    among, element = total.args[0], generic_element(case)
    with if_possible():
        case.value(total)
        case.spread_bounds()
        with loops.generic_member(case, among) as inner:
            term = instance(total, element)
            if among.op != "actions" or -1 in inner.signs_of(term).signs:
                return
            at_member(inner, total, element)
            inner.spread_bounds()
            atoms = inner.ring.atoms_of(inner.value(term).ratio)
            known = both(*(each.formula for each in inner.literals if not each.poly.atom_set.isdisjoint(atoms)))
            proof = generalised(inner.proved(known), element, among)
        case.learn(loop("all", among, element, known), proof)


def zero_unless_some(case: Case, atom: Term) -> None:
    """A guarded sum is 0 unless some member passes the guard."""
    among, element = atom.args[0], generic_element(case)
    term = instance(atom, element)
    if is_guarded(term) and not case.truth(equal(atom, 0)).holds:
        none = loop("all", among, element, negation(term.args[0]))
        holds, _ = case.truth(none)
        if holds:
            learn_not_negative(case, among, term)
            learn_not_negative(case, among, -term)


def labels_in_guards(case: Case, totals: Sequence[Term]) -> list[Term]:
    """Each t such that the guard of one of the sums asks for k == t."""
    element, found = generic_element(case), []
    for total in totals:
        term = instance(total, element)
        if total in case.world.canonical and term.op == "if":
            found += [_label_in(case, test, element) for test in term.args[0].args]
    return [label for label in dict.fromkeys(found) if label is not None]


def _label_in(case: Case, test: Term, element: Term) -> Term | None:
    """Solves a test for the element, if it is a linear equation in it."""
    if test.op != "sign" or test.value != {0} or element not in atoms_in(test):
        return None
    rest, lead, *higher = case.ring.coefficients(case.ring.read_back(test.args[0]), element)
    if higher or not lead.is_constant():
        return None
    label = case.ring.term(-rest / lead)
    return None if element in label.free else label
