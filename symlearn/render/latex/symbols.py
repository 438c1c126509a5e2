"""A different symbol for each name on a page.

The rule's names come first. *Ours* are those of the papers and of the obligations, such as L, W and x. They are marked
with #, so a rule's parameter L and our L are two names, and ours is then printed with a tilde.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from symlearn.language.syntax import BINDERS, FUNCTIONS, GREEK, Node
from symlearn.render.latex.line_breaking import LAST_RESORT, SCRIPT, Piece, Row, letters_width
from symlearn.render.latex.text import LETTERS, clusters, escaped, in_math
from symlearn.render.wording import AVERAGE

SHARED = ("n", "sigma", "pi", "p")  # these mean the same in a rule and in a claim
_MARK = "#"
_SPELLED = {word: letter for letter, word in GREEK.items()} | {"Sigma": "Σ"}
# A stem, and then either up to four digits, or _ and up to six letters and digits.
_SUBSCRIPTED = re.compile(r"(?P<stem>[^_]*[^_0-9])(?:(?P<digits>[0-9]{1,4})|_(?P<tag>[A-Za-z0-9]{1,6}))")
_LONGEST = 16  # letters of a name between two places where it may be broken


def marked(word: str) -> str:
    """One of our own names. No rule can have a name with this mark, which is not printed."""
    return _MARK + _unmarked(word)


def _unmarked(word: str) -> str:
    return word.lstrip(_MARK)


class Letters(NamedTuple):
    tex: str
    width: float


@dataclass(frozen=True)
class Symbol:
    runs: tuple[Letters, ...]  # one, unless the name is so long that it may have to be broken
    subscript: str = ""

    def row(self, index: str = "", index_width: float = 0) -> Row:
        """The symbol, with the index after its own subscript."""
        row = [Piece(run.tex, run.width, cost=LAST_RESORT if place else None) for place, run in enumerate(self.runs)]
        below = ",".join(filter(None, (self.subscript, index)))
        if not below:
            return row
        comma = 0.3 if self.subscript and index else 0
        room = index_width + (letters_width(self.subscript) + comma)
        return [*row, Piece(f"_{{{below}}}", SCRIPT * room + 0.05)]

    @property
    def is_a_word(self) -> bool:
        return r"\mathit{" in self.runs[0].tex or r"\mathrm{" in self.runs[0].tex

    def with_tilde(self) -> "Symbol":
        first, *rest = self.runs
        accent = "widetilde" if first.width > 1 else "tilde"
        return replace(self, runs=(Letters(rf"\{accent}{{{first.tex}}}", first.width), *rest))


_FIXED = {
    AVERAGE.value: Symbol((Letters(r"\bar{\pi}", 0.6),)),
    marked("lo"): Symbol((Letters(r"\underline{x}", 0.6),)),
    marked("hi"): Symbol((Letters(r"\overline{x}", 0.6),)),
    marked("dots"): Symbol((Letters(r"\cdots ", 1.4),)),
}
REVISION_RATE = marked("revision_rate")  # Sandholm's ρ. A call has two actions, and then perhaps the number of a term
_RENAMED = {marked("labels"): "n_0", marked("switching_rate"): "sigma", REVISION_RATE: "rho", marked("spike"): "e"}


def ours(node: Node, only: Collection[str] | None = None) -> Node:
    """A claim with its names, or `only` these, marked. They are not the rule's even where they are spelled alike."""
    if node.op == "root":
        return node
    named = node.op in ("name", "index", "call", *BINDERS) and node.value not in (*SHARED, *FUNCTIONS)
    is_ours = named and (only is None or node.value in only)
    return Node(node.op, tuple(ours(arg, only) for arg in node.args), marked(node.value) if is_ours else node.value)


class Symbols:
    """The symbol for each name on a page. Those of the user's `own` names are settled first."""

    def __init__(self, own: Iterable[str] = ()) -> None:
        self.own: dict[str, Symbol] = {}
        for word in dict.fromkeys(own):
            self.own[word] = self._unused(word)

    def __getitem__(self, word: str) -> Symbol:
        return self.own.get(word) or _FIXED.get(word) or self._unused(word)

    def _unused(self, word: str) -> Symbol:
        """The word's symbol, with as many tildes as it takes to differ from those of the rule."""
        symbol = _spelled(_unmarked(_RENAMED.get(word, word)))
        while self._clashes(symbol, is_ours=word.startswith(_MARK)):
            symbol = symbol.with_tilde()
        return symbol

    def _clashes(self, symbol: Symbol, is_ours: bool) -> bool:
        taken = self.own.values()
        # Beside a rule's T or B, our T₁ or Bⱼᵢ would look like an entry of it.
        return symbol in taken or (is_ours and replace(symbol, subscript="") in taken)


def _spelled(word: str) -> Symbol:
    """The symbol that a word spells: alpha is α, and both a1 and a_1 have a subscript."""
    stem, below = word, ""
    if parts := _SUBSCRIPTED.fullmatch(word):
        stem, below = parts["stem"], parts["digits"] or parts["tag"]
    if below in _SPELLED:
        below = LETTERS[_SPELLED[below]]
    if below.isalpha() and len(below) > 2:
        below = rf"\mathrm{{{below}}}"
    letters = clusters(_SPELLED.get(stem, stem))
    # A letter beyond ASCII may be printed as its code, which is wide.
    length = _LONGEST if stem.isascii() or len(letters) < 4 else 2
    return Symbol(tuple(_run(letters[at : at + length]) for at in range(0, len(letters), length)), below)


def _run(letters: list[str]) -> Letters:
    """One letter as a symbol, or several as a word."""
    text = "".join(letters)
    width = letters_width(text) + 4.5 * escaped(text).count("U+")  # a letter that is printed as its code is wide
    single = in_math(text) if len(letters) == 1 else None
    if single:
        if single.startswith("\\"):
            single += " "  # ends the command's name
        return Letters(single, width if text.isascii() else max(width, 0.7))
    if text.isascii():
        font = "mathrm" if text.isupper() else "mathit"
        return Letters(rf"\{font}{{{text}}}".replace("_", r"\_"), width)
    return Letters("".join(map(_letter, letters)), width)


def _letter(letter: str) -> str:
    tex = r"\_" if letter == "_" else in_math(letter)
    return f"{tex} " if tex else rf"\textit{{{escaped(letter)}}}"
