"""Terms in ordinary notation, as the library's definitions are written."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from symlearn.kernel.reading import ACTION, CHANCE, PAYOFF
from symlearn.kernel.terms import MINUS_ONE, ZERO, Term, instance, sides
from symlearn.language.syntax import FORGONE, SIGNS
from symlearn.lean import Unexportable
from symlearn.lean.names import TAKEN, member, quoted, unused
from symlearn.lean.outline import WHOLE_VECTOR, Glossary
from symlearn.lean.spelling import in_pairs, loop_variable, subtracted

ACTIONS = "actions s.n"
RELATIONS = {
    SIGNS[written]: relation
    for written, relation in {
        "<": ("lt", "<"),
        "==": ("eq", "="),
        ">": ("gt", ">"),
        "<=": ("le", "≤"),
        "!=": ("ne", "≠"),
        ">=": ("ge", "≥"),
    }.items()
}
# Lean's precedences. `LOOSE` is that of a form which reaches as far to the right as it can.
LOOSE, OR, AND, NOT, RELATION, SUM, PRODUCT, POWER, APPLICATION, ATOM = 0, 30, 35, 40, 50, 65, 70, 75, 1022, 1024
OPERATORS = {"add": ("+", SUM), "sub": ("-", SUM), "mul": ("*", PRODUCT), "div": ("/", PRODUCT)}
Letters = Mapping[Term, str]


class View(NamedTuple):
    """A term as ordinary notation has it: with `sub`, `div` and `neg`, and comparisons that have two sides."""

    op: str
    args: tuple[Term, ...]


def view(term: Term) -> View:
    term = in_pairs(term)
    match term.op, term.args:
        case "add", (first, _) if taken := subtracted(term):
            return View("sub", (first, taken))
        case "mul", (first, second) if first is MINUS_ONE:
            return View("neg", (second,))
        case "mul", (first, second) if second.op == "inverse":
            return View("div", (first, second.args[0]))
        case "sign", _:
            if not subtracted(term.args[0]) or term.value not in RELATIONS:
                raise Unexportable("its proof has a comparison that ordinary notation cannot write")
            return View("sign", sides(term))
    return View(term.op, term.args)


def letters_for(variables: tuple[Term, ...], taken: Letters | None = None) -> dict[Term, str]:
    """Each variable's own letter, as far as it has one that is free."""
    letters = dict(taken or {})
    for variable in variables:
        if variable is WHOLE_VECTOR:
            continue
        own = variable.value.removeprefix(ACTION).removeprefix(PAYOFF).removeprefix(CHANCE).partition(" of ")[0]
        used = {*TAKEN, *(letter.strip("«»") for letter in letters.values())}
        if not own.isidentifier():
            own = next((each for each in "klmabcd" if each not in used), "k")
        letters[variable] = quoted(unused(own, used))
    return letters


