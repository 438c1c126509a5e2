"""Sums and expectations. What does not depend on the variable is pulled out, and each piece that is left is an atom.

So Σₖ σₖ (a xₖ + b) is a Σ σₖ xₖ + b Σ σₖ. Where the term has cases, each piece has a guard, as in Σₖ (xₖ if xₖ >
0 else 0). Pieces are written in one way, so that equal sums cancel.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import (
    ACTIONS,
    ANY,
    ONE,
    SIZE,
    ZERO,
    Signs,
    Term,
    both,
    compare,
    has_sign,
    instance,
    loop,
    negation,
)
from symlearn.search.budget import OutOfWork, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Fact, Outcome, Unfolding, facts_of
from symlearn.search.cases.polynomials import Powers, Ring
from symlearn.search.cases.signs import MIXED
from symlearn.search.cases.splitting import Closer, Tree, generic_element, leaves, prove_on
from symlearn.search.names import HOLE
from symlearn.search.proofs import added_up, algebra, law, logic
from symlearn.search.terms import loops
from symlearn.search.terms.loops import Apart, glance_only, over_generic, plain_condition

Guard = tuple[Term, ...]
MAX_PIECES = 400


class Indicator(NamedTuple):
    """A function that is `weight`, 1 or −1, where all the tests hold, and 0 elsewhere."""

    weight: int
    tests: Guard


class Branch(NamedTuple):
    """One case of a sum's generic term."""

    guard: Guard
    value: Ratio
    case: Case


ALWAYS = Indicator(1, ())


def total(case: Case, term: Term) -> Outcome:
    """Works out a sum or an expectation."""
    among, body = term.args
    if among.op == "draws":
        (action,) = among.args
        plain = case.plain(action)
        if plain is not action:
            return case.congruent(Term("sum", (Term("draws", (HOLE,)), body)), action, plain)
    if body is ONE:
        return _count(case, term)
    if among.op == "draws" or len(among.args) == len(case.world.named):  # lemmas are about such sums only
        case.lemma_notes.worked_out_with[term] = len(case.every_universal())
        # A sum that is first met after the solver was asked comes from a lemma, and a canonical one is a piece.
        is_in_statement = not case.lemma_notes.has_asked and term not in case.world.canonical
        case.lemma_notes.sums.setdefault(term, is_in_statement)
    if among.op == "draws" and body.op == "bound":  # the mean E(x) is an atom as it stands
        case.world.canonical.add(term)
        return ()
    return loops.numeric(case, term, _over_the_rest)


def reconsider(case: Case, term: Term, universals: int) -> None:
    """Works a sum out again, now that this many facts about every member are known."""
    if case.lemma_notes.worked_out_with.get(term, universals) < universals:
        with contextlib.suppress(Split, Apart):
            outcome = total(case, term)
            if isinstance(outcome, Unfolding):
                case.learn(equal(term, outcome.term), outcome.proof)
            for fact in facts_of(outcome):
                case.learn(*fact)


def _count(case: Case, term: Term) -> Unfolding:
    """Works out the sum of 1: n for all actions, less 1 for each that is left out; and 1 for draws."""
    among = term.args[0]
    if among is ACTIONS or among.op == "draws":
        return Unfolding(SIZE if among is ACTIONS else ONE, law("total_weight", among))
    element = generic_element(case)
    positive = added_up(algebra(compare(ONE, ">=", 0), ONE, ()), element, among)
    fact = Fact(compare(term, ">=", 0), logic(compare(term, ">=", 0), positive))
    return put_back(case, term)._replace(facts=(fact,))


def put_back(case: Case, term: Term) -> Unfolding:
    """A sum that leaves an action out is the sum that has it, less its part."""
    *others, action = term.args[0].args
    whole = Term("sum", (Term("actions", tuple(others)), term.args[1]))
    split, why = loops.take_out(case, whole, action)
    known, rest = equal(whole, split), whole - split.args[0]
    return Unfolding(rest, algebra(equal(term, rest), -known.args[0], [logic(known, *why)]))


