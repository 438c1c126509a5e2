"""The symbolic domain: a few named actions, perhaps any number of unnamed ones, and unknown reals.

Every comparison is decided, by algebra, by the solver, or by taking one side now and the other later. So a
formula runs here just as it does on exact numbers, once for each branch.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from flint import fmpq

from symlearn.core import reals
from symlearn.core.deciding import NEGATIVE, NOT_NEGATIVE, POSITIVE, ZERO, Deciding, is_rational
from symlearn.language.interpreter import NoSuchAction, Undefined, Value, Vector
from symlearn.language.syntax import SIGNS, Node
from symlearn.prover import feasible, loops, transcendental
from symlearn.prover.facts import Facts, Impossible, Knowledge, raised, sign_of, times
from symlearn.prover.layouts import Layout
from symlearn.prover.terms import (
    ANY,
    Action,
    Clause,
    Element,
    Guard,
    Literal,
    Poly,
    Range,
    Ring,
    Signs,
    Term,
    element_of,
)

T = TypeVar("T")
NOT_ZERO = SIGNS["!="]
UNIT, INSIDE_UNIT = Range(fmpq(0), fmpq(1)), Range(fmpq(0), fmpq(1), True, True)


class OutOfTime(Exception):
    pass


class Comparison(NamedTuple):
    value: Value
    signs: Signs  # those that the value was found to have


class World(Deciding):
    def __init__(self, layout: Layout, capacity: int, answers: dict[str, bool | None]) -> None:
        self.layout, self.ring, self.answers = layout, Ring(capacity), answers
        self.knowledge = Knowledge(self.ring)
        generics = [Action(self.ring, f"a{k + 1}", layout.labels + 1) for k in range(layout.generics)]
        self.actions: list[Value] = [*range(1, layout.labels + 1), *generics]
        self.size: Value = layout.least
        if layout.least != layout.most:
            self.size = self.real("#n", Range(fmpq(layout.least), layout.most and fmpq(layout.most)))
        self.unnamed = self.size - layout.named
        self.memo: dict[Any, Any] = {}
        self.lemmas: dict[Any, list[Clause]] = {}
        self.instances: dict[tuple[Literal, str], Guard] = {}
        self.totals: dict[str, Term] = {}  # the sums over the unnamed actions that are known
        self.rests: dict[str, Term] = {}  # those of them that are shares of a simplex
        self.ranges: dict[str, Range] = {}
        self.pending: list[list[Facts]] = []
        self.compared: dict[str, dict[str, Action]] = {}
        self.drawing: list[int] = []  # the depths of the running loops that are over payoffs
        self.refinements: list[Clause] = []
        self.comparisons: list[list[Comparison]] = []  # one list for each running loop
        self.watcher: Callable[[World, bool], None] | None = None  # told of each loop's branch and each impossible one
        self.ends: tuple[Value, Value] = (0, 1)
        self.assuming = False  # most sides of an assumption are dropped at once, so the solver is not asked about them
        self.computes_labels = False  # if the formulas do, any subscript may be out of range
        self.bounded, self.rescales = True, False  # how a payoff is made from an atom
        self.deadline, self.splits_left, self.solver_calls = math.inf, math.inf, 0

    # Variables

    def real(self, name: str, bounds: Range = Range()) -> Term:  # noqa: B008
        return self.ring.atom("real", name, bounds=bounds).term

    def entry(self, name: str, element: Element) -> Term:
        if (distinct := self.layout.distinct) is not None and str(element)[0] == "a":
            element = f"a{min(int(str(element)[1:]), distinct + 1 - self.layout.labels)}"
        return self.ring.atom("entry", name, element, bounds=self.ranges.get(name, Range())).term

    def vector(self, name: str) -> Vector:
        return lambda action: self.entry(name, element_of(action))

    def simplex(self, name: str, with_zeros: bool = False) -> Vector:
        """Shares that sum to 1, positive unless `with_zeros`: the last of them is what the others leave."""
        self.ranges[name] = UNIT if with_zeros else INSIDE_UNIT
        vector, rest = self._with_total(name, 1)
        self.lemma(rest, NOT_NEGATIVE if with_zeros else POSITIVE)
        self.rests |= {} if self.layout.is_exact else {name: rest}
        return vector

    def balanced(self, name: str) -> Vector:
        """Any reals that sum to 0."""
        return self._with_total(name, 0)[0]

    def _with_total(self, name: str, total: int) -> tuple[Vector, Term]:
        layout = self.layout
        free = layout.named - layout.is_exact if layout.distinct is None else layout.distinct
        shares = {element_of(action): self.entry(name, element_of(action)) for action in self.actions[:free]}
        rest = self.ring.term(total) - sum(shares.values())
        if not layout.is_exact:
            self.totals[name] = rest
            return self.vector(name), rest
        last = rest * fmpq(1, layout.named - free) if layout.named - free > 1 else rest
        return (lambda action: shares.get(element_of(action), last)), rest

    def set_payoff_range(self, low: Value, high: Value, constant: bool) -> None:
        """Unless the range is `constant`, it may be another on the next branch, while atoms keep their bounds."""
        self.ends = low, high = self.plain(low), self.plain(high)
        self.bounded = constant and is_rational(low) and is_rational(high)
        self.rescales = self.layout.rescaled and not self.bounded
        bounds = Range(fmpq(low), fmpq(high)) if self.bounded else UNIT if self.rescales else Range()
        self.ranges |= dict.fromkeys(("#draw", "#mean"), bounds)

    def payoff(self, variable: Term) -> Value:
        """A payoff anywhere in the range, from an atom that has the range's bounds."""
        low, high = self.ends
        if self.bounded or self.rescales:
            return low + (high - low) * variable if self.rescales else variable
        self.lemma(variable - low, NOT_NEGATIVE)
        self.lemma(high - variable, NOT_NEGATIVE)
        return variable

    def unit_mean(self, action: Value) -> Term:
        return self.entry("#mean", element_of(action))

    def draw(self, key: str) -> Value:
        return self.payoff(self.entry("#draw", key))

    def generic(self, key: str) -> Action:
        """The variable of the loop that has just begun, with what is known of every unnamed action."""
        for literal in self.knowledge.frames[0].universals:
            for poly, signs in self.instance(literal, key):
                self.knowledge.lemma(poly, signs)
        return Action(self.ring, key, self.layout.labels + 1)

    def instance(self, universal: Literal, key: str) -> Guard:
        if (universal, key) not in self.instances:
            self.instances[universal, key] = self.ring.rename_guard((universal,), "o1", key) or ()
        return self.instances[universal, key]

    def universal(self, literal: Literal | bool) -> None:
        if not isinstance(literal, bool):
            self.knowledge.frames[0].universals[literal] = None

    def lemma(self, value: Value, signs: Signs) -> None:
        """Records the signs that a value has by what it stands for."""
        if signs == ANY or is_rational(value) or value.constant is not None:
            return
        known, rest = self._factored(value)
        if rest and known != ZERO:
            raw = math.prod((factor.raw ** (2 - power % 2) for factor, power, _ in rest), start=self.ring.one)
            poly = self.ring.poly(raw)
            # The sign of a factor that was left out must not be a fact about a loop that the lemma would outlive.
            if all(atom.depends <= poly.depends for atom in value.atoms):
                self.knowledge.lemma(poly, times(known, signs))

    # Branching

    def check_time(self) -> None:
        if time.monotonic() > self.deadline or self.splits_left < 0:
            raise OutOfTime

    def branches(self, start: Facts, run: Callable[[], T]) -> Iterator[tuple[Facts, T]]:
        """Runs a function once for each branch, with `start` on top of the stack of facts."""
        pending = [start]
        while pending:
            self.knowledge.push(facts := pending.pop())
            self.pending.append(pending)
            self.comparisons.append([])
            depth = len(self.pending)
            try:
                self.check_time()
                if facts.taking:
                    self.knowledge.decide(*facts.taking.pop())
                result = run()
                if self.watcher and depth > 1:
                    self.watcher(self, False)
            except Impossible:
                if self.watcher:
                    self.watcher(self, True)
                continue
            finally:
                del self.knowledge.frames[-1], self.pending[-1], self.comparisons[-1]
                self.knowledge.searched = set()
            yield facts, result

    def _factored(self, term: Term) -> tuple[Signs, list[tuple[Poly, int, Signs]]]:
        """The sign of the factors whose sign is known, and the other factors with their powers and possible signs."""
        constant, above = self.ring.factors(term.top)
        known, rest = sign_of(constant), []
        for factors, allowed in ((above, ANY), (self.ring.factors(term.bottom)[1], NOT_ZERO)):
            for factor, power in factors:
                signs = self.knowledge.signs(factor) & allowed or ANY
                if len(raised(signs, power)) == 1:
                    known = times(known, raised(signs, power))
                else:
                    rest.append((factor, power, signs))
        return known, rest

    def holds(self, value: Value, signs: Signs, tie: bool = False) -> bool:
        """With `tie`, the answer False means only that the value is zero or has another sign."""
        if is_rational(value):
            answer = (value > 0) - (value < 0) in signs
        else:
            answer = self._decide(self.term(value), signs, tie)
        if self.watcher:
            self.comparisons[-1].append(Comparison(value, signs if answer else ANY - signs | (ZERO if tie else set())))
        return answer

    def _decide(self, term: Term, signs: Signs, tie: bool) -> bool:
        while True:
            self.check_time()
            possible, rest = self._factored(term)
            known = possible
            for _, power, own in rest:
                possible = times(possible, raised(own, power))
            if possible <= signs or possible.isdisjoint(signs - ZERO if tie else signs):
                return possible <= signs
            rest.sort(key=lambda part: (part[0].level, len(part[0].raw)))
            factor, power, own = next((part for part in rest if 0 in part[2] or signs not in (ZERO, NOT_ZERO)), rest[0])
            if len(rest) == 1:
                side = frozenset(s for s in own if times(known, raised(frozenset({s}), power)) <= signs)
            elif signs in (ZERO, NOT_ZERO) or power % 2 == 0 or not own >= {-1, 1}:
                side = own - ZERO
            else:
                side = own & POSITIVE
            self._split(factor, side, own - side)

    def _split(self, poly: Poly, first: Signs, second: Signs) -> None:
        first, second = (second, first) if first == ZERO else (first, second)
        if not self._settled_by_solver(poly, first, second):
            if poly.level:  # in a loop the two sides are complements, so that what is summed over them adds up
                first, second = (NOT_ZERO, ZERO) if second == ZERO else (first, ANY - first)
            other = self.knowledge.frames[poly.level].copy()
            self.splits_left -= 1
            other.taking.append((poly, second))
            self.pending[poly.level].append(other)
            self.knowledge.decide(poly, first)

    def _settled_by_solver(self, poly: Poly, first: Signs, second: Signs) -> bool:
        self.check_time()
        if self.assuming and not poly.level:
            return False
        if poly.linear and all(atom.kind in ("real", "entry") for atom in poly.atoms):
            mentioned = set().union(*(other.atoms for other, _ in self.knowledge.literals() if len(other.atoms) > 1))
            if any(atom.name not in self.rests for atom in poly.atoms - mentioned):
                return False
        for kept, dropped in ((first, second), (second, first)):
            if feasible.ruled_out(self, (poly, dropped)):
                self.knowledge.narrow(poly, kept)
                self.knowledge.frames[poly.level].solved.add(poly)
                self.solver_calls += 1
                return True
        return False

    def generic_signs(self, term: Term) -> Signs:
        """The signs that a term may have on this branch, found without branching further."""
        if self.layout.thorough:
            for factor, _, own in self._factored(term)[1]:
                for sign in own:
                    if len(own := self.knowledge.signs(factor)) > 1 and sign in own:
                        self._settled_by_solver(factor, own - {sign}, frozenset({sign}))
        signs = self.knowledge.term_signs(term)
        if self.watcher and signs != ANY and term.bottom.is_one():
            self.comparisons[-1].append(Comparison(term, signs))
        return signs

    def leans_up(self, value: Value) -> bool:
        return self.holds(value, NOT_NEGATIVE, tie=True)

    # The domain

    def plain(self, value: Value) -> Value:
        return value.constant if type(value) is Term and value.constant is not None else value

    def term(self, value: Value) -> Term:
        """A value of the current branch in its simplest form."""
        return transcendental.without_powers_of_roots(self.ring.term(value))

    def function(self, name: str, *args: Value) -> Value:
        if not self.layout.folded or name not in ("abs", "max", "min"):
            return super().function(name, *args)
        value, way = args[0], 1 if name == "max" else -1
        for other in args[1:]:
            value = (value + other + way * self._magnitude(value - other)) * fmpq(1, 2)
        return self._magnitude(value) if name == "abs" else value

    def _magnitude(self, value: Value) -> Value:
        """|value|, with an atom for each factor whose sign is not known."""
        term = self.term(value)
        known, rest = self._factored(term)
        result = term * min(known)
        for factor, power, signs in rest:
            if power % 2 and signs >= {-1, 1}:
                whole = self.ring.whole(factor.raw)
                size = transcendental.magnitude(self, whole)
                result = result / whole * size if divmod(term.top, factor.raw)[1].is_zero() else result * whole / size
            elif power % 2 and -1 in signs:
                result = -result
        return self.ring.whole(result.top) / self.ring.whole(result.bottom)

    def power(self, base: Value, exponent: Value) -> Value:
        value = super().power(base, exponent)
        return self.term(value) if type(value) is Term else value

    def quotient(self, top: Value, bottom: Value) -> Value:
        return reals.quotient(top, bottom) if is_rational(bottom) else self.ring.term(top) / bottom

    def exp(self, value: Value) -> Value:
        return transcendental.exp(self, self.ring.term(value))

    def log(self, value: Value) -> Value:
        return transcendental.log(self, self.ring.term(value))

    def radical(self, value: Value, degree: int) -> Value:
        return transcendental.radical(self, self.ring.term(value), degree)

    def root(self, polynomial: Node, rank: int) -> Value:
        return transcendental.root(self, polynomial, rank)

    def compare(self, relation: str, left: Value, right: Value) -> bool:
        if type(left) is not Action and type(right) is not Action:
            return super().compare(relation, left, right)
        if type(left) is Action and type(right) is Action and (left.key == right.key or relation in ("==", "!=")):
            if left.key != right.key and left.key[0] == right.key[0] == "k":
                outer, inner = sorted((left, right), key=lambda action: int(action.key[1:]))
                self.compared[inner.key][outer.key] = outer
            return (0 in SIGNS[relation]) == (left.key == right.key)
        for action, other, way in ((left, right, POSITIVE), (right, left, NEGATIVE)):
            if type(action) is Action and is_rational(other) and other < action.first:
                return way <= SIGNS[relation]
        return self.holds(left - right, SIGNS[relation])

    def action(self, value: Value) -> Value:
        if type(value) is Action or (type(value) is int and 1 <= value <= self.layout.labels):
            return value
        for action in self.actions:
            if self.compare("==", value, action):
                return action
        unsure = reals.Unsure("an action is picked by arithmetic on labels")
        if self.layout.is_exact or self.compare("<", value, 1) or self.compare(">", value, self.size):
            # Whether a literal is ever reached is left to the core: this branch may be one that cannot occur.
            raise NoSuchAction("it asks for an action that does not exist", unsure)
        raise unsure

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        if kind in ("all", "any"):
            test = body if kind == "any" else lambda k: not body(k)
            in_order = self.computes_labels or getattr(body, "may_be_undefined", False)
            found = (self._any_in_order if in_order else self._any)(test, condition)
            return found == (kind == "any")
        if kind == "min":
            return -self.loop("max", lambda k: -body(k), condition)
        named, exact = (body(k) for k in self.actions if condition is None or condition(k)), self.layout.is_exact
        if kind == "sum":
            return sum(named) if exact else sum(named) + loops.total(self, body, condition)
        if not (values := [*named, *([] if exact else loops.largest(self, body, condition))]):
            raise Undefined("it takes the maximum or minimum of nothing")
        return self.function("max", *values)

    def _any(self, test: Vector, condition: Vector | None) -> bool:
        named = any(test(k) for k in self.actions if condition is None or condition(k))
        return named or (not self.layout.is_exact and loops.exists(self, test, condition))

    def _any_in_order(self, test: Vector, condition: Vector | None) -> bool:
        """`any` stops at the first true term, and the order of the actions that have no label is not known."""

        def outcome(k: Value) -> bool | None:
            try:
                return bool((condition is None or condition(k)) and test(k))
            except Undefined:
                if isinstance(k, int):
                    raise
                return None

        if any(map(outcome, self.actions[: self.layout.labels])):
            return True
        found, undefined = self._any(lambda k: outcome(k) is True, None), self._any(lambda k: outcome(k) is None, None)
        if undefined:
            raise (
                reals.Unsure("`all` or `any` may or may not reach an undefined term")
                if found
                else Undefined("a term is undefined")
            )
        return found

    def mean(self, body: Vector, action: Value) -> Value:
        return loops.mean(self, body, action)

    def value(self, value: Value, model: Mapping[str, reals.Number]) -> reals.Number:
        """A term at a solver's model. An atom that the model leaves out may be anything in its range."""

        def at(raw: Any) -> reals.Number:
            monomials = [] if raw.is_zero() else self.ring.poly(raw).monomials
            return raw.leading_coefficient() * reals.total(
                math.prod((of(atom) for atom, power in powers for _ in range(power)), start=c)
                for c, powers in monomials
            )

        def of(atom: Any) -> reals.Number:
            return model.get(f"v{atom.slot}", atom.range.low if atom.is_whole else reals.between(*atom.range[:2]))

        term = self.ring.term(value)
        return reals.simplest(reals.quotient(at(term.top), at(term.bottom)))
