"""Obligations about the whole network of flows: that it is connected, and that its quadratic form is definite.

Their formulas grow with the number of actions that they name, so they are generated. The functions here run an
algorithm on the text of formulas: each intermediate number becomes a definition, and its name stands for it.
"""

import itertools
from collections.abc import Callable
from functools import cache

from symlearn.checks.notation import NOTATION, about_learning
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import Definition, Node
from symlearn.prover.ledger import Route, Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.illustrations import Illustrated, Illustration
from symlearn.records.steps import Role, SquarePart

MAX_LABELS = 8
MAX_SHOWN = 8  # a reader is shown nothing of a larger network
MAX_WRITTEN_OUT = 12  # a larger network is given to the kernel whole, which takes only plain numbers


class _Generated:
    """Abbreviations that may use one another far more often than a rule file's may."""

    def __init__(self, actions: str = "") -> None:
        self.actions = actions
        self.definitions: dict[str, Definition] = {}
        self.functions = {"S": 2}
        self.shown: list[Illustration] = []

    def read(self, text: str, condition: bool = False) -> Node:
        words = Vocabulary(frozenset({"n", "labels", *self.actions.split()}), NOTATION.words.vectors, self.functions)
        return Reader({}, words).read(text, "claim", words, condition)

    def define(self, text: str) -> str:
        """A name for a number."""
        word = f"m{len(self.definitions)}"
        self.definitions[word], self.functions[word] = Definition((), self.read(text)), 0
        return word

    def obligation(self, title: str, claim: str, theorem: str, given: str = "") -> Obligation:
        tree = self.read(claim, condition=True)
        return Illustrated(
            title,
            tree,
            self.actions,
            given=given,
            notation=NOTATION,
            definitions=self.definitions,
            theorem=theorem,
            in_notation=True,
            illustrations=tuple(self.shown),
        )

    def show(self, name: str | SquarePart, quantity: str, when: str, is_signed: bool = True) -> None:
        self.shown.append(Illustration(name, self.read(quantity), self.read(when, condition=True), is_signed))


def _show_links(generated: _Generated, pairs: list[tuple[str, str]]) -> None:
    """Has a reader shown the flows between those of the pairs that are linked."""
    for a, b in pairs:
        when = f"{b} <= n and {a} != {b} and S({a}, {b}) > 0"
        generated.show("half the flows between two actions", _half_flows(a, b), when)


def _linked(generated: _Generated, middles: list[str], pairs: list[tuple[str, str]]) -> str:
    """That each pair of actions is joined by positive flows, directly or through those of the middles that exist.

    This is Warshall's algorithm, which allows paths through one more middle at each step.
    """

    @cache
    def joined(a: str, b: str, count: int) -> str:
        """1 if so through the first `count` middles, and otherwise 0."""
        if count == 0:
            return generated.define(f"{a} == {b} or S({a}, {b}) > 0")
        middle, without = middles[count - 1], joined(a, b, count - 1)
        if middle in (a, b):
            return without
        first, second = joined(a, middle, count - 1), joined(middle, b, count - 1)
        return generated.define(f"{without} == 1 or ({middle} <= n and {first} == 1 and {second} == 1)")

    return " and ".join(f"{joined(a, b, len(middles))} == 1" for a, b in pairs)


def _labels(count: int) -> list[str]:
    return [str(label) for label in range(1, count + 1)]


CONNECTED = "positive flows connect any two actions"


@cache
def routes_to_connected(labels: int) -> Routes:
    """Two routes for every n, by paths through the labels or along a chain, and two for one n at a time."""
    if 0 < labels <= MAX_LABELS:
        generated = _Generated("i j")
        claim = _linked(generated, _labels(labels), [("i", "j")])
        _show_links(generated, list(itertools.combinations(["i", "j", *_labels(labels)], 2)))
        by_paths = generated.obligation(CONNECTED, claim, "ours.paths", given="i != j")
    else:
        by_paths = about_learning(CONNECTED, "S(j, i) > 0", "i j", given="i != j", theorem="ours.paths")
    title = "each action trades with the one before it"
    by_chain = about_learning(title, "S(j, i) > 0", "i j", given="i == j + 1", theorem="ours.chain")
    return [[by_paths], [by_chain], _connected_whole, _connected_at]


@cache
def _connected_at(size: int) -> Route:
    """Writes out that action 1 is linked with every other, if the network is small enough."""
    if size > MAX_WRITTEN_OUT:
        return ()
    generated = _Generated()
    claim = _linked(generated, _labels(size), [("1", other) for other in _labels(size)[1:]])
    if size <= MAX_SHOWN:
        _show_links(generated, list(itertools.combinations(_labels(size), 2)))
    return [generated.obligation(CONNECTED, claim, "ours.paths")]


