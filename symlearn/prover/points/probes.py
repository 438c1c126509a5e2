"""Probes: exact points with values for an obligation's own variables, and whether the obligation fails at one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from flint import fmpq

from symlearn.core.claims import Table
from symlearn.core.exact import Allowance, Exact
from symlearn.core.point import Point, as_vectors
from symlearn.core.pooling import exact_at
from symlearn.core.reals import Number, Unsure, approximate, sign, total
from symlearn.core.shrink import length, simpler_values
from symlearn.language.interpreter import Scope, Undefined
from symlearn.language.syntax import FORGONE
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject

TERMS = 200_000  # of loops over the actions, that one search for points may work out for each unit of patience
SHORT = 8  # the `length` up to which a number is left as it is
TIDYING_WORK = 240  # tries times actions, to shorten the numbers of one probe
MIN_TIDYING_TRIES = 12
LARGEST_TIDIED = 1000  # actions


@dataclass(frozen=True)
class Probe:
    """A point with values for an obligation's own variables. The point's bandit gives pi."""

    point: Point
    bound: Mapping[str, Number]  # by letter, as {"i": 2, "x": 1/2}; an action is given by its number, from 1

    def __getitem__(self, name: str) -> Number:
        return self.bound[name]

    def with_value(self, name: str, value: object) -> Probe:
        """The probe with another value for a parameter, or for a variable of the state."""
        return Probe(replace(self.point, variables={**self.point.variables, name: value}), self.bound)

    def with_bound(self, values: Mapping[str, Number]) -> Probe:
        """The probe with other values for some of the obligation's variables."""
        return Probe(self.point, {**self.bound, **values})


class Prepared(NamedTuple):
    """What is needed to run an obligation at a point."""

    scope: Scope
    domain: Exact

    @property
    def low(self) -> Number:
        return self.scope["lo"]

    @property
    def high(self) -> Number:
        return self.scope["hi"]


