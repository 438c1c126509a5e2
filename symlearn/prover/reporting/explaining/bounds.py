"""Reads numbers that bound a formula off the way that it is written: a b x ≤ 1 if a, b and x lie between 0 and 1."""

from __future__ import annotations

import itertools
import math
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import RELATIONS, TRUE, Node, free_names, number
from symlearn.prover.reporting.explaining.algebra import places, rational
from symlearn.prover.reporting.explaining.conditions import comparison
from symlearn.prover.reporting.explaining.readings import (
    INCREASING,
    NOT_NEGATIVE,
    POSITIVE,
    Bounded,
    End,
    Reading,
    all_grounds,
    counts_the_best,
    share_in,
)
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.records.steps import Deduction, Law


def bounds_of(reader: Reading, node: Node) -> Bounded:
    reader.draft.spend(5)
    match node.op:
        case "number":
            return Bounded(node.value, node.value)
        case "neg":
            return reader.bounds(Node("mul", (number(-1), *node.args)))
        case "mul":
            return reduce(Bounded.times, map(reader.bounds, node.args))
        case "add":
            by_terms = reduce(Bounded.plus, map(reader.bounds, node.args))
            return _of_a_mixture(reader, node) or _by_coefficients(reader, node, by_terms) or by_terms
        case "div":
            return _of_a_quotient(reader, *node.args)
        case "pow" if node.args[1].op == "number" and node.args[1].value in range(1, 13):
            found = reduce(Bounded.times, [reader.bounds(node.args[0])] * int(node.args[1].value))
            return found._replace(low=max(found.low, Fraction(0))) if node.args[1].value % 2 == 0 else found
        case "if":
            return reduce(Bounded.either, (inside.bounds(value) for inside, value in reader.ways(node)))
        case "call" if not reader.draft.unfolding.is_kept(node):
            return _of_a_call(reader, node)
    return _stated_bounds(reader, node)


def _of_a_mixture(reader: Reading, node: Node) -> Bounded | None:
    """w a + (1 − w) b lies between the bounds of a and b, if w is between 0 and 1."""
    if len(node.args) != 2 or any(term.op == "number" for term in node.args):
        return None
    for weights in itertools.product(*(build.factors(term).above for term in node.args)):
        if not reader.algebra.are_equal(build.add(*weights), build.ONE):
            continue
        low, high, grounds = reader.bounds(min(weights, key=build.size))
        if low >= 0 and high <= 1:
            found = reduce(Bounded.either, map(reader.bounds, map(build.div, node.args, weights)))
            if isinstance(found.low, Fraction) and isinstance(found.high, Fraction):
                chain = number(found.low), "<=", node, "<=", number(found.high)
                ground = reader.situation.deduction(*chain, grounds=grounds + found.grounds, laws=[Law.MIXTURE])
                return found._replace(grounds=(ground,))
    return None


def _by_coefficients(reader: Reading, node: Node, by_terms: Bounded) -> Bounded | None:
    """a + b (1 − z)² ≤ a + b ≤ 1/2, where the parameters are bounded together. None if that gains nothing."""
    parameters = reader.draft.rule.parameters.keys()
    if len(free_names(node) & parameters) < 2 or by_terms.low < 0:
        return None
    greatest, grounds = [], list[Deduction]()
    for term in node.args:
        constant, above, below = build.factors(term)
        coefficient = build.mul(*(factor for factor in above if free_names(factor) <= parameters))
        others = build.mul(number(constant), *(factor for factor in above if not free_names(factor) <= parameters))
        rest, signed = reader.bounds(build.div(others, build.mul(*below))), reader.sign(coefficient)
        if not isinstance(rest.high, Fraction) or not signed.signs <= NOT_NEGATIVE:
            return None
        greatest.append(build.mul(number(rest.high), coefficient))
        grounds += [*rest.grounds, *signed.grounds]
    total = build.add(*greatest)
    _, high = _bounds_by_facts(reader.situation, total)
    if not isinstance(high, Fraction) or high >= by_terms.high:
        return None
    working: list[Node | str] = [] if total == node else ["<=", total]
    chain = build.ZERO, "<=", node, *working, "<=", number(high)
    return Bounded(Fraction(0), high, (reader.situation.deduction(*chain, grounds=grounds),))


