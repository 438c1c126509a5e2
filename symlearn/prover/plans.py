"""Chooses the plans by which one obligation is searched: which actions are named, and in which style.

- A *label* is the number of an action, as the 1 in sigma[1]. A rule whose formulas tell the actions 1 to K from the
  others *has K labels*. Most rules have none.
- A *named action* is one that the search takes by itself. It treats all the others at once, through one generic
  member. The obligation's own actions are always named, and the plan says how many labels are.
- A *pattern* says which named actions coincide. Each pattern is searched separately, so every name has a cost.

There are two kinds of proof. One *in general* names as few actions as it can, and so may hold for a range of n. An
*unrolled* one is for a single n and names every action, so that each sum is written out.

Take an obligation about action i, and a rule that favours action 1. A proof in general has the patterns i = 1 and
i ≠ 1, and in the second Σₖ σₖ is σ₁ + σᵢ + a sum over the rest. Unrolled at n = 3, that sum is a single share.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from symlearn.kernel.terms import Term
from symlearn.language.labels import Labels
from symlearn.prover.attempts import Attempts
from symlearn.prover.obligation import Obligation
from symlearn.prover.settled import Settled
from symlearn.records.steps import Sizes
from symlearn.search.cases.world import Style
from symlearn.search.parts import has_high_power, has_roots, has_total
from symlearn.search.tries import Depth, Plan

SMALL_SIZES = 4  # how many of the first sizes are tried one by one, where a proof in general fails
FEW_ACTIONS = SMALL_SIZES + 1  # up to this n, an unrolled proof is cheap
MAX_UNROLLED = 12  # beyond this n, a proof is unrolled only if the rule has a label for every action
MAX_LABELS = 8  # with more labels, a proof in general names just 1 and 2, and compares the others as numbers

# The patterns are many if labels × the obligation's actions × the peers, where there are any, is more than this.
FEW_PATTERNS, FEW_PATTERNS_WITH_PEERS = 4, 3


class Effort(NamedTuple):
    """How hard one search tries, within the budget that the prover's patience sets."""

    share: float  # of that budget
    depth: Depth  # a quick search leaves out the costly tries


FULL = Effort(share=1, depth=Depth.THOROUGH)
MODEST = Effort(share=1 / 4, depth=Depth.THOROUGH)
BRIEF = Effort(share=1 / 2, depth=Depth.QUICK)


@dataclass(frozen=True)
class Task:
    """To prove one obligation for a range of n. A proof that is found goes into the ledger.

    Where a search cannot go on, `target` is tried at the points that it suggests, and `Fails` is raised if it is
    false at one. The target is the obligation itself, or one that the obligation is meant to help prove.
    """

    attempts: Attempts
    obligation: Obligation
    sizes: Sizes
    target: Obligation | None = None
    effort: Effort = FULL

    def prove_in_general(self, known: Settled | None) -> bool:
        """Whether a proof is found that names only the rule's labels and the obligation's own actions.

        Where those would be nearly all the actions anyway, the proof is unrolled. `known` is what has already been
        found of the obligation: a failure at one of these sizes saves the search.
        """
        if known and known.probe and known.probe.point.size in self.sizes:
            return False
        if self._is_proved():
            return True
        if self._is_better_without_labels() and self._prove_without_labels():
            return True
        if self._is_better_unrolled():
            return self.prove_unrolled()
        labels = self._labels.largest
        return self._prove_in_some_style(labels if labels <= MAX_LABELS else 2, size=None)

    def prove_unrolled(self) -> bool:
        """Whether a proof is found that names every action. The task must be for one n."""
        size, labels = self.sizes.least, self._labels
        if not self.obligation.is_for_the_kernel or size > max(MAX_UNROLLED, labels.largest):
            return False
        # Actions that the formulas treat alike are named but not numbered, so one pattern serves for any of them.
        labelled = min(labels.largest, size) if labels.rest_alike else size
        return self._is_proved() or self._prove_in_some_style(labelled, size)

    @property
    def _labels(self) -> Labels:
        """Those of the rule and of the obligation together."""
        return self.attempts.subject.labels.joined(self.obligation.labels)

    @property
    def _goal(self) -> Term:
        return self.attempts.ledger.statement(self.obligation, self.sizes.least, self.sizes.most).goal

    @property
    def _is_for_one_small_size(self) -> bool:
        return self.sizes.is_single and self.sizes.least <= FEW_ACTIONS

    def _is_proved(self) -> bool:
        return self.attempts.ledger.covers(self.obligation, self.sizes.least, self.sizes.most)

    def _is_better_unrolled(self) -> bool:
        """Whether the formulas tell all the actions apart, so that a generic member would gain nothing."""
        labels = self._labels
        all_have_labels = self.sizes.is_single and self.sizes.least <= labels.largest
        return all_have_labels or (self._is_for_one_small_size and not labels.rest_alike)

    def _is_better_without_labels(self) -> bool:
        """Whether to name the labels would make many patterns, and a proof may well do without them."""
        obligation, labels = self.obligation, self._labels
        actions, peers = len(obligation.actions.split()), self.attempts.subject.observes.peers
        if "labels" in obligation.reads:  # the claim itself is about the labelled actions
            return False
        if not labels.rest_alike:  # at a small size, every action would get a label
            return actions > 0 and self._is_for_one_small_size
        if peers:
            return labels.largest * actions * peers > FEW_PATTERNS_WITH_PEERS
        suits_a_coarse_search = obligation.by_bounds or obligation.is_equation
        has_many_patterns = labels.largest * actions > FEW_PATTERNS
        # Where a learning rule adds over the actions, its sums must tell the labelled ones apart.
        return suits_a_coarse_search and has_many_patterns and not has_total(self._goal)

    def _prove_without_labels(self) -> bool:
        """Many claims hold whichever branch a label leads to. A coarse search leaves such choices whole."""
        plan = Plan(bounds_are_likely=self.obligation.by_bounds, depth=Depth.COARSE)
        return self._attempt(plan, self.effort.share / 2)

    def _prove_in_some_style(self, labels: int, size: int | None) -> bool:
        """The actions 1 to `labels` are named and, if a size is given, all the others too."""
        for style in self._styles():
            plan = Plan(labels, size, style, self.obligation.by_bounds, self.effort.depth)
            if self._attempt(plan, self.effort.share):
                return True
        return False

    def _styles(self) -> list[Style]:
        """The styles that suit the goal, the most promising first. A style says which terms are left whole."""
        goal = self._goal
        styles = []
        if self.obligation.updates_whole:
            styles.append(Style(updates_whole=True))
        if has_high_power(goal):
            styles.append(Style(powers_by_exp=True))
        styles.append(Style())
        if self.obligation.is_equation and self.effort.depth is Depth.THOROUGH and has_roots(goal):
            styles.append(Style(simplifies=True))
        return styles

    def _attempt(self, plan: Plan, share: float) -> bool:
        return self.attempts.attempt(self.obligation, self.sizes.least, self.sizes.most, plan, self.target, share)
