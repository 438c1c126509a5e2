"""Proofs that have yet to be checked. The kernel sees a step only if it is used, and most are not.

Each function here stands for a rule of `kernel.theorems`, or for a few. It works out the hypotheses at once,
since the search needs them, and puts off the rest until `Proof.theorem` is called. A `Proof` does not hold its
conclusion, so whatever has one keeps the formula beside it.

Most steps are one of two. With proofs `first` of a ≥ b and `second` of b > c:

    logic(both(compare(a, ">=", b), compare(b, ">", c)), first, second)
    algebra(compare(a, ">", c), (a - b) + (b - c), [first, second])

In `algebra`, the expression multiplies out to the goal's term, a − c. Its parts, often called *gaps*, are the terms
of the premises, so its sign is evident. The kernel matches them as they are written: a premise t ≥ 0 is about the
term `t - 0`, which is why such differences appear. Premises are often called `why`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from symlearn.kernel import terms, theorems
from symlearn.kernel.terms import FALSE, Term, negation
from symlearn.kernel.theorems import Theorem

Hypotheses = frozenset[Term]
Goal = Term | Callable[[], Term]  # a long formula is written out only if the step is used
NOTHING: Hypotheses = frozenset()


class Proof:
    """The hypotheses of a theorem, and the way to have the kernel make it."""

    __slots__ = ("_make", "_theorem", "hypotheses")

    def __init__(self, hypotheses: Hypotheses, make: Callable[[], Theorem]) -> None:
        self.hypotheses, self._make = hypotheses, make
        self._theorem: Theorem | None = None

    def theorem(self) -> Theorem:
        if self._theorem is None:
            self._theorem = self._make()
        return self._theorem


class Impossible(Exception):
    """The facts of a case contradict each other. The proof is of FALSE."""

    def __init__(self, proof: Proof) -> None:
        self.proof = proof


def hypotheses_of(proofs: Iterable[Proof]) -> Hypotheses:
    found = NOTHING
    for proof in proofs:
        more = proof.hypotheses
        if not more <= found:  # a new set is made only if there is no way round it
            found = found | more if found else more
    return found


def checked(proofs: Iterable[Proof]) -> tuple[Theorem, ...]:
    """Has the kernel check the proofs, and gives their distinct theorems."""
    return tuple(dict.fromkeys([proof.theorem() for proof in proofs]))


def written(goal: Goal) -> Term:
    return goal if isinstance(goal, Term) else goal()


def assumed(formula: Term) -> Proof:
    return Proof(frozenset({formula}), lambda: theorems.assume(formula))


def law(name: str, *arguments: object) -> Proof:
    """An instance of the law that has this name in `kernel.laws`."""
    return Proof(NOTHING, lambda: theorems.by_law(name, arguments))


def logic(goal: Goal, *premises: Proof) -> Proof:
    """The goal follows from the premises by logic. They are used in order, so a law's conditions go before it."""

    def make() -> Theorem:
        known, formula = checked(premises), written(goal)
        return known[0] if len(known) == 1 and known[0].conclusion is formula else theorems.by_logic(formula, known)

    return Proof(hypotheses_of(premises), make)


def algebra(goal: Goal, expression: Goal, premises: Sequence[Proof]) -> Proof:
    """The goal's term is identically the expression, whose sign follows from the premises."""
    return Proof(
        hypotheses_of(premises), lambda: theorems.by_algebra(written(goal), written(expression), checked(premises), ())
    )


def computed(formula: Term, size: int = 0) -> Proof:
    """A formula with no unknowns is true by exact arithmetic."""
    return Proof(NOTHING, lambda: theorems.by_computing(formula, size))


def discharged(proof: Proof, *hypotheses: Term) -> Proof:
    """The proof that the hypotheses imply the conclusion."""
    return Proof(proof.hypotheses - {*hypotheses}, lambda: theorems.discharge(proof.theorem(), hypotheses))


def by_cases(goal: Term, formula: Term, if_true: Proof, if_false: Callable[[], Proof]) -> Proof:
    """Proves the goal both where the formula holds and where it does not.

    A case whose proof does not use its condition serves for both, and the other is never looked at.
    """
    if formula not in if_true.hypotheses:
        return if_true
    opposite, second = negation(formula), if_false()
    if opposite not in second.hypotheses:
        return second
    return logic(goal, discharged(if_true, formula), discharged(second, opposite))


def cut(goal: Term, proof: Proof, hypothesis: Term, reason: Proof) -> Proof:
    """The proof of the goal without one of its hypotheses, which `reason` proves."""
    return logic(goal, reason, discharged(proof, hypothesis)) if hypothesis in proof.hypotheses else proof


def substituted(proof: Proof, values: Mapping[Term, Term]) -> Proof:
    """The proof with terms in place of some variables, in its hypotheses too."""
    hypotheses = frozenset(terms.substitute(hypothesis, values) for hypothesis in proof.hypotheses)
    return Proof(hypotheses, lambda: theorems.substitute(proof.theorem(), tuple(values.items())))


def generalised(proof: Proof, element: Term, among: Term) -> Proof:
    """What is proved of a generic member holds of all."""
    hypotheses = proof.hypotheses - {terms.member(element, among)}
    return Proof(hypotheses, lambda: theorems.generalise(proof.theorem(), element, among))


def added_up(proof: Proof, element: Term, among: Term) -> Proof:
    """What is proved of a generic member's term holds of the sum."""
    hypotheses = proof.hypotheses - {terms.member(element, among)}
    return Proof(hypotheses, lambda: theorems.add_up(proof.theorem(), element, among))


def contradiction(*premises: Proof) -> Impossible:
    """The exception to raise where the premises contradict each other by logic."""
    return Impossible(logic(FALSE, *premises))
