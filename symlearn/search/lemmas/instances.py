"""Instances of the laws on exp, whole numbers and functions, which is all that the solver hears of them.

To the solver, exp(u) and exp(v) are two unknowns. It is told, for instance, that they are in the order of u and
v, and that exp(u) ≥ 1 + u.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from flint import fmpq, fmpq_mpoly

from symlearn.core import reals
from symlearn.kernel.laws import LAWS, equal, exp
from symlearn.kernel.terms import SIZE, ZERO, Term, both, implies, negation, number, sides, substitute
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.deciding import not_between_0_and_1, why_whole
from symlearn.search.cases.findings import Fact, Side
from symlearn.search.cases.polynomials import Powers, constant_of
from symlearn.search.names import HOLE
from symlearn.search.parts import is_expectation
from symlearn.search.proofs import algebra, assumed, computed, discharged, law, logic
from symlearn.search.solver.queries import Model
from symlearn.search.terms.transcendental import near

ABOVE_TANGENT, NEAR_ZERO = 2, 3  # their places in the law `exp_at`
MAX_PAIRED = 8  # exponents that are compared two by two
MAX_RELATED = 16  # and that are tried for being multiples of each other, which few are
MAX_MULTIPLE = 6  # exp(u) and exp(v) are related where p u = q v, for whole p and q up to this
MAX_EXPONENT = 200  # beyond it, a tangent's numbers are too long
TOLERANCE = fmpq(1, 10**6)  # a model's exp is wrong if its relative error is this large
NEARNESS = 16  # a tangent is taken at a short rational within 1 / this of the model's point


def law_instance(name: str, *arguments: object) -> Fact:
    return Fact(LAWS[name](*arguments), law(name, *arguments))


def _of_exp(u: Term, place: int) -> Fact:
    """One of the parts of the law `exp_at`."""
    formula, proof = law_instance("exp_at", u)
    return Fact(formula.args[place], logic(formula.args[place], proof))


def exponents(case: Case, atoms: Mapping[Term, None]) -> list[Term]:
    """The exponents that the case has met, and that bear on these atoms. A logarithm counts as an exponent.

    An exponent may have atoms of its own, on which others bear, so the list grows until nothing is new.
    """
    waiting = [u for level in case.levels() for u in level.lemma_notes.exponents]
    present, found = dict(atoms), list[Term]()
    while True:
        new = [u for u in waiting if u not in found and _is_about(case, u, present)]
        if not new:
            return found
        found += new
        for u in new:
            for term in (u, exp(u)):
                present |= dict.fromkeys(case.ring.atoms_of(case.value(term).ratio))


def _is_about(case: Case, u: Term, atoms: Mapping[Term, None]) -> bool:
    """Whether the exponentials or logarithms that u gives rise to are among the atoms, constants aside."""
    try:
        own = case.ring.atoms_of(case.value(u if u.op == "log" else exp(u)).ratio)
        case.value(exp(u))  # the lemmas need this value even if u is a log, so a u that has none is passed over
    except (Split, Stuck):
        return False
    own = [atom for atom in own if atom.op in ("exp", "log")]
    return any(atom in atoms for atom in own) and all(atom in atoms for atom in own if atom.free)


def on_exponentials(case: Case, found: Sequence[Term]) -> Iterator[Fact]:
    """The laws of exp at each of the exponents, and between each two."""
    for u in found:
        if (point := constant_of(case.value(u).ratio)) is not None:
            yield from tangent(u, point)
            continue
        if (value := constant_of(case.value(exp(u)).ratio)) is not None:
            yield from tangent(u, reals.approximate(reals.log(value)))
            continue
        yield from (law_instance("exp_rises", u, ZERO), _of_exp(u, ABOVE_TANGENT), _of_exp(-u, ABOVE_TANGENT))
        if len(found) <= 2:  # among many, sharper facts cost the solver more than they give
            yield _of_exp(u, NEAR_ZERO)
    own = [u for u in found if u.free and exp(u) in case.ring.slots]
    if len(own) == 2 and case.world.style.coarse:
        yield from _above_each_others_tangent(case, *own)
    for u, v in itertools.combinations(found[:MAX_RELATED], 2):
        if v in found[:MAX_PAIRED]:
            yield law_instance("exp_rises", u, v)
        ratio = _small_ratio(case, u, v)
        if ratio is not None:
            yield _powers(case, u, int(ratio.q), v, int(ratio.p))


def _small_ratio(case: Case, u: Term, v: Term) -> fmpq | None:
    """u / v, if that is a rational other than 0 with a small numerator and denominator."""
    first, second = case.value(u).ratio, case.value(v).ratio
    if first.bottom != second.bottom:
        return None
    ratio = first.top.leading_coefficient() / second.top.leading_coefficient()
    if not ratio or first.top != second.top * ratio:
        return None
    return ratio if max(abs(ratio.p), ratio.q) <= MAX_MULTIPLE else None


def _above_each_others_tangent(case: Case, u: Term, v: Term) -> Iterator[Fact]:
    """exp(u − v) > 1 + u − v, which bounds the slope of exp between two points."""
    for gap in (u - v, v - u):
        known = [dict(level.lemma_notes.exponents) for level in case.levels()]
        with contextlib.suppress(Split, Stuck):
            case.value(exp(gap))
        for level, before in zip(case.levels(), known, strict=True):
            level.lemma_notes.exponents = before  # the gap is not to be paired with others in its turn
        yield _of_exp(gap, ABOVE_TANGENT)


def _powers(case: Case, u: Term, first: int, v: Term, second: int) -> Fact:
    """exp(u)^first = exp(v)^second, where first × u = second × v."""
    one, other = law_instance("exp_of_sum", ((u, first),)), law_instance("exp_of_sum", ((v, second),))
    (left, left_power), (right, right_power) = sides(one.formula), sides(other.formula)
    link = case.congruent(exp(HOLE), left.args[0], right.args[0]).proof
    gaps = -(left - left_power) + (left - right) + (right - right_power)
    goal = equal(left_power, right_power)
    return Fact(goal, algebra(goal, gaps, (one.proof, link, other.proof)))


def tangent(u: Term, point: fmpq) -> Iterator[Fact]:
    """Certified bounds on exp(u) that are tight at one point."""
    if abs(point) <= MAX_EXPONENT:
        arguments = u, number(point), *map(number, near(point))
        *conditions, bounds = LAWS["exp_above_cubic"](*arguments).args
        certified = computed(both(*map(negation, conditions)))
        yield Fact(bounds, logic(bounds, certified, law("exp_above_cubic", *arguments)))


def at_model(case: Case, term: Term, model: Model) -> reals.Number:
    """A term's value in a model. An atom that the model leaves out takes a value within its bounds."""

    def of(atom: Term) -> reals.Number:
        if atom in model:
            return model[atom]
        bounds = (case.bound(atom, side) for side in Side)
        low, high = (None if bound is None else bound.end for bound in bounds)
        return low if low is not None and (atom is SIZE or low == high) else reals.between(low, high)

    def of_monomial(coefficient: fmpq, powers: Powers) -> reals.Number:
        return math.prod((of(atom) for atom, power in powers for _ in range(power)), start=coefficient)

    def of_polynomial(raw: fmpq_mpoly) -> reals.Number:
        return reals.total(of_monomial(*monomial) for monomial in case.ring.monomials(raw))

    top, bottom = map(of_polynomial, case.value(term).ratio)
    if not reals.sign(bottom):
        raise ZeroDivisionError
    return reals.simplest(reals.quotient(top, bottom))


