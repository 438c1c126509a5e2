"""One case of a proof. Terms and formulas are worked out in it, and a question that it leaves open splits it."""

from __future__ import annotations

import contextlib
import itertools
import math
from functools import reduce
from itertools import starmap
from typing import Self

from flint import fmpq_mpoly

from symlearn.core.deciding import POSITIVE, ZERO
from symlearn.kernel import facts, laws
from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import (
    ACTIONS,
    ANY,
    FALSE,
    TRUE,
    Signs,
    Term,
    compare,
    either,
    has_sign,
    instance,
    member,
    negation,
    number,
    substitute,
    variable,
)
from symlearn.language.syntax import SIGNS
from symlearn.search.cases.polynomials import MAX_TERMS, Poly, constant_of
from symlearn.search.cases.signs import (
    MIXED,
    Knowledge,
    Literal,
    Signed,
    concluded,
    constant,
    raised,
    supposing,
    times,
)
from symlearn.search.cases.values import Value
from symlearn.search.cases.world import Bound, Fact, Outcome, OutOfWork, Side, Stuck, Unfolding, World
from symlearn.search.parts import HIGH_POWER, has_total, is_intricate, parts_of
from symlearn.search.proofs import Impossible, Proof, algebra, assumed, contradiction, discharged, law, logic

NOT_ZERO = SIGNS["!="]
HOLE = variable("hole")


class Split(Exception):
    """The answer depends on whether a formula holds."""

    def __init__(self, formula: Term) -> None:
        self.formula = formula


