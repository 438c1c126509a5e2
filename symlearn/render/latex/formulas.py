"""Formulas in the papers' notation. Whatever cannot be broken across lines is used only where it is narrow.

A formula is printed as a row of `Piece`s. The bare number after a piece's source is its width in ems, and its `cost` is
that of a line break before it; see `line_breaking`.

A *level* says how tightly a formula binds, as in `language/precedence.py`. A part is bracketed where its level is below
the one that its place asks for. A fraction is *stacked* if it has a bar, and a *flat* formula has no stacked fraction.

`Printer` has a method for each kind of node, and each can be read alone. For a × (1 − x), `_mul` asks for each factor
at a level above that of a sum. `_add` gives the pieces 1, − and x, which `__call__` therefore brackets. The row is

    piece    a    ×    (    1    −    x    )
    cost          3              1

so a line may break in two places. The × is a thin space, unless the line breaks there. The widths are estimates of what
TeX will do, and bear only on the layout.
"""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from symlearn.language import build, precedence, printer
from symlearn.language.precedence import ADD, AND, MUL, OR, POWER
from symlearn.language.syntax import FORGONE, FUNCTIONS, SAMPLES, TRUE, Node, name, number
from symlearn.render.latex.conditionals import alternatives
from symlearn.render.latex.line_breaking import (
    BEFORE_OPERATOR,
    LAST_RESORT,
    SCRIPT,
    SPACED,
    WIDTH,
    Piece,
    Row,
    bracketed,
    height,
    joined,
    listed,
    operator,
    tex,
    width,
    words,
)
from symlearn.render.latex.symbols import REVISION_RATE, Symbols, marked
from symlearn.render.wording import INDICATOR

RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "~": r"\approx"}
BOLD_ONE, POSITIVE_PART = r"\mathbf{1}", "_{+}"  # the marks of an indicator, and of max(t, 0)
_WIDEST_UNBROKEN = 9.0  # ems of a subscript, an exponent or what is under a root, none of which can be broken
_DIGITS = 18  # a number may be broken after so many
_TIMES = Piece(r"\,", 0.17, cost=3, lead=r"{} \times")
_DOT = Piece(r" \cdot ", 0.75, cost=3, lead=BEFORE_OPERATOR)
_OPENS_A_BRACKET = re.compile(r"(\\[a-zA-Z]+)?[(\[]")  # of any size
_BIG = ("sum", "prod", "max", "min")  # the loops that are printed as a big operator


def relation(sign: str) -> Piece:
    return operator(RELATIONS.get(sign, sign), cost=0)


def _digits(value: float | Decimal) -> str:
    """A `Decimal` has been rounded to the places that it needs. A float is for the eye."""
    return f"{value:f}" if isinstance(value, Decimal) else f"{value:.6g}"


def _negated(node: Node) -> Node | None:
    """What follows the minus sign, if the formula starts with one. −1 · x is −x."""
    if node.op == "neg":
        return node.args[0]
    if node.op in ("number", "decimal"):
        return replace(node, value=-node.value) if node.value < 0 else None
    if node.op not in ("mul", "div"):
        return None
    first = _negated(node.args[0])
    if first is None:
        return None
    parts = list(node.args[1:])
    if first != build.ONE or node.op == "div":
        parts.insert(0, first)
    return node.with_args(parts) if len(parts) > 1 else parts[0]


def _guarded(row: Row) -> Row:
    """The row in brackets if it starts with a minus sign, for a place after another sign or a factor."""
    return bracketed(row) if row[0].tex.startswith("-") else row


def _times(factor: Row) -> Piece:
    """What goes before a factor: a dot if it starts with a number, since 2 ½ would be a mixed number."""
    start = factor[0].tex
    if start[0].isdigit() or start.startswith((r"\frac", r"\tfrac")):
        return _DOT
    return _TIMES


def _is_big(node: Node) -> bool:
    return (node.args[0] if node.op == SAMPLES else node).op in _BIG


