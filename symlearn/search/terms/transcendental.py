"""exp, log and roots as atoms, written so that the laws of exponents and logarithms hold by algebra."""

from __future__ import annotations

from flint import fmpq, fmpq_poly, fmpz

from symlearn.core import reals
from symlearn.core.deciding import NEGATIVE, POSITIVE
from symlearn.kernel import laws
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ZERO, Term, both, compare, has_sign, number, sides, substitute, variable
from symlearn.search.cases.case import HOLE, Case
from symlearn.search.cases.polynomials import constant_of
from symlearn.search.cases.signs import MIXED
from symlearn.search.cases.world import Fact, Outcome, Unfolding
from symlearn.search.proofs import Proof, algebra, assumed, computed, cut, law, logic, substituted

MAX_POWER = 12
MAX_FACTORED = 10**9


def _by_law(term: Term, result: Term, *why: Proof) -> Unfolding:
    return Unfolding(result, logic(lambda: equal(term, result), *why))


def _first_facts(case: Case, atom: Term) -> tuple[Fact, ...]:
    """Bounds on a constant such as log 2, or the side of 1 or 0 that an atom lies on. Each spares many splits."""
    (argument,) = atom.args
    if argument.rational is not None:
        return case.world.methods.enclosure(case, atom)
    if not case.world.style.coarse or atom.op == "root":
        return ()
    if atom.op == "log":
        return case.world.methods.at_a_glance(case, atom)
    signs, why = case.signs_of(argument - 0)
    side = has_sign(atom - laws.exp(ZERO), signs)
    return () if signs >= MIXED else (Fact(side, logic(side, why, law("exp_rises", argument, ZERO))),)


def exp(case: Case, term: Term) -> Outcome:
    """exp(Σ mᵢ uᵢ) is a product of powers of atoms exp(uᵢ), where each uᵢ is one monomial."""
    (argument,), ring = term.args, case.ring
    if argument.op == "named" and argument.args[0].op == "log" and not case.world.leaves_whole(argument):
        return case.congruent(laws.exp(HOLE), argument, *case.branch(argument, argument.args[0])[:2])
    if argument.op == "log" and case.on_the_side(compare(argument.args[0], ">", 0))[0]:
        inner = argument.args[0]
        return _by_law(term, inner, case.proved(compare(inner, ">", 0)), law("exp_of_log", inner))
    top, bottom = case.without_zeros(argument)
    whole, rest = divmod(top, bottom)
    parts = []
    for numerator, divisor in ((whole, ring.one), (rest, bottom)):
        for coefficient, powers in ring.monomials(numerator):
            times = int(coefficient.p) if abs(coefficient.p) <= MAX_POWER else reals.sign(coefficient)
            parts.append((ring.ratio_term(Ratio(ring.monomial(powers) * coefficient / times, divisor)), times))
    plain = ring.ratio_term(Ratio(top, bottom))
    case.home(plain.free).exponents[plain] = None
    if parts == [(argument, 1)]:
        positive = Fact(compare(term, ">", 0), logic(compare(term, ">", 0), law("exp_at", argument)))
        return (positive, *_first_facts(case, term))
    spread, product = sides(laws.exp_of_sum(tuple(parts)))
    if spread is term:
        return Unfolding(product, law("exp_of_sum", tuple(parts)))
    return _then(
        term, case.congruent(laws.exp(HOLE), argument, spread.args[0]), product, law("exp_of_sum", tuple(parts))
    )


def _then(term: Term, first: Unfolding, result: Term, second: Proof) -> Unfolding:
    """Two equations in a row."""
    gaps = (term - first.term) + (first.term - result)
    return Unfolding(result, algebra(equal(term, result), gaps, (first.proof, second)))


def log(case: Case, term: Term) -> Outcome:
    """The logarithm of a product is a sum, as far as the signs of the factors are known."""
    (argument,), ring = term.args, case.ring
    if argument.op == "exp":
        return _by_law(term, argument.args[0], law("exp_at", argument.args[0]))
    if not case.learnt(compare(argument, ">", 0))[0]:
        return ()
    if argument.op == "root" and case.value(argument).equation is None:
        return _log_of_root(case, term)
    top, bottom = case.value(argument).ratio
    scale, parts = top.leading_coefficient() / bottom.leading_coefficient(), list[tuple[Term, int]]()
    for poly, power in (*ring.factors(top), *((poly, -power) for poly, power in ring.factors(bottom))):
        if (signs := case.signs(poly).signs) not in (POSITIVE, NEGATIVE):
            case.exponents[term] = None
            return case.with_plain_arguments(term) or ()
        unit = abs(poly.lead) * min(signs)
        scale, parts = scale * unit**power, [*parts, (poly.scaled(1 / unit), power)]
    parts += [
        (number(prime), way * times) for part, way in ((scale.p, 1), (scale.q, -1)) for prime, times in _primes(part)
    ]
    case.exponents[term] = None
    if parts == [(argument, 1)] or scale <= 0:
        return _first_facts(case, term)
    spread, total = sides(laws.log_of_product(tuple(parts)).args[-1])
    positive = [case.proved(compare(part, ">", 0)) for part, _ in parts]
    second = logic(equal(spread, total), *positive, law("log_of_product", tuple(parts)))
    unfolding = _then(term, case.congruent(laws.log(HOLE), argument, spread.args[0]), total, second)
    return unfolding._replace(facts=_first_facts(case, term))  # the sum may hide a sign that was plain as typed


