"""Tells whoever pasted LaTeX how the formula is spelt here.

The spelling is only ever shown in the message about a formula that was refused. It is never read as the formula, since
a paper leaves too much to the reader: x(1 - a) may be a product or a call.
"""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NoReturn

from symlearn.errors import InputError
from symlearn.language import latex_commands as commands
from symlearn.language.parser import parse
from symlearn.language.tokens import PASTED, RAISED, WORDS, identifier

NOT_LATEX = "formulas are not LaTeX"
IN_GENERAL = r"write sigma[i] for \sigma_i, a * b for a product, and a / b for \frac{a}{b}"
LONGEST = 600  # characters of a formula that is spelt out in a message
COMMENT = re.compile(r"#[^\n]*")
MARK = re.compile(r"[\\$]|[_^]\{")
EQUATION = re.compile(r"(?<![<>=!])=(?!=)(?![^{}]*\})")  # but not the = of \sum_{k=1}
LOWERED = re.compile("[ᵢⱼₖₗₘᵣₛₜ]+")
BIG_SIGNS = str.maketrans({"Σ": r"\sum", "∑": r"\sum", "∏": r"\prod"})
# Spaces, sizes of brackets, and the signs around a formula, such as $ and \(. A backslash may have been doubled.
LAYOUT = rf"(?:[\s$~&]|\\+[,;:! ()\[\]]|\\+(?:{'|'.join(commands.SPACING)})(?![A-Za-z]))*+"
TOKEN = r"\\+(?:[A-Za-z]+|.)|[0-9]*\.?[0-9]+(?:e-?[0-9]+)?|[^\W\d_]+|\*\*|[<>=!]=|.|\Z"
SIGNS = ("+", "-", "*", "/", ",", "<", ">", "<=", ">=", "==", "!=", *WORDS)
CLOSING = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "|": "|"}
END = ""
ALL_ACTIONS = r"=\s*1\s*\}\s*\^\s*(?:[nN]|\{[nN]\})|\\+in\s*[AS]\s*\}|\}"  # the end of {k=1}^n, {k \in S} or {k}
LOOPS = ("sum", "prod", "max", "min")
# How papers date a variable: \sigma_i(t), \sigma_i^{n+1} and \sigma_{i,t}.
DATE = r"[tn](?:\s*[-+]\s*1)?"
DATE_AFTER_SUBSCRIPT = rf"\(\s*{DATE}\s*\)|\^\s*(?:[tn]|\{{\s*\(?{DATE}\)?\s*\}})"
DATED_SUBSCRIPT = rf"\{{\s*[ijk]\s*,?\s*{DATE}\s*\}}"
UNDATED = "leave the period out: a formula gives tomorrow's value from today's, such as sigma[i]"


def explained(
    error: InputError,
    source: str,
    read: Callable[[str], object] = parse,
    values: Collection[str] = (),
    functions: Collection[str] = (),
) -> InputError:
    """The error about a formula, or one that gives its right spelling if the formula is LaTeX, or was typeset by it.

    `read` is what refused the formula, and a spelling is recommended only if `read` takes it. `values` and `functions`
    are the names that the formula may use, besides the built-in functions.
    """
    text = _as_typed(source)
    if mark := MARK.search(text):
        try:
            advice, at = _recommendation(_spelling(text, values, functions), read), mark.start()
        except _NoSpelling as obstacle:
            advice, at = obstacle.advice, mark.start() if obstacle.at is None else obstacle.at
        return InputError(f"{NOT_LATEX}: {advice}", formula=text, at=at)
    if LOWERED.search(text):
        with suppress(_NoSpelling):
            advice = _recommendation(_spelling(_untypeset(text), values, functions), read)
            return InputError(f"subscripts go in brackets: {advice}", at=error.at)
    return error


def is_pasted(source: str) -> bool:
    """Whether a formula looks like LaTeX, or like what LaTeX typesets."""
    text = _as_typed(source)
    return bool(MARK.search(text) or LOWERED.search(text))


def _as_typed(source: str) -> str:
    return commands.with_backslashes(COMMENT.sub("", source))


def _untypeset(text: str) -> str:
    """The LaTeX for a formula that was copied from a page, with subscripts such as that of σᵢ."""
    latex = LOWERED.sub(lambda run: f"_{{{identifier(run[0])}}}", text)
    latex = re.sub(f"⁻?[{RAISED}]+", lambda run: f"^{{{identifier(run[0])}}}", latex)
    return latex.translate(BIG_SIGNS)


def _recommendation(spelling: str, read: Callable[[str], object]) -> str:
    try:
        read(spelling)
    except InputError as fault:
        return f"this reads as {spelling}, which has another fault: {fault.message}"
    return f"write {spelling}"


