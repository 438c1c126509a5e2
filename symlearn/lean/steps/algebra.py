"""Retraces `by_algebra`: the rule of signs, and an identity of rational functions.

Each step becomes a small lemma about variables a0, a1, …, which stand for its atoms. Many steps have one shape, and
share their lemma.
"""

from __future__ import annotations

from collections.abc import Mapping

from symlearn.kernel import facts
from symlearn.kernel.terms import ANY, Term, number, sides
from symlearn.language.syntax import SIGNS
from symlearn.lean.script import applied
from symlearn.lean.spelling import Spelling, in_pairs, integer, numeral, shortest, signs, subtracted
from symlearn.lean.steps.logic import Evidence, Signed, met, sign_of_rational, weakened

ARITHMETIC = ("add", "mul", "power", "inverse")
Equations = Mapping[Term, tuple[Term, str]]  # for a left side, the right side and the proof


class Algebra:
    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self._lemmas: dict[str, str] = {}  # their names, by their text

    def step(
        self, goal: Term, expression: Term, premises: list[tuple[Term, str]], equations: list[tuple[Term, str]]
    ) -> str:
        """The expression has the goal's sign by the premises, and equals the goal's term by the equations."""
        shape = _Shape(self, Evidence(self.spelling, self.folded, premises))
        rewriting = {sides(equation)[0]: (sides(equation)[1], proof) for equation, proof in equations}
        (term,) = goal.args
        proof = weakened(shape.signed(expression), goal.value)
        if term is not expression:
            proof = applied("sign_of_eq", shape.identity(term, expression, rewriting), proof)
        return self._by_lemma(shape, f"Holds (sign {signs(goal.value)} {shape.text(term)})", proof)

    def folded(self, term: Term) -> str:
        """That plain arithmetic on numbers equals its value."""
        shape, value = _Shape(self, Evidence(self.spelling, self.folded, [])), number(term.rational)
        return self._by_lemma(shape, f"{shape.text(term)} = {shape.text(value)}", shape.identity(term, value, {}))

    def _by_lemma(self, shape: _Shape, conclusion: str, proof: str) -> str:
        binders = [f"({name} : K)" for name in shape.atoms.values()]
        binders += [f"({name} : {claim})" for claim, (name, _) in shape.hypotheses.items()]
        text = f"(K : Type) [OrderedField K] {' '.join(binders)} : {conclusion} := {proof}"
        if text not in self._lemmas:
            name = self.spelling.script.fresh("algebra")
            self.spelling.script.add(f"theorem {name} {text}")
            self._lemmas[text] = name
        given = [proof for _, proof in shape.hypotheses.values()]
        return applied(self._lemmas[text], "K", *map(self.spelling.number, shape.atoms), *given)


