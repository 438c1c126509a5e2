"""The LaTeX commands that people paste into formulas, and what is left of them once a string's escapes are read."""

import re

from symlearn.language.syntax import GREEK

# By the name of the command, what a formula has in its place.
LETTERS = {name: name for name in GREEK.values()} | {f"var{name}": name for name in GREEK.values()} | {"ell": "l"}
OPERATORS = {
    command: sign
    for sign, commands in {
        "*": "cdot times ast", "/": "div", "<=": "le leq leqslant", ">=": "ge geq geqslant", "<": "lt", ">": "gt",
        "!=": "ne neq", "and": "land wedge", "or": "lor vee", "not": "neg lnot",
    }.items()
    for command in commands.split()
}  # fmt: skip
FUNCTIONS = {name: name for name in ("exp", "log", "sqrt", "tanh", "max", "min", "sum", "prod")} | {"ln": "log"}
FRACTIONS = ("frac", "cfrac", "dfrac", "tfrac")
FONTS = ("text", "textrm", "textit", "mathrm", "mathit", "mathbf", "bm", "boldsymbol", "operatorname")
SPACING = ("left", "right", "big", "bigl", "bigr", "Big", "Bigl", "Bigr", "bigg", "biggl", "biggr", "Bigg", "Biggl",
           "Biggr", "quad", "qquad", "displaystyle", "textstyle", "limits", "nonumber")  # fmt: skip
BARS = ("vert", "lvert", "rvert")
# Commands that have no one spelling, and what to do about each.
ADVICE = {
    command: advice
    for advice, commands in {
        "leave out \\begin and \\end, and write cases as `a if condition else b`": "begin",
        "write an indicator as (1 if condition else 0)": "mathbb mathds",
        "write an average out, as sum(sigma[k] * pi[k] for k in actions)": "bar overline",
        "give it a plain name, such as x_hat": "hat tilde",
        "write a range as 0 < a <= 1": "in",
        "write all(… for k in actions)": "forall",
        "write any(… for k in actions)": "exists",
        "every number must be finite": "infty",
    }.items()
    for command in commands.split()
}
OTHERS = ("to", "top", "textbf", "rangle", "rightarrow", "rfloor", "rceil", "rm", "nabla", "not", "notin")

# Python and TOML read the start of \times as a tab, and so on. By the character, the escape that it was typed as.
# TOML has \e from version 1.1, which Python reads from 3.15.
_ESCAPES = dict(zip("\a\b\x1b\f\v\n\r\t", (f"\\{letter}" for letter in "abefvnrt"), strict=True))
_KNOWN = (*LETTERS, *OPERATORS, *FUNCTIONS, *FRACTIONS, *FONTS, *SPACING, *BARS, *ADVICE, *OTHERS)
# A tab or a line break may be meant as one, so it counts only before the rest of a known command, and not before u[k].
_AFTER_SPACE = "|".join(rf"\{command[0]}(?={command[1:]}(?![A-Za-z]))" for command in _KNOWN if command[0] in "nrt")
REMAINS = re.compile(rf"[\a\b\x1b\f\v](?=[A-Za-z])|(?!\nu\[)(?:{_AFTER_SPACE})")


def with_backslashes(text: str) -> str:
    """The text as it was typed, if the escapes of a string have swallowed the start of some commands."""
    return REMAINS.sub(lambda character: _ESCAPES[character[0]], text)
