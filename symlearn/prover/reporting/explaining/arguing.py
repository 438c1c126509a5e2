"""Turns a claim into deductions, one for each case. It splits into cases only where one argument does not cover them.

In each case the author's definitions are first left under their names, then opened, and last her updates are too.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

from symlearn.language import build
from symlearn.language.repeats import joined
from symlearn.language.syntax import BINDERS, RELATIONS, SIGNS, TRUE, Node, free_names, name
from symlearn.prover.reporting.explaining import shapes
from symlearn.prover.reporting.explaining.algebra import laws_between
from symlearn.prover.reporting.explaining.conditions import comparison, mirrored
from symlearn.prover.reporting.explaining.letters import reads, replaced
from symlearn.prover.reporting.explaining.readings import Grounds
from symlearn.prover.reporting.explaining.rewriting import condensed, shortest, showing
from symlearn.prover.reporting.explaining.settling import settled, settled_condition
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.splitting import (
    BySigns,
    has_nested_kinks,
    has_sums,
    is_a_kink,
    outside_loops,
    pressing,
    splits_of,
)
from symlearn.prover.reporting.explaining.summing import term_by_term
from symlearn.records.steps import OURS, Deduction
from symlearn.search.budget import OutOfWork, Stuck

T = TypeVar("T")
MOST_CASES = 30
SHORT_LINE, LINE, LONGEST_LINE = 40, 70, 220  # nodes
FLOW = OURS + "W"
Opening = Callable[[Node], Node]  # puts the rule's formulas into a part of the claim, to some depth
Attempt = Callable[[Reader, Opening], Deduction | None]


def argued(situation: Situation, claim: Node) -> list[Deduction]:
    """Raises `Stuck` if no argument is found."""
    if claim.op == "and":
        return [deduction for part in claim.args for deduction in argued(situation, part)]
    if claim.op == "all":
        return argued(*situation.inside(claim))
    varied = shapes.varied(situation, claim)
    if varied and (deductions := unless_stuck(partial(_by_shape, situation, varied))):
        return deductions
    ways = claim.args if claim.op == "or" else (claim,)
    if any(way.op != "compare" for way in ways):
        raise Stuck("the claim is of no form that is explained")
    quantities = [side for way in ways for side in way.args]

    def attempt(reader: Reader, opening: Opening) -> Deduction | None:
        return next(filter(None, (_comparison(reader, way, opening) for way in ways)), None)

    if len(ways) == 1 and claim.value != "!=":
        return in_cases(situation, quantities, attempt)
    # A claim such as a b ≠ 0, or a > 0 or b > 0, may hold for one reason where a is positive and for another where it
    # is not. No choice in the formulas need mark that border, so the sign of a factor is offered as a split too.
    split = partial(in_cases, situation, quantities, attempt)
    first, second = BySigns.LAST, BySigns.FIRST
    if any(has_nested_kinks(_in_full(situation)(each)) for each in quantities):
        first, second = second, first
    return unless_stuck(partial(split, first)) or split(second)


def in_cases(
    start: Situation, quantities: list[Node], attempt: Attempt, by_signs: BySigns = BySigns.NEVER, fixed: str = ""
) -> list[Deduction]:
    """Splits on the choices in the quantities until the attempt succeeds. No split may read the letter `fixed`."""
    found: list[Deduction] = []
    waiting: list[tuple[Situation, Grounds]] = [(start, ())]  # each with the lemmas that have spared it a split
    while waiting:
        here, lemmas = waiting.pop()
        reader = Reader(here)
        deduction, formulas = _without_a_split(reader, quantities, attempt, fixed)
        if deduction:
            grounds = tuple(_whatever_the_actions(here, each) for each in (*lemmas, *deduction.grounds))
            found.append(_with_fewest_conditions(start, replace(deduction, grounds=grounds)))
            continue
        allowed = (ways for ways in splits_of(reader, formulas, by_signs) if not _reads(here, ways, fixed))
        ways = next(allowed, None)
        if ways is None or len(found) + len(waiting) > MOST_CASES:
            raise Stuck("no argument was found in some case")
        if only := _only_way(reader, ways):
            waiting.append((here.knowing(only[0]), (*lemmas, only[1])))
        else:
            here.draft.covers.append((here.conditions, build.disjunction(*ways)))
            waiting += ((here.assuming(way), lemmas) for way in reversed(ways))
    return found


def _reads(situation: Situation, formulas: Iterable[Node], letter: str) -> bool:
    return bool(letter) and any(reads(situation.opened(formula, state=True), letter) for formula in formulas)


def _without_a_split(
    reader: Reader, quantities: list[Node], attempt: Attempt, fixed: str
) -> tuple[Deduction | None, list[Node]]:
    """Makes the attempt at each depth in turn. It also gives the formulas that it came to, for a split to go by."""
    seen: list[list[Node]] = []
    deduction = None
    for opening in _openings(reader.situation):
        formulas = list(map(opening, quantities))
        if formulas in seen:
            continue
        seen.append(formulas)
        if any(not _reads(reader.situation, [test], fixed) for formula in formulas for test in pressing(formula)):
            break
        parts = (part for formula in formulas for part in outside_loops(formula))
        if reader.draft.splits_kinks and not fixed and any(map(is_a_kink, parts)):
            break
        if deduction := unless_stuck(partial(attempt, reader, opening)):
            break
    return deduction, list(itertools.chain(*seen))


def _only_way(reader: Reader, ways: list[Node]) -> tuple[Node, Deduction] | None:
    """A condition on sums may hold throughout, though that does not follow at a glance."""
    for way in ways:
        if way.op == "compare" and has_sums(reader.situation, way):
            lemma = unless_stuck(partial(_comparison, reader, way, _in_full(reader.situation)))
            if lemma:
                return way, lemma
    return None


def unless_stuck(work: Callable[[], T]) -> T | None:
    """None where one way fails, so that another may be tried. Running out of work ends them all."""
    try:
        return work()
    except OutOfWork:
        raise
    except Stuck:
        return None


def _in_full(situation: Situation) -> Opening:
    return lambda node: settled(situation, situation.opened(situation.draft.unfolding.unfolded(node), state=False))


def _openings(situation: Situation) -> Iterator[Opening]:
    unfolded = situation.draft.unfolding.unfolded
    yield lambda node: settled(situation, unfolded(node))
    yield _in_full(situation)
    yield lambda node: settled(situation, situation.opened(unfolded(node), state=True))


def _whatever_the_actions(situation: Situation, ground: Deduction) -> Deduction:
    """The ground without each condition such as i = j, if it speaks of neither action. It then serves other cases."""
    formulas = (part for each in ground.walk() for part in each.sides)
    read = set().union(*(free_names(situation.opened(formula, state=True)) for formula in formulas))
    if "n" in read:  # that actions differ may be what makes n large
        return ground
    unfolding = situation.draft.unfolding
    unread = {unfolding.letters[letter] for letter in unfolding.obligation.actions.split()} - read
    return _without(ground, {each for each in situation.conditions if free_names(each) <= unread})


def _without(deduction: Deduction, dropped: Collection[Node]) -> Deduction:
    conditions = tuple(each for each in deduction.conditions if each not in dropped)
    return replace(
        deduction, conditions=conditions, grounds=tuple(_without(each, dropped) for each in deduction.grounds)
    )


def _with_fewest_conditions(start: Situation, deduction: Deduction) -> Deduction:
    """Drops each condition that the later ones imply, as y > x does y ≥ x."""
    old = deduction.conditions[len(start.conditions) :]
    dropped = [each for place, each in enumerate(old[:-1], 1) if _implies(start, old[place:], each)]
    return _without(deduction, dropped)


def _implies(start: Situation, conditions: tuple[Node, ...], other: Node) -> bool:
    plain = replace(start, known=tuple(each for each in start.known if each.op == "compare"))
    shares_a_name = not free_names(other).isdisjoint(free_names(build.conjunction(*conditions)))
    return shares_a_name and other not in conditions and settled_condition(plain.knowing(*conditions), other) == TRUE


def _comparison(reader: Reader, claim: Node, opening: Opening) -> Deduction | None:
    """An inequality becomes the sign of one quantity: a side that is compared with 0, or the greater less the other."""
    (left, right), relation = claim.args, claim.value
    if relation == "==":
        return _equation(reader, left, right, opening)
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
    chain: list[Node | str] = [quantity]
    values: list[Deduction] = []
    if form.formula != worked:
        working, values = _by_its_parts(reader, quantity, worked) or (_through(reader, worked, SHORT_LINE), [])
        chain += working
    if values:  # the laws that gave those values have been cited with them
        worked = cast(Node, chain[-1])
    chain += ["==", form.formula]
    if form.formula != build.ZERO:
        chain += [RELATIONS[form.signs], build.ZERO]
    laws = laws_between(reader.algebra, worked, form.formula)
    grounds = (*values, *form.grounds, *_divisor_worked_out(reader, worked, chain))
    return reader.situation.deduction(*chain, grounds=grounds, laws=laws)


def _rises(chain: Deduction, lesser: Node, greater: Node) -> bool:
    """Whether the chain leads up from the one to the other, as 0 ≤ a = b ≤ 1 does from a to 1."""
    if lesser not in chain.sides or not {*chain.relations} <= {"==", "<=", "<"}:
        return False
    return greater in chain.sides[chain.sides.index(lesser) :]


def _divisor_worked_out(reader: Reader, worked: Node, chain: list[Node | str]) -> list[Deduction]:
    """The value of a divisor that adds up sums, such as tomorrow's total, if the chain has no room to show it."""
    if worked.op != "div" or worked in chain:
        return []
    divisor = worked.args[1]
    if divisor.op != "add" or build.size(divisor) > LINE or all(part.op != "sum" for part in divisor.walk()):
        return []
    value = shortest(reader, divisor)
    return [] if value == divisor else [reader.situation.deduction(divisor, "==", value)]


