"""The steps of a proof: the one record of it that every renderer reads.

A `Step` either cites a theorem or reports an obligation that was proved. Its `Explanation` is a proof that a reader can
follow, made of `Deduction`s. For Cross' rule, the step with the claim L(j, x, i) ≥ 0 has the deduction

    if i ≠ j, then L(j, x, i) = σᵢ − σᵢ x = σᵢ (1 − x) ≥ 0, since σᵢ > 0 and x ≤ 1

in which each of the last two inequalities is a deduction too.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto
from typing import Any

from symlearn.language.syntax import Node
from symlearn.records.json_values import without_empty
from symlearn.rules.model import LONE_LEARNER, Source

OURS = "our "  # before a name of the papers or the obligations, so that no name of a rule's can hide it
DEVIATIONS = OURS + "v"  # the vector of obligations whose entries sum to 0


class Detail(IntEnum):
    """How much of a proof is kept."""

    STEPS = 0  # each obligation, and what settled it
    BRANCHES = 1  # and an explanation of each, case by case
    QUERIES = 2  # each obligation with its arithmetic as SMT-LIB, and the kernel's steps
    KERNEL = 3  # each obligation with the kernel's steps alone, which is all that a certificate needs


class Method(StrEnum):
    """By what means an obligation was proved."""

    ARITHMETIC = "arithmetic"  # on plain numbers
    ALGEBRA = "algebra"
    ALGEBRA_AND_Z3 = "algebra and Z3"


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


class Law(Enum):
    """What a deduction uses, besides arithmetic and the rule of signs."""

    STANDING = auto()  # nothing: it is the sign of one symbol, which the scope gives
    TOTAL = auto()  # the probabilities or shares sum to 1
    POSITIVE_PARTS = auto()  # [t]₊ − [−t]₊ = t
    ZERO_PART = auto()  # [0]₊ = 0, so a sum may leave that term out
    INCREASING = auto()  # a function such as exp is increasing
    TANGENT = auto()  # exp(t) ≥ 1 + t
    ONE_TERM = auto()  # a sum with no negative term is at least any one of them
    ATTAINED = auto()  # some action attains a maximum
    AVERAGE = auto()  # an average over the actions lies between the bounds of its terms
    MIXTURE = auto()  # and so does a weighted average of two terms


class Shape(Enum):
    """How a formula depends on one payoff."""

    AFFINE = auto()
    CONVEX = auto()
    FALLING = auto()  # it never rises


@dataclass(frozen=True)
class Deduction:
    """A chain such as a = b ≥ 0, which holds under the conditions, and the facts from which it follows.

    The formulas are in the rule's names. One of ours starts with `OURS`, and tomorrow's q is a call of "new q".
    """

    sides: tuple[Node, ...]
    relations: tuple[str, ...]  # between each side and the next
    conditions: tuple[Node, ...] = ()  # all that it needs but the claim's premise
    grounds: tuple[Deduction, ...] = ()
    laws: tuple[Law, ...] = ()
    shape: tuple[Shape, str] | None = None  # that the last side plainly has, in this payoff
    part: SquarePart | None = None  # what the first side is, in an elimination

    def walk(self) -> Iterator[Deduction]:
        yield self
        for ground in self.grounds:
            yield from ground.walk()


class Plan(Enum):
    """What the deductions of an explanation establish, and so why the claim follows."""

    CLAIM = auto()  # the claim itself, in cases that cover everything
    AT_ENDS = auto()  # the same, with each payoff at an end of its range
    COPYING = auto()  # no chance of copying is negative, and they add up to at most 1
    ONLY_COPIES = auto()  # nothing: the rule has no way to adopt an action but to copy it
    DIVISORS = auto()  # each divisor is not 0, and each root and logarithm is defined
    LINKS = auto()  # enough flows are positive to connect all actions
    SQUARES = auto()  # the pivots and forms of an elimination


@dataclass(frozen=True)
class Explanation:
    """Why an obligation holds. The kernel has confirmed every link of every deduction."""

    plan: Plan
    deductions: tuple[Deduction, ...]
    letters: tuple[tuple[str, str], ...] = ()  # each of the claim's variables, and its letter here
    definitions: tuple[tuple[Node, Node], ...] = ()  # the rule's own that it uses, each as a head and a body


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
    explanation: Explanation | None = None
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

    def __repr__(self) -> str:
        return f"<Step {self.title!r}>"
