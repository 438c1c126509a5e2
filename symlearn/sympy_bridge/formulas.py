"""From SymPy expressions to formulas."""

import sys
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from symlearn import input_limits, symbols
from symlearn.errors import InputError
from symlearn.files.floats import as_coefficient
from symlearn.files.tables import formula_text
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.parser import parse
from symlearn.language.syntax import FALSE, TRUE, Node, index, name, number
from symlearn.language.tokens import identifier, is_name
from symlearn.sympy_bridge.binders import When, outermost_sum
from symlearn.sympy_bridge.sum_limits import Limit, may_be_reversed, stays_within_actions

OPERATIONS = {sp.And: "and", sp.Or: "or", sp.Not: "not"}
FUNCTIONS = {sp.Max: "max", sp.Min: "min", sp.Abs: "abs", sp.exp: "exp", sp.log: "log", sp.tanh: "tanh"}
CONSTANTS = {sp.true: TRUE, sp.false: FALSE, sp.E: Node("call", (number(1),), "exp")}


def to_text(value: Any) -> Any:
    """Text for an expression, and the same for each entry of a list, matrix or array. Text is left as it is."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | sp.Tuple):
        return list(map(to_text, value))
    if isinstance(value, sp.IndexedBase):
        return f"{word_for(value.name)}[i]"
    try:
        return str(to_tree(value)) if isinstance(value, sp.Basic) else value
    except RecursionError:
        raise InputError(f"nested more than {input_limits.NESTING} deep") from None


def word_for(text: str) -> str:
    """The name of a symbol as a formula spells it."""
    word = identifier(text)
    if not is_name(word):
        raise InputError(f"{text!r} is not a name: use letters, digits and _, as in Symbol('alpha_1')")
    return word


def to_tree(expression: sp.Basic) -> Node:
    """The formula that means what the expression does."""
    match expression:
        case sp.Float():
            return _float(expression)
        case sp.Rational():
            text = formula_text(Fraction(int(expression.p), int(expression.q)), "")  # refuses one that is too long
            return number(Fraction(text))
        case sp.Symbol() | sp.Idx():
            return name(word_for(expression.name))
        case sp.Indexed() if expression.rank == 1:
            return index(word_for(expression.base.name), to_tree(expression.indices[0]))
        case sp.Add():
            terms = sorted(map(to_tree, expression.args), key=build.is_negative)  # 1 - x, and not -x + 1
            return Node("add", tuple(terms))
        case sp.Mul() | sp.Pow():
            return _product(expression)
        case sp.Sum():
            return _sum(expression)
        case sp.Piecewise():
            return _piecewise(expression.args)
        case sp.Heaviside():
            value, at_zero = expression.args
            return _by_sign(value, sp.S.Zero, at_zero)
        case sp.sign():
            return _by_sign(expression.args[0], sp.S.NegativeOne, sp.S.Zero)
    return CONSTANTS.get(expression) or _applied(expression)


def _float(value: sp.Float) -> Node:
    """One that came from a Python float is read as that float would be. Any other stands for its digits."""
    from_python = value._prec <= sys.float_info.mant_dig and sp.Float(float(value)) == value
    return parse(as_coefficient(float(value)) if from_python else str(value))


def _applied(expression: sp.Basic) -> Node:
    """A function, a relation or a connective, with its arguments."""
    head = type(expression)

    def arguments() -> tuple[Node, ...]:
        return tuple(map(to_tree, expression.args))

    if head in OPERATIONS:
        return Node(OPERATIONS[head], arguments())
    if head in FUNCTIONS:
        return Node("call", arguments(), FUNCTIONS[head])
    if isinstance(expression, AppliedUndef):
        function = word_for(head.__name__)
        return Node("call", arguments(), function)
    if isinstance(expression, Relational):
        return Node("compare", arguments(), expression.rel_op)
    if isinstance(expression, sp.KroneckerDelta):
        left, right = expression.args[:2]  # a third is the range of the indices
        return _comparison(left, "==", right)
    if head is sp.Implies:
        return Node("if", (*arguments(), TRUE))
    if head in (sp.ITE, When):
        return Node("if", arguments())
    if head is sp.UnevaluatedExpr:
        return to_tree(expression.args[0])
    raise InputError(f"{expression} has no counterpart in the formula language")


def _comparison(left: sp.Expr, relation: str, right: sp.Expr) -> Node:
    return Node("compare", (to_tree(left), to_tree(right)), relation)


def _product(expression: sp.Expr) -> Node:
    """A product or a power, with one fraction bar and nothing cancelled: an unevaluated x / x keeps its pole."""
    negative = False
    above: list[Node] = []
    below: list[Node] = []
    for factor in sp.Mul.make_args(expression):
        if factor.is_Number and factor.is_negative:
            negative, factor = not negative, -factor
        if factor.is_Rational:
            if factor.p != 1:
                above.append(to_tree(sp.Integer(factor.p)))
            if factor.q != 1:
                below.append(to_tree(sp.Integer(factor.q)))
        elif not isinstance(factor, sp.Pow):
            above.append(to_tree(factor))
        elif factor.exp.is_Number and factor.exp.is_negative:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp))
    node = _joined("mul", above) if above else number(1)
    if below:
        node = Node("div", (node, _joined("mul", below)))
    return Node("neg", (node,)) if negative else node


def _joined(op: str, parts: Sequence[Node]) -> Node:
    """The sum or product of one or more formulas, with nothing simplified."""
    return parts[0] if len(parts) == 1 else Node(op, tuple(parts))


def _power(base: sp.Expr, exponent: sp.Expr) -> Node:
    if exponent == sp.S.Half:
        return Node("call", (to_tree(base),), "sqrt")
    if exponent == 1:
        return to_tree(base)
    return Node("pow", (to_tree(base), to_tree(exponent)))


def _by_sign(value: sp.Expr, if_negative: sp.Expr, at_zero: sp.Expr) -> Node:
    """A step function that is 1 where the value is positive."""
    return _piecewise([(sp.S.One, value > 0), (if_negative, value < 0), (at_zero, sp.true)])


def _piecewise(pieces: Sequence[tuple[sp.Expr, sp.Basic]]) -> Node:
    node = Node("div", (number(1), number(0)))  # SymPy's too is undefined where no condition holds
    for value, condition in reversed(pieces):
        node = to_tree(value) if condition is sp.true else Node("if", (to_tree(condition), to_tree(value), node))
    return node


def _sum(total: sp.Sum) -> Node:
    """A sum between two numbers is written out. Any other must stay within the actions."""
    term, variable, first, last = outermost_sum(total)
    if first.is_Integer and last.is_Integer and 0 <= last - first < input_limits.ACTIONS:
        return _joined("add", [to_tree(term.subs(variable, value)) for value in range(first, last + 1)])
    lower, upper = Limit.of(first), Limit.of(last)
    if not stays_within_actions(lower, upper):
        raise InputError(f"a Sum runs over the actions, within ({variable}, 1, n), not ({variable}, {first}, {last})")

    # SymPy tells symbols of one name apart by their assumptions. A formula cannot, so the loop would capture them.
    taken = _other_names(term, variable) | {str(limit.anchor) for limit in (lower, upper) if not limit.is_number}
    if variable.name in taken:
        renamed = sp.Symbol(fresh([variable.name], taken), integer=True)
        term, variable = term.subs(variable, renamed), renamed

    tests = []
    if first != 1:
        tests.append(_comparison(variable, ">=", first))
    if str(last) != "n":
        tests.append(_comparison(variable, "<=", last))
    forwards = _filtered_sum(term, variable, tests)
    backwards = [Node("neg", (part,)) for part in _between_reversed_limits(term, variable, first, last)]
    return _joined("add", [forwards, *backwards])


def _other_names(term: sp.Expr, variable: sp.Expr) -> set[str]:
    """The names of the term's symbols, but for the variable and, if it is an Idx, its label."""
    others = term.atoms(sp.Symbol, sp.Idx) - {variable, *variable.args}
    return {str(symbol).lstrip("_") for symbol in others}  # a Dummy prints with _ before its name


