"""Splits a case until some work can be done in each part, and puts the parts' proofs together."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from symlearn.kernel.terms import FALSE, Term, member, negation, variable
from symlearn.search.cases.case import Case, Split, is_subset
from symlearn.search.proofs import Impossible, Proof, assumed, by_cases, logic

T = TypeVar("T")
Closer = Callable[[Case], Proof]  # proves FALSE in a case, or raises


def owns(case: Case, split: Split) -> bool:
    """A split on what a loop's variable has no part in belongs to a case further out."""
    return case.outer is None or case.element in split.formula.free


def prove(start: Callable[[], Case], goal: Term, close: Closer, reached: Callable[[Case], None] | None = None) -> Proof:
    """A case in which the goal is false must be shown impossible. `reached` sees each one in which it is true."""
    try:
        case = start()
        try:
            holds, proof = case.truth(goal)
            if not holds and goal is FALSE:
                return close(case)
            if not holds:  # lemmas go into a copy, since they would only burden another goal
                case.closed = case.closed or prove(case.copy, FALSE, close)
                return logic(goal, case.closed)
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
    case: Case
    result: T


@dataclass
class Fork(Generic[T]):
    formula: Term
    if_true: Tree[T]
    if_false: Tree[T]


Tree = Leaf[T] | Fork[T] | Proof  # a proof is of FALSE: that case cannot occur


def explore(start: Callable[[], Case], work: Callable[[Case], T]) -> Tree[T]:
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
        if (proof := case.world.methods.glance(inner := case.assuming(condition), False)) is not None:
            raise Impossible(proof)
        return inner

    return Fork(formula, explore(lambda: side(formula), work), explore(lambda: side(negation(formula)), work))


def leaves(tree: Tree[T], guard: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Leaf[T]]]:
    """Each with its conditions, less those whose other side cannot occur."""
    if isinstance(tree, Leaf):
        yield guard, tree
    elif isinstance(tree, Fork):
        sides = [(tree.formula, tree.if_true), (negation(tree.formula), tree.if_false)]
        possible = [(condition, side) for condition, side in sides if next(leaves(side), None)]
        for condition, side in possible:
            yield from leaves(side, (*guard, condition) if len(possible) > 1 else guard)


def prove_on(tree: Tree[T], goal: Term, close: Closer) -> Proof:
    if isinstance(tree, Proof):
        return logic(goal, tree)
    if isinstance(tree, Leaf):
        return prove(lambda: tree.case, goal, close)
    first = prove_on(tree.if_true, goal, close)
    return by_cases(goal, tree.formula, first, lambda: prove_on(tree.if_false, goal, close))


def generic_element(case: Case) -> Term:
    """For a loop that stands in this case. Its name gives its depth, so it is fresh there."""
    return variable(f"#loop {len(case.levels())}")


def generic(case: Case, among: Term) -> Case:
    """A new case, for a member of a set of which nothing else is assumed."""
    element, universals = generic_element(case), case.every_universal()
    membership = member(element, among)
    if among in case.generics:
        kept, known = case.generics[among]
        inner = kept.copy()
        inner.outer = case
        for universal in (new := [fact for fact in universals if fact.formula not in known]):
            if is_subset(among, universal.formula.args[0]):
                inner.specialise(universal, element, assumed(membership))
        if not new:
            return inner
    else:
        inner = Case(case.world, case, element)
        inner.assumed.add(membership)
        inner.introduce(element, among, assumed(membership))
    case.generics[among] = inner.copy(), frozenset(fact.formula for fact in universals)
    return inner
