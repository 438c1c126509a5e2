"""Checks the names in a parsed formula, and makes conditions and numbers of what is used as such."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from symlearn import limits
from symlearn.errors import InputError, did_you_mean
from symlearn.language.parser import parse
from symlearn.language.size import measure
from symlearn.language.syntax import CONDITIONS, FUNCTIONS, GREEK, LOOPS, Definition, Node, free_names, number

SPELLINGS = GREEK | {latin: greek for greek, latin in GREEK.items()}
FOREIGN = {"ln": "log(…)", "pow": "a^b", "e": "exp(…)", "Σ": "sum(… for k in actions)", "len": "n", "true": "True"}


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
        self.open: list[str] = []
        for name in sources:
            self.definition(name)

    def definition(self, name: str) -> Definition:
        if name in self.open:
            circle = " → ".join([*self.open[self.open.index(name) :], name])
            raise InputError(f"a definition may not use itself: {circle}")
        if name not in self.definitions:
            if len(self.open) >= limits.NESTING:
                raise InputError(f"definitions are nested more than {limits.NESTING} deep")
            arguments, source = self.sources[name]
            self.open.append(name)
            try:
                body = _Resolver(self, self.everything).any(parse(source), frozenset(arguments))
            except InputError as error:
                raise error.under(f"define.{name}", source) from None
            self.definitions[name] = Definition(arguments, body)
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
            measure(node, self.definitions)
            return node if condition else resolver.as_number(node)
        except InputError as error:
            raise error.under(key, source) from None
        except RecursionError:
            raise InputError(f"with its definitions, nested more than {limits.NESTING} deep", key) from None


@dataclass
class _Resolver:
    reader: Reader
    words: Vocabulary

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
        if op in ("name", "index", "call"):
            return getattr(self, op)(node, bound)
        if op in ("and", "or", "not"):
            parts = [self.any(arg, bound) for arg in args]
            if op != "not" and not all(map(self.is_condition, parts)):
                raise InputError(f"`{op}` joins conditions; for a choice write `a if condition else b`", at=node.at)
            return (
                node.with_args(self.condition(part, bound) for part in parts) if op == "not" else node.with_args(parts)
            )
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
        """α is alpha, and alpha is α, unless both are in use."""
        known = self.known(bound)
        return SPELLINGS[node.value] if node.value not in known and SPELLINGS.get(node.value) in known else node.value

    def known(self, bound: frozenset[str]) -> set[str]:
        return {*bound, *self.words.scalars, *self.words.vectors, *self.words.functions, *self.reader.sources}

    def name(self, node: Node, bound: frozenset[str]) -> Node:
        word = self.spelling(node, bound)
        if word in bound or word in self.words.scalars:
            return Node("name", value=word, at=node.at)
        if word in self.reader.sources:
            return self.call(node, bound)
        if word in self.words.vectors:
            raise InputError(f"{word} has one entry per action: write {word}[i]", at=node.at)
        self.unknown(node, bound)

    def index(self, node: Node, bound: frozenset[str]) -> Node:
        word, subscript = self.spelling(node, bound), self.number(node.args[0], bound)
        if word in self.known(bound) and (word in bound or word not in self.words.vectors):
            advice = f"write {word}(…)" if word in self.reader.sources else f"write {word} alone"
            if word in ("x", "y", "z"):
                advice = "a rule sees only the payoffs received, and forgone payoffs are out of scope"
            raise InputError(f"{word} does not have one entry per action: {advice}", at=node.at)
        if word not in self.words.vectors:
            self.unknown(node, bound)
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
        if self.words is not self.reader.everything:
            visible = self.known(frozenset()) | {f"new {variable}" for variable in self.words.updated}
            for missing in sorted(free_names(Node("call", value=word), self.reader.definitions) - visible):
                why = self.words.absent.get(missing, "it has no meaning here")
                raise InputError(f"{word} uses {missing}, but {why}", at=node.at)
        return definition

    def new(self, node: Node, bound: frozenset[str]) -> Node:
        target = self.any(node.args[0], bound) if len(node.args) == 1 else node
        if target.op not in ("name", "index") or target.value in bound or target.value not in self.words.updated:
            raise InputError("new(…) reads a variable of [update], in an update, `own` or `other`", at=node.at)
        return Node("new", (target,), at=node.at)

    def root(self, node: Node, bound: frozenset[str]) -> Node:
        if len(node.args) != 2 or node.args[1].op != "number" or node.args[1].value % 1:
            raise InputError("write root(t^5 - t - 1, 1) for a polynomial's first real root", at=node.at)
        polynomial = _Resolver(Reader({}, Vocabulary()), Vocabulary()).number(node.args[0], frozenset("t"))
        return Node("root", (polynomial,), int(node.args[1].value), node.at)

    def unknown(self, node: Node, bound: frozenset[str]) -> NoReturn:
        word = node.value
        if why := self.words.absent.get(word):
            raise InputError(f"{word} cannot be used here: {why}", at=node.at)
        advice = f"; write {FOREIGN[word]}" if word in FOREIGN else did_you_mean(word, {*self.known(bound), *FUNCTIONS})
        if (parts := re.fullmatch(r"(.+?)_?([a-z]|\d+)", word)) and node.op == "name":
            stem = GREEK.get(parts[1], parts[1])
            if stem in self.words.vectors:
                advice = f"; write {stem}[{parts[2]}]"
            elif not advice and {parts[1], parts[2]} <= {*bound, *self.words.scalars}:
                advice = f"; for a product write {parts[1]} * {parts[2]}"
        if not advice and node.op == "name" and self.words.scalars:
            advice = f'; if it is a constant, add parameters = ["{word}"]'
        raise InputError(f"unknown name {word}{advice}", at=node.at)
