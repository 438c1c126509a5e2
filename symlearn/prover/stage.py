"""A theory set up in one symbolic world, ready to run obligations on every branch."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Scope, Undefined, Value, remembered
from symlearn.language.syntax import Node
from symlearn.prover import feasible
from symlearn.prover.facts import Facts
from symlearn.prover.layouts import Layout
from symlearn.prover.obligation import Obligation
from symlearn.prover.terms import element_of
from symlearn.prover.theory import Theory
from symlearn.prover.world import UNIT, World

T = TypeVar("T")
Pattern = tuple[int, ...]  # for each action of an obligation, its place among the named actions


def patterns(count: int, labels: int, generics: int, exactly: bool = True) -> Iterator[Pattern]:
    """The ways for some actions to be labels or generic ones, the generic ones numbered as they first appear."""
    if not generics:
        yield from itertools.product(range(labels), repeat=count)
        return

    def extend(pattern: Pattern, used: int) -> Iterator[Pattern]:
        if len(pattern) == count:
            yield from [pattern] * (used == generics or not exactly)
            return
        for place in range(labels + min(used + 1, generics)):
            yield from extend((*pattern, place), max(used, place + 1 - labels))

    yield from extend((), 0)


class Stage:
    def __init__(self, theory: Theory, layout: Layout, capacity: int, answers: dict[str, bool | None]) -> None:
        self.theory, self.world = theory, World(layout, capacity, answers)
        self.variables: dict[str, Value] = {}
        self.ground: Scope | None = None
        self.world.computes_labels = not theory.labels[1]

    def _declare(self) -> None:
        world = self.world
        for name, each in self.theory.variables.items():
            self.variables[name] = (
                world.simplex if name == self.theory.rule.shares else world.vector if each else world.real
            )(name)
        for name in self.theory.functions:
            self.variables[name] = lambda *args, name=name: (
                world.ring.atom("apply", name, terms=tuple(map(world.ring.term, args))).term
            )

    @cached_property
    def starts(self) -> list[Facts]:
        """The branches on which the assumptions hold. Raises `Unsure` if they cannot be told."""

        world = self.world
        watcher, world.watcher, world.assuming = world.watcher, None, True
        try:
            found = [facts for facts, _ in world.branches(Facts(), self._declare)]
            for rule, each in enumerate(self.theory.rules):
                for place in range(len(each.assumptions) + 2):
                    found = [facts for start in found for facts in self._assume(start, rule, place)]
            return found
        finally:
            world.watcher, world.assuming = watcher, False

    def _assume(self, start: Facts, rule: int, place: int) -> list[Facts]:
        """The branches on which one more condition holds. One that branches but always holds is left out."""

        def holds() -> bool:
            self.world.memo.clear()
            try:
                conditions = self.theory.behaviours(self.world, self.variables)[rule].conditions()
                return all(condition() for condition in conditions[place : place + 1])
            except Undefined:
                return False

        outcomes = list(self.world.branches(start.copy(), holds))
        allowed = [facts for facts, held in outcomes if held]
        if len(allowed) <= 1:
            return allowed
        if not any(self._may_hold(facts) for facts, held in outcomes if not held):
            return [start]
        return list(filter(self._may_hold, allowed))

    def _may_hold(self, facts: Facts) -> bool:
        def glance() -> bool:
            return not any(
                feasible.ruled_out(self.world, literal, 5 * feasible.GLANCE) for literal in facts.decisions[-1:]
            )

        return any(possible for _, possible in self.world.branches(facts, glance))

    def scope(self, obligation: Obligation) -> Scope:
        """Fresh for each branch, since what it remembers holds on that branch only, unless there is no unknown."""
        world, scope = self.world, self.ground
        if scope is None or world.ring.atoms:
            world.memo.clear()
            behaviours = self.theory.behaviours(world, self.variables)
            world.set_payoff_range(behaviours[0].low, behaviours[0].high, self.theory.has_constant_range)
            scope = self.theory.scope(behaviours, remembered(lambda k: world.payoff(world.unit_mean(k))))
            self.ground = None if world.ring.atoms else scope
        if self.theory.samples and "p" in obligation.reads:
            scope = scope | {"p": world.simplex("p", self.theory.zero_shares)}
        if isinstance(obligation.claim, Node):
            return scope | scope["behaviour"].scope
        return scope | {"u": world.balanced("u ")} if "u" in obligation.reads else scope

    def bindings(self, obligation: Obligation) -> Iterator[Callable[[Scope], Scope]]:
        """For each pattern of the obligation's actions and ends of its payoffs, a function that binds its variables."""
        world, layout = self.world, self.world.layout
        actions, payoffs = obligation.actions.split(), obligation.payoffs.split()
        at_ends = obligation.at_ends or self.theory.rule.environments == "binary"
        ends: list = list(itertools.product((0, 1), repeat=len(payoffs))) if at_ends else [None]

        def bind(pattern: Pattern, chosen: tuple[int, ...] | None, scope: Scope) -> Scope:
            bound = {name: world.actions[place] for name, place in zip(actions, pattern, strict=True)}
            bound |= {name: world.real(f"{name} ", UNIT) for name in obligation.chances.split()}
            if chosen is not None:
                both = scope["behaviour"].low, scope["behaviour"].high  # a parameter may be called lo or hi
                return bound | {name: both[end] for name, end in zip(payoffs, chosen, strict=True)}
            return bound | {name: world.payoff(world.real(f"#{name}", world.ranges["#draw"])) for name in payoffs}

        exactly = not obligation.spare and not (layout.is_exact and layout.unrolled)
        for pattern in patterns(len(actions), layout.labels, layout.generics, exactly):
            for chosen in ends:
                yield lambda scope, pattern=pattern, chosen=chosen: bind(pattern, chosen, scope)  # type: ignore[misc]

    def run(self, obligation: Obligation, at_end: Callable[[bool | None, Scope], T]) -> Iterator[T]:
        """Calls `at_end` within each branch, with whether the claim held there (None: cannot tell) and its scope."""
        self.world.computes_labels |= not obligation.labels[1]
        for bind in self.bindings(obligation):

            def once(bind: Callable[[Scope], Scope] = bind) -> T:
                scope = self.scope(obligation)
                scope = scope | bind(scope) | {"shown": []}
                try:
                    held: bool | None = obligation.holds(scope, self.world)
                except Undefined:
                    held = False
                except Unsure as error:
                    held, scope["trouble"] = None, str(error)
                return at_end(held, scope)

            for start in self.starts:
                yield from (result for _, result in self.world.branches(start.copy(), once))

    def entries(self, name: str, size: int, model: Mapping[str, Value]) -> tuple[Value, ...]:
        """A vector at a model. The unnamed actions all take one value, which may or may not do."""
        world = self.world
        vector = (
            world.simplex(name, self.theory.zero_shares)
            if name == "p" and self.theory.samples
            else self.variables.get(name) or (lambda k: world.payoff(world.unit_mean(k)))
        )
        values = [world.value(vector(action), model) for action in world.actions]
        if (more := size - len(values)) <= 0:
            return tuple(values[:size])
        if name in world.rests:
            return (*values, *[world.value(world.rests[name] / more, model)] * more)
        witnesses = [atom for atom in world.ring.atoms if atom.name == name and f"v{atom.slot}" in model]
        witness = next((atom.term for atom in witnesses if str(atom.element)[0] == "w"), None)
        fallback = values[-1] if values else 1
        return (*values, *[fallback if witness is None else world.value(witness, model)] * more)

    def label(self, action: Value) -> int:
        return 1 + list(map(element_of, self.world.actions)).index(element_of(action))