def _has_tall_part(node: Node) -> bool:
    return any(part.op in ("sum", "prod", "mean", "worlds", "div") for part in node.walk())


def _reaches_right(node: Node) -> bool:
    """A sum takes in the rest of its product, so it is bracketed unless it ends that."""
    return _is_big(node) or (node.op in ("mul", "neg") and _reaches_right(node.args[-1]))


def _factor_level(factor: Node, is_last: bool) -> int:
    """How tightly a factor must bind to need no brackets. Only an inner product, or a sum at the end, may be loose."""
    if _reaches_right(factor):
        return MUL if is_last else POWER
    return MUL if factor.op == "mul" else POWER


@dataclass(frozen=True)
class Printer:
    """Prints a formula as a row. A node with the operation `op` is printed by the method `_op`."""

    symbols: Symbols
    flat: bool = False  # for running text, tables and scripts: a/b, and limits at the side
    line: float = WIDTH  # of the page
    widest: float = 22.0  # the widest numerator or denominator that is stacked

    def __call__(self, node: Node, outside: int = 0) -> Row:
        """The node's row, in brackets if it binds less tightly than the level `outside`."""
        row: Row = getattr(self, f"_{node.op}")(node)
        return bracketed(row) if self._level(node) < outside else row

    def _level(self, node: Node) -> int:
        """How tightly the node binds as it is printed here. A stacked fraction needs no brackets in a product."""
        if node.op == SAMPLES:
            return self._level(node.args[0])
        if node.op == "number" and node.value > 0 and not self.flat and len(printer.digits(node.value)) < _DIGITS:
            return precedence.ATOM if node.value.denominator == 1 else POWER
        if node.op == "div" and not self.flat and self._is_stacked(node):
            return POWER
        if node.op in ("all", "any"):
            return AND
        if node.op == "decimal":
            if "e" in _digits(node.value):  # it is printed with × 10ⁿ
                return ADD
            return MUL if node.value < 0 else POWER
        return MUL if node.op in _BIG else precedence.level(node)

    def _script(self, node: Node) -> Row:
        """The node as it stands in a subscript, an exponent or a fraction: flat, whatever is around it."""
        return replace(self, flat=True)(node)

    # Atoms

    def _number(self, node: Node) -> Row:
        value: Fraction = node.value
        if value < 0:
            return [Piece("-", 0.8), *self(number(-value))]
        if value.denominator > 1:
            top, bottom = (self(number(part)) for part in value.as_integer_ratio())
            if self.flat or len(printer.digits(value)) >= _DIGITS:
                return [*top, Piece("/", 0.5, cost=8), *bottom]
            room = SCRIPT * max(width(top), width(bottom)) + 0.3
            return [Piece(rf"\tfrac{{{tex(top)}}}{{{tex(bottom)}}}", room, height=1)]
        digits = printer.digits(value)
        runs = [digits[at : at + _DIGITS] for at in range(0, len(digits), _DIGITS)]
        return [Piece(run, len(run) / 2, cost=LAST_RESORT if place else None) for place, run in enumerate(runs)]

    def _decimal(self, node: Node) -> Row:
        digits, _, exponent = _digits(node.value).partition("e")
        scale = [Piece(rf" \times 10^{{{int(exponent)}}}", 4.2)] if exponent else []
        return [Piece(digits.replace("inf", r"\infty"), len(digits) / 2 + 0.3), *scale]

    def _name(self, node: Node) -> Row:
        return self.symbols[node.value].row()

    def _index(self, node: Node) -> Row:
        """An entry of a vector: vᵢ, or v[…] where the subscript would be too long."""
        action, symbol = self._script(node.args[0]), self.symbols[node.value]
        if width(action) > _WIDEST_UNBROKEN:
            return symbol.row() + bracketed(self(node.args[0]), "[", "]")
        return symbol.row(tex(action), width(action))

    def _sample(self, node: Node) -> Row:
        return self._index(Node("index", node.args, marked(node.value.word)))

    def _new(self, node: Node) -> Row:
        """Tomorrow's value: a rule's own `new(q)`, or the left side of an update that a page writes."""
        return [*self(node.args[0]), Piece(r"^{\mathrm{new}}", 1.5, height=1)]

    def _true(self, node: Node) -> Row:
        return [words(node.op, cost=None)]

    _false = _true

    def _root(self, node: Node) -> Row:
        return [Piece(rf"\operatorname{{root}}_{{{node.value}}}", 2.8), *bracketed(self(node.args[0]))]

    def _call(self, node: Node) -> Row:
        word, args = node.value, node.args
        if word in FUNCTIONS:
            return self._built_in(word, args)
        if word == marked("L") and len(args) > 1 and len(args) % 2:  # L(j, x)(i), as BMS write it
            *seen, action = args
            return self(node.with_args(seen)) + bracketed(self(action))
        if word == marked("F") and len(args) > 3 and len(args) % 2:  # F(i, x, j, y)ᵣ, as Schlag writes it
            *seen, action = args
            adopted = self._script(action)
            return [*self(node.with_args(seen)), Piece(f"_{{{tex(adopted)}}}", width(adopted))]
        if word == INDICATOR:
            return self._indicator(node)
        if word == REVISION_RATE:
            return self._revision_rate(*args)
        symbol = self.symbols[word].row()
        return symbol + bracketed(listed(map(self, args))) if args else symbol

    def _revision_rate(self, old: Node, new: Node, term: Node | None = None) -> Row:
        """ρᵢⱼ, as Sandholm writes it, with the number of a term above it."""
        actions = [self._script(old), self._script(new)]
        are_letters = all(len(tex(action)) == 1 for action in actions)
        below = [*actions[0], *actions[1]] if are_letters else listed(actions)
        row = self.symbols[REVISION_RATE].row(tex(below), width(below))
        return [*row, Piece(f"^{{({term.value})}}", 0.5, height=1)] if term else row

    def _built_in(self, function: str, args: tuple[Node, ...]) -> Row:
        """A call of one of the language's own functions."""
        if function == "max" and len(args) == 2 and build.ZERO in args:
            other = args[1] if args[0] == build.ZERO else args[0]
            return [*bracketed(self(other), "[", "]"), Piece(POSITIVE_PART, 0.7)]
        inside = listed(map(self, args))
        if function == "abs":
            return bracketed(inside, r"\lvert ", r"\rvert ")
        if function == "sqrt" and width(inside) < _WIDEST_UNBROKEN:
            return [Piece(rf"\sqrt{{{tex(inside)}}}", width(inside) + 1.1, height=height(inside) or 1)]
        if function == "sqrt":
            return [*bracketed(inside), Piece("^{1/2}", 1.3)]
        left, right = (r"\{", r"\}") if function in ("max", "min") else ("(", ")")
        return [Piece(rf"\{function}", 2.2), *bracketed(inside, left, right)]

    # Arithmetic

    def _neg(self, node: Node) -> Row:
        return [Piece("-", 0.8), *_guarded(self(node.args[0], MUL))]

    def _add(self, node: Node) -> Row:
        followers = [*node.args[1:], None]
        # A sum within a sum keeps its brackets, which may be what shows its sign: (1 − a) + a (1 − x).
        row = self._term(node.args[0], followers[0], MUL if node.args[0].op == "add" else ADD)
        for term, following in zip(node.args[1:], followers[1:], strict=True):
            subtracted = _negated(term)
            row.append(operator("-" if subtracted else "+", cost=1))
            row += _guarded(self._term(subtracted or term, following, MUL))
        return row

    def _term(self, term: Node, following: Node | None, level: int) -> Row:
        """A term of a sum. Σ v + x could be read as Σ (v + x), so Σ v is bracketed unless another Σ follows."""
        row = self(term, level)
        if _is_big(term) and following and all(part.op not in _BIG for part in following.walk()):
            return bracketed(row)
        return row

    def _mul(self, node: Node) -> Row:
        if magnitude := _negated(node):
            return self._neg(Node("neg", (magnitude,)))
        row: Row = []
        for place, factor in enumerate(node.args, 1):
            part = self(factor, _factor_level(factor, is_last=place == len(node.args)))
            if row:
                part = _guarded(part)
                is_call_like = self._is_a_word(node.args[place - 2]) and _OPENS_A_BRACKET.match(part[0].tex)
                row.append(_DOT if is_call_like else _times(part))
            row += part
        return row

    def _is_a_word(self, factor: Node) -> bool:
        """Whether it ends in a name of several letters. Before a bracket, that would read as a function."""
        if factor.op in ("mul", "neg"):
            return self._is_a_word(factor.args[-1])
        return factor.op in ("name", "call") and not factor.args and self.symbols[factor.value].is_a_word

    def _is_stacked(self, node: Node) -> bool:
        """Whether a quotient gets a bar. Sums and fractions stay out of a numerator, unless the denominator has one."""
        top, bottom = node.args
        if _has_tall_part(top) and not _has_tall_part(bottom):
            return False
        return max(width(self._script(top)), width(self._script(bottom))) <= self.widest

    def _div(self, node: Node) -> Row:
        """A stacked fraction if possible, or else one with the first factors on top, times the rest, or else a/b."""
        top, bottom = node.args
        if self.flat:
            return self._slashed(top, bottom)
        if self._is_stacked(node):
            above, below = self._script(top), self._script(bottom)
            room = max(width(above), width(below)) + 0.45
            return [Piece(rf"\frac{{{tex(above)}}}{{{tex(below)}}}", room, height=3)]
        if bottom.op == "number" and bottom.value != 0:
            return self._mul(Node("mul", (number(1 / bottom.value), top)))
        factors = top.args if top.op == "mul" else (top,)
        plain = list(itertools.takewhile(lambda factor: not _has_tall_part(factor), factors[:-1]))
        for first, after in ((plain, factors[len(plain) :]), ([], (top,))):
            fraction = Node("div", (build.mul(*first), bottom))
            if self._is_stacked(fraction):
                return self._mul(Node("mul", (fraction, *after)))
        return self._slashed(top, bottom)

    def _slashed(self, top: Node, bottom: Node) -> Row:
        above = self(top, POWER if _reaches_right(top) else MUL)
        below = self(bottom, POWER)
        slash = Piece(r"\big/", 0.6, cost=2) if height(above + below) else Piece("/", 0.5, cost=4)
        return [*above, slash, *below]

    def _pow(self, node: Node) -> Row:
        base = self(node.args[0], precedence.ATOM)
        # TeX refuses two superscripts, and E[x]² could be read as E[x²].
        if base[-1].tex.startswith("^") or node.args[0].op in ("mean", "worlds"):
            base = bracketed(base)
        exponent = self._script(node.args[1])
        if width(exponent) > _WIDEST_UNBROKEN:  # a ↑ (b) can be broken across lines
            return [*base, operator(r"\uparrow", cost=4), *bracketed(self(node.args[1]))]
        return [*base, Piece(f"^{{{tex(exponent)}}}", SCRIPT * width(exponent) + 0.05)]

    # Conditions

    def _compare(self, node: Node) -> Row:
        return [*self(node.args[0], ADD), relation(node.value), *self(node.args[1], ADD)]

    def _and(self, node: Node) -> Row:
        if precedence.is_chain(node):  # a < b < c
            return self._chain(node)
        parts = [self(part) if precedence.is_chain(part) else self(part, AND + 1) for part in node.args]
        if node.op == "and":  # a, b and c
            parts = [listed(parts[:-1], SPACED), parts[-1]]
        return joined(parts, words(f" {node.op} ", cost=-1))

    _or = _and

    def _chain(self, node: Node) -> Row:
        """Comparisons, each of which starts where the last one ends."""
        row = self(node.args[0])
        for link in node.args[1:]:
            row += [relation(link.value), *self(link.args[1], ADD)]
        return row

    def _not(self, node: Node) -> Row:
        return [words("not ", cost=None), *bracketed(self(node.args[0]))]

    def condition(self, test: Node | None) -> Row:
        return [words("if ", cost=None), *self(test, OR)] if test else [words("otherwise", cost=None)]

    def _indicator(self, node: Node) -> Row:
        """1 if a condition holds, and otherwise 0. Only the writers of a page make this kind of node."""
        return [Piece(BOLD_ONE, 0.6), *bracketed(self(node.args[0]), r"\{", r"\}")]

    def _if(self, node: Node) -> Row:
        parts = ([*self(value, OR), Piece(r"\;", 0.4), *self.condition(test)] for value, test in alternatives(node))
        return listed(parts)

    # Loops

    def _range(self, node: Node) -> tuple[Row, Row]:
        """What goes under the operator, and the condition if it is too long for that."""
        variable, test = self.symbols[node.value].row(), node.args[1]
        if test == TRUE:
            return variable, []
        links = test.args if test.op == "and" else (test,)
        below = listed(map(self._script, links))
        if width(below) > _WIDEST_UNBROKEN:
            return variable, self(test)
        if all(link.op == "compare" and link.args[0] == Node("name", value=node.value) for link in links):
            return below, []  # k ≠ i names the variable already
        return [*variable, Piece(r":\,", 0.5), *below], []

    def _big_operator(self, op: str, below: Row) -> Piece:
        """Σ, ∏, max or min. Its range is at the side in running text, and underneath in a display."""
        source = rf"\{op}_{{{tex(below)}}} "
        own, tall = (1.5, 3) if op in ("sum", "prod") else (1.9, 2)
        under = SCRIPT * width(below)
        if self.flat:
            return Piece(source, own + under + 0.35, height=1)
        return Piece(source, max(own, under) + 0.35, height=tall)

    def _sum(self, node: Node) -> Row:
        """Σ, ∏, max or min. A filter that is too long to go under the sign stands beside the body."""
        body = node.args[0]
        below, long_test = self._range(node)
        sign = self._big_operator(node.op, below)
        if not long_test:
            return [sign, *_guarded(self(body, MUL if node.op == "sum" else POWER))]
        if node.op != "sum":  # max {body : test}
            return [sign, *bracketed([*self(body, OR), operator(":", cost=0), *long_test], r"\{", r"\}")]
        indicator = self(Node("indicator", (node.args[1],)))
        if body == build.ONE:
            return [sign, *indicator]
        return [sign, *indicator, _TIMES, *self(body, POWER)]

    _prod = _max = _min = _sum

    def _samples(self, node: Node) -> Row:
        """A loop over m samples is shown as one over t ≤ m."""
        (loop,) = node.args
        body, test = loop.args
        is_a_sample = Node("compare", (name(loop.value), number(node.value)), "<=")
        return self(loop.with_args([body, build.conjunction(is_a_sample, test)]))

    def _all(self, node: Node) -> Row:
        body, test = node.args
        quantifier = " for all " if node.op == "all" else " for some "
        level = AND if precedence.is_chain(body) else AND + 1
        row = [*self(body, level), words(quantifier), *self.symbols[node.value].row()]
        if test != TRUE:
            row += [words(" with "), *self(test, AND)]
        return row

    _any = _all

    def _mean(self, node: Node) -> Row:
        """Nested expectations share one E, up to three of them."""
        draws: list[Row] = []
        while node.op == "mean" and len(draws) < 3:
            draws.append([*self.symbols[node.value].row(), Piece(r" \sim ", 0.8), *self._script(node.args[1])])
            node = node.args[0]
        below = listed(draws)
        sign = Piece(rf"\mathbb{{E}}_{{{tex(below)}}}", 0.8 + SCRIPT * width(below), height=1)
        return [sign, *bracketed(self(node), "[", "]")]

    def _worlds(self, node: Node) -> Row:
        sign = Piece(rf"\mathbb{{E}}_{{{tex(self.symbols[FORGONE].row())}}}", 1.3, height=1)
        return [sign, *bracketed(self(node.args[0]), "[", "]")]
