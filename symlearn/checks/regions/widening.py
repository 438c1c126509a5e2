"""Widens what the checker found at one point to a set of values of the parameters.

A refutation has one value of each parameter, but it came from an obligation that failed. If that is necessary
for the property, then every value at which it fails is out. This file picks those obligations, and the questions to put
to `Failures` about each.
"""

import contextlib
from collections import Counter
from typing import Generic

from symlearn.checks.conditions import Condition
from symlearn.checks.properties import PROPERTIES
from symlearn.checks.regions.branches import V
from symlearn.checks.regions.checking import Check
from symlearn.checks.regions.failures import Failures
from symlearn.checks.regions.spaces import P
from symlearn.core.reals import Unsure
from symlearn.prover.hasty import TooHard
from symlearn.prover.ledger import Route
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import NOTHING_IN_SCOPE

MANY_ACTIONS = 4  # a failure that needs so many suggests that each larger n fails at further values
NARROW_LOOKS = 2  # at an obligation, each only where its actions are placed as in a probe; later ones are everywhere


class Widening(Generic[V, P]):
    """Each method is told which values are `wanted`. It stops once it has those, and may give others besides."""

    def __init__(self, failures: Failures[V, P]) -> None:
        self.rule, self.failures, self.nothing = failures.subject.rule, failures, failures.space.nothing
        # Obligations for which looking at all points of over two actions ruled out no more than one probe did.
        self.fruitless: set[Obligation] = set()
        self.looks: Counter[Obligation] = Counter()

    def ruled_out(self, check: Check, wanted: V) -> V:
        """Values that are out for the same reasons as the counterexample, which was found among the wanted ones.

        If the check has none, they are values at which some necessary condition fails with the fewest actions.
        """
        if not check.applies:
            return wanted
        out = self.nothing
        if check.is_refuted:
            for condition, probe in _failed_conditions(check):
                covers_every_size = not _for_one_size(condition, probe.point.size)
                for obligation in _as_formulas(condition, probe.point.size):
                    out |= self._failing_values(obligation, probe, wanted - out, covers_every_size)
        else:
            size = next(check.prover.sizes())
            with contextlib.suppress(Unsure):
                for condition in check.necessary_at_a_glance():
                    for obligation in _as_formulas(condition, size):
                        out |= self.failures.anywhere(obligation, size, wanted - out)
        return out & wanted if self._is_necessary_only_on_the_part() else out

    def _is_necessary_only_on_the_part(self) -> bool:
        """Whether a condition may be marked necessary because of a premise that was proved for this part alone.

        That happens where the premise is one that a rule with the property may lack:

            two rules               that their difference imitates (`imitation/improvement.py`)
            sure payoffs            that she imitates (the same), or has flows (`learning/properties.py`)
            a learner with peers    that she has flows (the same)

        Other arguments are chosen by proofs on the part too, as by `first_that_holds` and in `protocols.py`. But each
        of their conditions is marked as only sufficient, or is necessary whichever argument was chosen. It may rest
        on a premise that is itself necessary, such as validity, since a value at which that fails is out in any case.
        Nothing enforces this list, so a new argument of the first kind must be added to it.
        """
        model = self.rule.model
        is_of_two = len(self.failures.subject.rules) > 1
        return is_of_two or model.environments.riskless or (model.holds.mixes and model.observes.peers > 0)

    def surely_allowed(self, proof: Check, wanted: V) -> V:
        """Values at which some point meets all the assumptions. There the claim that no point does so fails."""
        setting = proof.prover.setting
        assert setting is not None  # nothing is proved without one
        found = self._failing_values(NOTHING_IN_SCOPE, Probe(setting, {}), wanted, covers_every_size=True)
        if wanted - found:
            with contextlib.suppress(Unsure):
                found |= self.failures.allowed_beside(setting, wanted - found)
        return found

    def _failing_values(self, obligation: Obligation, probe: Probe, wanted: V, covers_every_size: bool) -> V:
        """Values at which an obligation certainly fails, by three questions, of which the cheapest comes first."""
        found, size = self.nothing, probe.point.size
        may_look_at_large_n = covers_every_size and size >= MANY_ACTIONS and not self.rule.actions
        self.looks[obligation] += 1
        like = probe if self.looks[obligation] <= NARROW_LOOKS else None
        with contextlib.suppress(Unsure):  # what has been found by then still stands
            if wanted:
                found |= self.failures.at_probe(obligation, probe, wanted)
            if wanted - found and obligation not in self.fruitless:
                at_this_size = self.failures.anywhere(obligation, size, wanted - found, like)
                news = (at_this_size & wanted) - found
                if size > 2 and not news and like is None:
                    self.fruitless.add(obligation)
                found |= at_this_size
            # Where each n rules out a little more, no one of them is enough.
            if wanted - found and may_look_at_large_n:
                found |= self.failures.anywhere(obligation, None, wanted - found, like)
        return found


def _failed_conditions(refutation: Check) -> list[tuple[Condition, Probe]]:
    """The necessary conditions that the prover finds to fail, each with the probe at which it does."""
    prover, claim = refutation.prover, refutation.claim
    failed: list[tuple[Condition, Probe]] = []
    with contextlib.suppress(TooHard):  # to choose an argument may itself take proofs
        for condition in refutation.necessary("valid" if refutation.is_invalid else claim):
            settled = prover.settled.get(condition.obligation)
            if settled and settled.probe:
                failed.append((condition, settled.probe))
        if refutation.is_invalid and claim != "valid" and any(probe.point.size > 2 for _, probe in failed):
            # The edge of validity may move with n, and need not be found where the property fails in any case.
            looks = ((condition, prover.look(condition.obligation)) for condition in refutation.necessary_at_a_glance())
            failed = [*((condition, probe) for condition, probe in looks if probe), *failed]
    if not failed and prover.counterexamples and claim in PROPERTIES:  # only a sufficient condition failed
        return [(condition, Probe(prover.counterexamples[-1], {})) for condition in PROPERTIES[claim].definition]
    return failed


def _as_formulas(condition: Condition, size: int) -> list[Obligation]:
    """The condition as obligations that are formulas, since one that is a function has no branches to look at.

    A function is replaced by its `equivalents` for just this n or, failing those, by those for every n. Its other
    routes only imply it, so their failure would rule nothing out.
    """
    if condition.obligation.tree is not None:
        return [condition.obligation]
    for_every_size = [route for route in condition.equivalents if not callable(route)]
    return _for_one_size(condition, size) or _obligations_in(for_every_size)


def _for_one_size(condition: Condition, size: int) -> list[Obligation]:
    """Of a condition that is a function, the formulas that mean it for just this n, if there are any."""
    if condition.obligation.tree is not None:
        return []
    return _obligations_in([route(size) for route in condition.equivalents if callable(route)])


def _obligations_in(routes: list[Route]) -> list[Obligation]:
    return [part for route in routes for part in route if isinstance(part, Obligation)]
