"""From SymPy expressions to formulas."""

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
from symlearn.sympy_bridge.binders import When

OPERATIONS = {sp.And: "and", sp.Or: "or", sp.Not: "not"}
FUNCTIONS = {sp.Max: "max", sp.Min: "min", sp.Abs: "abs", sp.exp: "exp", sp.log: "log", sp.tanh: "tanh"}
CONSTANTS = {sp.true: TRUE, sp.false: FALSE, sp.E: Node("call", (number(1),), "exp")}


def to_text(value: Any) -> Any:
    """Text for an expression, and the same for each entry of a list, matrix or array. Text is left as it is."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | sp.Tuple):
        return list(map(to_text, value))
    if isinstance(value, sp.IndexedBase):
        return f"{word_for(value.name)}[i]"
    try:
        return str(to_tree(value)) if isinstance(value, sp.Basic) else value
    except RecursionError:
        raise InputError(f"nested more than {input_limits.NESTING} deep") from None


def word_for(text: str) -> str:
    if not is_name(word := identifier(text)):
        raise InputError(f"{text!r} is not a name: use letters, digits and _, as in Symbol('alpha_1')")
    return word


def to_tree(expression: Any) -> Node:
    match expression:
        case sp.Float():
            from_python = expression._prec <= 53 and sp.Float(float(expression)) == expression
            return parse(as_coefficient(float(expression)) if from_python else str(expression))
        case sp.Rational():
            return number(Fraction(formula_text(Fraction(int(expression.p), int(expression.q)), "")))
        case sp.Symbol() | sp.Idx():
            return name(word_for(expression.name))
        case sp.Indexed() if expression.rank == 1:
            return index(word_for(expression.base.name), to_tree(expression.indices[0]))
        case sp.Add():
            terms = sorted(map(to_tree, expression.args), key=build.is_negative)
            return Node("add", tuple(terms))
        case sp.Mul() | sp.Pow():
            return _product(expression)
        case sp.Sum():
            return _sum(expression)
        case sp.Piecewise():
            return _piecewise(expression.args)
        case sp.Heaviside() | sp.sign():
            value, at_zero = (*expression.args, sp.S.Zero)[:2]
            return _piecewise([(sp.S.One, value > 0), (expression.func(-1), value < 0), (at_zero, sp.true)])
    return CONSTANTS.get(expression) or _applied(expression)


def _applied(expression: Any) -> Node:
    kind = type(expression)
    if kind in OPERATIONS:
        op, value = OPERATIONS[kind], None
    elif kind in FUNCTIONS or isinstance(expression, AppliedUndef):
        op, value = "call", FUNCTIONS.get(kind) or word_for(kind.__name__)
    elif isinstance(expression, Relational | sp.KroneckerDelta):
        op, value = "compare", getattr(expression, "rel_op", "==")
    elif kind in (sp.Implies, sp.ITE, When):
        return Node("if", (*map(to_tree, expression.args), TRUE)[:3])
    elif kind is sp.UnevaluatedExpr:
        return to_tree(expression.args[0])
    else:
        raise InputError(f"{expression} has no counterpart in the formula language")
    return Node(op, tuple(map(to_tree, expression.args[: 2 if op == "compare" else None])), value)


def _product(expression: Any) -> Node:
    """With one fraction bar, and nothing cancelled: an unevaluated x / x keeps its pole."""
    sign, above, below = 1, list[Node](), list[Node]()
    for factor in sp.Mul.make_args(expression):
        if factor.is_Number and factor.is_negative:
            sign, factor = -sign, -factor
        if factor.is_Rational:
            above += [to_tree(sp.Integer(factor.p))] * (factor.p != 1)
            below += [to_tree(sp.Integer(factor.q))] * (factor.q != 1)
        elif isinstance(factor, sp.Pow) and factor.exp.is_Number and factor.exp.is_negative:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(*factor.args) if isinstance(factor, sp.Pow) else to_tree(factor))
    top, bottom = (Node("mul", tuple(side)) if side[1:] else (*side, number(1))[0] for side in (above, below))
    node = Node("div", (top, bottom)) if below else top
    return Node("neg", (node,)) if sign < 0 else node


def _power(base: Any, exponent: Any) -> Node:
    if exponent == sp.S.Half:
        return Node("call", (to_tree(base),), "sqrt")
    return to_tree(base) if exponent == 1 else Node("pow", (to_tree(base), to_tree(exponent)))


def _piecewise(pieces: Any) -> Node:
    node = Node("div", (number(1), number(0)))  # SymPy's too is undefined where no condition holds
    for value, condition in reversed(pieces):
        node = to_tree(value) if condition is sp.true else Node("if", (to_tree(condition), to_tree(value), node))
    return node


def _sum(total: Any) -> Node:
    """A sum between two numbers is written out. Any other must stay within the actions."""
    *inner, (variable, first, last) = total.limits
    term = sp.Sum(total.function, *inner) if inner else total.function
    if first.is_Integer and last.is_Integer and 0 <= last - first < input_limits.ACTIONS:
        terms = tuple(to_tree(term.subs(variable, value)) for value in range(first, last + 1))
        return Node("add", terms) if terms[1:] else terms[0]
    (start, after), (end, beyond) = (sp.sympify(limit).as_coeff_Add()[::-1] for limit in (first, last))
    named = [part for part in (start, end) if part != 0]
    whole = after.is_Integer and beyond.is_Integer and all(_is_action(part) for part in named)
    if not (whole and end != 0 and after >= int(start == 0) and beyond <= 0):
        raise InputError(f"a Sum runs over the actions, within ({variable}, 1, n), not ({variable}, {first}, {last})")
    others = {str(symbol) for symbol in term.atoms(sp.Symbol, sp.Idx) if symbol not in (variable, *variable.args)}
    if variable.name in (others := {text.lstrip("_") for text in others} | set(map(str, named))):
        apart = sp.Symbol(fresh([variable.name], others), integer=True)
        term, variable = term.subs(variable, apart), apart
    k, body = to_tree(variable), to_tree(term)
    tests = []
    if first != 1:
        tests.append(Node("compare", (k, to_tree(first)), ">="))
    if str(last) != "n":
        tests.append(Node("compare", (k, to_tree(last)), "<="))
    forwards = _filtered_sum(k, body, tests)
    backwards = [Node("neg", (part,)) for part in _between_reversed_limits(term, variable, first, last)]
    return Node("add", (forwards, *backwards)) if backwards else forwards


def _filtered_sum(k: Node, body: Node, tests: list[Node]) -> Node:
    if body.op == "if" and body.args[2] == number(0):
        tests, body = [*tests, body.args[0]], body.args[1]
    return Node("sum", (body, build.conjunction(*tests)), k.value)


def _between_reversed_limits(term: Any, variable: Any, first: Any, last: Any) -> list[Node]:
    """The terms at last < k < first. Where there are any, SymPy's Sum is minus their total (Karr's convention)."""
    (after, start), (beyond, end) = first.as_coeff_Add(), last.as_coeff_Add()
    if (start == end or (start != 0 and str(end) == "n")) and after - beyond <= 1:
        return []  # no action is above n, so first ≤ last + 1

    def between(place: Any) -> list[Node]:
        return [Node("compare", (to_tree(place), to_tree(limit)), sign) for limit, sign in ((last, ">"), (first, "<"))]

    def at(place: Any) -> Node:
        return Node("if", (build.conjunction(*between(place)), to_tree(term.subs(variable, place)), number(0)))

    lowest = beyond + (3 if str(end) == "n" else 2)  # the least that last + 1 can be
    if after - lowest > input_limits.ACTIONS:
        raise InputError(f"a Sum runs over the actions, and ({variable}, {first}, {last}) is far outside them")
    if start == 0:
        return [at(sp.Integer(place)) for place in range(lowest, after)]
    outside = [*map(sp.Integer, range(lowest, 1)), *(symbols.n + past for past in range(1, after))]
    return [_filtered_sum(to_tree(variable), to_tree(term), between(variable)), *map(at, outside)]


def _is_action(limit: Any) -> bool:
    """Whether it is n or the label of an action. A parameter cannot be an integer symbol."""
    return isinstance(limit, sp.Symbol | sp.Idx) and (limit.name in ("n", "i", "j") or bool(limit.is_integer))