def _of_a_quotient(reader: Reading, top: Node, bottom: Node) -> Bounded:
    if average := _of_a_plain_average(reader, top, bottom):
        return average
    divisor = reader.bounds(bottom)
    if reader.sign(bottom).signs != POSITIVE:
        return Bounded()
    found = reader.bounds(top).times(_of_a_reciprocal(divisor))
    constant, _, below = build.factors(Node("div", (top, bottom)))
    if below and found.high > abs(constant):  # a share, which is at most 1, may do better
        return _of_a_share(reader, top, bottom) or found
    return found


def _of_a_plain_average(reader: Reading, top: Node, bottom: Node) -> Bounded | None:
    """a ≤ (Σₖ vₖ) / n ≤ b, if a ≤ vₖ ≤ b for each k. The quotient may have further factors."""
    _, above, below = build.factors(Node("div", (top, bottom)))
    total = next((factor for factor in above if factor.op == "sum"), None)
    if total is None or reader.draft.size not in below:
        return None
    inner, body = reader.inside(total)
    mean = inner.bounds(body)
    if total.args[1] != TRUE:  # an action that is left out counts as 0
        mean = mean.either(reader.bounds(build.ZERO))
    rest = build.div(build.mul(top, reader.draft.size), build.mul(total, bottom))
    return mean.times(reader.bounds(rest))


def _of_a_reciprocal(divisor: Bounded) -> Bounded:
    """1/b ≤ 1/t ≤ 1/a, if a ≤ t ≤ b and t is positive."""
    highest = 1 / divisor.low if divisor.low > 0 else math.inf
    lowest = Fraction(0) if divisor.high == math.inf else 1 / divisor.high
    return Bounded(lowest, highest, divisor.grounds)


def _of_a_share(reader: Reading, top: Node, bottom: Node) -> Bounded | None:
    """0 ≤ part / whole ≤ 1, if 0 ≤ part ≤ whole. The part is one factor above the bar."""
    constant, above, below = build.factors(Node("div", (top, bottom)))
    whole = build.mul(*below)
    for part in above:
        gap, own = reader.sign(build.sub(whole, part)), reader.sign(part)
        if gap.signs <= NOT_NEGATIVE and own.signs <= NOT_NEGATIVE:
            is_stated = len(gap.grounds) == 1 and part in gap.grounds[0].sides
            ground = reader.situation.deduction(part, "<=", whole, grounds=gap.grounds)
            grounds = (gap.grounds[0] if is_stated else ground), *own.grounds
            rest = build.div(build.mul(number(constant), *above), part)
            return reader.bounds(rest).times(Bounded(Fraction(0), Fraction(1), grounds))
    return None


def _of_a_call(reader: Reading, call: Node) -> Bounded:
    parts = [reader.bounds(arg) for arg in call.args]
    if call.value in ("max", "min"):
        pick = max if call.value == "max" else min
        return Bounded(pick(part.low for part in parts), pick(part.high for part in parts), all_grounds(parts))
    if call.value not in (*INCREASING, "abs"):
        return _stated_bounds(reader, call)
    (low, high, grounds), signed = parts[0], reader.sign(call.args[0])
    zero, one = Fraction(0), Fraction(1)
    match call.value:
        case "abs":
            return Bounded(zero, max(-low, high), grounds)
        case "exp" if signed.is_known:
            grounds = signed.grounds
            if [ground.sides[0] for ground in grounds] != [call.args[0]]:  # the exponent's sign is the reason
                chain = call.args[0], RELATIONS[signed.signs], build.ZERO
                grounds = (reader.situation.deduction(*chain, grounds=grounds),)
            return Bounded(one, math.inf, grounds) if signed.signs <= NOT_NEGATIVE else Bounded(zero, one, grounds)
        case "exp":
            return Bounded(zero)
        case "tanh":
            return Bounded(zero, one, signed.grounds) if signed.signs <= NOT_NEGATIVE else Bounded(-one, one)
        case "sqrt":
            return Bounded(zero, max(high, one), grounds)
    tangent = reader.situation.deduction(call, "<=", build.sub(call.args[0], build.ONE))  # log t ≤ t − 1
    return Bounded(zero if low >= 1 else -math.inf, high - 1, (tangent, *grounds))


