"""Formulas in the papers' notation. Whatever cannot be broken across lines is used only where it is narrow."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from symlearn.language import build, precedence, printer
from symlearn.language.precedence import ADD, AND, MUL, POWER
from symlearn.language.syntax import FUNCTIONS, TRUE, Node, number
from symlearn.render.latex.line_breaking import (
    SCRIPT,
    SPACED,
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
from symlearn.render.latex.symbols import Symbols

RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "~": r"\approx"}
SMALL_FRACTION, LIMITS, DIGITS = 9.0, 9.0, 18
_TIMES = Piece(r"\,", 0.17, cost=3, lead=r"{} \times")
_BIG = ("sum", "max", "min")


def relation(sign: str) -> Piece:
    return operator(RELATIONS.get(sign, sign), 0)


def alternatives(node: Node) -> list[tuple[Node, Node | None]]:
    """A conditional's values, each with its condition. The first that applies is meant."""
    found: list[tuple[Node, Node | None]] = []
    while node.op == "if":
        test, value, node = node.args
        found += [(value, test)] * all(test != earlier for _, earlier in found)
    return [*found, (node, None)]


def cases(rows: list[str], tall: bool) -> str:
    between = (r" \\[1.5ex]" if tall else r" \\") + "\n    "
    lines = between.join(r"\displaystyle " * tall + row for row in rows)
    return f"\\begin{{cases}}\n    {lines}\n  \\end{{cases}}"


def _negated(node: Node) -> Node | None:
    """What follows the minus sign, if the formula starts with one. −1 · x is −x."""
    if node.op in ("number", "decimal"):
        return replace(node, value=-node.value) if node.value < 0 else None
    if node.op in ("mul", "div") and (first := _negated(node.args[0])):
        parts = [*[first] * (first != build.ONE or node.op == "div"), *node.args[1:]]
        return node.with_args(parts) if parts[1:] else parts[0]
    return node.args[0] if node.op == "neg" else None


def _reaches_right(node: Node) -> bool:
    """A sum takes in the rest of its product, so it is bracketed unless it ends that."""
    return node.op in _BIG or (node.op in ("mul", "neg") and _reaches_right(node.args[-1]))


