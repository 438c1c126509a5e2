"""SymPy proposes a standard form for a product of roots, powers and logarithms, and the search proves it equal.

The search takes √(4t) and √t for unrelated atoms. That is enough for most rules, so this is its last resort, and
SymPy is imported only here and then.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from flint import fmpq

from symlearn.core.deciding import MAX_ROOT, NOT_NEGATIVE, POSITIVE
from symlearn.kernel.laws import equal, exp, log
from symlearn.kernel.terms import Signs, Term, has_sign, number, substitute
from symlearn.search.bounding.templates import Holes, by_template
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Unfolding
from symlearn.search.parts import FUNCTIONS, parts_of

if TYPE_CHECKING:
    import sympy

PRODUCTS = ("mul", "power", "inverse", *FUNCTIONS)


class _NoTerm(Exception):
    """SymPy's answer has a part that the kernel has no term for."""


def simplified(case: Case, term: Term) -> Unfolding | None:
    """The term in SymPy's form, where that is another and the two can be shown equal."""
    holes = Holes()

    def shape_of(part: Term) -> Term:
        if part.rational is not None:
            return part
        if part.op in PRODUCTS:
            return Term(part.op, tuple(map(shape_of, part.args)), part.value)
        return holes.put_for(part)

    shape = shape_of(term)
    if term in case.world.simplest or not any(part.op in ("root", "log") for part in parts_of(shape)):
        return None
    known = {variable: case.signs_of(part) for part, variable in holes.variables.items()}
    proposal = _proposal(shape, tuple((variable, signs) for variable, (signs, _) in known.items()))
    if proposal is None:
        return None
    conditions = {has_sign(variable, signs): proof for variable, (signs, proof) in known.items()}
    values = holes.values()
    result = substitute(proposal, values)
    if term in parts_of(result):  # unfolding it would never end
        return None
    proof = by_template(case, equal(shape, proposal), conditions, values)
    if proof is None:
        return None
    case.world.simplest.update(substitute(part, values) for part in parts_of(proposal))
    return Unfolding(result, proof)


@lru_cache(maxsize=2**10)
def _proposal(shape: Term, variables: tuple[tuple[Term, Signs], ...]) -> Term | None:
    """SymPy's form of a term in variables that have these signs."""
    import sympy

    def symbol(variable: Term, signs: Signs) -> sympy.Symbol:
        if signs == POSITIVE:
            return sympy.Symbol(variable.value, positive=True)
        if signs <= NOT_NEGATIVE:
            return sympy.Symbol(variable.value, nonnegative=True)
        return sympy.Symbol(variable.value, real=True)

    symbols = {variable: symbol(variable, signs) for variable, signs in variables}
    expression = sympy.expand(_to_sympy(shape, symbols), mul=False, multinomial=False, power_exp=False)
    try:
        return _from_sympy(expression, {each: variable for variable, each in symbols.items()})
    except _NoTerm:
        return None


def _to_sympy(term: Term, symbols: dict[Term, sympy.Symbol]) -> sympy.Expr:
    import sympy

    if term.rational is not None:
        return sympy.Rational(int(term.rational.p), int(term.rational.q))
    if term in symbols:
        return symbols[term]
    first, *others = (_to_sympy(arg, symbols) for arg in term.args)
    match term.op:
        case "mul":
            return sympy.Mul(first, *others)
        case "power":
            return first**term.value
        case "inverse":
            return 1 / first
        case "root":
            return sympy.root(first, term.value)
    return sympy.exp(first) if term.op == "exp" else sympy.log(first)


def _from_sympy(expression: sympy.Expr, variables: dict[sympy.Symbol, Term]) -> Term:
    import sympy

    if expression in variables:
        return variables[expression]
    if expression.is_Rational:
        return number(fmpq(expression.p, expression.q))
    parts = tuple(_from_sympy(arg, variables) for arg in expression.args)
    if expression.is_Add:
        return Term("add", parts)
    if expression.is_Mul:
        return Term("mul", parts)
    if isinstance(expression, sympy.exp):
        return exp(parts[0])
    if isinstance(expression, sympy.log):
        return log(parts[0])
    if not expression.is_Pow:
        raise _NoTerm
    base, times = parts[0], parts[1].rational
    if times is None or times.q > MAX_ROOT:
        return exp(parts[1] * log(base))
    root = base if times.q == 1 else Term("root", (base,), int(times.q))
    return root ** int(times.p)
