"""Settles an obligation: for every n at once if it can, otherwise for as many n as it can, or finds where it fails.

Proofs and points take turns, the cheapest first:

1. A few points, if the obligation has no search of its own that would lead to a failure.
2. One proof in general, directly or by a route (`ways`). Most obligations end here.
3. More points, at the first few sizes.
4. If the rule fixes n, a proof that names every action. If not, the sizes in parts (`size_by_size`).

Any step may find a *probe*, an exact point, at which the obligation is false. It then raises `Fails`, which ends the
work. The Booleans that the steps return only steer the work: what has been proved is always read from the ledger.

`plans` explains labels, named actions, efforts and the two kinds of proof, and `attempts` explains patience.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import cached_property

from symlearn.core.point import Point
from symlearn.errors import InputError
from symlearn.prover.attempts import FIRST_TRIES, MORE_TRIES, Attempts, Fails
from symlearn.prover.ledger import Routes, Steps
from symlearn.prover.obligation import Obligation
from symlearn.prover.plans import BRIEF, FEW_ACTIONS, FULL, MAX_UNROLLED, SMALL_SIZES, Effort, Task
from symlearn.prover.points import crowds
from symlearn.prover.points.probes import Probe
from symlearn.prover.settled import Settled
from symlearn.prover.size_by_size import SizeBySize
from symlearn.prover.sizes import claimed_sizes
from symlearn.prover.subject import Subject
from symlearn.prover.ways import Ways, has_direct_proof_in_general, parts_of
from symlearn.records.steps import Detail, Sizes, Step

MAX_PATIENCE = 4**6
LARGEST_LOOKED_AT = 50  # actions
LONGEST_QUOTED = 200  # characters of the assumptions, in a message
# This is proved just if no point satisfies the assumptions, and any point at which it fails does satisfy them.
NOTHING_IN_SCOPE = Obligation("the assumptions cannot hold", "False")


class Contradiction(InputError):
    """No point satisfies the assumptions."""


class Prover(Attempts):
    """Settles obligations about one subject, and remembers what it has found."""

    only_proofs_matter = False  # if so, the checks spend nothing on a counterexample once a proof is out of reach

    def __init__(self, subject: Subject, patience: float, detail: Detail = Detail.STEPS) -> None:
        super().__init__(subject, patience, detail)
        self.settled: dict[Obligation, Settled] = {}
        self.looked_at: set[Obligation] = set()
        self.counterexamples: list[Point] = []  # those that the checks have had replayed, kept for their reuse

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        """Proves the obligation, itself or by one of the routes, or finds a point at which it fails."""
        if obligation not in self.settled:
            self.settled[obligation] = self._settled_by(self._search, obligation, routes)
        return self.settled[obligation]

    def glance(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        """Settles it with little work, if at all. This is for an obligation that matters only if it fails."""
        found = self.settled.get(obligation) or self._settled_by(self._search_briefly, obligation, routes)
        if found.is_final:
            self.settled[obligation] = found
        return found

    def look(self, obligation: Obligation) -> Probe | None:
        """A point at which the obligation fails, if one is known or a few tries find one. No proof is sought.

        A look only spares the search for a proof. Among very many actions it would cost more, and is not made.
        """
        is_cheap = claimed_sizes(self.subject).least <= LARGEST_LOOKED_AT
        if is_cheap and obligation not in self.settled and obligation not in self.looked_at:
            self.looked_at.add(obligation)
            if probe := self.sample(obligation, size_count=2, tries=2 * FIRST_TRIES):
                self.settled[obligation] = Settled(probe=self.sampler.tidied(obligation, probe))
        return self.settled.get(obligation, Settled()).probe

    def prove(self, *route: Obligation | Step) -> Steps | None:
        """The steps of a proof of every part, or None. It seeks no counterexample beyond a first look."""
        if any(self.sample(part, size_count=1, tries=FIRST_TRIES // 2) for part in parts_of(route)):
            return None
        steps: list[Step] = []
        for part in route:
            found = (part,) if isinstance(part, Step) else self._proof_of(part)
            if found is None:
                return None
            steps += found
        return tuple(steps)

    def try_harder(self) -> bool:
        """Prepares to go over what is open with more patience, unless that can make no difference."""
        if not self.starved or self.patience >= MAX_PATIENCE:
            return False
        self.patience *= 4
        self.starved = False
        self.settled = {obligation: found for obligation, found in self.settled.items() if found.is_final}
        if self.setting is None:
            del self.setting  # so that it is sought again
        return True

    @cached_property
    def setting(self) -> Point | None:
        """A size, parameters and a state that the assumptions allow, without which every claim might hold vacuously.

        It is None if none is found. Raises `Contradiction` if it is proved that there is none.
        """
        for size in itertools.islice(self.sizes(), SMALL_SIZES):
            point = self.sampler.first_setting(size) or self._setting_from_the_solver(size)
            if point is not None:
                return point
        found = self.settle(NOTHING_IN_SCOPE)
        if found.proved:
            raise _contradiction(self.subject)
        return self._kept_as_setting(found.probe) if found.probe else None

    def _setting_from_the_solver(self, size: int) -> Point | None:
        """Tries to prove that nothing is in scope at this size, in the hope of a failure."""
        try:
            Task(self, NOTHING_IN_SCOPE, Sizes.only(size), target=NOTHING_IN_SCOPE).prove_unrolled()
        except Fails as failure:
            return self._kept_as_setting(self.sampler.tidied(NOTHING_IN_SCOPE, failure.probe))
        return None

    def _kept_as_setting(self, probe: Probe) -> Point:
        self.sampler.admit(probe.point)
        return probe.point

    def _proof_of(self, obligation: Obligation) -> Steps | None:
        """Tries a direct proof in general, and then an unrolled one if that is cheap."""
        fixed = self.subject.rule.actions
        task = Task(self, obligation, claimed_sizes(self.subject))
        is_proved = task.prove_in_general(self.settled.get(obligation))
        if not is_proved and fixed and fixed <= FEW_ACTIONS:
            task.prove_unrolled()
        return self.ledger.steps(obligation)

    def _settled_by(self, search: Callable[[Ways], Settled], obligation: Obligation, routes: Routes) -> Settled:
        """Runs a search, and catches the failure that may end it."""
        self.obstacle = ""
        try:
            return search(Ways(self, obligation, routes, self.settled))
        except Fails as failure:
            return Settled(probe=self.sampler.tidied(obligation, failure.probe))

    def _search_briefly(self, ways: Ways) -> Settled:
        if not ways.prove_in_general(claimed_sizes(self.subject), BRIEF):
            self.refute_by_sample(ways.obligation, size_count=SMALL_SIZES, tries=MORE_TRIES)
        return ways.outcome()

    def _search(self, ways: Ways) -> Settled:
        """Takes the four steps that the module's docstring lists."""
        obligation, every_size = ways.obligation, claimed_sizes(self.subject)
        if self._needs_points_first(obligation):
            self.refute_by_sample(obligation, size_count=2, tries=FIRST_TRIES)
            if probe := crowds.failure(self.sampler, obligation):
                raise Fails(probe)

        effort = self._first_effort(obligation)
        if effort is not None and ways.prove_in_general(every_size, effort):
            return ways.outcome()

        has_something_to_vary = self.subject.variables or obligation.variables
        if has_something_to_vary:
            self.refute_by_sample(obligation, size_count=SMALL_SIZES, tries=MORE_TRIES)

        fixed = self.subject.rule.actions
        if not fixed:
            return SizeBySize(ways).settle()
        if not ways.prove_unrolled(fixed):
            ways.prove_in_general(every_size, FULL)  # the first try may have been brief, or left out
        return ways.outcome()

    def _needs_points_first(self, obligation: Obligation) -> bool:
        """An obligation that only its routes can prove has no search of its own that would lead to its failure."""
        if has_direct_proof_in_general(obligation):
            return False
        # A point costs more with every action, and a proof in general does not. Points are still tried if it fails.
        fixed = self.subject.rule.actions
        has_many_actions = fixed is not None and fixed > max(MAX_UNROLLED, self.subject.labels.largest)
        return not (has_many_actions and self.subject.variables)

    def _first_effort(self, obligation: Obligation) -> Effort | None:
        """The effort for a first proof in general. None where it is better to name every action at once."""
        fixed = self.subject.rule.actions
        if not fixed:
            return FULL
        all_are_named_anyway = fixed <= max(2, self.subject.labels.largest)
        if obligation.concrete and all_are_named_anyway:
            return None
        # With very few actions, naming them all is exact and seldom slow, so the proof in general gets a short try.
        return BRIEF if fixed <= SMALL_SIZES and not obligation.costly else FULL


def _contradiction(subject: Subject) -> Contradiction:
    """The error, which quotes the fixed values and the assumptions if they are short."""
    rule = subject.rule
    stated = [f"{word} = {value}" for word, value in rule.values.items()]
    stated += map(str, rule.assumptions)
    is_short = 0 < sum(map(len, stated)) <= LONGEST_QUOTED
    shown = "; ".join(stated) if is_short else "with the payoff range and every sigma[k] > 0"
    return Contradiction(f"the assumptions contradict each other, so no claim would cover anything: {shown}", "assume")
