"""Proves in Lean that a formula in ordinary notation says what one of the kernel's does.

The two differ in their spelling, in the calls of `outline`, and in what the kernel settles as it reads: at x = 0 it
takes `1 - x` for 1, and drops the branch of `if x > 0`. So both are brought to one *normal* term.

Take `a * (1 - 0)`. Its first part is normal already, so `Eq.refl a` serves. Its second has no unknowns, and a lemma,
say `normal1`, shows that it is 1. So the normal term is `a * 1`, and its proof is

    congr (congrArg MUL (Eq.refl a)) normal1        where MUL is the kernel's spelling of a product

Had the new parts settled the whole, as a true condition settles an `if`, that step would follow by `Eq.trans`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from symlearn.kernel import terms
from symlearn.kernel.reading import joined
from symlearn.kernel.terms import FALSE, FORMULAS, LOOPS, TRUE, Term, negation
from symlearn.kernel.theorems import assume, by_logic
from symlearn.language.syntax import FORGONE
from symlearn.lean import Unexportable
from symlearn.lean.names import member
from symlearn.lean.notation import RELATIONS, Notation, view
from symlearn.lean.outline import WHOLE_VECTOR, Definition, Glossary
from symlearn.lean.script import Script, applied, nested
from symlearn.lean.spelling import (
    LOOP_HEADS,
    NEGATED,
    Part,
    Spelling,
    head_and_parts,
    in_pairs,
    loop_parts,
    loop_variable,
)
from symlearn.lean.steps.theorems import Translator
from symlearn.lean.ties import is_a_tie
from symlearn.search.parts import parts_of

Given = Mapping[Term, str]  # for each parameter of a definition, the proof that its two spellings are equal


class Normal(NamedTuple):
    """What a term has been brought to."""

    term: Term
    proof: str | None = None  # that the two are equal, unless Lean sees that by definition

    def then(self, further: Normal) -> Normal:
        """This step, and then one that starts from its term."""
        if self.proof and further.proof:
            return Normal(further.term, applied("Eq.trans", self.proof, further.proof))
        return Normal(further.term, self.proof or further.proof)


class NormalPart(NamedTuple):
    """Like `Normal`, but with a proof in any case, since a congruence needs one for every part."""

    term: Term
    proof: str
    has_changed: bool


def _congruent(head: str, proofs: list[str]) -> str:
    """That `head a b = head a' b'`, from the proofs that a = a' and b = b'."""
    first, *rest = proofs
    return reduce(lambda done, proof: applied("congr", done, proof), rest, applied("congrArg", head, first))


class Bridge:
    def __init__(self, glossary: Glossary, script: Script) -> None:
        self.glossary, self.names, self.script = glossary, glossary.names, script
        self.spelling = Spelling(script, self.names)
        self.translator = Translator(self.spelling, self._worked_out)
        self._lemmas: dict[str, str] = {}
        self._normal: dict[Term, Normal] = {}

    def crossing(self, formula: Term) -> tuple[Term, str]:
        """The normal term of a formula in outline, and the proof that `the formula ↔ Holds that term`."""
        expanded = self.glossary.expanded(formula)
        normal, same = self.normal(expanded)
        literal = self.spelling.formula(expanded)
        spelled = applied("spelled", f"(f := {literal})", f"({self._formula(formula, {})} :)", same or "rfl")
        return normal, applied("crossed", self.spelling.formula(normal), spelled)

    def _worked_out(self, formula: Term) -> str:
        """A true formula with no unknowns. Lean works it out in ordinary notation, with intervals."""
        if any(map(is_a_tie, parts_of(formula))):
            raise Unexportable("its proof needs two irrational numbers to be equal, which intervals cannot show")
        computed = f"(by compute : {Notation(self.glossary, {}).formula(formula)})"
        return applied("Holds.mk", applied("Iff.mp", f"({self._formula(formula, {})} :)", computed))

    # From ordinary notation to the kernel's spelling. Each method proves that the two are equal, or for a formula,
    # equivalent. Lean elaborates `(proof :)` before it looks at the goal, and so unfolds nothing to guess its parts.

    def _number(self, term: Term, given: Given) -> str:
        if self.glossary.is_formula(term):
            return applied("spell_value K", self._formula(term, given))
        term = in_pairs(term)
        op, args = view(term)
        match op:
            case "number":
                return _numeral(*term.value)
            case "size" | "variable":
                return given.get(term) or applied("Eq.refl", self.spelling.number(term))
            case "add" | "sub" | "mul" | "div" | "neg" | "inverse":
                return applied(f"spell_{op}", *(self._number(arg, given) for arg in args))
            case "power":
                return applied("spell_power", str(term.value), self._number(args[0], given))
            case "if":
                return applied("spell_if", self._formula(args[0], given), *(self._number(a, given) for a in args[1:]))
            case "list":
                return nested("spell_item", [self._number(arg, given) for arg in args], "(Eq.refl ([] : List K))")
            case "sum" | "max":
                return applied(f"spell_{op} s.n", *self._bodies(term, given))
            case "apply" if definition := self.glossary.definition_of(term):
                return self._call(definition, args, given)
            case "apply" if term.value == FORGONE and WHOLE_VECTOR in given:
                return applied("congr", given[WHOLE_VECTOR], self._number(args[0], given))
        return _congruent(head_and_parts(term, self.names)[0], [self._number(arg, given) for arg in args])

    def _formula(self, term: Term, given: Given) -> str:
        op, args = view(term)
        match op:
            case "sign":
                return applied(f"spell_{RELATIONS[term.value][0]}", *(self._number(arg, given) for arg in args))
            case "whole":
                return applied("spell_is_whole", self._number(args[0], given))
            case "not":
                return applied("spell_not", self._formula(args[0], given))
            case "and" | "or" if not args:
                return "spell_true" if op == "and" else "spell_false"
            case "and" | "or":
                *earlier, last = (self._formula(arg, given) for arg in args)
                return nested(f"spell_{op}", earlier, applied(f"spell_last_{op}", last))
            case "all" | "any":
                return applied(f"spell_{op} s.n", *self._bodies(term, given))
        definition = self.glossary.definition_of(term)
        assert definition is not None  # `Notation` has written the formula
        return self._call(definition, args, given)

    def _part(self, part: Part, given: Given) -> str:
        return self._formula(part.term, given) if part.is_formula else self._number(part.term, given)

    def _bodies(self, looping: Term, given: Given) -> list[str]:
        k = loop_variable(looping, *given)
        proofs = (self._part(part, given) for part in loop_parts(looping, k))
        return [f"(fun ({self.names.variable(k)} : K) => ({proof} :))" for proof in proofs]

    def _call(self, definition: Definition, args: tuple[Term, ...], given: Given) -> str:
        proofs = [
            applied("funext", *self._bodies(arg, given)) if parameter is WHOLE_VECTOR else self._number(arg, given)
            for parameter, arg in zip(definition.parameters, args, strict=True)
        ]
        return applied(self._lemma(definition), "s", *proofs)

    def _lemma(self, definition: Definition) -> str:
        if definition.name not in self._lemmas:
            self._lemmas[definition.name] = self._declare_lemma(definition)
        return self._lemmas[definition.name]

    def _declare_lemma(self, definition: Definition) -> str:
        """That a call has the spelling of its body, given the spellings of its arguments.

        A primed letter is an argument in ordinary notation, and the plain letter is the same in the kernel's spelling.
        """
        binders, arguments, given = [], [], {}
        for parameter in definition.parameters:
            letter, kind = (FORGONE, "K → K") if parameter is WHOLE_VECTOR else (self.names.variable(parameter), "K")
            binders.append(f"{{{letter}' {letter} : {kind}}} (same_{letter} : {letter}' = {letter})")
            arguments.append(f"{letter}'")
            given[parameter] = f"same_{letter}"
        call = " ".join([member(definition.name), *arguments])
        spelled = self.spelling.part(Part(self.glossary.expanded(definition.body), definition.is_formula))
        claim = f"{call} ↔ {spelled}.yes" if definition.is_formula else f"{call} = {spelled}"
        proof = self._part(Part(definition.body, definition.is_formula), given)
        name = self.script.fresh("spelling")
        self.script.add(f"theorem {name} (s : Setting K) {' '.join(binders)} : {claim} := ({proof} :)")
        return name

    # From the kernel's spelling to the normal term

    def normal(self, term: Term) -> Normal:
        if term not in self._normal:
            self._normal[term] = self._stated(term, self._normalised(in_pairs(term)))
        return self._normal[term]

    def _stated(self, term: Term, normal: Normal) -> Normal:
        """Makes a lemma of each step, so that a term which stands in many places is dealt with once."""
        if normal.proof is None:
            return normal
        spelled = self.spelling.formula if term.op in FORMULAS else self.spelling.number
        claim = f"{spelled(term)} = {spelled(normal.term)}"
        lemma = self.translator.lemma("normal", self.names.open_in([term]), f": {claim}", f"({normal.proof} :)")
        return Normal(normal.term, lemma)

    def _normalised(self, term: Term) -> Normal:
        if term.rational is not None:
            number = terms.number(term.rational)
            return Normal(number) if term.op == "number" else Normal(number, self.translator.algebra.folded(term))
        if term.op in NEGATED:
            inner = self.normal(negation(term))
            return Normal(negation(inner.term), inner.proof and applied("congrArg Formula.not", inner.proof))
        if not term.args:
            return Normal(term)
        if term.op in LOOPS:
            return self._normal_loop(term)
        rebuilt = self._normal_conjunction(term) if term.op == "and" else self._normal_application(term)
        return rebuilt.then(self._settled(rebuilt.term))

    def _normal_part(self, part: Part) -> NormalPart:
        normal, proof = self.normal(part.term)
        if proof is None:
            return NormalPart(normal, applied("Eq.refl", self.spelling.part(part)), has_changed=False)
        if part.is_formula != (part.term.op in FORMULAS):
            proof = applied("congrArg", "truthy" if part.is_formula else "(value K)", proof)
        return NormalPart(normal, proof, has_changed=True)

    # Each of the next three puts the normal terms of its parts in their places.

    def _normal_conjunction(self, conjunction: Term) -> Normal:
        parts = [self._normal_part(Part(arg, is_formula=True)) for arg in conjunction.args]
        rebuilt = Term("and", tuple(part.term for part in parts), conjunction.value)
        if not any(part.has_changed for part in parts):
            return Normal(rebuilt)
        return Normal(rebuilt, nested("same_both", [part.proof for part in parts], "(Eq.refl top)"))

    def _normal_application(self, term: Term) -> Normal:
        head, arguments = head_and_parts(term, self.names)
        parts = [self._normal_part(argument) for argument in arguments]
        args = tuple(part.term for part in parts)
        if term.op == "list":  # it is spelled as its first item and the list of the rest
            first, rest = args
            args = (first, *rest.args)
        rebuilt = Term(term.op, args, term.value)
        if not any(part.has_changed for part in parts):
            return Normal(rebuilt)
        return Normal(rebuilt, _congruent(head, [part.proof for part in parts]))

    def _normal_loop(self, looping: Term) -> Normal:
        k = loop_variable(looping)
        parts = [self._normal_part(part) for part in loop_parts(looping, k)]
        rebuilt = terms.loop(looping.op, looping.args[0], k, *(part.term for part in parts))
        if not any(part.has_changed for part in parts):
            return Normal(rebuilt)
        head = applied(LOOP_HEADS[looping.op], self.spelling.among(looping.args[0]))
        functions = [f"(funext fun ({self.names.variable(k)} : K) => ({part.proof} :))" for part in parts]
        return Normal(rebuilt, _congruent(head, functions))

    def _settled(self, term: Term) -> Normal:
        """What the kernel's reading would have made of a term whose parts are normal."""
        if term.rational is not None:
            return self.normal(term)
        if term.op == "if" and term.args[0] in (TRUE, FALSE):
            place, lemma = (1, "pick_first") if term.args[0] is TRUE else (2, "pick_second")
            return Normal(term.args[place], applied(lemma, *map(self.spelling.number, term.args[1:])))
        if term.op not in ("and", "sign", "whole") or (plain := joined("and", *_conjuncts(term))) is term:
            return Normal(term)
        return Normal(plain, applied("same_formula", self._implies(term, plain), self._implies(plain, term)))

    def _implies(self, given: Term, goal: Term) -> str:
        """Of two formulas that differ only by plain logic."""
        proof = self.translator.proof(by_logic(goal, (assume(given),)))
        return f"(fun ({self.translator.hypothesis(given)} : {self.spelling.holds(given)}) => {proof})"


def _conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def _numeral(top: int, bottom: int) -> str:
    if top < 0:
        return applied("spell_negative", _numeral(-top, bottom))
    return applied("spell_whole K", str(top)) if bottom == 1 else applied("spell_fraction K", str(top), str(bottom))
