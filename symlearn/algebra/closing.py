"""Finds a short formula for a quantity. Each formula that leaves here is one that the kernel has shown to equal it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from symlearn.algebra.proposing import proposals
from symlearn.algebra.quantities import Quantity, all_different
from symlearn.algebra.verbatim import conjuncts, unmarked, verbatim
from symlearn.algebra.writing import is_literal, written_out
from symlearn.errors import InputError, TimeLimit
from symlearn.kernel.terms import both, implies, negation
from symlearn.kernel.theorems import by_logic
from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.ledger import Entry
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.results import Step
from symlearn.search.patterns import Plan, Search
from symlearn.search.world import Stuck, Style

PATIENCE = 1 / 4  # for one candidate: there is always a longer form to fall back on
PATIENCE_TO_TIDY = 1 / 16  # for one that is hardly shorter than that
UNCONFIRMED = "no answer: no formula could be proved to equal the definition"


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


def confirmed(
    prover: Prover, quantity: Quantity, candidates: Iterable[Node], patience: float = PATIENCE
) -> Node | None:
    """The first candidate that the kernel shows to equal the quantity."""
    with _hurried(prover, patience):
        return next((formula for formula in candidates if _is_proved(prover, equality(quantity, formula))), None)


@contextmanager
def _hurried(prover: Prover, most: float) -> Iterator[None]:
    patience, prover.patience = prover.patience, min(prover.patience, most)
    try:
        yield
    finally:
        prover.patience = patience


def _is_proved(prover: Prover, obligation: Obligation) -> bool:
    try:
        return _by_syntax(prover, obligation) or prover.prove(obligation) is not None
    except InputError:  # a formula found for larger n names an action that a smaller n lacks
        return False


def _by_syntax(prover: Prover, obligation: Obligation, marks_whole: bool = False) -> bool:
    """Where both sides read as one term, nothing is worked out. At most the formula must be shown to be defined.

    With `marks_whole` the sides may differ outside their marked parts, into which the search does not look.
    """
    if prover.ledger.steps(obligation):
        return True
    fixed = prover.theory.rule.actions
    statement, proofs = prover.ledger.statement(obligation, fixed or 2, fixed), []
    for goal in statement.goal.args:
        known, wanted = conjuncts(negation(goal.args[0])), conjuncts(goal.args[1])
        if not wanted or not (marks_whole or wanted[-1] in known):
            return False
        reasons = []
        if missing := [part for part in wanted if part not in known]:
            rest = implies([] if marks_whole else [part for part in known if part is not wanted[-1]], both(*missing))
            plan = Plan(style=Style(updates_whole=marks_whole))
            try:
                reasons.append(Search(replace(statement, goal=rest), plan, prover.worlds, prover.budget()).theorem())
            except Stuck:
                return False
        proofs.append(by_logic(goal, tuple(reasons)))
    entry = Entry(fixed or 2, fixed, by_logic(statement.goal, tuple(proofs)), Step(obligation.title))
    return prover.ledger.record(obligation, entry)


def regrouped(prover: Prover, quantity: Quantity, formula: Node) -> Node:
    """The formula, if it is just the quantity with its marked parts grouped otherwise; or else the quantity."""
    with _hurried(prover, PATIENCE_TO_TIDY):
        if _by_syntax(prover, equality(quantity, formula), marks_whole=True):
            return unmarked(formula)
    if _by_syntax(prover, equality(quantity, quantity.tree)):
        return unmarked(quantity.tree)
    raise TimeLimit(UNCONFIRMED)


def stated(prover: Prover, quantity: Quantity) -> Node:
    """The definition with the rule's formulas put in: lightly tidied if the kernel confirms that, or else verbatim."""
    tidy = written_out(prover, quantity.calculation)
    if confirmed(prover, quantity, [tidy], PATIENCE_TO_TIDY):
        return tidy
    exact = verbatim(prover, quantity)
    if _by_syntax(prover, equality(quantity, exact)):
        return unmarked(exact)
    if _is_proved(prover, equality(quantity, tidy)):
        return tidy
    raise TimeLimit(UNCONFIRMED)


def closed(prover: Prover, quantity: Quantity, also: Iterable[Node] = ()) -> Node:
    """The shortest formula for a quantity that the kernel confirms."""
    if is_literal(prover) and quantity.actions:
        return _by_labels(prover, quantity)
    longest = build.size(written_out(prover, quantity.calculation))
    candidates = (*also, *proposals(prover, quantity.calculation))
    shorter = sorted((formula for formula in candidates if build.size(formula) < longest), key=build.size)
    return confirmed(prover, quantity, shorter) or stated(prover, quantity)


def _by_labels(prover: Prover, quantity: Quantity) -> Node:
    """A choice among the formulas for each way to label the actions."""
    letters, cases = quantity.actions.split(), []
    for actions in itertools.permutations(range(1, (prover.theory.rule.actions or 0) + 1), len(letters)):
        labels = dict(zip(letters, actions, strict=True))
        condition = build.conjunction(*(build.compare("==", name(letter), number(k)) for letter, k in labels.items()))
        cases.append((condition, closed(prover, quantity.at(**labels))))
    formula = cases[-1][1]
    for condition, value in reversed(cases[:-1]):
        formula = build.choice(condition, value, formula)
    return formula