@dataclass(frozen=True)
class Printer:
    symbols: Symbols
    flat: bool = False  # for running text, tables and scripts: a/b, and limits at the side
    widest: float = 22.0  # fraction

    def __call__(self, node: Node, outside: int = 0) -> Row:
        method = getattr(self, f"_{node.op}")
        return bracketed(method(node)) if self._level(node) < outside else method(node)

    def _level(self, node: Node) -> int:
        if node.op == "number" and node.value > 0 and not self.flat and len(printer.digits(node.value)) < DIGITS:
            return precedence.ATOM if node.value.denominator == 1 else POWER
        if node.op == "div" and not self.flat and self._is_stacked(node):
            return POWER
        if node.op in ("all", "any"):
            return AND
        if node.op == "decimal":
            return ADD if "e" in f"{node.value:.6g}" else MUL if node.value < 0 else POWER
        return MUL if node.op in _BIG else precedence.level(node)

    def _script(self, node: Node) -> Row:
        return replace(self, flat=True)(node)

    # Atoms

    def _number(self, node: Node) -> Row:
        value: Fraction = node.value
        if value < 0:
            return [Piece("-", 0.8), *self(number(-value))]
        if value.denominator > 1:
            top, bottom = (self(number(part)) for part in value.as_integer_ratio())
            if self.flat or len(printer.digits(value)) >= DIGITS:
                return [*top, Piece("/", 0.5, cost=8), *bottom]
            return [Piece(rf"\tfrac{{{tex(top)}}}{{{tex(bottom)}}}", SCRIPT * max(width(top), width(bottom)) + 0.3, 1)]
        digits = printer.digits(value)
        runs = [digits[at : at + DIGITS] for at in range(0, len(digits), DIGITS)]
        return [Piece(run, len(run) / 2, cost=20 if place else None) for place, run in enumerate(runs)]

    def _decimal(self, node: Node) -> Row:
        digits, _, exponent = f"{node.value:.6g}".partition("e")
        scale = [Piece(rf" \times 10^{{{int(exponent)}}}", 4.2)] if exponent else []
        return [Piece(digits.replace("inf", r"\infty"), len(digits) / 2 + 0.3), *scale]

    def _name(self, node: Node) -> Row:
        return self.symbols[node.value].row()

    def _index(self, node: Node) -> Row:
        action, symbol = self._script(node.args[0]), self.symbols[node.value]
        if width(action) > LIMITS:
            return symbol.row() + bracketed(self(node.args[0]), "[", "]")
        return symbol.row(tex(action), width(action))

    def _new(self, node: Node) -> Row:
        return [*self(node.args[0]), Piece(r"^{\mathrm{new}}", 1.5, 1)]

    def _true(self, node: Node) -> Row:
        return [words(node.op, None)]

    _false = _true

    def _root(self, node: Node) -> Row:
        return [Piece(rf"\operatorname{{root}}_{{{node.value}}}", 2.8), *bracketed(self(node.args[0]))]

    def _call(self, node: Node) -> Row:
        word, args = node.value, node.args
        if word == "max" and len(args) == 2 and build.ZERO in args:
            return [*bracketed(self(args[args[0] == build.ZERO]), "[", "]"), Piece("_{+}", 0.7)]
        if word == "#L" and len(args) == 3:
            return self(node.with_args(args[:2])) + bracketed(self(args[2]))
        if word == "#F" and len(args) in (5, 7):
            adopted = self._script(args[-1])
            return [*self(node.with_args(args[:-1])), Piece(f"_{{{tex(adopted)}}}", width(adopted))]
        inside = listed(map(self, args))
        if word == "abs":
            return bracketed(inside, r"\lvert ", r"\rvert ")
        if word == "sqrt":
            narrow = [Piece(rf"\sqrt{{{tex(inside)}}}", width(inside) + 1.1, height(inside) or 1)]
            return narrow if width(inside) < SMALL_FRACTION else [*bracketed(inside), Piece("^{1/2}", 1.3)]
        if word in FUNCTIONS:
            brackets = (r"\{", r"\}") if word in ("max", "min") else "()"
            return [Piece(rf"\{word}", 2.2), *bracketed(inside, *brackets)]
        return self.symbols[word].row() + (bracketed(inside) if args else [])

    # Arithmetic

    def _neg(self, node: Node) -> Row:
        body = self(node.args[0], MUL)
        return [Piece("-", 0.8), *(bracketed(body) if body[0].tex.startswith("-") else body)]

    def _add(self, node: Node) -> Row:
        row: Row = []
        for term, following in zip(node.args, [*node.args[1:], None], strict=True):
            negative = _negated(term) if row else None
            size = negative or term
            body = self(size, MUL if row else ADD)
            # Σ v + x could be read as Σ (v + x).
            is_unclear = size.op in _BIG and following and all(part.op not in _BIG for part in following.walk())
            body = bracketed(body) if is_unclear or (row and body[0].tex.startswith("-")) else body
            row += [operator("-" if negative else "+", 1), *body] if row else body
        return row

    def _mul(self, node: Node) -> Row:
        if size := _negated(node):
            return self._neg(Node("neg", (size,)))
        row: Row = []
        for place, factor in enumerate(node.args, 1):
            is_open = place == len(node.args) if _reaches_right(factor) else factor.op == "mul"
            part = self(factor, MUL if is_open else POWER)
            part = bracketed(part) if row and part[0].tex.startswith("-") else part
            if row and (part[0].tex[0].isdigit() or "frac" in part[0].tex[:6]):  # 2 ½ would be a mixed number
                row.append(Piece(r" \cdot ", 0.75, cost=3, lead="{}"))
            elif row:
                row.append(_TIMES)
            row += part
        return row

    def _is_stacked(self, node: Node) -> bool:
        """Sums and fractions stay out of a numerator, unless the denominator has one too."""
        top, bottom = ({part.op for part in side.walk()} & {"sum", "mean", "div"} for side in node.args)
        return (not top or bool(bottom)) and max(width(self._script(side)) for side in node.args) <= self.widest

    def _div(self, node: Node) -> Row:
        top, bottom = node.args
        if not self.flat and self._is_stacked(node):
            above, below = self._script(top), self._script(bottom)
            return [Piece(rf"\frac{{{tex(above)}}}{{{tex(below)}}}", max(width(above), width(below)) + 0.45, 3)]
        reciprocal = (
            number(1 / bottom.value) if bottom.op == "number" and bottom.value else Node("div", (build.ONE, bottom))
        )
        if not self.flat and (reciprocal.op == "number" or self._is_stacked(reciprocal)):
            return self._mul(Node("mul", (reciprocal, top)))
        above, below = self(top, POWER if _reaches_right(top) else MUL), self(bottom, POWER)
        slash = Piece(r"\big/", 0.6, cost=2) if height(above + below) else Piece("/", 0.5, cost=4)
        return [*above, slash, *below]

    def _pow(self, node: Node) -> Row:
        base, exponent = self(node.args[0], precedence.ATOM), self._script(node.args[1])
        base = bracketed(base) if base[-1].tex.startswith("^") or node.args[0].op == "mean" else base
        if width(exponent) > SMALL_FRACTION:
            return [*base, operator(r"\uparrow", 4), *bracketed(self(node.args[1]))]
        return [*base, Piece(f"^{{{tex(exponent)}}}", SCRIPT * width(exponent) + 0.05)]

    # Conditions

    def _compare(self, node: Node) -> Row:
        return [*self(node.args[0], ADD), relation(node.value), *self(node.args[1], ADD)]

    def _and(self, node: Node) -> Row:
        if precedence.is_chain(node):
            links = (piece for link in node.args[1:] for piece in (relation(link.value), *self(link.args[1], ADD)))
            return [*self(node.args[0]), *links]
        parts = [self(part, AND + 1) for part in node.args]
        return joined([listed(parts[:-1], SPACED), parts[-1]] if node.op == "and" else parts, words(f" {node.op} ", -1))

    _or = _and

    def _not(self, node: Node) -> Row:
        return [words("not ", None), *bracketed(self(node.args[0]))]

    def condition(self, test: Node | None) -> Row:
        return [words("if ", None), *self(test, 1)] if test else [words("otherwise", None)]

    def _if(self, node: Node) -> Row:
        parts = ([*self(value, 1), Piece(r"\;", 0.4), *self.condition(test)] for value, test in alternatives(node))
        return listed(parts)

    # Loops

    def _range(self, node: Node) -> tuple[Row, Row]:
        """What goes under the operator, and the condition if it is too long for that."""
        variable, test = self.symbols[node.value].row(), node.args[1]
        links = test.args if test.op == "and" else (test,)
        below = listed(map(self._script, links))
        if test == TRUE or width(below) > LIMITS:
            return variable, [] if test == TRUE else self(test)
        if all(link.op == "compare" and link.args[0] == Node("name", value=node.value) for link in links):
            return below, []
        return [*variable, Piece(r":\,", 0.5), *below], []

    def _sum(self, node: Node) -> Row:
        below, test = self._range(node)
        own, under = 1.5 if node.op == "sum" else 1.9, SCRIPT * width(below)
        room = (own + under if self.flat else max(own, under)) + 0.35
        sign = Piece(rf"\{node.op}_{{{tex(below)}}} ", room, 1 if self.flat else 3 if node.op == "sum" else 2)
        if test and node.op == "sum":
            indicator = [Piece(r"\mathbf{1}", 0.6), *bracketed(test, r"\{", r"\}")]
            return [sign, *indicator, *([_TIMES, *self(node.args[0], POWER)] if node.args[0] != build.ONE else [])]
        if test:
            return [sign, *bracketed([*self(node.args[0], 1), operator(":", 0), *test], r"\{", r"\}")]
        body = self(node.args[0], MUL if node.op == "sum" else POWER)
        return [sign, *(bracketed(body) if body[0].tex.startswith("-") else body)]

    _max = _min = _sum

    def _all(self, node: Node) -> Row:
        scope = [words(f" for {'all' if node.op == 'all' else 'some'} "), *self.symbols[node.value].row()]
        test = [words(" with "), *self(node.args[1], AND)] if node.args[1] != TRUE else []
        return self(node.args[0], AND + (not precedence.is_chain(node.args[0]))) + scope + test

    _any = _all

    def _mean(self, node: Node) -> Row:
        draws: list[Row] = []
        while node.op == "mean" and len(draws) < 3:
            draws.append([*self.symbols[node.value].row(), Piece(r" \sim ", 0.8), *self._script(node.args[1])])
            node = node.args[0]
        below = listed(draws)
        sign = Piece(rf"\mathbb{{E}}_{{{tex(below)}}}", 0.8 + SCRIPT * width(below), 1)
        return [sign, *bracketed(self(node), "[", "]")]
