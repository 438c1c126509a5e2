"""The exact points that a solver's model suggests. They are guesses, and the core judges them.

A model speaks only of the actions that the search has named, and of sums over the rest. Say that it has n = 5, a share
of 1/2 for the one named action, and 1/2 for the sum of the others. The named action then becomes action 1, and the
others share their sum evenly: σ = (1/2, 1/8, 1/8, 1/8, 1/8).
"""

from __future__ import annotations

import contextlib
import itertools
from functools import partial

from symlearn.core import reals
from symlearn.core.claims import Table
from symlearn.core.point import Point, lottery, sure
from symlearn.core.reals import Number
from symlearn.kernel.reading import Meaning, Reading
from symlearn.kernel.statements import Language
from symlearn.kernel.terms import SIZE, Term, loop
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.true_functions import NO_POINT, with_true_functions
from symlearn.prover.sizes import allowed_sizes
from symlearn.prover.subject import Subject
from symlearn.search.lemmas.instances import at_model
from symlearn.search.lemmas.ruling_out import Open
from symlearn.search.names import action_variable, chance_variable, payoff_variable
from symlearn.search.solver.queries import Model


def from_the_model(subject: Subject, obligation: Obligation, dead_end: Open) -> list[Probe]:
    """The probes that the solver's model suggests, where a search could not rule out a case."""
    if dead_end.model is None:
        return []
    models = [dead_end.model]
    corrected = with_true_functions(dead_end.case, dead_end.model)
    if corrected is not None:
        models.append(corrected)
    found: list[Probe] = []
    for model in models:
        with contextlib.suppress(*NO_POINT):
            found += _ModelReader(subject, dead_end, model).probes(obligation)
    return found


class _ModelReader:
    """Reads a point off a model.

    The model knows of the named actions, and of *witnesses*: actions that the search took from the rest to show that
    some action has a property. Each of those gets a label from 1 to n, and the other labels are filled in.
    """

    def __init__(self, subject: Subject, dead_end: Open, model: Model) -> None:
        self.subject = subject
        self.case = dead_end.case
        self.chosen = dead_end.chosen
        self.model = model
        least = max(self._whole(SIZE), len(self.case.world.named))
        self.size = next(allowed_sizes(subject, least))
        self.actions = self._actions_by_label()

    def _actions_by_label(self) -> dict[int, Term]:
        """An action takes the label that the model gives it, or else the first that is left."""
        witnesses = [element for element, (among, _) in self.case.members.items() if among.op == "actions"]
        known = [*self.case.world.named, *witnesses]
        by_label: dict[int, Term] = {}
        for action in known:
            has_a_label = action.op not in ("variable", "witness") or action in self.model
            if has_a_label:
                by_label.setdefault(self._whole(action), action)
        for action in known:
            if action not in by_label.values() and len(by_label) < self.size:
                unused = next(label for label in itertools.count(1) if label not in by_label)
                by_label[unused] = action
        return by_label

    def value(self, term: Term) -> Number:
        return at_model(self.case, term, self.model)

    def _whole(self, term: Term) -> int:
        """The value rounded up, since the solver takes every unknown to be real."""
        return int(reals.approximate(self.value(term)).ceil())

    def vector(self, entry: Meaning) -> tuple[Number, ...]:
        """The value of a vector at each action from 1 to n. `entry` gives the kernel's term for one entry."""
        known = {label: self.value(entry(action).value) for label, action in self.actions.items()}
        other = self._at_other_actions(entry, known)
        return tuple(known.get(label, other) for label in range(1, self.size + 1))

    def _at_other_actions(self, entry: Meaning, known: dict[int, Number]) -> Number:
        """They share what is left of their sum, if the model gives that. If not, they are like the last known one."""
        world, others = self.case.world, self.size - len(known)
        k = action_variable("any")
        total = loop("sum", world.rest, k, entry(k).value)  # over the witnesses and the others
        is_given = total in world.eliminated or total in self.model
        if others <= 0 or not is_given:
            return next(reversed(known.values()), 1)
        at_witnesses = [known[label] for label, action in self.actions.items() if action not in world.named]
        return reals.quotient(self.value(total) - reals.total(at_witnesses), others)

    def probes(self, obligation: Obligation) -> list[Probe]:
        """One probe, or several if the payoffs lie at the ends of the range, as the model then has none."""
        language = self.subject.language
        low, high = self.value(language.bandit.low), self.value(language.bandit.high)
        point = self._point(obligation, language, low, high)
        labels = {action: label for label, action in self.actions.items()}
        bound = {name: self._label(labels, name) for name in obligation.actions.split()}
        bound |= {name: self.value(chance_variable(name)) for name in obligation.chances.split()}
        if obligation.at_ends or self.subject.environments.ends_only:
            return at_the_ends(obligation, Probe(point, bound), low, high)
        bound |= {name: self.value(payoff_variable(name)) for name in obligation.payoffs.split()}
        return [Probe(point, bound)]

    def _label(self, labels: dict[Term, int], letter: str) -> int:
        """The search chooses no action for a letter that its goal does not read, so any will do."""
        action = self.chosen.get(action_variable(letter))
        return 1 if action is None else labels[action]

    def _point(self, obligation: Obligation, language: Language, low: Number, high: Number) -> Point:
        """The parameters and the state; and the peers' shares and the bandit, if the obligation reads them."""
        subject = self.subject
        variables: dict[str, object] = {name: Table.arbitrary(0) for name in subject.functions}
        for name, per_action in subject.variables.items():
            meaning = language.first.today[name]
            variables[name] = self.vector(meaning) if per_action else self.value(meaning().value)
        for name in subject.observes.variables.keys() & obligation.reads:
            variables[name] = self.vector(partial(_entry, name))
        means = self.vector(language.bandit.pi) if "pi" in obligation.reads else ()
        is_binary = subject.environments.ends_only
        bandit = tuple(lottery(low, high, mean) if is_binary else sure(mean) for mean in means)
        return Point(self.size, variables, bandit)


def _entry(vector: str, action: Term) -> Reading:
    return Reading(Term("apply", (action,), vector))


def at_the_ends(obligation: Obligation, probe: Probe, low: Number, high: Number) -> list[Probe]:
    """The probe with each payoff at either end of the range, in every combination."""
    names = obligation.payoffs.split()
    choices = (dict(zip(names, ends, strict=True)) for ends in itertools.product((low, high), repeat=len(names)))
    return [probe.with_bound(payoffs) for payoffs in choices]
