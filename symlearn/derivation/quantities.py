"""The definitions that closed forms must equal. Each is one formula, which the kernel reads and any domain can run.

A `Glossary` holds the papers' definitions, such as that of f. A `Quantity` is a formula in its words, and a
`Calculation` is the same as code. So `motion_glossary(rule).quantity("f(i)", "i")` is f(i), for any action i.

A closed form is in the rule's own names, and a rule may well have a parameter called f or L. Both sides must stand in
one claim, so each word of a glossary is renamed, f to "our f". No name in a rule has a space, so none can hide it.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from symlearn.language import build
from symlearn.language.interpreter import Code, Interpreter, Scope, Value
from symlearn.language.syntax import FORGONE, FUNCTIONS, Definition, Definitions, Node, index, name, number
from symlearn.prover.obligation import Notation
from symlearn.prover.subject import Subject
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.rule import Rule

Expectation = Callable[[Node, Node, Node], Node]  # a way to write E(body, x=action), from those three

SEEN = ("p", FORGONE)  # the vectors beside the means that a quantity may read, though the rule does not declare them
REPLICATOR = {
    "advantage(i)": "pi[i] - sum(share(j) * pi[j] for j in actions)",
    "replicator(i)": "share(i) * advantage(i)",
    "variance": "sum(share(i) * advantage(i)^2 for i in actions)",
}
# The mean dynamic of a protocol whose rate may be undefined out of an action that nobody plays.
FROM_ACTIONS_IN_USE = {
    "flow(i, j)": "share(i) * rate(i, j) if share(i) > 0 else 0",
    "f(i)": "sum(flow(j, i) - flow(i, j) for j in actions if j != i)",
}


@dataclass(frozen=True)
class Calculation:
    """A function of some different actions and some payoffs, as untrusted code that runs in a subject's scope."""

    code: Code
    actions: str = ""  # their letters, separated by spaces, as in an `Obligation`
    payoffs: str = ""  # likewise

    @property
    def letters(self) -> list[str]:
        return f"{self.actions} {self.payoffs}".split()


@dataclass(frozen=True, eq=False)
class Glossary:
    """A notation under names that none of a rule's can hide, so that it may share a claim with a closed form."""

    notation: Notation = field(default_factory=Notation)
    shares: str = "sigma"  # the vector that share(i) stands for
    expectation: Expectation | None = None  # if given, it rewrites each E(…), and no payoff is drawn
    theorems: tuple[str, ...] = ()  # the ids in `proofs/` of what makes these definitions equal the papers'

    @cached_property
    def definitions(self) -> Definitions:
        return {
            f"our {word}": Definition(definition.arguments, self._translated(definition.body))
            for word, definition in self.notation.definitions.items()
        }

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self.definitions)

    def quantity(self, text: str, actions: str = "", payoffs: str = "") -> Quantity:
        """Reads a formula of the notation, in these letters for actions and payoffs."""
        tree = self.notation.read(text, f"{actions} {payoffs}".split(), condition=False)
        return Quantity(self._translated(tree), actions, payoffs, self)

    def _translated(self, node: Node) -> Node:
        """Puts "our" before each word of the notation, and writes out share(i) and, if asked, the expectations."""
        args = tuple(map(self._translated, node.args))
        if node.op == "mean" and self.expectation:
            return self.expectation(args[0], name(node.value), args[1])
        if node.op == "worlds" and self.expectation is at_the_mean:
            return build.substitute(args[0], {name(FORGONE): name("pi")})
        if (node.op, node.value) == ("call", "share"):
            return index(self.shares, args[0])
        is_our_function = node.op == "call" and node.value not in FUNCTIONS
        is_end_of_range = node.op == "name" and node.value in ("lo", "hi")
        if is_our_function or is_end_of_range:
            return Node(node.op, args, f"our {node.value}")
        return Node(node.op, args, node.value)


@dataclass(frozen=True)
class Quantity:
    """A function of some different actions and some payoffs, as a formula in the rule's names and a glossary's."""

    tree: Node
    actions: str = ""  # their letters, separated by spaces. Nothing is claimed where two of them are one action
    payoffs: str = ""  # their letters likewise
    glossary: Glossary = Glossary()

    @property
    def calculation(self) -> Calculation:
        return Calculation(self.glossary.interpreter.compile(self.tree), self.actions, self.payoffs)

    def at(self, **labels: int) -> Quantity:
        """The quantity with a number in place of the letter of each of its actions."""
        values = {name(letter): number(label) for letter, label in labels.items()}
        return replace(self, tree=build.substitute(self.tree, values), actions="")


