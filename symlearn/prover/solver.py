"""Asks Z3 whether polynomial conditions can hold together. No other module imports it."""

from collections.abc import Mapping
from typing import NamedTuple

import z3
from flint import fmpq, fmpq_poly

from symlearn.core.reals import Number, ball, real_roots


class Answer(NamedTuple):
    possible: bool | None  # None: no answer in time
    model: Mapping[str, Number] = {}


def _tactic(strategy: int) -> z3.Tactic:
    """One query takes a millisecond or for ever, by the order of its variables, so there are several orders."""
    if strategy < 0:
        return z3.Then("simplify", "nlqsat")
    if strategy == 0:
        return z3.Then("simplify", "nlsat")
    if strategy == 1:
        return z3.Tactic("qfnra-nlsat")
    if strategy == 2:
        return z3.Tactic("smt")
    return z3.With("qfnra-nlsat", shuffle_vars=True, reorder=False, seed=strategy)


def solve(script: str, seconds: float, strategy: int = 0, model: bool = False) -> Answer:
    """Strategy −1 takes quantifiers. Each query gets a fresh solver, since a used one falls back on a weaker engine."""
    solver = _tactic(strategy).solver()
    solver.set("timeout", max(1, int(seconds * 1000)))
    try:
        solver.from_string(script)
        result = solver.check()
    except z3.Z3Exception as error:
        if b"(error" in error.value if isinstance(error.value, bytes) else "(error" in str(error):
            raise
        return Answer(None)  # out of memory, or a tactic that gave up
    if result != z3.sat or not model:
        return Answer(None if result == z3.unknown else result == z3.sat)
    found = solver.model()
    return Answer(
        True,
        {
            name.name(): _number(found[name])
            for name in found.decls()
            if name.arity() == 0 and name.range() == z3.RealSort()
        },
    )


def _number(value: z3.ExprRef) -> Number:
    if not z3.is_algebraic_value(value):
        return fmpq(value.numerator_as_long(), value.denominator_as_long())
    roots, near = real_roots(fmpq_poly(list(map(_number, value.poly())))), _number(value.approx(40))
    return min(roots, key=lambda root: abs(ball(root - near, 256)).mid())
