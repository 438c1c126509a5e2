"""Points of the simplex, and formulas at them, in intervals of many digits."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

import sympy as sp
from flint import arb, fmpq

from symlearn.core.deciding import Deciding, is_rational
from symlearn.language.interpreter import Interpreter, Scope, Value
from symlearn.language.syntax import CONDITIONS, Node
from symlearn.records.payoffs import SHARES
from symlearn.rest_points.symbolic import expression, sign_of

BITS = 400


class Scalar(Deciding):
    """A domain for formulas whose loops are written out."""

    size = 2**31

    def __init__(self) -> None:
        self.memo: dict[Any, Any] = {}

    def action(self, value: Value) -> Value:
        return value


class Balls(Scalar):
    """Intervals. One that holds 0 counts as 0."""

    sign = staticmethod(sign_of)

    def holds(self, value: Value, signs: frozenset[int]) -> bool:
        return self.sign(value) in signs

    def quotient(self, top: Value, bottom: Value) -> Value:
        return fmpq(top) / bottom if is_rational(top) and is_rational(bottom) else arb(top) / bottom

    def exp(self, value: Value) -> arb:
        return arb(value).exp()

    def log(self, value: Value) -> arb:
        return arb(value).log()

    def radical(self, value: Value, degree: int) -> arb:
        return arb(value).root(degree)


BALLS = Balls()


@dataclass(frozen=True, eq=False)
class Point:
    """Every population's shares in one row: rationals or intervals, and their closed forms if those are known."""

    values: tuple[Value, ...]
    exact: tuple[sp.Expr, ...] | None = None

    @classmethod
    def rational(cls, values: Sequence[fmpq]) -> "Point":
        return cls(tuple(values), tuple(map(expression, values)))

    @property
    def floats(self) -> list[float]:
        return list(map(float, self.values))

    def coincides(self, other: "Point") -> bool:
        return not any(BALLS.sign(own - theirs) for own, theirs in zip(self.values, other.values, strict=True))


class Formulas:
    """Formulas in the shares, one for each action of each population in turn."""

    def __init__(self, nodes: Sequence[Node], sizes: Sequence[int]) -> None:
        self.nodes = nodes
        self.blocks = [range(sum(sizes[:place]), sum(sizes[: place + 1])) for place in range(len(sizes))]
        shared, rest = _with_shared_parts(nodes)
        self._shared = {word: Interpreter({}).compile(node) for word, node in shared.items()}
        self._codes = [Interpreter({}).compile(node) for node in rest]

    def in_proportion(self, weights: Sequence[Value]) -> list[Value]:
        """The shares that are in proportion to these weights, within each population."""
        return [weights[place] / sum(weights[k] for k in block) for block in self.blocks for place in block]

    def at(self, values: Sequence[Value], domain: Any = BALLS) -> list[Value]:
        """Raises `Undefined` where one of them is. The domain needs no loops, so a `Scalar` will do."""

        def shares(block: range) -> Callable[[int], Value]:
            return lambda action: values[block[action - 1]]

        scope: Scope = dict(zip(SHARES, map(shares, self.blocks), strict=False))
        # A part waits until it is asked for, since one in a side of a choice may be undefined where that is not taken.
        for word, code in self._shared.items():
            scope[word] = cache(partial(code, scope, domain))
        try:
            return [code(scope, domain) for code in self._codes]
        finally:
            scope.clear()  # its parts refer to it, so it would wait for the collector


class _Part(NamedTuple):
    """A formula whose arguments are given by their numbers, so that it is quick to compare."""

    op: str
    value: Any
    args: tuple[int, ...]


def _with_shared_parts(nodes: Sequence[Node]) -> tuple[dict[str, Node], list[Node]]:
    """Makes each number that occurs more than once a function of no arguments, so that it is worked out once."""
    numbers: dict[_Part, int] = {}
    roots: dict[int, Node] = {}  # which bind a variable, and so are kept whole

    def numbered(node: Node) -> int:
        part = _Part(node.op, node.value, tuple(map(numbered, node.args)))
        found = numbers.setdefault(part, len(numbers))
        if node.op == "root":
            roots[found] = node
        return found

    wholes = list(map(numbered, nodes))
    uses = Counter(chain(wholes, *(part.args for part in numbers)))
    shared: dict[str, Node] = {}
    shortened: list[Node] = []  # by number, and a part's arguments have lower numbers
    for place, (op, value, args) in enumerate(numbers):
        short = roots.get(place) or Node(op, tuple(shortened[arg] for arg in args), value)
        if args and uses[place] > 1 and op not in CONDITIONS:
            shared[f"part {place}"] = short
            short = Node("call", (), f"part {place}")
        shortened.append(short)
    return shared, [shortened[place] for place in wholes]


def is_at_rest(f: Formulas, point: Point) -> bool:
    try:
        return not any(map(BALLS.sign, f.at(point.values)))
    except ArithmeticError:
        return False


def is_nash(means: Formulas, point: Point) -> bool:
    """Whether no action pays more than one that is in use."""
    paid = means.at(point.values)
    used = [(block, i) for block in means.blocks for i in block if BALLS.sign(point.values[i])]
    return all(BALLS.sign(paid[i] - paid[j]) >= 0 for block, i in used for j in block)
