"""Works a calculation out in the cases of a search, and proposes formulas for it. Nothing here is trusted."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from symlearn.core.reals import Unsure
from symlearn.derivation.case_domain import CaseDomain, Symbolic, left_out, term_of
from symlearn.derivation.complements import shortest_by_complements
from symlearn.derivation.inlining import labels_every_action, names_in_use
from symlearn.derivation.quantities import Calculation, choice_among, with_rule_names
from symlearn.errors import InputError
from symlearn.kernel import terms
from symlearn.kernel.statements import Claim
from symlearn.kernel.terms import Term
from symlearn.language import build
from symlearn.language.interpreter import Scope, Undefined, Value
from symlearn.language.syntax import TRUE, Node, name, number
from symlearn.prover.plans import MAX_LABELS
from symlearn.prover.reporting.readback import Readback
from symlearn.prover.strategy import Prover
from symlearn.search.budget import Budget, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import explore, generic, generic_element, leaves
from symlearn.search.cases.world import Style
from symlearn.search.names import payoff_variable
from symlearn.search.proofs import Impossible


class Piece(NamedTuple):
    """A value, and the conditions under which the calculation comes to it."""

    conditions: tuple[Node, ...]
    value: Node


Chosen = dict[str, Term]  # the action that each letter stands for
MAX_CASES = 64
MOST_GUESSES = 4  # values of branches that are offered for all, where every branch has a tie
MAX_TERMS = 60  # of a value, as a ratio of polynomials
SPLITS = 300  # cases that may be opened, those inside loops too


def proposals(
    prover: Prover, calculation: Calculation, most_terms: int = MAX_TERMS, splits: int = SPLITS
) -> list[Node]:
    """Formulas that may equal the calculation: values of single pieces, and last a choice among all the pieces."""
    try:
        pieces = _Working(prover, calculation, most_terms).pieces(splits)
    except (Stuck, Impossible, Unsure, InputError):  # with no proposal, the definition is shown
        return []
    if not pieces:
        return []
    pieces = _joined(pieces)
    by_cases = choice_among([(build.conjunction(*piece.conditions), piece.value) for piece in pieces])
    guesses = _guesses(pieces)
    return [by_cases] if by_cases in guesses else [*guesses, by_cases]


def _guesses(pieces: list[Piece]) -> list[Node]:
    """Values that may serve for every piece. A tie often makes a special case of the value found without it."""
    ties = [sum(condition.value == "==" for condition in piece.conditions) for piece in pieces]
    fewest = min(ties)
    values = list(dict.fromkeys(piece.value for piece, count in zip(pieces, ties, strict=True) if count == fewest))
    most = 1 if fewest == 0 else MOST_GUESSES
    return values if len(values) <= most else []


def labels_named(prover: Prover) -> int:
    """How many actions are taken one by one."""
    labels = prover.subject.labels.largest
    if labels > MAX_LABELS and not labels_every_action(prover):
        return 0
    return min(labels, prover.subject.rule.actions or labels)


@dataclass(frozen=True)
class _Working:
    """The working of one calculation, case by case."""

    prover: Prover
    calculation: Calculation
    most_terms: int
    written: dict[tuple[Term, ...], Node] = field(default_factory=dict)  # a value is written one way in every branch

    def pieces(self, splits: int) -> list[Piece]:
        """The pieces for the rule's own n, or else for every n that leaves some action unlabelled."""
        prover, rule, labels = self.prover, self.prover.subject.rule, labels_named(self.prover)
        language, letters = prover.ledger.language, self.calculation.actions.split()
        claim = Claim(TRUE, on_vectors=prover.subject.range_of("p"), reads_draws=True)  # stated only for its scope
        scope = language.statement(claim, rule.actions or max(2, labels + 1), rule.actions).scope

        def start(case: Case) -> Case:
            for payoff in map(payoff_variable, self.calculation.payoffs.split()):
                case.assume(terms.compare(payoff, ">=", language.bandit.low))
                case.assume(terms.compare(payoff, "<=", language.bandit.high))
            return case

        def work(case: Case) -> list[Piece]:
            return self._explored(partial(start, case), {}, letters)

        named = tuple(terms.number(label) for label in range(1, labels + 1))
        budget = Budget(splits, prover.budget().effort)
        return prover.worlds.work_in(named, scope, Style(), budget, work)

    def _explored(self, start: Callable[[], Case], chosen: Chosen, letters: list[str]) -> list[Piece]:
        """Splits the starting case as far as the calculation needs, and gathers the pieces of every leaf."""

        def work(case: Case) -> list[Piece]:
            pieces = self._over(case, chosen, letters)
            if not pieces:
                raise left_out()
            return pieces

        found: list[Piece] = []
        for guard, leaf in leaves(explore(start, work)):
            conditions = tuple(map(self._reader(leaf.case, chosen).condition, guard))
            found += _under(conditions, leaf.result)
        if len(found) > MAX_CASES:
            raise Stuck("it has too many branches")
        return found

    def _over(self, case: Case, chosen: Chosen, letters: list[str]) -> list[Piece]:
        """The pieces for every choice of the letters left: the next is each label in turn, then a generic action."""
        if not letters:
            return self._value(case, chosen)
        letter, *later = letters
        labels = case.world.named
        found: list[Piece] = []
        for place, label in enumerate(labels, 1):
            if label not in chosen.values():
                test = build.compare("==", name(letter), number(place))
                found += _under([test], self._over(case, chosen | {letter: label}, later))
        taken = (*labels, *(action for action in chosen.values() if action not in labels))
        if len(taken) != self.prover.subject.rule.actions:
            among = Term("actions", taken)  # every action but those
            unlabelled = [build.compare(">", name(letter), number(len(labels)))] if labels else []
            inner = self._explored(partial(generic, case, among), chosen | {letter: generic_element(case)}, later)
            found += _under(unlabelled, inner)
        return found

    def _value(self, case: Case, chosen: Chosen) -> list[Piece]:
        """The one piece of a case in which every letter is chosen, or none if the value is undefined there."""
        domain = CaseDomain(case, self.prover.subject.rule.actions or Symbolic(terms.SIZE))
        letters = {letter: domain.action(Symbolic(action)) for letter, action in chosen.items()}
        letters |= {letter: Symbolic(payoff_variable(letter)) for letter in self.calculation.payoffs.split()}
        try:
            scope = with_rule_names(_scope_of_unknowns(self.prover, domain), letters)
            value = self.calculation.code(scope, domain)
            ratio = case.value(term_of(value)).ratio
        except Undefined:  # nothing is claimed in this branch
            return []
        length = sum(map(len, ratio))  # the terms above the bar and below it
        if length > self.most_terms + len(case.world.named) ** 2:
            raise Stuck("it is too long to be of use")
        term = case.ring.ratio_term(ratio)
        key = (term, *chosen.values())
        if key not in self.written:
            self.written[key] = shortest_by_complements(case, term, self._reader(case, chosen).formula)
        return [Piece((), self.written[key])]

    def _reader(self, case: Case, chosen: Chosen) -> Readback:
        names = {action: name(letter) for letter, action in chosen.items() if action.rational is None}
        return Readback(case, names, [*names_in_use(self.prover), *self.calculation.letters])


