"""A prover for work that must not hold up other work."""

import math
from typing import Any

from symlearn.prover.strategy import Prover


class TooHard(Exception):
    """The prover may be asked again, and remembers the attempts that it has made."""


class HastyProver(Prover):
    """Raises `TooHard` when more attempts have run out of work than `setbacks` allows."""

    setbacks: float = math.inf

    def attempt(self, *arguments: Any, **options: Any) -> bool:
        was_starved, self.starved = self.starved, False
        try:
            proved = super().attempt(*arguments, **options)
        finally:
            ran_out, self.starved = self.starved, self.starved or was_starved
        if ran_out and not proved:
            self.setbacks -= 1
            if self.setbacks < 0:
                raise TooHard
        return proved
