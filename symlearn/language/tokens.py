"""Splits a formula into tokens, reading signs pasted from a paper as what they show."""

import re
import unicodedata
from typing import NamedTuple

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.language.foreign import advice_on_dot

# Each sign that may be pasted, and the sign or word that it stands for.
PASTED = {
    shown: meant
    for meant, signs in {
        "-": "−–—‐‑‒", "*": "×·⋅∙•∗\u2062", "/": "÷∕⁄", "^": ["**", "ˆ"], "<=": "≤⩽≦", ">=": "≥⩾≧", "!=": "≠",
        "and": "∧", "or": "∨", "not": "¬",
    }.items()
    for shown in signs
}  # fmt: skip
WORDS = ("if", "else", "and", "or", "not", "for", "in", "True", "False")
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿⁱᵃᵇʲᵏᵐᵖʳᵗˣʸᶻᵅᵝᵞ"
FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"
# Python counts superscripts and fractions as letters, and combining accents as none.
NAME = re.compile(rf"[^\W\d{RAISED}{FRACTIONS}ˆ](?:[^\W{RAISED}{FRACTIONS}ˆ]|[\u0300-\u036f])*")
TOKEN = re.compile(
    rf"""(?P<space>[\s\u00ad\u200b-\u200d\u2060\u2061\ufeff]+|\#[^\n]*)
    |(?P<raised>⁻?[{RAISED}](?:[⁺⁻]?[{RAISED}])*)
    |(?P<fraction>[{FRACTIONS}])
    |(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<name>{NAME.pattern})
    |(?P<sign>\*\*|//|<>|[<>=!]=|=[<>]|&&|\|\||.)""",
    re.VERBOSE | re.DOTALL,
)
# Signs that are refused, and what to write instead.
ADVICE = {
    "=<": "write <= for ≤",
    "=>": "write >= for ≥",
    "<>": "write != for ≠",
    "&": "write `and`",
    "&&": "write `and`",
    "||": "write `or`",
    "|": "write abs(…) for an absolute value, and `or` for a choice of conditions",
    "!": "write `not`, or != for ≠",
    "//": "write / to divide; nothing is ever rounded",
    "√": "write sqrt(…)",
    "∑": "write sum(… for k in actions)",
    "∏": "write prod(… for k in actions)",
    "𝟙": "write an indicator as (1 if condition else 0)",
    "′": "give just the right side of an equation; new(q) is tomorrow's q",
    "∀": "write all(… for k in actions)",
    "∃": "write any(… for k in actions)",
    "∈": "write a range as 0 < a <= 1, and a loop as `for k in actions`",
    "∞": "every number must be finite",
    "{": "write sigma[i] for a subscript, and round brackets to group",
    "\\": "formulas are not LaTeX: write sigma[i] for \\sigma_i, and a / b for \\frac{a}{b}",
    "?": "write `a if condition else b`",
    "%": "write a share as a number: 0.05 for 5%",
    "@": "write sum(a[k] * b[k] for k in actions)",
    "~": "write `not`, or != for ≠",
}
# A subscript or superscript + after a bracket. In (a)^+2 it is the exponent's sign.
POSITIVE_PART = re.compile(r"[\])]\s*(?:[⁺₊]|_\{?\+|\^\{\+\}|\^\+(?!\s*(?!(?:if|else|for)\b)[\w(.]))")


class Token(NamedTuple):
    kind: str  # number, name, raised, unreadable, end, or the sign or keyword itself
    text: str
    at: int


def identifier(text: str) -> str:
    """One spelling for each name, as in Python; σ is sigma."""
    text = unicodedata.normalize("NFKC", text)
    return "sigma" if text == "σ" else text


def is_name(word: str) -> bool:
    """Whether a formula can spell the word."""
    return bool(NAME.fullmatch(word)) and word.isidentifier() and word not in WORDS


def tokens(text: str) -> list[Token]:
    """The tokens of a formula. The last is always of the kind `end`."""
    if len(text) > input_limits.FORMULA_LENGTH:
        raise InputError(f"a formula may have at most {input_limits.FORMULA_LENGTH:,} characters")
    found = []
    for match in TOKEN.finditer(text):
        kind, word, at = match.lastgroup, match.group(), match.start()
        if kind == "name":
            found.append(_word(identifier(word), at))
        elif kind == "number":
            found.append(Token(kind, word.replace("−", "-"), at))
        elif kind == "sign":
            found.append(_sign(text, word, at))
        elif kind == "raised":
            found += [Token(kind, word, at), *_in_brackets(word, at)]
        elif kind == "fraction":
            found += _in_brackets(word, at)
    return [*found, Token("end", "the end", len(text.rstrip()))]


def _word(word: str, at: int) -> Token:
    if word in WORDS:
        return Token(word, word, at)
    return Token("name" if is_name(word) else "unreadable", word, at)


def _in_brackets(word: str, at: int) -> list[Token]:
    """A superscript or a fraction sign in ordinary tokens: ⁻¹ is (-1), and ½ is (1/2)."""
    *inner, _end = tokens(unicodedata.normalize("NFKC", word))
    return [Token("(", word, at), *(token._replace(at=at) for token in inner), Token(")", word, at)]


def _sign(text: str, word: str, at: int) -> Token:
    if word in ADVICE:
        raise InputError(f"cannot read {word}: {ADVICE[word]}", formula=text, at=at)
    if word == ".":
        raise InputError(advice_on_dot(text, at), formula=text, at=at)
    if word in "])" and POSITIVE_PART.match(text, at):
        start = _opening(text, at)
        raise InputError(f"write max({text[start + 1 : at]}, 0) for a positive part", formula=text, at=max(start, 0))
    wide = "！" <= word <= "～"  # as East Asian keyboards type them
    return Token(unicodedata.normalize("NFKC", word) if wide else PASTED.get(word, word), word, at)


def _opening(text: str, closing: int) -> int:
    """The place of the bracket that is closed at `closing`, or -1 if there is none."""
    depth = 0
    for place in range(closing, -1, -1):
        if text[place] in ")]":
            depth += 1
        elif text[place] in "([":
            depth -= 1
        if not depth:
            return place
    return -1
