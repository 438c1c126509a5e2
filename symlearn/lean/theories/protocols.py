"""A revision protocol."""

from __future__ import annotations

from symlearn.checks import protocols
from symlearn.checks.conditions import Condition
from symlearn.core.point import Point
from symlearn.lean import Unexportable
from symlearn.lean.document import Frame
from symlearn.lean.script import applied
from symlearn.lean.theories.base import SHARES_NOT_NEGATIVE, SHARES_SUM_TO_ONE, Theory
from symlearn.prover.obligation import Obligation

# For each of `protocols.climbs`, by the theorem that it cites: the library's lemma, and what else that asks for.
WAYS: dict[str, tuple[str, list[Obligation]]] = {
    "ours.flows_to_better": ("climbs_term_by_term", []),
    "ours.net_to_better": ("climbs_by_pairs", []),
    "ours.target_rates": ("climbs_by_targets", [SHARES_NOT_NEGATIVE, SHARES_SUM_TO_ONE]),
}


class Protocols(Theory):
    def frame(self) -> Frame:
        return Frame("Protocols", "Revision")

    def statements(self) -> dict[str, str]:
        shares, means = self.rule.text_of("p"), self.rule.text_of("pi")
        return {
            "valid": f"Protocol.Valid {self.actions} {shares} {self.response} {self.defined}",
            "positive_correlation": f"Protocol.PositiveCorrelation {self.actions} {shares} {means} {self.response}",
            "nash_stationary": f"Protocol.NashStationary {self.actions} {shares} {means} {self.response}",
        }

    def proof(self, claim: str) -> str:
        if claim == "valid":
            return self.obligations.stated(protocols.VALID.obligation, with_definedness=True).proof
        for climb in protocols.climbs(protocols.WHOLE, strict=True):
            if climb.theorem not in WAYS:
                continue
            lemma, besides = WAYS[climb.theorem]
            conditions: list[Obligation] = [part.obligation for part in climb.climbs if isinstance(part, Condition)]
            moving = [climb.is_moving.obligation] if claim == "nash_stationary" else []
            if not all(map(self.obligations.is_known, [*conditions, *moving])):
                continue
            implicit = f"(p := {self.rule.text_of('p')}) (π := {self.rule.text_of('pi')}) (rate := {self.response})"
            climbs = applied(f"Protocol.{lemma}", implicit, *map(self.fact, [*besides, *conditions]))
            if moving:
                return applied(
                    f"{climbs}.stationary", self.proved("valid"), *map(self.fact, [SHARES_NOT_NEGATIVE, *moving])
                )
            return f"{climbs}.correlated"
        raise Unexportable("the library lacks the argument by which it is proved")

    def at_point(self, claim: str, point: Point) -> str:
        return "holds"  # a setting has the shares and the means, so the statement is about nothing else