class Case(Knowledge):
    """Within a loop, a case is about the loop's variable `element`, and `outer` is the case that the loop stands in."""

    def __init__(self, world: World, outer: Self | None = None, element: Term | None = None) -> None:
        super().__init__(world.ring, outer, element)
        self.world = world
        self.decisions: list[Term] = []  # the assumptions that splits made
        self.children: dict[Term, Self | Proof] = {}
        self.closed: Proof | None = None  # a proof of FALSE, once one is found
        self.values: dict[Term, Value] = {}
        self.enclosures: dict[tuple[Term, Side], Bound | None] = {}
        self.loosely_enclosed: set[tuple[Term, Side]] = set()  # those found where no tighter one was to be sought
        self.term_bounds: dict[tuple[Term, Side], Bound] = {}  # a sum is within this number times its count
        self.typed_signs: dict[tuple[Term, bool, bool], tuple[Signs, Proof]] = {}
        self.truths: dict[Term, tuple[bool, Proof]] = {}
        self.pending: list[Fact] = []  # true, but of use only after a split
        self.blocked: dict[Term, tuple[Fact, ...]] = {}  # those of them that wait for the sign of a term
        self.universals: list[Fact] = []
        self.existentials: list[Fact] = []  # that have no witness yet
        self.members: dict[Term, tuple[Term, Proof]] = {}  # the loop's variable and the witnesses, each with its set
        self.generics: dict[
            Term, tuple[Case, frozenset[Term]]
        ] = {}  # for each set: its generic member, and what it knows
        self.exponents: dict[Term, None] = {}  # each u whose exp(u), and each log, has been worked out
        self.sums: dict[Term, bool] = {}  # those that have been worked out, and whether the statement wrote each
        self.worked_out_with: dict[Term, int] = {}  # for each, how many universal facts were known then
        self.clauses: dict[Term, Fact | None] = {}  # lemmas, each as conditions on polynomials
        self.rewritten: set[Term] = set()  # choices that were not typed, but came from writing another plainly
        self.tried: set[object] = set()  # the lemmas that have been drawn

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
        twin.children, twin.typed_signs = {}, {}
        return twin

    def _child(self, formula: Term) -> Self:
        self.world.budget.open_case(self.ring.work)
        case = self.copy()
        case.decisions.append(formula)
        case.assume(formula)
        for fact in case.blocked.pop(formula.args[0], ()) if formula.op == "sign" else ():
            if fact in case.pending:
                case.pending.remove(fact)
                case.learn(*fact)
        return case

    def assume(self, formula: Term) -> None:
        self.assumed.add(formula)
        self.learn(formula, assumed(formula))

    # Terms

    def value(self, term: Term) -> Value:
        if self.outer is not None and self.element not in term.free:
            return self.outer.value(term)
        if term not in self.values:
            if term.op == "sum" and self.world.unfolding.count(term) > 1:
                raise Stuck("a sum is written through itself")
            outcome = self._outcome(term)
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
            for fact in outcome.facts if isinstance(outcome, Unfolding) else outcome:
                self.learn(*fact)
        return self.values[term]

    def _outcome(self, term: Term) -> Value | Outcome:
        if term.rational is not None:
            return Value(Ratio(self.ring.one * term.rational, self.ring.one))
        if self.world.style.simplifies and (unfolding := self.world.methods.simplified(self, term)) is not None:
            return unfolding
        match term.op:
            case "add" | "mul":
                parts = [self.value(arg) for arg in term.args]
                ratio = reduce(Ratio.plus if term.op == "add" else _checked_product, [part.ratio for part in parts])
                return self._with_low_powers_of_roots(term, Value(_within_limit(ratio), parts))
            case "power":
                return self._power(term)
            case "inverse":
                is_divisor, proof = self.learnt(has_sign(term.args[0], NOT_ZERO))
                if not is_divisor:
                    return self.branch(term, number(0), self.proved(equal(term.args[0], 0)))
                part = self.value(term.args[0])
                return Value(in_lowest_terms(part.ratio.bottom, part.ratio.top), (part,), divisor=proof)
            case "named":
                return () if self.world.leaves_whole(term) else self.branch(term, term.args[0])
            case "apply":
                return self.with_plain_arguments(term) or self._at_its_label(term)
            case "entry":
                return self._entry(term)
        return self.world.methods.values[term.op](self, term) if term.op in self.world.methods.values else ()

    def branch(self, term: Term, taken: Term, *why: Proof) -> Unfolding:
        return Unfolding(taken, logic(lambda: equal(term, taken), *why, law("branches", term)))

    def _power(self, term: Term) -> Value | Outcome:
        if (unfolding := self._power_of_a_root(term)) is not None:
            return unfolding
        part, power = self.value(term.args[0]), term.value
        if self.world.style.powers_by_exp and power > HIGH_POWER and self.truth(compare(term.args[0], ">", 0))[0]:
            return self.world.methods.values["power"](self, term)
        if math.comb(max(map(len, part.ratio)) + power - 1, power) > 100 * MAX_TERMS and power > 3:
            raise Stuck("its polynomials grow too large")
        value = Value(_within_limit(Ratio(part.ratio.top**power, part.ratio.bottom**power)), (part,))
        return self._with_low_powers_of_roots(term, value)

    def _power_of_a_root(self, term: Term) -> Unfolding | None:
        """(√u)² as u, before any work is spent on the root."""
        base = term.args[0]
        if base.op == "named" and not self.world.leaves_whole(base) and _without_first_power(base.args[0]).op == "root":
            return self.congruent(HOLE**term.value, base, *self.branch(base, base.args[0])[:2])
        if (root := _without_first_power(base)) is not base and root.op == "root":
            return Unfolding(root**term.value, algebra(equal(term, root**term.value), number(0), ()))
        if base.op != "root" or base.value != term.value:
            return None
        positive, why = self.on_the_side(compare(base.args[0], ">", 0))
        return (
            Unfolding(base.args[0], logic(equal(term, base.args[0]), why, law("root_of", base))) if positive else None
        )

    def _with_low_powers_of_roots(self, term: Term, value: Value) -> Value | Unfolding:
        """√u √u as u."""
        if term.op == "add" or not any(map(self.ring.has_a_whole_root, value.ratio)):
            return value

        def lowered(atom: Term, power: int) -> Term:
            whole, rest = divmod(power, atom.value) if atom.op == "root" else (0, power)
            return atom**rest * atom.args[0] ** whole if whole else atom**power

        def written(raw: fmpq_mpoly) -> Term:
            monomials = self.ring.monomials(raw)
            return Term("add", tuple(Term("mul", (number(c), *starmap(lowered, powers))) for c, powers in monomials))

        other = self.value(plain := written(value.ratio.top) / written(value.ratio.bottom))
        gap = Value(value.ratio.plus(Ratio(-other.ratio.top, other.ratio.bottom)), (value, other))
        signed = self.ratio_signs(gap.ratio)
        return Unfolding(plain, gap.shows(term - plain, ZERO, signed)) if signed.signs == ZERO else value

    def _at_its_label(self, entry: Term) -> tuple[Fact, ...]:
        """What is known of every action holds of one that is given by its label, named in this world or not."""
        facts = []
        for label in entry.args:
            if label.rational is None or label in self.world.named or ("label", label) in self.tried:
                continue
            with contextlib.suppress(Split):
                exists, membership = self.truth(member(label, ACTIONS))
                self.tried.add(("label", label))
                universals = [fact for fact in self.universals if exists and fact.formula.args[0] is ACTIONS]
                facts += [_instance_of(universal, label, membership) for universal in universals]
        return tuple(facts)

    def _entry(self, term: Term) -> Outcome:
        place, items = constant_of(self.value(term.args[0]).ratio), term.args[1].args
        if place is None or place.q != 1 or not 1 <= place <= len(items):
            return ()
        item, why = items[int(place) - 1], self.proved(equal(term.args[0], int(place)))
        return Unfolding(item, logic(lambda: equal(term, item), why, law("item", term, int(place))))

    def plain(self, term: Term) -> Term:
        """The one way to write the term's value."""
        return self.ring.ratio_term(self.value(term).ratio)

    def with_plain_arguments(self, term: Term, start: int = 0) -> Unfolding | None:
        for place, old in enumerate(term.args[start:], start):
            if old.op not in ("number", "variable") and (new := self.plain(old)) is not old:
                return self.congruent(
                    Term(term.op, (*term.args[:place], HOLE, *term.args[place + 1 :]), term.value), old, new
                )
        return None

    def congruent(self, template: Term, old: Term, new: Term, equation: Proof | None = None) -> Unfolding:
        """The template at `old` is the template at `new`, which has the same value."""
        before, after = (substitute(template, {HOLE: filling}) for filling in (old, new))
        why = equation or self.proved(equal(old, new)), law("congruence", template, HOLE, old, new)
        return Unfolding(after, logic(lambda: equal(before, after), *why))

    # Formulas

    def signs_of(self, term: Term) -> tuple[Signs, Proof]:
        """What can be told with no split on the sign itself."""
        value = self.value(term)
        signed = self.ratio_signs(value.ratio)
        return signed.signs, value.shows(term, signed.signs, signed)

    def proved(self, formula: Term, plainly: bool = False) -> Proof:
        """`plainly` takes a comparison by its value, whatever the style."""
        holds, proof = self._by_value(formula) if plainly else self.truth(formula)
        if not holds:
            raise Stuck("a step that it relies on could not be shown")
        return proof

    def truth(self, formula: Term) -> tuple[bool, Proof]:
        """Whether it holds, with a proof of it or of its negation. Raises `Split` where the case does not say."""
        if self.outer is not None and self.element not in formula.free:
            return self.outer.truth(formula)
        if formula not in self.truths:
            self.truths[formula] = self._truth(formula)
        return self.truths[formula]

    def on_the_side(self, comparison: Term) -> tuple[bool, Proof]:
        """The truth of a condition that a term's value rests on. It is seldom false, so bounds come before a split."""
        home = self.home(comparison.free)
        try:
            return home.truth(comparison)
        except Split:
            if self.world.style.by_bounds or not is_intricate(comparison):
                raise
            with self.world.in_style(by_bounds=True):
                return home.truth(comparison)

    def learnt(self, comparison: Term) -> tuple[bool, Proof]:
        """The same. Bounds may have given it, so the polynomials are told of it too."""
        holds, proof = self.on_the_side(comparison)
        if is_intricate(comparison):
            self.learn(comparison if holds else negation(comparison), proof)
        return holds, proof

    def condition(self, formula: Term) -> tuple[bool, Proof]:
        """Of a choice. One that speaks of every action makes two cases, and is looked into only if that is needed."""
        home = self.home(formula.free)
        for holds, stated in ((True, formula), (False, negation(formula))):
            if stated in home.assumed:
                return holds, assumed(stated)
        try:
            with self.world.in_style(by_bounds=False):
                return home.truth(formula)
        except Split:
            if home.outer is None and ACTIONS in parts_of(formula) and formula.op != "sign":
                raise Split(formula) from None
            raise

    def _either(self, formula: Term) -> tuple[bool, Proof]:
        """A part that is plainly true spares the split on an earlier one."""
        proofs, obstacle = [], None
        for part in formula.args:
            if obstacle is not None and has_total(part):  # a sum is best worked out once more is known
                continue
            try:
                holds, proof = self.truth(part) if part is formula.args[-1] else self._exception(part)
            except Split as split:
                obstacle = obstacle or split
                continue
            except Stuck as stuck:
                if obstacle is None or isinstance(stuck, OutOfWork):
                    raise
                continue
            if holds:
                return True, logic(formula, proof)
            proofs.append(proof)
        if obstacle is not None:
            raise obstacle
        return False, logic(lambda: negation(formula), *proofs)

    def _exception(self, part: Term) -> tuple[bool, Proof]:
        """Of "a divisor is 0, or …", where bounds may show that it is not."""
        if part.op != "sign" or part.value != ZERO:
            return self.truth(part)
        fails, proof = self.truth(negation(part))
        return not fails, proof

    def _by_value(self, formula: Term) -> tuple[bool, Proof]:
        term, value = formula.args[0], self.value(formula.args[0])
        signed = self.ratio_signs(value.ratio)
        if not (holds := signed.signs <= formula.value) and not signed.signs.isdisjoint(formula.value):
            raise self.split_on(value.ratio, formula.value)
        return holds, value.shows(term, formula.value if holds else ANY - formula.value, signed)

    def _truth(self, formula: Term) -> tuple[bool, Proof]:
        match formula.op:
            case "sign" if formula.args[0].rational is not None:
                holds = facts.sign_of(formula.args[0].rational) <= formula.value
                return holds, logic(lambda: formula if holds else negation(formula))
            case "sign":
                is_worth_bounds = self.world.style.by_bounds and formula.value != ZERO and is_intricate(formula)
                return (is_worth_bounds and self.world.methods.by_bounds(self, formula)) or self._by_value(formula)
            case "or":
                return self._either(formula)
            case "and":
                proofs = []
                for part in formula.args:
                    holds, proof = self.truth(part)
                    if not holds:
                        return False, logic(lambda: negation(formula), proof)
                    proofs.append(proof)
                return True, logic(formula, *proofs)
            case "not" | "any":
                holds, proof = self.truth(negation(formula))
                return not holds, proof
            case "all":
                return self.world.methods.quantifier(self, formula)
            case "whole":
                return self._whole(formula)
            case "definite":
                raise Stuck("a large matrix has unknowns")
        raise Split(formula)

    def _whole(self, formula: Term) -> tuple[bool, Proof]:
        (term,) = formula.args
        if term.rational is not None:
            return term.rational.q == 1, logic(formula if term.rational.q == 1 else negation(formula))
        if (plain := self.plain(term)) is not term:
            holds, proof = self.truth(Term("whole", (plain,)))
            template = Term("whole", (HOLE,)) if holds else negation(Term("whole", (HOLE,)))
            why = self.proved(equal(plain, term)), proof, law("congruence", template, HOLE, plain, term)
            return holds, logic(formula if holds else negation(formula), *why)
        if (reasons := self.why_whole(term)) is None:
            raise Split(formula)
        return True, logic(formula, *reasons)

    def why_whole(self, term: Term) -> list[Proof] | None:
        """Premises from which a polynomial is whole, and so is not between 0 and 1."""
        reasons = []
        for condition in map(negation, laws.whole_numbers(term).args[:-1]):
            part = condition.args[0]
            known = self._whole(condition) if part.rational is not None else self.home(part.free).truths.get(condition)
            if known is None or not known[0]:
                return None
            reasons.append(known[1])
        return [*reasons, law("whole_numbers", term)]

    def _open_factors(self, ratio: Ratio) -> tuple[Signed, list[tuple[Poly, int]]]:
        """The product of the factors whose sign is known, and the others, with negative powers below the bar."""
        known, rest = [constant(ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient())], []
        for poly, power in self.factors_of(ratio):
            if len((factor := raised(self.stated(poly), power)).signs) == 1:
                known.append(factor)
            else:
                rest.append((poly, power))
        return times(*known), rest

    def split_on(self, ratio: Ratio, wanted: Signs) -> Split:
        """On the sign of one factor: of the outermost loop, and the shortest."""
        known, rest = self._open_factors(ratio)
        rest.sort(key=lambda pair: (len(self.home(pair[0].free).levels()), len(pair[0].raw)))
        if wanted in (ZERO, NOT_ZERO):
            poly = next((poly for poly, _ in rest if 0 in self.stated(poly).signs), rest[0][0])
            return Split(has_sign(poly.term, NOT_ZERO))
        mixed = [(poly, power) for poly, power in rest if power % 2 and self.stated(poly).signs >= MIXED]
        if not mixed:
            return Split(has_sign(rest[0][0].term, NOT_ZERO))
        if len(mixed) > 1:
            return Split(has_sign(mixed[0][0].term, POSITIVE))
        others = (raised(self.stated(poly), power).signs - ZERO for poly, power in rest if poly is not mixed[0][0])
        return Split(has_sign(mixed[0][0].term, _allowed(reduce(facts.times, others, known.signs), 1, wanted)))

    def as_literal(self, formula: Term) -> tuple[tuple[Poly, Signs] | bool, Proof]:
        """The sign of one polynomial that a comparison implies, or its truth; and the proof of the implication."""
        term, wanted = formula.args[0], formula.value
        value = self.value(term)
        signed = self.ratio_signs(value.ratio)
        if signed.signs <= wanted:
            return True, logic(lambda: either(TRUE, negation(formula)))
        if signed.signs.isdisjoint(wanted):
            return False, logic(lambda: either(FALSE, negation(formula)), value.shows(term, signed.signs, signed))
        known, rest = self._open_factors(value.ratio)
        poly, power = rest[0]
        if len(rest) > 1 or power < 0:  # 1 / q is q / q², where the square is positive
            squares = [raised(self.stated(each), 2 * times_) for each, times_ in rest if times_ < 0]
            raw = math.prod((each.raw ** abs(times_) for each, times_ in rest), start=self.ring.one)
            known, poly, power = times(known, *squares), self.ring.poly(raw), 1
        if len(known.signs) > 1:
            raise Stuck("a divisor may be 0")
        allowed = _allowed(known.signs, power, wanted)
        opposite = has_sign(poly.term, ANY - allowed)
        otherwise = times(known, raised(supposing(poly, ANY - allowed), power))
        return (poly, allowed), discharged(value.shows(term, ANY - wanted, otherwise), opposite)

    # Learning

    def learn(self, formula: Term, proof: Proof) -> None:
        """Takes in a true formula, as far as that needs no split. Raises `Impossible` at a contradiction."""
        if self.outer is not None and self.element not in formula.free and self.outer.has_assumed(proof):
            self.outer.learn(formula, proof)
            return
        try:
            with self.world.in_style(by_bounds=False):
                self._learn(formula, proof)
        except (Split, Stuck) as obstacle:
            if isinstance(obstacle, OutOfWork):
                raise
            self.pending.append(fact := Fact(formula, proof))
            if isinstance(obstacle, Split) and obstacle.formula.op == "sign":
                term = obstacle.formula.args[0]
                self.blocked[term] = (*self.blocked.get(term, ()), fact)

    def _learn(self, formula: Term, proof: Proof) -> None:
        if formula.op == "and":
            for part in formula.args:
                self.learn(part, logic(part, proof))
        elif formula.op == "or":
            self._learn_either(formula, proof)
        elif formula.op == "sign" and (poly := self.ring.written.get(formula.args[0])) and self._is_own_value(poly):
            self.note(Literal(poly, formula.value, proof))
        elif formula.op == "sign":
            literal, implication = self.as_literal(formula)
            if literal is False:
                raise contradiction(proof, implication)
            if literal is not True:
                poly, signs = literal
                self.note(
                    product := Literal(poly, signs, logic(lambda: has_sign(poly.term, signs), proof, implication))
                )
                if 0 not in signs:
                    self._note_factors(product)
        elif formula.op == "any" and len(formula.args[0].args) < len(self.world.named):
            raise Split(formula)
        else:
            self._learn_atomic(formula, proof)

    def _note_factors(self, product: Literal) -> None:
        """No factor is 0 of a product that is not."""
        for factor, _ in self.ring.factors(product.poly.raw):
            if 0 in self.stated(factor).signs:
                vanishes, rest = has_sign(factor.term, ZERO), self.unsigned(product.poly.raw / factor.raw)
                if_so = concluded(product.poly, times(supposing(factor, ZERO), rest))
                self.note(
                    Literal(factor, NOT_ZERO, logic(negation(vanishes), product.proof, discharged(if_so, vanishes)))
                )

    def _is_own_value(self, poly: Poly) -> bool:
        """Whether each atom stands for itself here, as it does in the formula of a split."""
        values = (self.home(atom.free).values.get(atom) for atom in poly.atoms)
        return all(value is not None and value.equation is None for value in values)

    def _learn_either(self, formula: Term, proof: Proof) -> None:
        possible, reasons = [], []
        for part in formula.args:
            try:
                holds, why = self.truth(part)
            except Split:
                possible.append(part)
                if len(possible) > 1:
                    raise
                continue
            if holds:
                return
            reasons.append(why)
        if not possible:
            raise contradiction(*reasons, proof)
        self.learn(possible[0], logic(possible[0], *reasons, proof))

    def _learn_atomic(self, formula: Term, proof: Proof) -> None:
        holds = formula.op not in ("not", "any")
        positive = formula if holds else negation(formula)
        if (known := self.truths.get(positive)) and known[0] != holds:
            raise contradiction(known[1], proof)
        self.truths[positive] = holds, proof
        if formula.op == "any" and Fact(formula, proof) not in self.existentials:
            self.existentials.append(Fact(formula, proof))
        if formula.op == "all" and all(formula is not other for other, _ in self.universals):
            self.universals.append(Fact(formula, proof))
            among = formula.args[0]
            for action in self.world.named[len(among.args) :] if among.op == "actions" else ():
                self.specialise(Fact(formula, proof), action, self.proved(member(action, among)))
            for element, (own, why) in [pair for level in self.levels() for pair in level.members.items()]:
                if is_subset(own, among):
                    self.specialise(Fact(formula, proof), element, why)

    def specialise(self, universal: Fact, element: Term, membership: Proof) -> None:
        self.world.specialising.append(universal.formula)
        try:
            self.learn(*_instance_of(universal, element, membership))
        finally:
            self.world.specialising.pop()

    def every_universal(self) -> list[Fact]:
        """But for those being learnt: a loop inside one would otherwise ask for it again, without end."""
        facts = (fact for level in self.levels() for fact in level.universals)
        return [fact for fact in facts if fact.formula not in self.world.specialising]

    def learn_membership(self, formula: Term, proof: Proof) -> None:
        before = len(self.literals)
        self.learn(formula, proof)
        self._learn_past_the_labels(formula)
        self.labels += self.literals[before:]
        del self.literals[before:]

    def _learn_past_the_labels(self, membership: Term) -> None:
        """An action that is neither 1 nor 2 is at least 3, and so on."""
        if membership.op != "and":
            return
        action = membership.args[0].args[0].args[0]
        for label in itertools.count(1):
            if compare(action, "!=", label) not in membership.args or not (whole := self.why_whole(action - label)):
                return
            gap = either(compare(action - label, "<=", 0), compare(action - label, ">=", 1))
            self.learn(gap, logic(gap, *whole))

    def introduce(self, element: Term, among: Term, membership: Proof) -> None:
        """A member of a set, with all that is known of every member."""
        self.members[element] = among, membership
        self.learn_membership(member(element, among), membership)
        for universal in self.every_universal():
            if is_subset(among, universal.formula.args[0]):
                self.specialise(universal, element, membership)

    def without_zeros(self, term: Term) -> Ratio:
        """The term's value, simplified by the equations that are known."""
        top, bottom = self.value(term).ratio
        return in_lowest_terms(self.reduced(top)[0], bottom)


def _without_first_power(term: Term) -> Term:
    """The kernel reads √t as the first power of a root."""
    return term.args[0] if term.op == "power" and term.value == 1 else term


def _instance_of(universal: Fact, element: Term, membership: Proof) -> Fact:
    there = instance(universal.formula, element)
    return Fact(there, logic(there, universal.proof, membership, law("specialise", universal.formula, element)))


def is_subset(among: Term, larger: Term) -> bool:
    return among is larger or (among.op == larger.op == "actions" and set(larger.args) <= set(among.args))


def _allowed(known: Signs, power: int, wanted: Signs) -> Signs:
    """The signs of a factor with which a product has a sign that is wanted."""
    return frozenset(s for s in ANY if facts.times(known, facts.raised(frozenset({s}), abs(power))) <= wanted)


def _checked_product(first: Ratio, second: Ratio) -> Ratio:
    return _within_limit(first.times(second))


def _within_limit(ratio: Ratio) -> Ratio:
    if len(ratio.top) > MAX_TERMS or len(ratio.bottom) > MAX_TERMS:
        raise Stuck("its polynomials grow too large")
    return ratio
