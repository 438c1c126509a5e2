"""Works a calculation out in the cases of a search, and proposes formulas for it. Nothing here is trusted."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from symlearn.core.reals import Unsure
from symlearn.derivation.case_domain import CaseDomain, Symbolic, left_out, term_of
from symlearn.derivation.complements import shortest
from symlearn.derivation.quantities import Calculation, with_rule_names
from symlearn.derivation.writing import is_literal, names_in_use
from symlearn.errors import InputError
from symlearn.kernel import terms
from symlearn.kernel.statements import Claim
from symlearn.kernel.terms import Term
from symlearn.language import build
from symlearn.language.interpreter import Undefined, Value
from symlearn.language.parser import parse
from symlearn.language.syntax import Node, name, number
from symlearn.prover.reporting.readback import Readback
from symlearn.prover.strategy import MAX_LABELS, Prover
from symlearn.search.budget import Budget, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import explore, generic, generic_element, leaves
from symlearn.search.cases.world import Style
from symlearn.search.proofs import Impossible

Cases = list[tuple[tuple[Node, ...], Node]]  # conditions, and the value under them
Chosen = dict[str, Term]  # the action that each letter stands for
MAX_CASES = 64
MOST_GUESSES = 4  # values of branches that are offered for all, where every branch has a tie
MAX_TERMS = 60
SPLITS = 300  # cases that may be opened, those inside loops too
READS_THE_BANDIT = parse("E(x, x=1) == pi[1]")
READS_THE_SHARES = parse("E(x, x=1) == pi[1] * p[1]")


def proposals(
    prover: Prover, calculation: Calculation, most_terms: int = MAX_TERMS, splits: int = SPLITS
) -> list[Node]:
    """The value of one branch, in case it serves for all; and last, a choice among the branches."""
    try:
        cases = _Working(prover, calculation, most_terms).cases(splits)
    except (Stuck, Impossible, Unsure, InputError):  # with no proposal, the definition is shown
        return []
    if not (cases := _joined(cases)):
        return []
    formula = cases[-1][1]
    for conditions, value in reversed(cases[:-1]):
        formula = build.choice(build.conjunction(*conditions), value, formula)
    ties = [sum(part.value == "==" for part in conditions) for conditions, _ in cases]
    least_tied = list(dict.fromkeys(value for count, (_, value) in zip(ties, cases, strict=True) if count == min(ties)))
    if len(least_tied) > (1 if min(ties) == 0 else MOST_GUESSES) or formula in least_tied:
        return [formula]
    return [*least_tied, formula]


def labels_named(prover: Prover) -> int:
    """How many actions are taken one by one."""
    labels = prover.subject.labels[0]
    return min(labels, prover.subject.rule.actions or labels) if labels <= MAX_LABELS or is_literal(prover) else 0


@dataclass(frozen=True)
class _Working:
    prover: Prover
    calculation: Calculation
    most_terms: int
    written: dict[tuple[Term, ...], Node] = field(default_factory=dict)  # a value is written one way in every branch

    def cases(self, splits: int) -> Cases:
        """For every n that leaves some action unlabelled, unless n is fixed."""
        prover, rule, labels = self.prover, self.prover.subject.rule, labels_named(self.prover)
        language, letters = prover.ledger.language, self.calculation.actions.split()
        claim = Claim(READS_THE_SHARES if rule.model.observes.peers else READS_THE_BANDIT)
        scope = language.statement(claim, rule.actions or max(2, labels + 1), rule.actions).scope

        def start(case: Case) -> Case:
            for payoff in map(_payoff, self.calculation.payoffs.split()):
                case.assume(terms.compare(payoff, ">=", language.low))
                case.assume(terms.compare(payoff, "<=", language.high))
            return case

        def work(case: Case) -> Cases:
            return self._explored(partial(start, case), {}, letters)

        named, budget = tuple(map(terms.number, range(1, labels + 1))), Budget(splits, prover.budget().effort)
        return prover.worlds.work_in(named, scope, Style(), budget, work)

    def _explored(self, start: Callable[[], Case], chosen: Chosen, letters: list[str]) -> Cases:
        def work(case: Case) -> Cases:
            if not (cases := self._over(case, chosen, letters)):
                raise left_out()
            return cases

        found: Cases = []
        for guard, leaf in leaves(explore(start, work)):
            conditions = tuple(map(self._reader(leaf.case, chosen).condition, guard))
            found += [((*conditions, *rest), value) for rest, value in leaf.result]
        if len(found) > MAX_CASES:
            raise Stuck("it has too many branches")
        return found

    def _over(self, case: Case, chosen: Chosen, letters: list[str]) -> Cases:
        """The next letter is each label in turn, and then a generic action."""
        if not letters:
            return self._value(case, chosen)
        (letter, *later), labels = letters, case.world.named
        found: Cases = []
        for place, label in enumerate(labels, 1):
            if label not in chosen.values():
                test = build.compare("==", name(letter), number(place))
                found += [((test, *rest), value) for rest, value in self._over(case, chosen | {letter: label}, later)]
        among = Term("actions", (*labels, *(action for action in chosen.values() if action not in labels)))
        if len(among.args) != self.prover.subject.rule.actions:
            unlabelled = [build.compare(">", name(letter), number(len(labels)))] if labels else []
            inner = self._explored(partial(generic, case, among), chosen | {letter: generic_element(case)}, later)
            found += [((*unlabelled, *rest), value) for rest, value in inner]
        return found

    def _value(self, case: Case, chosen: Chosen) -> Cases:
        subject, language = self.prover.subject, self.prover.ledger.language
        domain = CaseDomain(case, subject.rule.actions or Symbolic(terms.SIZE))
        given = {letter: domain.action(Symbolic(action)) for letter, action in chosen.items()}
        given |= {letter: Symbolic(_payoff(letter)) for letter in self.calculation.payoffs.split()}

        def unknown(word: str, *actions: Value) -> Symbolic:
            return Symbolic(language.first.today[word](*map(term_of, actions)).value)

        variables = {
            word: partial(unknown, word) if each else unknown(word) for word, each in subject.variables.items()
        }
        try:
            scope = subject.scope(
                subject.behaviours(domain, variables), lambda k: Symbolic(language.pi(term_of(k)).value)
            )
            scope["p"] = lambda k: Symbolic(Term("apply", (term_of(k),), "p"))
            ratio = case.value(term_of(self.calculation.code(with_rule_names(scope, given), domain))).ratio
        except Undefined:  # nothing is claimed in this branch
            return []
        if sum(map(len, ratio)) > self.most_terms + len(case.world.named) ** 2:
            raise Stuck("it is too long to be of use")
        term = case.ring.ratio_term(ratio)
        if (key := (term, *chosen.values())) not in self.written:
            self.written[key] = shortest(case, term, self._reader(case, chosen).formula)
        return [((), self.written[key])]

    def _reader(self, case: Case, chosen: Chosen) -> Readback:
        names = {action: name(letter) for letter, action in chosen.items() if action.rational is None}
        return Readback(case, names, [*names_in_use(self.prover), *self.calculation.letters])


def _payoff(letter: str) -> Term:
    return terms.variable(f"payoff {letter}")


def _joined(cases: Cases) -> Cases:
    """Joins cases that have one value and differ only in the two sides of one condition."""
    for (a, (first, value)), (b, (second, other)) in itertools.combinations(enumerate(cases), 2):
        only_first, only_second = [c for c in first if c not in second], [c for c in second if c not in first]
        if (
            value == other
            and len(only_first) == len(only_second) == 1
            and build.negation(only_first[0]) == only_second[0]
        ):
            joined = (tuple(c for c in first if c in second), value)
            return _joined([*cases[:a], joined, *cases[a + 1 : b], *cases[b + 1 :]])
    return cases
