"""Turns a claim into deductions, one for each case. It splits only where one argument does not cover the cases."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial

from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, free_names, name
from symlearn.prover.reporting.explaining import shapes
from symlearn.prover.reporting.explaining.algebra import laws_between
from symlearn.prover.reporting.explaining.chains import chain_for, through
from symlearn.prover.reporting.explaining.conditions import comparison
from symlearn.prover.reporting.explaining.faults import unless_stuck
from symlearn.prover.reporting.explaining.letters import reads
from symlearn.prover.reporting.explaining.openings import Opening, openings, with_definitions_opened
from symlearn.prover.reporting.explaining.readings import Grounds
from symlearn.prover.reporting.explaining.rewriting import shortest
from symlearn.prover.reporting.explaining.settling import settled_condition
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.splitting import (
    BySigns,
    has_nested_kinks,
    has_sums,
    is_a_branch,
    outside_loops,
    pressing,
    splits_of,
)
from symlearn.records.steps import Deduction
from symlearn.search.budget import Stuck

MOST_CASES = 30
LONGEST_WITH_A_KINK = 60  # nodes of a signed form, past which cases are easier to check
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
        return next(filter(None, (chain_for(reader, way, opening) for way in ways)), None)

    if len(ways) == 1 and claim.value != "!=":
        return in_cases(situation, quantities, attempt)
    # A claim such as a b ≠ 0, or a > 0 or b > 0, may hold for one reason where a is positive and for another where it
    # is not. No choice in the formulas need mark that border, so the sign of a factor is offered as a split too.
    split = partial(in_cases, situation, quantities, attempt)
    first, second = BySigns.LAST, BySigns.FIRST
    if any(has_nested_kinks(with_definitions_opened(situation, each)) for each in quantities):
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
    """Makes the attempt at each depth in turn. It also gives the formulas that it came to, for a split to go by.

    It gives up at the first depth that calls for a split, since a deeper one has the same choices, and more.
    """
    seen: list[list[Node]] = []
    deduction = None
    for opening in openings(reader.situation):
        formulas = list(map(opening, quantities))
        if formulas in seen:  # there was nothing more to open
            continue
        seen.append(formulas)
        if _has_a_pressing_choice(reader.situation, formulas, fixed):
            break
        # A shape in the letter `fixed` is read across kinks: max(x, a) is convex in x as it stands.
        has_a_kink = not fixed and any(is_a_branch(part) for formula in formulas for part in outside_loops(formula))
        if has_a_kink and reader.draft.splits_kinks:
            break
        deduction = unless_stuck(partial(attempt, reader, opening))
        if deduction and has_a_kink and _has_a_long_signed_form(deduction):  # cases would be easier to check
            deduction = None
        if deduction:
            break
    return deduction, list(itertools.chain(*seen))


def _has_a_pressing_choice(situation: Situation, formulas: list[Node], fixed: str) -> bool:
    """Whether some choice makes the formulas hard to read, and a split could take it out."""
    return any(not _reads(situation, [test], fixed) for formula in formulas for test in pressing(formula))


def _has_a_long_signed_form(deduction: Deduction) -> bool:
    """Whether it ends in "= form ≥ 0", with a form longer than the formula before it, and long or with a new kink."""
    if len(deduction.sides) < 4 or deduction.relations[-1] == "==":
        return False
    before, form = deduction.sides[-3:-1]
    has_a_new_kink = any(is_a_branch(part) and part not in before.walk() for part in form.walk())
    return build.size(form) > max(0 if has_a_new_kink else LONGEST_WITH_A_KINK, build.size(before))


def _only_way(reader: Reader, ways: list[Node]) -> tuple[Node, Deduction] | None:
    """A condition on sums may hold throughout, though that does not follow at a glance."""
    for way in ways:
        if way.op == "compare" and has_sums(reader.situation, way):
            lemma = unless_stuck(partial(chain_for, reader, way, partial(with_definitions_opened, reader.situation)))
            if lemma:
                return way, lemma
    return None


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
    added = deduction.conditions[len(start.conditions) :]
    dropped = [each for place, each in enumerate(added[:-1], 1) if _implies(start, added[place:], each)]
    return _without(deduction, dropped)


def _implies(start: Situation, conditions: tuple[Node, ...], other: Node) -> bool:
    plain = replace(start, known=tuple(each for each in start.known if each.op == "compare"))
    shares_a_name = not free_names(other).isdisjoint(free_names(build.conjunction(*conditions)))
    return shares_a_name and other not in conditions and settled_condition(plain.knowing(*conditions), other) == TRUE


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
                chain = [varied.call, *(through(reader, worked) if form != worked else ()), "==", form]
                laws = laws_between(reader.algebra, worked, form)
                deduction = reader.situation.deduction(*chain, grounds=found.grounds, laws=laws)
                return replace(deduction, shape=(shape, letter))
        return None

    return in_cases(situation, [varied.call], attempt, fixed=letter)
