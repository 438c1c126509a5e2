"""The exact points that a solver's model suggests. They are guesses, and the core judges them."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from functools import partial

from symlearn.core import reals
from symlearn.core.claims import Table
from symlearn.core.point import Point, lottery, sure
from symlearn.core.reals import Number, Unsure
from symlearn.kernel.reading import Meaning, Reading
from symlearn.kernel.statements import Language
from symlearn.kernel.terms import SIZE, Term, loop
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import Sampler
from symlearn.prover.subject import Subject
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.polynomials import RingFull
from symlearn.search.lemmas.instances import at_model
from symlearn.search.lemmas.ruling_out import Open
from symlearn.search.names import action_variable, chance_variable, payoff_variable
from symlearn.search.proofs import Impossible
from symlearn.search.solver.queries import Model

Sizes = Callable[[int], Iterator[int]]
NO_POINT = (KeyError, ZeroDivisionError, Unsure, Split, Stuck, Impossible, RingFull, StopIteration)


def probes(subject: Subject, obligation: Obligation, dead_end: Open, sizes: Sizes) -> list[Probe]:
    """The points that the solver's model suggests, where a search could not rule out a case."""
    found: list[Probe] = []
    if dead_end.model is not None:
        for model in (dead_end.model, *_inverted(dead_end.case, dead_end.model)):
            with contextlib.suppress(*NO_POINT):
                found += _ModelReader(subject, dead_end, model, sizes).probes(obligation)
    return found


class _ModelReader:
    """Reads a point off a model. `places` says which of the search's actions is which of 1 to n."""

    def __init__(self, subject: Subject, dead_end: Open, model: Model, sizes: Sizes) -> None:
        self.subject, self.case, self.model, self.chosen = subject, dead_end.case, model, dead_end.chosen
        self.size = next(sizes(max(self._whole(SIZE), len(self.case.world.named))))
        self.places = self._placed_actions()

    def _placed_actions(self) -> dict[int, Term]:
        """The named actions and the witnesses, by their labels."""
        members = [element for element, (among, _) in self.case.members.items() if among.op == "actions"]
        known = [*self.case.world.named, *members]
        places: dict[int, Term] = {}
        for action in known:
            has_a_label = action.op not in ("variable", "witness") or action in self.model
            if has_a_label:
                places.setdefault(self._whole(action), action)
        for action in known:  # an action whose label the model does not use takes the first that is left
            if action not in places.values() and len(places) < self.size:
                unused = next(label for label in itertools.count(1) if label not in places)
                places[unused] = action
        return places

    def value(self, term: Term) -> Number:
        return at_model(self.case, term, self.model)

    def _whole(self, term: Term) -> int:
        return int(reals.approximate(self.value(term)).ceil())

    def vector(self, entry: Meaning) -> tuple[Number, ...]:
        """A value for each action. Those with no place share what is left of their sum, if the model gives that."""
        known = {label: self.value(entry(action).value) for label, action in self.places.items()}
        world, unplaced = self.case.world, self.size - len(known)
        k = action_variable("any")
        total = loop("sum", world.rest, k, entry(k).value)  # over the witnesses and the actions with no place
        if unplaced > 0 and (total in world.eliminated or total in self.model):
            witnesses = [known[label] for label, action in self.places.items() if action not in world.named]
            other = reals.quotient(self.value(total) - reals.total(witnesses), unplaced)
        else:
            other = next(reversed(known.values()), 1)  # they are like the last that has a place
        return tuple(known.get(label, other) for label in range(1, self.size + 1))

    def probes(self, obligation: Obligation) -> list[Probe]:
        language = self.subject.language
        low, high = self.value(language.bandit.low), self.value(language.bandit.high)
        point = self._point(obligation, language, low, high)
        labels = {action: label for label, action in self.places.items()}
        bound = {name: labels[self.chosen[action_variable(name)]] for name in obligation.actions.split()}
        bound |= {name: self.value(chance_variable(name)) for name in obligation.chances.split()}
        if obligation.at_ends or self.subject.environments.ends_only:
            return _at_ends(obligation, Probe(point, bound), low, high)
        bound |= {name: self.value(payoff_variable(name)) for name in obligation.payoffs.split()}
        return [Probe(point, bound)]

    def _point(self, obligation: Obligation, language: Language, low: Number, high: Number) -> Point:
        """The parameters and the state; and the peers' shares and the bandit, if the obligation reads them."""
        subject = self.subject
        variables: dict[str, object] = {name: Table.arbitrary(0) for name in subject.functions}
        for name, each in subject.variables.items():
            meaning = language.first.today[name]
            variables[name] = self.vector(meaning) if each else self.value(meaning().value)
        for name in subject.observes.variables.keys() & obligation.reads:
            variables[name] = self.vector(partial(_entry, name))
        means = self.vector(language.bandit.pi) if "pi" in obligation.reads else ()
        is_binary = subject.environments.ends_only
        bandit = tuple(lottery(low, high, mean) if is_binary else sure(mean) for mean in means)
        return Point(self.size, variables, bandit)


