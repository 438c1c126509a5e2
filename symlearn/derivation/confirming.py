"""Finds a short formula for a quantity. Each formula that leaves here is one that the kernel has shown to equal it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache

from symlearn.derivation.marks import tidied, unmarked, with_marked_branches
from symlearn.derivation.proposing import SPLITS, proposals
from symlearn.derivation.quantities import Quantity, all_different
from symlearn.derivation.verbatim import conjuncts, verbatim
from symlearn.derivation.writing import is_literal, written_out
from symlearn.errors import InputError, TimeLimit
from symlearn.kernel.terms import Term, both, compare, implies, negation
from symlearn.kernel.theorems import Theorem, by_logic
from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.ledger import Entry
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.records.steps import Step
from symlearn.search.cases.world import Stuck, Style
from symlearn.search.patterns import Plan, Search

PATIENCE = 1 / 4  # for one candidate: there is always a longer form to fall back on
PATIENCE_TO_TIDY = 1 / 16  # for one that is hardly shorter than that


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
    fixed = prover.subject.rule.actions
    statement, proofs = prover.ledger.statement(obligation, fixed or 2, fixed), []
    different = [compare(a, "!=", b) for a, b in itertools.combinations(statement.actions, 2)]

    def searched(conditions: list[Term], conclusions: list[Term], style: Style) -> Theorem:
        goal = implies(conditions, both(*conclusions))
        return Search(replace(statement, goal=goal), Plan(style=style), prover.worlds, prover.budget()).theorem()

    for goal in statement.goal.args:
        known, wanted = conjuncts(negation(goal.args[0])), conjuncts(goal.args[1])
        if not known or not wanted or not (marks_whole or wanted[-1] in known):
            return False
        *defined, equation = wanted
        reasons = []
        try:
            if equation not in known:
                conditions = [part for part in different if part in known]
                reasons.append(searched(conditions, [equation], Style(updates_whole=True)))
            if missing := [part for part in defined if part not in known]:
                reasons.append(searched(list(known[:-1]), missing, Style(updates_whole=marks_whole)))
        except Stuck:
            return False
        proofs.append(by_logic(goal, tuple(reasons)))
    entry = Entry(fixed or 2, fixed, by_logic(statement.goal, tuple(proofs)), Step(obligation.title))
    return prover.ledger.record(obligation, entry)


def _is_regrouping(prover: Prover, quantity: Quantity, formula: Node) -> bool:
    with _hurried(prover, PATIENCE):
        return _by_syntax(prover, equality(quantity, formula), marks_whole=True)


def regrouped(prover: Prover, quantity: Quantity, formula: Node) -> Node:
    """The formula, if it is just the quantity with its marked parts grouped otherwise; or else the quantity."""
    return unmarked(formula if _is_regrouping(prover, quantity, formula) else quantity.tree)


def stated(prover: Prover, quantity: Quantity) -> Node:
    """The definition with the rule's formulas put in: tidied as far as the kernel confirms, or else verbatim.

    The verbatim formula is defined wherever the definition is, so what equals it there equals the definition.
    """
    tidy = written_out(prover, quantity.calculation)
    if is_literal(prover) and confirmed(prover, quantity, [tidy], prover.patience):
        return tidy
    exact = verbatim(prover, quantity)
    is_exact = cache(lambda: _by_syntax(prover, equality(quantity, exact)))
    markings = dict.fromkeys(with_marked_branches(unmarked(exact), finely) for finely in (True, False))
    arounds = {whole: tidied(whole, tuple(all_different(quantity.actions))) for whole in markings}

    @cache
    def is_around(whole: Node) -> bool:
        marked = Quantity(whole, quantity.actions, quantity.payoffs)
        return is_exact() and _is_regrouping(prover, marked, arounds[whole])

    for whole, around in arounds.items():
        has_branches = around != unmarked(around)
        if has_branches and build.size(unmarked(around)) <= build.size(tidy) and is_around(whole):
            return unmarked(around)
    if confirmed(prover, quantity, [tidy], PATIENCE_TO_TIDY):
        return tidy
    if is_exact():
        return unmarked(next((around for whole, around in arounds.items() if is_around(whole)), exact))
    if confirmed(prover, quantity, [tidy], prover.patience):
        return tidy
    raise TimeLimit("no answer: no formula could be proved to equal the definition")


def closed(prover: Prover, quantity: Quantity, also: Iterable[Node] = (), splits: int = SPLITS) -> Node:
    """The shortest formula for a quantity that the kernel confirms."""
    if is_literal(prover) and quantity.actions:
        return _by_labels(prover, quantity)
    longest = build.size(written_out(prover, quantity.calculation))
    candidates = (*also, *proposals(prover, quantity.calculation, splits=splits))
    shorter = sorted((formula for formula in candidates if build.size(formula) < longest), key=build.size)
    return confirmed(prover, quantity, shorter) or stated(prover, quantity)


def _by_labels(prover: Prover, quantity: Quantity) -> Node:
    """A choice among the formulas for each way to label the actions."""
    letters, cases = quantity.actions.split(), []
    for actions in itertools.permutations(range(1, (prover.subject.rule.actions or 0) + 1), len(letters)):
        labels = dict(zip(letters, actions, strict=True))
        condition = build.conjunction(*(build.compare("==", name(letter), number(k)) for letter, k in labels.items()))
        cases.append((condition, closed(prover, quantity.at(**labels))))
    formula = cases[-1][1]
    for condition, value in reversed(cases[:-1]):
        formula = build.choice(condition, value, formula)
    return formula
