"""The formula language on Fractions, by way of Python's own parser. It shares no code with symlearn."""

import ast
import itertools
import math
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache

from tests.differential.worlds import worlds_of

# An irrational value is a Fraction good to 260 digits, so a difference below 10^-230 is taken for a tie.
PRECISION, TIE = Context(prec=260), 10**230


class Undefined(ArithmeticError):
    pass


class TooSmall(Exception):
    """A positive number that this arithmetic would take for zero, or the inverse of one."""


def sign(value):
    top = value.numerator
    return 0 if abs(top) * TIE < value.denominator else 1 if top > 0 else -1


def _rounded(function, value):
    return Fraction(function(PRECISION.divide(Decimal(value.numerator), Decimal(value.denominator))))


@cache
def exp(value):
    if abs(value) > 500:
        raise TooSmall
    return _rounded(PRECISION.exp, value)


@cache
def log(value):
    if sign(value) <= 0:
        raise Undefined
    return _rounded(PRECISION.ln, value)


def divide(top, bottom):
    if not sign(bottom):
        raise Undefined
    return Fraction(top, bottom) if isinstance(top, int) else top / bottom


def power(base, exponent):
    if exponent.denominator == 1:
        return base ** int(exponent) if exponent >= 0 else divide(1, base ** int(-exponent))
    return 0 if not sign(base) and exponent > 0 else exp(exponent * log(base))


def _extreme(pick):
    def extreme(*values):
        if not (values := list(values[0]) if len(values) == 1 else values):
            raise Undefined
        return pick(values)

    return extreme


def _compare(relations, *sides):
    """The sides come as functions, since a chain stops at the first link that fails."""
    left = sides[0]()
    for signs, side in zip(relations, sides[1:], strict=True):
        right = side()
        if sign(left - right) not in signs:
            return False
        left = right
    return True


def _expectation(bandit, body, *actions):
    draws = itertools.product(*(bandit[action].items() for action in actions))
    return sum(math.prod(chance for _, chance in draw) * body(*(x for x, _ in draw)) for draw in draws)


def _over_worlds(names, body):
    return sum(chance * body(names | {"u": u}) for chance, u in worlds_of(names["the bandit"]))


def _root(polynomial, rank):
    import sympy

    t = sympy.Symbol("t")
    return Fraction(str(sympy.real_roots(sympy.Poly(sympy.sympify(polynomial), t).sqf_part())[rank - 1].evalf(260)))


FUNCTIONS = {
    "sum": sum,
    "prod": math.prod,
    "all": all,
    "any": any,
    "abs": abs,
    "max": _extreme(max),
    "min": _extreme(min),
    "exp": exp,
    "log": log,
    "sqrt": lambda value: power(value, Fraction(1, 2)),
    "tanh": lambda value: divide(exp(2 * value) - 1, exp(2 * value) + 1),
}
RUNTIME = FUNCTIONS | {f.__name__: f for f in (Fraction, divide, power, _compare, _expectation, _over_worlds, _root)}
SIGNS = {ast.Lt: (-1,), ast.LtE: (-1, 0), ast.Eq: (0,), ast.NotEq: (-1, 1), ast.GtE: (0, 1), ast.Gt: (1,)}
OPERATORS = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "divide({}, {})",
    ast.Pow: "power({}, {})",
}


def parse(text):
    return ast.parse("(" + str(text).replace("^", "**") + ")", mode="eval").body


def _python(node, local, defined):
    """Python source for a formula. Loop variables and arguments are local, and every other name is in `names`."""

    def inner(part, *more):
        return _python(part, local | {*more}, defined)

    match node:
        case ast.Constant(value):
            return f"Fraction('{value}')" if isinstance(value, float) else str(value)
        case ast.Name(word):
            if word in local:
                return f"{word}_"
            return f"names['{word}'](names)" if word in defined else f"names['{word}']"
        case ast.Subscript(ast.Name(word), action):
            return f"names['{word}'][{inner(action)}]"
        case ast.UnaryOp(operator, value):
            return f"({'not ' if isinstance(operator, ast.Not) else '-'}{inner(value)})"
        case ast.BinOp(left, operator, right):
            return OPERATORS[type(operator)].format(inner(left), inner(right))
        case ast.BoolOp(operator, values):
            return "(" + (" and " if isinstance(operator, ast.And) else " or ").join(map(inner, values)) + ")"
        case ast.IfExp(test, then, otherwise):
            return f"({inner(then)} if {inner(test)} else {inner(otherwise)})"
        case ast.Compare(left, relations, others):
            sides = ", ".join(f"lambda: {inner(side)}" for side in (left, *others))
            return f"_compare({tuple(SIGNS[type(relation)] for relation in relations)}, {sides})"
        case ast.GeneratorExp(body, loops):
            variables, clauses = [], []
            for loop in loops:
                variables.append(loop.target.id)
                clauses.append(f"for {loop.target.id}_ in names['the {loop.iter.id}']")
                clauses += [f"if {inner(test, *variables)}" for test in loop.ifs]
            return f"({inner(body, *variables)} {' '.join(clauses)})"
        case ast.Call(ast.Name("new"), [target]):
            return inner(target).replace("names['", "names['new ", 1)
        case ast.Call(ast.Name("root"), [polynomial, rank]):
            return f"_root({ast.unparse(polynomial)!r}, {inner(rank)})"
        case ast.Call(ast.Name("E"), [body], [_, *_] as draws):
            payoffs, actions = [draw.arg for draw in draws], ", ".join(inner(draw.value) for draw in draws)
            head = ", ".join(f"{x}_" for x in payoffs)
            return f"_expectation(names['the bandit'], lambda {head}: {inner(body, *payoffs)}, {actions})"
        case ast.Call(ast.Name("E"), [body]):
            return f"_over_worlds(names, lambda names: {inner(body)})"
        case ast.Call(ast.Name(word), arguments):
            listed = ", ".join(map(inner, arguments))
            return f"{word}({listed})" if word in FUNCTIONS else f"names['{word}'](names, {listed})"
    raise SyntaxError(f"not a formula: {ast.unparse(node)}")


@cache
def compiled(text, defined=frozenset(), arguments=()):
    """A formula as a function of a table of names, and of its arguments if it is a definition."""
    head = ", ".join(["names", *(f"{word}_" for word in arguments)])
    return eval(f"lambda {head}: {_python(parse(text), frozenset(arguments), defined)}", RUNTIME)


def number(text):
    return Fraction(compiled(text)({}))
