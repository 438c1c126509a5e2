"""The kernel's theorems about a subject, and what they establish. Only the ledger says that an obligation is proved."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from symlearn.kernel.statements import Statement
from symlearn.kernel.theorems import Theorem
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject
from symlearn.records.steps import Sizes, Step

Steps = tuple[Step, ...]
Route = Sequence[Obligation | Step]  # obligations that together imply another, with the theorems that say so
Routes = Sequence[Route | Callable[[int], Route]]  # a function gives a route for just one number of actions


@dataclass(frozen=True)
class Entry:
    """An obligation holds for every n from `least` to `most`."""

    least: int
    most: int | None
    theorem: Theorem
    step: Step  # the same, for a reader


@dataclass(frozen=True)
class Stretch:
    """The steps of a proof for every n from `least` to `most`."""

    least: int
    most: int | None
    steps: Steps


class Ledger:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.language = subject.language
        self.statement = cache(self._statement)
        self.entries: dict[Obligation, list[Entry]] = {}

    def _statement(self, obligation: Obligation, least: int, most: int | None) -> Statement:
        assert obligation.tree is not None
        return self.language.statement(obligation.as_claim(self.subject), least, most)

    def record(self, obligation: Obligation, entry: Entry) -> bool:
        """Refuses a theorem that says anything but the obligation, or assumes anything but its scope."""
        accepted = self.statement(obligation, entry.least, entry.most).is_proved_by(entry.theorem)
        if accepted:
            step = replace(entry.step, checked="kernel+solver" if entry.theorem.by_solver else "kernel")
            self.entries.setdefault(obligation, []).append(replace(entry, step=step))
        return accepted

    def entry_at(self, obligation: Obligation, size: int) -> Entry | None:
        """Of the entries that cover this n, the one that reaches furthest."""
        covering = (entry for entry in self.entries.get(obligation, ()) if entry.least <= size <= _end(entry.most))
        return max(covering, key=lambda entry: _end(entry.most), default=None)

    def covers(self, obligation: Obligation, least: int, most: int | None) -> bool:
        """Whether one theorem proves the obligation itself for all these n."""
        entry = self.entry_at(obligation, least)
        return entry is not None and _end(most) <= _end(entry.most)

    def steps(self, obligation: Obligation, routes: Routes = ()) -> Steps | None:
        """The steps of a proof, if for every n the obligation itself is proved, or all the parts of a route to it."""
        stretches = self._stretches(obligation, routes)
        if not stretches or _end(stretches[-1].most) < _end(self.subject.rule.actions):
            return None
        if len(stretches) == 1:
            return stretches[0].steps
        return tuple(replace(step, sizes=Sizes(each.least, each.most)) for each in stretches for step in each.steps)

    def reach(self, obligation: Obligation, routes: Routes = ()) -> float:
        """The n up to which it is proved with no gap, or 0."""
        stretches = self._stretches(obligation, routes)
        return _end(stretches[-1].most) if stretches else 0

    def _stretches(self, obligation: Obligation, routes: Routes) -> list[Stretch]:
        """Proofs for the first n and on, each starting where the last one ends, for as long as there is no gap."""
        fixed = self.subject.rule.actions
        stretches: list[Stretch] = []
        size = fixed or 2
        while True:
            found = filter(None, (self._along(route, size) for route in ([obligation], *routes)))
            longest = max(found, key=lambda stretch: _end(stretch.most), default=None)
            if longest is None:
                return stretches
            stretches.append(longest)
            if fixed or longest.most is None:
                return stretches
            size = longest.most + 1

    def _along(self, route: Route | Callable[[int], Route], size: int) -> Stretch | None:
        """What a route proves from this n on: it reaches only as far as each of its parts does."""
        parts = route(size) if callable(route) else route
        if all(isinstance(part, Step) for part in parts):  # a route that is empty at this n proves nothing
            return None
        most = size if callable(route) else None
        steps = []
        for part in parts:
            if isinstance(part, Step):
                steps.append(part)
                continue
            entry = self.entry_at(part, size)
            if entry is None:
                return None
            steps.append(entry.step)
            most = min(most, entry.most, key=_end)
        return Stretch(size, most, tuple(steps))


def _end(most: int | None) -> float:
    """The end of a range of n, as a number that can be compared."""
    return math.inf if most is None else most
