"""The steps of a proof: the one record of it that every renderer reads.

A `Step` either cites a theorem or reports an obligation that was proved. The proof of an obligation falls into cases,
and a `Branch` tells a reader about one. For Cross' rule, the step with the claim L(j, x, i) ≥ 0 has the branch

    if i ≠ j, then σᵢ (1 − x) ≥ 0, with σᵢ > 0 and 1 − x ≥ 0 by algebra

in which each of the last two inequalities is a `Sign`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto
from typing import Any

from symlearn.language.syntax import Node
from symlearn.records.json_values import without_empty
from symlearn.rules.model import LONE_LEARNER, Source


class Detail(IntEnum):
    """How much of a proof is kept."""

    STEPS = 0  # each obligation, and what settled it
    BRANCHES = 1  # and the sign of each factor on each branch
    QUERIES = 2  # and its arithmetic as SMT-LIB, and the kernel's steps
    KERNEL = 3  # each obligation with the kernel's steps alone, which is all that a certificate needs


class Method(StrEnum):
    """By what means an obligation was proved."""

    ARITHMETIC = "arithmetic"  # on plain numbers
    ALGEBRA = "algebra"
    ALGEBRA_AND_Z3 = "algebra and Z3"


class Ground(StrEnum):
    """Why a factor has its sign."""

    ASSUMPTION = "assumption"  # it is a condition of the branch
    ALGEBRA = "algebra"
    SOLVER = "the solver"


@dataclass(frozen=True)
class Sign:
    """That `quantity relation 0` holds, such as 1 − x ≥ 0."""

    quantity: Node
    relation: str
    by: Ground


class Role(StrEnum):
    """The two parts of a term pivot × form², in which the form is linear in the means."""

    PIVOT = "pivot"
    FORM = "form"


@dataclass(frozen=True)
class SquarePart:
    """A part of one term of Σ pivot × form², the sum of squares into which elimination turns the gain g."""

    role: Role
    number: int  # of the term, from 1
    pooled: bool  # the sum is g with all the actions that have no label counted as one

    def __str__(self) -> str:
        return f"{self.role} {self.number}"


@dataclass(frozen=True)
class Branch:
    """One case of a proof: under the conditions, some quantity equals `value`, and `value relation 0` holds.

    The quantity is the claim's left side less its right, unless the branch has a `name`.
    """

    conditions: tuple[Node, ...]
    value: Node
    relation: str  # empty where the sign is not known, or of no interest
    factors: tuple[Sign, ...] = ()  # the signs from which that of the value follows
    name: str | SquarePart = ""  # what the quantity is, where the claim is too long to show
    size: int | None = None  # the number of actions, where the branch is for just one


@dataclass(frozen=True)
class Sizes:
    """The numbers of actions from `least` to `most`, or with no end if that is None."""

    least: int
    most: int | None = None

    @staticmethod
    def only(size: int) -> Sizes:
        return Sizes(size, size)

    @property
    def is_single(self) -> bool:
        return self.least == self.most

    def __contains__(self, size: int) -> bool:
        return self.least <= size and (self.most is None or size <= self.most)

    def __str__(self) -> str:
        if self.most is None:
            return f"n ≥ {self.least}"
        return f"n = {self.least}" if self.is_single else f"n = {self.least} to {self.most}"

    def to_json(self) -> str:
        return str(self)


@dataclass(frozen=True)
class Transcript:
    """The kernel's proof of an obligation for n from `least` to `most`; see `prover.reporting.transcripts`."""

    least: int
    most: int | None
    text: str = field(repr=False)


class Paper(StrEnum):
    BMS = "BMS"  # Börgers, Morales and Sarin
    SCHLAG = "Schlag"


@dataclass(frozen=True)
class Citation:
    """A numbered result of a paper, and what a proof takes from it."""

    paper: Paper
    result: str  # such as "Definition 6"
    says: str
    setting: str = ""  # where it is applied to a special case, such as "with sure payoffs"

    def sentence(self, naming_the_paper: bool = False) -> str:
        lead = f"{self.result} of {self.paper}" if naming_the_paper else self.result
        if self.setting:
            lead += f", {self.setting}"
        return f"{lead}: {self.says}"


class Mention(Enum):
    """Something that a step's title speaks of, and that a page must therefore explain."""

    FLOWS = auto()  # W(j, i)
    DEVIATIONS = auto()  # of the means from their average


@dataclass(frozen=True)
class Step:
    """One step of a proof: an obligation that was shown to hold or, with no `method`, a theorem that is used."""

    title: str
    method: Method | None = None
    claim: Node | None = None
    given: Node | None = None  # the claim's premise
    actions: tuple[str, ...] = ()  # the claim is for all of these actions
    payoffs: tuple[str, ...] = ()  # and all of these payoffs
    notation: tuple[tuple[Node, Node], ...] = ()  # each abbreviation in the claim, and what it stands for
    sizes: Sizes | None = None  # those covered, where other steps cover the rest
    count: int = 0  # how many cases the proof had
    branches: tuple[Branch, ...] = ()  # all of them, or none if there are many
    queries: tuple[str, ...] = ()  # SMT-LIB scripts, each of which must be unsatisfiable
    theorem: str = ""  # of a step that cites one: its id in `proofs/`
    checked: str = ""  # of an obligation: "kernel", or "kernel+solver" where some arithmetic rests on Z3's word
    transcript: Transcript | None = None
    citation: Citation | None = None  # where the title is the sentence of one
    mentions: Mention | None = None
    observes: Source = LONE_LEARNER  # what the response in the claim responds to
    words: frozenset[str] = frozenset()  # our own names that it uses and `notation` does not define, such as L or lo
    by_user: bool = False  # a user stated the claim, so its names are hers, but for its variables and `words`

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
