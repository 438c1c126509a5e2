"""What a formula means. A `Domain` supplies the values that the interpreter works on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import Any, NoReturn, Protocol, TypeVar

from symlearn.language.samples import unrolled
from symlearn.language.syntax import FORGONE, FUNCTIONS, LOOPS, TRUE, Definitions, Node, free_names, updated_name

V = TypeVar("V")  # the values of one domain, among which are the ints and the Booleans
Value = Any  # a value of a domain that the code at hand does not name
Scope = dict[str, Any]
Thunk = Callable[[], V]
Vector = Callable[[V], V]


class Undefined(ArithmeticError):
    """A formula divides by zero or leaves a function's domain."""


class NoSuchAction(Undefined):
    """A subscript is none of 1 to n. Where it is a literal, the author is at fault, and `refusal` is raised instead."""

    def __init__(self, message: str, refusal: Exception) -> None:
        super().__init__(message)
        self.refusal = refusal


class Arithmetic(Protocol):
    """All that the interpreter asks of a value itself: +, × and negation, with others of its domain and with ints."""

    def __add__(self, other: Any, /) -> Arithmetic: ...
    def __mul__(self, other: Any, /) -> Arithmetic: ...
    def __neg__(self) -> Arithmetic: ...


class Domain(Protocol[V]):
    """Every operation on values but their own `Arithmetic`. A condition's truth is a value too."""

    size: V  # n, the number of actions
    memo: dict[Any, Any]  # where the interpreter keeps the values of loops

    def number(self, value: Fraction) -> V: ...
    def divide(self, top: V, bottom: V) -> V: ...
    def power(self, base: V, exponent: V) -> V: ...
    def function(self, name: str, *args: V) -> V: ...
    def compare(self, relation: str, left: V, right: V) -> V: ...

    def root(self, polynomial: Node, rank: int) -> V:
        """A real root of a polynomial in t, counted from 1 upwards."""

    def branch(self, condition: V, then: Thunk[V], otherwise: Thunk[V]) -> V:
        """A choice. Its sides are given unevaluated, since the one that is not taken may be undefined."""

    def action(self, value: V) -> V:
        """The value as a subscript."""

    def loop(self, kind: str, body: Vector[V], condition: Vector[V] | None = None) -> V:
        """The sum, prod, all, any, max or min of `body` over the actions that meet the condition."""

    def mean(self, body: Vector[V], action: V) -> V:
        """The expectation of a function of the action's payoff."""


Code = Callable[[Scope, Domain[V]], V]
# The interpreter is checked against `Arithmetic`, so it can use nothing that some domain's values lack.
_Code = Code[Arithmetic]
_Arguments = Callable[[Scope, Domain[Arithmetic]], Sequence[Arithmetic]]


def extended(scope: Scope, names: Sequence[str], values: Sequence[Value]) -> Scope:
    """A copy of the scope, in which each of the names has its value."""
    assert len(names) == len(values)
    copy = scope.copy()
    copy.update(zip(names, values))  # noqa: B905, since `strict` takes as long as all the rest
    return copy


def identity(value: object) -> Hashable:
    """A key for remembering results. Whoever uses it must keep the value alive, or its id could be used again."""
    return value if type(value) is int else (id(value),)


def remembered(function: Callable[..., V]) -> Callable[..., V]:
    """A function that computes each of its values once."""
    known: dict[Hashable, tuple[V, object]] = {}  # each result, with the arguments to keep them alive

    def recall(*args: object) -> V:
        key = identity(args[0]) if len(args) == 1 else tuple(map(identity, args))
        found = known.get(key)
        if found is None:
            found = known[key] = (function(*args), args)
        return found[0]

    return recall


def mapped(function: Callable[[Value], V], entries: Sequence[Value]) -> tuple[V, ...]:
    """The function of each entry. Thousands of actions may share one object, and it is called once for them all."""
    distinct = dict(zip(map(id, entries), entries, strict=True))
    results = {key: function(entry) for key, entry in distinct.items()}
    return tuple(map(results.__getitem__, map(id, entries)))