class _NoSpelling(Exception):
    def __init__(self, advice: str = IN_GENERAL, at: int | None = None) -> None:
        self.advice, self.at = advice, at


def _spelling(text: str, values: Collection[str], functions: Collection[str]) -> str:
    if len(text) > LONGEST:
        raise _NoSpelling
    if equation := EQUATION.search(text):
        raise _NoSpelling("give just the right side of an equation, and write == to compare", equation.end() - 1)
    try:
        spelling = _Speller(text, values, functions).formula(END)
        parse(spelling)
    except (InputError, RecursionError):
        raise _NoSpelling from None
    return spelling


def _bracketed(formula: str) -> str:
    is_one_part = parse(formula).op in ("number", "name", "index", "call", *LOOPS) and not formula.startswith("-")
    return formula if is_one_part else f"({formula})"


def _plain(typed: str) -> str:
    """A token with one backslash at most, and with a sign in the place of a command that stands for one."""
    if not typed.startswith("\\"):
        return PASTED.get(typed, typed)
    command = typed.lstrip("\\")
    if command in commands.BARS:
        return "|"
    return commands.OPERATORS.get(command, "\\" + command)


class _Speller:
    """Reads LaTeX from left to right. Each method returns the spelling of what it has read."""

    def __init__(self, text: str, values: Collection[str], functions: Collection[str]) -> None:
        self.text = text.rstrip(" ,.")  # the sentence around a displayed formula may end in it
        self.values = values
        self.functions = {*functions, *commands.FUNCTIONS.values(), "abs", "all", "any"}
        self.place = 0

    # Tokens

    def look(self, pattern: str = TOKEN) -> re.Match[str] | None:
        return re.compile(f"{LAYOUT}({pattern})").match(self.text, self.place)

    def take_text(self, pattern: str) -> str:
        """Moves past the text that fits the pattern and returns it. It is empty if none does."""
        match = self.look(pattern)
        if match is None:
            return ""
        self.place = match.end()
        return match[1]

    @property
    def next(self) -> str:
        match = self.look()
        return _plain(match[1]) if match else END

    def take(self) -> str:
        return _plain(self.take_text(TOKEN))

    def give_up(self) -> NoReturn:
        """Stops at the next token, which has no spelling or more than one."""
        match = self.look()
        advice = commands.ADVICE.get(self.next[1:], IN_GENERAL) if self.next.startswith("\\") else IN_GENERAL
        raise _NoSpelling(advice, match.start(1) if match else None)

    # The grammar, from the loosest part to the tightest

    def formula(self, closing: str) -> str:
        """Products and the signs between them, up to and past the closing token."""
        spelling = ""
        follows_a_term = False
        while self.next != closing:
            if self.next not in SIGNS:
                spelling += self.product(closing)
                follows_a_term = True
                continue
            sign = self.take()
            if sign == ",":
                spelling += ", "
            elif follows_a_term or sign.isalpha():
                spelling += f" {sign} "
            else:
                spelling += sign
            follows_a_term = False
        self.take()
        return " ".join(spelling.split())

    def product(self, closing: str) -> str:
        spelling = self.factor(closing)
        while self.next in ("*", "/") or self.at_factor(closing):
            if spelling[-1].isdigit() and self.look(r"[0-9]|\\+[cdt]?frac\s*\{?[0-9]"):
                self.give_up()  # 1\frac12 and 1\,000 are no products
            sign = self.take() if self.next in ("*", "/") else "*"
            factor = self.factor(closing, alone=sign == "/")
            spelling += f" {sign} {factor}"
        return spelling

    def at_factor(self, closing: str) -> bool:
        return self.next not in (*SIGNS, closing, END)

    def factor(self, closing: str, alone: bool = False) -> str:
        """An atom with its power. One that must be `alone` has no other beside it: a/2x has two readings."""
        if self.take_text("-"):
            return f"-{self.factor(closing, alone)}"
        spelling, needs_brackets = self.atom(closing)
        if self.next == "^":
            self.take()
            exponent = self.argument()
            if spelling == "e" and "e" not in self.values:
                spelling = f"exp({exponent})"
            else:
                base = f"({spelling})" if needs_brackets else spelling
                spelling = f"{base}^{_bracketed(exponent)}"
        elif alone and needs_brackets:
            spelling = f"({spelling})"
        if alone and self.at_factor(closing):
            self.give_up()
        return spelling

    def atom(self, closing: str) -> tuple[str, bool]:
        """The spelling, and whether it needs brackets as a base or a divisor."""
        command = self.next[1:] if self.next.startswith("\\") else ""
        if command in commands.FRACTIONS:
            self.take()
            return f"{_bracketed(self.argument())} / {_bracketed(self.argument())}", True
        if self.next in CLOSING:
            return self.group(), False
        if self.look(r"\.?[0-9]"):
            return self.take(), False
        word = self.word(command)
        if word in LOOPS and self.take_text("_"):
            return self.loop(word, closing), False
        if word in commands.FUNCTIONS.values() or (word in self.functions and self.next in ("(", "[")):
            return self.call(word, closing), False
        if self.look(r"\(\s*\\*\w+\s*\)"):  # nobody brackets one letter in a product
            raise _NoSpelling(f"write {word}[…] for an action's entry, or give the function {word} under [define]")
        return self.with_subscript(word), False

    def group(self) -> str:
        opening = self.take()
        inside = self.formula(CLOSING[opening])
        if opening == "|":
            return f"abs({inside})"
        if self.take_text(r"[_^]\{\+\}|[_^]\+"):
            return f"max({inside}, 0)"
        return _bracketed(inside) if opening == "{" else f"({inside})"

    def argument(self) -> str:
        """What a command, a ^ or a _ takes: a group, or else one character or one letter."""
        if self.take_text("-"):  # as in a formula that is only partly LaTeX
            return f"-{self.argument()}"
        if self.next in ("{", "("):
            return self.formula(CLOSING[self.take()])
        if self.look(r"[0-9]{2}|[0-9]\.[0-9]") and self.text[self.place - 1] == "^":
            return self.take()  # likewise
        if self.next[1:] in commands.FRACTIONS:
            return self.atom(END)[0]
        if self.next[1:] in commands.LETTERS and self.next.startswith("\\"):
            return self.word(self.next[1:])
        return self.take_text(r"[^\W_]") or self.give_up()

    def word(self, command: str) -> str:
        """A name. Of known letters that stand side by side, as in `ax`, just the first."""
        if command in commands.FONTS:
            self.take()
            in_font = self.take_text(r"\{\s*\w+\s*\}").strip("{} ")
            return in_font or self.argument()
        if name := commands.LETTERS.get(command) or commands.FUNCTIONS.get(command):
            self.take()
            return name
        if not self.next.isalpha():
            self.give_up()
        is_known = identifier(self.next) in {*self.values, *self.functions}
        if not is_known and all(letter in self.values for letter in self.next):
            return self.take_text(r"\w")
        whole_name = self.look(r"\w+")
        if whole_name and whole_name[1] in {*self.values, *self.functions}:  # such as step_size
            return self.take_text(r"\w+")
        return identifier(self.take())

    def with_subscript(self, word: str) -> str:
        if typed := self.take_text(r"\[\w+\]"):
            return word + typed
        if not self.take_text("_"):
            return word
        if word in self.functions:  # a matrix: B_{ji}, B_{j,i}
            actions = self.take_text(r"\{[\w, ]+\}|\w")
            return f"{word}({', '.join(filter(str.isalnum, actions))})"
        if self.look(DATED_SUBSCRIPT):
            raise _NoSpelling(UNDATED, self.place)
        if self.look(r"\{\s*[a-z]\s*,?\s*[a-z]\s*\}"):
            raise _NoSpelling("there is one subscript at most: for a matrix, define a function of two actions")
        subscript = self.argument()
        if self.look(DATE_AFTER_SUBSCRIPT):
            raise _NoSpelling(UNDATED, self.place)
        for name in (f"{word}_{subscript}", word + subscript):
            if name in self.values:
                return name
        return f"{word}[{subscript}]"

    def call(self, function: str, closing: str) -> str:
        if self.next == "_" and function == "log":
            raise _NoSpelling("write log(a) / log(b) for the logarithm of a to the base b", self.place)
        if self.next in ("(", "{", "\\{") or (self.next == "[" and function != "sqrt"):
            return f"{function}({self.formula(CLOSING[self.take()])})"
        return f"{function}({self.factor(closing, alone=True)})"

    def loop(self, function: str, closing: str) -> str:
        r"""What follows \sum_, if it runs over all the actions or over all but one. It reaches to the next + or −."""
        variable = self.take_text(r"\{?\s*[a-z]").lstrip("{ ") or self.give_up()
        condition = ""
        if self.next == "!=":
            self.take()
            condition = f" if {variable} != {self.argument()}"
        self.take_text(ALL_ACTIONS)
        if self.next in ("=", "^") or not self.at_factor(closing):
            raise _NoSpelling(f"write {function}(… for {variable} in actions if …)")
        return f"{function}({self.product(closing)} for {variable} in actions{condition})"
