"""From formulas to SymPy expressions."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symlearn import symbols
from symlearn.language.syntax import BINDERS, Node, free_names
from symlearn.rules.rule import Rule
from symlearn.sympy_bridge.binders import E, Largest, Sum, When
from symlearn.sympy_bridge.formulas import FUNCTIONS, OPERATIONS

BUILDERS = {op: kind for kind, op in OPERATIONS.items()} | {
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


def facts_of(kind: str) -> dict[str, bool]:
    """SymPy's assumptions for an entry of a rule's [symbols] table."""
    return {fact: True for fact in kind.split() if fact != "plain"}


def usual_kind(word: str, declared: bool) -> str:
    """Parameters and vectors are plain symbols, and the language's own letters are those of `symlearn.symbols`."""
    return "plain" if declared else "integer" if word in tuple("ijkrn") else "real" if word in tuple("xyz") else "plain"


def to_sympy(form: Any, rule: Rule | None = None, bound: Mapping[str, Any] | None = None) -> Any:
    """A formula, a list of them or a matrix, in the symbols that the rule was made from.

    Without a rule, or for one from a file, a parameter `a` is Symbol("a"), with no assumptions.
    """
    if isinstance(form, tuple):
        entries = [to_sympy(entry, rule, bound) for entry in form]
        return sp.Matrix(entries) if isinstance(entries[0], list) else entries
    return _Converter(rule).convert(form, bound or {})


class _Converter:
    def __init__(self, rule: Rule | None) -> None:
        self.kinds = rule.table.get("symbols", {}) if rule else {}
        self.declared = {*rule.parameters, *rule.state} if rule else set()
        self.size = sp.Integer(rule.actions) if rule and rule.actions else self.symbol("n")

    def symbol(self, word: str, make: Any = sp.Symbol) -> Any:
        return make(word, **facts_of(self.kinds.get(word) or usual_kind(word, word in self.declared)))

    def convert(self, form: Node, bound: Mapping[str, Any]) -> Any:
        op, word = form.op, form.value
        if op in BINDERS:
            return self.binder(form, bound)
        if op == "root":
            t = sp.Symbol("t")
            return sp.Poly(self.convert(form.args[0], {"t": t}), t).sqf_part().real_roots()[word - 1]
        parts = [self.convert(arg, bound) for arg in form.args]
        match op:
            case "number":
                return sp.Rational(word)
            case "name":
                return bound[word] if word in bound else self.size if word == "n" else self.symbol(word)
            case "index":
                return self.symbol(word, sp.IndexedBase)[parts[0]]
            case "compare":
                return sp.Rel(*parts, word)
            case "if":
                return _choice(parts, free_names(form.args[0]).isdisjoint(bound))
            case "call":
                return (CALLS.get(word) or sp.Function(word))(*parts)
        return BUILDERS[op](*parts)

    def binder(self, form: Node, bound: Mapping[str, Any]) -> Any:
        op, variable = form.op, sp.Symbol(form.value, **facts_of("real" if form.op == "mean" else "integer"))
        inner = {**bound, form.value: variable}
        body, second = self.convert(form.args[0], inner), self.convert(form.args[1], bound if op == "mean" else inner)
        if op == "mean":
            return E(body, variable, second)
        if op in ("max", "min"):
            way = 1 if op == "max" else -1
            return way * Largest(way * body, variable, When(second, 1, 0), self.size)
        if op == "sum":
            return Sum(When(second, body, 0), (variable, 1, self.size))
        counted = sp.And(second, body if op == "any" else sp.Not(body))
        count = Sum(When(counted, 1, 0), (variable, 1, self.size))
        return sp.Rel(count, 0, ">" if op == "any" else "==", evaluate=False)


def _choice(parts: list[Any], unbound: bool) -> Any:
    condition, then, otherwise = parts
    if not isinstance(then, sp.Expr):
        return sp.ITE(*parts)
    return sp.Piecewise((then, condition), (otherwise, True), evaluate=False) if unbound else When(*parts)