def against_model(case: Case, found: Sequence[Term], model: Model) -> Iterator[Fact]:
    """Lemmas that rule out a model whose exponentials are wrong, or whose whole numbers are not."""
    for u in found:
        try:
            at, claimed = (reals.approximate(at_model(case, term, model)) for term in (u, exp(u)))
            if abs(at) > MAX_EXPONENT or abs(claimed / reals.approximate(reals.exp(at)) - 1) < TOLERANCE:
                continue
        except (ZeroDivisionError, reals.Unsure):
            continue
        nearby = (point for point in reals.neighbours(at) if abs(point - at) * NEARNESS <= min(abs(at), fmpq(1)))
        yield from tangent(u, next(nearby, at))
    for atom, value in model.items():
        value = reals.approximate(value)
        if value.q != 1:
            yield from _no_number_between(case, atom - int(value.floor()))


def _no_number_between(case: Case, term: Term) -> Iterator[Fact]:
    if (reasons := why_whole(case, term)) is not None:
        gap = not_between_0_and_1(term)
        yield Fact(gap, logic(gap, *reasons))


def on_whole_numbers(case: Case, facts: Iterable[Fact]) -> Iterator[Fact]:
    """A whole number that is above another is so by 1 at least."""
    for formula, _ in facts:
        poly = case.ring.signed_by(formula)
        if poly is None or not poly.linear or any(why_whole(case, atom) is None for atom in poly.atoms):
            continue
        # Scaled to have whole coefficients, the polynomial is a whole number plus a constant.
        scale = math.lcm(*(int(coefficient.q) for coefficient, powers in poly.monomials if powers))
        constant = scale * sum((coefficient for coefficient, powers in poly.monomials if not powers), fmpq(0))
        is_strict = 0 not in formula.value
        if not is_strict and constant.q == 1:  # rounding would add nothing
            continue
        whole_part = poly.raw * scale - constant
        # A whole constant has a gap on either side of it. Any other lies within one gap, and these two are the same.
        for shift in dict.fromkeys([constant.floor() + 1, constant.ceil()]):
            yield from _no_number_between(case, case.ring.term(whole_part + shift))


