"""Has the kernel prove every link that an explanation displays, under the conditions with which it is displayed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, free_names
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining.situation import Desk, comparison, opposite
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.subject import Subject
from symlearn.records.steps import Deduction, Sizes
from symlearn.search.budget import GLANCE, Budget, Stuck
from symlearn.search.patterns import Search
from symlearn.search.tries import Plan
from symlearn.search.worlds import Worlds

CASES = 600
MOST_NAMED = 4  # actions, where n is fixed


def claims_of(desk: Desk, premise: Node, deductions: Iterable[Deduction]) -> Iterator[Obligation]:
    """One obligation for all the links that have the same conditions, and one that each split leaves no case out."""
    unfolding = desk.unfolding
    links: dict[tuple[tuple[Node, ...], frozenset[str]], list[Node]] = {}
    shaped: set[str] = set()
    for whole in deductions:
        shaped |= {whole.shape[1]} if whole.shape else set()
        for deduction in whole.walk():
            found = list(map(comparison, deduction.sides, deduction.relations, deduction.sides[1:]))
            letters = frozenset().union(*map(free_names, deduction.sides)) - unfolding.taken
            links.setdefault((deduction.conditions, frozenset(filter(str.isidentifier, letters))), []).extend(found)
    for (conditions, _), formulas in links.items():
        if formulas:
            yield _obligation(unfolding, build.conjunction(*formulas), build.conjunction(premise, *conditions), shaped)
    for conditions, ways in desk.covers:
        if ways.op != "or" or ways.args[1:] != (opposite(ways.args[0]),):
            yield _obligation(unfolding, ways, build.conjunction(premise, *conditions), shaped)


def _obligation(unfolding: Unfolding, claim: Node, given: Node, shaped: set[str]) -> Obligation:
    original = unfolding.obligation
    definitions = {**unfolding.abbreviations, **unfolding.kept}
    definitions.pop("sigma", None)  # the kernel has it from the rule
    read = free_names(claim, definitions) | free_names(given, definitions)
    payoffs = {unfolding.letters[letter] for letter in original.payoffs.split()} | shaped
    chances = {unfolding.letters[letter] for letter in original.chances.split()}
    variables = {word for word in read if word.isidentifier()} - (unfolding.taken - {*unfolding.letters.values()})
    return Obligation(
        original.title,
        claim,
        " ".join(sorted(variables - payoffs - chances)),
        " ".join(sorted(variables & payoffs)),
        given if given != TRUE else "",
        chances=" ".join(sorted(variables & chances)),
        definitions=definitions,
    )


def is_confirmed(subject: Subject, sizes: Sizes, obligation: Obligation, worlds: Worlds) -> bool:
    """Whether the search finds a proof that the kernel accepts, for these sizes."""
    statement = subject.language.statement(obligation.as_claim(subject), sizes.least, sizes.most)
    size, labels = subject.rule.actions or (sizes.least if sizes.is_single else None), subject.labels.largest
    plans = [Plan(labels)]
    if size and size <= MOST_NAMED:
        is_by_label = subject.rule.model.holds.pinned or subject.rule.model.response.is_literal or labels
        plans.insert(0 if is_by_label else 1, Plan(size if is_by_label else 0, size))
    for plan in plans:
        try:
            if statement.is_proved_by(Search(statement, plan, worlds, Budget(CASES, 3 * GLANCE)).theorem()):
                return True
        except Stuck:
            continue
    return False