def named_action(literal: Value, domain: Domain[Value]) -> Value:
    """An action that a formula names by its number, and which must therefore exist."""
    try:
        return domain.action(literal)
    except NoSuchAction as error:
        raise error.refusal from None


def _local_name(variable: str) -> str:
    """The key in a scope of a loop variable, a drawn payoff or an argument.

    A definition runs in the scope of the formula that uses it, but must not see that formula's local variables.
    So these have keys that no formula can spell.
    """
    return f"'{variable}"


def _key_of(variable: Node, bound: frozenset[str]) -> str:
    """Where a scope has the value of a name."""
    return _local_name(variable.value) if variable.value in bound else variable.value


class Interpreter:
    """Turns formulas that share definitions into Python closures.

    In a scope, a vector or a function is a callable. So is the updated value of a variable, even of a scalar. A formula
    that takes a mean over every action's payoff needs "E(u)" there too, which takes it of a function of that vector.
    """

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.bodies: dict[str, _Code] = {}

    def compile(self, node: Node, bound: frozenset[str] = frozenset()) -> Code[Any]:
        """The formula as a function of a scope and any domain. `bound` are the local variables around it."""
        match node.op:
            case "number" | "true" | "false" | "root":
                return _constant(node)
            case "name":
                key = _key_of(node, bound)
                return lambda scope, domain: scope[key]
            case "index":
                return self._entry(node.value, node.args[0], bound)
            case "new":
                return self._updated(node.args[0], bound)
            case "call" if node.value in self.definitions:
                return self._defined(node, bound)
            case "call":
                return self._call(node, bound)
            case "mean":
                return self._mean(node, bound)
            case "worlds":
                body = self.compile(node.args[0], bound)
                return lambda scope, domain: scope["E(u)"](lambda payoffs: body(scope | {FORGONE: payoffs}, domain))
            case "samples" | "sample":
                return self.compile(unrolled(node), bound)
            case "undefined":
                return partial(_undefined, node.value)
        if node.op in LOOPS:
            return self._loop(node, bound)
        return _operation(node, [self.compile(arg, bound) for arg in node.args])

    def _entry(self, vector: str, subscript: Node, bound: frozenset[str]) -> _Code:
        if subscript.op == "name":  # as nearly every subscript is
            key = _key_of(subscript, bound)
            return lambda scope, domain: scope[vector](domain.action(scope[key]))
        action = self._action(subscript, bound)
        return lambda scope, domain: scope[vector](action(scope, domain))

    def _action(self, node: Node, bound: frozenset[str]) -> _Code:
        label = self.compile(node, bound)
        if node.op == "number":
            return lambda scope, domain: named_action(label(scope, domain), domain)
        return lambda scope, domain: domain.action(label(scope, domain))

    def _updated(self, variable: Node, bound: frozenset[str]) -> _Code:
        key = updated_name(variable.value)
        if variable.op == "index":
            return self._entry(key, variable.args[0], bound)
        return lambda scope, domain: scope[key]()

    def _defined(self, call: Node, bound: frozenset[str]) -> _Code:
        """A use of a definition, whose body is compiled once for all its uses."""
        definition = self.definitions[call.value]
        values = self._arguments(call, bound)
        if call.value not in self.bodies:
            self.bodies[call.value] = self.compile(definition.body, frozenset(definition.arguments))
        body = self.bodies[call.value]
        keys = list(map(_local_name, definition.arguments))
        if not keys:
            return body
        return lambda scope, domain: body(extended(scope, keys, values(scope, domain)), domain)

    def _call(self, call: Node, bound: frozenset[str]) -> _Code:
        """A call of a built-in function, or of one that the scope supplies."""
        function = call.value
        values = self._arguments(call, bound)
        if function in FUNCTIONS:
            return lambda scope, domain: domain.function(function, *values(scope, domain))
        return lambda scope, domain: scope[function](*values(scope, domain))

    def _arguments(self, call: Node, bound: frozenset[str]) -> _Arguments:
        """The values of a call's arguments. Plain names, as in switch(i, x, j, y), are looked up in one step."""
        if len(call.args) > 1 and all(arg.op == "name" for arg in call.args):
            look_up = itemgetter(*(_key_of(arg, bound) for arg in call.args))
            return lambda scope, domain: look_up(scope)
        args = [self.compile(arg, bound) for arg in call.args]
        return lambda scope, domain: [arg(scope, domain) for arg in args]

    def _mean(self, node: Node, bound: frozenset[str]) -> _Code:
        key = _local_name(node.value)
        body = self.compile(node.args[0], bound | {node.value})
        action = self._action(node.args[1], bound)

        def run(scope: Scope, domain: Domain[Arithmetic]) -> Arithmetic:
            return domain.mean(lambda payoff: body(scope | {key: payoff}, domain), action(scope, domain))

        return run

    def _loop(self, node: Node, bound: frozenset[str]) -> _Code:
        """A loop is computed once for each set of values that it reads, so a sum inside a sum costs no more."""
        kind, key, inner = node.op, _local_name(node.value), bound | {node.value}
        body = self.compile(node.args[0], inner)
        condition = None if node.args[1] == TRUE else self.compile(node.args[1], inner)
        # A name may be read both as a local variable and, through a definition, as the outer one that it hides.
        free = free_names(node, self.definitions)
        reads = sorted(free | {_local_name(variable) for variable in free & bound})

        def run(scope: Scope, domain: Domain[Arithmetic]) -> Arithmetic:
            inputs = tuple(map(scope.get, reads))
            place = (run, *map(identity, inputs))
            found = domain.memo.get(place)
            if found is None:
                test = None if condition is None else lambda k: condition(scope | {key: k}, domain)
                value = domain.loop(kind, lambda k: body(scope | {key: k}, domain), test)
                found = domain.memo[place] = value, inputs  # the inputs are kept alive, as `identity` requires
            return found[0]

        return run


