"""What a run measures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import symlearn as sl


@dataclass(frozen=True)
class Settings:
    """The options of the command line, with their defaults. `--help` says what each is."""

    rules: Sequence[str] = field(default_factory=sl.catalogue)
    sizes: Sequence[int] = (2, 3, 5, 10)
    cap: float = 20.0
    baseline: Path | None = None
    exhaustive: bool = False
    commands: Path | None = None
    matrices: Sequence[int] = (20, 60, 200)
    batch: int = 1000
    seed: int = 0