def arguments_of(atom: Term) -> tuple[Term, ...]:
    """The arguments of an atom that is a function's value: an entry, an application, or an expectation."""
    if is_expectation(atom):
        return atom.args[0].args
    if atom.op == "entry":
        return atom.args[:1]
    return atom.args if atom.op == "apply" else ()


def _with_arguments(atom: Term, args: Sequence[Term]) -> Term:
    if atom.op == "sum":
        return Term("sum", (Term("draws", tuple(args)), atom.args[1]))
    return Term(atom.op, (*args, *atom.args[len(args) :]), atom.value)


def on_functions(case: Case, atoms: Mapping[Term, None]) -> Iterator[Fact]:
    """A function has one value at one point. Labels that nothing else speaks of may always be taken to differ."""
    labels = {*case.world.named, *(element for element, _ in case.every_member())}

    def may_differ(one: Term, other: Term) -> bool:
        are_labels = one is not other and one in labels and other in labels
        return are_labels and not (one in atoms and other in atoms)

    families: dict[Term, list[Term]] = {}  # the atoms that differ only in their arguments
    for atom in atoms:
        args = arguments_of(atom)
        if args:
            families.setdefault(_with_arguments(atom, [ZERO] * len(args)), []).append(atom)
    for family in families.values():
        for first, second in itertools.combinations(family, 2):
            pairs = zip(arguments_of(first), arguments_of(second), strict=True)
            if not any(may_differ(*pair) for pair in pairs):
                yield _congruence(first, second)


def _congruence(first: Term, second: Term) -> Fact:
    """If the arguments of two atoms are equal, so are they. The arguments are changed one at a time."""
    args, links, gaps, conditions = list(arguments_of(first)), [], [], []
    for place, new in enumerate(arguments_of(second)):
        template, old = _with_arguments(first, [*args[:place], HOLE, *args[place + 1 :]]), args[place]
        link = equal(substitute(template, {HOLE: old}), substitute(template, {HOLE: new}))
        conditions.append(equal(old, new))
        links.append(logic(link, assumed(equal(old, new)), law("congruence", template, HOLE, old, new)))
        gaps.append(link.args[0])
        args[place] = new
    proof = discharged(algebra(equal(first, second), Term("add", tuple(gaps)), links), *conditions)
    return Fact(implies(conditions, equal(first, second)), proof)
