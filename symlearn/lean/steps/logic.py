"""Retraces `kernel.facts`: what plainly follows from some true formulas, each time with its Lean proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from symlearn.kernel.facts import sign_of
from symlearn.kernel.terms import ANY, Signs, Term, negation, number
from symlearn.lean.script import applied, nested
from symlearn.lean.spelling import Spelling, integer, signs

# A proof is written only if it is used, since writing one defines the terms in it.
Proof = Callable[[], str]
Folding = Callable[[Term], str]  # proves that plain arithmetic on numbers equals its value


class Signed(NamedTuple):
    """That some term has one of these signs."""

    signs: Signs
    proof: Proof


def ready(text: str) -> Proof:
    """A proof that is written already."""
    return lambda: text


def conjunct(proof: str, place: int) -> str:
    """One part of an `and` that holds, from 0."""
    for _ in range(place):
        proof = applied("Holds.right", proof)
    return applied("Holds.left", proof)


def _part_of(proof: Proof, place: int) -> str:
    return conjunct(proof(), place)


def conjunction(proofs: Iterable[str]) -> str:
    return nested("Holds.and", list(proofs), "Holds.top")


def by_clash(formula: str, proof: str, denial: str) -> str:
    """Refutes an `and`. The proofs of a formula and of its negation may use that `and`, under the name `all`."""
    return f"(denied fun all => {applied('clash', formula, proof, denial)})"


def weakened(known: Signed, wanted: Signs) -> str:
    return known.proof() if known.signs == wanted else applied("Holds.weaken", known.proof(), signs(wanted), "rfl")


def met(first: Signed, second: Signed) -> Signed:
    """What two facts about the sign of one term say together."""
    if first.signs <= second.signs:
        return first
    if second.signs <= first.signs:
        return second
    both = first.signs & second.signs
    return Signed(both, lambda: applied("sign_meet", signs(both), first.proof(), second.proof(), "rfl"))


def sign_of_rational(term: Term, folded: Folding) -> Signed:
    def proof() -> str:
        top, bottom = number(term.rational).value
        of_value = applied("sign_num K", integer(top), str(bottom), "rfl")
        exact = applied("Holds.weaken", of_value, signs(sign_of(term.rational)), "rfl")
        return exact if term.op == "number" else applied("sign_of_eq", folded(term), exact)

    return Signed(sign_of(term.rational), proof)


class Evidence:
    """As `Facts`. It must find all that `Facts` does, so it takes the same steps in the same order."""

    def __init__(self, spelling: Spelling, folded: Folding, proved: Iterable[tuple[Term, str]]) -> None:
        self.spelling, self.folded = spelling, folded
        self.denials: dict[Term, Proof] = {}  # of a false formula, the proof of its negation
        self.signs: dict[Term, Signed] = {}
        self.contradiction: Proof | None = None
        for formula, text in proved:
            self._add(formula, ready(text))

    def note_clash(self, formula: Term, proof: Proof) -> None:
        """Keeps the contradiction, if a formula that is proved is also refuted."""
        if self.contradiction is None and (denial := self._denial(formula)):
            self.contradiction = lambda: applied("clash", self.spelling.formula(formula), proof(), denial())

    def stated(self, term: Term) -> Signed:
        if term.rational is not None:
            return sign_of_rational(term, self.folded)
        return self.signs.get(term) or Signed(ANY, lambda: applied("any_sign", self.spelling.number(term)))

    def _add(self, formula: Term, proof: Proof) -> None:
        self.note_clash(formula, proof)
        if formula.op == "sign":
            self.signs[formula.args[0]] = met(Signed(formula.value, proof), self.stated(formula.args[0]))
            return
        self.denials.setdefault(negation(formula), proof)
        if formula.op == "and":
            for place, part in enumerate(formula.args):
                self._add(part, self._typed(part, partial(_part_of, proof, place)))
        elif formula.op == "or":
            self._add_the_only_way(formula, proof)

    def _add_the_only_way(self, formula: Term, proof: Proof) -> None:
        """Where all parts of an `or` but one are refuted, that one holds."""
        denials = [self._denial(part) for part in formula.args]
        if denials.count(None) != 1:
            return
        place = denials.index(None)

        def remaining() -> str:
            text = proof()
            for denial in filter(None, denials[:place]):
                text = applied("Holds.past", text, denial())
            return applied("Holds.before", text, conjunction(denial() for denial in filter(None, denials[place + 1 :])))

        self._add(formula.args[place], self._typed(formula.args[place], remaining))

    def _typed(self, formula: Term, proof: Proof) -> Proof:
        """Tells Lean what is proved, so that it need not work that out through the double negations."""
        return lambda: applied("step", self.spelling.formula(formula), proof())

    def _denial(self, formula: Term) -> Proof | None:
        """The proof of the formula's negation, just where `Facts.refute` is true."""
        if formula in self.denials:
            return self.denials[formula]
        match formula.op:
            case "sign":
                known = self.stated(formula.args[0])
                return (lambda: weakened(known, ANY - formula.value)) if known.signs.isdisjoint(formula.value) else None
            case "and":
                return self._denial_of_one(formula)
            case "or":
                denials = [denial for part in formula.args if (denial := self._denial(part))]
                if len(denials) == len(formula.args):
                    return self._typed(negation(formula), lambda: conjunction(denial() for denial in denials))
            case "whole" if _is_whole(formula.args[0]) is False:
                return lambda: wholeness(formula.args[0], self.folded)
            case "not" if formula.args[0].op == "whole" and _is_whole(formula.args[0].args[0]):
                return lambda: wholeness(formula.args[0].args[0], self.folded)
        return None

    def _denial_of_one(self, formula: Term) -> Proof | None:
        """An `and` is refuted by any of its parts."""
        for place, part in enumerate(formula.args):
            if denial := self._denial(part):
                return self._typed(negation(formula), partial(self._denied_at, formula, place, denial))
        return None

    def _denied_at(self, formula: Term, place: int, denial: Proof) -> str:
        return by_clash(self.spelling.formula(formula.args[place]), conjunct("all", place), denial())


def _is_whole(term: Term) -> bool | None:
    return None if term.rational is None else bool(term.rational.q == 1)


def wholeness(term: Term, folded: Folding) -> str:
    """That plain arithmetic on numbers is whole, or that it is not, whichever is true."""
    top, bottom = number(term.rational).value
    if bottom == 1:
        carry, of_value = "whole_of_eq", applied("whole_num K", integer(top))
    else:
        carry, of_value = "not_whole_of_eq", applied("not_whole_num K", integer(top), str(bottom), "rfl")
    return of_value if term.op == "number" else applied(carry, folded(term), of_value)
