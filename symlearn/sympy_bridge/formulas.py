"""From SymPy expressions to formulas."""

import sys
from collections.abc import Collection, Sequence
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
from symlearn.language.spellings import spelt
from symlearn.language.syntax import FALSE, SAMPLES, TRUE, Node, index, name, number
from symlearn.language.tokens import identifier, is_name
from symlearn.symbols import samples
from symlearn.sympy_bridge.binders import Largest, When, outermost_loop
from symlearn.sympy_bridge.connectives import in_safe_order, refuse_hidden_points
from symlearn.sympy_bridge.sum_limits import (
    Limit,
    is_never_reversed,
    is_over_samples,
    may_be_reversed,
    stays_within_actions,
)

OPERATIONS = {sp.And: "and", sp.Or: "or", sp.Not: "not"}
FUNCTIONS = {sp.Max: "max", sp.Min: "min", sp.Abs: "abs", sp.exp: "exp", sp.log: "log", sp.tanh: "tanh"}
CONSTANTS = {sp.true: TRUE, sp.false: FALSE, sp.E: Node("call", (number(1),), "exp")}


def to_text(value: Any, sample_size: int = 0) -> Any:
    """Text for an expression, and the same for each entry of a list, matrix or array. Text is left as it is.

    `sample_size` is the value of the symbol `samples`, where that is no limit of a loop.
    """
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | sp.Tuple):
        return [to_text(entry, sample_size) for entry in value]
    if isinstance(value, sp.IndexedBase):
        return f"{word_for(value.name)}[i]"
    try:
        return str(_with_sample_size(to_tree(value), sample_size)) if isinstance(value, sp.Basic) else value
    except RecursionError:
        raise InputError(f"nested more than {input_limits.NESTING} deep") from None


def premise_text(value: Any, defined: Collection[str], sample_size: int = 0) -> Any:
    """As `to_text`, for a condition that says which points are covered. `defined` are the names of the definitions."""
    text = to_text(value, sample_size)
    if isinstance(value, sp.Basic):
        refuse_hidden_points(to_tree(value), defined)
    return text


def _with_sample_size(node: Node, size: int) -> Node:
    if not size:
        return node
    return number(size) if node == name(SAMPLES) else node.with_args(_with_sample_size(arg, size) for arg in node.args)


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
        case sp.Sum() | sp.Product():
            return _loop(expression)
        case Largest():
            return _largest(*expression.args)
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
        return Node(OPERATIONS[head], in_safe_order(arguments()))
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


def _loop(loop: sp.Sum | sp.Product) -> Node:
    """A sum or product between two numbers is written out. Any other must stay within the actions, or the samples."""
    term, variable, first, last = outermost_loop(loop)
    is_sum, over_samples = isinstance(loop, sp.Sum), is_over_samples(loop)
    if first.is_Integer and last.is_Integer and 0 <= last - first < input_limits.ACTIONS:
        terms = [to_tree(term.subs(variable, value)) for value in range(first, last + 1)]
        return _joined("add" if is_sum else "mul", terms)
    lower, upper = Limit.of(first), Limit.of(last)
    is_sum_over_actions = is_sum and not over_samples  # only this is given a meaning where its limits are reversed
    is_within = stays_within_actions(lower, upper) and not (over_samples and (lower.is_from_n or upper.is_from_n))
    if not is_within or not (is_sum_over_actions or is_never_reversed(lower, upper)):
        places, end = ("the samples", SAMPLES) if over_samples else ("the actions", "n")
        message = f"runs over {places}, within ({variable}, 1, {end}), not ({variable}, {first}, {last})"
        raise InputError(f"a {'Sum' if is_sum else 'Product'} {message}")
    anchors = {str(limit.anchor) for limit in (lower, upper) if not limit.is_number}
    term, variable = _without_capture(variable, anchors, term)
    if is_sum_over_actions:
        return _sum_over_actions(term, variable, first, last)
    filtered = _filtered("sum" if is_sum else "prod", term, variable, _within(variable, lower, upper))
    return Node(SAMPLES, (filtered,)) if over_samples else filtered


def _without_capture(variable: sp.Expr, anchors: set[str], *parts: sp.Expr) -> tuple[sp.Expr, ...]:
    """The parts of a loop and then its variable, which is renamed if some other symbol there has its name.

    SymPy tells symbols of one name apart by their assumptions. A formula cannot, so the loop would capture them.
    Nor can it tell ℓ from l, or α from a variable alpha.
    """
    word = identifier(variable.name)
    taken = set(map(identifier, anchors.union(*(_other_names(part, variable) for part in parts))))
    if all(spelt(other, word.__eq__) != word for other in taken):
        return *parts, variable
    renamed = sp.Symbol(fresh([word], {word, *taken}), integer=True)
    return *(part.subs(variable, renamed) for part in parts), renamed


def _within(variable: sp.Expr, lower: Limit, upper: Limit) -> list[Node]:
    """The tests that keep a variable between the limits, as one writes them in a file: t > s, and not t ≥ s + 1."""
    first, last = sum(lower), sum(upper)
    tests = []
    if lower.offset == 1 and not lower.is_number:
        tests.append(_comparison(variable, ">", lower.anchor))
    elif first != 1:
        tests.append(_comparison(variable, ">=", first))
    if upper.offset == -1:
        tests.append(_comparison(variable, "<", upper.anchor))
    elif not (upper.is_from_the_end and upper.offset == 0):
        tests.append(_comparison(variable, "<=", last))
    return tests


def _largest(body: sp.Expr, variable: sp.Expr, included: sp.Expr, last: sp.Expr) -> Node:
    if not Limit.of(last).is_from_the_end or Limit.of(last).offset != 0:
        raise InputError(f"the last argument of Largest is n or {SAMPLES}, not {last}")
    body, included, variable = _without_capture(variable, set(), body, included)
    test = to_tree(included)
    if test.op == "if" and test.args[1:] == (number(1), number(0)):
        test = test.args[0]
    else:
        test = TRUE if included == 1 else Node("compare", (test, number(1)), "==")
    loop = Node("max", (to_tree(body), test), to_tree(variable).value)
    return Node(SAMPLES, (loop,)) if last == samples else loop


def _sum_over_actions(term: sp.Expr, variable: sp.Expr, first: sp.Expr, last: sp.Expr) -> Node:
    tests = []
    if first != 1:
        tests.append(_comparison(variable, ">=", first))
    if str(last) != "n":
        tests.append(_comparison(variable, "<=", last))
    forwards = _filtered("sum", term, variable, tests)
    backwards = [Node("neg", (part,)) for part in _between_reversed_limits(term, variable, first, last)]
    return _joined("add", [forwards, *backwards])


def _other_names(term: sp.Expr, variable: sp.Expr) -> set[str]:
    """The names of the term's symbols, but for the variable and, if it is an Idx, its label."""
    others = term.atoms(sp.Symbol, sp.Idx) - {variable, *variable.args}
    return {symbol.name for symbol in others}


def _filtered(op: str, term: sp.Expr, variable: sp.Expr, tests: list[Node]) -> Node:
    """The sum or product of the terms that pass the tests. A term that counts only on a condition adds that test."""
    loop_variable, body = to_tree(variable).value, to_tree(term)
    if body.op == "if":
        condition, then, otherwise = body.args
        if otherwise == number(0 if op == "sum" else 1):
            tests, body = [*tests, condition], then
    return Node(op, (body, build.conjunction(*tests)), loop_variable)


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
    return [_filtered("sum", term, variable, between(variable)), *map(term_if_between, [*below_one, *above_n])]
