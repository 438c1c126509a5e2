"""An imitator with one sample or two."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from symlearn.checks.conditions import Condition
from symlearn.checks.imitation import one_sample, responses, two_samples
from symlearn.checks.imitation.notation import about_pairs, about_triples
from symlearn.checks.risk.shapes import GIVEN, PAYOFFS
from symlearn.core.point import Point
from symlearn.lean import data
from symlearn.lean.document import Frame
from symlearn.lean.script import applied
from symlearn.lean.theories.base import ORDERS, SHARES_NOT_NEGATIVE, SHARES_SUM_TO_ONE, Order, Theory, with_shape

TOTAL = "the probabilities sum to 1"
TOTALS = {
    1: about_pairs(TOTAL, "sum(F(i, x, j, y, r) for r in actions) == 1", "i j", "x y"),
    2: about_triples(TOTAL, "sum(F(i, x, j, y, k, z, r) for r in actions) == 1", "i j k", "x y z"),
}
UNORDERED = about_triples(
    "the order of the samples does not matter", "F(i, x, j, y, k, z, r) == F(i, x, k, z, j, y, r)", "i j k r", "x y z"
)
SWAPPED = about_pairs(
    "the net flow changes sign when the payoffs are swapped",
    "net(i, x, j, y) == -net(i, y, j, x)",
    "i j",
    "x y",
    "i != j",
)


class Imitators(Theory):
    def frame(self) -> Frame:
        return Frame("Imitation", "Imitators" if self.source.peers == 1 else "Triples")

    @cached_property
    def kind(self) -> str:
        return "OneSample" if self.source.peers == 1 else "TwoSamples"

    def statements(self) -> dict[str, str]:
        found = {
            "valid": f"{self.kind}.Valid {self.range} {self.response} {self.defined}",
            "imitating": f"{self.kind}.Imitating {self.range} {self.response}",
            "improving": f"{self.kind}.Improving {self.range} {self.response}",
        }
        if self.source.peers == 1:
            motion = applied("OneSample.f", self.actions, self.response, self.rule.text_of("p"))
            found |= {claim: f"Favours {order.name} {self.range} {motion}" for claim, order in ORDERS.items()}
        return found

    def proof(self, claim: str) -> str:
        match claim:
            case "valid":
                (each,) = (part for part in responses.validity(self.prover) if isinstance(part, Condition))
                stated = self.obligations.stated(each.obligation, with_definedness=True)
                return applied(f"{self.kind}.valid", stated.proof, self.fact(TOTALS[self.source.peers]))
            case "imitating":
                return self.fact(responses.imitates(self.prover.subject).obligation)
            case "improving":
                return self._improving()
        return self._favours(ORDERS[claim])

    def _favours(self, order: Order) -> str:
        title = f"the net flow out of an action {order.shape.has_it} its payoff"
        claim = order.shape.of(lambda x: f"net(i, {x}, j, y)")
        shape = self.obligations.stated(about_pairs(title, claim, "i j", f"{PAYOFFS} y", f"i != j and {GIVEN}"))
        facts = [self.proved("valid"), self.proved("imitating")]
        facts += map(self.fact, (SHARES_NOT_NEGATIVE, SHARES_SUM_TO_ONE, SWAPPED))
        return applied("OneSample.favours", order.lemma, *facts, with_shape(shape, "i", "j", "y"))

    def _improving(self) -> str:
        if self.source.peers == 1:
            conditions = one_sample.PROPORTIONAL.obligation, one_sample.RATE_NOT_NEGATIVE.obligation
            return applied("OneSample.improving", self.proved("imitating"), *map(self.fact, conditions))
        return self._by_theorem_1()

    def _by_theorem_1(self) -> str:
        """The library asks for the rate of the form (1), which is the net flow's slope in the imitator's own payoff."""
        on_two = two_samples.HAS_THE_FORM.obligation, two_samples.RATE_NOT_NEGATIVE.obligation
        facts = map(self.fact, (UNORDERED, *on_two, *two_samples.THEOREM_1))
        ends = self.rule.text_of("lo"), self.rule.text_of("hi")
        worse, better = (f"TwoSamples.net {self.response} i {end} j y k y" for end in ends)
        rate = f"(rate := fun i j k y => ({worse} - {better}) / ({ends[1]} - {ends[0]}))"
        return applied("TwoSamples.theorem1", rate, self.proved("valid"), self.proved("imitating"), *facts)

    def at_point(self, claim: str, point: Point) -> str:
        if claim in ("valid", "imitating"):
            actions = [*self.source.actions, *(["r"] if claim == "imitating" else [])]
            return self.at_observation("holds", actions, point)
        if claim == "improving":
            return f"(fun symmetric => holds {self._meeting(point)} symmetric {data.bandit(point)})"
        return applied("holds", data.bandit(point))

    def _meeting(self, point: Point) -> str:
        """In proportion to the chance of each group: by the shares, or by draws without replacement."""
        members = self.source.actions
        if point.population:
            players = Counter(point.population)
            counts = data.vector(tuple(players[action] for action in range(1, point.size + 1)))
            factors = [_still_there(counts, each, members[:place]) for place, each in enumerate(members)]
        else:
            factors = [applied(self.rule.text_of("p"), each) for each in members]
        return f"(fun ({' '.join(members)} : K) => {' * '.join(factors)})"


def _still_there(counts: str, action: str, drawn: Sequence[str]) -> str:
    """How many players of an action are left, once players of these have been drawn."""
    taken = [f"(if {action} = {other} then 1 else 0)" for other in drawn]
    return f"({' - '.join([f'{counts} {action}', *taken])})"
