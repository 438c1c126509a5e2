"""Seeks a form of a formula that shows its sign: a product of factors, each signed or a sum of signed terms."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.kernel.algebra import Ratio
from symlearn.kernel.facts import plus, raised, sign_of, times
from symlearn.kernel.terms import Signs
from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import TRUE, Node, name, number
from symlearn.prover.reporting.explaining import combinations
from symlearn.prover.reporting.explaining.algebra import places
from symlearn.prover.reporting.explaining.atom_facts import facts_for
from symlearn.prover.reporting.explaining.combinations import Fact
from symlearn.prover.reporting.explaining.conditions import comparison
from symlearn.prover.reporting.explaining.letters import at, replaced
from symlearn.prover.reporting.explaining.readings import NOT_NEGATIVE, POSITIVE, Grounds, grounds_of, share_in
from symlearn.prover.reporting.explaining.settling import settled
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.splitting import is_a_threshold, outside_loops
from symlearn.prover.reporting.explaining.witnesses import Witnesses
from symlearn.prover.reporting.explaining.writing import factored, forms_of, product, written

MOST_FORMS = 4  # of one factor that are read
MOST_PAIRED = 6  # terms
FEW_TERMS = 3  # a sum of products with no more is left as it is
MOST_SLACKS, WORK_OF_A_READING = 2, 300
DEEPEST = 4  # levels of a long formula that are kept as they are


class Form(NamedTuple):
    formula: Node
    signs: Signs
    grounds: Grounds


def showing(reader: Reader, node: Node, wanted: Signs) -> Form | None:
    """The shortest form found of the formula that shows it to have one of the wanted signs."""
    as_it_is = Form(node, *reader.sign(node))
    thresholds = {part.args[0] for part in outside_loops(node) if is_a_threshold(part)}
    if len(thresholds) > 1 and not as_it_is.signs <= wanted:  # cases are easier to check than products of indicators
        return None
    if found := _at_either_depth(reader, node, wanted, read_only=as_it_is.signs <= wanted):
        is_no_better = as_it_is.signs <= found.signs & wanted and _length(as_it_is) <= _length(found) + 2
        return as_it_is if is_no_better else found
    if as_it_is.signs <= wanted:
        return as_it_is
    value = _with_terms_taken_out(reader, node)
    found = _by_factors(reader, value, wanted) if value else None
    if found and found.signs <= wanted:
        return found
    return _by_pairs(reader, node, wanted) or _by_summands(reader, node, wanted)


def _at_either_depth(reader: Reader, node: Node, wanted: Signs, *, read_only: bool) -> Form | None:
    """The form at the likelier depth. The other is tried too if that form is longer than the formula."""
    forms = []
    for deep in _depths(reader, node):
        found = _by_factors(reader, reader.algebra.value(node, deep), wanted, read_only=read_only)
        if found and found.signs <= wanted:
            forms.append(found)
            if build.size(found.formula) <= build.size(node):
                break
    return min(forms, key=_length, default=None)


def _by_summands(reader: Reader, node: Node, wanted: Signs) -> Form | None:
    """Rewrites the term of each sum over the actions so that it shows its own sign, and then reads the whole."""
    tidied = written(reader.algebra, reader.algebra.value(node), signs=reader.situation.signs_of)
    tidied = lettered(tidied, reader.situation.taken)
    sums = {}
    for loop in outside_loops(tidied):
        if loop.op == "sum" and len(reader.sign(loop).signs) > 1:
            inner, body = reader.inside(loop)
            forms = (showing(inner, body, signs) for signs in (POSITIVE, NOT_NEGATIVE))
            if form := next(filter(None, forms), None):
                sums[loop] = loop.with_args([form.formula, loop.args[1]])
    formula = replaced(tidied, sums)
    found = Form(formula, *reader.sign(formula))
    return found if sums and found.signs <= wanted else None


def _with_terms_taken_out(reader: Reader, node: Node) -> Ratio | None:
    """The deep value, with the terms at the named actions taken out of each sum, so that they can cancel."""
    algebra, named = reader.algebra, list[Node]()
    for action in reader.situation.actions:
        if action in node.walk() and all(reader.situation.decide(comparison(action, "!=", each)) for each in named):
            named.append(action)
    value = algebra.value(node, deep=True)
    parts = {}
    for atom in algebra.atoms_of(*value):
        if atom.op == "sum" and atom.args[1] == TRUE:
            others = build.conjunction(*(comparison(name(atom.value), "!=", action) for action in named))
            parts[atom] = build.add(*(at(atom, action) for action in named), atom.with_args([atom.args[0], others]))
    whole = replaced(Node("div", tuple(map(algebra.multiplied_out, value))), parts)
    return algebra.value(whole) if named and parts else None


def shortest(reader: Reader, node: Node) -> Node:
    """The formula or a factored form of it, whichever is shorter."""
    reader.draft.spend(30 * build.size(node))
    shallow, deep = (reader.algebra.value(node, deep) for deep in (False, True))
    values = [shallow] if shallow == deep else [shallow, deep]
    forms = (written(reader.algebra, value, signs=reader.situation.signs_of) for value in values)
    return min([node, *forms], key=build.size)


def condensed(reader: Reader, node: Node, room: int) -> Node:
    """The formula with its innermost parts simplified, as few as make it fit, or else all but the whole."""

    def simplified(part: Node, depth: int) -> Node:
        if part.op not in ("add", "mul", "div", "neg", "sum"):
            return part
        if part.op == "neg" and depth > 0:  # a sign is no level of its own
            return part.with_args([simplified(part.args[0], depth)])
        if depth == 0:
            return shortest(reader, part)
        if part.op == "sum":
            return part.with_args([simplified(part.args[0], depth - 1), part.args[1]])
        return part.with_args(simplified(arg, depth - 1) for arg in part.args)

    if build.size(node) <= room:
        return node
    found = node
    for depth in range(DEEPEST, 0, -1):
        found = settled(reader.situation, lettered(simplified(node, depth), reader.situation.taken))
        if build.size(found) <= room:
            break
    return found


def _length(form: Form) -> int:
    grounds = {each for ground in form.grounds for each in ground.walk() if not each.laws}
    return build.size(form.formula) + 2 * len(grounds)


def _depths(reader: Reader, node: Node) -> list[bool]:
    """Whether to take sums and maxima apart: first the way that gives the shorter formula."""
    shallow, deep = (reader.algebra.value(node, deep) for deep in (False, True))
    if shallow == deep:
        return [False]
    sizes = {way: build.size(written(reader.algebra, value, False)) for way, value in ((False, shallow), (True, deep))}
    return sorted(sizes, key=sizes.__getitem__)


def _by_factors(reader: Reader, value: Ratio, wanted: Signs, *, read_only: bool = False) -> Form | None:
    """The value as a product whose factors each show their sign: σ − σ x becomes σ (1 − x). None if one does not.

    The product may still have the wrong sign, which the caller checks. With `read_only` a factor's sign must be plain
    from one of its layouts. That spares the costly search for a sum of products, where a proof is in hand already.
    """
    constant, factors = factored(value)
    forms = []
    for poly, power in sorted(factors, key=lambda factor: len(factor[0])):
        strict = 0 not in wanted or power < 0  # a divisor must not be 0
        if power % 2 == 0 and not strict:
            forms.append((_base_of_a_square(reader, poly), power))
            continue
        found = _factor(reader, poly, POSITIVE if strict else NOT_NEGATIVE, read_only=read_only or power % 2 == 0)
        if found is None:
            return None
        sign, form = found
        if power % 2 and not form.signs <= NOT_NEGATIVE and wanted != {-1, 1}:
            return None
        constant *= fmpq(sign) ** power
        forms.append((form, power))
    signs = reduce(times, (raised(form.signs, abs(power)) for form, power in forms), sign_of(constant))
    formula = product(constant, [(form.formula, power) for form, power in forms])
    return Form(formula, signs, tuple(ground for form, _ in forms for ground in form.grounds))


def _base_of_a_square(reader: Reader, poly: fmpq_mpoly) -> Form:
    """A square needs no reason not to be negative. That of a probability is positive, which may spare a later step."""
    base = forms_of(reader.algebra, poly)[0]
    if base.op == "index" and (found := reader.sign(base)).signs == POSITIVE:
        return Form(base, *found)
    return Form(base, NOT_NEGATIVE, ())


def _factor(reader: Reader, poly: fmpq_mpoly, wanted: Signs, *, read_only: bool) -> tuple[int, Form] | None:
    """1 and a form of the factor, or −1 and a form of its negative, that shows the wanted signs.

    Failing that, a factor that is known only not to be 0 comes back as it is, which serves a square or a claim of ≠.
    """
    layouts = [(sign, form) for sign in (1, -1) for form in forms_of(reader.algebra, poly * sign)[:MOST_FORMS]]
    readings = [(sign, Form(form, *reader.sign(form))) for sign, form in layouts]
    for sign, form in readings:
        if form.signs <= wanted:
            return sign, form if read_only else _plainer(reader, poly * sign, wanted, form)
    _, as_it_is = readings[0]
    if as_it_is.signs == {-1, 1}:
        return 1, as_it_is
    if not read_only:
        for sign in (1, -1):
            if rewritten := _as_signed_terms(reader, poly * sign, wanted):
                return sign, rewritten
    return None


def _plainer(reader: Reader, poly: fmpq_mpoly, wanted: Signs, form: Form) -> Form:
    """A difference such as 1 − a x has its sign by bounds. A sum of signed terms is preferred, if it is no longer."""
    if poly.total_degree() <= 1 or not _subtracts(form.formula):
        return form
    rewritten = _as_signed_terms(reader, poly, wanted)
    return rewritten if rewritten and _length(rewritten) <= _length(form) else form


def _as_signed_terms(reader: Reader, poly: fmpq_mpoly, wanted: Signs) -> Form | None:
    """The polynomial as a sum whose terms each show their sign."""
    witnesses = Witnesses(poly, facts_for(reader, poly))
    if witnesses.refute(poly):  # the facts do not give the sign, but the terms of a Σ may have facts of their own
        return _as_one_sum(reader, poly, wanted)
    found = _as_products(reader, poly, strict=0 not in wanted) or _as_one_sum(reader, poly, wanted)
    if found and (found.formula.op != "add" or len(found.formula.args) <= FEW_TERMS):
        return found
    forms = [found, _between_ends(reader, poly, wanted, witnesses), _by_slacks(reader, poly, wanted, witnesses)]
    return min(filter(None, forms), key=lambda form: build.size(form.formula), default=None)


def _between_ends(reader: Reader, poly: fmpq_mpoly, wanted: Signs, witnesses: Witnesses) -> Form | None:
    """As a mixture of its values at the two bounds of an atom in which it is affine. With 0 ≤ m ≤ 1,

    n − n (1 − m) s − m (n − 1) = (1 − m) n (1 − s) + m
    """
    at_bounds = [(fact, value) for fact, _, value in _slacks(reader, poly) if len(fact.atoms) == 1]
    for (first, at_first), (second, at_second) in itertools.combinations(at_bounds, 2):
        if first.atoms != second.atoms or witnesses.refute(at_first) or witnesses.refute(at_second):
            continue
        # Each fact is 0 at its own bound, and is scaled to be 1 at the other.
        width = _monic(first) + _monic(second)
        if width.is_zero() or not width.is_constant():
            continue
        terms = []
        for fact, value in ((first, at_second), (second, at_first)):
            scale = abs(fact.poly.leading_coefficient()) * width.leading_coefficient()
            if end := _as_it_reads(reader, value / scale, NOT_NEGATIVE):
                signs = times(POSITIVE if fact.is_strict else NOT_NEGATIVE, end.signs)
                grounds = (*filter(None, [fact.ground]), *end.grounds)
                terms.append(Form(build.mul(fact.written, end.formula), signs, grounds))
        if len(terms) == 2 and (signs := plus(terms[0].signs, terms[1].signs)) <= wanted:
            return Form(Node("add", tuple(term.formula for term in terms)), signs, terms[0].grounds + terms[1].grounds)
    return None


def _monic(fact: Fact) -> fmpq_mpoly:
    return fact.poly / abs(fact.poly.leading_coefficient())


def _by_slacks(
    reader: Reader, poly: fmpq_mpoly, wanted: Signs, witnesses: Witnesses, most: int = MOST_SLACKS
) -> Form | None:
    """Moves one atom after another to its worst bound, and keeps what that takes off as a term. With s ≥ m,

    s − a m (1 − s) = (1 + a m) (s − m) + m (1 − a (1 − m))
    """
    for fact, slope, rest in _slacks(reader, poly):
        if not reader.draft.has_work_to_spare:
            break
        if witnesses.refute(slope) or witnesses.refute(rest):
            continue
        scale = _as_it_reads(reader, slope, NOT_NEGATIVE)
        if scale is None:
            continue
        left = _as_it_reads(reader, rest, wanted)
        if left is None and most > 1:
            left = _by_slacks(reader, rest, wanted, witnesses, most - 1)
        if left:
            terms = left.formula.args if left.formula.op == "add" and not _subtracts(left.formula) else [left.formula]
            formula = Node("add", (*terms, build.mul(scale.formula, fact.written)))
            return Form(formula, left.signs, (*left.grounds, *scale.grounds, *filter(None, [fact.ground])))
    return None


def _slacks(reader: Reader, poly: fmpq_mpoly) -> Iterator[tuple[Fact, fmpq_mpoly, fmpq_mpoly]]:
    """Each way to write the polynomial as slope × fact + rest, where the fact bounds an atom that the rest lacks."""
    atoms = {*places(poly)}
    for fact in _without_repeats(facts_for(reader, poly)):
        if fact.atoms <= atoms and fact.poly.total_degree() == 1:
            for place in (place for place in sorted(fact.atoms) if poly.degrees()[place] == 1):
                slope = poly.derivative(place) / fact.poly.derivative(place)
                if not (rest := poly - slope * fact.poly).is_zero():
                    yield fact, slope, rest


def _as_it_reads(reader: Reader, poly: fmpq_mpoly, wanted: Signs) -> Form | None:
    """The polynomial as factors whose signs are plain, if those give it the wanted sign."""
    reader.draft.spend(WORK_OF_A_READING)
    found = _by_factors(reader, Ratio(poly, reader.algebra.one), wanted, read_only=True)
    return found if found and found.signs <= wanted else None


def _subtracts(node: Node) -> bool:
    return node.op == "add" and any(map(build.is_negative, node.args))


def _as_products(reader: Reader, poly: fmpq_mpoly, strict: bool) -> Form | None:
    """As a sum of products of known facts: 1 − a x = (1 − a) + a (1 − x)."""
    facts = _without_repeats([*facts_for(reader, poly), *_squares(reader, poly)])
    found = combinations.of_products(poly, facts, strict, reader.draft.spend)
    if found is None:
        return None
    terms = [
        product(weight, [(fact.written, each.count(fact)) for fact in dict.fromkeys(each)]) for weight, each in found
    ]
    signs = POSITIVE if any(combinations.is_strict(each) for _, each in found) else NOT_NEGATIVE
    # `build.add` would open the brackets of a term such as (1 − a), and so hide its sign.
    return Form(Node("add", tuple(terms)) if len(terms) > 1 else terms[0], signs, grounds_of(found))


def _without_repeats(facts: list[Fact]) -> list[Fact]:
    found: dict[str, Fact] = {}
    for fact in sorted(facts, key=lambda fact: not fact.is_strict):
        found.setdefault(str(_monic(fact)), fact)
    return list(found.values())


def _squares(reader: Reader, poly: fmpq_mpoly) -> Iterator[Fact]:
    """Of the atoms that the polynomial squares, and of their sums and differences."""
    algebra = reader.algebra
    squared = [algebra.atoms[place] for place in places(poly) if poly.degrees()[place] > 1]
    pairs = list(itertools.combinations(squared, 2))
    bases = [*squared, *(build.sub(*pair) for pair in pairs), *(build.add(*pair) for pair in pairs)]
    bases += [build.sub(build.ONE, build.mul(number(scale), atom)) for atom in squared for scale in (1, 2)]
    for base in bases:
        if not reader.sign(base).is_known:
            square = build.power(base, number(2))
            yield Fact(algebra.value(square).top, False, square, None)


def _as_one_sum(reader: Reader, poly: fmpq_mpoly, wanted: Signs) -> Form | None:
    """Brings all the terms under one Σ, since the probabilities sum to 1: πⱼ − Σₖ pₖ πₖ = Σₖ pₖ (πⱼ − πₖ)."""
    algebra = reader.algebra
    for place in places(poly):
        loop = lettered(algebra.atoms[place], reader.situation.taken)
        if loop.op != "sum" or loop.args[1] != TRUE or poly.degrees()[place] > 1:
            continue
        shared = share_in(reader.situation, loop)
        weight = shared[0] if shared else build.div(build.ONE, reader.draft.size)
        outside, scale = map(algebra.multiplied_out, (poly.subs({place: 0}), poly.derivative(place)))
        term = build.add(build.mul(weight, outside), build.mul(scale, loop.args[0]))
        inner, _ = reader.inside(loop)
        form = _by_factors(inner, algebra.value(term), NOT_NEGATIVE)
        total = loop.with_args([form.formula if form else written(algebra, algebra.value(term)), TRUE])
        if (found := reader.sign(total)).signs <= wanted:
            return Form(total, *found)
    return None


def _by_pairs(reader: Reader, node: Node, wanted: Signs) -> Form | None:
    """Sets each negative term of a sum against one that outweighs it, which spares a common denominator."""
    if node.op != "add" or not 2 < len(node.args) <= MOST_PAIRED or not wanted <= NOT_NEGATIVE:
        return None
    spare = [term for term in node.args if reader.sign(term).signs <= NOT_NEGATIVE]
    forms = []
    for term in [term for term in node.args if term not in spare]:
        for other in spare:
            form = _by_factors(reader, reader.algebra.value(build.add(other, term)), NOT_NEGATIVE)
            if form and form.signs <= NOT_NEGATIVE:
                forms.append(form)
                spare.remove(other)
                break
        else:
            return None
    forms += [Form(term, *reader.sign(term)) for term in spare]
    signs = reduce(plus, (form.signs for form in forms))
    grounds = tuple(ground for form in forms for ground in form.grounds)
    return Form(Node("add", tuple(form.formula for form in forms)), signs, grounds) if signs <= wanted else None