def _scope_of_unknowns(prover: Prover, domain: CaseDomain) -> Scope:
    """The subject's scope, in which each variable, mean payoff and share is the kernel's term for it."""
    subject, language = prover.subject, prover.ledger.language

    def unknown(word: str, *actions: Value) -> Symbolic:
        return Symbolic(language.first.today[word](*map(term_of, actions)).value)

    def mean_payoff(action: Value) -> Symbolic:
        return Symbolic(language.bandit.pi(term_of(action)).value)

    def share(action: Value) -> Symbolic:
        return Symbolic(Term("apply", (term_of(action),), "p"))

    variables = {
        word: partial(unknown, word) if per_action else unknown(word) for word, per_action in subject.variables.items()
    }
    return subject.scope(subject.behaviours(domain, variables), mean_payoff) | {"p": share}


def _under(conditions: Sequence[Node], pieces: list[Piece]) -> list[Piece]:
    """The pieces with these conditions before their own."""
    return [Piece((*conditions, *piece.conditions), piece.value) for piece in pieces]


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Joins pieces that have one value and differ only in the two sides of one condition."""
    for (a, first), (b, second) in itertools.combinations(enumerate(pieces), 2):
        if first.value == second.value and _are_two_sides(first, second):
            common = tuple(condition for condition in first.conditions if condition in second.conditions)
            fewer = list(pieces)
            fewer[a] = Piece(common, first.value)
            del fewer[b]
            return _joined(fewer)
    return pieces


def _are_two_sides(first: Piece, second: Piece) -> bool:
    only_first = [condition for condition in first.conditions if condition not in second.conditions]
    only_second = [condition for condition in second.conditions if condition not in first.conditions]
    return len(only_first) == len(only_second) == 1 and build.negation(only_first[0]) == only_second[0]
