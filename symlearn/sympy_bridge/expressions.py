"""From formulas to SymPy expressions."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

from symlearn import symbols
from symlearn.language.syntax import FORGONE, LOOPS, SAMPLES, Node, free_names
from symlearn.rules.rule import Rule
from symlearn.symbols import samples
from symlearn.sympy_bridge.assumptions import facts_of, usual_kind
from symlearn.sympy_bridge.binders import E, Largest, OverWorlds, Product, Sum, When
from symlearn.sympy_bridge.formulas import FUNCTIONS, OPERATIONS

Bound = Mapping[str, sp.Basic]  # the symbols of the variables that enclosing loops and means bind

BUILDERS = {op: function for function, op in OPERATIONS.items()} | {
    "add": sp.Add,
    "mul": sp.Mul,
    "neg": lambda value: -value,
    "div": lambda top, bottom: top / bottom,
    "pow": sp.Pow,
    "true": lambda: sp.true,
    "false": lambda: sp.false,
    "new": symbols.new,
}
CALLS = {word: function for function, word in FUNCTIONS.items()} | {"sqrt": sp.sqrt}


def to_sympy(form: Any, rule: Rule | None = None, bound: Bound | None = None) -> Any:
    """A formula, a list of them or a matrix, in the symbols that the rule was made from.

    Without a rule, or for one from a file, a parameter `a` is Symbol("a"), with no assumptions.
    """
    if isinstance(form, tuple):
        entries = [to_sympy(entry, rule, bound) for entry in form]
        return sp.Matrix(entries) if isinstance(entries[0], list) else entries
    return _Converter(rule).convert(form, bound or {})


def _kinds_of_letters(rule: Rule) -> dict[str, str]:
    """The kinds of the letters for what the rule observes, such as k1 and z1, unless the rule has them as its own."""
    source = rule.model.observes
    kinds = dict.fromkeys(source.actions, "integer") | dict.fromkeys(source.payoffs, "real")
    if source.peers:
        kinds[symbols.s.name] = "integer"
    return {letter: kind for letter, kind in kinds.items() if letter not in (*rule.parameters, *rule.state)}


class _Converter:
    """Converts formulas with the symbols of one rule."""

    def __init__(self, rule: Rule | None) -> None:
        self.kinds = rule.table.get("symbols", {}) if rule else {}
        self.declared = {*rule.parameters, *rule.state} if rule else set()
        self.letters = _kinds_of_letters(rule) if rule else {}
        self.size = sp.Integer(rule.actions) if rule and rule.actions else self.symbol("n")

    def symbol(self, word: str, make: Callable[..., sp.Expr] = sp.Symbol) -> sp.Expr:
        kind = self.kinds.get(word) or self.letters.get(word) or usual_kind(word, word in self.declared)
        return make(word, **facts_of(kind))

    def convert(self, form: Node, bound: Bound) -> sp.Basic:
        if form.op == "mean":
            return self.mean(form, bound)
        if form.op == "worlds":
            return OverWorlds(self.convert(form.args[0], {**bound, FORGONE: symbols.u}))
        if form.op in LOOPS:
            return self.loop(form, bound, self.size)
        if form.op == SAMPLES:
            return self.loop(form.args[0], bound, sp.Integer(form.value) if form.value else samples)
        if form.op == "root":
            return self.root(form)
        parts = [self.convert(arg, bound) for arg in form.args]
        match form.op:
            case "number":
                return sp.Rational(form.value)
            case "name":
                return self.variable(form.value, bound)
            case "index":
                return self.symbol(form.value, sp.IndexedBase)[parts[0]]
            case "sample":
                return self.symbol(form.value.word, sp.IndexedBase)[parts[0]]
            case "compare":
                return sp.Rel(*parts, form.value)
            case "if":
                condition, then, otherwise = parts
                reads_bound = not free_names(form.args[0]).isdisjoint(bound)
                return _choice(condition, then, otherwise, reads_bound)
            case "call":
                function = CALLS.get(form.value) or sp.Function(form.value)
                return function(*parts)
        return BUILDERS[form.op](*parts)

    def variable(self, word: str, bound: Bound) -> sp.Expr:
        if word in bound:
            return bound[word]
        return self.size if word == "n" else self.symbol(word)

    def root(self, form: Node) -> sp.Expr:
        """The language ranks the distinct real roots from 1, so repeated factors are taken out."""
        t = sp.Symbol("t")
        polynomial = sp.Poly(self.convert(form.args[0], {"t": t}), t)
        return polynomial.sqf_part().real_roots()[form.value - 1]

    def mean(self, form: Node, bound: Bound) -> sp.Expr:
        body, action = form.args
        payoff = sp.Symbol(form.value, real=True)
        return E(self.convert(body, {**bound, form.value: payoff}), payoff, self.convert(action, bound))

    def loop(self, form: Node, bound: Bound, last: sp.Expr) -> sp.Basic:
        """A loop from 1 to `last`, which is the number of actions or of samples."""
        action = sp.Symbol(form.value, integer=True)
        body, included = (self.convert(arg, {**bound, form.value: action}) for arg in form.args)

        def total(term: sp.Expr, condition: sp.Basic) -> sp.Expr:
            return Sum(When(condition, term, 0), (action, 1, last))

        match form.op:
            case "sum":
                return total(body, included)
            case "prod":
                return Product(When(included, body, 1), (action, 1, last))
            case "max":
                return Largest(body, action, When(included, 1, 0), last)
            case "min":
                return -Largest(-1 * body, action, When(included, 1, 0), last)
            # SymPy has no quantifiers, so `any` counts the examples, and `all` the exceptions.
            case "any":
                return sp.Rel(total(1, sp.And(included, body)), 0, ">", evaluate=False)
            case "all":
                return sp.Rel(total(1, sp.And(included, sp.Not(body))), 0, "==", evaluate=False)
        raise AssertionError(form.op)


def _choice(condition: sp.Basic, then: sp.Basic, otherwise: sp.Basic, reads_bound: bool) -> sp.Basic:
    """A choice between two conditions or two numbers. `When` says why one on a bound variable is no Piecewise."""
    if not isinstance(then, sp.Expr):
        return sp.ITE(condition, then, otherwise)
    if reads_bound:
        return When(condition, then, otherwise)
    return sp.Piecewise((then, condition), (otherwise, True), evaluate=False)
