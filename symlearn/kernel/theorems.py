"""Theorems, and the rules that make them. A theorem's conclusion is true at every point where its hypotheses are."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, NoReturn, ParamSpec, final

from symlearn.kernel import algebra, computing, solver, terms
from symlearn.kernel.facts import Facts
from symlearn.kernel.laws import LAWS, count, equal
from symlearn.kernel.terms import SIZE, ZERO, Term, both, either, has_sign, implies, loop, member, negation, require
from symlearn.language.syntax import SIGNS

P = ParamSpec("P")
Sequent = tuple[frozenset[Term], Term]  # hypotheses, and a conclusion
RULES: dict[str, Callable[..., Theorem]] = {}


@final
class Theorem:
    """Only a rule makes one. It keeps the rule's name and arguments, so it is its own proof."""

    __slots__ = ("arguments", "by_solver", "conclusion", "hypotheses", "premises", "rule")
    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    arguments: tuple[Any, ...]
    premises: tuple[Theorem, ...]  # the theorems among the arguments
    by_solver: bool  # some step rests on Z3's word

    def __new__(cls, *arguments: Any) -> Theorem:
        raise TypeError("only the kernel's rules make a theorem")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise TypeError("a theorem cannot be changed")


def _premises(argument: Any) -> list[Theorem]:
    """Arguments are plain data, so nothing can pose as a theorem or change while a rule looks at it."""
    if type(argument) is tuple:
        return [premise for part in argument for premise in _premises(part)]
    require(type(argument) in (Theorem, Term, int, str), "an argument is of no kind that the kernel knows")
    require(type(argument) is not Term or not argument.loose, "a loop's variable is outside its loop")
    return [argument] if type(argument) is Theorem else []


def _rule(function: Callable[P, Sequent]) -> Callable[P, Theorem]:
    @wraps(function)
    def apply(*arguments: P.args, **named: P.kwargs) -> Theorem:
        require(not named, "arguments are given by position")
        premises = tuple(_premises(arguments))
        hypotheses, conclusion = function(*arguments, **named)
        require(type(conclusion) is Term, "expected a formula")
        by_solver = function.__name__ == "by_solver" or any(premise.by_solver for premise in premises)
        theorem = object.__new__(Theorem)
        parts = arguments, by_solver, conclusion, hypotheses, premises, function.__name__
        for name, part in zip(Theorem.__slots__, parts, strict=True):
            object.__setattr__(theorem, name, part)
        return theorem

    RULES[function.__name__] = apply
    return apply


def _hypotheses(premises: Iterable[Theorem]) -> frozenset[Term]:
    return frozenset().union(*(premise.hypotheses for premise in premises))


@_rule
def assume(formula: Term) -> Sequent:
    return frozenset({formula}), formula


@_rule
def discharge(premise: Theorem, hypotheses: tuple[Term, ...]) -> Sequent:
    """Hypotheses become conditions of the conclusion."""
    return premise.hypotheses - set(hypotheses), implies(hypotheses, premise.conclusion)


@_rule
def by_logic(goal: Term, premises: tuple[Theorem, ...]) -> Sequent:
    """The premises, in their order, contradict the negation of the goal. With `discharge`, this splits into cases."""
    facts = Facts([negation(goal), *(premise.conclusion for premise in premises)])
    require(facts.contradictory or facts.refute(negation(goal)), "the goal does not follow by logic")
    return _hypotheses(premises), goal


@_rule
def substitute(premise: Theorem, pairs: tuple[tuple[Term, Term], ...]) -> Sequent:
    """A theorem holds for all values of its variables, so terms may be put for them, in its hypotheses too."""
    values = dict(pairs)
    hypotheses = frozenset(terms.substitute(hypothesis, values) for hypothesis in premise.hypotheses)
    return hypotheses, terms.substitute(premise.conclusion, values)


@_rule
def by_law(name: str, arguments: tuple[Any, ...]) -> Sequent:
    require(name in LAWS, "no such law")
    return frozenset(), LAWS[name](*arguments)


@_rule
def by_algebra(goal: Term, expression: Term, premises: tuple[Theorem, ...], equations: tuple[Theorem, ...]) -> Sequent:
    """The goal's term, rewritten by the equations, is the expression, whose sign follows from those of its parts.

    With the expression 0 this is an identity. With a sum of products of premises and squares, it is a certificate.
    """
    require(goal.op == "sign", "expected a goal about a sign")
    require(all(equation.conclusion.value == SIGNS["=="] for equation in equations), "expected equations")
    facts = Facts(premise.conclusion for premise in premises)
    rewriting = dict(terms.sides(equation.conclusion) for equation in equations)
    require(facts.possible_signs(expression) <= goal.value, "the expression may have another sign")
    require(algebra.are_equal(goal.args[0], expression, facts, rewriting), "the two sides are not the same function")
    return _hypotheses((*premises, *equations)), goal


def _for_any(premise: Theorem, element: Term, among: Term) -> frozenset[Term]:
    """The element must be fresh: nothing is assumed of it but that it is a member, so it stands for every member."""
    hypotheses = premise.hypotheses - {member(element, among)}
    require(element.op == "variable", "expected a variable")
    require(not any(element in term.free for term in (*hypotheses, among)), "the variable is not fresh")
    return hypotheses


@_rule
def generalise(premise: Theorem, element: Term, among: Term) -> Sequent:
    return _for_any(premise, element, among), loop("all", among, element, premise.conclusion)


@_rule
def add_up(premise: Theorem, element: Term, among: Term) -> Sequent:
    """From t(k) ~ Σ cⱼ uⱼ(k) for a fresh k, Σₖ t(k) ~ Σ cⱼ Σₖ uⱼ(k): weakly, and strictly unless the set is empty."""
    hypotheses, (left, right) = _for_any(premise, element, among), terms.sides(premise.conclusion)
    signs, products = premise.conclusion.value, () if right is ZERO else right.args
    require(not signs >= {-1, 1}, "terms of both signs have a sum of any sign")
    require(right is ZERO or right.op == "add", "expected a sum of products")
    require(all(part.op == "mul" and len(part.args) == 2 for part in products), "expected a sum of products")
    require(not any(element in part.args[0].free for part in products), "a coefficient depends on the variable")
    totals = Term("add", tuple(part.args[0] * loop("sum", among, element, part.args[1]) for part in products))
    gap = loop("sum", among, element, left) - (ZERO if right is ZERO else totals)
    return hypotheses, both(has_sign(gap, signs | {0}), either(equal(count(among), 0), has_sign(gap, signs)))


@_rule
def by_computing(formula: Term, size: int) -> Sequent:
    """A formula with no unknowns is worked out exactly: at that n, or with size 0 where it does not depend on n."""
    require(size >= 2 or (size == 0 and not _reads_size(formula)), "the formula depends on n")
    require(computing.is_true(formula, size), "the formula is false")
    return frozenset(), implies([equal(SIZE, size)], formula) if size else formula


def _reads_size(term: Term) -> bool:
    return term.op in ("size", "actions") or any(map(_reads_size, term.args))


@_rule
def by_solver(formulas: tuple[Term, ...], effort: int, strategy: int) -> Sequent:
    """Z3 finds that the formulas cannot all hold. The effort must be one that Z3 takes for a limit."""
    require(0 < effort < 2**32 and type(strategy) is int and -1 <= strategy < 2**31, "no such effort or strategy")
    require(solver.solve(solver.Query(formulas).script, effort, strategy)[0] is False, "Z3 does not confirm it")
    return frozenset(), either(*map(negation, formulas))
