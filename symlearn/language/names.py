"""Checks the names in a parsed formula, and makes conditions and numbers of what is used as such.

The parser takes any word for a name. Here each is looked up in the `Vocabulary` of the formula's place, and the tree
is put in the form that the interpreter expects:

    typed           becomes                    where
    α               alpha                      the parameter is declared as alpha
    d               d()                        d is a definition
    (y > x) * a     (1 if y > x else 0) * a    a condition is used as a number
    a if b else c   a if b != 0 else c         a number is used as a condition

`Reader` holds the definitions that formulas share, and makes a `_Resolver` to walk each formula.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.language.parser import parse
from symlearn.language.pasted_latex import explained
from symlearn.language.size import TOO_DEEP, TOO_MANY_PARTS, Gauge, Size
from symlearn.language.spellings import KnownNames, spelt
from symlearn.language.syntax import (
    CONDITIONS,
    FORGONE,
    FUNCTIONS,
    LOOPS,
    SAMPLED,
    Definition,
    Node,
    Sampled,
    free_names,
    number,
    sample_name,
    updated_name,
    without_place,
)

Sources = Mapping[str, tuple[tuple[str, ...], str]]


@dataclass(frozen=True)
class Vocabulary:
    """The names that a formula may use. `absent` explains those that belong elsewhere."""

    scalars: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    functions: Mapping[str, int] = field(default_factory=dict)  # with the number of arguments of each
    updated: frozenset[str] = frozenset()  # the variables that new(…) may read
    means: bool = False  # whether E(…) may be used
    worlds: bool = False  # whether E(…) with no draws may be used
    samples: int = 0  # how many `played` and `paid` speak of
    vector_places: Mapping[str, int] = field(default_factory=dict)  # of a function, the argument that is a whole vector
    makes_vectors: bool = False  # such an argument may also be a call or a variable, of which nothing is checked
    absent: Mapping[str, str] = field(default_factory=dict)


class Reader:
    """Reads formulas that share a set of definitions, given as name → (arguments, text).

    A definition may use any name in `everything`. Whether the formula that uses it may too is checked at each use.
    The limits on size are for what users write, and `limited` is False for our own formulas.
    """

    def __init__(self, sources: Sources, everything: Vocabulary, limited: bool = True) -> None:
        self.limited = limited
        self.sources, self.everything = sources, everything
        self.definitions: dict[str, Definition] = {}
        self.gauge = Gauge(self.definitions)
        self.needs: dict[str, set[str]] = {}  # what each definition reads from the formula that uses it
        self.open: list[str] = []  # the definitions being read, each used by the one before
        for name in sources:
            try:
                self.definition(name)
            except RecursionError:
                raise InputError(TOO_DEEP, f"define.{name}") from None

    def definition(self, name: str) -> Definition:
        """The definition of that name, which is read when it is first asked for."""
        if name in self.open:
            circle = " → ".join([*self.open[self.open.index(name) :], name])
            raise InputError(f"a definition may not use itself: {circle}")
        if name not in self.definitions:
            arguments, source = self.sources[name]
            self.open.append(name)
            try:
                body = self._body(source, arguments)
            except InputError as error:
                read = partial(self._body, arguments=arguments)
                raise self._refusal(error, f"define.{name}", source, read, arguments) from None
            self.definitions[name] = Definition(arguments, body)
            reads = free_names(body) - set(arguments)
            self.needs[name] = set().union(*(self.needs.get(word, {word}) for word in reads))
            self.open.pop()
        return self.definitions[name]

    def read(self, source: str, key: str, vocabulary: Vocabulary, condition: bool = False) -> Node:
        """The checked tree of a number or a condition. A refusal names `key` as the formula's place."""
        try:
            return self._formula(source, vocabulary, condition)
        except InputError as error:
            read = partial(self._formula, vocabulary=vocabulary, condition=condition)
            raise self._refusal(error, key, source, read) from None
        except RecursionError:
            raise InputError(TOO_DEEP, key) from None

    def _body(self, source: str, arguments: tuple[str, ...]) -> Node:
        body = _Resolver(self, self.everything).resolve(parse(source), frozenset(arguments))
        if self.limited:
            self.gauge.measure(body, dict.fromkeys(arguments, Size()))
        return body

    def _formula(self, source: str, vocabulary: Vocabulary, condition: bool) -> Node:
        node = parse(source)
        if node.op == "number" and not condition:
            return node
        resolver = _Resolver(self, vocabulary)
        node = resolver.resolve(node, frozenset())
        if condition and not resolver.is_condition(node):
            raise InputError("expected a condition, such as 0 < a <= 1", at=0)
        if self.limited:
            self.gauge.measure(node)
        return node if condition else resolver.as_number(node)

    def _refusal(
        self, error: InputError, key: str, source: str, read: Callable[[str], Node], local: tuple[str, ...] = ()
    ) -> InputError:
        """The error with its place, and with the right spelling of a formula that is LaTeX."""
        if error.key:  # it is about a definition that the formula uses
            return error
        functions = {name for name, (arguments, _) in self.sources.items() if arguments}
        values = {*self.everything.scalars, *self.everything.vectors, *self.sources, *local} - functions
        return explained(error, source, read, values, {*functions, *self.everything.functions}).under(key, source)


