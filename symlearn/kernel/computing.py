"""The truth of a formula that has no unknowns, at one number of actions, by the core's certified numbers."""

import itertools
import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from flint import fmpq_mat, fmpq_poly

from symlearn.core import reals
from symlearn.core.reals import Number, sign
from symlearn.kernel.terms import ACTIONS, LOOPS, Rejected, Term, require

Elements = tuple[int, ...]  # the values of the variables of the running loops, the innermost first
Code = Callable[[Elements], Number]
FUNCTIONS: dict[str, Callable[..., Number]] = {
    "inverse": lambda term, x: reals.quotient(1, x) if sign(x) else 0,
    "power": lambda term, x: math.prod([x] * term.value) if isinstance(x, reals.Real) else x**term.value,
    "larger": lambda term, x, y: x if sign(x - y) >= 0 else y,
    "exp": lambda term, x: reals.exp(x),
    "log": lambda term, x: reals.log(x) if sign(x) > 0 else 0,
    "root": lambda term, x: reals.radical(x, term.value) if sign(x) > 0 else 0,
    "named": lambda term, x: x,
    "sign": lambda term, x: int(sign(x) in term.value),
    "whole": lambda term, x: int(_rational(x).denominator == 1),
    "not": lambda term, x: int(not sign(x)),
}


def is_true(formula: Term, size: int) -> bool:
    try:
        return bool(sign(_Compiler(size).code(formula)(())))
    except reals.Unsure as error:
        raise Rejected(str(error)) from None


def _rational(value: Number) -> Any:
    require(not isinstance(value := reals.simplest(value), reals.Real), "expected a rational number")
    return value


class _Compiler:
    """Turns terms into closures, which run many times faster than a walk of the term."""

    def __init__(self, size: int) -> None:
        self.size, self.code = size, cache(self._code)

    def _code(self, term: Term) -> Code:
        if term.rational is not None or term.op == "size":
            constant = self.size if term.rational is None else term.rational
            return lambda elements: constant
        code = self._operation(term)
        if term.op == "bound" or (term.loose > 1 and term.op not in LOOPS):
            return code
        remembered = cache(code)  # a term reads only the `loose` innermost variables
        return lambda elements: remembered(elements[: term.loose])

    def _operation(self, term: Term) -> Code:
        match term.op:
            case "bound":
                return lambda elements: elements[term.value]
            case "algebraic":
                roots = reals.real_roots(fmpq_poly(list(term.value[0])))
                require(0 <= term.value[1] < len(roots), "the polynomial has no such root")
                return lambda elements: roots[term.value[1]]
            case "sum" | "max" | "all" | "any":
                require(term.args[0] is ACTIONS, "expected a loop over all actions")
                return partial(self._loop, term.op, self.code(term.args[1]), self.code(term.args[-1]))
            case "entry":
                return partial(self._entry, self.code(term.args[0]), term.args[1].args)
            case "definite":
                return partial(self._definite, term, self.code(term.args[0].args[1].args[1]))
        parts = [self.code(arg) for arg in term.args]
        match term.op:
            case "add":
                return lambda elements: reals.total([part(elements) for part in parts])
            case "mul":
                return lambda elements: math.prod([part(elements) for part in parts])
            case "and" | "or":
                join = all if term.op == "and" else any
                return lambda elements: int(join(sign(part(elements)) for part in parts))
            case "if":
                return lambda elements: parts[1 if sign(parts[0](elements)) else 2](elements)
        require(term.op in FUNCTIONS, "the formula has an unknown")
        function = FUNCTIONS[term.op]
        return lambda elements: function(term, *[part(elements) for part in parts])

    def _entry(self, place: Code, items: tuple[Term, ...], elements: Elements) -> Number:
        at = _rational(place(elements))
        return self.code(items[int(at) - 1])(elements) if at.denominator == 1 and 1 <= at <= len(items) else 0

    def _loop(self, op: str, body: Code, condition: Code, elements: Elements) -> Number:
        each = [(action, *elements) for action in range(1, self.size + 1)]
        if op == "max":
            values = [body(at) for at in each if sign(condition(at))]
            return reals.ascending(values)[-1] if values else 0
        if op == "sum":
            return reals.total(map(body, each))
        return int((all if op == "all" else any)(sign(body(at)) for at in each))

    def _definite(self, term: Term, weight: Code, elements: Elements) -> Number:
        """Of Σₐ Σᵦ w(a, b): whether Σ w(a, b) (uₐ − uᵦ)² over a < b is never negative.

        With the value True, whether it is positive unless all u are equal. The form ignores a shift of u, so the last
        u is set to 0, which leaves the Laplacian of w without its last row and column.
        """
        matrix = fmpq_mat(self.size, self.size)
        for a, b in itertools.combinations(range(self.size), 2):
            w = _rational(weight((b + 1, a + 1, *elements)))
            matrix[a, b], matrix[b, a], matrix[a, a], matrix[b, b] = -w, -w, matrix[a, a] + w, matrix[b, b] + w
        matrix = fmpq_mat([row[:-1] for row in matrix.tolist()[:-1]])
        # Sylvester's criterion is quick. With no rows swapped, this diagonal has the signs of the leading minors.
        order, _, _, upper = matrix.numer_denom()[0].fflu()
        if all(order[k, k] == 1 and upper[k, k] > 0 for k in range(self.size - 1)):
            return 1
        # The eigenvalues are real, so their signs are allowed just if those of det(t + matrix)'s coefficients are.
        return int(all(c > 0 if term.value else c >= 0 for c in (-matrix).charpoly().coeffs()))
