"""Reads a rule as the kernel does, but keeps each of the author's formulas and definitions as a call.

That is what a reader is shown. `bridge` proves in Lean that, with the calls put in, it is what the kernel read.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from symlearn.kernel import reading, terms
from symlearn.kernel.reading import ACTION, Meaning, Reader, Reading, constant
from symlearn.kernel.rules import Names as Scope
from symlearn.kernel.rules import RuleReading
from symlearn.kernel.terms import FORMULAS, LOOPS, Term, instance
from symlearn.language.syntax import FORGONE, Node
from symlearn.lean.names import Names
from symlearn.lean.spelling import loop_variable
from symlearn.rules.rule import Rule
from symlearn.search.parts import parts_of

DEFINED = "defined "  # marks the name of a call, as the kernel's marks do those of variables
# The kernel passes a whole vector as the sum of its entries. This is the vector of forgone payoffs.
WHOLE_VECTOR = reading.vector(reading.unknown(FORGONE))().value


class Definition(NamedTuple):
    name: str  # in Lean
    parameters: tuple[Term, ...]  # variables, or `WHOLE_VECTOR`
    body: Term
    is_formula: bool


def reads_vector(term: Term) -> bool:
    return any(part.op == "apply" and part.value == FORGONE for part in parts_of(term))


class Glossary:
    """The definitions, each after those that it calls."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.definitions: dict[str, Definition] = {}  # by the name in a call
        self._by_body: dict[tuple[str, Term], str] = {}
        self._expanded: dict[Term, Term] = {}

    def call(self, name: str, body: Term, parameters: tuple[Term, ...] = (), is_formula: bool = False) -> Term:
        """A call that means the body. It takes these parameters, and then whatever else the body reads."""
        others = [each for each in self.names.open_in([body]) if each not in parameters]
        if WHOLE_VECTOR not in parameters and reads_vector(body):
            others.append(WHOLE_VECTOR)
        # Bodies that differ only in the names of their variables are one definition, in whatever order those stand.
        parameters = (*parameters, *self._by_first_use(body, others))
        places = {
            each: terms.variable(f"#place {place}") for place, each in enumerate(parameters) if each.op == "variable"
        }
        key = name, terms.substitute(Term("list", (body, *parameters)), places)
        if key not in self._by_body:
            definition = Definition(self.names.claim(name), parameters, body, is_formula)
            self._by_body[key] = DEFINED + definition.name
            self.definitions[self._by_body[key]] = definition
        return Term("apply", parameters, self._by_body[key])

    @staticmethod
    def _by_first_use(body: Term, variables: list[Term]) -> list[Term]:
        found: dict[Term, None] = {}
        waiting, seen = [body], set()
        while waiting:
            if (part := waiting.pop()) not in seen:
                seen.add(part)
                waiting += reversed(part.args)
                if part in variables:
                    found[part] = None
        return [*found, *(each for each in variables if each not in found)]

    def definition_of(self, term: Term) -> Definition | None:
        return self.definitions.get(term.value) if term.op == "apply" else None

    def is_formula(self, term: Term) -> bool:
        definition = self.definition_of(term)
        return definition.is_formula if definition else term.op in FORMULAS

    def expanded(self, term: Term) -> Term:
        """The term with each call put in, and nothing simplified."""
        if term not in self._expanded:
            self._expanded[term] = self._expand(term)
        return self._expanded[term]

    def _expand(self, term: Term) -> Term:
        if term.op in LOOPS:
            k = loop_variable(term)
            bodies = (self.expanded(instance(term, k, place)) for place in range(1, len(term.args)))
            return terms.loop(term.op, term.args[0], k, *bodies)
        args = tuple(map(self.expanded, term.args))
        if term.op == "not":
            return terms.negation(args[0])
        definition = self.definition_of(term)
        if definition is None:
            return Term(term.op, args, term.value)
        return _with_arguments(self.expanded(definition.body), dict(zip(definition.parameters, args, strict=True)))


def _with_arguments(body: Term, values: dict[Term, Term]) -> Term:
    vector = values.pop(WHOLE_VECTOR, WHOLE_VECTOR)
    if vector is WHOLE_VECTOR:
        return terms.substitute(body, values)
    # The variables go by way of new ones, so that the vector's entries and the arguments are left as they are.
    between = {each: reading.new_variable() for each in values}
    with_vector = _with_vector(terms.substitute(body, between), vector)
    return terms.substitute(with_vector, {between[each]: value for each, value in values.items()})


def _with_vector(term: Term, vector: Term) -> Term:
    if not reads_vector(term):
        return term
    if term.op in LOOPS:
        k = reading.new_variable()
        bodies = (_with_vector(instance(term, k, place), vector) for place in range(1, len(term.args)))
        return terms.loop(term.op, term.args[0], k, *bodies)
    args = tuple(_with_vector(arg, vector) for arg in term.args)
    if term.op == "apply" and term.value == FORGONE:
        return instance(vector, args[0])
    return Term(term.op, args, term.value)


def at(call: Term, parameters: tuple[Term, ...], values: tuple[Term, ...]) -> Term:
    """A call from `Glossary.call`, with values for the parameters that were given there."""
    return Term("apply", (*values, *call.args[len(parameters) :]), call.value)


def _is_worth_a_name(value: Term) -> bool:
    """A number must stay in sight, since the kernel reads a power by its exponent. It treats a formula apart too."""
    return value.rational is None and value.op not in FORMULAS


class _Reader(Reader):
    """Keeps a call for each of the author's definitions. Where it is defined is still read with the values put in."""

    def __init__(self, glossary: Glossary, rule: Rule, names: Mapping[str, Meaning]) -> None:
        super().__init__(rule.definitions, names)
        self.glossary = glossary

    def _call(self, word: str, *values: Term) -> Reading:
        as_read = super()._call(word, *values)
        definition = self.definitions.get(word)
        if definition is None or not _is_worth_a_name(as_read.value):
            return as_read
        parameters = tuple(terms.variable(f"{ACTION}{letter} of {word}") for letter in definition.arguments)
        general = super()._call(word, *parameters).value
        return Reading(at(self.glossary.call(word, general, parameters), parameters, values), as_read.defined)


class Outline(RuleReading):
    """Keeps a call for each formula that has a key in the rule file, such as `own`, under that key as its title."""

    def __init__(self, rule: Rule, glossary: Glossary) -> None:
        self.glossary = glossary
        model = rule.model
        self._titles = {id(formula): key for key, formula in model.response.formulas_by_key.items()}
        self._titles |= {id(formula): f"new_{name}" for name, formula in rule.updates.items()}
        if model.holds.chosen:
            self._titles[id(model.holds.chosen)] = model.holds.given_by
        super().__init__(rule)

    def read(self, formula: Node, names: Scope | None = None, /, **given: Term) -> Reading:
        def with_values(values: Mapping[str, Term]) -> Reading:
            scope = {**(names or self.today), **{name: constant(value) for name, value in values.items()}}
            return _Reader(self.glossary, self.rule, scope).read(formula)

        as_read = with_values(given)
        title = self._titles.get(id(formula))
        if title is None or not _is_worth_a_name(as_read.value):
            return as_read
        general = {letter: terms.variable(f"{ACTION}{letter} of {title}") for letter in given}
        parameters = tuple(general.values())
        call = self.glossary.call(title, with_values(general).value, parameters)
        return Reading(at(call, parameters, tuple(given.values())), as_read.defined)
