"""What obligations are about: one rule, or the difference of two."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce

from symlearn.core.net_points import constants_of
from symlearn.core.reals import Number
from symlearn.language.interpreter import Domain, Scope, Value, Vector, remembered
from symlearn.language.labels import Labels
from symlearn.language.syntax import Node
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.environments import Environments
from symlearn.rules.model import Source
from symlearn.rules.rule import Rule


@dataclass(frozen=True, eq=False)
class Subject:
    """Two rules share their parameters, state, payoff range and number of actions."""

    rules: tuple[Rule, ...]
    functions: Mapping[str, int] = field(default_factory=dict)  # unknown functions, and how many arguments they take
    named: int = 0  # claims name the actions up to this one, whether or not the rules do
    zero_shares: bool = False  # claims also cover populations in which nobody plays some action

    @property
    def rule(self) -> Rule:
        return self.rules[0]

    @cached_property
    def observes(self) -> Source:
        """The larger of the rules' sources, which covers the other."""
        return max((rule.model.observes for rule in self.rules), key=lambda source: source.size)

    @property
    def environments(self) -> Environments:
        return self.rule.model.environments

    @cached_property
    def variables(self) -> dict[str, bool]:
        """The parameters and state that are free, and whether each has one entry per action."""
        fixed = self.rule.fixed
        return {name: each for name, each in {**self.rule.parameters, **self.rule.state}.items() if name not in fixed}

    @cached_property
    def labels(self) -> Labels:
        return reduce(Labels.joined, (rule.labels for rule in self.rules), Labels(self.named))

    @cached_property
    def nodes(self) -> list[Node]:
        """Every part of every formula and definition."""
        bodies = [definition.body for rule in self.rules for definition in rule.definitions.values()]
        trees = [*(tree for rule in self.rules for tree in rule.every_formula()), *bodies]
        return [node for tree in trees for node in tree.walk()]

    @cached_property
    def constants(self) -> list[Number]:
        return constants_of(self.rules)

    @cached_property
    def has_irrationals(self) -> bool:
        def is_whole(node: Node) -> bool:
            return node.op == "number" and node.value.denominator == 1

        powers = any(node.op == "pow" and not is_whole(node.args[1]) for node in self.nodes)
        return powers or any(node.op == "call" and node.value in ("exp", "log", "sqrt", "tanh") for node in self.nodes)

    def behaviours(self, domain: Domain, variables: Mapping[str, Value]) -> list[Behaviour]:
        """Each rule, ready to run in a domain, where it can also read the unknown functions."""
        found = [Behaviour(rule, domain, variables) for rule in self.rules]
        for behaviour in found:
            behaviour.scope |= {name: variables[name] for name in self.functions}
        return found

    def scope(self, behaviours: list[Behaviour], means: Vector) -> Scope:
        """lo, hi, n, pi, labels; then sigma and L(j, x, i) for learning, or F(i, x, j, y[, k, z], r) for imitation.

        For two rules, L and F describe a step that moves by the first rule's expected step less the second's.
        """
        first, *rivals = behaviours
        names = {"n": first.domain.size, "lo": first.low, "hi": first.high, "pi": means, "behaviour": first}
        names["labels"] = self.labels.largest
        if first.model.holds.mixes:
            learning = partial(_learning, first, rivals)
            names["updates_defined"] = partial(_updates_defined, first)
            names["keeps_assumptions"] = partial(_keeps_assumptions, first)
            names |= {"sigma": first.sigma, "L": remembered(learning) if rivals else learning}
        else:
            names |= {"F": remembered(partial(_imitation, first, rivals)), **first.parts}
        return names | {f"our {word}": meaning for word, meaning in names.items()}  # no rule's name can hide these


def _learning(first: Behaviour, rivals: list[Behaviour], j: Value, x: Value, i: Value) -> Value:
    """L(j, x, i). A rival's step is weighted by how much more often the rival plays j, so that its mean is right."""
    domain = first.domain
    j, i = domain.action(j), domain.action(i)
    chance = first.respond([(j, x)], i)
    for rival in rivals:
        chance -= (rival.respond([(j, x)], i) - rival.sigma(i)) * domain.divide(rival.sigma(j), first.sigma(j))
    return chance


def _imitation(first: Behaviour, rivals: list[Behaviour], *arguments: Value) -> Value:
    """F(i, x, j, y, …, r). A rival's step is its chance of r, less 1 if r is the action that she plays today."""
    domain = first.domain
    *draws, target = arguments
    seen = list(zip(map(domain.action, draws[::2]), draws[1::2], strict=True))
    r, (own, _) = domain.action(target), seen[0]
    chance = first.respond(seen, r)
    for rival in rivals:
        chance += int(domain.compare("==", r, own)) - rival.respond(seen, r)
    return chance


def _updates_defined(behaviour: Behaviour, j: Value, x: Value, i: Value) -> int:
    """1, unless some update of the state raises `Undefined` at action i."""
    tomorrow, rule = behaviour.learn(j, x), behaviour.rule
    for name in rule.updates:
        if rule.state[name]:
            tomorrow[name](i)
    return 1


def _keeps_assumptions(behaviour: Behaviour, j: Value, x: Value) -> int:
    """1 if tomorrow's state satisfies the assumptions on the state, and otherwise 0."""
    tomorrow = behaviour.learn(j, x)
    return int(all(behaviour.run(assumption, tomorrow) for assumption in behaviour.rule.state_assumptions))
