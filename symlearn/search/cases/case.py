"""One case of a proof: some assumptions, and all that has been worked out from them.

A case is asked for the `value` of a term and the `truth` of a formula, and is told to `learn` a fact. Where an
answer depends on something that it does not know, it raises `Split`. In a case that knows only that y > 0:

    case.truth(y² + y > 0)                       holds, with a proof
    case.value(max(x, y) / y)                    raises Split(y − x ≥ 0)
    case.assuming(y − x ≥ 0).value(the same)     1
    case.assuming(y − x < 0).value(the same)     x / y

Cases are linked in two ways. `assuming` makes a *child*, which is a copy with one more assumption. A loop makes
an *inner* case for its generic member, which starts empty, and passes to its `outer` case any question that does
not mention that member. So within Σₖ a σₖ, the sign of a is found once, outside the loop. A case and those around
it are called *levels*, and the level that answers a question is its *home*.

A comparison can be decided in two ways. *By value*, its term is worked out, which may split on every choice within
it. *By bounds*, the term's parts are bounded first: exp(x) + max(x, y)² is positive with no split on x ≥ y. The flag
`world.style.by_bounds` says whether bounds are tried, and holds for all the work below a call. `truth` leaves it as
it is. These methods set it, each for the length of its own call:

    `side_condition`      is the divisor not 0?        as it is; then on, if that would spare a split
    `branch_condition`    which branch is taken?       off
    `learn`               what does this fact add?     off

This file keeps the answers, and sends each question to its level. `evaluating`, `deciding` and `learning` find them.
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
    """The functions that a case calls, but cannot import, since they are themselves built on cases.

    There is one real set of them, `setting_up.METHODS`, which says which function each one is. They call the case
    back, so the two take turns. This is how 2 max(x, y) is worked out where x ≥ y:

        Case.value(2 max(x, y))            has no answer yet, so it asks `outcome`,
          Case.value(max(x, y))            which needs this factor. Here `outcome` asks `values["larger"]`,
            Case.signs_of(x − y)           which finds that x ≥ y, and unfolds the maximum to x
            Case.value(x)                  is an atom, so the value is 2 x
    """

    # The work behind `Case.value`, `Case.truth` and `Case.learn`.
    outcome: Callable[[Case, Term], Value | Outcome]  # one step towards the value of a term
    decide: Callable[[Case, Term], Truth]
    take_in: Callable[[Case, Term, Proof], None]  # learns a fact, or raises `Split`

    # From `search.terms`.
    values: Mapping[str, Callable[[Case, Term], Outcome]]  # for each kind of term that is not arithmetic
    quantifier: Callable[[Case, Term], Truth]  # decides an `all`
    simplified: Callable[[Case, Term], Unfolding | None]  # SymPy's form of a term

    # From `search.lemmas`. Each gives a proof of FALSE, or None.
    glance: Callable[[Case], Proof | None]  # a quick try to rule a case out
    glance_if_promising: Callable[[Case], Proof | None]  # the same, if the last decision is of a kind that may clash

    # From `search.bounding`.
    by_bounds: Callable[[Case, Term], Truth | None]  # the truth of a comparison, if bounds on its parts settle it
    bound: Callable[[Case, Term, Side], Bound | None]  # of any term, where `Case.bound` only looks up an atom's
    enclosure: Callable[[Case, Term], tuple[Fact, ...]]  # the bounds of a term, from those of its parts
    at_a_glance: Callable[[Case, Term], tuple[Fact, ...]]  # what its parts say of a term with no search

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
    """Adds terms and formulas to `Knowledge`, which is about the signs of polynomials.

    Within a loop, `element` is the generic member and `outer` is the case that the loop stands in. Else both are None.

    Only `value`, `truth`, `learn` and `assuming` are basic. Most other methods are short ways to use them:

        on `value`    `plain`, `reduced_value` and `signs_of` give it as a term, simplified, or as signs
        on `truth`    `proved` insists on it; `side_condition` and `branch_condition` choose the style and the split
        to unfold     `branch`, `congruent`, `unnamed_in` and `with_plain_arguments` prove a term equal to another

    `home`, `levels`, `bound` and `note` come from `SignTable`, and `ratio_signs` and `reduced` from `Knowledge`.
    """

    def __init__(self, world: World, methods: Methods, outer: Self | None = None, element: Term | None = None) -> None:
        super().__init__(world.ring, outer, element)
        self.world, self.methods = world, methods

        # Its place in the tree of cases.
        self.decisions: list[Term] = []  # the assumptions that splits made
        self.children: dict[Term, Self | Proof] = {}  # by one more assumption; a proof says that it cannot hold
        self.refutation: Proof | None = None  # a proof of FALSE, once the case has been closed

        # The answers so far.
        self.values: dict[Term, Value] = {}
        self.truths: dict[Term, Truth] = {}
        self.rewritten: set[Term] = set()  # choices that were not typed, but came from writing another plainly

        # Facts that are true, but of use only after a split.
        self.pending: list[Fact] = []
        self.blocked: dict[Term, tuple[Fact, ...]] = {}  # those of them that wait for the sign of a term

        # Sets and their members.
        self.universals: list[Fact] = []  # each `all` that is known
        self.existentials: list[Fact] = []  # each `any` that is known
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
        if child.refutation is not None:
            raise Impossible(child.refutation)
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
        if formula.op == "sign":
            case._learn_those_waiting_for(formula.args[0])
        return case

    def _learn_those_waiting_for(self, term: Term) -> None:
        """Tries again the pending facts that needed a split on the sign of this term."""
        for fact in self.blocked.pop(term, ()):
            if fact in self.pending:
                self.pending.remove(fact)
                self.learn(*fact)

    def assume(self, formula: Term) -> None:
        """Makes the formula a hypothesis of this very case."""
        self.assumed.add(formula)
        self.learn(formula, assumed(formula))

    # Terms

    def value(self, term: Term) -> Value:
        """The term as a rational function of atoms. Raises `Split` where that depends on what the case leaves open."""
        if self.outer is not None and self.element not in term.free:
            return self.outer.value(term)
        if term in self.values:
            return self.values[term]
        # A sum that is met again within its own unfolding may come out another way, since more may be known by then.
        # So it may come back once, and only a second return is taken for a circle.
        if term.op == "sum" and self.world.unfolding.count(term) > 1:
            raise Stuck("a sum is written through itself")

        # Arithmetic has a value at once. Any other term is an atom, or unfolds to a term that is nearer to atoms.
        outcome = self.methods.outcome(self, term)
        if isinstance(outcome, Value):
            self.values[term] = outcome
            return outcome
        # An atom unfolds too, if an assumed equation has been solved for it.
        unfolding = outcome if isinstance(outcome, Unfolding) else self.world.eliminated.get(term)
        if unfolding is None:
            self.values[term] = Value(Ratio(self.ring.variable(term), self.ring.one))
        else:
            self.world.unfolding.append(term)
            try:
                unfolded = self.value(unfolding.term)
            finally:
                self.world.unfolding.pop()
            self.values[term] = Value(unfolded.ratio, (unfolded,), equation=unfolding.proof)
        for fact in facts_of(outcome):  # only now, since they speak of the term itself
            self.learn(*fact)
        return self.values[term]

    def branch(self, term: Term, taken: Term, *why: Proof) -> Unfolding:
        """Unfolds a choice to the branch that it takes, for the reasons given."""
        return Unfolding(taken, logic(lambda: equal(term, taken), *why, law("branches", term)))

    def plain(self, term: Term) -> Term:
        """The term's value, written out as a term. So `(x + 1) * 2 - 2` and `x + x` give the same one."""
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
        """Unfolds a term by putting `new` for its part `old`. The template is the term with `HOLE` for that part.

        With the template exp(HOLE), exp(x + x) unfolds to exp(2 x). `equation` proves old = new, if the caller can.
        """
        before, after = (substitute(template, {HOLE: filling}) for filling in (old, new))
        equation = equation or self.proved(equal(old, new))
        why = equation, law("congruence", template, HOLE, old, new)
        return Unfolding(after, logic(lambda: equal(before, after), *why))

    def unnamed_in(self, template: Term, named: Term) -> Unfolding:
        """Unfolds a term by taking the mark off its part named(t), which stands where the template has `HOLE`."""
        bare = self.branch(named, named.args[0])
        return self.congruent(template, named, bare.term, bare.proof)

    def reduced_value(self, term: Term) -> Ratio:
        """The term's value, simplified by the equations that are known: x y is y² where x = y. It has no proof."""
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

    def side_condition(self, comparison: Term) -> Truth:
        """The truth of a condition that a term's value rests on, such as that a divisor is not 0.

        It is seldom false, so bounds are tried before a split is asked for. For 1 / (1 + max(x, y)²), they show that
        the divisor is not 0 whichever of x and y is the larger.
        """
        home = self.home(comparison.free)
        try:
            return home.truth(comparison)
        except Split:
            bounds_were_tried = self.world.style.by_bounds
            if bounds_were_tried or not is_intricate(comparison):  # a short rational function is only tried by value
                raise
            with self.world.in_style(by_bounds=True):
                return home.truth(comparison)

    def learnt_side_condition(self, comparison: Term) -> Truth:
        """Like `side_condition`, and the answer also goes into the table of signs.

        One that was found by value came from that table. One that was found by bounds did not, so without this the
        algebra that follows would not know that its divisor is not 0.
        """
        holds, proof = self.side_condition(comparison)
        may_be_by_bounds = is_intricate(comparison)
        if may_be_by_bounds:
            self.learn(comparison if holds else negation(comparison), proof)
        return Truth(holds, proof)

    def branch_condition(self, formula: Term) -> Truth:
        """The truth of a choice's condition.

        One that has a loop over the actions, such as "all means are equal", is split on as a whole. That makes two
        cases, where a split on each comparison within it would make many.
        """
        home = self.home(formula.free)
        # After a split on the whole, the answer is an assumption. To take it apart would raise that split again.
        if formula in home.assumed:
            return Truth(True, assumed(formula))
        if (opposite := negation(formula)) in home.assumed:
            return Truth(False, assumed(opposite))
        try:
            with self.world.in_style(by_bounds=False):
                return home.truth(formula)
        except Split:
            is_outside_all_loops, is_one_comparison = home.outer is None, formula.op == "sign"
            if is_outside_all_loops and not is_one_comparison and ACTIONS in parts_of(formula):
                raise Split(formula) from None  # in place of the split on one of its parts
            raise

    # Learning

    def learn(self, formula: Term, proof: Proof) -> None:
        """Takes in a true formula. Raises `Impossible` at a contradiction.

        It never splits. A fact that is of no use yet, such as "x > 0 or y > 0", is kept as pending.
        """
        # Within Σₖ, the fact a > 0 does not mention k, so it belongs outside the loop, where it outlasts this case.
        # But if it was proved from an assumption such as a σₖ > 0, it may be false outside, and so it stays here.
        if self.outer is not None and self.element not in formula.free and self.outer.has_assumed(proof):
            self.outer.learn(formula, proof)
            return
        try:
            with self.world.in_style(by_bounds=False):
                self.methods.take_in(self, formula, proof)
        except Split as split:
            self._keep_until_split(Fact(formula, proof), split.formula)
        except OutOfWork:  # a kind of `Stuck` that ends the search
            raise
        except Stuck:
            self.pending.append(Fact(formula, proof))

    def _keep_until_split(self, fact: Fact, question: Term) -> None:
        """Keeps a fact as pending. If it waits for the sign of a term, a child that assumes that sign learns it."""
        self.pending.append(fact)
        if question.op == "sign":
            term = question.args[0]
            self.blocked[term] = (*self.blocked.get(term, ()), fact)

    def every_member(self) -> list[tuple[Term, Membership]]:
        """The generic members and the witnesses of every level, each with its set."""
        return [pair for level in self.levels() for pair in level.members.items()]

    def every_universal(self) -> list[Fact]:
        """The universal facts of every level, but for those whose instances are being learnt.

        A loop inside one of those would otherwise ask for it again, without end.
        """
        facts = (fact for level in self.levels() for fact in level.universals)
        return [fact for fact in facts if fact.formula not in self.world.specialising]
