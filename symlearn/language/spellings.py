"""Which known name a word stands for, and what an unknown one may have been meant as."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symlearn.errors import did_you_mean
from symlearn.language.foreign import FOREIGN, NO_CALLS
from symlearn.language.syntax import FUNCTIONS, GREEK, Node

SPELLINGS = GREEK | {latin: greek for greek, latin in GREEK.items()}
RENAMED_IN_A_COMPARISON = ("k", "z", "r", "s", "u", "p", "played", "paid")


def spelt(word: str, is_known: Callable[[str], bool]) -> str:
    """The spelling under which a word is known, or else the word itself.

    α is alpha, and alpha is α, unless both are in use. A comparison may have had to call a parameter k `k_`.
    """
    if is_known(word):
        return word
    other = f"{word}_" if word in RENAMED_IN_A_COMPARISON else SPELLINGS.get(word, word)
    return other if is_known(other) else word


class _Split(NamedTuple):
    """A name read as two that have run together: sigma_i, q1 or ax."""

    typed: str = ""  # the first part
    stem: str = ""  # the same, with a Greek letter spelt out
    last: str = ""


def _split(node: Node) -> _Split:
    if node.op != "name":
        return _Split()
    parts = re.fullmatch(r"(.+?)_?([a-z]|\d+)", node.value[:100])
    if not parts:
        return _Split()
    first, last = parts.groups()
    return _Split(first, GREEK.get(first, first), last)


@dataclass(frozen=True)
class KnownNames:
    """The names that could have stood in the place of an unknown one."""

    scalars: frozenset[str]
    local: frozenset[str]
    vectors: frozenset[str]
    functions: Collection[str]  # with the definitions
    definitions: Collection[str]
    absent: Mapping[str, str]  # names that belong elsewhere, and why
    in_definition: bool

    def refusal(self, node: Node) -> str:
        """The message for a name, a vector or a function that is none of these."""
        word, split = node.value, _split(node)
        is_mean_payoff = word == "π" or (split.stem == "pi" and split.last in "ijk")
        if why := self.absent.get("pi" if is_mean_payoff and "pi" not in self.vectors else word):
            return f"{word} cannot be used here: {why}"
        if word in FOREIGN and (node.op == "call" or word in NO_CALLS):
            return f"unknown name {word}; {FOREIGN[word]}"
        if word == "E" and node.op == "name":
            return 'unknown name E; write exp(…) for a power of e, or for a constant add parameters = ["E"]'
        return f"unknown name {word}{self._as_two_names(word, split) or self._by_use(node)}"

    def _as_two_names(self, word: str, split: _Split) -> str:
        """Advice where the word is a vector and its subscript, a numbered payoff, or a product. Else empty."""
        scalars = self.scalars | self.local
        vector = spelt(split.stem, {*self.scalars, *self.vectors, *self.functions}.__contains__)
        if vector in self.vectors and (split.last in scalars or split.last.isdigit()):
            return f"; write {vector}[{split.last}]"
        if split.stem == "x" and "_" in word and "x" in scalars:
            return f"; the payoffs are called {', '.join(sorted(scalars & {'x', 'y', 'z'}))}"
        if split.stem and "_" not in word and {spelt(split.stem, scalars.__contains__), split.last} <= scalars:
            return f"; for a product write {split.typed} * {split.last}"
        return ""

    def _by_use(self, node: Node) -> str:
        """Advice that goes by whether the word has a subscript, arguments or neither."""
        word = node.value
        if node.op == "index" and word.lower() in FUNCTIONS:
            return f"; write {word.lower()}(…)"
        if node.op == "index":
            declare = f'; if it is a constant, add parameters = ["{word}[i]"]' if self.scalars else ""
            return did_you_mean(word, self.vectors) or declare
        if node.op == "call":
            functions = [*FUNCTIONS, "sum", "prod", "all", "any", *self.functions]
            return f"; the functions are {', '.join(functions)}{did_you_mean(word, functions)}"
        if self.in_definition and word in ("k", "l", "m"):
            return "; a definition does not see the loop that uses it, so make the loop variable an argument"
        declare = f'; if it is a constant, add parameters = ["{word}"]' if self.scalars else "; write a number"
        if word in SPELLINGS:  # gamma is no slip for sigma
            return declare
        return did_you_mean(word, {*self.local, *self.scalars, *self.vectors, *self.definitions}) or declare
