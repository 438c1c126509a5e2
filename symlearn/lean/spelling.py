"""The kernel's terms in Lean, one constructor of `library/Formulas.lean` for each operation.

Two things that the kernel relies on hold by definition in this spelling, so no proof need mention them: to substitute
for a variable is to apply a function, and `negation(f)` is `f.not`. A long term is defined once, and then named.
"""

import itertools
import re
from typing import NamedTuple

from symlearn.kernel import terms
from symlearn.kernel.terms import FORMULAS, LOOPS, MINUS_ONE, Signs, Term, instance, negation
from symlearn.language.syntax import FORGONE
from symlearn.lean import Unexportable
from symlearn.lean.names import Names
from symlearn.lean.script import Script, applied

LONGEST_UNNAMED = 60
SIGN_NAMES = {
    frozenset(signs): f"Signs.{name}"
    for name, signs in {
        "none": (),
        "lt": (-1,),
        "eq": (0,),
        "gt": (1,),
        "le": (-1, 0),
        "ne": (-1, 1),
        "ge": (0, 1),
        "any": (-1, 0, 1),
    }.items()
}
SHORT_NUMERALS = {(0, 1): "(zero K)", (1, 1): "(one K)", (-1, 1): "(minusOne K)"}
LOOP_HEADS = {"sum": "total", "max": "maximum", "all": "every"}
NEGATED = ("or", "any", "not")  # written as `.not` of their negation
READS_FORGONE = re.compile(rf"\b{FORGONE}\b(?<!\.{FORGONE})")  # the vector u in a Lean text, but not a field s.u


class Part(NamedTuple):
    """An argument of a term, and whether its place asks for a formula. The kernel lets either stand for the other."""

    term: Term
    is_formula: bool = False


def signs(value: Signs) -> str:
    return SIGN_NAMES[value]


def integer(value: int) -> str:
    return f"({value})" if value < 0 else str(value)


def numeral(top: int, bottom: int) -> str:
    return SHORT_NUMERALS.get((top, bottom)) or applied("num K", integer(top), str(bottom))


def subtracted(term: Term) -> Term | None:
    """The b of a term a - b. Most terms are such, so `minus` and `compared` make a proof much shorter."""
    if term.op != "add" or len(term.args) != 2:
        return None
    second = term.args[1]
    return second.args[1] if second.op == "mul" and len(second.args) == 2 and second.args[0] is MINUS_ONE else None


def shortest(term: Term, names: Names) -> tuple[str, list[Part]]:
    """As `head_and_parts`, but with the abbreviations for a difference."""
    if right := subtracted(term):
        return "minus", [Part(term.args[0]), Part(right)]
    if term.op == "sign" and (right := subtracted(term.args[0])):
        return applied("compared", signs(term.value)), [Part(term.args[0].args[0]), Part(right)]
    return head_and_parts(term, names)


def loop_variable(*parts: Term) -> Term:
    """The first of a fixed list of variables that none of the parts has, so that equal loops are written alike."""
    candidates = (terms.variable(f"#in a loop {place}") for place in itertools.count())
    return next(each for each in candidates if not any(each in part.free for part in parts))


def loop_parts(looping: Term, k: Term) -> list[Part]:
    """What a loop runs over, at its variable k. A `max` also has a formula, which says whether k counts."""
    body = Part(instance(looping, k), is_formula=looping.op in FORMULAS)
    return [body, Part(instance(looping, k, 2), is_formula=True)] if looping.op == "max" else [body]


def in_pairs(term: Term) -> Term:
    """A sum or product with its terms taken two at a time, from the left, or its only term."""
    if term.op == "named":
        return in_pairs(term.args[0])
    if term.op not in ("add", "mul") or len(term.args) == 2:
        return term
    if not term.args:
        return terms.number(term.rational)
    if len(term.args) == 1:
        return in_pairs(term.args[0])
    return Term(term.op, (Term(term.op, term.args[:-1]), term.args[-1]))


