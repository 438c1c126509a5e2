"""Checks the names in a parsed formula, and makes conditions and numbers of what is used as such."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from symlearn import input_limits
from symlearn.errors import InputError, did_you_mean
from symlearn.language.parser import parse
from symlearn.language.size import TOO_DEEP, TOO_MANY_PARTS, Gauge, Size
from symlearn.language.syntax import CONDITIONS, FORGONE, FUNCTIONS, GREEK, LOOPS, Definition, Node, free_names, number

SPELLINGS = GREEK | {latin: greek for greek, latin in GREEK.items()}
FOREIGN = {
    "ln": "write log(…)",
    "pow": "write a^b",
    "e": "write exp(…)",
    "Σ": "write sum(… for k in actions)",
    "len": "write n",
    "true": "write True",
    "false": "write False",
    "sign": "write (1 if a > 0 else -1 if a < 0 else 0)",
} | dict.fromkeys(("inf", "Infinity", "nan", "NaN"), "every number must be finite")
SECOND_SAMPLE_OR_EXPLORED = ("k", "z", "r")


def spelt(word: str, is_known: Callable[[str], bool]) -> str:
    """α is alpha, and alpha is α, unless both are in use. A comparison may have had to call a parameter k `k_`."""
    spellings = (word, f"{word}_" if word in SECOND_SAMPLE_OR_EXPLORED else SPELLINGS.get(word, word))
    return next(filter(is_known, spellings), word)


@dataclass(frozen=True)
class Vocabulary:
    """The names that a formula may use. `absent` explains those that belong elsewhere."""

    scalars: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    functions: Mapping[str, int] = field(default_factory=dict)
    updated: frozenset[str] = frozenset()
    means: bool = False
    absent: Mapping[str, str] = field(default_factory=dict)


class Reader:
    """Reads formulas that share a set of definitions, given as name → (arguments, text)."""

    def __init__(self, sources: Mapping[str, tuple[tuple[str, ...], str]], everything: Vocabulary) -> None:
        self.sources, self.everything = sources, everything
        self.definitions: dict[str, Definition] = {}
        self.gauge = Gauge(self.definitions)
        self.needs: dict[str, set[str]] = {}  # what each definition reads from the formula that uses it
        self.open: list[str] = []
        for name in sources:
            try:
                self.definition(name)
            except RecursionError:
                raise InputError(TOO_DEEP, f"define.{name}") from None

    def definition(self, name: str) -> Definition:
        if name in self.open:
            circle = " → ".join([*self.open[self.open.index(name) :], name])
            raise InputError(f"a definition may not use itself: {circle}")
        if name not in self.definitions:
            arguments, source = self.sources[name]
            self.open.append(name)
            try:
                body = _Resolver(self, self.everything).any(parse(source), frozenset(arguments))
                self.gauge.measure(body, dict.fromkeys(arguments, Size()))
            except InputError as error:
                raise error.under(f"define.{name}", source) from None
            self.definitions[name] = Definition(arguments, body)
            reads = free_names(body) - set(arguments)
            self.needs[name] = set().union(*(self.needs.get(word, {word}) for word in reads))
            self.open.pop()
        return self.definitions[name]

    def read(self, source: str, key: str, vocabulary: Vocabulary, condition: bool = False) -> Node:
        try:
            node = parse(source)
            if node.op == "number" and not condition:
                return node
            resolver = _Resolver(self, vocabulary)
            node = resolver.any(node, frozenset())
            if condition and not resolver.is_condition(node):
                raise InputError("expected a condition, such as 0 < a <= 1", at=0)
            self.gauge.measure(node)
            return node if condition else resolver.as_number(node)
        except InputError as error:
            raise error.under(key, source) from None
        except RecursionError:
            raise InputError(TOO_DEEP, key) from None


def _is_whole(node: Node) -> bool:
    return node.op == "number" and node.value >= 0 and node.value.denominator == 1


def _fits_a_polynomial(node: Node) -> bool:
    if node.op in ("pow", "div"):
        return _is_whole(node.args[1]) and (node.op == "pow" or node.args[1].value > 0)
    return node.op in ("number", "name", "add", "neg", "mul")


@dataclass
class _Resolver:
    reader: Reader
    words: Vocabulary
    parts: int = 0

    def is_condition(self, node: Node) -> bool:
        if node.op == "call" and node.value in self.reader.definitions:
            return self.is_condition(self.reader.definitions[node.value].body)
        return node.op in CONDITIONS or (node.op == "if" and self.is_condition(node.args[1]))

    def as_number(self, node: Node) -> Node:
        return Node("if", (node, number(1), number(0)), at=node.at) if self.is_condition(node) else node

    def number(self, node: Node, bound: frozenset[str]) -> Node:
        return self.as_number(self.any(node, bound))

    def condition(self, node: Node, bound: frozenset[str]) -> Node:
        node = self.any(node, bound)
        return node if self.is_condition(node) else Node("compare", (node, number(0)), "!=", node.at)

    def any(self, node: Node, bound: frozenset[str]) -> Node:
        op, args = node.op, node.args
        self.parts += 1
        if (
            self.parts > input_limits.EXPANDED_SIZE
        ):  # the middle of a < b < c stands twice, so a short text can be large
            raise InputError(TOO_MANY_PARTS)
        if op in ("name", "index", "call"):
            return getattr(self, op)(node, bound)
        if op == "not":
            return node.with_args([self.condition(args[0], bound)])
        if op in ("and", "or"):
            parts = [self.any(arg, bound) for arg in args]
            if not all(map(self.is_condition, parts)):
                raise InputError(f"`{op}` joins conditions; for a choice write `a if condition else b`", at=node.at)
            return node.with_args(parts)
        if op == "if":
            branches = [self.any(arg, bound) for arg in args[1:]]
            if not all(map(self.is_condition, branches)):
                branches = list(map(self.as_number, branches))
            return node.with_args([self.condition(args[0], bound), *branches])
        if op in LOOPS:
            inner = bound | {node.value}
            body = self.condition(args[0], inner) if op in CONDITIONS else self.number(args[0], inner)
            return node.with_args([body, self.condition(args[1], inner)])
        if op == "mean":
            if not self.words.means:
                raise InputError("E(…) belongs to closed forms; a rule sees only the payoffs drawn", at=node.at)
            return node.with_args([self.number(args[0], bound | {node.value}), self.number(args[1], bound)])
        return node.with_args(self.number(arg, bound) for arg in args)

    def spelling(self, node: Node, bound: frozenset[str]) -> str:
        return spelt(node.value, lambda word: word in bound or self.is_known(word))

    def is_known(self, word: str) -> bool:
        words = self.words
        return word in words.scalars or word in words.vectors or word in words.functions or word in self.reader.sources

    def name(self, node: Node, bound: frozenset[str]) -> Node:
        word = self.spelling(node, bound)
        if word in bound or word in self.words.scalars:
            return Node("name", value=word, at=node.at)
        if word in self.reader.sources or word in self.words.functions:
            return self.call(node, bound)
        if word in self.words.vectors:
            raise InputError(f"{word} has one entry per action: write {word}[i]", at=node.at)
        self.unknown(node, bound)

    def index(self, node: Node, bound: frozenset[str]) -> Node:
        word, subscript = self.spelling(node, bound), self.number(node.args[0], bound)
        if word in bound or (self.is_known(word) and word not in self.words.vectors):
            advice = (
                f"write {word}(…)" if word in self.reader.sources else f'write {word}, or declare it as "{word}[i]"'
            )
            advice = FORGONE if word in ("x", "y", "z") else advice
            raise InputError(f"{word} does not have one entry per action: {advice}", at=node.at)
        if word not in self.words.vectors:
            self.unknown(node, bound)
        if subscript.op == "name" and subscript.value == "x" and "x" not in bound:
            raise InputError(f"x is a payoff: a subscript is an action, as in {word}[j]", at=subscript.at)
        constant = subscript.args[0] if subscript.op == "neg" else subscript
        if constant.op == "number" and (constant is not subscript or constant.value < 1 or constant.value % 1):
            raise InputError(f"actions are numbered 1 to n: the first is {word}[1]", at=subscript.at)
        return Node("index", (subscript,), word, node.at)

    def call(self, node: Node, bound: frozenset[str]) -> Node:
        word = self.spelling(node, bound)
        if word in bound or word in self.words.scalars or word in self.words.vectors:
            advice = f"{word}[…]" if word in self.words.vectors else f"{word} * (…) for a product"
            raise InputError(f"{word} is not a function: write {advice}", at=node.at)
        if word in ("new", "root") and word not in self.reader.sources:
            return getattr(self, word)(node, bound)
        if word in self.reader.sources:
            count = len(self.used_definition(word, node).arguments)
        elif word in ("sum", "all", "any") or (word in ("max", "min") and len(node.args) < 2):
            raise InputError(f"write {word}(… for k in actions)", at=node.at)
        elif word in FUNCTIONS or word in self.words.functions:
            count = len(node.args) if word in ("max", "min") else self.words.functions.get(word, 1)
        else:
            self.unknown(node, bound)
        if count != len(node.args):
            raise InputError(f"{word} takes {count} argument{'s' * (count != 1)}, not {len(node.args)}", at=node.at)
        return Node("call", tuple(self.number(arg, bound) for arg in node.args), word, node.at)

    def used_definition(self, word: str, node: Node) -> Definition:
        try:
            definition = self.reader.definition(word)
        except InputError as error:
            raise error if error.key else InputError(error.message, at=node.at) from None
        for need in sorted(self.reader.needs[word]) if self.words is not self.reader.everything else ():
            if not (need[4:] in self.words.updated if need.startswith("new ") else self.is_known(need)):
                why = self.words.absent.get(need, "it has no meaning here")
                raise InputError(f"{word} uses {need}, but {why}", at=node.at)
        return definition

    def new(self, node: Node, bound: frozenset[str]) -> Node:
        target = self.any(node.args[0], bound) if len(node.args) == 1 else node
        if target.op not in ("name", "index") or target.value in bound or target.value not in self.words.updated:
            raise InputError("new(…) reads a variable of [update], in an update, `own` or `other`", at=node.at)
        return Node("new", (target,), at=node.at)

    def root(self, node: Node, bound: frozenset[str]) -> Node:
        rank = node.args[1].value if len(node.args) == 2 and _is_whole(node.args[1]) else 0
        if not rank or not all(map(_fits_a_polynomial, node.args[0].walk())):
            raise InputError("write root(t^5 - t - 1, 1) for a polynomial's first real root", at=node.at)
        polynomial = _Resolver(Reader({}, Vocabulary()), Vocabulary()).number(node.args[0], frozenset("t"))
        return Node("root", (polynomial,), int(rank), node.at)

    def unknown(self, node: Node, bound: frozenset[str]) -> NoReturn:
        word = node.value
        parts = re.fullmatch(r"(.+?)_?([a-z]|\d+)", word[:100]) if node.op == "name" else None
        stem, last = (GREEK.get(parts[1], parts[1]), parts[2]) if parts else ("", "")
        if why := self.words.absent.get("pi" if word == "π" or (stem == "pi" and last in "ijk") else word):
            raise InputError(f"{word} cannot be used here: {why}", at=node.at)
        scalars = {*bound, *self.words.scalars}
        if word in FOREIGN:
            advice = f"; {FOREIGN[word]}"
        elif (vector := spelt(stem, self.is_known)) in self.words.vectors and (last in scalars or last.isdigit()):
            advice = f"; write {vector}[{last}]"
        elif stem == "x" and "_" in word and "x" in scalars:
            advice = f"; the payoffs are called {', '.join(sorted(scalars & {'x', 'y', 'z'}))}"
        elif parts and "_" not in word and {spelt(stem, scalars.__contains__), last} <= scalars:
            advice = f"; for a product write {parts[1]} * {last}"
        else:
            advice = self.likely(node, scalars)
        raise InputError(f"unknown name {word}{advice}", at=node.at)

    def likely(self, node: Node, scalars: set[str]) -> str:
        """What an unknown name may have been meant as, going by how it is used."""
        word, definitions = node.value, self.reader.sources
        if node.op == "index":
            declare = f'; if it is a constant, add parameters = ["{word}[i]"]' * bool(self.words.scalars)
            return did_you_mean(word, self.words.vectors) or declare
        if node.op == "call":
            functions = [*FUNCTIONS, *LOOPS[:3], *self.words.functions, *definitions]
            return f"; the functions are {', '.join(functions)}{did_you_mean(word, functions)}"
        if self.reader.open and word in ("k", "l", "m"):
            return "; a definition does not see the loop that uses it, so make the loop variable an argument"
        declare = f'; if it is a constant, add parameters = ["{word}"]' if self.words.scalars else "; write a number"
        return did_you_mean(word, {*scalars, *self.words.vectors, *definitions}) or declare
