"""What a formula means. This is the only interpreter; a `Domain` supplies the numbers it works on."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Protocol

from symlearn.language.syntax import FUNCTIONS, LOOPS, TRUE, Definitions, Node, free_names

Value = Any
Scope = dict[str, Any]
Thunk = Callable[[], Value]
Vector = Callable[[Value], Value]


class Undefined(ArithmeticError):
    """A formula divides by zero or leaves a function's domain."""


class NoSuchAction(Undefined):
    """A subscript is none of 1 to n. Where it is a literal, the author is at fault, and `refusal` is raised instead."""

    def __init__(self, message: str, refusal: Exception) -> None:
        super().__init__(message)
        self.refusal = refusal


class Domain(Protocol):
    """Values support + − × among themselves and with ints; every other operation is the domain's."""

    size: Value
    memo: dict[Any, Any]

    def number(self, value: Fraction) -> Value: ...
    def divide(self, top: Value, bottom: Value) -> Value: ...
    def power(self, base: Value, exponent: Value) -> Value: ...
    def function(self, name: str, *args: Value) -> Value: ...
    def root(self, polynomial: Node, rank: int) -> Value: ...
    def compare(self, relation: str, left: Value, right: Value) -> Value: ...
    def branch(self, condition: Value, then: Thunk, otherwise: Thunk) -> Value: ...
    def action(self, value: Value) -> Value: ...
    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value: ...
    def mean(self, body: Vector, action: Value) -> Value: ...


Code = Callable[[Scope, Domain], Value]


def identity(value: Value) -> Any:
    """A key for remembering results. Whoever uses it keeps the value alive."""
    return value if type(value) is int else (id(value),)


def remembered(function: Callable[..., Value]) -> Callable[..., Value]:
    """A function that computes each of its values once."""
    known: dict[Any, tuple[Value, Any]] = {}

    def recall(*args: Value) -> Value:
        key = identity(args[0]) if len(args) == 1 else tuple(map(identity, args))
        if (found := known.get(key)) is None:
            found = known[key] = (function(*args), args)
        return found[0]

    return recall


