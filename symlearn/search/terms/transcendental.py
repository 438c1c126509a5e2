"""exp, log and roots as atoms, written so that the laws of exponents and logarithms hold by algebra.

exp(2 x − y) becomes exp(x)² / exp(y), and log(6 x) becomes log 2 + log 3 + log x where x is positive.
"""

from __future__ import annotations

from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz

from symlearn.core import reals
from symlearn.core.deciding import NEGATIVE, POSITIVE
from symlearn.kernel import laws
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ZERO, Term, both, compare, has_sign, number, sides, substitute, variable
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Fact, Outcome, Unfolding
from symlearn.search.cases.polynomials import Ring, constant_of
from symlearn.search.cases.signs import MIXED
from symlearn.search.names import HOLE
from symlearn.search.proofs import Proof, algebra, assumed, computed, cut, law, logic, substituted

MAX_POWER = 12  # exp(m u) with a larger m is an atom of its own, to keep degrees low
MAX_FACTORED = 10**9  # a larger number is not split into primes
SLACK = fmpq(1, 10**9)  # the relative distance of the bounds that `near` gives


def _by_law(term: Term, result: Term, *why: Proof) -> Unfolding:
    return Unfolding(result, logic(lambda: equal(term, result), *why))


def _first_facts(case: Case, atom: Term) -> tuple[Fact, ...]:
    """Bounds on a constant such as log 2, or the side of 1 or 0 that an atom lies on. Each spares many splits."""
    (argument,) = atom.args
    if argument.rational is not None:
        return case.methods.enclosure(case, atom)
    if not case.world.style.coarse or atom.op == "root":
        return ()
    if atom.op == "log":
        return case.methods.at_a_glance(case, atom)
    signs, why = case.signs_of(argument - 0)
    side = has_sign(atom - laws.exp(ZERO), signs)
    return () if signs >= MIXED else (Fact(side, logic(side, why, law("exp_rises", argument, ZERO))),)


def exp(case: Case, term: Term) -> Outcome:
    """exp(Σ mᵢ uᵢ) is a product of powers of atoms exp(uᵢ), where each uᵢ is one monomial."""
    (argument,), ring = term.args, case.ring
    if argument.op == "named" and argument.args[0].op == "log" and not case.world.leaves_whole(argument):
        return case.unnamed_in(laws.exp(HOLE), argument)
    if argument.op == "log" and case.side_condition(compare(argument.args[0], ">", 0)).holds:
        inner = argument.args[0]
        return _by_law(term, inner, case.proved(compare(inner, ">", 0)), law("exp_of_log", inner))
    top, bottom = case.reduced_value(argument)
    parts = _multiples(ring, top, bottom)
    plain = ring.ratio_term(Ratio(top, bottom))
    case.home(plain.free).lemma_notes.exponents[plain] = None
    if parts == [(argument, 1)]:  # it cannot be taken apart, so it is an atom
        positive = Fact(compare(term, ">", 0), logic(compare(term, ">", 0), law("exp_at", argument)))
        return (positive, *_first_facts(case, term))
    spread, product = sides(laws.exp_of_sum(tuple(parts)))
    by_law = law("exp_of_sum", tuple(parts))
    if spread is term:
        return Unfolding(product, by_law)
    as_a_sum = case.congruent(laws.exp(HOLE), argument, spread.args[0])
    return _then(term, as_a_sum, product, by_law)


def _multiples(ring: Ring, top: fmpq_mpoly, bottom: fmpq_mpoly) -> list[tuple[Term, int]]:
    """Writes top / bottom as Σ m u with small whole m, and gives the pairs (u, m). So 3 x / 2 is 3 times x / 2."""
    whole, rest = divmod(top, bottom)
    parts = []
    for numerator, divisor in ((whole, ring.one), (rest, bottom)):
        for coefficient, powers in ring.monomials(numerator):
            times = int(coefficient.p) if abs(coefficient.p) <= MAX_POWER else reals.sign(coefficient)
            unit = Ratio(ring.monomial(powers) * coefficient / times, divisor)
            parts.append((ring.ratio_term(unit), times))
    return parts


def _then(term: Term, first: Unfolding, result: Term, second: Proof) -> Unfolding:
    """Chains two equations: the term is `first.term`, which `second` shows to be the result."""
    gaps = (term - first.term) + (first.term - result)
    return Unfolding(result, algebra(equal(term, result), gaps, (first.proof, second)))


def log(case: Case, term: Term) -> Outcome:
    """The logarithm of a product is a sum, as far as the signs of the factors are known."""
    (argument,) = term.args
    if argument.op == "exp":
        return _by_law(term, argument.args[0], law("exp_at", argument.args[0]))
    if not case.learnt_side_condition(compare(argument, ">", 0)).holds:
        return ()
    if argument.op == "root" and case.value(argument).equation is None:
        return _log_of_root(case, term)
    factored = _positive_factors(case, case.value(argument).ratio)
    case.lemma_notes.exponents[term] = None
    if factored is None:
        return case.with_plain_arguments(term) or ()
    scale, parts = factored
    parts += [(number(prime), times) for prime, times in _primes(scale.p)]
    parts += [(number(prime), -times) for prime, times in _primes(scale.q)]
    if parts == [(argument, 1)] or scale <= 0:
        return _first_facts(case, term)
    spread, total = sides(laws.log_of_product(tuple(parts)).args[-1])  # log Π tᵐ, and Σ m log t
    positive = [case.proved(compare(part, ">", 0)) for part, _ in parts]
    second = logic(equal(spread, total), *positive, law("log_of_product", tuple(parts)))
    unfolding = _then(term, case.congruent(laws.log(HOLE), argument, spread.args[0]), total, second)
    return unfolding._replace(facts=_first_facts(case, term))  # the sum may hide a sign that was plain as typed