def _through(reader: Reader, worked: Node, room: int = LINE) -> list[Node | str]:
    """The link that puts the rule's formulas in."""
    line = condensed(reader, worked, room)
    if build.size(line) > LONGEST_LINE:
        raise Stuck("a formula is too long to check by hand")
    return ["==", line]


def _by_its_parts(reader: Reader, quantity: Node, worked: Node) -> tuple[list[Node | str], list[Deduction]] | None:
    """Links that put in the value of each flow W in a long quantity, and the lemmas that work those values out.

    None if the quantity is short with the rule put in, or is not made of flows.
    """
    if build.size(worked) <= SHORT_LINE:
        return None
    outline = quantity
    if quantity.op == "call" and (definition := reader.draft.unfolding.abbreviations.get(quantity.value)):
        outline = replaced(definition.body, dict(zip(map(name, definition.arguments), quantity.args, strict=True)))
    inner = reader.inside(outline)[0] if outline.op == "sum" else reader
    calls = dict.fromkeys(part for part in outline.walk() if part.op == "call" and part.value.startswith(OURS))
    if not calls or any(call.value != FLOW for call in calls):
        return None
    lemmas = []
    for call in calls:
        flow = _in_full(inner.situation)(call)
        value = shortest(inner, flow)
        laws = laws_between(reader.algebra, flow, value)
        lemmas.append(inner.situation.deduction(call, *_through(inner, flow), "==", value, laws=laws))
    line = replaced(outline, {lemma.sides[0]: lemma.sides[-1] for lemma in lemmas})
    return (["==", outline, "==", line], lemmas) if 2 * build.size(line) < build.size(worked) else None