def _log_of_root(case: Case, term: Term) -> Unfolding:
    """It is log t / m, since m times it is the logarithm of the root's m-th power, which is t."""
    (base,) = term.args
    (inner,), parts = base.args, ((base, base.value),)
    of_power, multiple = sides(laws.log_of_product(parts).args[-1])
    spread = logic(equal(of_power, multiple), case.proved(compare(base, ">", 0)), law("log_of_product", parts))
    link = case.congruent(laws.log(HOLE), of_power.args[0], inner)
    result, gaps = link.term / base.value, (of_power - link.term) - (of_power - multiple)
    return Unfolding(result, algebra(equal(term, result), gaps / base.value, [spread, link.proof]))


def _primes(whole: fmpz) -> list[tuple[fmpz, int]]:
    return whole.factor() if whole <= MAX_FACTORED else [(whole, 1)]


def root(case: Case, term: Term) -> Outcome:
    if (unfolding := case.with_plain_arguments(term)) is not None:
        return unfolding
    (argument,) = term.args
    positive, why = case.learnt(compare(argument, ">", 0))
    if not positive:
        return _by_law(term, ZERO, why, law("root_of", term))
    value = constant_of(case.value(argument).ratio)
    if value is not None and not isinstance(exact := reals.radical(value, term.value), reals.Real):
        return Unfolding(number(exact), computed(equal(term, number(exact))))
    bare = (term ** (term.value - 1)) * term  # as a power it would be rewritten by this very fact
    defining = logic(equal(term**term.value, argument), why, law("root_of", term))
    return (
        Fact(compare(term, ">", 0), logic(compare(term, ">", 0), why, law("root_of", term))),
        Fact(equal(bare, argument), algebra(equal(bare, argument), term**term.value - argument, [defining])),
        *_first_facts(case, term),
    )


def algebraic(case: Case, term: Term) -> Outcome:
    """It is a zero of its polynomial, and the only one between two rationals."""
    coefficients, rank = term.value
    roots = [None, *reals.real_roots(fmpq_poly(list(coefficients))), None]
    low, high = (number(reals.between(*roots[place : place + 2])) for place in (rank, rank + 1))
    value = Term("add", tuple(term**power * c for power, c in enumerate(coefficients)))
    known = both(compare(term, ">", low), compare(term, "<", high), equal(value, 0))
    return (Fact(known, computed(known)),)


def power(case: Case, term: Term) -> Outcome:
    """tᵐ = exp(m log t), for t > 0. It is shown for a variable first, so that no power of t is multiplied out."""
    t, times = variable("base"), term.value
    spread, product = sides(laws.exp_of_sum(((laws.log(t), times),)))
    positive, back = compare(t, ">", 0), laws.exp(laws.log(t))
    inverse = logic(equal(back, t), assumed(positive), law("exp_of_log", t))
    powers = Term("add", tuple(back**k * t ** (times - 1 - k) for k in range(times)))
    gaps = -((spread - product) + (back - t) * powers)
    general = algebra(equal(t**times, spread), gaps, (law("exp_of_sum", ((laws.log(t), times),)), inverse))
    base, result = term.args[0], substitute(spread, {t: term.args[0]})
    holds = compare(base, ">", 0)
    return Unfolding(result, cut(equal(term, result), substituted(general, {t: base}), holds, case.proved(holds)))


def near(value: fmpq) -> tuple[fmpq, fmpq]:
    """Short rationals just below and above exp(value)."""
    exact, slack = reals.approximate(reals.exp(value)), fmpq(1, 10**9) if value else fmpq(0)
    short = next((c for c in reals.neighbours(exact) if abs(c - exact) < exact * slack / 2), exact)
    return short * (1 - slack), short * (1 + slack)