def _is_whole(node: Node) -> bool:
    return node.op == "number" and node.value >= 0 and node.value.denominator == 1


def _fits_a_polynomial(node: Node) -> bool:
    """Whether a polynomial may have this node among its parts."""
    if node.op == "pow":
        return _is_whole(node.args[1])
    if node.op == "div":
        return _is_whole(node.args[1]) and node.args[1].value > 0
    return node.op in ("number", "name", "add", "neg", "mul")


def _cannot_be_an_action(subscript: Node) -> bool:
    """Whether a subscript is a literal other than 1, 2, 3 and so on."""
    if subscript.op == "neg":
        return subscript.args[0].op == "number"
    return subscript.op == "number" and (subscript.value < 1 or subscript.value.denominator > 1)


@dataclass
class _Resolver:
    """Checks one formula against a vocabulary. In every method, `bound` are the local variables around the node."""

    reader: Reader
    words: Vocabulary
    parts: int = 0  # visited so far

    # Conditions and numbers

    def is_condition(self, node: Node) -> bool:
        if node.op == "call" and node.value in self.reader.definitions:
            return self.is_condition(self.reader.definitions[node.value].body)
        if node.op == "samples":
            return self.is_condition(node.args[0])
        return node.op in CONDITIONS or (node.op == "if" and self.is_condition(node.args[1]))

    def as_number(self, node: Node) -> Node:
        """As in Python, a condition counts as 1 or 0."""
        return Node("if", (node, number(1), number(0)), at=node.at) if self.is_condition(node) else node

    def number(self, node: Node, bound: frozenset[str]) -> Node:
        """Resolves a formula that is used as a number."""
        return self.as_number(self.resolve(node, bound))

    def condition(self, node: Node, bound: frozenset[str]) -> Node:
        """Resolves a formula that is used as a condition. As in Python, a number is true unless it is 0."""
        node = self.resolve(node, bound)
        return node if self.is_condition(node) else Node("compare", (node, number(0)), "!=", node.at)

    # Operators

    def resolve(self, node: Node, bound: frozenset[str]) -> Node:
        """The formula with each name in its known spelling, and each part a number or a condition as its use needs."""
        self.parts += 1  # the middle of a < b < c stands twice, so a short text can be a large tree
        if self.parts > input_limits.EXPANDED_SIZE:
            raise InputError(TOO_MANY_PARTS)
        match node.op:
            case "name":
                return self.name(node, bound)
            case "index":
                return self.index(node, bound)
            case "call":
                return self.call(node, bound)
            case "not":
                return node.with_args([self.condition(node.args[0], bound)])
            case "and" | "or":
                return self.connective(node, bound)
            case "if":
                return self.choice(node, bound)
            case "mean":
                return self.mean(node, bound)
            case "samples":
                return self.over_samples(node, bound)
        if node.op in LOOPS:
            return self.loop(node, bound)
        return node.with_args([self.number(arg, bound) for arg in node.args])

    def connective(self, node: Node, bound: frozenset[str]) -> Node:
        parts = [self.resolve(arg, bound) for arg in node.args]
        if not all(map(self.is_condition, parts)):
            raise InputError(f"`{node.op}` joins conditions; for a choice write `a if condition else b`", at=node.at)
        return node.with_args(parts)

    def choice(self, node: Node, bound: frozenset[str]) -> Node:
        """A choice is a condition if both its branches are, and otherwise a number."""
        branches = [self.resolve(node.args[1], bound), self.resolve(node.args[2], bound)]
        if not all(map(self.is_condition, branches)):
            branches = list(map(self.as_number, branches))
        return node.with_args([self.condition(node.args[0], bound), *branches])

    def loop(self, node: Node, bound: frozenset[str]) -> Node:
        body, condition = node.args
        inner = bound | {node.value}
        body = self.condition(body, inner) if node.op in CONDITIONS else self.number(body, inner)
        return node.with_args([body, self.condition(condition, inner)])

    def over_samples(self, node: Node, bound: frozenset[str]) -> Node:
        if not self.words.samples:
            why = self.words.absent.get("samples", "nothing is sampled here")
            raise InputError(f"a loop over the samples cannot be used here: {why}", at=node.at)
        return Node("samples", (self.loop(node.args[0], bound),), self.words.samples, node.at)

    def sample(self, node: Node, subscript: Node) -> Node:
        count = self.words.samples
        if _cannot_be_an_action(subscript) or (subscript.op == "number" and subscript.value > count):
            raise InputError(f"the samples are numbered 1 to {count}, as `samples` says", at=subscript.at)
        return Node("sample", (subscript,), Sampled(node.value, count), node.at)

    def vector(self, node: Node, bound: frozenset[str]) -> Node:
        """Resolves an argument that is a whole vector."""
        if self.words.makes_vectors and (node.op == "call" or node.value in bound):
            return self.resolve(node, bound)
        if node.op != "name" or node.value in bound or node.value not in self.words.vectors:
            raise InputError(f"expected the name of a vector of payoffs, such as {FORGONE}", at=node.at)
        return node

    def mean(self, node: Node, bound: frozenset[str]) -> Node:
        if not self.words.means:
            raise InputError("E(…) belongs to closed forms; a rule sees only the payoffs drawn", at=node.at)
        body, action = node.args
        return node.with_args([self.number(body, bound | {node.value}), self.number(action, bound)])

    # Names

    def spelling(self, node: Node, bound: frozenset[str]) -> str:
        if node.value in SAMPLED and self.words.samples:  # these are ours, even beside a parameter paid_
            return node.value
        return spelt(node.value, lambda word: word in bound or self.is_known(word))

    def is_known(self, word: str) -> bool:
        words = self.words
        return word in words.scalars or word in words.vectors or word in words.functions or word in self.reader.sources

    def name(self, node: Node, bound: frozenset[str]) -> Node:
        word = self.spelling(node, bound)
        if word in bound or word in self.words.scalars:
            return Node("name", value=word, at=node.at)
        if word in self.reader.sources or word in self.words.functions:
            return self.call(node, bound)  # d is d()
        if word in self.words.vectors:
            raise InputError(f"{word} has one entry per action: write {word}[i]", at=node.at)
        if word in SAMPLED and self.words.samples:
            raise InputError(f"{word} has one entry per sample: write {word}[1]", at=node.at)
        self.refuse_unknown(node, bound)

    def index(self, node: Node, bound: frozenset[str]) -> Node:
        word = self.spelling(node, bound)
        subscript = self.number(node.args[0], bound)
        if word in bound or (self.is_known(word) and word not in self.words.vectors):
            self.refuse_subscript(word, node)
        if word in SAMPLED and self.words.samples and word not in self.words.vectors:
            return self.sample(node, subscript)
        if word not in self.words.vectors:
            self.refuse_unknown(node, bound)
        if subscript.op == "name" and subscript.value == "x" and "x" not in bound:
            raise InputError(f"x is a payoff: a subscript is an action, as in {word}[j]", at=subscript.at)
        if _cannot_be_an_action(subscript):
            raise InputError(f"actions are numbered 1 to n: the first is {word}[1]", at=subscript.at)
        return Node("index", (subscript,), word, node.at)

    def call(self, node: Node, bound: frozenset[str]) -> Node:
        word = self.spelling(node, bound)
        if word in bound or word in self.words.scalars or word in self.words.vectors:
            advice = f"{word}[…]" if word in self.words.vectors else f"{word} * (…) for a product"
            raise InputError(f"{word} is not a function: write {advice}", at=node.at)
        if word in self.reader.sources:
            count = len(self.used_definition(word, node).arguments)
        elif word == "new":
            return self.new(node, bound)
        elif word == "E" and len(node.args) == 1 and self.words.worlds:
            return Node("worlds", (self.number(node.args[0], bound),), at=node.at)
        elif word == "root":
            return self.root(node)
        elif word in ("max", "min") and len(node.args) >= 2:
            count = len(node.args)
        elif word in LOOPS:
            raise InputError(f"write {word}(… for k in actions)", at=node.at)
        elif word in FUNCTIONS or word in self.words.functions:
            count = self.words.functions.get(word, 1)
        else:
            self.refuse_unknown(node, bound)
        if count != len(node.args):
            arguments = "argument" if count == 1 else "arguments"
            raise InputError(f"{word} takes {count} {arguments}, not {len(node.args)}", at=node.at)
        whole = self.words.vector_places.get(word)
        args = [(self.vector if place == whole else self.number)(arg, bound) for place, arg in enumerate(node.args)]
        return Node("call", tuple(args), word, node.at)

    def used_definition(self, word: str, node: Node) -> Definition:
        """The definition that a node uses, if everything that it reads has a meaning in this formula."""
        try:
            definition = self.reader.definition(word)
        except InputError as error:
            if error.key:  # a fault inside the definition, which already has its place
                raise
            raise InputError(error.message, at=node.at) from None
        if self.words is self.reader.everything:  # this is another definition's body, which is checked at its own uses
            return definition
        unspelt = self.unspelt_names()
        for need in sorted(self.reader.needs[word]):
            if need not in unspelt and not self.is_known(need):
                missing = without_place(need)
                why = self.words.absent.get(missing, "it has no meaning here")
                raise InputError(f"{word} uses {missing}, but {why}", at=node.at)
        return definition

    def unspelt_names(self) -> set[str]:
        """What the formula may read through new(…), played[…] and paid[…], by names such as "new q" and "paid 2"."""
        places = range(1, self.words.samples + 1)
        of_samples = {sample_name(word, place) for word in SAMPLED for place in places}
        return of_samples | set(map(updated_name, self.words.updated))

    def new(self, node: Node, bound: frozenset[str]) -> Node:
        if len(node.args) == 1:
            target = self.resolve(node.args[0], bound)
            if target.op in ("name", "index") and target.value in self.words.updated - bound:
                return Node("new", (target,), at=node.at)
        raise InputError("new(…) reads a variable of [update], in an update, `own` or `other`", at=node.at)

    def root(self, node: Node) -> Node:
        rank = node.args[1].value if len(node.args) == 2 and _is_whole(node.args[1]) else 0
        if not rank or not all(map(_fits_a_polynomial, node.args[0].walk())):
            raise InputError("write root(t^5 - t - 1, 1) for a polynomial's first real root", at=node.at)
        without_names = _Resolver(Reader({}, Vocabulary()), Vocabulary())
        polynomial = without_names.number(node.args[0], frozenset({"t"}))
        return Node("root", (polynomial,), int(rank), node.at)

    # Refusals

    def refuse_subscript(self, word: str, node: Node) -> NoReturn:
        if word in ("x", "y", "z"):
            advice = self.words.absent.get(f"{word}[…]", "it is one payoff")
        elif word in self.reader.sources:
            advice = f"write {word}(…)"
        else:
            advice = f'write {word}, or declare it as "{word}[i]"'
        raise InputError(f"{word} does not have one entry per action: {advice}", at=node.at)

    def refuse_unknown(self, node: Node, bound: frozenset[str]) -> NoReturn:
        known = KnownNames(
            scalars=self.words.scalars,
            local=bound,
            vectors=self.words.vectors,
            functions=[*self.words.functions, *self.reader.sources],
            definitions=self.reader.sources,
            absent=self.words.absent,
            in_definition=bool(self.reader.open),
        )
        raise InputError(known.refusal(node), at=node.at)
