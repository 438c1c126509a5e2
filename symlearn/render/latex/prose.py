"""Sets the symbols in the checker's own sentences as mathematics.

A title or a reason is written once, in Unicode, for the terminal. Here "Bᵢᵢ > 0 for every i" becomes
"$B_{ii} > 0$ for every $i$". This is typography only: nothing depends on what is found, and a symbol that is missed is
printed as text. A name of several letters is found only between backquotes.

There are two steps. `_FORMULA` finds each stretch of the sentence that is mathematics, here "Bᵢᵢ > 0" and "i". Within
a stretch, `_SYMBOL` finds what must be written otherwise in LaTeX, here "B", "ᵢᵢ" and "i". The rest is copied.
"""

import re
import unicodedata

from symlearn.render.latex.blocks import Math, Span, Spans
from symlearn.render.latex.line_breaking import tex
from symlearn.render.latex.sheet import Sheet
from symlearn.render.latex.symbols import marked
from symlearn.render.latex.text import LETTERS, SIGNS

# A letter by itself is a symbol, except A, I and a, which are words.
_IN_A_WORD = r"[\w'’-]"
_LETTER = rf"(?<!{_IN_A_WORD})(?:EIP|[B-HJ-Zb-zα-ωΣ½])[ᵢⱼₖ]*(?!{_IN_A_WORD})"  # g, σᵢ, EIP
_ARGUMENTS = rf"\({_LETTER}(?:, {_LETTER})*\)"  # (j, i)
_DIFFERENCE = rf"\({_LETTER} − {_LETTER}\)²?"  # (x − y)²
_TERM = rf"(?:{_LETTER}(?:{_ARGUMENTS})?|{_DIFFERENCE})"  # g, W(j, i), (x − y)²
_CHAIN = rf"{_TERM}(?: {_TERM}| [=≠<>≤≥] (?:{_TERM}|\d+))*"  # terms side by side or related: Σ σ d = 0
_QUOTED_NAME = r"`\w+`"
_BOUND = r"[≤≥] \d+"  # with no left side, as in "a rate ≥ 0"
_FORMULA = re.compile(f"{_QUOTED_NAME}|{_BOUND}|{_CHAIN}")
_SYMBOL = re.compile(r"[A-Za-z]+|[ᵢⱼₖ]+|[^ -~]")  # a name, a subscript, or one character beyond ASCII
_SOURCES = LETTERS | SIGNS | {"½": r"\tfrac{1}{2}", "²": "^{2}", "Σ": r"\sum"}


def prose(sheet: Sheet, sentence: str) -> Spans:
    """The sentence as words and mathematics."""
    spans: list[Span] = []
    start = 0
    for found in _FORMULA.finditer(sentence):
        inside = _SYMBOL.sub(lambda part: _symbol(sheet, part[0]), found[0].strip("`"))
        spans += [sentence[start : found.start()], Math(" ".join(inside.split()))]
        start = found.end()
    return (*spans, sentence[start:])


def capital(sentence: str) -> str:
    """The sentence with a capital first letter, unless it starts with a formula."""
    return sentence if _FORMULA.match(sentence) else sentence[:1].upper() + sentence[1:]


def _symbol(sheet: Sheet, text: str) -> str:
    """The source of one match of `_SYMBOL`."""
    if text.isascii():  # a name, which is printed as it is in the page's formulas
        return tex(sheet.printer.symbols[marked(text)].row())
    if text[0] in "ᵢⱼₖ":  # NFKC turns ᵢ into i
        return f"_{{{unicodedata.normalize('NFKC', text)}}}"
    return _SOURCES[text] + " "  # the space ends the command's name