def _over_the_rest(case: Case, term: Term) -> Outcome:
    """Works out a sum whose set holds no named action: as its pieces, or as an atom if it is one piece."""
    among, element = term.args[0], generic_element(case)
    body = instance(term, element)
    tree = over_generic(case, among, lambda inner: inner.reduced_value(body))
    loops.require_a_case(case, among, tree)
    facts = signs_of_sum(case, term, tree)
    if term not in case.world.canonical:
        try:
            unfolding = _in_pieces(case, term, tree)
        except OutOfWork:
            raise
        except Stuck:
            unfolding = None
        if unfolding is not None:
            return unfolding._replace(facts=facts)
        case.world.canonical.add(term)
    if among.op == "actions" and len(among.args) > len(case.world.named):
        return put_back(case, term)._replace(facts=facts)
    return facts


def signs_of_sum(case: Case, term: Term, tree: Tree[Ratio]) -> tuple[Fact, ...]:
    """A sum has the sign of its terms."""
    body = instance(term, generic_element(case))
    signs = frozenset().union(*(leaf.case.signs_of(body).signs for _, leaf in leaves(tree)))
    return () if signs >= MIXED else (signed_sum(case, term, signs, tree, glance_only),)


def signed_sum(case: Case, term: Term, signs: Signs, tree: Tree[Ratio], close: Closer) -> Fact:
    """The fact that a sum has the signs that its generic term has in every leaf of the tree."""
    among, element = term.args[0], generic_element(case)
    proof = added_up(prove_on(tree, has_sign(instance(term, element) - 0, signs), close), element, among)
    if 0 not in signs and 0 not in case.signs_of(count(among)).signs:
        strict = has_sign(term - 0, signs)
        return Fact(strict, logic(strict, case.proved(compare(count(among), "!=", 0)), proof))
    weak = has_sign(term - 0, signs | IS_ZERO)  # the set may be empty
    return Fact(weak, logic(weak, proof))


def _in_pieces(case: Case, term: Term, tree: Tree[Ratio]) -> Unfolding | None:
    """Unfolds a sum into multiples of its pieces. None where it is one piece already."""
    among, element, ring = term.args[0], generic_element(case), case.ring
    weights = _weights(case, _branches(case, tree), element)
    pairs = [(ring.ratio_term(weight), piece) for piece, weight in weights.items() if not weight.top.is_zero()]
    sums = [loop("sum", among, element, piece) for _, piece in pairs]
    if sums == [term] and all(weight is ONE for weight, _ in pairs):
        return None
    if term in sums:
        raise Stuck("a sum is one of its own pieces")
    case.world.canonical.update(each for each in sums if case.home(each.free) is case)
    pointwise = equal(instance(term, element), Term("add", tuple(weight * piece for weight, piece in pairs)))
    proof = added_up(prove_on(tree, pointwise, glance_only), element, among)
    result = Term("add", tuple(weight * each for (weight, _), each in zip(pairs, sums, strict=True)))
    return Unfolding(result, logic(lambda: equal(term, result), proof))


def _branches(case: Case, tree: Tree[Ratio]) -> list[Branch]:
    """The cases of the generic term; or just one, with no guard, if one value serves for them all."""
    branches = [Branch(guard, leaf.result, leaf.case) for guard, leaf in leaves(tree)]
    # An equation in a guard may have simplified that branch's value, so a branch with none is preferred.
    common = min(branches, key=lambda branch: any(test.value == IS_ZERO for test in branch.guard)).value

    def agrees(branch: Branch) -> bool:
        if branch.value.bottom != common.bottom:
            return False
        difference, _ = branch.case.reduced(branch.value.top - common.top)
        return difference.is_zero()

    return [Branch((), common, case)] if all(map(agrees, branches)) else branches


def _weights(case: Case, branches: list[Branch], element: Term) -> dict[Term, Ratio]:
    """The pieces of the generic term, each with its coefficient."""
    weights: dict[Term, Ratio] = {}
    for guard, value, _ in branches:
        if value.top.is_zero():
            continue
        for way, tests in _indicators(case, guard):
            for coefficient, piece in _pieces(case, value, tests, element):
                if tests:
                    piece = Term("if", (both(*tests), piece, ZERO))
                coefficient = Ratio(coefficient.top * way, coefficient.bottom)
                weights[piece] = weights[piece].plus(coefficient) if piece in weights else coefficient
        if len(weights) > MAX_PIECES:
            raise Stuck("a loop over the actions has too many branches")
    return weights


