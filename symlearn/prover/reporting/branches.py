"""Describes the cases of a proof for a reader: the conditions, the value compared, and each factor's sign."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from symlearn.kernel.reading import Reader, Reading, joined
from symlearn.kernel.statements import Claim, Language
from symlearn.kernel.terms import ANY, TRUE, Signs, Term, member, negation, substitute, variable
from symlearn.kernel.theorems import Theorem
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.syntax import RELATIONS, SIGNS, Node, name, number
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.readback import Factor, Readback
from symlearn.prover.reporting.shown import Illustrated
from symlearn.prover.subject import Subject
from symlearn.records.steps import Branch, Sign
from symlearn.rules.environments import ENVIRONMENTS
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.polynomials import RingFull
from symlearn.search.cases.world import Budget, Stuck
from symlearn.search.patterns import Pattern
from symlearn.search.proofs import Hypotheses, Impossible

T = TypeVar("T")
MAX_BRANCHES = 24
SPARE_CASES = 200  # that the description of one case may open, inside its sums


class Quantity(NamedTuple):
    """What is shown of each case in which `when` holds."""

    name: str
    term: Term
    signs: Signs | None  # those that the claim gives it; None where its sign is of no interest
    when: Term
    ends: Mapping[str, Term]  # the payoffs that are at an end of their range


class Quantities(Language):
    """Reads parts of an obligation in the words, and with the variables, of its statement."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject.rules, tuple(subject.functions), subject.labels[0])

    def of(self, obligation: Obligation) -> Iterator[Quantity]:
        """The two sides' difference, or what a generated claim has to show."""
        claim, payoffs = obligation.tree, obligation.payoffs.split()
        assert claim is not None
        choices: list[dict[str, Term]] = [{}]
        if obligation.at_ends or ENVIRONMENTS[self.environments].ends_only:
            corners = itertools.product((self.low, self.high), repeat=len(payoffs))
            choices = [dict(zip(payoffs, corner, strict=True)) for corner in corners]
        for ends in choices:
            read = self._reader(obligation, ends).read
            applies = _holds(read(obligation.premise)) if obligation.premise else TRUE
            if isinstance(obligation, Illustrated):
                for shown in obligation.shown:
                    when, signs = joined("and", applies, _holds(read(shown.when))), ANY if shown.is_signed else None
                    yield Quantity(shown.name, read(shown.quantity).value, signs, when, ends)
            elif claim.op == "compare" and obligation.shows_claim:
                left, right = (read(side).value for side in claim.args)
                yield Quantity("", left - right, SIGNS[claim.value], applies, ends)

    def _reader(self, obligation: Obligation, ends: Mapping[str, Term]) -> Reader:
        assert obligation.tree is not None
        words = self._words(Claim(obligation.tree, in_rule_names=obligation.in_rule_names), set())
        if isinstance(obligation, Illustrated):  # its means are only shown, so they need no draws
            words["pi"] = lambda action: Reading(Term("apply", (action,), "pi"))
        kinds = {"#": obligation.actions, "payoff ": obligation.payoffs, "chance ": obligation.chances}
        values = {letter: variable(kind + letter) for kind, letters in kinds.items() for letter in letters.split()}
        for letter, value in {**values, **ends}.items():
            words[letter] = lambda value=value: Reading(value)
        return Reader(obligation.meanings, words, words["E()"])


def _holds(reading: Reading) -> Term:
    return joined("and", reading.defined, reading.value)


def described(
    subject: Subject, obligation: Obligation, theorem: Theorem, cases: Sequence[tuple[Case, Pattern]]
) -> tuple[Branch, ...]:
    """All the branches or none, since a reader would take some of them for all."""
    quantities, found = list(Quantities(subject).of(obligation)), dict[Branch, None]()
    for case, pattern in cases if quantities else ():
        siblings = [other.decisions for other, its_pattern in cases if its_pattern == pattern]
        try:
            description = Description(subject, obligation, theorem, _apart(case), pattern, _choices(case, siblings))
            found |= dict.fromkeys(description.branches(quantities))
        except (Split, Stuck, Impossible, RingFull):
            return ()
        if len(found) > MAX_BRANCHES:
            return ()
    return tuple(found)


def _choices(case: Case, siblings: Sequence[list[Term]]) -> list[Term]:
    """The decisions that could have gone the other way. Any other is a fact, whose opposite was shown impossible."""
    return [
        formula
        for place, formula in enumerate(case.decisions)
        if any(other[: place + 1] == [*case.decisions[:place], negation(formula)] for other in siblings)
    ]


