"""Splits a case until some work can be done in each part, and puts the parts' proofs together.

Work on max(x, y) raises `Split(x ≥ y)`, and is then started again in two cases, with x ≥ y and with x < y.
`prove` does so for a goal, and `explore` for any work, whose results it keeps as a tree. A case is given as a
function `start`, since making it may already show that it is impossible.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from symlearn.kernel.terms import FALSE, Term, member, negation
from symlearn.search.cases.case import Case, GenericMember, Split
from symlearn.search.cases.learning import introduce, specialise
from symlearn.search.names import loop_variable
from symlearn.search.parts import is_subset
from symlearn.search.proofs import Impossible, Proof, assumed, by_cases, logic

T = TypeVar("T")
Closer = Callable[[Case], Proof]  # proves FALSE in a case, or raises


def owns(case: Case, split: Split) -> bool:
    """Whether the split is this case's to make. One that does not mention its loop's variable belongs further out."""
    return case.outer is None or case.element in split.formula.free


def prove(start: Callable[[], Case], goal: Term, close: Closer, reached: Callable[[Case], None] | None = None) -> Proof:
    """Proves the goal in every part of a case.

    `close` must rule out each part in which the goal is false. `reached` sees each one in which it is true.
    """
    try:
        case = start()
        try:
            holds, proof = case.truth(goal)
            if not holds and goal is FALSE:
                return close(case)
            if not holds:  # lemmas go into a copy, since they would only burden another goal
                case.refutation = case.refutation or prove(case.copy, FALSE, close)
                return logic(goal, case.refutation)
            if reached:
                reached(case)
            return proof
        except Split as split:
            if not owns(case, split):
                raise
            formula = split.formula
    except Impossible as impossible:
        return logic(goal, impossible.proof)

    def side(condition: Term) -> Proof:
        return prove(lambda: case.assuming(condition), goal, close, reached)

    return by_cases(goal, formula, side(formula), lambda: side(negation(formula)))


@dataclass
class Leaf(Generic[T]):
    """A case in which the work needed no further split."""

    case: Case
    result: T


@dataclass
class Fork(Generic[T]):
    """A split on a formula."""

    formula: Term
    if_true: Tree[T]
    if_false: Tree[T]


Tree = Leaf[T] | Fork[T] | Proof  # a proof is of FALSE: that case cannot occur


def explore(start: Callable[[], Case], work: Callable[[Case], T]) -> Tree[T]:
    """Does the work in every part of a case that a glance does not rule out."""
    try:
        case = start()
        try:
            return Leaf(case, work(case))
        except Split as split:
            if not owns(case, split):
                raise
            formula = split.formula
    except Impossible as impossible:
        return impossible.proof

    def side(condition: Term) -> Case:
        inner = case.assuming(condition)
        if (proof := case.methods.glance_if_promising(inner)) is not None:
            raise Impossible(proof)
        return inner

    return Fork(formula, explore(lambda: side(formula), work), explore(lambda: side(negation(formula)), work))


def leaves(tree: Tree[T], guard: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Leaf[T]]]:
    """The leaves of a tree, each after its *guard*: the conditions that lead to it.

    A condition whose other side cannot occur tells no leaves apart, so it is left out.
    """
    if isinstance(tree, Leaf):
        yield guard, tree
    elif isinstance(tree, Fork):
        sides = [(tree.formula, tree.if_true), (negation(tree.formula), tree.if_false)]
        possible = [(condition, side) for condition, side in sides if _has_a_leaf(side)]
        for condition, side in possible:
            yield from leaves(side, (*guard, condition) if len(possible) > 1 else guard)


def _has_a_leaf(tree: Tree[T]) -> bool:
    if isinstance(tree, Fork):
        return _has_a_leaf(tree.if_true) or _has_a_leaf(tree.if_false)
    return isinstance(tree, Leaf)


def prove_on(tree: Tree[T], goal: Term, close: Closer) -> Proof:
    """Proves the goal in each leaf of a tree that has been explored, and so in its root."""
    if isinstance(tree, Proof):
        return logic(goal, tree)
    if isinstance(tree, Leaf):
        return prove(lambda: tree.case, goal, close)
    first = prove_on(tree.if_true, goal, close)
    return by_cases(goal, tree.formula, first, lambda: prove_on(tree.if_false, goal, close))


def generic_element(case: Case) -> Term:
    """The variable for a loop that stands in this case. Its name gives its depth, so it is fresh there."""
    return loop_variable(len(case.levels()))


def generic(case: Case, among: Term) -> Case:
    """A new case, for a member of a set of which nothing else is assumed.

    To set one up is costly. So a copy is kept, and the next loop over the set only adds the universals learnt since.
    """
    element, universals = generic_element(case), case.every_universal()
    membership = member(element, among)
    if among in case.generics:
        kept, known = case.generics[among]
        inner = kept.copy()
        inner.outer = case
        new = [fact for fact in universals if fact.formula not in known]
        for universal in new:
            if is_subset(among, universal.formula.args[0]):
                specialise(inner, universal, element, assumed(membership))
        if not new:
            return inner
    else:
        inner = Case(case.world, case.methods, case, element)
        inner.assumed.add(membership)
        introduce(inner, element, among, assumed(membership))
    case.generics[among] = GenericMember(inner.copy(), frozenset(fact.formula for fact in universals))
    return inner
