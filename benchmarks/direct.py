"""Absolute expediency, or being improving, stated from its definition: a script that is sat at a counterexample."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.formulas import Formulas, NotAlgebraic
from symlearn.language.interpreter import Value
from symlearn.rules.behaviour import Behaviour, Observation
from symlearn.rules.rule import Rule

CLAIMS = {"learning": "absolutely_expedient", "imitation": "improving"}


class Draw(NamedTuple):
    payoff: Value
    chance: Value


Arm = list[Draw]


def script(rule: Rule, size: int, sure: bool) -> str:
    """The SMT-LIB script for `size` actions, each of which has one payoff if `sure`, and otherwise two.

    An imitation rule is put in an infinite population with random sampling, which asks less than symlearn proves.
    """
    formulas = Formulas(size)
    behaviour = _in_scope(rule, formulas)
    bandit = {k: _arm(formulas, behaviour, sure) for k in formulas.actions}
    means = {k: sum(draw.payoff * draw.chance for draw in arm) for k, arm in bandit.items()}

    def expected_gain(shares: dict[int, Value]) -> Value:
        return sum(chance * _gain(behaviour, seen, means) for seen, chance in _outcomes(rule, shares, bandit))

    if rule.kind == "learning":  # g is not positive, though every action is played and the means differ
        shares = {k: behaviour.sigma(k) for k in formulas.actions}
        formulas.require(*(formulas.compare(">", share, 0) for share in shares.values()))
        formulas.require(formulas.compare("<=", expected_gain(shares), 0))
        formulas.require(formulas.loop("any", lambda k: formulas.compare("!=", means[k], means[1])))
    else:  # EIP is negative in some population
        shares = _simplex(formulas)
        formulas.require(*(formulas.compare(">=", share, 0) for share in shares.values()))
        formulas.require(formulas.compare("<", expected_gain(shares), 0))
    return formulas.script()


def is_of_the_papers(rule: Rule) -> bool:
    """Whether it is of a kind that `script` encodes: a learner who sees her own payoff, or one or two samples."""
    source = rule.model.observes
    return source.is_own_draw or (rule.kind == "imitation" and source.peers <= 2)


def is_algebraic(rule: Rule) -> bool:
    """Whether a rule of such a kind can be put to the solvers at all."""
    try:
        script(rule, rule.actions or max(3, rule.labels.largest), sure=True)
    except NotAlgebraic:
        return False
    return True


def _in_scope(rule: Rule, formulas: Formulas) -> Behaviour:
    """The rule with unknowns for its parameters and state, which are required to meet its assumptions."""
    variables: dict[str, Value] = {}  # one with an entry for each action is a function of the action
    for name, per_action in {**rule.parameters, **rule.state}.items():
        if name == "sigma" and name in rule.state:
            variables[name] = None if rule.sigma else _simplex(formulas).__getitem__  # a rule may fix its own
        elif per_action:
            variables[name] = {k: formulas.unknown() for k in formulas.actions}.get
        else:
            variables[name] = formulas.unknown()
    behaviour = Behaviour(rule, formulas, variables)
    formulas.require(*map(behaviour.run, rule.assumptions), formulas.compare("<", behaviour.low, behaviour.high))
    return behaviour


def _simplex(formulas: Formulas) -> dict[int, Value]:
    """An unknown share for each action. The last is what the others leave of 1."""
    shares = [formulas.unknown() for _ in formulas.actions[1:]]
    return dict(enumerate([*shares, 1 - sum(shares)], 1))


def _arm(formulas: Formulas, behaviour: Behaviour, sure: bool) -> Arm:
    """An unknown distribution on one or two payoffs in the rule's range."""

    def between(low: Value, high: Value) -> Value:
        value = formulas.unknown()
        formulas.require(formulas.compare("<=", low, value), formulas.compare("<=", value, high))
        return value

    if sure:
        chances = [1]
    else:
        first = between(0, 1)
        chances = [first, 1 - first]
    return [Draw(between(behaviour.low, behaviour.high), chance) for chance in chances]


def _outcomes(rule: Rule, shares: dict[int, Value], bandit: dict[int, Arm]) -> Iterator[tuple[Observation, Value]]:
    """Everything that an individual may observe, with its chance."""
    for group in itertools.product(shares, repeat=1 + rule.samples):
        meeting = math.prod(shares[k] for k in group)
        for draws in itertools.product(*(bandit[k] for k in group)):
            seen = [(k, draw.payoff) for k, draw in zip(group, draws, strict=True)]
            yield seen, meeting * math.prod(draw.chance for draw in draws)


def _gain(behaviour: Behaviour, seen: Observation, means: dict[int, Value]) -> Value:
    """The change in expected payoff that one observation brings."""
    if behaviour.rule.kind == "learning":
        return sum((behaviour.respond(seen, r) - behaviour.sigma(r)) * mean for r, mean in means.items())
    own, _ = seen[0]
    return sum(behaviour.respond(seen, r) * (mean - means[own]) for r, mean in means.items() if r != own)
