"""Lays out the chain that shows one inequality or identity in one case, with as much working as a reader needs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.repeats import joined
from symlearn.language.syntax import BINDERS, RELATIONS, SIGNS, Node, name
from symlearn.prover.reporting.explaining.algebra import laws_between
from symlearn.prover.reporting.explaining.conditions import mirrored
from symlearn.prover.reporting.explaining.letters import replaced
from symlearn.prover.reporting.explaining.openings import Opening, openings, with_definitions_opened
from symlearn.prover.reporting.explaining.rewriting import Form, condensed, shortest, showing
from symlearn.prover.reporting.explaining.settling import settled
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.splitting import outside_loops
from symlearn.prover.reporting.explaining.summing import term_by_term
from symlearn.records.steps import OURS, Deduction
from symlearn.search.budget import Stuck

SHORT_LINE, LINE, LONGEST_LINE = 40, 70, 220  # nodes
FLOW = OURS + "W"
Links = list[Node | str]  # relations and formulas in turn, as `Situation.deduction` takes them


class Working(NamedTuple):
    """The links that put the rule into a quantity."""

    links: Links
    reached: Node  # the formula from which algebra goes on
    lemmas: tuple[Deduction, ...] = ()


def chain_for(reader: Reader, claim: Node, opening: Opening) -> Deduction | None:
    """An inequality becomes the sign of one quantity: a side that is compared with 0, or the greater less the other."""
    (left, right), relation = claim.args, claim.value
    if relation == "==":
        return _identity(reader, left, right, opening)
    if left == build.ZERO or (relation.startswith("<") and right != build.ZERO):
        left, right, relation = right, left, mirrored(relation)
    quantity = left if right == build.ZERO else Node("add", (left, Node("neg", (right,))))
    worked = joined(opening(quantity))
    form = showing(reader, worked, SIGNS[relation])
    if form is None:
        return None
    if form.formula in (quantity, build.sub(left, right)) and len(form.grounds) == 1:
        (only,) = form.grounds  # which may be the whole argument, as the body of a definition is
        if (only.sides[0], only.sides[-1]) == (left, right) or (relation == ">=" and _rises(only, right, left)):
            return replace(only, conditions=reader.situation.conditions)
    return _to_a_signed_form(reader, quantity, worked, form)


def _rises(chain: Deduction, lesser: Node, greater: Node) -> bool:
    """Whether the chain leads up from the one to the other, as 0 ≤ a = b ≤ 1 does from a to 1."""
    if lesser not in chain.sides or not {*chain.relations} <= {"==", "<=", "<"}:
        return False
    return greater in chain.sides[chain.sides.index(lesser) :]


def _to_a_signed_form(reader: Reader, quantity: Node, worked: Node, form: Form) -> Deduction:
    """quantity = its formula = a form that shows its sign ≥ 0. `worked` is the quantity with the rule put in."""
    working = Working([], worked) if form.formula == worked else _working(reader, quantity, worked, SHORT_LINE)
    chain = [quantity, *working.links, "==", form.formula]
    if form.formula != build.ZERO:
        chain += [RELATIONS[form.signs], build.ZERO]
    divisors = [] if worked in chain else _divisor_worked_out(reader, quantity, worked)
    laws = laws_between(reader.algebra, working.reached, form.formula)
    return reader.situation.deduction(*chain, grounds=(*working.lemmas, *form.grounds, *divisors), laws=laws)


def _divisor_worked_out(reader: Reader, quantity: Node, worked: Node) -> list[Deduction]:
    """The value of a divisor that adds up sums, such as tomorrow's total, if that is shorter."""
    if worked.op != "div":
        return []
    divisor = worked.args[1]
    if divisor.op != "add" or build.size(divisor) > LINE or all(part.op != "sum" for part in divisor.walk()):
        return []
    value = shortest(reader, divisor)
    if value == divisor:
        return []
    chain: Links = [divisor, "==", value]
    stated = next(openings(reader.situation))(quantity)
    if stated.op == "div" and stated.args[1].op == "sum":  # it still has the total by name, as Σₖ vₖⁿᵉʷ
        chain = [stated.args[1], "==", *chain]
    return [reader.situation.deduction(*chain)]


def through(reader: Reader, worked: Node, room: int = LINE) -> Links:
    """The link that puts the rule's formulas in."""
    line = condensed(reader, worked, room)
    if build.size(line) > LONGEST_LINE:
        raise Stuck("a formula is too long to check by hand")
    return ["==", line]


def _working(reader: Reader, quantity: Node, worked: Node, room: int) -> Working:
    is_long = build.size(worked) > SHORT_LINE
    by_flows = _by_its_flows(reader, quantity) if is_long else None
    if by_flows and 2 * build.size(by_flows.reached) < build.size(worked):
        return by_flows
    return Working(through(reader, worked, room), worked)