def _positive_factors(case: Case, ratio: Ratio) -> tuple[fmpq, list[tuple[Term, int]]] | None:
    """The ratio as a number times powers of positive factors. None if some factor's sign is not known."""
    above = case.ring.factors(ratio.top)
    below = [(poly, -power) for poly, power in case.ring.factors(ratio.bottom)]
    scale = ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient()
    parts = []
    for poly, power in (*above, *below):
        signs = case.signs(poly).signs
        if signs not in (POSITIVE, NEGATIVE):
            return None
        unit = abs(poly.lead) if signs == POSITIVE else -abs(poly.lead)  # poly / unit is positive
        scale *= unit**power
        parts.append((poly.scaled(1 / unit), power))
    return scale, parts


def _log_of_root(case: Case, term: Term) -> Unfolding:
    """The log of an m-th root of t is (log t) / m, since m times it is the log of the root's m-th power."""
    (base,) = term.args
    (inner,), parts = base.args, ((base, base.value),)
    of_power, multiple = sides(laws.log_of_product(parts).args[-1])
    spread = logic(equal(of_power, multiple), case.proved(compare(base, ">", 0)), law("log_of_product", parts))
    link = case.congruent(laws.log(HOLE), of_power.args[0], inner)
    result, gaps = link.term / base.value, (of_power - link.term) - (of_power - multiple)
    return Unfolding(result, algebra(equal(term, result), gaps / base.value, [spread, link.proof]))


def _primes(whole: fmpz) -> list[tuple[fmpz, int]]:
    """The prime factors with their powers, unless the number is too large to factor."""
    return whole.factor() if whole <= MAX_FACTORED else [(whole, 1)]


def root(case: Case, term: Term) -> Outcome:
    """Works out a root. Unless it is 0 or rational, it is a positive atom whose power is the argument."""
    if (unfolding := case.with_plain_arguments(term)) is not None:
        return unfolding
    (argument,) = term.args
    positive, why = case.learnt_side_condition(compare(argument, ">", 0))
    if not positive:
        return _by_law(term, ZERO, why, law("root_of", term))
    value = constant_of(case.value(argument).ratio)
    exact = None if value is None else reals.radical(value, term.value)
    if exact is not None and not isinstance(exact, reals.Real):
        return Unfolding(number(exact), computed(equal(term, number(exact))))
    bare = (term ** (term.value - 1)) * term  # as a power it would be rewritten by this very fact
    defining = logic(equal(term**term.value, argument), why, law("root_of", term))
    return (
        Fact(compare(term, ">", 0), logic(compare(term, ">", 0), why, law("root_of", term))),
        Fact(equal(bare, argument), algebra(equal(bare, argument), term**term.value - argument, [defining])),
        *_first_facts(case, term),
    )


def algebraic(case: Case, term: Term) -> Outcome:
    """An algebraic number is an atom: a zero of its polynomial, and the only one between two rationals."""
    coefficients, rank = term.value
    roots = [None, *reals.real_roots(fmpq_poly(list(coefficients))), None]  # None is an infinite end
    previous, own, following = roots[rank : rank + 3]
    low, high = number(reals.between(previous, own)), number(reals.between(own, following))
    value = Term("add", tuple(term**power * c for power, c in enumerate(coefficients)))
    known = both(compare(term, ">", low), compare(term, "<", high), equal(value, 0))
    return (Fact(known, computed(known)),)


def power(case: Case, term: Term) -> Outcome:
    """tᵐ = exp(m log t), for t > 0. It is shown for a variable first, so that no power of t is multiplied out."""
    t, times = variable("base"), term.value
    spread, product = sides(laws.exp_of_sum(((laws.log(t), times),)))
    positive, back = compare(t, ">", 0), laws.exp(laws.log(t))
    inverse = logic(equal(back, t), assumed(positive), law("exp_of_log", t))
    # bᵐ − tᵐ = (b − t) Σ bᵏ tᵐ⁻¹⁻ᵏ, where b is exp(log t), so that b − t is 0.
    powers = Term("add", tuple(back**k * t ** (times - 1 - k) for k in range(times)))
    gaps = -((spread - product) + (back - t) * powers)
    general = algebra(equal(t**times, spread), gaps, (law("exp_of_sum", ((laws.log(t), times),)), inverse))
    base, result = term.args[0], substitute(spread, {t: term.args[0]})
    holds = compare(base, ">", 0)
    return Unfolding(result, cut(equal(term, result), substituted(general, {t: base}), holds, case.proved(holds)))


def near(value: fmpq) -> tuple[fmpq, fmpq]:
    """Short rationals just below and above exp(value)."""
    exact, slack = reals.approximate(reals.exp(value)), SLACK if value else fmpq(0)
    short = next((c for c in reals.neighbours(exact) if abs(c - exact) < exact * slack / 2), exact)
    return short * (1 - slack), short * (1 + slack)
