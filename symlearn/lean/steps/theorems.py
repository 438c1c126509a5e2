"""A theorem of the kernel as a Lean term, in which each hypothesis is a local name.

A step is written where it is used. One that is used twice, or is long, becomes a lemma of its own.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from symlearn.kernel import terms
from symlearn.kernel.terms import ZERO, Term, member, negation, sides
from symlearn.kernel.theorems import Sequent, Theorem
from symlearn.language.syntax import FORGONE
from symlearn.lean import Unexportable
from symlearn.lean.script import applied
from symlearn.lean.spelling import READS_FORGONE, Part, Spelling, signs
from symlearn.lean.steps.algebra import Algebra
from symlearn.lean.steps.laws import Laws, implication, refuse_replacing
from symlearn.lean.steps.logic import Evidence
from symlearn.prover.reporting.transcripts import steps_of

LONGEST_INLINE = 1500
VARIABLE = re.compile(r"(?<![\w.«'])v\d+\b")


def _sequent(theorem: Theorem) -> Sequent:
    return theorem.hypotheses, theorem.conclusion


class Translator:
    def __init__(self, spelling: Spelling, worked_out: Callable[[Term], str]) -> None:
        """`worked_out` proves a true formula that has no unknowns."""
        self.spelling, self.names, self.script = spelling, spelling.names, spelling.script
        self.worked_out = worked_out
        self.algebra = Algebra(spelling)
        self.laws = Laws(spelling, self.algebra.folded)
        self._proofs: dict[Sequent, str] = {}
        self._lemmas: dict[Sequent, list[str]] = {}  # each applied to the setting, and not yet to its variables
        self._hypotheses: dict[Term, str] = {}

    def hypothesis(self, formula: Term) -> str:
        return self._hypotheses.setdefault(formula, f"h{len(self._hypotheses)}")

    def binding(self, formula: Term, proof: str) -> str:
        """Supplies a hypothesis to the term that follows."""
        return f"have {self.hypothesis(formula)} : {self.spelling.holds(formula)} := {proof}; "

    def proof(self, theorem: Theorem) -> str:
        """A term that proves the conclusion, where the theorem's variables and hypotheses have their names."""
        steps = steps_of(theorem)
        uses = Counter(_sequent(premise) for step in steps for premise in step.premises)
        for step in steps:
            sequent = _sequent(step)
            if sequent not in self._proofs:
                self._proofs[sequent] = self._by_its_rule(step)
            if step.rule != "assume" and (uses[sequent] > 1 or len(self._proofs[sequent]) > LONGEST_INLINE):
                self._proofs[sequent] = self._by_lemma(step, {})
        return self._by_lemma(theorem, {})

    def _text(self, theorem: Theorem) -> str:
        return self._proofs[_sequent(theorem)]

    def lemma(self, stem: str, variables: list[Term], claim: str, proof: str) -> str:
        """Declares a lemma about the setting and these variables, and applies it to them."""
        return applied(*self._declare(stem, variables, claim, proof), *map(self.names.variable, variables))

    def _declare(self, stem: str, variables: list[Term], claim: str, proof: str) -> list[str]:
        """The name of a new lemma, and its arguments up to the variables."""
        own = [self.names.variable(each) for each in variables]
        # A variable that only the inner steps have may be anything.
        spare = "".join(f"have {name} : K := 0; " for name in sorted({*VARIABLE.findall(proof)} - {*own}))
        text = " ".join([*(f"({name} : K)" for name in own), f"{claim} := {spare}{proof}"])
        name, vector = self.script.fresh(stem), [FORGONE] if READS_FORGONE.search(text) else []
        self.script.add(" ".join([f"theorem {name} (s : Setting K)", *(f"({u} : K → K)" for u in vector), text]))
        return [name, "s", *vector]

    def _by_lemma(self, theorem: Theorem, values: Mapping[Term, Term]) -> str:
        """The theorem's lemma, applied to these values of its variables."""
        sequent = _sequent(theorem)
        hypotheses = sorted(theorem.hypotheses, key=lambda formula: formula.digest)
        variables = self.names.open_in([*hypotheses, theorem.conclusion])
        if sequent not in self._lemmas:
            binders = [f"({self.hypothesis(each)} : {self.spelling.holds(each)})" for each in hypotheses]
            claim = " ".join([*binders, f": {self.spelling.holds(theorem.conclusion)}"])
            self._lemmas[sequent] = self._declare("step", variables, claim, self._text(theorem))
        arguments = [self.spelling.number(values.get(each, each)) for each in variables]
        arguments += [self.hypothesis(terms.substitute(each, values)) for each in hypotheses]
        return applied(*self._lemmas[sequent], *arguments)

    def _by_its_rule(self, step: Theorem) -> str:
        """The term's type is the conclusion as `Spelling` writes it, and not just equal to that by definition."""
        match step.rule, step.arguments:
            case "assume", (formula,):
                return self.hypothesis(formula)
            case "by_logic", (goal, premises):
                return self._by_logic(goal, premises)
            case "by_algebra", (goal, expression, premises, equations):
                bindings, proved = self._bound([*premises, *equations])
                text = self.algebra.step(goal, expression, proved[: len(premises)], proved[len(premises) :])
                text = f"({bindings}{text})"
            case "by_law", (name, arguments):
                text = self.laws.proof(name, arguments)
            case "discharge", (premise, hypotheses):
                text = implication(
                    self.spelling, step.conclusion, lambda given: self._under(premise, hypotheses, given)
                )
            case "substitute", (premise, pairs):
                for old, new in pairs:
                    refuse_replacing(self.names, old, new)
                text = self._by_lemma(premise, dict(pairs))
            case "generalise", (premise, element, among):
                body = self.spelling.function(element, Part(premise.conclusion, is_formula=True))
                text = applied("generalise", self.spelling.among(among), body, self._for_any(premise, element, among))
            case "add_up", (premise, element, among):
                text = self._add_up(premise, element, among)
            case "by_computing", (formula, 0):
                text = self.worked_out(formula)
            case "by_solver", _:
                raise Unexportable("part of its proof rests on Z3's word, and no certificate was found for that")
            case _:
                raise Unexportable("its proof works through all the actions at one n, which the library cannot retrace")
        return applied("step", self.spelling.formula(step.conclusion), text)

    def _bound(self, premises: Iterable[Theorem]) -> tuple[str, list[tuple[Term, str]]]:
        """Gives each premise a local name, since its proof may be used twice, or not at all."""
        bindings, proved = "", []
        for place, premise in enumerate(premises):
            text = self._text(premise)
            if text.startswith("("):
                bindings, text = f"{bindings}have p{place} := {text}; ", f"p{place}"
            proved.append((premise.conclusion, text))
        return bindings, proved

    def _by_logic(self, goal: Term, premises: tuple[Theorem, ...]) -> str:
        """As the kernel does it: the premises and the goal's negation clash."""
        bindings, proved = self._bound(premises)
        denial = negation(goal)
        evidence = Evidence(self.spelling, self.algebra.folded, [(denial, "no"), *proved])
        evidence.note_clash(denial, lambda: "no")
        assert evidence.contradiction is not None  # the kernel found one in the same way
        body = f"(fun (no : {self.spelling.holds(denial)}) => {bindings}{evidence.contradiction()})"
        return applied("by_denial", self.spelling.formula(goal), body)

    def _under(self, premise: Theorem, hypotheses: tuple[Term, ...], given: list[str]) -> str:
        """The premise's proof, with each of these hypotheses bound to its own proof."""
        bindings = (
            self.binding(formula, proof)
            for formula, proof in zip(hypotheses, given, strict=True)
            if formula in premise.hypotheses
        )
        return f"({''.join(bindings)}{self._text(premise)})"

    def _for_any(self, premise: Theorem, element: Term, among: Term) -> str:
        """The premise, as a function of an action and of the proof that it is one."""
        refuse_replacing(self.names, element)
        inside = member(element, among)
        binders = f"({self.names.variable(element)} : K) ({self.hypothesis(inside)} : {self.spelling.holds(inside)})"
        return f"(fun {binders} => {self._text(premise)})"

    def _add_up(self, premise: Theorem, element: Term, among: Term) -> str:
        """The premise compares a term with c₁ t₁ + c₂ t₂ + …, whose sum is c₁ Σ t₁ + c₂ Σ t₂ + …."""
        (left, right), where = sides(premise.conclusion), self.spelling.among(among)

        def summed(term: Term) -> str:
            return self.spelling.function(element, Part(term))

        products = () if right is ZERO else right.args
        totals = [applied("total_times", where, summed(p.args[1]), self.spelling.number(p.args[0])) for p in products]
        linear = reduce(lambda a, b: applied("total_plus", a, b), totals or [applied("total_zero", where)])
        relation, each = signs(premise.conclusion.value), self._for_any(premise, element, among)
        return applied("add_up", where, summed(left), relation, f"({linear} :)", "rfl", each)
