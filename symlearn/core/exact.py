"""The domain of exact numbers, at a concrete number of actions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from symlearn.core import reals
from symlearn.core.deciding import MAX_ROOT, Deciding, algebraic_number, is_rational
from symlearn.core.numerals import formula
from symlearn.core.reals import Number, Power, Real
from symlearn.errors import InputError
from symlearn.language.interpreter import Interpreter, NoSuchAction, Undefined, Value, Vector
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import LOOPS

Arm = tuple[tuple[Number, Number], ...]  # what one action pays: each payoff, with its probability


def no_such_action(value: object, size: object) -> NoSuchAction:
    """The error for a subscript that is none of 1 to n."""
    missing = f"asks for action {value}, which does not exist when n = {size}"
    advice = 'actions are numbered 1 to n, and `actions` or assume = ["n >= …"] says how many there are'
    return NoSuchAction(f"it {missing}", InputError(f"a formula {missing}; {advice}"))


@dataclass
class Allowance:
    """How many more terms the loops over the actions may work out."""

    terms: float = math.inf


class Exact(Deciding):
    """Runs formulas on the numbers of `reals`, with the actions 1 to `size`. The bandit is read only for means.

    It never guesses: it raises `Unsure` where a sign cannot be told, or the allowance is spent.
    """

    exp, log, radical = staticmethod(reals.exp), staticmethod(reals.log), staticmethod(reals.radical)
    quotient, plain = staticmethod(reals.quotient), staticmethod(reals.simplest)
    root = staticmethod(algebraic_number)

    def __init__(self, size: int, bandit: Sequence[Arm] = (), allowance: Allowance | None = None) -> None:
        self.size, self.bandit, self.allowance = size, bandit, allowance or Allowance()
        self.actions = range(1, size + 1)
        self.memo: dict[Any, Any] = {}

    def holds(self, value: Value, signs: frozenset[int]) -> bool:
        return reals.sign(value) in signs

    def divide(self, top: Value, bottom: Value) -> Value:
        if type(bottom) is Real or type(top) is Real or not bottom:
            return super().divide(top, bottom)
        return top / fmpq(bottom)  # the usual case, with no detour

    def power(self, base: Value, exponent: Value) -> Value:
        """A power of a power of a positive number is taken in one step, so that (7^(10/19))^1.9 is seen to be 7."""
        if is_rational(base):
            return super().power(base, exponent)
        exponent = self.plain(exponent)
        if not is_rational(exponent):
            return super().power(base, exponent)
        merged = _as_one_power(base, exponent)
        if merged is not None:
            return super().power(merged.base, merged.exponent)
        if base.op == "exp" and exponent.denominator != 1:
            return reals.exp(base.args[0] * exponent)
        return super().power(base, exponent)

    def action(self, value: Value) -> int:
        if type(value) is int and 1 <= value <= self.size:
            return value
        value = reals.simplest(value)
        if is_rational(value):
            if value.denominator == 1 and 1 <= value <= self.size:
                return int(value)
        else:
            # It may be whole although that could not be shown. If so, this raises `Unsure`.
            nearest_whole = int(reals.approximate(value).round())
            reals.sign(value - nearest_whole)
        raise no_such_action(formula(value), self.size)

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        self.spend(self.size)
        return self.combined(kind, (body(k) for k in self.actions if condition is None or condition(k)))

    def each(self, vector: Vector) -> list[Value]:
        """The vector's entry for every action."""
        return list(map(vector, self.actions))

    def spend(self, terms: int) -> None:
        self.allowance.terms -= terms
        if self.allowance.terms < 0:
            raise reals.Unsure("it has too many terms to work out")

    def combined(self, kind: str, values: Iterable[Value]) -> Value:
        """The value of a loop that has these terms."""
        if kind == "sum":
            return reals.total(values)
        if kind == "prod":
            return math.prod(values)
        if kind == "all":
            return all(values)
        if kind == "any":
            return any(values)
        found = list(values)
        if not found:
            raise Undefined(f"it takes the {kind} of nothing")
        return self.function(kind, *found)

    def mean(self, body: Vector, action: int) -> Value:
        return reals.total(chance * body(payoff) for payoff, chance in self.bandit[action - 1])


def _as_one_power(base: Real, exponent: int | fmpq) -> Power | None:
    """(r^q)^exponent as one power of a rational, where the base is such a power and the result is plainer.

    A whole power stays a product, which cancels against the same product written out. The exception is a whole power
    of an exponential that comes out rational.
    """
    is_whole = exponent.denominator == 1
    if is_whole and base.op != "exp":
        return None
    inner = reals.as_power(base)
    if inner is None:
        return None
    merged = reals.with_least_root(inner.base, inner.exponent * exponent)
    largest_root = 1 if is_whole else MAX_ROOT
    return merged if merged.exponent.denominator <= largest_root else None


def read_number(text: str, key: str) -> Number:
    """The value of a formula with no variables. An error is reported under the key."""
    node = Reader({}, Vocabulary()).read(text, key, Vocabulary())
    try:
        if any(part.op in LOOPS for part in node.walk()):
            raise Undefined("it runs over actions")
        return reals.simplest(Interpreter({}).compile(node)({}, Exact(0)))
    except (Undefined, reals.Unsure) as error:
        raise InputError(f"{text} is not a number: {error}", key) from None
