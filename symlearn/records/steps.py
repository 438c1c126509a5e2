"""The steps of a proof: the one record of it that every renderer reads."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from symlearn.language.syntax import Node
from symlearn.records.json_values import without_empty


class Detail(IntEnum):
    """How much of a proof is kept."""

    STEPS = 0  # each obligation, and what settled it
    BRANCHES = 1  # and the sign of each factor on each branch
    QUERIES = 2  # and its arithmetic as SMT-LIB, and the kernel's steps
    KERNEL = 3  # each obligation with the kernel's steps alone, which is all that a certificate needs


@dataclass(frozen=True)
class Sign:
    """`quantity relation 0`, and whether algebra, the solver or a condition of the branch gave it."""

    quantity: Node
    relation: str
    by: str


@dataclass(frozen=True)
class Branch:
    """One case of an obligation: under the conditions, left − right = value, which has the signs of its factors."""

    conditions: tuple[Node, ...]
    value: Node
    relation: str
    factors: tuple[Sign, ...] = ()
    name: str = ""  # what the value is, where the obligation is not one comparison
    size: int | None = None  # the number of actions, where the branch is for just one


@dataclass(frozen=True)
class Transcript:
    """The kernel's proof of an obligation for n from `least` to `most`; see `prover.reporting.transcripts`."""

    least: int
    most: int | None
    text: str = field(repr=False)


@dataclass(frozen=True)
class Step:
    """One step of a proof: an obligation that was shown to hold or, with no `method`, a theorem that is used."""

    title: str
    method: str = ""  # arithmetic, algebra, or algebra and Z3
    claim: Node | None = None
    given: Node | None = None
    actions: tuple[str, ...] = ()  # the claim is for all of these actions
    payoffs: tuple[str, ...] = ()  # and all of these payoffs
    notation: tuple[tuple[Node, Node], ...] = ()  # what the claim's abbreviations stand for
    sizes: str = ""  # the numbers of actions covered, where other steps cover the rest
    count: int = 0  # how many branches there were
    branches: tuple[Branch, ...] = ()  # all of them, unless there are many
    queries: tuple[str, ...] = ()  # SMT-LIB scripts, each of which must be unsatisfiable
    theorem: str = ""  # of a step that cites one: its id in `proofs/`
    checked: str = ""  # of an obligation: "kernel", or "kernel+solver" where some arithmetic rests on Z3's word
    transcript: Transcript | None = None

    def to_json(self) -> dict[str, Any]:
        return without_empty(
            {
                "title": self.title,
                "claim": self.claim,
                "given": self.given,
                "by": self.method,
                "sizes": self.sizes,
                "theorem": self.theorem,
                "checked": self.checked,
            }
        )