def _equation(reader: Reader, left: Node, right: Node, opening: Opening) -> Deduction | None:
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
    chain = [left, *_through(reader, worked), *_summed(reader, worked, value), "==", value, "==", right]
    return situation.deduction(*chain, grounds=grounds, laws=laws_between(reader.algebra, worked, value))


def _value_of(reader: Reader, call: Node, opening: Opening) -> Deduction:
    """call = its formula = its value, with no conditions if it comes to the same formula without them."""
    worked, situation = opening(call), reader.situation
    if any(other(call) == worked for other in _openings(situation.in_general)):
        situation = situation.in_general
    working: list[Node | str] = ["==", worked] if build.size(worked) <= SHORT_LINE else []
    return situation.deduction(call, *working, "==", shortest(reader, worked))


def _from_both_sides(reader: Reader, left: Node, right: Node, worked: Node, other: Node) -> Deduction:
    """Brings both sides to one value. `worked` and `other` are the left and the right with the rule put in."""
    situation = reader.situation
    value = shortest(reader, min(worked, other, key=build.size))
    working, values = _by_its_parts(reader, right, other) or (_through(reader, other), [])
    if other == worked:  # the same working is not shown twice
        working, values = [], []
    laws = laws_between(reader.algebra, other, value) if working else []
    ground = situation.deduction(right, *working, "==", value, grounds=values, laws=laws)
    chain = [left, *_through(reader, worked), "==", value, "==", right]
    grounds = [ground] if other != worked or other != value else []
    return situation.deduction(*chain, grounds=grounds, laws=laws_between(reader.algebra, worked, value))


def _by_a_zero_factor(reader: Reader, quantity: Node, worked: Node) -> Deduction | None:
    """A product is 0 in a case which says that one of its factors is."""
    if reader.situation.signs(worked) != {0}:
        return None
    return reader.situation.deduction(quantity, "==", shortest(reader, worked), "==", build.ZERO)


def _summed(reader: Reader, worked: Node, value: Node) -> list[Node | str]:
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
        return _through(reader, line) if line != value else []
    line = term_by_term(reader, condensed(reader, worked, LINE))
    return ["==", line] if line != value and build.size(line) <= LONGEST_LINE else []


def _by_shape(situation: Situation, varied: shapes.Varied) -> list[Deduction]:
    letter, unfolding = varied.letter, situation.draft.unfolding
    situation = situation.knowing(
        comparison(name(letter), ">=", unfolding.low), comparison(name(letter), "<=", unfolding.high)
    )

    def attempt(reader: Reader, opening: Opening) -> Deduction | None:
        worked = opening(varied.call)
        tidied = shortest(reader, worked)
        forms = [worked, tidied] if build.size(worked) < 1.5 * build.size(tidied) else [tidied, worked]
        for shape, form in itertools.product(varied.shapes, forms):
            if found := shapes.has_shape(reader, form, letter, shape):
                chain = [varied.call, *(_through(reader, worked) if form != worked else ()), "==", form]
                deduction = reader.situation.deduction(
                    *chain, grounds=found.grounds, laws=laws_between(reader.algebra, worked, form)
                )
                return replace(deduction, shape=(shape, letter))
        return None

    return in_cases(situation, [varied.call], attempt, fixed=letter)
