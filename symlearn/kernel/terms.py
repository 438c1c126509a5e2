"""The kernel's terms. Every term has a real value at every point, so no rule needs a condition on definedness.

A point gives a whole n ≥ 2, each variable and function a value, and each real number a distribution of finite support.

op         args              value         meaning
number                       (p, q)        p / q
algebraic                    (c, rank)     that distinct real root of Σ c[k] tᵏ, from the left and from 0; or else 0
size                                       n
variable                     its name
bound                        depth         the variable of the loop that is this many loops further out (de Bruijn)
apply      any               its name      a function, or an entry of a vector
add, mul   any
power      t                 m ≥ 0         tᵐ, where 0⁰ = 1
inverse    t                               1 / t, and 0 at 0
if         formula, t, u
larger     t, u                            max(t, u)
exp, log   t                               log is 0 where t ≤ 0
root       t                 degree        0 where t ≤ 0
named      t                               t, marked as a unit that a search may leave whole
entry      t, list                         item t of the list, from 1, and 0 if there is none
sum        set, t                          Σ over actions, or the expectation over draws
max        set, t, formula                 the largest t among the members that satisfy the formula, and 0 if none does
witness    any-formula                     the least member that satisfies it; or else the least member; or else 0

A set is `actions`, the whole numbers 1 to n other than its arguments, or `draws`, the payoffs that an action pays with
positive probability. As a number, a set or a list is 0. A formula is `sign` (t has one of the signs in its value),
`whole`, `pays` (action, payoff), `definite` (see `computing`), or made by `and`, `or`, `not`, `all` and `any`. Its
value is 1 or 0, and any term but 0 counts as true.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from typing import Any
from weakref import ref

from flint import fmpq

from symlearn.language.syntax import SIGNS

Signs = frozenset[int]
ANY: Signs = frozenset({-1, 0, 1})
LOOPS = ("sum", "max", "all", "any")
SETS = ("actions", "draws")
FORMULAS = ("sign", "whole", "pays", "definite", "and", "or", "not", "all", "any")
ARITIES = {
    **dict.fromkeys(("apply", "add", "mul", "list", "actions", "and", "or"), None),
    **dict.fromkeys(("number", "algebraic", "size", "variable", "bound"), 0),
    **dict.fromkeys(("power", "inverse", "exp", "log", "root", "named", "witness", "draws"), 1),
    **dict.fromkeys(("sign", "whole", "definite", "not"), 1),
    **dict.fromkeys(("larger", "entry", "sum", "all", "any", "pays"), 2),
    **dict.fromkeys(("if", "max"), 3),
}
VALUES: dict[str, Callable[[Any], bool]] = {
    "number": lambda v: type(v) is tuple and list(map(type, v)) == [int, int] and v[1] > 0,
    "algebraic": lambda v: type(v) is tuple and list(map(type, v)) == [tuple, int] and {*map(type, v[0])} <= {int},
    "variable": lambda v: type(v) is str,
    "apply": lambda v: type(v) is str,
    "bound": lambda v: type(v) is int and v >= 0,
    "power": lambda v: type(v) is int and v >= 0,
    "root": lambda v: type(v) is int and v >= 2,
    "sign": lambda v: type(v) is frozenset and v <= ANY and {*map(type, v)} <= {int},
    "definite": lambda v: type(v) is bool,
}
FOLDED_BITS = 10**6
NO_VARIABLES: frozenset[Term] = frozenset()
_alive: dict[tuple[str, tuple[Term, ...], Any], ref[Term]] = {}


class Rejected(Exception):
    """A step does not follow by the rule that it names."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


