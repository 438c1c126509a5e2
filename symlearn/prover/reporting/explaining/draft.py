"""One try at explaining an obligation: its formulas, its algebra, its splits so far, and the work that is left."""

from __future__ import annotations

from functools import cache

from symlearn.kernel.algebra import Ratio
from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.prover.reporting.explaining.algebra import Algebra
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.search.budget import OutOfWork

LEAST_WORK = 50_000  # that a draft is given


class Draft:
    """What all the cases of one explanation share. Work is counted in steps of the simplex method."""

    def __init__(self, unfolding: Unfolding, work: int, splits_kinks: bool = False, by_label: bool = False) -> None:
        self.unfolding, self.rule = unfolding, unfolding.subject.rule
        self.splits_kinks = splits_kinks  # before any argument is looked for
        self.size = number(self.rule.actions) if self.rule.actions else name("n")
        # That a strategy which the author gave sums to 1 is the one claim that is not about a response.
        is_in_question = self.rule.model.holds.is_given and not unfolding.obligation.variables
        distributions = {word for rule in unfolding.subject.rules for word in rule.distributions}
        self.algebra = Algebra(set() if is_in_question else distributions, self.size)
        # Whether each of a fixed number of actions is a case of its own.
        self.by_label = by_label or bool(self.rule.model.holds.pinned) or self.rule.model.response.is_literal
        self.covers: list[tuple[tuple[Node, ...], Node]] = []  # under these conditions, some case of a split holds
        self._work_allowed, self.work_done = work, 0
        self.difference = cache(self._difference)

    def _difference(self, greater: Node, lesser: Node) -> tuple[Node, Ratio]:
        return build.sub(greater, lesser), self.algebra.gap(greater, lesser)

    @property
    def has_work_to_spare(self) -> bool:
        """Whether to try a costly method that most proofs do without."""
        return self.work_done < self._work_allowed // 4

    def spend(self, work: int) -> None:
        self.work_done += work
        if self.work_done > self._work_allowed:
            raise OutOfWork("no short explanation was found")
