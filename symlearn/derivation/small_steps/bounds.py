"""Says how small "small enough" is: the assumption on the parameter under which a first-order rule is offered.

A first-order rule is seldom valid for every value of its parameter: 1/2 + β (y − x) / 4 is no probability if β is
large. The verdicts that count are those at the smallest bound of a fixed *ladder*. If the rule is valid there, it is
offered with the largest bound that gives the same verdicts. If not, no number may be small enough, as when a step is
added to a weight that can itself be tiny. A bound in terms of the other variables is then sought.

A protocol's means may be any reals, and then the parameter is small only beside them. So they get a range with a
parameter for its ends, which leaves no vector of means out, and the ladder bounds the product of the two parameters.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from symlearn.checks.counterexamples import counterexample
from symlearn.checks.verdicts import verdicts
from symlearn.core.point import Point
from symlearn.derivation.inlining import symbols_of
from symlearn.derivation.small_steps.extremes import invalid_points
from symlearn.derivation.trial_points import is_covered
from symlearn.errors import InputError
from symlearn.language.inline import Formulas, fresh, tree
from symlearn.language.interpreter import Value
from symlearn.language.parser import parse
from symlearn.language.syntax import LOOPS, Node, free_names
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule

LADDER = ("1", "1/2", "1/4", "1/10", "1/100", "1/10000")
PATIENCE_FOR_A_BOUND = 0.3  # to prove the rule valid under one bound in terms of other variables
HASTE = 4  # by which other patience is divided
Results = Mapping[str, Result]


class Bounded(NamedTuple):
    """A first-order rule with a bound on its parameter, and what has been settled of just that rule on the way."""

    rule: Rule
    settled: Results


class _Judged(NamedTuple):
    rule: Rule
    results: Results


def small_enough(table: dict[str, Any], small: str, patience: float) -> Iterator[Bounded]:
    """Yields the rule with the ladder's smallest bound on the parameter, and then with a better one if that is found.

    The better one is the largest that leaves the verdicts as they are, or else one that depends on other variables.
    If there is none, the first may come again with a refutation.
    """
    smallest, bounds = _assuming(table, _at_most(small, LADDER[-1])), _Bounds(table, small, patience)
    try:
        offered = _without_implied(smallest, small, patience)
        yield Bounded(offered, {})
        better = bounds.by_the_ladder(small)
    except InputError:
        raise InputError(f"the assumptions do not let {small} be small and positive", "small") from None
    if better is None and not smallest.model.environments.bounded:
        better = _small_for_the_means(table, smallest, small, patience)
    if better := better or bounds.for_the_state(smallest) or bounds.refuted(offered):
        yield better


@dataclass(frozen=True)
class _Bounds:
    """Tries bounds on the parameter of one rule file. Each is judged in the very rule that would be offered."""

    table: dict[str, Any]
    small: str
    patience: float

    @cached_property
    def _invalid_points(self) -> list[Point]:
        return invalid_points(_hurried(_assuming(self.table), self.patience), self.small)

    def _is_plainly_invalid(self, rule: Rule) -> bool:
        return any(is_covered(rule, point) for point in self._invalid_points)

    def refuted(self, rule: Rule) -> Bounded | None:
        """The rule with the core's refutation of its validity, if an extreme point gives one."""
        found = counterexample(_hurried(rule, self.patience), "valid", self._invalid_points, shrunk=True)
        if found is None:
            return None
        reason = f"it fails even under the smallest bound on {self.small}"
        return Bounded(rule, {"valid": Result(Verdict.REFUTED, reason, scope_text(rule), evaluation=found.evaluation)})

    def by_the_ladder(self, quantity: str) -> Bounded | None:
        """The largest bound on a quantity that gives the verdicts of the smallest, if the rule is valid there."""
        bounds = [_at_most(quantity, bound) for bound in LADDER]
        smallest = _assuming(self.table, bounds[-1])
        if self._is_plainly_invalid(smallest):
            return None
        # The largest bound mostly serves, so it is judged first. What is proved under it holds under a smaller one.
        largest = self._judged(bounds[0])
        wanted = _outcome(smallest, self.patience, known=_proved(largest.results))
        if wanted["valid"].verdict != Verdict.PROVED:
            return None
        candidates = itertools.chain([largest], map(self._judged, bounds[1:-1]))
        serving = (each for each in candidates if _verdicts_of(each.results) == _verdicts_of(wanted))
        # Only results for the very rule that is offered are handed on. `wanted` has some that are for another scope.
        rule, results = next(serving, None) or _Judged(self._under(bounds[-1]), {})
        return Bounded(rule, _proved(results))

    def _judged(self, bound: str) -> _Judged:
        rule = self._under(bound)
        return _Judged(rule, _outcome(rule, self.patience))

    def _under(self, bound: str) -> Rule:
        """The rule under a bound, which is left unsaid if the rule's own assumptions imply it."""
        unbounded = _assuming(self.table)
        is_implied = _is_implied(unbounded, parse(bound), self.patience)
        return _without_implied(unbounded if is_implied else _assuming(self.table, bound), self.small, self.patience)

    def for_the_state(self, rule: Rule) -> Bounded | None:
        """Where no one bound serves, how small is small enough depends on the other parameters, or on the state."""
        table, small = self.table, self.small
        for bound in _relative_bounds(rule, small):
            if found := self._if_valid(_assuming(table, f"{small} > 0", bound), PATIENCE_FOR_A_BOUND):
                return found
        # The last resort is to assume that no probability is negative.
        if not rule.model.observes.is_own_draw:
            return None
        remark = f"{small} is taken so small, for today's state, that no probability becomes negative."
        description = f"{table.get('description', '')} {remark}".strip()
        assumptions = [*table["assume"], *map(str, _no_negative_response(rule))]
        candidate = _assuming(table | {"description": description, "assume": assumptions}, f"{small} > 0")
        return self._if_valid(candidate, self.patience / HASTE)

    def _if_valid(self, candidate: Rule, patience: float) -> Bounded | None:
        if self._is_plainly_invalid(candidate):
            return None
        with suppress(InputError):  # a bound may leave nothing in scope
            rule = _without_implied(candidate, self.small, self.patience)
            if proved := _proved(dict(verdicts(Prover(Subject((rule,)), patience), ["valid"], shrunk=False))):
                return Bounded(rule, proved)
        return None