def _entry(vector: str, action: Term) -> Reading:
    return Reading(Term("apply", (action,), vector))


def _at_ends(obligation: Obligation, probe: Probe, low: Number, high: Number) -> list[Probe]:
    """The probe with each payoff at either end of the range, in every combination."""
    names = obligation.payoffs.split()
    choices = (dict(zip(names, ends, strict=True)) for ends in itertools.product((low, high), repeat=len(names)))
    return [probe.with_bound(payoffs) for payoffs in choices]


def in_the_pattern(sampler: Sampler, obligation: Obligation, dead_end: Open, size: int) -> Probe | None:
    """A plain point, at which the obligation's actions coincide as they do where the search ended."""
    named, actions = dead_end.case.world.named, obligation.actions.split()
    chosen = [dead_end.chosen.get(action_variable(name)) for name in actions]
    if None in chosen or size < len(named) or obligation.chances or obligation.reads & {"pi", "p"}:
        return None
    if (point := sampler.first_setting(size)) is None or (prepared := sampler.scope(point)) is None:
        return None
    bound: dict[str, Number] = {name: named.index(action) + 1 for name, action in zip(actions, chosen, strict=True)}
    # A rule moves most where the last payoff seen is high, and any earlier one, which is the agent's own, is low.
    payoffs = obligation.payoffs.split()
    for place, name in enumerate(payoffs):
        bound[name] = prepared.low if place == 0 and len(payoffs) > 1 else prepared.high
    return Probe(point, bound)


def probes_at(sampler: Sampler, obligation: Obligation, point: Point, labels: tuple[int, ...]) -> list[Probe]:
    """The probes at a point with these actions, for an obligation that has no other unknown."""
    actions, prepared = obligation.actions.split(), sampler.scope(point)
    if prepared is None or len(labels) < len(actions) or obligation.chances or "pi" in obligation.reads:
        return []
    return _at_ends(obligation, Probe(point, dict(zip(actions, labels, strict=False))), prepared.low, prepared.high)


def _inverted(case: Case, model: Model) -> list[Model]:
    """The model with its unknowns moved to where exp and log really take the values that it gave them.

    That is what a failure at log(3/2) alone needs.
    """
    moved: dict[Term, Number] = {}

    def move(atom: Term, value: Number) -> None:
        """Gives an atom this value, by solving for the one unknown inside it."""
        if atom.op not in ("exp", "log"):
            moved[atom] = value
            return
        function, inverse = (reals.exp, reals.log) if atom.op == "exp" else (reals.log, reals.exp)
        top, bottom = case.value(atom.args[0]).ratio
        if not bottom.is_one():
            return
        if top.is_constant():  # the atom is a constant, and unknowns that equal it must follow
            tied = (other for other in model if other.op in ("apply", "variable") and model[other] == value)
            moved.update(dict.fromkeys(tied, function(top.leading_coefficient())))
            return
        poly = case.ring.poly(top)
        if poly.linear and len(poly.atoms) == 1:  # the argument is rest + slope × inner
            (inner,) = poly.atoms
            rest, slope = (part.leading_coefficient() for part in case.ring.coefficients(top, inner))
            move(inner, (inverse(value) - rest) * (1 / slope))

    logarithms = [atom for atom in model if atom.op == "log"]
    exponentials = [atom for atom in model if atom.op == "exp"]
    for atom in (*logarithms, *exponentials):
        with contextlib.suppress(*NO_POINT):
            move(atom, model[atom])
    return [{**model, **moved}] if moved else []