class Notation:
    """Writes terms in outline. `letters` has the name of each variable that is bound around them."""

    def __init__(self, glossary: Glossary, letters: Letters) -> None:
        self.glossary, self.names, self.letters = glossary, glossary.names, letters

    def number(self, term: Term, least: int = LOOSE) -> str:
        """In brackets, if its precedence is below `least`."""
        if self.glossary.is_formula(term):
            return _bracketed((f"if {self.formula(term)} then 1 else 0", LOOSE), least)
        return _bracketed(self._text(term), least)

    def formula(self, term: Term, least: int = LOOSE) -> str:
        if not self.glossary.is_formula(term):
            raise Unexportable("the rule uses a number as a condition")
        return _bracketed(self._text(term), least)

    def _text(self, term: Term) -> tuple[str, int]:
        """The text, and its precedence."""
        term = in_pairs(term)
        op, args = view(term)
        match op:
            case "number":
                return _numeral(*term.value)
            case "size":
                return "(s.n : K)", ATOM
            case "variable":
                return self.letters.get(term) or self.names.variable(term), ATOM
            case "add" | "sub" | "mul" | "div":
                sign, level = OPERATORS[op]
                return f"{self.number(args[0], level)} {sign} {self.number(args[1], level + 1)}", level
            case "neg":
                return f"-{self.number(args[0], POWER + 1)}", PRODUCT
            case "inverse":
                return f"{self.number(args[0], ATOM)}⁻¹", APPLICATION
            case "power":
                return f"{self.number(args[0], POWER + 1)} ^ ({term.value} : Nat)", POWER
            case "if":
                return f"if {self.formula(args[0])} then {self.number(args[1], OR)} else {self.number(args[2])}", LOOSE
            case "list":
                return f"[{', '.join(map(self.number, args))}]", ATOM
            case "apply":
                return self._call(term)
            case "larger" | "exp" | "log" | "root" | "entry" | "whole":
                head = {"root": f"root {term.value}", "whole": "Whole"}.get(op, op)
                texts = [self._typed(args[0], ATOM), *(self.number(arg, ATOM) for arg in args[1:])]
                return " ".join([head, *texts]), APPLICATION
            case "sign":
                left = self.number(args[0], SUM) if _shows_its_type(args[1]) else self._typed(args[0], SUM)
                return f"{left} {RELATIONS[term.value][1]} {self.number(args[1], SUM)}", RELATION
            case "not":
                return f"¬ {self.formula(args[0], NOT)}", NOT
            case "and" | "or":
                sign, level, empty = (" ∧ ", AND, "True") if op == "and" else (" ∨ ", OR, "False")
                return (sign.join(self.formula(arg, level + 1) for arg in args), level) if args else (empty, ATOM)
            case "sum" | "all" | "any" | "max":
                return self._loop(term)
        raise Unexportable("the rule has an algebraic number, which the library does not")

    def _typed(self, term: Term, least: int) -> str:
        """With nothing to tell it otherwise, Lean would take 1 / 2 for a division of whole numbers."""
        return self.number(term, least) if _shows_its_type(term) else f"({self.number(term)} : K)"

    def _call(self, term: Term) -> tuple[str, int]:
        definition = self.glossary.definition_of(term)
        head = member(definition.name) if definition else self.names.function(term.value)
        parameters = definition.parameters if definition else (ZERO,) * len(term.args)
        texts = [
            self._vector(arg) if parameter is WHOLE_VECTOR else self.number(arg, ATOM)
            for parameter, arg in zip(parameters, term.args, strict=True)
        ]
        return " ".join([head, *texts]), APPLICATION if texts else ATOM

    def _vector(self, vector: Term) -> str:
        if vector is WHOLE_VECTOR:
            return FORGONE
        k, inner = self._inside(vector)
        return f"(fun {inner.letters[k]} => {inner.number(instance(vector, k))})"

    def _inside(self, looping: Term) -> tuple[Term, Notation]:
        k = loop_variable(looping, *self.letters)
        return k, Notation(self.glossary, letters_for((k,), self.letters))

    def _loop(self, looping: Term) -> tuple[str, int]:
        k, inner = self._inside(looping)
        letter, body = inner.letters[k], instance(looping, k)
        if looping.op == "sum":
            return f"∑ {letter} ∈ {_actions(looping)}, {inner.number(body, PRODUCT)}", LOOSE
        if looping.op == "max":
            counts = inner.formula(instance(looping, k, 2))
            functions = f"(fun {letter} : K => {inner.number(body)}) (fun {letter} => {counts})"
            return f"maxOver ({ACTIONS}) {functions}", APPLICATION
        return f"{'∀' if looping.op == 'all' else '∃'} {letter} ∈ {_actions(looping)}, {inner.formula(body)}", LOOSE


def _actions(looping: Term) -> str:
    """A loop's variable gets its type from a body that hands it to a function, and otherwise must be told."""
    k = loop_variable(looping)
    return ACTIONS if _is_an_argument(k, instance(looping, k)) else f"({ACTIONS} : List K)"


def _is_an_argument(variable: Term, term: Term) -> bool:
    if variable not in term.free:
        return False
    return (term.op == "apply" and variable in term.args) or any(_is_an_argument(variable, arg) for arg in term.args)


def _shows_its_type(term: Term) -> bool:
    """Whether Lean can tell from the term alone that it is in K. Arithmetic on numerals might be in the naturals."""
    if term.op in ("add", "mul", "named", "power", "inverse"):
        return any(map(_shows_its_type, term.args))
    return term.op in ("variable", "apply", "size", "larger", "exp", "log", "root", "entry", "max")


def _numeral(top: int, bottom: int) -> tuple[str, int]:
    if top < 0:
        return f"-{_bracketed(_numeral(-top, bottom), ATOM)}", PRODUCT
    return (str(top), ATOM) if bottom == 1 else (f"{top} / {bottom}", PRODUCT)


def _bracketed(written: tuple[str, int], least: int) -> str:
    text, precedence = written
    return text if precedence >= least else f"({text})"
