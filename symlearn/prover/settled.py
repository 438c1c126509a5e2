"""What the prover answers about one obligation."""

from dataclasses import dataclass

from symlearn.prover.ledger import Steps
from symlearn.prover.points.probes import Probe


@dataclass(frozen=True)
class Settled:
    """An obligation is proved if this has `steps`, false if it has a `probe`, and otherwise still open."""

    steps: Steps = ()  # of the proof, as the ledger gives them
    probe: Probe | None = None  # an exact point at which it fails
    sizes: tuple[int, ...] = ()  # if it is open, the n for which it is proved
    obstacle: str = ""  # if it is open, why

    @property
    def proved(self) -> bool:
        return bool(self.steps)

    @property
    def is_final(self) -> bool:
        """Whether more work cannot change it."""
        return self.proved or self.probe is not None
