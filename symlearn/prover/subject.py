"""What obligations are about: one rule, or the difference of two."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce

from symlearn.core.net_points import constants_of
from symlearn.core.reals import Number
from symlearn.kernel.statements import Language
from symlearn.language.interpreter import Code, Domain, Interpreter, Scope, Value, Vector, remembered
from symlearn.language.labels import Labels
from symlearn.language.parser import parse
from symlearn.language.syntax import Definitions, Node
from symlearn.prover.steps import steps_of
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
        return [node for rule in self.rules for tree in rule.formulas_and_definitions() for node in tree.walk()]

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

    def range_of(self, vector: str, in_rule_names: bool = False) -> list[Node]:
        """What a claim that reads this name assumes of it. Three vectors are free in claims, within these ranges.

        They are the peers' shares p, the forgone payoffs u, and any v whose entries sum to 0.
        """
        if vector == "v" and not in_rule_names:
            return [parse("sum(v[k] for k in actions) == 0")]
        if vector not in self.observes.variables:
            return []
        if vector == "p":
            return [parse("all(p[k] >= 0 for k in actions)"), parse("sum(p[k] for k in actions) == 1")]
        in_range = "u[k] == lo or u[k] == hi" if self.environments.ends_only else "u[k] >= lo and u[k] <= hi"
        return [parse(f"all({in_range} for k in actions)")]

    @cached_property
    def steps(self) -> Definitions:
        """The meaning of L or F in claims about the subject."""
        return steps_of(self.rules, self.observes)

    @cached_property
    def language(self) -> Language:
        """The kernel's reading of claims about the subject."""
        return Language(self.rules, self.steps, tuple(self.functions), self.labels.largest)

    @cached_property
    def _step_codes(self) -> dict[str, Code]:
        return {word: Interpreter({}).compile(step.body) for word, step in self.steps.items()}

    def scope(self, behaviours: list[Behaviour], means: Vector) -> Scope:
        """The words of obligations, as values of the behaviours' domain. `Language` gives the kernel the same words.

        They are those of each rule (`_words_of`), those that `steps` defines from these, and a few more: `entry(u, k)`
        is u[k] for a vector that is passed whole, and `labels` is the largest action that a rule names.
        """
        first, *rivals = behaviours
        of_rules = _words_of(first)
        for rival in rivals:
            of_rules |= {f"rival_{word}": meaning for word, meaning in _words_of(rival).items()}
        of_rules |= {"entry": lambda vector, k: vector(k), "spike": remembered(partial(_spike, first.domain))}
        names = {"n": first.domain.size, "lo": first.low, "hi": first.high, "pi": means, "behaviour": first}
        names |= of_rules | {"labels": self.labels.largest, self.rule.shares: first.scope.get(self.rule.shares)}
        for word, step in self.steps.items():
            names[word] = remembered(partial(_applied, self._step_codes[word], step.arguments, of_rules, first.domain))
        return names | {f"our {word}": meaning for word, meaning in names.items()}  # no rule's name can hide these


def _applied(code: Code, letters: tuple[str, ...], words: Scope, domain: Domain, *values: Value) -> Value:
    return code(words | dict(zip(letters, values, strict=True)), domain)


def _spike(domain: Domain, action: Value, there: Value, elsewhere: Value) -> Vector:
    """The vector that has one value at an action, and another at all the rest."""
    return lambda k: domain.branch(domain.compare("==", k, action), lambda: there, lambda: elsewhere)


def _words_of(behaviour: Behaviour) -> Scope:
    """The words that speak of one rule: the parts of its response, the definitions in them, and four more."""
    response = behaviour.model.response
    words = dict(behaviour.parts)
    for word, definition in response.definitions.items():
        words[word] = partial(_applied, response.codes[word], definition.arguments, behaviour.parts, behaviour.domain)
    return words | {
        "respond": partial(_respond, behaviour),
        "today": behaviour.scope.get("sigma"),
        "updates_defined": partial(_updates_defined, behaviour),
        "keeps_assumptions": partial(_keeps_assumptions, behaviour),
    }


def _respond(behaviour: Behaviour, *arguments: Value) -> Value:
    """The arguments are an observation, and then the action whose probability is wanted. Actions must exist."""
    *observation, target = arguments
    action = behaviour.domain.action
    places = slice(0, 2 * behaviour.model.observes.size, 2)  # of the actions: i and j in (i, x, j, y)
    observation[places] = map(action, observation[places])
    return behaviour.respond_in_order(*observation, action(target))


def _updates_defined(behaviour: Behaviour, *arguments: Value) -> int:
    """1, unless some update of the state raises `Undefined` after an observation, at the action that comes last."""
    *observation, i = arguments
    tomorrow, rule = behaviour.learn(*observation), behaviour.rule
    for name in rule.updates:
        if rule.state[name]:
            tomorrow[name](i)
    return 1


def _keeps_assumptions(behaviour: Behaviour, *observation: Value) -> int:
    """1 if the state after an observation satisfies the assumptions on the state, and otherwise 0."""
    tomorrow = behaviour.learn(*observation)
    return int(all(behaviour.run(assumption, tomorrow) for assumption in behaviour.rule.state_assumptions))
