"""cvc5's opinion of all the proofs in an answer."""

from dataclasses import dataclass
from typing import Any

from symlearn.display import printable
from symlearn.errors import NoTruthValue
from symlearn.records.json_values import as_json
from symlearn.second_opinion.findings import Finding, Rechecked, worst


@dataclass(frozen=True)
class Opinion(NoTruthValue):
    obligations: tuple[Rechecked, ...]

    @property
    def claims(self) -> dict[str, Finding]:
        """For each proved claim, the worst finding among its obligations."""
        names = dict.fromkeys(claim for obligation in self.obligations for claim in obligation.claims)
        return {name: self._finding_on(name) for name in names}

    def _finding_on(self, claim: str) -> Finding:
        return worst(obligation.finding for obligation in self.obligations if claim in obligation.claims)

    def found(self, finding: Finding) -> list[Rechecked]:
        return [obligation for obligation in self.obligations if obligation.finding == finding]

    @property
    def disputed(self) -> bool:
        return bool(self.found(Finding.DISPUTED))

    @property
    def dispute(self) -> str:
        """The message that tells the user of a disagreement, or nothing if there is none."""
        if not self.disputed:
            return ""
        claims = [claim for claim, finding in self.claims.items() if finding == Finding.DISPUTED]
        scripts = [name for obligation in self.obligations for name in obligation.satisfied_scripts]
        return (
            f"cvc5 disagrees with symlearn: it finds {', '.join(scripts[:5])} satisfiable. "
            f"Do not rely on the proof of {', '.join(claims)}, and please report this rule"
        )

    def to_json(self) -> dict[str, Any]:
        counts = {finding.value: len(self.found(finding)) for finding in Finding}
        return counts | as_json({"properties": self.claims, "obligations": self.obligations})

    def __str__(self) -> str:
        from symlearn.second_opinion.summary import opinion_text

        return printable(opinion_text(self.obligations))

    def __repr__(self) -> str:
        findings = ", ".join(f"{claim}: {finding}" for claim, finding in self.claims.items())
        return f"<Opinion {findings or 'of no proof'}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Disagreement(RuntimeError):
    """cvc5 satisfied a script that a proof needs to be unsatisfiable."""

    def __init__(self, opinion: Opinion) -> None:
        super().__init__(opinion)
        self.opinion = opinion

    def __str__(self) -> str:
        return self.opinion.dispute
