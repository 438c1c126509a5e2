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

from symlearn.kernel import terms
from symlearn.kernel.statements import Claim
from symlearn.language import build
from symlearn.language.interpreter import Code, Interpreter, Scope, Value
from symlearn.language.syntax import FORGONE, FUNCTIONS, Definitions, Node, index, name, number
from symlearn.prover.obligation import Notation, Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.reading import split_head
from symlearn.rules.rule import Rule

Expectation = Callable[[Node, Node, Node], Node]  # a way to write E(body, x=action), from those three

SEEN = ("p", FORGONE)  # the vectors beside the means that a quantity may read, though the rule does not declare them
REPLICATOR = {
    "advantage(i)": "pi[i] - sum(share(j) * pi[j] for j in actions)",
    "replicator(i)": "share(i) * advantage(i)",
    "variance": "sum(share(i) * advantage(i)^2 for i in actions)",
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
    in_use_only: tuple[str, ...] = ()  # the heads of the definitions that pass over actions which nobody plays

    @cached_property
    def definitions(self) -> Definitions:
        guarded = {split_head(head, "define")[0] for head in self.in_use_only}
        found = {}
        for word, definition in self.notation.definitions.items():
            body = self._translated(definition.body)
            found[f"our {word}"] = replace(definition, body=_without_unplayed(body) if word in guarded else body)
        return found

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


def _without_unplayed(formula: Node) -> Node:
    """The formula with 0 for each product in which a share p[k] is 0, whether or not the other factors are defined."""
    found = formula.with_args(map(_without_unplayed, formula.args))
    for factor in formula.args if formula.op == "mul" else ():
        if (factor.op, factor.value) == ("index", "p"):
            found = Node("if", (Node("compare", (factor, number(0)), ">"), found, number(0)))
    return found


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


def with_means(formula: Node) -> Node:
    """The formula with each expectation in it taken `at_the_mean`."""
    formula = formula.with_args(map(with_means, formula.args))
    if formula.op != "mean":
        return formula
    body, action = formula.args
    return at_the_mean(body, name(formula.value), action)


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

    The plain formula for f also reads the response to observations of chance 0, so it may be undefined where f is not.
    With `in_use_only` it does not read those.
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
    definitions = {**model.response.motion, **REPLICATOR}
    notation = _notation(tuple(definitions.items()), tuple(words.items()), rule.forgone)
    guarded = tuple(model.response.motion) if in_use_only else ()
    return _glossary(notation, rule.shares, expectation, tuple(theorems), guarded)


def f_is_always_defined(prover: Prover, glossary: Glossary) -> bool:
    """Whether the glossary's formula for f is proved to be defined at every point."""
    total = glossary.quantity("sum(f(k) for k in actions)").tree
    as_claim = Claim(total, definitions=glossary.definitions, in_rule_names=True)
    _, condition = prover.ledger.language.reader(as_claim, {}).read(total)
    if condition is terms.TRUE:  # the kernel sees nothing in it that could be undefined
        return True
    # A claim holds only where it is defined, so `total == total` says just that the total is.
    claim, uses = Node("compare", (total, total), "=="), "pi" if prover.subject.observes.means else ""
    return prover.prove(Obligation("f is defined", claim, definitions=glossary.definitions, uses=uses)) is not None


# Equal arguments give one object, since a glossary is compared by identity in the keys of other caches.
_glossary = cache(Glossary)


@cache
def _notation(definitions: tuple[tuple[str, str], ...], words: tuple[tuple[str, int], ...], forgone: bool) -> Notation:
    return Notation(dict(definitions), dict(words), vector_places={"L": 1} if forgone else {})
