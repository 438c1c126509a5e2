"""The ways in which a case of an explanation may be split, where one argument does not cover it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import BINDERS, FALSE, RELATIONS, TRUE, Node, free_names, number
from symlearn.prover.reporting.explaining.algebra import conjuncts
from symlearn.prover.reporting.explaining.conditions import comparison, opposite
from symlearn.prover.reporting.explaining.letters import reads
from symlearn.prover.reporting.explaining.readings import NOT_NEGATIVE, POSITIVE
from symlearn.prover.reporting.explaining.settling import settled_condition
from symlearn.prover.reporting.explaining.signs import Reader
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.writing import factored

KINKS = ("max", "min", "abs")


def has_sums(situation: Situation, condition: Node) -> bool:
    return any(part.op == "sum" for part in situation.opened(condition, state=False).walk())


def is_a_kink(node: Node) -> bool:
    return node.op == "call" and node.value in KINKS


def is_a_threshold(node: Node) -> bool:
    """Whether it is a choice on an inequality, and not one on the actions alone, as i = j and i ≤ 2 are."""
    if node.op != "if":
        return False
    inequalities = (part for part in node.args[0].walk() if part.value in ("<", "<=", ">", ">="))
    return any(not free_names(test) <= {"i", "j"} for test in inequalities)


def is_a_branch(node: Node) -> bool:
    return is_a_kink(node) or is_a_threshold(node)


def has_nested_kinks(node: Node) -> bool:
    """Whether a max, min or abs is inside another, so that splitting on them all would make many cases."""
    kinks = {part for part in node.walk() if is_a_kink(part)}
    return any(part in kinks for kink in kinks for arg in kink.args for part in arg.walk())


def outside_loops(node: Node) -> Iterator[Node]:
    yield node
    if node.op not in BINDERS:
        for arg in node.args:
            yield from outside_loops(arg)


def pressing(node: Node, is_inner: bool = False) -> Iterator[Node]:
    """The conditions of the choices that would make a formula hard to read.

    A choice between a value and 0 is only a product with an indicator, unless it is in a divisor or another choice.
    """
    if node.op == "if":
        yield from pressing(node.args[0], is_inner=True)
        if is_inner or node.args[2] != build.ZERO:
            yield node.args[0]
    for place, arg in enumerate(() if node.op in BINDERS else node.args):
        yield from pressing(arg, is_inner or node.op == "if" or (node.op, place) == ("div", 1))


class BySigns(Enum):
    """When the signs of a formula's factors are offered as cases."""

    NEVER = auto()
    LAST = auto()
    FIRST = auto()  # before its choices, which then may stay whole


def splits_of(reader: Reader, formulas: list[Node], by_signs: BySigns) -> Iterator[list[Node]]:
    """Lists of conditions, each of which covers the situation. The likeliest to help come first."""
    situation = reader.situation
    if by_signs is BySigns.FIRST:  # every factor that may be 0 comes before any that is split by its sign
        yield from (split.ways for split in sorted(_by_sign(reader, formulas), key=lambda split: split.is_never_zero))
    yield from _by_choices(situation, formulas)
    letters = [each for each in situation.actions if any(each in formula.walk() for formula in formulas)]
    if situation.draft.unfolding.subject.labels.largest or situation.draft.rule.model.holds.pinned:
        yield from filter(None, (_by_label(situation, each) for each in letters if each.op == "name"))
    if by_signs is BySigns.LAST:
        yield from (split.ways for split in _by_sign(reader, formulas))
    if any(has_sums(situation, formula) for formula in formulas):  # whether an action has a term in a sum
        for first, second in itertools.combinations(situation.actions, 2):
            test = comparison(first, "==", second)
            if (first in letters or second in letters) and situation.decide(test) is None:
                yield [test, opposite(test)]


def _by_choices(situation: Situation, formulas: list[Node]) -> Iterator[list[Node]]:
    """On the choices that press, on the others with those about actions first, and on a case that has an "or"."""
    tests = [test for formula in formulas for test in pressing(formula)]
    others = [test for formula in formulas for test in _tests(formula, set())]
    tests += sorted(others, key=lambda test: not _is_on_actions(situation, test))
    tests += [part for condition in situation.conditions if condition.op == "or" for part in condition.args[:-1]]
    for each in tests:
        test = settled_condition(situation, lettered(each, situation.taken))
        if test in (TRUE, FALSE):
            continue
        while test.op in ("and", "or") and not _is_on_actions(situation, test):  # no case should have an "or"
            test = test.args[0]
        is_label = test.value == "==" and test.args[0] in situation.actions and test.args[1].op == "number"
        ways = _by_label(situation, test.args[0]) if is_label else []
        yield ways or [situation.sharpened(way) for way in (test, opposite(test))]


