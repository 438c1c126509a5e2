"""Asks Z3 whether formulas can hold together. The kernel writes the query, and no other module imports Z3."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import z3
from flint import fmpq, fmpq_poly

from symlearn.core.reals import Number, ball, real_roots
from symlearn.kernel.terms import Term

RELATIONS = {-1: "<", 0: "=", 1: ">"}


class Answer(NamedTuple):
    possible: bool | None  # None: no answer within the effort allowed
    model: Mapping[str, Number] = {}


class Query:
    """SMT-LIB over the reals. Whatever is not polynomial arithmetic or logic is an unknown, so a point is a model."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        self.reals: dict[Term, str] = {}
        self.truths: dict[Term, str] = {}
        self.assertions = [f"(assert {self.formula(formula)})" for formula in formulas]

    @property
    def script(self) -> str:
        declared = [f"(declare-const {name} Real)" for name in self.reals.values()]
        declared += [f"(declare-const {name} Bool)" for name in self.truths.values()]
        return "\n".join([*declared, *self.assertions])

    def formula(self, formula: Term) -> str:
        match formula.op:
            case "and" | "or":
                return _applied(formula.op, list(map(self.formula, formula.args)), str(formula.op == "and").lower())
            case "not":
                return f"(not {self.formula(formula.args[0])})"
            case "sign" if len(formula.value) == 2:
                (missing,) = RELATIONS.keys() - formula.value
                return f"(not ({RELATIONS[missing]} {self.term(formula.args[0])} 0.0))"
            case "sign":
                term = self.term(formula.args[0])
                return _applied("or", [f"({RELATIONS[sign]} {term} 0.0)" for sign in sorted(formula.value)], "false")
        return self.truths.setdefault(formula, f"b{len(self.truths)}")

    def term(self, term: Term) -> str:
        if term.rational is not None:
            size = (
                f"{abs(term.rational.p)}.0"
                if term.rational.q == 1
                else f"(/ {abs(term.rational.p)}.0 {term.rational.q}.0)"
            )
            return f"(- {size})" if term.rational < 0 else size
        if term.op in ("add", "mul"):
            return _applied("+" if term.op == "add" else "*", list(map(self.term, term.args)))
        if term.op == "power":
            return _applied("*", [self.term(term.args[0])] * term.value, "1.0")
        return self.reals.setdefault(term, f"v{len(self.reals)}")


def _applied(operator: str, parts: list[str], empty: str = "") -> str:
    if len(parts) > 1:
        return f"({operator} {' '.join(parts)})"
    return parts[0] if parts else empty


def _tactic(strategy: int, context: z3.Context) -> z3.Tactic:
    """One query takes a millisecond or for ever, by the order of its variables, so there are several orders."""
    if strategy <= 0:
        return z3.Then("simplify", *(["nlqsat"] if strategy < 0 else ["tseitin-cnf-core", "nlsat"]), ctx=context)
    if strategy <= 2:
        return z3.Tactic("qfnra-nlsat" if strategy == 1 else "smt", context)
    return z3.With(z3.Tactic("qfnra-nlsat", context), shuffle_vars=True, reorder=False, seed=strategy, ctx=context)


@lru_cache(maxsize=4096)
def solve(script: str, effort: int, strategy: int = 0) -> Answer:
    """`effort` counts Z3's own steps, and each query has a new context, so the answer is the same in every run.

    Strategy −1 takes quantifiers.
    """
    solver = _tactic(strategy, z3.Context()).solver()
    solver.set("rlimit", effort)
    solver.from_string(script)
    try:
        result = solver.check()
    except z3.Z3Exception:  # out of memory, or a tactic that gave up
        return Answer(None)
    if result != z3.sat:
        return Answer(False if result == z3.unsat else None)
    model = solver.model()
    reals = [name for name in model.decls() if name.arity() == 0 and z3.is_real(name())]
    return Answer(True, {name.name(): _number(model[name]) for name in reals})


def _number(value: z3.ExprRef) -> Number:
    if not z3.is_algebraic_value(value):
        return fmpq(value.numerator_as_long(), value.denominator_as_long())
    roots, near = real_roots(fmpq_poly(list(map(_number, value.poly())))), _number(value.approx(40))
    return min(roots, key=lambda root: abs(ball(root - near, 256)).mid())
