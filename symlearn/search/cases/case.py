"""One case of a proof: some assumptions, and all that has been worked out from them.

A case is asked for the `value` of a term and the `truth` of a formula, and is told to `learn` a fact. Where an
answer depends on something that it does not know, it raises `Split`. This file keeps the answers, and sends each
question to the loop that it belongs to. `evaluating`, `deciding` and `learning` find the answers.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ACTIONS, Term, negation, substitute
from symlearn.search.budget import Budget, OutOfWork, Stuck
from symlearn.search.cases.findings import Bound, Fact, KnownSigns, Outcome, Side, Truth, Unfolding, facts_of
from symlearn.search.cases.knowledge import Knowledge
from symlearn.search.cases.notes import BoundNotes, LemmaNotes
from symlearn.search.cases.values import Value
from symlearn.search.cases.world import World
from symlearn.search.names import HOLE
from symlearn.search.parts import is_intricate, parts_of
from symlearn.search.proofs import Impossible, Proof, assumed, law, logic


class Split(Exception):
    """The answer depends on whether a formula holds."""

    def __init__(self, formula: Term) -> None:
        self.formula = formula


@dataclass(frozen=True)
class Methods:
    """What a case calls on that is itself built on cases. `setting_up` supplies it, so that imports point one way."""

    outcome: Callable[[Case, Term], Value | Outcome]  # one step towards the value of a term
    decide: Callable[[Case, Term], Truth]
    take_in: Callable[[Case, Term, Proof], None]  # learns a fact, or raises `Split`
    values: Mapping[str, Callable[[Case, Term], Outcome]]  # for each kind of term that is not arithmetic
    quantifier: Callable[[Case, Term], Truth]
    glance: Callable[[Case], Proof | None]  # a quick try to rule a case out
    glance_if_promising: Callable[[Case], Proof | None]
    by_bounds: Callable[[Case, Term], Truth | None]
    bound: Callable[[Case, Term, Side], Bound | None]
    enclosure: Callable[[Case, Term], tuple[Fact, ...]]  # the bounds of a term, from those of its parts
    at_a_glance: Callable[[Case, Term], tuple[Fact, ...]]  # what its parts say of a term with no search
    simplified: Callable[[Case, Term], Unfolding | None]
    scratch: Callable[[Budget], Case]  # a case that assumes nothing


class Membership(NamedTuple):
    """A set, and the proof that some element is in it."""

    among: Term
    proof: Proof


class GenericMember(NamedTuple):
    """The case of a set's generic member, kept for the next loop over that set."""

    case: Case
    universals: frozenset[Term]  # those that it has been told


