"""The kernel's theorems about a subject, and what they establish. Only the ledger says that an obligation is proved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from symlearn.kernel.statements import Claim, Language, Statement
from symlearn.kernel.theorems import Theorem
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject
from symlearn.records.steps import Step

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


class Ledger:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.language = Language(subject.rules, tuple(subject.functions), subject.labels[0])
        self.statement = cache(self._statement)
        self.entries: dict[Obligation, list[Entry]] = {}

    def _statement(self, obligation: Obligation, least: int, most: int | None) -> Statement:
        assert obligation.tree is not None
        claim = Claim(
            obligation.tree,
            obligation.premise,
            obligation.actions.split(),
            obligation.payoffs.split(),
            obligation.chances.split(),
            at_ends=obligation.at_ends,
            definitions=obligation.meanings,
            in_rule_names=obligation.in_rule_names,
        )
        return self.language.statement(claim, least, most)

    def record(self, obligation: Obligation, entry: Entry) -> bool:
        """Refuses a theorem that says anything but the obligation, or assumes anything but its scope."""
        accepted = self.statement(obligation, entry.least, entry.most).is_proved_by(entry.theorem)
        if accepted:
            step = replace(entry.step, checked="kernel+solver" if entry.theorem.by_solver else "kernel")
            self.entries.setdefault(obligation, []).append(replace(entry, step=step))
        return accepted

    def entry_at(self, obligation: Obligation, size: int) -> Entry | None:
        """Of those that cover this n, the one that reaches furthest."""
        entries = self.entries.get(obligation, ())
        covering = (each for each in entries if each.least <= size and (each.most is None or size <= each.most))
        return max(covering, key=lambda each: each.most or float("inf"), default=None)

    def steps(self, obligation: Obligation, routes: Routes = ()) -> Steps | None:
        """The steps of a proof, if for every n the obligation itself is proved, or all the parts of a route to it."""
        fixed = self.subject.rule.actions
        size: int | None = fixed or 2
        stretches: list[tuple[int, int | None, Steps]] = []
        while size is not None:
            found = filter(None, (self._along(route, size) for route in ([obligation], *routes)))
            if (best := max(found, key=lambda pair: pair[0] or float("inf"), default=None)) is None:
                return None
            stretches.append((size, *best))
            size = None if fixed or best[0] is None else best[0] + 1
        if len(stretches) == 1:
            return stretches[0][2]
        return tuple(replace(step, sizes=_sizes(least, most)) for least, most, steps in stretches for step in steps)

    def _along(self, route: Route | Callable[[int], Route], size: int) -> tuple[int | None, Steps] | None:
        """How far from this n a route reaches, and its steps."""
        ends, steps = [size] if callable(route) else [], []
        for part in (parts := route(size) if callable(route) else route):
            if isinstance(part, Step):
                steps.append(part)
            elif (entry := self.entry_at(part, size)) is None:
                return None
            else:
                steps.append(entry.step)
                ends += [] if entry.most is None else [entry.most]
        if all(isinstance(part, Step) for part in parts):  # a route that is empty at this n proves nothing
            return None
        return min(ends, default=None), tuple(steps)


def _sizes(least: int, most: int | None) -> str:
    if most is None:
        return f"n ≥ {least}"
    return f"n = {least}" if least == most else f"n = {least} to {most}"
