"""Splits a formula into tokens, reading signs pasted from a paper as what they show."""

import re
import unicodedata
from typing import NamedTuple

from symlearn.errors import InputError

PASTED = {
    "−": "-", "–": "-", "‐": "-", "×": "*", "·": "*", "⋅": "*", "∙": "*", "∗": "*", "÷": "/", "∕": "/", "⁄": "/",
    "≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "≦": "<=", "≧": ">=", "≠": "!=", "**": "^",
}  # fmt: skip
WORDS = ("if", "else", "and", "or", "not", "for", "in")
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff]+|\#[^\n]*)
    |(?P<raised>⁻?[{RAISED}]+)
    |(?P<fraction>[{FRACTIONS}])
    |(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<name>[^\W\d{RAISED}{FRACTIONS}](?:[^\W{RAISED}{FRACTIONS}]|[\u0300-\u036f])*)
    |(?P<sign>\*\*|[<>=!]=|=[<>]|&&|\|\||.)""",
    re.VERBOSE | re.DOTALL,
)
ADVICE = {
    "=<": "write <= for ≤",
    "=>": "write >= for ≥",
    "&": "write `and`",
    "&&": "write `and`",
    "||": "write `or`",
    "|": "write abs(…) for an absolute value, and `or` for a choice of conditions",
    "!": "write `not`, or != for ≠",
    "√": "write sqrt(…)",
    "∑": "write sum(… for k in actions)",
    "{": "use round brackets: (…)",
    "\\": "formulas are not LaTeX: write sigma[i] for \\sigma_i, and a / b for \\frac{a}{b}",
    "?": "write `a if condition else b`",
    "%": "write a share as a number: 0.05 for 5%",
}


class Token(NamedTuple):
    kind: str  # number, name, end, or the sign or keyword itself
    text: str
    at: int


def identifier(text: str) -> str:
    """One spelling for each name, as in Python; σ is sigma."""
    text = unicodedata.normalize("NFKC", text)
    return "sigma" if text == "σ" else text


def tokens(text: str) -> list[Token]:
    found = []
    for match in TOKEN.finditer(text):
        kind, word, at = match.lastgroup, match.group(), match.start()
        if kind in ("raised", "fraction"):
            inner = tokens(unicodedata.normalize("NFKC", word))[:-1]
            found += [Token("^", word, at)] * (kind == "raised")
            found += [Token("(", word, at), *(token._replace(at=at) for token in inner), Token(")", word, at)]
        elif kind == "number":
            found.append(Token(kind, word.replace("−", "-"), at))
        elif kind == "name":
            found.append(Token(word if word in WORDS else kind, identifier(word), at))
        elif kind == "sign":
            if word in ADVICE:
                raise InputError(f"cannot read {word}: {ADVICE[word]}", formula=text, at=at)
            found.append(Token(PASTED.get(word, word), word, at))
    return [*found, Token("end", "the end", len(text.rstrip()))]