def _indicators(case: Case, guard: Guard) -> Iterator[Indicator]:
    """A guard as a signed sum of guards that use only > and ==, so that complementary counts add up.

    For example, [x < 0] is 1 − [x == 0] − [x > 0].
    """
    signs: dict[Term, Signs] = {}
    factors: list[list[Indicator]] = []  # each is a sum, and the guard is their product
    for test in (plain_condition(case, formula) for formula in guard):
        if test.op == "sign":
            signs[test.args[0]] = signs.get(test.args[0], ANY) & test.value
        elif test.op in ("not", "any"):
            factors.append([ALWAYS, Indicator(-1, (negation(test),))])
        else:
            factors.append([Indicator(1, (test,))])
    for term, allowed in signs.items():
        if -1 in allowed:
            factors.append([ALWAYS, *_for_each_sign(term, ANY - allowed, weight=-1)])
        else:
            factors.append(_for_each_sign(term, allowed, weight=1))
    for choice in itertools.product(*factors):
        tests = sorted((test for part in choice for test in part.tests), key=lambda test: test.digest)
        yield Indicator(math.prod(part.weight for part in choice), tuple(tests))


def _for_each_sign(term: Term, signs: Signs, weight: int) -> list[Indicator]:
    return [Indicator(weight, (has_sign(term, frozenset({sign})),)) for sign in sorted(signs)]


def _pieces(case: Case, value: Ratio, tests: Guard, element: Term) -> list[tuple[Ratio, Term]]:
    """The value in one form for all the ways to write it that the guard's equations allow."""
    ring = case.ring

    def own_atoms(raw: fmpq_mpoly) -> list[Term]:
        return sorted((atom for atom in ring.poly(raw).atoms if element in atom.free), key=lambda atom: atom.digest)

    # Division by one factor after another writes a multiple of the divisor, however it came about, as a whole part.
    divisors = [poly for poly, power in ring.factors(value.bottom) if element in poly.free for _ in range(power)]
    inside = math.prod((poly.raw for poly in divisors), start=ring.one)
    outside = value.bottom / inside  # the part of the divisor that can be pulled out of the sum
    whole = value.top
    fractions: list[tuple[Ratio, Term]] = []
    for divisor in sorted(divisors, key=lambda poly: poly.standard_term().digest):
        whole, rest = ring.divided(whole, divisor, own_atoms(divisor.raw))
        fractions += separated(ring, rest, inside, outside, element)
        inside = inside / divisor.raw
    # Where the guard says that a polynomial is 0, its multiples are dropped.
    for test in tests:
        if test.value == IS_ZERO and not whole.is_zero():
            zero = polynomial(ring, test.args[0])
            _, whole = ring.divided(whole, ring.poly(zero), own_atoms(zero))
    return [*separated(ring, whole, ring.one, outside, element), *fractions]


def polynomial(ring: Ring, term: Term) -> fmpq_mpoly:
    """Reads back, as a polynomial, a term that the ring wrote."""
    if term.rational is not None:
        return ring.one * term.rational
    if term.op not in ("add", "mul", "power"):
        return ring.variable(term)
    parts = [polynomial(ring, arg) for arg in term.args]
    if term.op == "add":
        return sum(parts)
    if term.op == "mul":
        return math.prod(parts)
    return parts[0] ** term.value


def separated(
    ring: Ring, top: fmpq_mpoly, inside: fmpq_mpoly, outside: fmpq_mpoly, element: Term
) -> Iterator[tuple[Ratio, Term]]:
    """top / (inside × outside) as Σ coefficient × piece, where only the pieces depend on the element."""
    groups: dict[Powers, fmpq_mpoly] = {}
    for coefficient, powers in ring.monomials(top):
        varying = tuple(pair for pair in powers if element in pair[0].free)
        fixed = ring.monomial(tuple(pair for pair in powers if element not in pair[0].free)) * coefficient
        groups[varying] = groups[varying] + fixed if varying in groups else fixed
    # The divisor is scaled to its standard form, so that a piece is the same term in every ring.
    scale = math.prod((poly.lead**power for poly, power in ring.factors(inside)), start=fmpq(1))
    for varying, fixed in groups.items():
        yield in_lowest_terms(fixed / scale, outside), ring.ratio_term(Ratio(ring.monomial(varying) * scale, inside))