def _tests(node: Node, bound: set[str]) -> Iterator[Node]:
    """The conditions that would decide the choices in a formula, the innermost first."""
    inside = bound | {node.value} if node.op in BINDERS else bound
    found = []
    if node.op == "if":
        yield from _tests(node.args[0], inside)
        found = [node.args[0], *conjuncts(node.args[0])]
        yield from (test for test in found if not any(reads(test, letter) for letter in bound))
    for arg in node.args:
        yield from _tests(arg, inside)
    if is_a_kink(node):
        first, second, *_ = *node.args, build.ZERO
        test = _against_zero(build.sub(first, second), ">")
        if not any(reads(test, letter) for letter in bound):
            yield test


def _against_zero(node: Node, relation: str) -> Node:
    """Compares a formula with 0, with what it subtracts on the right: y > x."""
    left = build.add(*(term for term in (node.args if node.op == "add" else (node,)) if not build.is_negative(term)))
    return comparison(left, relation, build.sub(left, node))


def _is_on_actions(situation: Situation, test: Node) -> bool:
    return all(
        side in situation.actions or side.op == "number"
        for part in test.walk()
        if part.op == "compare"
        for side in part.args
    )


def _by_label(situation: Situation, action: Node) -> list[Node]:
    """That an action is each label in turn, or none. It is empty if that is known already."""
    draft, rule = situation.draft, situation.draft.rule
    last = rule.actions if rule.actions and draft.by_label else draft.unfolding.subject.labels.largest
    ways = [comparison(action, "==", number(label)) for label in range(1, last + 1)]
    ways.append(comparison(action, ">", number(last)))
    if last == rule.actions:
        ways.pop()
    return [] if any(map(situation.decide, ways)) else [way for way in ways if situation.decide(way) is not False]


class _SignSplit(NamedTuple):
    """The cases for the sign of one factor, after what ranks it among the others: the least comes first."""

    is_compound: bool  # its cases speak of more than letters and entries
    is_never_zero: bool
    size: int
    ways: list[Node]


def _by_sign(reader: Reader, formulas: list[Node]) -> list[_SignSplit]:
    """A split for each factor whose sign is open, the simplest first."""
    polys = (poly for formula in formulas for poly, _ in factored(reader.algebra.value(formula))[1])
    splits = (_on_a_factor(reader, reader.algebra.multiplied_out(poly)) for poly in polys)
    return sorted(filter(None, splits), key=lambda split: (split.is_compound, split.is_never_zero, split.size))


def _on_a_factor(reader: Reader, factor: Node) -> _SignSplit | None:
    """Whether the factor is 0, or if it cannot be, whether it is positive. None if its sign is known."""
    signs = reader.sign(factor).signs & reader.situation.signs(factor)
    if len(signs) <= 1:
        return None
    atoms = reader.algebra.atoms_of(reader.algebra.value(factor).top)
    is_compound = any(atom.op not in ("name", "index") for atom in atoms)
    # Cases on the factor itself, such as min([t]₊, 1) = 0 with t > 0, could be ones that never occur.
    if (test := _where_positive(reader, factor)) and reader.situation.decide(test) is None:
        ways = [reader.situation.sharpened(way) for way in (opposite(test), test)]
        return _SignSplit(is_compound, is_never_zero=False, size=0, ways=ways)
    parts = [frozenset({0}), signs - {0}] if 0 in signs else [frozenset({1}), frozenset({-1})]
    ways = [_against_zero(factor, RELATIONS[part]) for part in parts]
    return _SignSplit(is_compound, 0 not in signs, build.size(factor), ways)


def _where_positive(reader: Reader, node: Node) -> Node | None:
    """t > 0, for a formula that has the sign of [t]₊, as min(a [t]₊², 1) has if a > 0. None for any other."""
    if reader.draft.unfolding.is_kept(node):
        return _where_positive(reader, reader.body_of(node))
    word = node.value if node.op == "call" else node.op
    if word == "max" and node.op == "call" and len(node.args) == 2 and build.ZERO in node.args:
        inner = node.args[1] if node.args[0] == build.ZERO else node.args[0]
        return _against_zero(inner, ">")
    if word == "pow":
        return _where_positive(reader, node.args[0])
    if word in ("mul", "div", "min", "tanh", "sqrt") and node.op not in BINDERS:
        open_parts = [arg for arg in node.args if reader.sign(arg).signs != POSITIVE]
        if len(open_parts) == 1 and reader.sign(open_parts[0]).signs <= NOT_NEGATIVE:
            return _where_positive(reader, open_parts[0])
    return None
