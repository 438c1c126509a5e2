"""Works a calculation out in the cases of a search, and gives its value in each. Nothing here is trusted.

The search's algebra is used here as a calculator, with no goal to prove. There are two kinds of split:

1. On the actions. Each letter, such as the i of f(i), is in turn each action that the rule singles out by its label,
   and then a generic action that is none of those.
2. On the branches. The calculation runs over `CaseDomain`, which raises `Split` at any question that the case leaves
   open, and it is then run again on each side.

In each case that is left, the value is a ratio of polynomials, which is read back as a formula. For a rule with one
label, `max(x, y) if i == 1 else 0` comes to three pieces: x where i = 1 and x ≥ y, y where i = 1 and x < y, and 0
where i > 1.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from symlearn.derivation.case_domain import CaseDomain, Symbolic, left_out, refuse_long, term_of
from symlearn.derivation.complements import shortest_by_complements
from symlearn.derivation.inlining import labels_every_action, names_in_use
from symlearn.derivation.pieces import Piece, under
from symlearn.derivation.quantities import SEEN, Calculation, with_rule_names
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

MAX_PIECES = 64
MOST_WORK = 6000  # as the ring counts it. What takes more is hardly ever shorter than its definition
ROOM_TO_CANCEL = 2  # a loop's body may be so many times as long as the value may, since its terms may yet cancel

Chosen = dict[str, Term]  # the action that each letter stands for, as far as they have been chosen


def labels_named(prover: Prover) -> int:
    """How many of the first actions are taken one by one. None are, if they are many and still not all."""
    labels = prover.subject.labels.largest
    if labels > MAX_LABELS and not labels_every_action(prover):
        return 0
    return min(labels, prover.subject.rule.actions or labels)


@dataclass(frozen=True)
class CaseByCase:
    """The working of one calculation. It raises `Stuck` where that has too many cases, or too long a value."""

    prover: Prover
    calculation: Calculation
    most_terms: int  # of a value, as a ratio of polynomials
    written: dict[tuple[Term, ...], Node] = field(default_factory=dict)  # so that equal values get equal formulas

    def pieces(self, splits: int) -> list[Piece]:
        """The pieces of the calculation, found by opening at most so many cases."""
        labels = labels_named(self.prover)
        assumptions = self._assumptions(labels)
        named = tuple(terms.number(label) for label in range(1, labels + 1))
        budget = Budget(splits, self.prover.budget().effort)

        def work(first_case: Case) -> list[Piece]:
            budget.last_work = first_case.ring.work + MOST_WORK
            return self._split_on_branches(partial(self._with_payoffs_in_range, first_case), chosen={})

        return self.prover.worlds.work_in(named, assumptions, Style(), budget, work)

    def _assumptions(self, labels: int) -> tuple[Term, ...]:
        """All that may be assumed, for the rule's own n or else for every n that leaves some action unlabelled.

        This is the scope of the kernel's statement of a claim, which is made for no other purpose.
        """
        rule = self.prover.subject.rule
        ranges = [part for word in SEEN for part in self.prover.subject.range_of(word)]
        claim = Claim(TRUE, on_vectors=ranges, reads_draws=True)
        least = rule.actions or max(2, labels + 1)
        return self.prover.ledger.language.statement(claim, least, rule.actions).scope

    def _with_payoffs_in_range(self, case: Case) -> Case:
        language = self.prover.ledger.language
        for payoff in map(payoff_variable, self.calculation.payoffs.split()):
            case.assume(terms.compare(payoff, ">=", language.bandit.low))
            case.assume(terms.compare(payoff, "<=", language.bandit.high))
        return case

    def _split_on_branches(self, start: Callable[[], Case], chosen: Chosen) -> list[Piece]:
        """Splits the case that `start` makes as far as the calculation needs, and gathers the pieces of every part."""

        def work(case: Case) -> list[Piece]:
            pieces = self._split_on_actions(case, chosen)
            if not pieces:
                raise left_out()
            return pieces

        found: list[Piece] = []
        written: dict[Term, Node] = {}  # a condition leads to many leaves, and is written for the first
        for conditions, leaf in leaves(explore(start, work)):
            readback = self._readback(leaf.case, chosen)
            written |= {each: readback.condition(each) for each in conditions if each not in written}
            found += under([written[each] for each in conditions], leaf.result)
        if len(found) > MAX_PIECES:
            raise Stuck("it has too many branches")
        return found

    def _split_on_actions(self, case: Case, chosen: Chosen) -> list[Piece]:
        """The pieces for every choice of the letters that are left."""
        left = [letter for letter in self.calculation.actions.split() if letter not in chosen]
        if not left:
            formula = self._formula(case, chosen)
            return [] if formula is None else [Piece((), formula)]
        return self._as_each_label(case, chosen, left[0]) + self._as_generic_action(case, chosen, left[0])

    def _as_each_label(self, case: Case, chosen: Chosen, letter: str) -> list[Piece]:
        """The pieces in which the letter is a labelled action. The letters all differ, so none is taken twice."""
        found: list[Piece] = []
        for label, action in enumerate(case.world.named, 1):
            if action not in chosen.values():
                is_that_action = build.compare("==", name(letter), number(label))
                found += under([is_that_action], self._split_on_actions(case, chosen | {letter: action}))
        return found

    def _as_generic_action(self, case: Case, chosen: Chosen, letter: str) -> list[Piece]:
        """The pieces in which the letter is an action with no label, and none of those chosen before."""
        labelled = case.world.named
        taken = (*labelled, *(action for action in chosen.values() if action not in labelled))
        if len(taken) == self.prover.subject.rule.actions:
            return []
        others = Term("actions", taken)  # every action but those
        # A generic action has a case of its own, so the splits that turn on it are made there.
        pieces = self._split_on_branches(partial(generic, case, others), chosen | {letter: generic_element(case)})
        if not labelled:
            return pieces
        return under([build.compare(">", name(letter), number(len(labelled)))], pieces)

    def _formula(self, case: Case, chosen: Chosen) -> Node | None:
        """The value in a case where every letter is chosen, or None if it is undefined there."""
        try:
            ratio = case.value(self._run(case, chosen)).ratio
        except Undefined:
            return None
        refuse_long(ratio, self._most_terms_in(case))
        term = case.ring.ratio_term(ratio)
        key = (term, *chosen.values())
        if key not in self.written:
            self.written[key] = shortest_by_complements(case, term, self._readback(case, chosen).formula)
        return self.written[key]

    def _most_terms_in(self, case: Case) -> int:
        pairs_of_labels = len(case.world.named) ** 2  # even a simple value may have a term for each
        return self.most_terms + pairs_of_labels

    def _run(self, case: Case, chosen: Chosen) -> Term:
        """Runs the calculation on the kernel's terms, with the case to answer its questions."""
        size = self.prover.subject.rule.actions or Symbolic(terms.SIZE)
        domain = CaseDomain(case, size, ROOM_TO_CANCEL * self._most_terms_in(case))
        letters = {letter: domain.action(Symbolic(action)) for letter, action in chosen.items()}
        letters |= {letter: Symbolic(payoff_variable(letter)) for letter in self.calculation.payoffs.split()}
        scope = with_rule_names(_scope_of_unknowns(self.prover, domain), letters)
        return term_of(self.calculation.code(scope, domain))

    def _readback(self, case: Case, chosen: Chosen) -> Readback:
        """Writes terms as formulas. A generic action is called by its letter, and a labelled one by its number."""
        names = {action: name(letter) for letter, action in chosen.items() if action.rational is None}
        return Readback(case, names, [*names_in_use(self.prover), *self.calculation.letters])


def _scope_of_unknowns(prover: Prover, domain: CaseDomain) -> Scope:
    """The subject's scope, in which each variable, mean payoff and share is the kernel's term for it."""
    subject, language = prover.subject, prover.ledger.language

    def unknown(word: str, *actions: Value) -> Symbolic:
        return Symbolic(language.first.today[word](*map(term_of, actions)).value)

    def mean_payoff(action: Value) -> Symbolic:
        return Symbolic(language.bandit.pi(term_of(action)).value)

    def entry(word: str, action: Value) -> Symbolic:
        return Symbolic(Term("apply", (term_of(action),), word))

    variables = {
        word: partial(unknown, word) if per_action else unknown(word) for word, per_action in subject.variables.items()
    }
    behaviours = subject.behaviours(domain, variables | {"pi": mean_payoff})
    return subject.scope(behaviours, mean_payoff) | {word: partial(entry, word) for word in SEEN}
