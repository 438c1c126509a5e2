"""Between SymPy expressions and formulas. Rules made here are read from text, exactly as a rule file is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from symlearn import symbols
from symlearn.errors import InputError
from symlearn.language.syntax import FALSE, LOOPS, TRUE, Node, index, name, number
from symlearn.language.tokens import identifier
from symlearn.rules.reading import OBSERVED, read_rule
from symlearn.rules.rule import Rule

OPERATIONS = {sp.Add: "add", sp.Mul: "mul", sp.And: "and", sp.Or: "or", sp.Not: "not"}
FUNCTIONS = {sp.Max: "max", sp.Min: "min", sp.Abs: "abs", sp.exp: "exp", sp.log: "log", sp.tanh: "tanh"}
SIGN_FACTS = {
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": ">= 0",
    "nonpositive": "<= 0",
    "nonzero": "!= 0",
    "zero": "== 0",
}


class E(sp.Function):
    """E(body, x, action): the mean of the body when x is a payoff of the action."""

    @property
    def free_symbols(self) -> set[Any]:
        return (self.args[0].free_symbols - {self.args[1]}) | self.args[2].free_symbols

    def _latex(self, printer: Any) -> str:
        body, variable, action = map(printer._print, self.args)
        return rf"\mathrm{{E}}_{{{variable} \sim {action}}}\left[{body}\right]"


class Largest(sp.Function):
    """Largest(body, k, included): the maximum over the actions k at which `included` is 1."""


def to_tree(expression: Any) -> Node:
    if isinstance(expression, sp.Float):
        return number(Fraction(Decimal(repr(float(expression)) if expression._prec <= 53 else str(expression))))
    if isinstance(expression, sp.Rational):
        return number(Fraction(int(expression.p), int(expression.q)))
    if isinstance(expression, sp.Symbol):
        return name(identifier(expression.name))
    if isinstance(expression, sp.Indexed) and expression.rank == 1:
        return index(identifier(str(expression.base.label)), to_tree(expression.indices[0]))
    if isinstance(expression, sp.Sum):
        return _sum(expression)
    if isinstance(expression, sp.Piecewise):
        return _piecewise(expression.args)
    if expression in (sp.true, sp.false, sp.E):
        return {sp.true: TRUE, sp.false: FALSE, sp.E: Node("call", (number(1),), "exp")}[expression]
    kind, parts = (
        type(expression),
        tuple(to_tree(arg) for arg in expression.args) if isinstance(expression, sp.Basic) else (),
    )
    if kind in OPERATIONS or kind is sp.Pow:
        return Node(OPERATIONS.get(kind, "pow"), parts)
    if kind in FUNCTIONS or isinstance(expression, AppliedUndef):
        return Node("call", parts, FUNCTIONS.get(kind, kind.__name__))
    if isinstance(expression, sp.core.relational.Relational):
        return Node("compare", parts, expression.rel_op)
    if kind is sp.KroneckerDelta:
        return Node("compare", parts, "==")
    if kind in (sp.Heaviside, sp.sign):
        return to_tree(_by_sign(expression))
    if kind in (sp.Implies, sp.ITE):
        return Node("if", (*parts, TRUE)[:3])
    raise InputError(f"{expression} has no counterpart in the formula language")


def _by_sign(expression: Any) -> Any:
    value, (below, at) = expression.args[0], (-1, 0) if isinstance(expression, sp.sign) else (0, expression.args[1])
    return sp.Piecewise((1, value > 0), (below, value < 0), (at, True))


def _piecewise(pieces: tuple[Any, ...]) -> Node:
    if not pieces:
        return Node("div", (number(1), number(0)))  # SymPy's too is undefined where no condition holds
    value, condition = pieces[0]
    return (
        to_tree(value)
        if condition is sp.true
        else Node("if", (to_tree(condition), to_tree(value), _piecewise(pieces[1:])))
    )


def _sum(total: Any) -> Node:
    node = to_tree(total.function)
    for variable, first, last in total.limits:
        k = to_tree(variable)
        ends = [Node("compare", (k, to_tree(first)), ">=")] * (first != 1) + [
            Node("compare", (k, to_tree(last)), "<=")
        ] * (str(last) != "n")
        node = Node("sum", (node, Node("and", tuple(ends)) if ends[1:] else (*ends, TRUE)[0]), k.value)
    return node


def to_text(value: Any) -> Any:
    """Text for an expression, and the same for each entry of a list or matrix. Text is left as it is."""
    if isinstance(value, list | tuple | sp.MatrixBase) or hasattr(value, "tolist"):
        plain = value.tolist() if hasattr(value, "tolist") else value
        return list(map(to_text, plain)) if isinstance(plain, list | tuple) else plain
    if isinstance(value, sp.IndexedBase):
        return f"{value.label}[i]"
    return str(to_tree(value)) if isinstance(value, sp.Basic) else value


def _expressions(value: Any) -> Iterable[Any]:
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | sp.MatrixBase):
        return [part for entry in value for part in _expressions(entry)]
    return [value] * isinstance(value, sp.Basic)


def _rule(kind: str, given: dict[str, Any]) -> Rule:
    given = {key: value for key, value in given.items() if value is not None}
    for key in {"assume", "parameters"} & given.keys():
        given[key] = given[key] if isinstance(given[key], list | tuple) else [given[key]]
    table: dict[str, Any] = {"kind": kind}
    for key, value in given.items():
        try:
            entries = value.items() if isinstance(value, Mapping) else None
            table[key] = to_text(value) if entries is None else {to_text(head): to_text(body) for head, body in entries}
        except InputError as error:
            raise error.under(key) from None
    table["assume"] = [str(a) if isinstance(a, bool) else a for a in table.get("assume", [])]
    variables = _variables(given)
    known = {
        "n",
        "sigma",
        *OBSERVED[given.get("samples", 1) % 3 if kind == "imitation" else 0],
        *["r"] * ("explore" in table),
    }
    heads = [str(head) for key in ("parameters", "update", "define") for head in table.get(key, ())]
    declared = {head.partition("[")[0].partition("(")[0].strip() for head in heads}
    local = {word.strip() for head in heads for word in head.partition("(")[2].rstrip(") ").split(",")}
    new = [word + "[i]" * each for word, (each, _) in sorted(variables.items()) if word not in known | declared | local]
    table["parameters"] = [*table.get("parameters", []), *new]
    for word, (each, symbol) in sorted(variables.items()):
        table["assume"] += _facts(word, each, symbol, word in known | (local - declared), table)
    return read_rule({key: value for key, value in table.items() if value not in ([], {})})


def _variables(given: Mapping[str, Any]) -> dict[str, tuple[bool, Any]]:
    found: dict[str, tuple[bool, Any]] = {}
    for expression in _expressions(list(given.values())):
        bases = {base.label: base for base in expression.atoms(sp.IndexedBase)}
        for symbol in expression.free_symbols | bases.keys():
            if isinstance(symbol, sp.Symbol):
                entry = (symbol in bases, bases.get(symbol, symbol))
                if _sign(found.setdefault(identifier(symbol.name), entry)[1]) != _sign(entry[1]):
                    raise InputError(f"two different symbols are both called {symbol}")
    return found


def _sign(symbol: Any) -> str:
    found = [
        text for fact, text in SIGN_FACTS.items() if symbol.assumptions0.get(fact) or getattr(symbol, f"is_{fact}")
    ]
    return "== 0" if "== 0" in found else found[0] if found else ""


def _facts(word: str, each: bool, symbol: Any, built_in: bool, table: Mapping[str, Any]) -> list[str]:
    """SymPy has already simplified with a symbol's assumptions, so they must become the rule's."""
    if not built_in and symbol.is_integer:
        raise InputError(f"parameters are real numbers, so {word} cannot be an integer symbol", "parameters")
    if not (sign := _sign(symbol)) or word in ("i", "j", "k", "r", "n", "sigma") and built_in:  # noqa: RUF021
        return []
    if not built_in:
        return [f"all({word}[k] {sign} for k in actions)" if each else f"{word} {sign}"]
    low, high = table.get("payoffs", (0, 1))
    if sign == ">= 0" and str(low) == "0":
        return []
    if str(low)[0].isdigit() or str(high).lstrip("-")[0].isdigit():
        raise InputError(
            f"{word} ranges over all payoffs in [{low}, {high}]: use the one in symlearn.symbols", "payoffs"
        )
    return [f"{low} {sign}", f"{high} {sign}"]


def LearningRule(
    *,
    own: Any = None,
    other: Any = None,
    A: Any = None,
    B: Any = None,
    choose: Any = None,
    update: Mapping[Any, Any] | None = None,
    sigma: Any = None,
    **keys: Any,
) -> Rule:
    """A learning rule from SymPy expressions or text, under the keys of a rule file. Free symbols are its parameters."""
    return _rule(
        "learning",
        {"own": own, "other": other, "A": A, "B": B, "choose": choose, "update": update, "sigma": sigma} | keys,
    )


def ImitationRule(*, switch: Any, explore: Any = None, samples: int | None = None, **keys: Any) -> Rule:
    """An imitation rule from SymPy expressions or text, under the keys of a rule file. Free symbols are its parameters."""
    return _rule("imitation", {"switch": switch, "explore": explore, "samples": samples} | keys)


def to_sympy(form: Any, rule: Rule | None = None, bound: Mapping[str, Any] | None = None) -> Any:
    """A formula, a list of them or a matrix. A parameter `a` is Symbol("a"), with no assumptions."""
    if isinstance(form, tuple):
        entries = [to_sympy(entry, rule) for entry in form]
        return sp.Matrix(entries) if isinstance(entries[0], list) else entries
    size, bound = rule and rule.actions or symbols.n, dict(bound or {})  # noqa: RUF021
    op, word = form.op, form.value
    if op in (*LOOPS, "mean"):
        bound[word] = variable = sp.Symbol(word, real=True) if op == "mean" else sp.Symbol(word, integer=True)
    parts = [to_sympy(arg, rule, {"t": sp.Symbol("t")} if op == "root" else bound) for arg in form.args]
    match op:
        case "number" | "true" | "false":
            return sp.Rational(word) if op == "number" else sp.sympify(op == "true")
        case "name":
            built_in = (
                word in "ijkrnxyz" and len(word) == 1 and not (rule and word in {**rule.parameters, **rule.state})
            )
            return bound.get(word, getattr(symbols, word) if built_in else sp.Symbol(word))
        case "index":
            return sp.IndexedBase(word)[parts[0]]
        case "neg" | "div" | "pow":
            return -parts[0] if op == "neg" else parts[0] / parts[1] if op == "div" else parts[0] ** parts[1]
        case "compare":
            return sp.Rel(*parts, word)
        case "if":
            return sp.Piecewise((parts[1], parts[0]), (parts[2], True), evaluate=False)
        case "call" | "new":
            known = {text: function for function, text in FUNCTIONS.items()} | {"sqrt": sp.sqrt}
            return known.get(word, sp.Function(word or op))(*parts)
        case "root":
            return sp.Poly(parts[0], sp.Symbol("t")).sqf_part().real_roots()[word - 1]
        case "mean":
            return E(parts[0], variable, parts[1])
        case "sum" | "all" | "any" | "max" | "min":
            return _loop(op, parts[0], parts[1], variable, size)
    return {text: kind for kind, text in OPERATIONS.items()}[op](*parts)


def _loop(op: str, body: Any, condition: Any, variable: Any, size: Any) -> Any:
    def where(value: Any, test: Any) -> Any:
        return value if test is sp.true else sp.Piecewise((value, test), (0, True), evaluate=False)

    if op in ("max", "min"):
        way = 1 if op == "max" else -1
        return way * Largest(way * body, variable, where(sp.S.One, condition))
    if op == "sum":
        return sp.Sum(where(body, condition), (variable, 1, size))
    count = sp.Sum(where(sp.S.One, sp.And(condition, body if op == "any" else sp.Not(body))), (variable, 1, size))
    return sp.Gt(count, 0, evaluate=False) if op == "any" else sp.Eq(count, 0, evaluate=False)
