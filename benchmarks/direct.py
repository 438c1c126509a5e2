"""Absolute expediency, or being improving, stated from its definition: a script that is sat at a counterexample."""

import itertools
import math
from collections.abc import Iterator

from benchmarks.formulas import Formulas, NotAlgebraic
from symlearn.language.interpreter import Value
from symlearn.rules.behaviour import Behaviour, Observation
from symlearn.rules.rule import Rule

Arm = list[tuple[Value, Value]]  # (payoff, probability)
CLAIMS = {"learning": "absolutely_expedient", "imitation": "improving"}


def script(rule: Rule, size: int, sure: bool) -> str:
    """An imitation rule is put in an infinite population with random sampling, which asks less than symlearn proves."""
    formulas = Formulas(size)
    behaviour = _in_scope(rule, formulas)
    bandit = {k: _arm(formulas, behaviour, sure) for k in formulas.actions}
    means = {k: sum(payoff * chance for payoff, chance in arm) for k, arm in bandit.items()}
    learns = rule.kind == "learning"
    shares = {k: behaviour.sigma(k) for k in formulas.actions} if learns else _simplex(formulas)
    formulas.require(*(formulas.compare(">" if learns else ">=", share, 0) for share in shares.values()))
    gain = sum(chance * _gain(behaviour, seen, means) for seen, chance in _outcomes(rule, shares, bandit))
    formulas.require(formulas.compare("<=" if learns else "<", gain, 0))
    if learns:
        formulas.require(formulas.loop("any", lambda k: formulas.compare("!=", means[k], means[1])))
    return formulas.script()


def is_algebraic(rule: Rule) -> bool:
    try:
        script(rule, rule.actions or max(3, rule.labels[0]), sure=True)
    except NotAlgebraic:
        return False
    return True


def _in_scope(rule: Rule, formulas: Formulas) -> Behaviour:
    variables: dict[str, Value] = {}
    for name, each in {**rule.parameters, **rule.state}.items():
        if name == "sigma" and name in rule.state:
            variables[name] = None if rule.sigma else _simplex(formulas).__getitem__
        else:
            variables[name] = {k: formulas.unknown() for k in formulas.actions}.get if each else formulas.unknown()
    behaviour = Behaviour(rule, formulas, variables)
    formulas.require(*map(behaviour.run, rule.assumptions), formulas.compare("<", behaviour.low, behaviour.high))
    return behaviour


def _simplex(formulas: Formulas) -> dict[int, Value]:
    shares = [formulas.unknown() for _ in formulas.actions[1:]]
    return dict(enumerate([*shares, 1 - sum(shares)], 1))


def _arm(formulas: Formulas, behaviour: Behaviour, sure: bool) -> Arm:
    def between(low: Value, high: Value) -> Value:
        value = formulas.unknown()
        formulas.require(formulas.compare("<=", low, value), formulas.compare("<=", value, high))
        return value

    chances = [1] if sure else [chance := between(0, 1), 1 - chance]
    return [(between(behaviour.low, behaviour.high), chance) for chance in chances]


def _outcomes(rule: Rule, shares: dict[int, Value], bandit: dict[int, Arm]) -> Iterator[tuple[Observation, Value]]:
    for group in itertools.product(shares, repeat=1 + rule.samples):
        meeting = math.prod(shares[k] for k in group)
        for draws in itertools.product(*(bandit[k] for k in group)):
            seen = [(k, payoff) for k, (payoff, _) in zip(group, draws, strict=True)]
            yield seen, meeting * math.prod(chance for _, chance in draws)


def _gain(behaviour: Behaviour, seen: Observation, means: dict[int, Value]) -> Value:
    """The change in expected payoff that one observation brings."""
    if behaviour.rule.kind == "learning":
        return sum((behaviour.respond(seen, r) - behaviour.sigma(r)) * mean for r, mean in means.items())
    own = seen[0][0]
    return sum(behaviour.respond(seen, r) * (mean - means[own]) for r, mean in means.items() if r != own)
