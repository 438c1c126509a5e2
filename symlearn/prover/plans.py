"""Chooses the plans by which one obligation is searched: which actions are named, and in which style."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from symlearn.language.labels import Labels
from symlearn.prover.attempts import Attempts
from symlearn.prover.obligation import Obligation
from symlearn.search.cases.world import Style
from symlearn.search.parts import has_high_power, has_roots, has_total
from symlearn.search.tries import Depth, Plan

SMALL_SIZES = 4  # the first numbers of actions, which are tried one by one where a general proof fails
FEW_ACTIONS = SMALL_SIZES + 1  # up to here, it is cheap to name every action
MAX_UNROLLED = 12  # beyond this, every action is named only if the rule itself names them all
MAX_LABELS = 8  # of more, all but the first two are compared as numbers, unless every action has one
# Labels times an obligation's actions, and times the peers if there are any. Up to here, every label is named at once.
FEW_PATTERNS, FEW_PATTERNS_WITH_PEERS = 4, 3


class Effort(NamedTuple):
    """How hard to search."""

    share: float = 1  # of the budget
    depth: Depth = Depth.THOROUGH


FULL, MODEST, BRIEF = Effort(), Effort(1 / 4), Effort(1 / 2, Depth.QUICK)


@dataclass(frozen=True)
class Task:
    """To prove an obligation for every n from `least` to `most`. Its methods raise `Fails` if `target` is refuted."""

    attempts: Attempts
    obligation: Obligation
    least: int
    most: int | None
    target: Obligation | None = None  # is tried at the points that a dead end suggests
    effort: Effort = FULL

    def in_general(self) -> bool:
        """Whether a proof is found that names only the rule's labels and the obligation's own actions.

        Where that is nearly all the actions anyway, it names them all.
        """
        if self._is_proved():
            return True
        if self._has_many_patterns() and self._without_labels():
            return True
        labels = self._labels()
        if self.least == self.most and self.least <= labels.largest:
            return self.unrolled()
        if self._has_few_actions() and not labels.rest_alike:
            return self.unrolled()
        return self._in_some_style(labels.largest if labels.largest <= MAX_LABELS else 2, size=None)

    def unrolled(self) -> bool:
        """Whether a proof is found that names every action. The task must be for one n."""
        size, labels = self.least, self._labels()
        if self.obligation.tree is None or size > max(MAX_UNROLLED, labels.largest):
            return False
        labelled = min(labels.largest, size) if labels.rest_alike else size
        return self._is_proved() or self._in_some_style(labelled, size)

    def _is_proved(self) -> bool:
        return self.attempts.ledger.covers(self.obligation, self.least, self.most)

    def _labels(self) -> Labels:
        return self.attempts.subject.labels.joined(self.obligation.labels)

    def _has_few_actions(self) -> bool:
        return self.least == self.most and self.least <= FEW_ACTIONS

    def _has_many_patterns(self) -> bool:
        """Whether the labels make many ways for the obligation's actions to fall, and a proof may do without them."""
        obligation, labels = self.obligation, self._labels()
        actions, peers = len(obligation.actions.split()), self.attempts.subject.observes.peers
        if "labels" in obligation.reads:
            return False
        if not labels.rest_alike:
            return actions > 0 and self._has_few_actions()
        if peers:
            return labels.largest * actions * peers > FEW_PATTERNS_WITH_PEERS
        if not (obligation.by_bounds or obligation.is_equation) or labels.largest * actions <= FEW_PATTERNS:
            return False
        # Where a learning rule adds over the actions, its sums must tell the labelled ones apart.
        return not has_total(self.attempts.ledger.statement(obligation, self.least, self.most).goal)

    def _without_labels(self) -> bool:
        """Many claims hold whichever branch a label leads to, so a coarse search need name none."""
        plan = Plan(bounds_are_likely=self.obligation.by_bounds, depth=Depth.COARSE)
        return self._by(plan, self.effort.share / 2)

    def _in_some_style(self, labels: int, size: int | None) -> bool:
        plans = (Plan(labels, size, style, self.obligation.by_bounds, self.effort.depth) for style in self._styles())
        return any(self._by(plan, self.effort.share) for plan in plans)

    def _styles(self) -> list[Style]:
        """The styles that suit the goal, the most promising first."""
        goal = self.attempts.ledger.statement(self.obligation, self.least, self.most).goal
        styles = []
        if self.obligation.updates_whole:
            styles.append(Style(updates_whole=True))
        if has_high_power(goal):
            styles.append(Style(powers_by_exp=True))
        styles.append(Style())
        if self.obligation.is_equation and self.effort.depth is Depth.THOROUGH and has_roots(goal):
            styles.append(Style(simplifies=True))
        return styles

    def _by(self, plan: Plan, share: float) -> bool:
        return self.attempts.attempt(self.obligation, self.least, self.most, plan, self.target, share)