def _by_its_flows(reader: Reader, quantity: Node) -> Working | None:
    """Puts in the value of each flow W, which a lemma works out. None if the quantity is not made of flows."""
    outline = quantity
    if quantity.op == "call" and (definition := reader.draft.unfolding.abbreviations.get(quantity.value)):
        outline = replaced(definition.body, dict(zip(map(name, definition.arguments), quantity.args, strict=True)))
    outline = lettered(outline, reader.situation.taken)
    calls = dict.fromkeys(part for part in outline.walk() if part.op == "call" and part.value.startswith(OURS))
    if not calls or any(call.value != FLOW for call in calls):
        return None
    inner = reader.inside(outline)[0] if outline.op == "sum" else reader
    lemmas = []
    for call in calls:
        flow = with_definitions_opened(inner.situation, call)
        value = shortest(inner, flow)
        laws = laws_between(reader.algebra, flow, value)
        lemmas.append(inner.situation.deduction(call, *through(inner, flow), "==", value, laws=laws))
    line = replaced(outline, {lemma.sides[0]: lemma.sides[-1] for lemma in lemmas})
    return Working(["==", outline, "==", line], line, tuple(lemmas))


def _identity(reader: Reader, left: Node, right: Node, opening: Opening) -> Deduction | None:
    """Checks the identity by algebra, and chooses how to lay it out."""
    worked = opening(left)
    if not reader.algebra.are_equal(worked, opening(right), deep=True):
        return _by_a_zero_factor(reader, left, worked) if right == build.ZERO else None
    calls = dict.fromkeys(part for part in outside_loops(right) if part.op == "call" and part.value.startswith(OURS))
    if right in calls or any(part.op in BINDERS for part in right.walk()):
        return _from_both_sides(reader, left, right, worked, opening(right))
    return _from_the_left(reader, left, right, calls, opening, worked)


def _from_the_left(
    reader: Reader, left: Node, right: Node, calls: Collection[Node], opening: Opening, worked: Node
) -> Deduction:
    """left = its formula = a value = right. Each of the `calls` of our words on the right has its value as a ground."""
    situation = reader.situation
    if calls and build.size(worked) <= LINE and build.sub(worked, opening(right)) == build.ZERO:  # term for term
        grounds = [situation.deduction(call, "==", opening(call)) for call in calls]
        return situation.deduction(left, "==", worked, "==", right, grounds=grounds)
    grounds = [_value_of(reader, call, opening) for call in calls]
    value = opening(replaced(right, {ground.sides[0]: ground.sides[-1] for ground in grounds}))
    chain = [left, *through(reader, worked), *_summed(reader, worked, value), "==", value, "==", right]
    return situation.deduction(*chain, grounds=grounds, laws=laws_between(reader.algebra, worked, value))


def _value_of(reader: Reader, call: Node, opening: Opening) -> Deduction:
    """call = its formula = its value, with no conditions if it comes to the same formula without them."""
    worked, situation = opening(call), reader.situation
    if any(other(call) == worked for other in openings(situation.in_general)):
        situation = situation.in_general
    line = condensed(reader, worked, SHORT_LINE)
    links: Links = ["==", line] if build.size(line) <= LINE else []
    return situation.deduction(call, *links, "==", shortest(reader, worked))


def _from_both_sides(reader: Reader, left: Node, right: Node, worked: Node, other: Node) -> Deduction:
    """Brings both sides to one value. `worked` and `other` are the left and the right with the rule put in."""
    situation = reader.situation
    # The same working is not shown twice.
    working = Working([], other) if other == worked else _working(reader, right, other, LINE)
    value = min(shortest(reader, min(worked, other, key=build.size)), working.reached, key=build.size)
    laws = laws_between(reader.algebra, working.reached, value) if working.links else []
    ground = situation.deduction(right, *working.links, "==", value, grounds=working.lemmas, laws=laws)
    chain = [left, *through(reader, worked), "==", value, "==", right]
    grounds = [] if other == worked == value else [ground]
    return situation.deduction(*chain, grounds=grounds, laws=laws_between(reader.algebra, worked, value))


def _by_a_zero_factor(reader: Reader, quantity: Node, worked: Node) -> Deduction | None:
    """A product is 0 in a case which says that one of its factors is."""
    if reader.situation.signs(worked) != {0}:
        return None
    return reader.situation.deduction(quantity, "==", shortest(reader, worked), "==", build.ZERO)


def _summed(reader: Reader, worked: Node, value: Node) -> Links:
    """A line between a formula with sums and its value, in which each sum is worked out by itself."""
    if reader.algebra.are_equal(worked, value):  # the sums cancel as they stand
        return []
    if worked.op == "sum" and any(part.op == "sum" for part in worked.args[0].walk()):  # the inner sum comes first
        return ["==", worked.with_args([shortest(reader, worked.args[0]), worked.args[1]])]
    sums = {part: shortest(reader, part) for part in outside_loops(worked) if part.op == "sum"}
    if not sums or worked.op != "add":
        return []
    line = settled(reader.situation, replaced(worked, sums))
    if all(part.op != "sum" for part in line.walk()):
        return through(reader, line) if line != value else []
    line = term_by_term(reader, condensed(reader, worked, LINE))
    return ["==", line] if line != value and build.size(line) <= LONGEST_LINE else []
