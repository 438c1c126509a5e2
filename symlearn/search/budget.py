"""How much work a search may do, and how it gives up."""

from __future__ import annotations

import math
from dataclasses import dataclass

GLANCE = 20_000  # Z3's steps, for a question whose answer only saves work


class Stuck(Exception):
    """The search cannot go on. The message is a reason that users can read."""


class OutOfWork(Stuck):
    """The budget is spent. Code that gets round other obstacles must let this one pass."""


@dataclass
class Budget:
    """Work is counted, never timed, so that a search ends the same way on every machine."""

    cases: int  # how many more may be opened
    effort: int  # the most steps that Z3 may take on one query
    work: float = math.inf  # the most algebra for one try, as `Ring.work` counts it
    lemma_work: float = math.inf  # the most that all the tries together may spend on ruling cases out
    gave_up: bool = False  # Z3 needed more
    last_work: float = math.inf  # no case is opened once `Ring.work` has passed this

    def open_case(self, work: int = 0) -> None:
        """Pays for one more case. `work` is `Ring.work`, the algebra that has been done so far."""
        self.cases -= 1
        if self.cases < 0 or work > self.last_work:
            raise OutOfWork("it has too many branches")
