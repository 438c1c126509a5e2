"""One step towards the value of a term: arithmetic is done, and any other term is unfolded or becomes an atom.

`Case.value` takes these steps and keeps their results. Choices, loops, exp, log and roots are in `search.terms`.
"""

from __future__ import annotations

import contextlib
import math
from functools import reduce
from itertools import starmap

from flint import fmpq_mpoly

from symlearn.core.deciding import ZERO
from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ACTIONS, Term, compare, has_sign, member, number
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Fact, Outcome, Unfolding
from symlearn.search.cases.learning import instance_of, specialise
from symlearn.search.cases.polynomials import MAX_TERMS, constant_of
from symlearn.search.cases.signs import NOT_ZERO
from symlearn.search.cases.values import Value
from symlearn.search.names import HOLE
from symlearn.search.parts import HIGH_POWER
from symlearn.search.proofs import Proof, algebra, law, logic

MAX_EXPANSION = 100 * MAX_TERMS  # terms of a power, as estimated before like terms are collected
SMALL_POWER = 3  # a power up to this is multiplied out whatever the estimate


def outcome(case: Case, term: Term) -> Value | Outcome:
    """The term's value if it is arithmetic; or else a term that it equals, or the facts about it as an atom."""
    if term.rational is not None:
        return Value(Ratio(case.ring.one * term.rational, case.ring.one))
    if case.world.style.simplifies and (unfolding := case.methods.simplified(case, term)) is not None:
        return unfolding
    match term.op:
        case "add" | "mul":
            parts = [case.value(arg) for arg in term.args]
            ratio = reduce(Ratio.plus if term.op == "add" else _checked_product, [part.ratio for part in parts])
            return _with_low_powers_of_roots(case, term, Value(_within_limit(ratio), parts))
        case "power":
            return _power(case, term)
        case "inverse":
            is_divisor, proof = case.learnt_side_condition(has_sign(term.args[0], NOT_ZERO))
            if not is_divisor:
                return case.branch(term, number(0), case.proved(equal(term.args[0], 0)))
            part = case.value(term.args[0])
            return Value(in_lowest_terms(part.ratio.bottom, part.ratio.top), (part,), divisor=proof)
        case "named":
            return () if case.world.leaves_whole(term) else case.branch(term, term.args[0])
        case "apply":
            return case.with_plain_arguments(term) or _at_its_label(case, term)
        case "entry":
            return _entry(case, term)
    method = case.methods.values.get(term.op)
    return () if method is None else method(case, term)


def _power(case: Case, term: Term) -> Value | Outcome:
    if (unfolding := _power_of_a_root(case, term)) is not None:
        return unfolding
    part, power = case.value(term.args[0]), term.value
    if case.world.style.powers_by_exp and power > HIGH_POWER and case.truth(compare(term.args[0], ">", 0)).holds:
        return case.methods.values["power"](case, term)
    most_terms = math.comb(max(map(len, part.ratio)) + power - 1, power)
    if most_terms > MAX_EXPANSION and power > SMALL_POWER:
        raise Stuck("its polynomials grow too large")
    value = Value(_within_limit(Ratio(part.ratio.top**power, part.ratio.bottom**power)), (part,))
    return _with_low_powers_of_roots(case, term, value)


def _power_of_a_root(case: Case, term: Term) -> Unfolding | None:
    """(√u)² as u, before any work is spent on the root."""
    base = term.args[0]
    if base.op == "named" and not case.world.leaves_whole(base) and _without_first_power(base.args[0]).op == "root":
        return case.unnamed_in(HOLE**term.value, base)
    root = _without_first_power(base)
    if root is not base and root.op == "root":
        return Unfolding(root**term.value, algebra(equal(term, root**term.value), number(0), ()))
    if base.op != "root" or base.value != term.value:
        return None
    positive, why = case.side_condition(compare(base.args[0], ">", 0))
    if not positive:
        return None
    return Unfolding(base.args[0], logic(equal(term, base.args[0]), why, law("root_of", base)))


def _with_low_powers_of_roots(case: Case, term: Term, value: Value) -> Value | Unfolding:
    """Rewrites a product in which a root has reached its degree, such as √u √u as u.

    For a root r of degree d, the product and its rewriting differ by multiples of r^d − u. That was learnt to be 0 when
    `transcendental.root` met the root. If the case cannot show from it that the two are equal, the product stays.
    """
    if term.op == "add" or not any(map(case.ring.has_a_whole_root, value.ratio)):
        return value

    def lowered(atom: Term, power: int) -> Term:
        whole, rest = divmod(power, atom.value) if atom.op == "root" else (0, power)
        return atom**rest * atom.args[0] ** whole if whole else atom**power

    def written(raw: fmpq_mpoly) -> Term:
        monomials = case.ring.monomials(raw)
        return Term("add", tuple(Term("mul", (number(c), *starmap(lowered, powers))) for c, powers in monomials))

    rewritten = written(value.ratio.top) / written(value.ratio.bottom)
    if rewritten in case.world.lowering:  # a root's argument has led back to the root
        return value
    case.world.lowering.add(rewritten)
    try:
        other = case.value(rewritten)
    finally:
        case.world.lowering.discard(rewritten)
    gap = Value(value.ratio.plus(Ratio(-other.ratio.top, other.ratio.bottom)), (value, other))
    signed = case.ratio_signs(gap.ratio)
    if signed.signs != ZERO:
        return value
    return Unfolding(rewritten, gap.shows(term - rewritten, ZERO, signed))


def _at_its_label(case: Case, entry: Term) -> tuple[Fact, ...]:
    """What is known of every action holds of one that is given by its label, named in this world or not."""
    facts = []
    for label in entry.args:
        if label.rational is None or label in case.world.named or label in case.specialised_labels:
            continue
        with contextlib.suppress(Split):
            exists, membership = case.truth(member(label, ACTIONS))
            case.specialised_labels.add(label)
            if exists:
                universals = [fact for fact in case.universals if fact.formula.args[0] is ACTIONS]
                facts += [instance_of(universal, label, membership) for universal in universals]
                _specialise_outer_universals(case, label, membership)
    return tuple(facts)


def _specialise_outer_universals(case: Case, label: Term, membership: Proof) -> None:
    """Within Σₖ B(2, k), the label 2 is met only in the loop's case, while what is known of all actions is outside it.

    An instance may hold this very loop, which would ask for it again without end. `specialise` guards against that.
    """
    if case.outer is None:
        return
    for universal in case.outer.every_universal():
        if universal.formula.args[0] is ACTIONS:
            specialise(case, universal, label, membership)


def _entry(case: Case, term: Term) -> Outcome:
    """The item of a list that an entry picks, if its place is a known number."""
    place, items = constant_of(case.value(term.args[0]).ratio), term.args[1].args
    if place is None or place.q != 1 or not 1 <= place <= len(items):
        return ()
    item, why = items[int(place) - 1], case.proved(equal(term.args[0], int(place)))
    return Unfolding(item, logic(lambda: equal(term, item), why, law("item", term, int(place))))


def _without_first_power(term: Term) -> Term:
    """The kernel reads √t as the first power of a root."""
    return term.args[0] if term.op == "power" and term.value == 1 else term


def _checked_product(first: Ratio, second: Ratio) -> Ratio:
    return _within_limit(first.times(second))


def _within_limit(ratio: Ratio) -> Ratio:
    if len(ratio.top) > MAX_TERMS or len(ratio.bottom) > MAX_TERMS:
        raise Stuck("its polynomials grow too large")
    return ratio
