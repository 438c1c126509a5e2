"""Provers for work that must not hold up other work."""

import math
from typing import Any

from symlearn.prover.ledger import Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover, Settled
from symlearn.prover.theory import Theory

SAMPLES = 12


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


class Sceptic(HastyProver):
    """For claims that are likely to be false: it looks for a failure before it searches for a proof."""

    def __init__(self, theory: Theory, patience: float, setbacks: float) -> None:
        super().__init__(theory, patience)
        self.setbacks = setbacks

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        if obligation not in self.settled and (probe := self.sample(obligation, 2, SAMPLES)) is not None:
            self.settled[obligation] = Settled(probe=probe)
        return super().settle(obligation, routes)