def head_and_parts(term: Term, names: Names) -> tuple[str, list[Part]]:
    """For a term from `in_pairs` that is no leaf, no loop and no negation: a Lean function, and its arguments."""
    parts = [Part(arg) for arg in term.args]
    match term.op:
        case "add" | "mul":
            return "plus" if term.op == "add" else "times", parts
        case "inverse" | "larger" | "exp" | "log" | "whole" | "entry":
            return term.op, parts
        case "power" | "root":
            return applied(term.op, str(term.value)), parts
        case "apply":
            return names.function(term.value), parts
        case "sign":
            return applied("sign", signs(term.value)), parts
        case "if":
            return "pick", [Part(term.args[0], is_formula=True), *parts[1:]]
        case "list":
            return "List.cons", [parts[0], Part(Term("list", term.args[1:]))]
        case "and":
            return "both", [Part(term.args[0], is_formula=True), Part(Term("and", term.args[1:]), is_formula=True)]
    what = {"algebraic": "an algebraic number", "definite": "a large matrix"}.get(term.op, "a draw from a bandit")
    raise Unexportable(f"its proof speaks of {what}, which the library does not")


class Spelling:
    """Writes terms, and adds the definition of each long one to the script."""

    def __init__(self, script: Script, names: Names) -> None:
        self.script, self.names = script, names
        self._known: dict[Term, str] = {}

    def number(self, term: Term) -> str:
        return applied("value K", self._text(term)) if term.op in FORMULAS else self._text(term)

    def formula(self, term: Term) -> str:
        return self._text(term) if term.op in FORMULAS else applied("truthy", self._text(term))

    def part(self, part: Part) -> str:
        return self.formula(part.term) if part.is_formula else self.number(part.term)

    def holds(self, formula: Term) -> str:
        return f"Holds {self.formula(formula)}"

    def among(self, actions: Term) -> str:
        """The two arguments that stand for a set: n, and the actions that are left out."""
        if actions.op != "actions":
            raise Unexportable("its proof speaks of a draw from a bandit, which the library does not")
        return f"s.n ([{', '.join(map(self.number, actions.args))}] : List K)"

    def function(self, variable: Term, body: Part) -> str:
        return f"(fun ({self.names.variable(variable)} : K) => {self.part(body)})"

    def bodies(self, looping: Term) -> list[str]:
        """The function that a loop runs over, and that of the formula of a `max`."""
        k = loop_variable(looping)
        return [self.function(k, part) for part in loop_parts(looping, k)]

    def loop_arguments(self, looping: Term) -> list[str]:
        return [self.among(looping.args[0]), *self.bodies(looping)]

    def _text(self, term: Term) -> str:
        if term not in self._known:
            self._known[term] = self._spelled(term)
        return self._known[term]

    def _spelled(self, term: Term) -> str:
        if (paired := in_pairs(term)) is not term:
            return self.number(paired)
        match term.op:
            case "number":
                return numeral(*term.value)
            case "size":
                return "(size K s.n)"
            case "variable":
                return self.names.variable(term)
            case "and" | "list" if not term.args:
                return "top" if term.op == "and" else "([] : List K)"
            case op if op in NEGATED:
                return applied("Formula.not", self.formula(negation(term)))
            case "witness":
                text = applied("chosen", *self.loop_arguments(term.args[0]))
            case op if op in LOOPS:
                text = applied(LOOP_HEADS[op], *self.loop_arguments(term))
            case _:
                head, parts = shortest(term, self.names)
                text = applied(head, *map(self.part, parts))
        return text if len(text) <= LONGEST_UNNAMED else self._named(term, text)

    def _named(self, term: Term, text: str) -> str:
        """Defines the term as a function of all that it reads, and applies that."""
        variables = [self.names.variable(each) for each in self.names.open_in([term])]
        name, vector = self.script.fresh("t"), [FORGONE] if READS_FORGONE.search(text) else []
        binders = ["(s : Setting K)", *(f"({each} : K → K)" for each in vector), *(f"({v} : K)" for v in variables)]
        kind = "Formula" if term.op in FORMULAS else "List K" if term.op == "list" else "K"
        self.script.add(f"noncomputable def {name} {' '.join(binders)} : {kind} := {text}")
        return applied(name, "s", *vector, *variables)