def _apart(case: Case) -> Case:
    """A copy with a world of its own. Later proofs share the real one, and must not depend on what was described."""
    twin = case.copy()
    twin.ring = _with_own_tables(case.ring)
    twin.world = _with_own_tables(replace(case.world, ring=twin.ring, budget=Budget(SPARE_CASES, 0)))
    twin.world.loops = {key: outcomes.copy() for key, outcomes in case.world.loops.items()}
    twin.generics = {}
    return twin


def _with_own_tables(original: T) -> T:
    twin = copy.copy(original)
    vars(twin).update({key: value.copy() for key, value in vars(original).items() if type(value) in (list, dict, set)})
    return twin


class Description:
    """Of one case. Only the conditions that its proof used are shown, since the search skips the cases of the rest."""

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
        self.choices, self.facts_by = choices, "the solver" if theorem.by_solver else "algebra"
        self.actions = {letter: pattern.chosen[variable(f"#{letter}")] for letter in obligation.actions.split()}
        self.used: Hypotheses = case.truth(substitute(theorem.conclusion, pattern.chosen))[1].hypotheses

    def branches(self, quantities: Sequence[Quantity]) -> list[Branch]:
        values = [(each, self.case.value(self._here(each.term))) for each in quantities if self._applies(each)]
        self.used = self.used.union(*(value.hypotheses for _, value in values))
        read = self._readback()
        decisions = [read.condition(formula) for formula in self.choices if formula in self.used]
        branches = []
        for quantity, value in values:
            at_ends = [build.compare("==", self._letter(x), read.formula(end)) for x, end in quantity.ends.items()]
            conditions = (*self._coincidences(read), *at_ends, *decisions)
            branch = Branch(conditions, read.formula(value.ratio), "", name=quantity.name, size=self._size())
            if quantity.signs is not None:
                signs = self.case.ratio_signs(value.ratio).signs & quantity.signs
                factors = [self._sign(factor) for factor in read.factors(value.ratio)[1] if factor.signs in RELATIONS]
                branch = replace(branch, relation=RELATIONS.get(signs, ""), factors=tuple(factors))
            branches.append(branch)
        return branches

    def _here(self, term: Term) -> Term:
        return substitute(term, self.pattern.chosen)

    def _applies(self, quantity: Quantity) -> bool:
        try:
            return self.case.truth(self._here(quantity.when))[0]
        except Split:  # the proof did not need to know
            return False

    def _letter(self, letter: str) -> Node:
        """A claim's variable, marked with # where the rule has a name of its own that is spelt the same."""
        rule = self.subject.rule
        return name(f"#{letter}" if letter in rule.parameters or letter in rule.state else letter)

    def _readback(self) -> Readback:
        taken = {*self.obligation.variables, *self.subject.rule.parameters, *self.subject.rule.state, "n", "p"}
        names = {variable(f"payoff {x}"): self._letter(x) for x in self.obligation.payoffs.split()}
        for letter, action in self.actions.items():
            if action.op == "variable":
                names.setdefault(action, self._letter(letter))
        for action in self.pattern.named:
            if action.op == "variable" and action not in names:
                names[action] = name(fresh("ijklm", {*taken, *map(str, names.values())}))
        return Readback(self.case, names, taken, self.subject.functions)

    def _coincidences(self, read: Readback) -> Iterator[Node]:
        """Which of the claim's actions are labels or are one, and which differ."""
        named, own = self.pattern.named, list[Node]()
        labels = sum(action.op == "number" for action in named)
        for letter, action in self.actions.items():
            written, same = self._letter(letter), read.formula(action)
            if same != written:
                yield build.compare("==", written, same)
                continue
            if member(action, Term("actions", named[: named.index(action)])) in self.used:
                if labels:
                    yield build.compare(">", written, number(labels))
                yield from (build.compare("!=", earlier, written) for earlier in own)
            own.append(written)

    def _size(self) -> int | None:
        """Where the case is that of no actions but the named ones."""
        upper_bounds = (condition for condition in self.pattern.conditions if 1 not in condition.value)
        return len(self.pattern.named) if self.used.intersection(upper_bounds) else None

    def _sign(self, factor: Factor) -> Sign:
        by, own = "algebra", factor.poly.scaled(1 / factor.poly.lead)
        for formula in self.case.decisions:
            poly = self.case.ring.written.get(formula.args[0]) if formula.op == "sign" else None
            if poly is not None and poly.scaled(1 / poly.lead) is own and by != "assumption":
                by = "assumption" if formula in self.choices else self.facts_by
        return Sign(factor.node, RELATIONS[factor.signs], by)