def _without_implied(rule: Rule, small: str, patience: float) -> Rule:
    """The rule without those assumptions on the parameter alone that the others are proved to imply."""
    for assumption in reversed(rule.assumptions):
        others = list(rule.assumptions)
        others.remove(assumption)
        bounds = [each for each in others if small in free_names(each) and each.op not in LOOPS]
        if free_names(assumption) == {small} and bounds:
            fewer = read_rule({**rule.table, "assume": list(map(str, others))})
            if _is_implied(fewer, assumption, patience):
                rule = fewer
    return rule


def _at_most(quantity: str, bound: str) -> str:
    return f"0 < {quantity} <= {bound}"


def _hurried(rule: Rule, patience: float) -> Prover:
    return Prover(Subject((rule,)), patience / HASTE)


def _is_implied(rule: Rule, assumption: Node, patience: float) -> bool:
    prover, obligation = _hurried(rule, patience), Obligation("it is already assumed", assumption)
    return prover.look(obligation) is None and prover.prove(obligation) is not None


def _outcome(rule: Rule, patience: float, known: Results | None = None) -> Results:
    return dict(verdicts(_hurried(rule, patience), rule.model.holds.properties, shrunk=False, known=known))


def _verdicts_of(results: Results) -> dict[str, Verdict]:
    return {word: result.verdict for word, result in results.items()}


def _proved(results: Results) -> Results:
    return {word: result for word, result in results.items() if result.verdict == Verdict.PROVED}


def _small_for_the_means(table: dict[str, Any], rule: Rule, small: str, patience: float) -> Bounded | None:
    end = fresh(["M"], [*rule.parameters, *rule.definitions])
    in_a_range = table | {
        "parameters": [*table["parameters"], end],
        "payoffs": [f"-{end}", end],
        "assume": [f"{end} > 0", *table["assume"]],
    }
    return _Bounds(in_a_range, small, patience).by_the_ladder(f"{small} * {end}")


def _assuming(table: dict[str, Any], *assumptions: str) -> Rule:
    return read_rule(table | {"assume": [*assumptions, *table["assume"]]})


def _no_negative_response(rule: Rule) -> list[Node]:
    """Conditions that no probability is negative after the agent's own draw, one for each end of the payoff range."""
    domain = Formulas(rule.actions, [*rule.parameters, *rule.state, *rule.definitions, "n"])
    behaviour = Behaviour(rule, domain, symbols_of(rule))

    def none_is_negative(x: Value, j: Value) -> Value:
        def is_not_negative(i: Value) -> Value:
            return domain.compare(">=", behaviour.respond([(j, x)], i), 0)

        own = is_not_negative(j)
        others = domain.loop("all", is_not_negative, lambda i: domain.compare("!=", i, j))
        return domain.branch(own, lambda: others, lambda: False)

    return [tree(domain.loop("all", partial(none_is_negative, x))) for x in (behaviour.low, behaviour.high)]


def _is_log_of_a_share(node: Node) -> bool:
    return (node.op, node.value) == ("call", "log") and "sigma" in free_names(node)


def _relative_bounds(rule: Rule, small: str) -> Iterator[str]:
    """Bounds on the parameter by another parameter, or by a variable of today's state."""
    if any(_is_log_of_a_share(node) for formula in rule.every_formula() for node in formula.walk()):
        return  # that has no bound over the simplex, and the attempts to prove one would be long
    numbers = [word for word, per_action in rule.parameters.items() if not per_action]
    others = [word for word in numbers if word != small and word not in rule.values]
    yield from (f"{small} * abs({word}) <= 1" for word in others)
    yield from (f"{small} / abs({word}) <= 1" for word in others)
    k = fresh("klm", [*rule.parameters, *rule.state, *rule.definitions])
    for word, update in rule.updates.items():
        if update.op not in ("name", "index"):  # this variable carries the step
            continue
        if rule.state[word]:
            yield f"all(10 * n * {small} <= abs({word}[{k}]) for {k} in actions)"
        else:
            yield f"10 * n * {small} <= abs({word})"
