"""Plain text for a terminal: formulas in the papers' notation, as σᵢ (πᵢ − π̄), Σⱼ and [y − x]₊, and users' words."""

import unicodedata
from fractions import Fraction

from symlearn.language import printer
from symlearn.language.precedence import MUL, POWER, Tree
from symlearn.language.syntax import GREEK, SAMPLES, Node
from symlearn.render.wording import AVERAGE, INDICATOR

LETTERS = {latin: greek for greek, latin in GREEK.items()} | {AVERAGE.value: "π̄"}
BIG_SIGNS = {"sum": "Σ", "prod": "∏"}
LOWERED = dict(zip("0123456789aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
RAISED = dict(zip("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))
SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
# Unicode's categories of controls, surrogates and line breaks, and its classes that turn the direction of text.
CONTROLS = {"Cc", "Cs", "Zl", "Zp"}
DIRECTION_MARKS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def safe(text: str) -> str:
    """A user's text, with anything that a terminal would obey written out instead."""
    return "".join(map(_harmless, text))


def _harmless(character: str) -> str:
    if unicodedata.category(character) in CONTROLS or unicodedata.bidirectional(character) in DIRECTION_MARKS:
        return ascii(character).strip("'")
    return character


def plain(node: Node) -> str:
    """The formula in the papers' notation."""
    return printer.text(node, _Papers())


def _has_big_sign(node: Tree) -> bool:
    loop = node.args[0] if node.op == SAMPLES else node
    return loop.op in BIG_SIGNS


class _Papers(printer.Notation):
    """A Σ or a ∏ reaches to the next + or −, so it is bracketed unless it ends its product."""

    minus = "−"
    chains_comparisons = False

    def level(self, node: Tree) -> int:
        return MUL if _has_big_sign(node) else super().level(node)

    def factor_level(self, product: Tree, place: int) -> int:
        factor = product.args[place]
        return MUL if _has_big_sign(factor) and factor is product.args[-1] else POWER

    def numerator_level(self, numerator: Tree) -> int:
        last = numerator.args[-1] if numerator.op in ("mul", "neg") else numerator
        return POWER if _has_big_sign(last) else MUL

    def number(self, value: Fraction) -> str:
        return printer.digits(value).replace("-", self.minus)

    def name(self, word: str) -> str:
        return LETTERS.get(word, word)

    def subscript(self, action: str) -> str:
        if all(letter in LOWERED for letter in action):
            return "".join(LOWERED[letter] for letter in action)
        return super().subscript(action)

    def relation(self, sign: str) -> str:
        return SIGNS.get(sign, sign)

    def product(self, factors: list[str]) -> str:
        """Factors stand side by side, with a dot only before a digit."""
        first, *rest = factors
        return first + "".join(f" · {factor}" if factor[0] in RAISED else f" {factor}" for factor in rest)

    def power(self, base: str, exponent: str) -> str:
        if exponent.isdigit():
            return base + "".join(RAISED[digit] for digit in exponent)
        return super().power(base, exponent)

    def call(self, function: str, arguments: list[str]) -> str:
        if function == INDICATOR:
            return f"𝟙[{arguments[0]}]"
        match function, arguments:
            case "max", [argument, "0"]:
                return f"[{argument}]₊"
            case "abs", [argument]:
                return f"|{argument}|"
        return super().call(function, arguments)

    def mean(self, body: str, draws: list[printer.Draw]) -> str:
        if not draws:
            return f"E[{body}]"
        return f"E[{body} | {', '.join(f'{draw.variable}∼{draw.action}' for draw in draws)}]"

    def loop(self, node: Tree, over: str) -> str:
        body, condition = node.args
        span = (self._sample_range if over == SAMPLES else self._range)(node.value, condition)
        if node.op in BIG_SIGNS:
            return f"{BIG_SIGNS[node.op]}{span} {printer.text(body, self, MUL if node.op == 'sum' else POWER)}"
        return f"{node.op}{span}({printer.text(body, self)})"

    def _sample_range(self, variable: str, condition: Tree) -> str:
        only = "" if condition.op == "true" else f": {printer.text(condition, self)}"
        return f"[{variable} ∈ {SAMPLES}{only}]"

    def _range(self, variable: str, condition: Tree) -> str:
        """What a loop runs over: ₖ, or [k ≠ i], or [k: i ≠ k] where a comparison does not start with the variable."""
        if condition.op == "true":
            return self.subscript(variable)
        if condition.op == "compare" and condition.args[0].value != variable:
            return f"[{variable}: {printer.text(condition, self)}]"
        return f"[{printer.text(condition, self)}]"
