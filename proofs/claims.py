"""A claim of a paper, the steps that check it, and how they came out."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Any

import symlearn as sl
from proofs.steps import Outcome, Step


class Status(StrEnum):
    HOLDS = "holds"
    MISPRINT = "misprint"  # holds once corrected
    NARROWER = "narrower"  # false as stated, true under a further condition
    FALSE = "false"


@dataclass(frozen=True)
class Claim:
    """A result, as it is stated. The checker's proofs cite it by its id."""

    id: str
    statement: str
    _: KW_ONLY
    covers: str  # what the steps range over
    proof: tuple[Step, ...]  # of the claim, as corrected
    argued: str = ""  # what joins the steps, and is not machine-checked
    in_lean: str = ""  # the theorem of symlearn's Lean library that proves the whole claim
    status: Status = Status.HOLDS
    correction: str = ""
    against: tuple[Step, ...] = ()  # what is wrong with the text as printed

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.against, *self.proof)

    @property
    def scope(self) -> str:
        if self.in_lean:
            return f"{self.covers}. In Lean, whole, for every n and every bandit of finite support: {self.in_lean}."
        return f"{self.covers}. Not machine-checked: {self.argued}." if self.argued else f"{self.covers}."

    @property
    def method(self) -> str:
        methods = [*dict.fromkeys(step.method for step in self.steps), *(["Lean"] if self.in_lean else [])]
        return ", ".join(methods)


@dataclass(frozen=True)
class Checked:
    """A claim whose steps have been run."""

    claim: Claim
    outcomes: dict[Step, Outcome]

    @property
    def ok(self) -> bool:
        return all(outcome.ok for outcome in self.outcomes.values())

    def to_json(self) -> dict[str, Any]:
        claim = self.claim
        steps = [
            {
                "title": step.title,
                "against_printed": step in claim.against,
                "ok": bool(outcome.ok),
                "outcome": outcome.summary,
            }
            for step, outcome in self.outcomes.items()
        ]
        return {
            "id": claim.id,
            "claim": claim.statement,
            "status": claim.status.value,
            "scope": claim.scope,
            "method": claim.method,
            "ok": self.ok,
            "correction": claim.correction,
            "steps": steps,
        }


def check(claims: Iterable[Claim], detail: sl.Detail = sl.Detail.STEPS) -> Iterator[Checked]:
    """Runs the steps of each claim. A step that several claims share is run once."""
    known: dict[Step, Outcome] = {}
    for claim in claims:
        known |= {step: step.run(detail) for step in claim.steps if step not in known}
        yield Checked(claim, {step: known[step] for step in claim.steps})