def motion_heading(action: int | str) -> str:
    """The key in a derivation's steps for f at one action, as "f(3)", or at every action, as "f(i)"."""
    return f"f({action})"


def all_different(actions: str) -> list[Node]:
    """The conditions i != j, for each pair of these letters."""
    return [build.compare("!=", name(a), name(b)) for a, b in itertools.combinations(actions.split(), 2)]


def choice_among(cases: Sequence[tuple[Node, Node]]) -> Node:
    """The value of the first case whose condition holds. The last case takes whatever is left."""
    _, formula = cases[-1]
    for condition, value in reversed(cases[:-1]):
        formula = build.choice(condition, value, formula)
    return formula


def with_rule_names(scope: Scope, letters: dict[str, Value]) -> Scope:
    """A subject's scope, in which the rule's names win over ours, as they do in a claim."""
    return scope | scope["behaviour"].scope | letters


def in_scope_of(behaviour: Behaviour, scope: Scope, letters: Sequence[str]) -> Scope:
    """The scope of another behaviour, with the same bandit and the same values for some letters."""
    words = Subject((behaviour.rule,)).scope([behaviour], scope["pi"]) | {word: scope[word] for word in SEEN}
    return with_rule_names(words, {letter: scope[letter] for letter in letters})


def as_drawn(body: Node, payoff: Node, action: Node) -> Node:
    """The expectation itself, which reads its body only at the payoffs that can occur."""
    return Node("mean", (body, action), payoff.value)


def at_the_mean(body: Node, payoff: Node, action: Node) -> Node:
    """The payoff is replaced by its mean, which is exact where `means_only.needs_only_means` says so."""
    return build.substitute(body, {payoff: index("pi", action)})


def at_x(body: Node, payoff: Node, action: Node) -> Node:
    """Every action pays x for sure."""
    return build.substitute(body, {payoff: name("x")})


def at_the_ends(body: Node, payoff: Node, action: Node) -> Node:
    """A binary payoff is the top of the range with the chance that gives it its mean."""
    low, high = name("our lo"), name("our hi")
    chance = Node("div", (build.sub(index("pi", action), low), build.sub(high, low)))
    at_low = Node("mul", (Node("add", (build.ONE, Node("neg", (chance,)))), build.substitute(body, {payoff: low})))
    at_high = Node("mul", (chance, build.substitute(body, {payoff: high})))
    return Node("add", (at_low, at_high))


def motion_glossary(rule: Rule, expectation: Expectation | None = None, in_use_only: bool = False) -> Glossary:
    """Defines f, the replicator dynamic and, for imitation, the chance that the first of a group adopts action r.

    With `in_use_only`, a protocol's rate is not asked for out of an action whose share is 0.
    """
    model = rule.model
    if expectation is None and model.environments.ends_only:
        expectation = at_the_ends
    theorems = ["ours.net_flows"]
    if expectation is at_the_mean and not model.environments.riskless:  # a sure payoff is its mean, with no theorem
        theorems.append("ours.means_only")
    if rule.forgone:
        theorems.append("ours.forgone")
    # The functions that the definitions call, with how many arguments each takes.
    words = {"share": 1, **model.response.words, model.holds.response: len(model.observes.arguments)}
    definitions = {**model.response.motion, **(FROM_ACTIONS_IN_USE if in_use_only else {}), **REPLICATOR}
    return _glossary(
        tuple(definitions.items()), tuple(words.items()), rule.shares, expectation, tuple(theorems), rule.forgone
    )


@cache
def _glossary(
    definitions: tuple[tuple[str, str], ...],
    words: tuple[tuple[str, int], ...],
    shares: str,
    expectation: Expectation | None,
    theorems: tuple[str, ...],
    forgone: bool,
) -> Glossary:
    """Equal arguments give one object, since a glossary is compared by identity in the keys of other caches."""
    return Glossary(
        Notation(dict(definitions), dict(words), {"L": 1} if forgone else {}), shares, expectation, theorems
    )