def _filtered_sum(term: sp.Expr, variable: sp.Expr, tests: list[Node]) -> Node:
    """The sum over the actions that pass the tests. A term that is 0 unless a condition holds adds that test."""
    loop_variable, body = to_tree(variable).value, to_tree(term)
    if body.op == "if":
        condition, then, otherwise = body.args
        if otherwise == number(0):
            tests, body = [*tests, condition], then
    return Node("sum", (body, build.conjunction(*tests)), loop_variable)


def _between_reversed_limits(term: sp.Expr, variable: sp.Expr, first: sp.Expr, last: sp.Expr) -> list[Node]:
    """The terms at last < k < first. Where there are any, SymPy's Sum is minus their total (Karr's convention)."""
    lower, upper = Limit.of(first), Limit.of(last)
    if not may_be_reversed(lower, upper):
        return []

    def between(place: sp.Expr) -> list[Node]:
        return [_comparison(place, ">", last), _comparison(place, "<", first)]

    def term_if_between(place: sp.Expr) -> Node:
        return Node("if", (build.conjunction(*between(place)), to_tree(term.subs(variable, place)), number(0)))

    lowest = upper.least + 1  # the least that a k above `last` can be
    if lower.offset - lowest > input_limits.ACTIONS:
        raise InputError(f"a Sum runs over the actions, and ({variable}, {first}, {last}) is far outside them")
    if lower.is_number:
        return [term_if_between(sp.Integer(place)) for place in range(lowest, lower.offset)]
    # A loop reaches only the actions, so the places on either side of them are written out.
    below_one = [sp.Integer(place) for place in range(lowest, 1)]
    above_n = [symbols.n + excess for excess in range(1, lower.offset)]
    return [_filtered_sum(term, variable, between(variable)), *map(term_if_between, [*below_one, *above_n])]
