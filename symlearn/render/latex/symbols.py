"""A different symbol for each name. A rule's names come first; ours are marked with #, and get a tilde in a clash."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from symlearn.language.syntax import BINDERS, FUNCTIONS, GREEK, Node
from symlearn.render.latex.line_breaking import SCRIPT, Piece, Row, letters_width
from symlearn.render.latex.text import LETTERS, clusters, escaped, in_math
from symlearn.render.wording import AVERAGE

SHARED = ("n", "sigma", "pi", "p")  # these mean the same in a rule and in a claim
_SPELLED = {word: letter for letter, word in GREEK.items()} | {"Sigma": "Σ"}
_LONGEST = 16


@dataclass(frozen=True)
class Symbol:
    letters: tuple[tuple[str, float], ...]  # one, unless the name is so long that it may have to be broken
    subscript: str = ""

    def row(self, index: str = "", room: float = 0) -> Row:
        row = [Piece(tex, size, cost=20 if place else None) for place, (tex, size) in enumerate(self.letters)]
        below = ",".join(filter(None, (self.subscript, index)))
        room += letters_width(self.subscript) + 0.3 * bool(self.subscript and index)
        return [*row, Piece(f"_{{{below}}}", SCRIPT * room + 0.05)] if below else row


_FIXED = {
    AVERAGE.value: Symbol(((r"\bar{\pi}", 0.6),)),
    "#lo": Symbol(((r"\underline{x}", 0.6),)),
    "#hi": Symbol(((r"\overline{x}", 0.6),)),
    "#dots": Symbol(((r"\cdots ", 1.4),)),
}
_RENAMED = {"#labels": "n_0", "#switching_rate": "sigma"}


def ours(node: Node) -> Node:
    """A claim with its names marked, since they are not the rule's even where they are spelled alike."""
    if node.op == "root":
        return node
    named = node.op in ("name", "index", "call", *BINDERS) and node.value not in (*SHARED, *FUNCTIONS)
    return Node(node.op, tuple(map(ours, node.args)), f"#{node.value.lstrip('#')}" if named else node.value)


class Symbols:
    def __init__(self, own: Iterable[str] = ()) -> None:
        self.own: dict[str, Symbol] = {}
        for word in dict.fromkeys(own):
            self.own[word] = self._unused(word)

    def __getitem__(self, word: str) -> Symbol:
        return self.own.get(word) or _FIXED.get(word) or self._unused(word)

    def _unused(self, word: str) -> Symbol:
        symbol = _spelled(_RENAMED.get(word, word).lstrip("#"))
        # Beside a rule's T or B, our T₁ or Bⱼᵢ would look like an entry of it.
        while symbol in self.own.values() or (word[0] == "#" and replace(symbol, subscript="") in self.own.values()):
            (tex, size), *rest = symbol.letters
            symbol = replace(symbol, letters=((rf"\{'wide' * (size > 1)}tilde{{{tex}}}", size), *rest))
        return symbol


def _spelled(word: str) -> Symbol:
    """alpha is α, and both a1 and a_1 have a subscript."""
    parts = re.fullmatch(r"([^_]*[^_0-9])(?:([0-9]{1,4})|_([A-Za-z0-9]{1,6}))", word)
    stem, below = (parts[1], parts[2] or parts[3]) if parts else (word, "")
    below = LETTERS[_SPELLED[below]] if below in _SPELLED else below
    below = rf"\mathrm{{{below}}}" if below.isalpha() and len(below) > 2 else below
    letters = clusters(_SPELLED.get(stem, stem))
    step = _LONGEST if stem.isascii() or len(letters) < 4 else 2
    return Symbol(tuple(_run(letters[at : at + step]) for at in range(0, len(letters), step)), below)


def _run(letters: list[str]) -> tuple[str, float]:
    text = "".join(letters)
    size = letters_width(text) + 4.5 * escaped(text).count("U+")
    if len(letters) == 1 and (single := in_math(text)):
        return single + " " * single.startswith("\\"), max(size, 0.7 * (not text.isascii()))
    if text.isascii():
        return rf"\math{'rm' if text.isupper() else 'it'}{{{text}}}".replace("_", r"\_"), size
    known = (r"\_" if c == "_" else in_math(c) for c in letters)
    return "".join(
        f"{tex} " if tex else rf"\textit{{{escaped(c)}}}" for c, tex in zip(letters, known, strict=True)
    ), size