class Interpreter:
    """Turns formulas that share definitions into Python closures.

    In a scope, a vector or function is a callable, "new q" holds the updated q (a callable also for a
    scalar), and loop variables and arguments are kept apart under names that start with a quote.
    """

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.bodies: dict[str, Code] = {}

    def compile(self, node: Node, bound: frozenset[str] = frozenset()) -> Code:
        if node.op in LOOPS:
            return self._loop(node, bound)
        if node.op in ("number", "true", "false", "root"):
            return _constant(node)
        if node.op in ("name", "index", "new", "call", "mean"):
            return getattr(self, f"_{node.op}")(node, bound)
        return _operation(node, [self.compile(arg, bound) for arg in node.args])

    def _name(self, node: Node, bound: frozenset[str]) -> Code:
        key = "'" * (node.value in bound) + node.value
        return lambda scope, domain: scope[key]

    def _index(self, node: Node, bound: frozenset[str], prefix: str = "") -> Code:
        key, action = prefix + node.value, self._action(node.args[0], bound)
        return lambda scope, domain: scope[key](action(scope, domain))

    def _action(self, node: Node, bound: frozenset[str]) -> Code:
        label = self.compile(node, bound)
        if node.op == "number":
            return lambda scope, domain: named_action(label(scope, domain), domain)
        return lambda scope, domain: domain.action(label(scope, domain))

    def _new(self, node: Node, bound: frozenset[str]) -> Code:
        target = node.args[0]
        if target.op == "index":
            return self._index(target, bound, "new ")
        return lambda scope, domain: scope[f"new {target.value}"]()

    def _call(self, node: Node, bound: frozenset[str]) -> Code:
        word, args = node.value, [self.compile(arg, bound) for arg in node.args]
        if word in self.definitions:
            definition = self.definitions[word]
            if word not in self.bodies:
                self.bodies[word] = self.compile(definition.body, frozenset(definition.arguments))
            body, given = self.bodies[word], [("'" + a, arg) for a, arg in zip(definition.arguments, args, strict=True)]
            if not given:
                return body
            return lambda scope, domain: body(scope | {key: arg(scope, domain) for key, arg in given}, domain)
        if word in FUNCTIONS:
            return lambda scope, domain: domain.function(word, *[arg(scope, domain) for arg in args])
        return lambda scope, domain: scope[word](*[arg(scope, domain) for arg in args])

    def _mean(self, node: Node, bound: frozenset[str]) -> Code:
        key = "'" + node.value
        body, action = self.compile(node.args[0], bound | {node.value}), self._action(node.args[1], bound)
        return lambda scope, domain: domain.mean(
            lambda payoff: body(scope | {key: payoff}, domain), action(scope, domain)
        )

    def may_be_undefined(self, formula: Node) -> bool:
        """By its syntax alone, subscripts apart. Then it matters in which order `all` and `any` take the actions."""
        for node in formula.walk():
            last = node.args[-1] if node.args else node
            if node.op == "call" and node.value in self.definitions:
                if self.may_be_undefined(self.definitions[node.value].body):
                    return True
            elif (
                (node.op == "call" and node.value not in ("abs", "exp", "tanh", "max", "min"))
                or (node.op == "div" and not (last.op == "number" and last.value))
                or (node.op == "pow" and not (last.op == "number" and last.value >= 0 and last.value % 1 == 0))
                or (node.op in ("max", "min") and last != TRUE)
            ):
                return True
        return False

    def _loop(self, node: Node, bound: frozenset[str]) -> Code:
        """A loop is computed once for each set of values that it reads, so a sum inside a sum costs no more."""
        kind, key, inner = node.op, "'" + node.value, bound | {node.value}
        body = self.compile(node.args[0], inner)
        condition = None if node.args[1] == TRUE else self.compile(node.args[1], inner)
        outer, partial = free_names(node, self.definitions), kind in ("all", "any") and self.may_be_undefined(node)
        reads = sorted(outer | {"'" + variable for variable in outer & bound})

        def run(scope: Scope, domain: Domain) -> Value:
            inputs = [scope.get(variable) for variable in reads]
            place = (run, *map(identity, inputs))
            if place not in domain.memo:

                def term(k: Value) -> Value:
                    return body(scope | {key: k}, domain)

                term.may_be_undefined = partial  # type: ignore[attr-defined]
                test = None if condition is None else lambda k: condition(scope | {key: k}, domain)
                domain.memo[place] = domain.loop(kind, term, test), inputs
            return domain.memo[place][0]

        return run


def named_action(literal: Value, domain: Domain) -> Value:
    """An action that a formula names by its number, and which must therefore exist."""
    try:
        return domain.action(literal)
    except NoSuchAction as error:
        raise error.refusal from None


def _constant(node: Node) -> Code:
    if node.op == "root":
        return lambda scope, domain: domain.root(node.args[0], node.value)
    if node.op == "number" and node.value.denominator > 1:
        return lambda scope, domain: domain.number(node.value)
    value = int(node.value) if node.op == "number" else node.op == "true"
    return lambda scope, domain: value


def _operation(node: Node, parts: list[Code]) -> Code:
    a, b, c = (*parts, parts[0], parts[0])[:3]
    match node.op:
        case "neg":
            return lambda s, d: -a(s, d)
        case "div":
            return lambda s, d: d.divide(a(s, d), b(s, d))
        case "pow":
            return lambda s, d: d.power(a(s, d), b(s, d))
        case "compare":
            relation = node.value
            return lambda s, d: d.compare(relation, a(s, d), b(s, d))
        case "if":
            return lambda s, d: d.branch(a(s, d), lambda: b(s, d), lambda: c(s, d))
        case "not":
            return lambda s, d: d.branch(a(s, d), lambda: False, lambda: True)
    if len(parts) > 2:  # halves, so that a long chain stays shallow
        a, b = (_operation(node, half) if len(half) > 1 else half[0] for half in _halves(parts))
    match node.op:
        case "add":
            return lambda s, d: a(s, d) + b(s, d)
        case "mul":
            return lambda s, d: a(s, d) * b(s, d)
        case "and":
            return lambda s, d: d.branch(a(s, d), lambda: b(s, d), lambda: False)
    return lambda s, d: d.branch(a(s, d), lambda: True, lambda: b(s, d))


def _halves(parts: list[Code]) -> tuple[list[Code], list[Code]]:
    middle = (len(parts) + 1) // 2
    return parts[:middle], parts[middle:]