class Case(Knowledge):
    """Within a loop, a case is about the loop's variable `element`, and `outer` is the case that the loop stands in."""

    def __init__(self, world: World, methods: Methods, outer: Self | None = None, element: Term | None = None) -> None:
        super().__init__(world.ring, outer, element)
        self.world, self.methods = world, methods

        # Its place in the tree of cases.
        self.decisions: list[Term] = []  # the assumptions that splits made
        self.children: dict[Term, Self | Proof] = {}  # by one more assumption; a proof says that it cannot hold
        self.closed: Proof | None = None  # a proof of FALSE, once one is found

        # The answers so far.
        self.values: dict[Term, Value] = {}
        self.truths: dict[Term, Truth] = {}
        self.rewritten: set[Term] = set()  # choices that were not typed, but came from writing another plainly

        # Facts that are true, but of use only after a split.
        self.pending: list[Fact] = []
        self.blocked: dict[Term, tuple[Fact, ...]] = {}  # those of them that wait for the sign of a term

        # Sets and their members.
        self.universals: list[Fact] = []
        self.existentials: list[Fact] = []
        self.members: dict[Term, Membership] = {}  # the loop's variable and the witnesses
        self.specialised_labels: set[Term] = set()  # labels, not named, that the universals have been applied to
        self.generics: dict[Term, GenericMember] = {}  # by the set

        self.bound_notes, self.lemma_notes = BoundNotes(), LemmaNotes()

    def assuming(self, formula: Term) -> Self:
        """The case in which the formula holds too. Raises `Impossible` where it is known not to occur.

        It is kept, so that another goal finds there what this one has worked out.
        """
        if formula not in self.children:
            try:
                self.children[formula] = self._child(formula)
            except Impossible as impossible:
                self.children[formula] = impossible.proof
        child = self.children[formula]
        if isinstance(child, Proof):
            raise Impossible(child)
        if child.closed is not None:
            raise Impossible(child.closed)
        return child

    def copy(self) -> Self:
        twin = super().copy()
        twin.children = {}
        twin.bound_notes, twin.lemma_notes = self.bound_notes.copy(), self.lemma_notes.copy()
        return twin

    def _child(self, formula: Term) -> Self:
        self.world.budget.open_case(self.ring.work)
        case = self.copy()
        case.decisions.append(formula)
        case.assume(formula)
        unblocked = case.blocked.pop(formula.args[0], ()) if formula.op == "sign" else ()
        for fact in unblocked:
            if fact in case.pending:
                case.pending.remove(fact)
                case.learn(*fact)
        return case

    def assume(self, formula: Term) -> None:
        self.assumed.add(formula)
        self.learn(formula, assumed(formula))

    # Terms

    def value(self, term: Term) -> Value:
        """The term as a rational function of atoms. Raises `Split` where that depends on what the case leaves open."""
        if self.outer is not None and self.element not in term.free:
            return self.outer.value(term)
        if term in self.values:
            return self.values[term]
        if term.op == "sum" and self.world.unfolding.count(term) > 1:
            raise Stuck("a sum is written through itself")
        outcome = self.methods.outcome(self, term)
        if isinstance(outcome, Value):
            self.values[term] = outcome
            return outcome
        unfolding = outcome if isinstance(outcome, Unfolding) else self.world.eliminated.get(term)
        if unfolding is None:
            self.values[term] = Value(Ratio(self.ring.variable(term), self.ring.one))
        else:
            self.world.unfolding.append(term)
            try:
                inner = self.value(unfolding.term)
            finally:
                self.world.unfolding.pop()
            self.values[term] = Value(inner.ratio, (inner,), equation=unfolding.proof)
        for fact in facts_of(outcome):  # only now, since they speak of the term itself
            self.learn(*fact)
        return self.values[term]

    def branch(self, term: Term, taken: Term, *why: Proof) -> Unfolding:
        """Unfolds a choice to the branch that it takes, for the reasons given."""
        return Unfolding(taken, logic(lambda: equal(term, taken), *why, law("branches", term)))

    def plain(self, term: Term) -> Term:
        """The one way to write the term's value."""
        return self.ring.ratio_term(self.value(term).ratio)

    def with_plain_arguments(self, term: Term, start: int = 0) -> Unfolding | None:
        """Rewrites the first argument, from `start` on, that is not plain. So c[i + 0] and c[i] become one atom."""
        for place, old in enumerate(term.args[start:], start):
            if old.op in ("number", "variable"):
                continue
            new = self.plain(old)
            if new is not old:
                template = Term(term.op, (*term.args[:place], HOLE, *term.args[place + 1 :]), term.value)
                return self.congruent(template, old, new)
        return None

    def congruent(self, template: Term, old: Term, new: Term, equation: Proof | None = None) -> Unfolding:
        """The template at `old` is the template at `new`, which has the same value."""
        before, after = (substitute(template, {HOLE: filling}) for filling in (old, new))
        why = equation or self.proved(equal(old, new)), law("congruence", template, HOLE, old, new)
        return Unfolding(after, logic(lambda: equal(before, after), *why))

    def unnamed_in(self, template: Term, named: Term) -> Unfolding:
        """The template at a term that is marked as `named` is the template at the term without its mark."""
        bare = self.branch(named, named.args[0])
        return self.congruent(template, named, bare.term, bare.proof)

    def without_zeros(self, term: Term) -> Ratio:
        """The term's value, simplified by the equations that are known."""
        top, bottom = self.value(term).ratio
        reduced, _ = self.reduced(top)
        return in_lowest_terms(reduced, bottom)

    # Formulas

    def signs_of(self, term: Term) -> KnownSigns:
        """The signs that a term may have, as far as they can be told with no split on the sign itself."""
        value = self.value(term)
        signed = self.ratio_signs(value.ratio)
        return KnownSigns(signed.signs, value.shows(term, signed.signs, signed))

    def proved(self, formula: Term) -> Proof:
        """The proof of a formula that a step needs. Raises `Stuck` if it is false here."""
        return self.truth(formula).required()

    def truth(self, formula: Term) -> Truth:
        """Whether it holds, with a proof of it or of its negation. Raises `Split` where the case does not say."""
        if self.outer is not None and self.element not in formula.free:
            return self.outer.truth(formula)
        if formula not in self.truths:
            self.truths[formula] = self.methods.decide(self, formula)
        return self.truths[formula]

    def on_the_side(self, comparison: Term) -> Truth:
        """The truth of a condition that a term's value rests on. It is seldom false, so bounds come before a split."""
        home = self.home(comparison.free)
        try:
            return home.truth(comparison)
        except Split:
            if self.world.style.by_bounds or not is_intricate(comparison):
                raise
            with self.world.in_style(by_bounds=True):
                return home.truth(comparison)

    def learnt(self, comparison: Term) -> Truth:
        """Like `on_the_side`. Bounds may have given the answer, so the table of signs is told of it too."""
        holds, proof = self.on_the_side(comparison)
        if is_intricate(comparison):
            self.learn(comparison if holds else negation(comparison), proof)
        return Truth(holds, proof)

    def condition(self, formula: Term) -> Truth:
        """The truth of a choice's condition.

        One that speaks of every action makes just two cases, and is looked into only if that is needed.
        """
        home = self.home(formula.free)
        for holds, stated in ((True, formula), (False, negation(formula))):
            if stated in home.assumed:
                return Truth(holds, assumed(stated))
        try:
            with self.world.in_style(by_bounds=False):
                return home.truth(formula)
        except Split:
            if home.outer is None and ACTIONS in parts_of(formula) and formula.op != "sign":
                raise Split(formula) from None
            raise

    # Learning

    def learn(self, formula: Term, proof: Proof) -> None:
        """Takes in a true formula, as far as that needs no split. Raises `Impossible` at a contradiction."""
        if self.outer is not None and self.element not in formula.free and self.outer.has_assumed(proof):
            self.outer.learn(formula, proof)
            return
        try:
            with self.world.in_style(by_bounds=False):
                self.methods.take_in(self, formula, proof)
        except (Split, Stuck) as obstacle:
            if isinstance(obstacle, OutOfWork):
                raise
            fact = Fact(formula, proof)
            self.pending.append(fact)
            if isinstance(obstacle, Split) and obstacle.formula.op == "sign":
                term = obstacle.formula.args[0]
                self.blocked[term] = (*self.blocked.get(term, ()), fact)

    def every_member(self) -> list[tuple[Term, Membership]]:
        """The members that are known at any level."""
        return [pair for level in self.levels() for pair in level.members.items()]

    def every_universal(self) -> list[Fact]:
        """The universal facts of every level, but for those whose instances are being learnt.

        A loop inside one of those would otherwise ask for it again, without end.
        """
        facts = (fact for level in self.levels() for fact in level.universals)
        return [fact for fact in facts if fact.formula not in self.world.specialising]