class Term:
    """Equal terms are one object, so `is` compares them. A term is never changed."""

    __slots__ = ("__weakref__", "args", "digest", "free", "loose", "op", "rational", "value")
    op: str
    args: tuple[Term, ...]
    value: Any
    free: frozenset[Term]  # its variables
    loose: int  # how many loops it must stand in for each `bound` to mean something
    rational: fmpq | None  # its value, if it is plain arithmetic on numbers
    digest: int  # a fingerprint that is the same in every run, for sorting

    def __new__(cls, op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
        key = op, args, value  # here 1.0 is 1, but a known key gives the term whose value was checked
        if (known := _alive.get(key)) is not None and (term := known()) is not None:
            return term
        _require_meaning(op, args, value)
        term = object.__new__(cls)
        free, loose = frozenset([term]) if op == "variable" else NO_VARIABLES, value + 1 if op == "bound" else 0
        detail = zlib.crc32(value.encode()) if type(value) is str else value or 0
        digests = [zlib.crc32(op.encode()), detail]
        for place, arg in enumerate(args):
            require(type(arg) is Term, "expected terms")
            free = free if arg.free <= free else free | arg.free
            if arg.loose:
                loose = max(loose, arg.loose - 1 if place and op in LOOPS else arg.loose)
            digests.append(arg.digest)
        term.op, term.args, term.value, term.free, term.loose = op, args, value, free, loose
        term.rational, term.digest = None if free else _folded(op, args, value), hash(tuple(digests))
        _alive[key] = ref(term, partial(_alive.pop, key))
        return term

    def __add__(self, other: Term | int) -> Term:
        return Term("add", (self, number(other)))

    def __mul__(self, other: Term | int) -> Term:
        return Term("mul", (self, number(other)))

    def __neg__(self) -> Term:
        return Term("mul", (MINUS_ONE, self))

    def __sub__(self, other: Term | int) -> Term:
        return self + -number(other)

    def __truediv__(self, other: Term | int) -> Term:
        return self * Term("inverse", (number(other),))

    def __pow__(self, times: int) -> Term:
        return Term("power", (self if times >= 0 else Term("inverse", (self,)),), abs(times))


def _require_meaning(op: str, args: tuple[Term, ...], value: Any) -> None:
    require(type(args) is tuple and ARITIES.get(op, -1) in (None, len(args)), "no such term")
    require(VALUES[op](value) if op in VALUES else value is None, "a term has a value of the wrong kind")
    # These read the syntax of an argument, so no variable may stand for it.
    if op in LOOPS:
        require(args[0].op in SETS, "a loop runs over a set")
    elif op in ("entry", "witness"):
        require(args[-1].op == ("list" if op == "entry" else "any"), "an entry is of a list, and a witness of `any`")
    elif op == "definite":
        sums = args[0], *args[0].args[1:]
        require(all(each.op == "sum" and each.args[0] is ACTIONS for each in sums), "expected sums over all actions")


def _folded(op: str, args: tuple[Term, ...], value: Any) -> fmpq | None:
    if op == "number":
        return fmpq(*value)
    if op not in ("add", "mul", "power", "inverse") or any(arg.rational is None for arg in args):
        return None
    numbers: list[fmpq] = [arg.rational for arg in args]
    if op == "power":
        return numbers[0] ** value if numbers[0].height_bits() * value <= FOLDED_BITS else None
    if op == "inverse":
        return 1 / numbers[0] if numbers[0] else numbers[0]
    return sum(numbers, fmpq(0)) if op == "add" else math.prod(numbers, start=fmpq(1))


def number(value: Any) -> Term:
    """A rational as a term. A term stays as it is."""
    return value if type(value) is Term else Term("number", (), (int(value.numerator), int(value.denominator)))


def variable(name: str) -> Term:
    return Term("variable", (), name)


ZERO, ONE, MINUS_ONE, SIZE = number(0), number(1), number(-1), Term("size")
TRUE, FALSE, ACTIONS = Term("and"), Term("or"), Term("actions")


def has_sign(term: Term, signs: Signs) -> Term:
    return Term("sign", (term,), signs)


@lru_cache(maxsize=2**14)
def compare(left: Term, relation: str, right: Term | int) -> Term:
    return has_sign(left - right, SIGNS[relation])


def sides(comparison: Term) -> tuple[Term, Term]:
    """The two terms that `compare` was given."""
    require(comparison.op == "sign" and comparison.args[0].op == "add", "expected a comparison")
    parts = comparison.args[0].args
    require(len(parts) == 2 and parts[1].args and parts[1] is -parts[1].args[-1], "expected a comparison")
    return parts[0], parts[1].args[1]


def both(*formulas: Term) -> Term:
    return Term("and", formulas)


def either(*formulas: Term) -> Term:
    return Term("or", formulas)


def implies(conditions: Iterable[Term], conclusion: Term) -> Term:
    return either(*map(negation, conditions), conclusion)


@lru_cache(maxsize=2**14)
def negation(formula: Term) -> Term:
    """`not` is pushed inward, so a formula and its negation are told apart by syntax alone."""
    match formula.op:
        case "sign":
            return has_sign(formula.args[0], ANY - formula.value)
        case "and" | "or":
            return Term("or" if formula.op == "and" else "and", tuple(map(negation, formula.args)))
        case "all" | "any":
            return Term("any" if formula.op == "all" else "all", (formula.args[0], negation(formula.args[1])))
    return formula.args[0] if formula.op == "not" else Term("not", (formula,))


@lru_cache(maxsize=2**10)
def member(element: Term, among: Term) -> Term:
    require(among.op in SETS, "expected a set")
    if among.op == "draws":
        return Term("pays", (among.args[0], element))
    is_action = both(Term("whole", (element,)), compare(element, ">=", 1), compare(element, "<=", SIZE))
    return both(is_action, *(compare(element, "!=", other) for other in among.args))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replaces variables, all at once. A loop's variable has no name, so nothing can be captured."""
    require(all(old.op == "variable" and not new.loose for old, new in values.items()), "expected a substitution")
    old = frozenset(values)
    return _mapped(term, lambda t, _: not t.free.isdisjoint(old), lambda leaf, _: values[leaf])


def loop(op: str, among: Term, element: Term, *parts: Term) -> Term:
    """The loop whose variable stands where the variable `element` does in the parts."""
    require(element.op == "variable" and not any(part.loose for part in parts), "a loop binds a variable")
    bound = (_mapped(part, lambda t, _: element in t.free, lambda _, depth: Term("bound", (), depth)) for part in parts)
    return Term(op, (among, *bound))


@lru_cache(maxsize=2**12)
def instance(looping: Term, element: Term, place: int = 1) -> Term:
    """The body of a loop, or the formula of a `max`, with an element for the loop's variable."""
    require(looping.op in LOOPS and not looping.loose and not element.loose, "expected a loop and an element")
    return _mapped(looping.args[place], lambda t, depth: t.loose > depth, lambda *_: element)


def _mapped(term: Term, holds_it: Callable[[Term, int], bool], new: Callable[[Term, int], Term]) -> Term:
    """Puts `new` for each leaf that `holds_it` leads to. Both are told a part, and how many loops it stands in."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(part: Term, depth: int) -> Term:
        if not holds_it(part, depth):
            return part
        if (part, depth) not in done:
            inner = depth + 1 if part.op in LOOPS else depth
            args = tuple([visit(arg, inner if place else depth) for place, arg in enumerate(part.args)])
            done[part, depth] = Term(part.op, args, part.value) if args else new(part, depth)
        return done[part, depth]

    return visit(term, 0)