def _undefined(cause: str, scope: Scope, domain: Domain[Arithmetic]) -> NoReturn:
    raise Undefined(cause)


def _constant(node: Node) -> _Code:
    """Whole numbers and truth values are Python's own in every domain."""
    if node.op == "root":
        return lambda scope, domain: domain.root(node.args[0], node.value)
    if node.op == "number" and node.value.denominator > 1:
        return lambda scope, domain: domain.number(node.value)
    value = int(node.value) if node.op == "number" else node.op == "true"
    return lambda scope, domain: value


def _operation(node: Node, parts: list[_Code]) -> _Code:
    """An operator, applied to its compiled arguments."""
    match node.op, parts:
        case "neg", [operand]:
            return lambda scope, domain: -operand(scope, domain)
        case "not", [operand]:
            return lambda scope, domain: domain.branch(operand(scope, domain), lambda: False, lambda: True)
        case "div", [top, bottom]:
            return lambda scope, domain: domain.divide(top(scope, domain), bottom(scope, domain))
        case "pow", [base, exponent]:
            return lambda scope, domain: domain.power(base(scope, domain), exponent(scope, domain))
        case "compare", [left, right]:
            relation = node.value
            return lambda scope, domain: domain.compare(relation, left(scope, domain), right(scope, domain))
        case "if", [condition, then, otherwise]:
            return lambda scope, domain: domain.branch(
                condition(scope, domain), lambda: then(scope, domain), lambda: otherwise(scope, domain)
            )
    return _associative(node.op, parts)


def _associative(op: str, parts: list[_Code]) -> _Code:
    """A sum, product, conjunction or disjunction. It is split in halves, so that a long one stays shallow."""
    if len(parts) == 1:
        return parts[0]
    middle = (len(parts) + 1) // 2
    left, right = _associative(op, parts[:middle]), _associative(op, parts[middle:])
    match op:
        case "add":
            return lambda scope, domain: left(scope, domain) + right(scope, domain)
        case "mul":
            return lambda scope, domain: left(scope, domain) * right(scope, domain)
        case "and":
            return lambda scope, domain: domain.branch(left(scope, domain), lambda: right(scope, domain), lambda: False)
        case "or":
            return lambda scope, domain: domain.branch(left(scope, domain), lambda: True, lambda: right(scope, domain))
    raise AssertionError(op)
