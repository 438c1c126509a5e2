"""Prints a syntax tree on one line: one walk, which places the brackets, and a notation, which spells the parts."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from symlearn import input_limits
from symlearn.language.precedence import ADD, ATOM, CHOICE, COMPARE, LEVELS, MUL, NOT, OR, POWER, Tree, is_chain, level


class Draw(NamedTuple):
    """In an expectation, a variable and the action whose payoff it is, both printed."""

    variable: str
    action: str


class Notation:
    """The notation of rule files, which parses back to the same value. Another overrides what it spells otherwise."""

    minus = "-"
    chains_comparisons = True  # a < b < c, and not a < b and b < c

    def level(self, node: Tree) -> int:
        return level(node)

    def factor_level(self, product: Tree, place: int) -> int:
        """The level below which a product's factor is bracketed."""
        return MUL if place == 0 else POWER

    def numerator_level(self, numerator: Tree) -> int:
        """The level below which a quotient's numerator is bracketed."""
        return MUL

    def number(self, value: Fraction) -> str:
        sign = "-" if value < 0 else ""
        return sign + "/".join(map(_in_pieces, digits(abs(value)).split("/")))

    def name(self, word: str) -> str:
        return word

    def subscript(self, action: str) -> str:
        return f"[{action}]"

    def relation(self, sign: str) -> str:
        return sign

    def product(self, factors: list[str]) -> str:
        return " * ".join(factors)

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^{exponent}"

    def call(self, function: str, arguments: list[str]) -> str:
        if not arguments:
            return self.name(function)
        return f"{self.name(function)}({', '.join(arguments)})"

    def mean(self, body: str, draws: list[Draw]) -> str:
        """With no draws, it is the mean over every action's payoff at once."""
        return f"E({', '.join([body, *(f'{draw.variable}={draw.action}' for draw in draws)])})"

    def loop(self, node: Tree, over: str) -> str:
        """`over` is "actions" or "samples"."""
        body, condition = node.args
        only = "" if condition.op == "true" else f" if {text(condition, self, OR)}"
        return f"{node.op}({text(body, self)} for {node.value} in {over}{only})"


class _Conditions(Notation):
    """For a long condition: a chain needs no brackets, and an `and` within an `or` gets them."""

    def level(self, node: Tree) -> int:
        if node.op == "and":
            return COMPARE if is_chain(node) else OR
        return level(node)


RULE_FILES = Notation()
CONDITIONS = _Conditions()


def text(node: Tree, notation: Notation = RULE_FILES, outside: int = CHOICE) -> str:
    """The formula in a notation, with brackets if its level is below `outside`."""
    bare = _bare(node, notation)
    return f"({bare})" if notation.level(node) < outside else bare


def _bare(node: Tree, notation: Notation) -> str:
    op, args, value = node.op, node.args, node.value
    match op:
        case "number":
            return notation.number(value)
        case "name":
            return notation.name(value)
        case "true" | "false":
            return op.capitalize()
        case "index":
            return notation.name(value) + notation.subscript(text(args[0], notation))
        case "call":
            return notation.call(value, [text(arg, notation) for arg in args])
        case "new":
            return notation.call("new", [text(args[0], notation)])
        case "root":  # in every notation as it is typed, so that it can be pasted into a case
            return f"root({text(args[0])}, {value})"
        case "neg":
            return notation.minus + text(args[0], notation, MUL)
        case "not":
            return "not " + text(args[0], notation, NOT)
        case "add":
            return " ".join([text(args[0], notation, ADD), *[_with_sign(term, notation) for term in args[1:]]])
        case "mul":
            factors = [text(arg, notation, notation.factor_level(node, place)) for place, arg in enumerate(args)]
            return notation.product(factors)
        case "div":
            top, bottom = args
            return f"{text(top, notation, notation.numerator_level(top))} / {text(bottom, notation, POWER)}"
        case "pow":
            return notation.power(text(args[0], notation, ATOM), text(args[1], notation, ATOM))
        case "compare":
            return f"{text(args[0], notation, ADD)} {_after_left_side(node, notation)}"
        case "and" if notation.chains_comparisons and is_chain(node):
            return " ".join([text(args[0], notation), *[_after_left_side(link, notation) for link in args[1:]]])
        case "and" | "or":
            return f" {op} ".join([text(arg, notation, LEVELS[op] + 1) for arg in args])
        case "if":
            condition, then, otherwise = args
            return f"{text(then, notation, OR)} if {text(condition, notation, OR)} else {text(otherwise, notation)}"
        case "mean":
            return _expectation(node, notation)
        case "worlds":
            return notation.mean(text(args[0], notation), [])
        case "sum" | "prod" | "all" | "any" | "max" | "min":
            return notation.loop(node, "actions")
        case "samples":
            return notation.loop(args[0], "samples")
        case "sample":
            return notation.name(value.word) + notation.subscript(text(args[0], notation))
    raise AssertionError(op)


def _with_sign(term: Tree, notation: Notation) -> str:
    """A later term of a sum, with the + or − that stands before it."""
    if term.op == "neg":
        return f"{notation.minus} {text(term.args[0], notation, MUL)}"
    if term.op == "number" and term.value < 0:
        return f"{notation.minus} {notation.number(-term.value)}"
    return f"+ {text(term, notation, MUL)}"


def _after_left_side(comparison: Tree, notation: Notation) -> str:
    return f"{notation.relation(comparison.value)} {text(comparison.args[1], notation, ADD)}"


def _expectation(node: Tree, notation: Notation) -> str:
    """Nested means are printed as one expectation, up to a variable that is drawn a second time."""
    draws: list[Draw] = []
    while node.op == "mean" and all(draw.variable != node.value for draw in draws):
        body, action = node.args
        draws.append(Draw(node.value, text(action, notation)))
        node = body
    return notation.mean(text(node, notation), draws)


def digits(value: Fraction) -> str:
    """A fraction as `str` writes it, but of any length: Python refuses a long `int`, and not a long `Decimal`."""
    top, bottom = map(Decimal, value.as_integer_ratio())
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def _in_pieces(whole: str) -> str:
    """A whole number too long for the parser becomes a sum of pieces that it reads."""
    if len(whole) <= input_limits.DIGITS:
        return whole
    terms = []
    for start in range(0, len(whole), input_limits.DIGITS):
        piece = whole[start : start + input_limits.DIGITS].rstrip("0")
        if piece:
            terms.append(f"{piece.lstrip('0')} * 10^{len(whole) - start - len(piece)}")
    return f"({' + '.join(terms)})"
