"""Describes the cases of a proof for a reader: the conditions, the value compared, and each factor's sign.

The search splits a claim twice. A *pattern* says which of its actions coincide, such as i ≠ j. Within a pattern, a
*case* is a list of *decisions*, such as y > x. Each case is described by working out an *exhibit* in it, which is
usually the claim's left side less its right, and factoring the result.

A branch names only the conditions that the proof used, so several cases may come to one branch.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import Term, member, negation, substitute
from symlearn.kernel.theorems import Theorem
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.syntax import RELATIONS, Node, name, number
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.case_copies import isolated
from symlearn.prover.reporting.exhibits import Exhibit, ExhibitReader
from symlearn.prover.reporting.factoring import Factor
from symlearn.prover.reporting.readback import Readback
from symlearn.prover.subject import Subject
from symlearn.records.steps import Branch, Ground, Sign
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.polynomials import RingFull
from symlearn.search.names import action_variable, payoff_variable
from symlearn.search.proofs import Hypotheses, Impossible
from symlearn.search.worlds import Pattern

MAX_BRANCHES = 24


class ProvedCase(NamedTuple):
    """A case in which the search showed the claim, and the pattern of actions that it belongs to."""

    case: Case
    pattern: Pattern


def described(
    subject: Subject, obligation: Obligation, theorem: Theorem, cases: Sequence[ProvedCase]
) -> tuple[Branch, ...]:
    """The branches of a proof: all of them or none, since a reader would take some of them for all."""
    exhibits = list(ExhibitReader(subject).exhibits(obligation))
    if not exhibits:
        return ()
    found: dict[Branch, None] = {}  # a set that keeps its order
    for case, pattern in cases:
        siblings = [other.decisions for other, its_pattern in cases if its_pattern == pattern]
        try:
            description = Description(subject, obligation, theorem, isolated(case), pattern, _choices(case, siblings))
            found |= dict.fromkeys(description.branches(exhibits))
        except (Split, Stuck, Impossible, RingFull):  # the exhibit takes more than the proof had to work out
            return ()
        if len(found) > MAX_BRANCHES:
            return ()
    return tuple(found)


def _choices(case: Case, siblings: Sequence[list[Term]]) -> list[Term]:
    """The decisions that could have gone the other way. Any other is a fact, whose opposite was shown impossible."""
    found = []
    for place, formula in enumerate(case.decisions):
        other_way = [*case.decisions[:place], negation(formula)]
        if any(sibling[: place + 1] == other_way for sibling in siblings):
            found.append(formula)
    return found


class Description:
    """Describes one case, by only the conditions that its proof used: the search skips the cases of the rest."""

    def __init__(
        self,
        subject: Subject,
        obligation: Obligation,
        theorem: Theorem,
        case: Case,
        pattern: Pattern,
        choices: list[Term],
    ) -> None:
        self.subject, self.obligation, self.case, self.pattern = subject, obligation, case, pattern
        self.choices = choices  # those of its decisions that could have gone the other way
        # What showed the other decisions, which are facts.
        self.facts_by = Ground.SOLVER if theorem.by_solver else Ground.ALGEBRA
        variables = {letter: action_variable(letter) for letter in obligation.actions.split()}
        # The search chooses no action for a letter that its goal does not read.
        self.actions = {letter: pattern.chosen[each] for letter, each in variables.items() if each in pattern.chosen}
        # The conditions that the proof needed in this case.
        self.used: Hypotheses = case.truth(substitute(theorem.conclusion, pattern.chosen)).proof.hypotheses

    def branches(self, exhibits: Sequence[Exhibit]) -> list[Branch]:
        """One branch for each exhibit that applies in this case."""
        values: list[tuple[Exhibit, Ratio]] = []
        for exhibit in filter(self._applies, exhibits):
            value = self.case.value(self._here(exhibit.term))
            self.used = self.used.union(value.hypotheses)  # a value is true only under the conditions that gave it
            values.append((exhibit, value.ratio))
        read = self._readback()
        decisions = [read.condition(formula) for formula in self.choices if formula in self.used]
        return [self._branch(read, exhibit, value, decisions) for exhibit, value in values]

    def _branch(self, read: Readback, exhibit: Exhibit, value: Ratio, decisions: list[Node]) -> Branch:
        at_ends = [build.compare("==", self._letter(x), read.formula(end)) for x, end in exhibit.ends.items()]
        conditions = (*self._coincidences(read), *at_ends, *decisions)
        branch = Branch(conditions, read.formula(value), "", name=exhibit.name, size=self._size())
        if exhibit.signs is None:
            return branch
        # The proof may have shown more than the factors do, and the factors may show more than the claim asks.
        signs = self.case.ratio_signs(value).signs & exhibit.signs
        factors = [self._sign(factor) for factor in read.factoring.factors(value) if factor.signs in RELATIONS]
        return replace(branch, relation=RELATIONS.get(signs, ""), factors=tuple(factors))

    def _here(self, term: Term) -> Term:
        """The term with the claim's actions replaced by those that they are in this pattern."""
        return substitute(term, self.pattern.chosen)

    def _applies(self, exhibit: Exhibit) -> bool:
        try:
            return self.case.truth(self._here(exhibit.when)).holds
        except Split:  # the proof did not need to know
            return False

    def _letter(self, letter: str) -> Node:
        """A claim's variable, marked with # where the rule has a name of its own that is spelt the same."""
        rule = self.subject.rule
        return name(f"#{letter}" if letter in rule.parameters or letter in rule.state else letter)

    def _readback(self) -> Readback:
        """A writer that calls each action by the claim's first letter for it, or else by a new one."""
        taken = {*self.obligation.variables, *self.subject.rule.parameters, *self.subject.rule.state, "n", "p"}
        names = {payoff_variable(x): self._letter(x) for x in self.obligation.payoffs.split()}
        for letter, action in self.actions.items():
            if action.op == "variable":
                names.setdefault(action, self._letter(letter))
        for action in self.pattern.named:
            if action.op == "variable" and action not in names:
                names[action] = name(fresh("ijklm", {*taken, *map(str, names.values())}))
        return Readback(self.case, names, taken, self.subject.functions)

    def _coincidences(self, read: Readback) -> Iterator[Node]:
        """Which of the claim's actions are labels or are one, and which differ: i = 1, j = i, or j > 2 and i ≠ j.

        A *label* is an action that the rule names by its number.
        """
        named = self.pattern.named
        own: list[Node] = []  # the letters so far that stand for actions of their own
        labels = sum(action.op == "number" for action in named)
        for letter, action in self.actions.items():
            written, same = self._letter(letter), read.formula(action)
            if same != written:
                yield build.compare("==", written, same)
                continue
            is_none_of_the_earlier = member(action, Term("actions", named[: named.index(action)]))
            if is_none_of_the_earlier in self.used:
                if labels:
                    yield build.compare(">", written, number(labels))
                yield from (build.compare("!=", earlier, written) for earlier in own)
            own.append(written)

    def _size(self) -> int | None:
        """n, where the case is that of no actions but the named ones."""
        # The pattern's conditions compare n with a number. One that rules out the sign + bounds n from above.
        upper_bounds = (condition for condition in self.pattern.conditions if 1 not in condition.value)
        return len(self.pattern.named) if self.used.intersection(upper_bounds) else None

    def _sign(self, factor: Factor) -> Sign:
        """A factor's sign, with its source: a condition of the branch, a fact that was shown, or algebra alone."""
        decisions = [formula for formula in self.case.decisions if self._is_about(formula, factor)]
        if any(formula in self.choices for formula in decisions):
            by = Ground.ASSUMPTION
        elif decisions:
            by = self.facts_by
        else:
            by = Ground.ALGEBRA
        return Sign(factor.node, RELATIONS[factor.signs], by)

    def _is_about(self, decision: Term, factor: Factor) -> bool:
        """Whether a decision gives the sign of a constant multiple of the factor."""
        if decision.op != "sign":
            return False
        poly = self.case.ring.written.get(decision.args[0])
        return poly is not None and poly.standard_term() is factor.poly.standard_term()