def _stated_bounds(reader: Reading, atom: Node) -> Bounded:
    """The bounds of an atom, from the known facts and from what it is made of, with one ground that states them."""
    low, high = _bounds_by_facts(reader.situation, atom)
    is_open_ended = math.inf in (-low, high)
    if reader.draft.unfolding.is_kept(atom) and is_open_ended:
        body = reader.body_of(atom)
        working, found, laws = _of_a_body(reader, body)
        return _with_a_ground(reader, [atom, "==", body, *working], Bounded(low, high), found, laws)
    if atom.op in ("max", "min", "sum"):
        loop = lettered(atom, reader.situation.taken)
        return _with_a_ground(reader, [loop], Bounded(low, high), *_of_a_loop(reader, loop))
    by_form = _of_a_power(reader, *atom.args) if atom.op == "pow" else Bounded()
    return _with_a_ground(reader, [atom], Bounded(low, high), by_form, [])


def _with_a_ground(
    reader: Reading, chain: list[Node | str], by_facts: Bounded, by_form: Bounded, laws: list[Law]
) -> Bounded:
    """low ≤ chain ≤ high, with the best ends that facts, form and sign give. The chain starts at an atom."""
    atom, grounds = chain[0], by_form.grounds
    assert isinstance(atom, Node)
    low, high = max(by_facts.low, by_form.low), min(by_facts.high, by_form.high)
    if low < 0 and (signed := reader.sign(atom)).signs <= NOT_NEGATIVE:
        low, grounds = Fraction(0), grounds + signed.grounds
    if (low, high) == (-math.inf, math.inf):
        return Bounded()
    if isinstance(low, Fraction):
        chain = [number(low), "<=", *chain]
    if isinstance(high, Fraction):
        chain = [*chain, "<=", number(high)]
    ground = reader.situation.deduction(*chain, grounds=grounds, laws=laws)
    is_general = not grounds and _bounds_by_facts(reader.situation.in_general, atom) == (low, high)
    return Bounded(low, high, (replace(ground, conditions=()) if is_general else ground,))


def _of_a_body(reader: Reading, body: Node) -> tuple[list[Node | str], Bounded, list[Law]]:
    """The bounds of a definition's body, after any working that leads from it to the upper one, such as "≤ a + b".

    A ground that would only state them again gives way to its own reasons.
    """
    found = reader.bounds(body)
    if len(found.grounds) != 1:
        return [], found, []
    (only,) = found.grounds
    formulas = [side for side in only.sides if side.op != "number"]
    if formulas[:1] != [body] or (formulas[1:] and {*only.relations} != {"<="}):
        return [], found, []
    working: list[Node | str] = []
    for formula in formulas[1:]:
        working += ["<=", formula]
    return working, found._replace(grounds=only.grounds), list(only.laws)


def _of_a_loop(reader: Reading, loop: Node) -> tuple[Bounded, list[Law]]:
    """An extreme or an average over the actions has the bounds of its terms, and at least one action is best."""
    inside, body = reader.inside(loop)
    if loop.op != "sum":
        return inside.bounds(body), []
    if shared := share_in(reader.situation, loop):
        _, averaged = shared
        found = inside.bounds(averaged)
        if loop.args[1] != TRUE:  # an action that is left out counts as 0
            found = found.either(reader.bounds(build.ZERO))
        return found, [Law.AVERAGE]
    if counts_the_best(reader.situation, loop):
        return Bounded(Fraction(1)), [Law.ATTAINED]
    return Bounded(), []


def _of_a_power(reader: Reading, base: Node, exponent: Node) -> Bounded:
    """A number between 0 and 1 stays there, under an exponent that is not negative."""
    bounded, signed = reader.bounds(base), reader.sign(exponent)
    if bounded.low >= 0 and bounded.high <= 1 and signed.signs <= NOT_NEGATIVE:
        return Bounded(Fraction(0), Fraction(1), bounded.grounds + signed.grounds)
    return Bounded()


def _bounds_by_facts(situation: Situation, atom: Node) -> tuple[End, End]:
    """The best of 0, 1 and the numbers that a fact compares the atom with. It may also be a sum of atoms."""
    poly, ends = situation.algebra.value(atom).top, {Fraction(0), Fraction(1)}
    for fact in situation.facts:
        if len(fact.atoms) == len(places(poly)) and fact.poly.total_degree() == 1:
            crossing = fact.poly * poly.leading_coefficient() / fact.poly.leading_coefficient() - poly
            if crossing.is_constant() and not crossing.is_zero():
                ends.add(-rational(crossing.leading_coefficient()).value)
    lows = [end for end in ends if situation.decide(comparison(atom, ">=", number(end)))]
    highs = [end for end in ends if situation.decide(comparison(atom, "<=", number(end)))]
    return max(lows, default=-math.inf), min(highs, default=math.inf)