class Tester:
    """Works out obligations about one subject at probes, in exact arithmetic."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.allowance = Allowance()  # how many more terms of loops may be worked out; see `limited`
        self.starved = False  # the last search ran out of work

    def scope(self, point: Point) -> Prepared | None:
        """The names that obligations use, at a point. None where the assumptions do not hold."""
        return self._scope_in(Exact(point.size, point.bandit, self.allowance), point)

    def scope_for(self, point: Point, obligation: Obligation | None = None) -> Prepared | None:
        """The same, and quicker among many actions, but only to run the rule and this obligation.

        `core.pooling` needs the `labels` to name every action that is told apart. For an obligation in the notation
        that rests on its author, who must do no arithmetic on an action.
        """
        labels = self.subject.labels if obligation is None else self.subject.labels.joined(obligation.labels)
        # An unknown function, and the vector v of `_at`, have a different value at each action.
        if self.subject.functions or (obligation and (obligation.tree is None or "v" in obligation.reads)):
            return self.scope(point)
        return self._scope_in(exact_at(point, labels, self.allowance), point)

    def _scope_in(self, domain: Exact, point: Point) -> Prepared | None:
        try:
            behaviours = self.subject.behaviours(domain, as_vectors(point.variables))
            if all(behaviour.in_scope() for behaviour in behaviours):
                return Prepared(self.subject.scope(behaviours, lambda k: domain.mean(lambda x: x, k)), domain)
        except (Undefined, Unsure):
            pass
        return None

    def scope_of(self, obligation: Obligation, probe: Probe) -> Prepared | None:
        """The same, with the names that an obligation adds at a probe."""
        prepared = self.scope(probe.point)
        return prepared and self._at(obligation, probe, prepared)

    def fails(self, obligation: Obligation, probe: Probe, prepared: Prepared | None = None) -> bool:
        """Whether the assumptions hold at the probe, and the obligation is surely false or undefined there."""
        prepared = prepared or self.scope_for(probe.point, obligation)  # with many probes, a point is prepared once
        if prepared is None:
            return False
        try:
            return not obligation.holds(*self._at(obligation, probe, prepared))
        except Undefined:
            return True
        except Unsure:
            return False

    def is_failure(self, obligation: Obligation, probe: Probe) -> bool:
        """Like `fails`, but for a guess, whose payoffs and shares may be out of range."""
        return self.within_range(obligation, probe) and self.fails(obligation, probe)

    def within_range(self, obligation: Obligation, probe: Probe) -> bool:
        """Whether the assumptions hold, and each payoff, chance and share is one that the claims are about."""
        prepared = self.scope_for(probe.point)
        if prepared is None:
            return False
        return (
            self._has_allowed_payoffs(obligation, probe, prepared)
            and all(sign(probe[name] * (1 - probe[name])) >= 0 for name in obligation.chances.split())
            and self._has_allowed_shares(probe.point)
        )

    def _has_allowed_payoffs(self, obligation: Obligation, probe: Probe, prepared: Prepared) -> bool:
        payoffs = [probe[name] for name in obligation.payoffs.split()]
        payoffs += [payoff for arm in set(probe.point.bandit) for payoff, _ in arm]
        payoffs += probe.point.variables.get(FORGONE, ()) if self.subject.observes.forgone else ()
        if not self.subject.environments.bounded:
            return True
        # (x − lo)(hi − x) is zero at an end of the range, and positive inside it.
        allowed = (0,) if self.subject.environments.ends_only else (0, 1)
        return all(sign((x - prepared.low) * (prepared.high - x)) in allowed for x in payoffs)

    def _has_allowed_shares(self, point: Point) -> bool:
        """A mixed strategy has no zero, while the shares p of a population may."""
        for name in self.subject.rule.distributions & point.variables.keys():
            shares, lowest_sign = point.variables[name], 0 if name == "p" else 1
            if sign(total(shares) - 1) or any(sign(share) < lowest_sign for share in shares):
                return False
        return True

    def margin(self, obligation: Obligation, probe: Probe) -> Number | None:
        """Roughly by how much an inequality holds at the probe. None where the obligation says nothing there."""
        if obligation.margin is None or (prepared := self.scope_for(probe.point, obligation)) is None:
            return None
        scope, domain = self._at(obligation, probe, prepared)
        try:
            return approximate(obligation.margin(scope, domain)) if obligation.applies(scope, domain) else None
        except (Undefined, Unsure):
            return None

    @contextmanager
    def limited(self, patience: float) -> Iterator[None]:
        """Loops over the actions have a budget of terms meanwhile, and a point that would exceed it decides nothing."""
        self.allowance.terms = TERMS * max(patience, 1)
        try:
            yield
        finally:
            self.starved = self.allowance.terms < 0
            self.allowance.terms = math.inf

    def tidied(self, obligation: Obligation, probe: Probe) -> Probe:
        """The probe with shorter numbers, where it still fails."""
        size = probe.point.size
        tries = max(TIDYING_WORK // size, MIN_TIDYING_TRIES) if size <= LARGEST_TIDIED else 0
        names = [*probe.point.variables, *obligation.payoffs.split(), *obligation.chances.split()]
        for name in [*names, *names]:  # one shorter number may let an earlier one be shortened too
            for candidate in self._with_shorter(name, probe):
                tries -= 1
                if tries < 0:
                    return probe
                if self.is_failure(obligation, candidate):
                    probe = candidate
                    break
        return probe

    def _with_shorter(self, name: str, probe: Probe) -> Iterator[Probe]:
        """The probe with each simpler value for one variable, unless that is short already."""
        is_bound = name in probe.bound
        value = probe[name] if is_bound else probe.point.variables[name]
        entries = len(value) if isinstance(value, tuple) else 1
        if isinstance(value, Table) or length(value) <= SHORT * entries:
            return
        for simpler in simpler_values(value, name in self.subject.rule.distributions):
            yield probe.with_bound({name: simpler}) if is_bound else probe.with_value(name, simpler)

    def _at(self, obligation: Obligation, probe: Probe, prepared: Prepared) -> Prepared:
        """The point's scope, with the names that the obligation adds."""
        scope, domain = prepared
        observed = {name: probe.point.variables.get(name) for name in self.subject.observes.variables}
        scope = scope | as_vectors(observed)
        scope["E(u)"] = probe.point.mean_over_worlds
        if obligation.in_rule_names:
            scope |= scope["behaviour"].scope
        elif "v" in obligation.reads:  # in the notation, v is any vector that sums to 0
            scope["v"] = lambda k: k * fmpq(2, domain.size + 1) - 1  # here its entries are evenly spaced
        return Prepared({**scope, **probe.bound}, domain)