@cache
def _connected_whole(size: int) -> Route:
    """For a large network: it is connected just if the Laplacian of its links is positive definite."""
    if size <= MAX_WRITTEN_OUT:
        return ()
    claim = "definite(sum(sum(S(a, b) > 0 for b in actions) for a in actions), 1) == 1"
    return [about_learning(CONNECTED, NOTATION.read(claim, ()), theorem="ours.connected_definite", in_notation=True)]


def elimination_title(strict: bool, pooled: bool) -> str:
    title = f"elimination writes g as a sum of squares with {'positive' if strict else 'no negative'} pivots"
    return f"{title}, when the actions that have no label are pooled" if pooled else title


def _pivots(
    generated: _Generated,
    means: list[str],
    weight: Callable[[int, int], str],
    strict: bool,
    pooled: bool,
    when: str = "True",
) -> str:
    """That Σ weight(a, b) (πₐ − πᵦ)² over a < b is definite, by elimination with the last mean set to 0.

    Where `when` holds, a reader is shown that this sum is Σ pivot × form².
    """
    size = len(means)
    weights = {pair: generated.define(weight(*pair)) for pair in itertools.combinations(range(1, size + 1), 2)}
    # The upper triangle of the Laplacian, with rows and columns counted from 1. The last row is never read.
    matrix = {pair: f"(-{entry})" for pair, entry in weights.items()}
    for a in range(1, size):
        matrix[a, a] = generated.define(" + ".join(entry for pair, entry in weights.items() if a in pair))
    conditions = []
    for a in range(1, size):
        pivot, later = matrix[a, a], range(a + 1, size)
        # A semidefinite form may have a zero pivot, but only if the rest of its row is zero too.
        zero_row = " and ".join(f"{matrix[a, b]} == 0" for b in range(a, size))
        conditions.append(f"{pivot} > 0" if strict else f"({pivot} > 0 or ({zero_row}))")
        if size <= MAX_SHOWN:
            ratios = {a: "1"} | {b: f"({matrix[a, b]} / {pivot} if {pivot} != 0 else 0)" for b in later}
            terms = [f"{ratio} * ({means[b - 1]} - {means[-1]})" for b, ratio in ratios.items()]
            generated.show(SquarePart(Role.PIVOT, a, pooled), pivot, when)
            generated.show(SquarePart(Role.FORM, a, pooled), " + ".join(terms), when, is_signed=False)
        # What is left of the form once this square is completed.
        for b, c in itertools.combinations_with_replacement(later, 2):
            step = f"{matrix[a, b]} * {matrix[a, c]} / {pivot}"
            matrix[b, c] = generated.define(f"{matrix[b, c]} - ({step} if {pivot} != 0 else 0)")
    return " and ".join(conditions)


def _half_flows(a: int | str, b: int | str) -> str:
    return f"S({a}, {b}) / 2"


def _means(count: int) -> list[str]:
    return [f"pi[{label}]" for label in _labels(count)]


@cache
def route_to_definite(strict: bool, size: int) -> Route:
    """The route for one number of actions: elimination, written out or left to the kernel."""
    title = elimination_title(strict, pooled=False)
    if size > MAX_WRITTEN_OUT:
        claim = f"definite(sum(sum(S(a, b) for b in actions) for a in actions), {int(strict)}) == 1"
        return [about_learning(title, NOTATION.read(claim, ()), theorem="ours.pivots", in_notation=True)]
    generated = _Generated()
    claim = _pivots(generated, _means(size), _half_flows, strict, pooled=False)
    return [generated.obligation(title, claim, "ours.pivots")]


@cache
def pooled_pivots(strict: bool, labels: int) -> Obligation:
    """That g is definite when the actions that have no label, if there are any, count as one."""

    def weight(a: int, b: int) -> str:
        return _half_flows(a, b) if b <= labels else f"sum(S({a}, k) for k in actions if k > labels) / 2"

    generated = _Generated()
    pool = "sum(sigma[k] * pi[k] for k in actions if k > labels) / sum(sigma[k] for k in actions if k > labels)"
    # A form in a single mean has no pivots, and so no condition.
    with_pool = _pivots(generated, [*_means(labels), pool], weight, strict, pooled=True, when="n > labels") or "True"
    without = _pivots(generated, _means(labels), weight, strict, pooled=True, when="n <= labels") or "True"
    claim = f"({with_pool}) if n > labels else ({without})"
    return generated.obligation(elimination_title(strict, pooled=True), claim, "ours.pivots")