class _Shape:
    """One lemma in the making: its variables, and the hypotheses that it has turned out to need."""

    def __init__(self, algebra: Algebra, evidence: Evidence) -> None:
        self.algebra, self.evidence = algebra, evidence
        self.atoms: dict[Term, str] = {}
        self.hypotheses: dict[str, tuple[str, str]] = {}  # for each claim, its name here and its proof outside
        self.indeterminates: dict[Term, int] = {}  # the atoms of the identity, among which are some inverses

    def text(self, term: Term) -> str:
        if term.op == "number":
            return numeral(*term.value)
        if term.op not in ARITHMETIC:
            return self.atoms.setdefault(term, f"a{len(self.atoms)}")
        if not _is_plain(term):
            return self.text(_plainer(term))
        head, parts = shortest(term, self.algebra.spelling.names)
        return applied(head, *(self.text(part.term) for part in parts))

    def _assumed(self, claim: str, proof: str) -> str:
        return self.hypotheses.setdefault(claim, (f"h{len(self.hypotheses)}", proof))[0]

    def signed(self, term: Term) -> Signed:
        """As `Facts.possible_signs`."""
        stated = self._stated(term)
        if len(stated.signs) <= 1 or term.op not in ARITHMETIC:
            return stated
        return met(stated, self._from_parts(term))

    def _stated(self, term: Term) -> Signed:
        if term.rational is not None:
            return sign_of_rational(term, self.algebra.folded)
        known = self.evidence.stated(term)
        if known.signs == ANY:
            return Signed(ANY, lambda: applied("any_sign", self.text(term)))
        return Signed(
            known.signs, lambda: self._assumed(f"Holds (sign {signs(known.signs)} {self.text(term)})", known.proof())
        )

    def _from_parts(self, term: Term) -> Signed:
        first, *rest = map(self.signed, term.args)
        if term.op == "inverse":
            return Signed(first.signs, lambda: applied("sign_inverse", first.proof()))
        if term.op == "power":
            raised = facts.raised(first.signs, term.value)
            return Signed(raised, lambda: applied("sign_power", signs(raised), str(term.value), first.proof(), "rfl"))
        for second in rest:
            first = _combined(term.op, first, second)
        return first

    def identity(self, left: Term, right: Term, equations: Equations) -> str:
        """Lean multiplies both sides out, as ratios of polynomials in the atoms, which it looks up in a tree."""
        ratios = self._ratio(left, equations), self._ratio(right, {})
        *earlier, last = [self.text(term) for term in self.indeterminates] or [numeral(0, 1)]
        tree = applied(".leaf", last)
        for place, text in reversed(list(enumerate(earlier, 1))):
            tree = applied(".branch", str(place), applied(".leaf", text), tree)
        known = "".join(
            f"have atom{place} := IsRatio.atom atoms {place} {self.text(term)} rfl; "
            for term, place in self.indeterminates.items()
        )
        return f"(let atoms : Lean.RArray K := {tree}; {known}identity {ratios[0]} {ratios[1]} (by decide +kernel))"

    def _ratio(self, term: Term, equations: Equations) -> str:
        """The proof that a term is some ratio of polynomials. It must take the steps of `ratio` in `kernel.algebra`.

        So the left side of an equation is replaced by its right, and an inverse is a division only if its divisor is
        known not to be 0. What is left is an indeterminate.
        """
        if term.op == "number":
            top, bottom = term.value
            if bottom == 1:
                return applied("IsRatio.whole atoms", integer(top))
            return applied("IsRatio.fraction atoms", integer(top), str(bottom), "rfl")
        if term.rational is not None:  # the kernel works plain arithmetic out before it looks at any equation
            equations = {}
        if term in equations:
            right, proof = equations[term]
            equation = self._assumed(f"Holds (compared Signs.eq {self.text(term)} {self.text(right)})", proof)
            return applied("IsRatio.of_eq", applied("Holds.equal", equation), self._ratio(right, equations))
        # a − b is a + (−1) b. One short step does for both, unless an equation is about (−1) b itself.
        if (taken := subtracted(term)) and term.args[1] not in equations:
            return applied("IsRatio.minus", self._ratio(term.args[0], equations), self._ratio(taken, equations))
        if term.op in ("add", "mul"):
            first, *rest = [self._ratio(arg, equations) for arg in term.args] or [self._ratio(in_pairs(term), {})]
            for second in rest:
                first = applied("IsRatio.plus" if term.op == "add" else "IsRatio.times", first, second)
            return first
        if term.op == "power":
            return applied("IsRatio.power", str(term.value), self._ratio(term.args[0], equations))
        if term.op == "inverse" and 0 not in (divisor := self.signed(term.args[0])).signs:
            return applied("IsRatio.inverse", self._ratio(term.args[0], equations), weakened(divisor, SIGNS["!="]))
        if term.op == "inverse" and term.rational is not None:  # 1 / 0, which is 0
            return applied("IsRatio.inverse_zero atoms", self.signed(term.args[0]).proof())
        place = self.indeterminates.setdefault(term, len(self.indeterminates))
        return f"atom{place}"


def _is_plain(term: Term) -> bool:
    return term.op not in ("add", "mul") or len(term.args) == 2


def _plainer(term: Term) -> Term:
    """As `in_pairs`, but an only term is kept as it is, since to algebra a `named` one is an atom."""
    return term.args[0] if len(term.args) == 1 else in_pairs(term)


def _combined(op: str, first: Signed, second: Signed) -> Signed:
    rule, lemma = (facts.plus, "sign_plus") if op == "add" else (facts.times, "sign_times")
    result = rule(first.signs, second.signs)
    return Signed(result, lambda: applied(lemma, signs(result), first.proof(), second.proof(), "rfl"))
