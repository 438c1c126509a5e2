"""Asks the kernel whether a formula equals a quantity."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from symlearn.derivation.opaque_parts import without_marks
from symlearn.derivation.quantities import Quantity, all_different
from symlearn.derivation.verbatim import conjuncts
from symlearn.errors import InputError
from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import Term, both, compare, implies, negation
from symlearn.kernel.theorems import Theorem, by_logic
from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.prover.ledger import Entry
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.records.results import Step
from symlearn.search.budget import Stuck
from symlearn.search.cases.world import Style
from symlearn.search.patterns import Search
from symlearn.search.tries import Plan

PATIENCE = 1 / 4  # for one candidate: there is always a longer form to fall back on


@lru_cache(maxsize=1024)
def equality(quantity: Quantity, formula: Node) -> Obligation:
    """Wherever the quantity is defined, the formula is too, and equals it.

    A premise that is undefined does not hold, so "t == t" says just that t is defined.
    """
    is_defined = Node("compare", (quantity.tree, quantity.tree), "==")
    return Obligation(
        "the closed form equals the definition",
        Node("compare", (quantity.tree, formula), "=="),
        quantity.actions,
        quantity.payoffs,
        build.conjunction(*all_different(quantity.actions), is_defined),
        definitions=quantity.glossary.definitions,
        uses="actions pi p",
    )


def first_confirmed(
    prover: Prover, quantity: Quantity, candidates: Iterable[Node], patience: float = PATIENCE
) -> Node | None:
    """The first candidate that the kernel shows to equal the quantity."""
    with _hurried(prover, patience):
        for formula in candidates:
            if _is_proved(prover, equality(quantity, formula)):
                return formula
    return None


@contextmanager
def _hurried(prover: Prover, most: float) -> Iterator[None]:
    """Caps the prover's patience for a while."""
    patience, prover.patience = prover.patience, min(prover.patience, most)
    try:
        yield
    finally:
        prover.patience = patience


def _is_proved(prover: Prover, obligation: Obligation) -> bool:
    try:
        return is_proved_by_syntax(prover, obligation) or prover.prove(obligation) is not None
    except InputError:  # a formula found for larger n names an action that a smaller n lacks
        return False


def is_proved_by_syntax(prover: Prover, obligation: Obligation, opaque_whole: bool = False) -> bool:
    """Proves an `equality` whose sides the kernel reads as one term. At most the formula must be shown to be defined.

    With `opaque_whole` the sides may differ outside their opaque parts, into which the search does not look.
    """
    if prover.ledger.steps(obligation):
        return True
    fixed = prover.subject.rule.actions
    least = fixed or 2
    statement = prover.ledger.statement(obligation, least, fixed)
    proofs = []
    for goal in statement.goal.args:
        try:
            reasons = _reasons_for(prover, statement, goal, opaque_whole)
        except Stuck:
            return False
        if reasons is None:
            return False
        proofs.append(by_logic(goal, tuple(reasons)))
    theorem = by_logic(statement.goal, tuple(proofs))
    return prover.ledger.record(obligation, Entry(least, fixed, theorem, Step(obligation.title)))


def _reasons_for(prover: Prover, statement: Statement, goal: Term, opaque_whole: bool) -> list[Theorem] | None:
    """Theorems from which one goal of an `equality` follows by logic, or None if syntax does not settle it.

    The goal reads "not premises, or conclusions". The last premise is t == t, and the last conclusion is the equation,
    so where the sides are one term the equation is a premise. The other conclusions say that the sides are defined.
    """
    premises, conclusions = conjuncts(negation(goal.args[0])), conjuncts(goal.args[1])
    if not premises or not conclusions:
        return None
    *definedness, equation = conclusions

    def searched(conditions: list[Term], wanted: list[Term], style: Style) -> Theorem:
        lemma = replace(statement, goal=implies(conditions, both(*wanted)))
        return Search(lemma, Plan(style=style), prover.worlds, prover.budget()).theorem()

    reasons = []
    if equation not in premises:
        if not opaque_whole:
            return None
        differences = [compare(a, "!=", b) for a, b in itertools.combinations(statement.actions, 2)]
        assumed = [difference for difference in differences if difference in premises]
        reasons.append(searched(assumed, [equation], Style(updates_whole=True)))
    missing = [condition for condition in definedness if condition not in premises]
    if missing:
        reasons.append(searched(list(premises[:-1]), missing, Style(updates_whole=opaque_whole)))
    return reasons


def is_regrouping(prover: Prover, quantity: Quantity, formula: Node) -> bool:
    """Whether the kernel shows the formula to equal the quantity, with no look inside their opaque parts."""
    with _hurried(prover, PATIENCE):
        return is_proved_by_syntax(prover, equality(quantity, formula), opaque_whole=True)


def regrouped(prover: Prover, quantity: Quantity, formula: Node) -> Node:
    """The formula, if it is just the quantity with its opaque parts grouped otherwise; or else the quantity."""
    return without_marks(formula if is_regrouping(prover, quantity, formula) else quantity.tree)
