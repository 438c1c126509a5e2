"""A quick proof of a `confirming.equality`, for a formula that differs from the quantity in form at most.

The claim for a quantity t and a formula u is "if t == t, then t == u". Its premise is a way to say that t is defined.
The kernel states it as

    if  [the actions differ], [t is defined], t = t,  then  [t is defined], [u is defined], t = u.

Where it reads u as the very term t, the last conclusion is the last premise. Then only logic is needed, however many
branches the rule has. A search is made just for those conditions on u that are not among the premises.

Nothing here is trusted: the kernel checks each step, and the ledger checks that the theorem is the one asked for.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symlearn.derivation.kernel_reading import as_implication
from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import Term, both, compare, implies
from symlearn.kernel.theorems import Theorem, by_logic
from symlearn.prover.ledger import Entry
from symlearn.prover.obligation import Obligation
from symlearn.prover.sizes import claimed_sizes
from symlearn.prover.strategy import Prover
from symlearn.records.results import Step
from symlearn.search.budget import Stuck
from symlearn.search.cases.world import Style
from symlearn.search.patterns import Search
from symlearn.search.tries import Plan


def is_proved_by_syntax(prover: Prover, equality: Obligation, may_regroup: bool = False) -> bool:
    """Whether an equality is proved because the kernel reads its two sides as one term.

    With `may_regroup`, the sides may differ by algebra outside their opaque parts (see `opaque_parts`). The search
    takes each such part for an unknown, so it still meets none of the rule's branches.
    """
    if prover.ledger.steps(equality):
        return True
    sizes = claimed_sizes(prover.subject)
    statement = prover.ledger.statement(equality, sizes.least, sizes.most)
    try:
        theorem = _Shortcut(prover, statement, may_regroup).theorem()
    except Stuck:
        return False
    return prover.ledger.record(equality, Entry(sizes.least, sizes.most, theorem, Step(equality.title)))


@dataclass(frozen=True)
class _Shortcut:
    """The proof of one equality. Its methods raise `Stuck` where syntax does not settle it."""

    prover: Prover
    statement: Statement
    may_regroup: bool

    def theorem(self) -> Theorem:
        """A statement has one goal or, where payoffs are binary, one for each choice of them."""
        proofs = [by_logic(goal, self._lemmas_for(goal)) for goal in self.statement.goal.args]
        return by_logic(self.statement.goal, tuple(proofs))

    def _lemmas_for(self, goal: Term) -> tuple[Theorem, ...]:
        """Theorems from which a goal follows by logic. They give the conclusions that are not premises already."""
        premises, conclusions = as_implication(goal)
        if not premises or not conclusions:
            raise Stuck("the goal has been simplified to another shape")
        *conditions, equation = conclusions
        lemmas = []
        if equation not in premises:
            if not self.may_regroup:
                raise Stuck("the sides are different terms")
            lemmas.append(self._lemma(self._differences_among(premises), [equation]))
        missing = [condition for condition in conditions if condition not in premises]
        if missing:
            lemmas.append(self._lemma(premises[:-1], missing))  # the last premise, t = t, would only make work
        return tuple(lemmas)

    def _differences_among(self, premises: Sequence[Term]) -> list[Term]:
        """The premises like i ≠ j, which are all that regrouping needs."""
        differences = [compare(a, "!=", b) for a, b in itertools.combinations(self.statement.actions, 2)]
        return [difference for difference in differences if difference in premises]

    def _lemma(self, given: Sequence[Term], wanted: Sequence[Term]) -> Theorem:
        """Searches for a proof that some formulas imply others, within the statement's scope."""
        lemma = replace(self.statement, goal=implies(given, both(*wanted)))
        # An opaque part has the mark that the kernel puts on an update of the state, so this style leaves it whole.
        style = Style(updates_whole=self.may_regroup)
        return Search(lemma, Plan(style=style), self.prover.worlds, self.prover.budget()).theorem()
