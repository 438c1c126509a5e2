"""What a claim about a rule says, as one formula: the rule's response is put in, and its scope is assumed."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from symlearn.kernel import reading, terms
from symlearn.kernel.bandits import Bandit
from symlearn.kernel.reading import ACTION, CHANCE, PAYOFF, Meaning, Reader, Reading, constant, unknown, vector
from symlearn.kernel.rules import RuleReading
from symlearn.kernel.terms import ACTIONS, SIZE, TRUE, ZERO, Term, compare, implies, member, number, require, variable
from symlearn.kernel.theorems import Theorem
from symlearn.language.syntax import Definitions, Node
from symlearn.rules.rule import Rule


@dataclass(frozen=True)
class Claim:
    """For all these actions, payoffs and chances at which `given` is defined and true, `formula` is so too."""

    formula: Node
    given: Node | None = None
    actions: Sequence[str] = ()
    payoffs: Sequence[str] = ()
    chances: Sequence[str] = ()
    at_ends: bool = False  # the payoffs take only the two ends of the range
    definitions: Definitions = field(default_factory=dict)
    in_rule_names: bool = False  # the rule's own names are in scope, and win over ours
    on_vectors: Sequence[Node] = ()  # the ranges of the free vectors p, u and v, which are assumed
    reads_means: bool = False  # so that it is worth assuming that they are in the payoff range
    reads_draws: bool = False  # and likewise each payoff


@dataclass(frozen=True)
class Statement:
    scope: tuple[Term, ...]  # assumptions on n, the parameters, the state and the bandit
    actions: tuple[Term, ...]  # the variables that are actions
    ranges: tuple[Term, ...]  # assumptions on the other variables
    goal: Term

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return (*self.scope, *(member(action, ACTIONS) for action in self.actions), *self.ranges)

    def is_proved_by(self, proof: object) -> bool:
        return type(proof) is Theorem and proof.conclusion is self.goal and proof.hypotheses <= {*self.assumptions}


def _spike(action: Term, there: Term, elsewhere: Term) -> Reading:
    """The vector that has one value at an action, and another at all the rest."""
    return vector(lambda k: Reading(Term("if", (compare(k, "==", action), there, elsewhere))))()


class Language:
    """The words of claims about one rule, or about a rule and a rival that has the same parameters and state.

    `steps` defines further words from the rules' own, such as the L of a claim. `functions` are unknown functions.
    """

    def __init__(self, rules: Sequence[Rule], steps: Definitions, functions: Sequence[str], labels: int) -> None:
        self.first, *rivals = readings = list(map(RuleReading, rules))
        self.bandit = bandit = Bandit(rules[0].model.environments, self.first.low.value, self.first.high.value)
        self.scope = list(dict.fromkeys(part for each in readings for part in each.scope()))
        grounds = [(rule.parameters, rule.state, rule.values, rule.model.environments, rule.forgone) for rule in rules]
        require(all(ground == grounds[0] for ground in grounds), "the rules are not on common ground")
        require(self.first.today.keys().isdisjoint(functions), "a function has the name of a variable")
        words = self.first.words | {f"rival_{word}": each for rival in rivals for word, each in rival.words.items()}
        words["entry"] = lambda payoffs, k: Reading(terms.instance(payoffs, k))
        words |= {word: partial(Reader(steps, dict(words)).call, word) for word in steps}
        words |= {"E()": bandit.expectation, "pi": vector(bandit.pi), "spike": _spike}
        words |= {"p": unknown("p"), "u": vector(unknown("u")), "v": unknown("v")}
        words |= {"n": constant(SIZE), "lo": constant(bandit.low), "hi": constant(bandit.high)}
        words |= {"labels": constant(number(labels)), "named": lambda value: Reading(Term("named", (value,)))}
        words["definite"] = lambda weights, strict: reading.indicator(Term("definite", (weights,), strict is not ZERO))
        self.words = words | {f"our {word}": meaning for word, meaning in words.items()}  # no rule can hide these
        self.functions = {name: unknown(reading.OF_THE_RULE + name) for name in functions}

    def reader(self, claim: Claim, values: Mapping[str, Term]) -> Reader:
        """Reads formulas in the claim's names, with these values for its own variables."""
        today, rule = self.first.today, self.first.rule
        is_vector = {**rule.parameters, **rule.state, rule.shares: True}
        visible = [name for name in today if claim.in_rule_names or name == rule.shares]
        of_the_rule = {name: vector(today[name]) if is_vector.get(name) else today[name] for name in visible}
        require(of_the_rule.keys().isdisjoint(values), "a variable has the name of one of the rule's")
        own: dict[str, Meaning] = {name: constant(value) for name, value in values.items()}
        return Reader(claim.definitions, self.words | self.functions | of_the_rule | own)

    def statement(self, claim: Claim, least: int, most: int | None) -> Statement:
        """The claim, for every n from `least` to `most`."""
        own = [*claim.actions, *claim.payoffs, *claim.chances]
        require(len({*own}) == len(own) and all(name.isidentifier() for name in own), "a variable needs its own name")
        require(type(least) is int and (most is None or type(most) is int), "n ranges between whole numbers")
        actions = {name: variable(ACTION + name) for name in claim.actions}
        chances = {name: variable(CHANCE + name) for name in claim.chances}
        ranges = [compare(chance, way, end) for chance in chances.values() for way, end in ((">=", 0), ("<=", 1))]
        # The goal has a part for each choice of the payoffs: one with variables, or one for each corner.
        choices = [tuple(variable(PAYOFF + name) for name in claim.payoffs)]
        if claim.at_ends or self.bandit.environments.ends_only:
            choices = list(itertools.product((self.bandit.low, self.bandit.high), repeat=len(claim.payoffs)))
        elif self.bandit.environments.bounded:
            ranges += map(self.bandit.in_range, choices[0])
        goals = []
        for payoffs in choices:
            read = self.reader(claim, actions | chances | dict(zip(claim.payoffs, payoffs, strict=True))).read
            goals.append(implies([read(claim.given).holds if claim.given else TRUE], read(claim.formula).holds))
        sizes = [compare(SIZE, ">=", least), *([compare(SIZE, "<=", most)] if most else [])]
        facts = self.bandit.facts(claim.reads_draws) if claim.reads_means or claim.reads_draws else []
        facts += [Reader({}, self.words).read(formula).holds for formula in claim.on_vectors]
        scope = tuple(dict.fromkeys([*sizes, *self.scope, *facts]))
        return Statement(scope, tuple(actions.values()), tuple(ranges), Term("and", tuple(goals)))
