"""How obligations speak of a group of any size: an individual, the peer whom she may copy, and the *others*.

`net` is the net flow from the first member to the second, given what the others drew. It is made of C, the chance of
copying (see `prover/steps.py`), which is for one order of the others. Every order is equally likely, so a claim that
holds for each order holds of the mean. Where the order matters, the mean itself is a second, longer way to speak.

A claim that is the same for every order need only be proved for one arrangement of the others. That matters: seven
actions can coincide in 877 ways, and in only 64 of them do equal actions stand side by side.

With three samples, the members play i, j, k1 and k2, and are paid x, y, z1 and z2. In one order, `net` is

    C(i, x, j, y, k1, z1, k2, z2) − C(j, y, i, x, k1, z1, k2, z2)

and if the rule does not read what the samples played, the arrangement is z1 ≥ z2.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from symlearn.language.syntax import sample_name
from symlearn.prover.obligation import Notation, Obligation
from symlearn.prover.subject import Subject
from symlearn.rules.model import Draw, Source
from symlearn.rules.responses import call

MOST_AVERAGED = 4  # with more samples, a claim about whole responses in every order is too long
ARRANGED = "ours.arranged"


@dataclass(frozen=True, eq=False)
class Group:
    source: Source
    averaged: bool  # `net` is the mean over the orders of the others
    symmetric: bool  # the order of the others makes no difference to `net`
    reads_actions: bool  # some formula reads what the samples played

    @property
    def others(self) -> tuple[Draw, ...]:
        return self.source.draws[2:]

    @cached_property
    def notation(self) -> Notation:
        own, peer, *others = self.source.draws
        orders = list(itertools.permutations(others)) if self.averaged else [tuple(others)]
        flows = [f"{call('C', [own, peer, *order])} - {call('C', [peer, own, *order])}" for order in orders]
        net = flows[0] if len(flows) == 1 else f"({' + '.join(flows)}) / {len(flows)}"
        abbreviations = {call("net", self.source.draws): net, self.rate: f"{self.net('lo', 'hi')} / (hi - lo)"}
        seen = len(self.source.letters)
        return Notation(abbreviations, {"C": seen, "F": seen + 1, "G": seen + 1, "leaves": seen})

    def net(self, x: str, y: str) -> str:
        """The net flow from i to j when they are paid these."""
        return call("net", [("i", x), ("j", y), *self.others])

    @property
    def rate(self) -> str:
        """The net flow for each unit of the widest payoff gap."""
        return f"rate({', '.join(['i', 'j', *itertools.chain(*self.others)])})"

    def about(self, title: str, claim: str, actions: str, payoffs: str = "", **details: Any) -> Obligation:
        return Obligation(title, claim, actions, payoffs, notation=self.notation, **details)

    def about_a_pair(self, title: str, claim: str, payoffs: str, given: str = "", **details: Any) -> Obligation:
        """A claim about the net flow between two members who play differently, whatever the others drew."""
        arrangement = (
            self.arrangement([Draw("i", ""), *self.others, Draw("j", "")], self.others) if self.symmetric else []
        )
        premise = " and ".join(filter(None, ["i != j", given, *arrangement]))
        all_payoffs = " ".join([*payoffs.split(), *(other.payoff for other in self.others)])
        details |= {"given": premise, "theorem": ARRANGED if arrangement else ""}
        return self.about(title, claim, " ".join(self.source.actions), all_payoffs, **details)

    def arrangement(self, row: Sequence[Draw], movable: Sequence[Draw]) -> list[str]:
        """Conditions that some order of the movable members meets, in a row whose other members stay at its ends."""
        if len(movable) < 2:
            return []
        if self.reads_actions:
            return _side_by_side([member.action for member in row])
        return [f"{first.payoff} >= {second.payoff}" for first, second in itertools.pairwise(movable)]

    @property
    def side_by_side(self) -> str:
        """That equal actions stand side by side, which some order of the whole group has."""
        return " and ".join(_side_by_side(self.source.actions))

    def arrivals(self, payoffs: Sequence[str]) -> str:
        """How many of the members are expected to play r tomorrow, when they are paid these."""
        draws = list(zip(self.source.actions, payoffs, strict=True))
        responses = [call("F", [own, *draws[:place], *draws[place + 1 :]], "r") for place, own in enumerate(draws)]
        return f"({' + '.join(responses)})"

    @cached_property
    def affine_in_each_payoff(self) -> Obligation:
        """The arrivals are symmetric in the members, so it is enough to vary the payoff of the first."""
        source = self.source
        at_x, at_low, at_high = (self.arrivals([x, *source.payoffs[1:]]) for x in ("x", "lo", "hi"))
        claim = f"(hi - lo) * {at_x} == (hi - x) * {at_low} + (x - lo) * {at_high}"
        actions, payoffs = " ".join([*source.actions, "r"]), " ".join(source.payoffs)
        return self.about("a group's net flows are affine in each payoff", claim, actions, payoffs)


def _side_by_side(actions: Sequence[str]) -> list[str]:
    """An action that is an earlier one is also the one just before it."""
    pairs = itertools.combinations(enumerate(actions), 2)
    return [f"({a} != {b} or {actions[later - 1]} == {b})" for (earlier, a), (later, b) in pairs if later > earlier + 1]


_group = cache(Group)  # groups and obligations are told apart by identity, so each is made once


def groups_of(subject: Subject) -> list[Group]:
    """The ways to speak of the subject's group: for one order of the others and, if that matters, for their mean."""
    source, responses = subject.observes, [rule.model.response for rule in subject.rules]
    arguments = {word for response in responses for part in response.parts.values() for word in part.arguments}
    reads_actions = sample_name("played", 1) in arguments
    # A rule that looks at fewer samples than it is shown leaves out the last.
    looks_at_all = all(rule.model.observes == source for rule in subject.rules)
    if source.peers <= 2 or (looks_at_all and not any(response.shuffled for response in responses)):
        return [_group(source, averaged=False, symmetric=True, reads_actions=reads_actions)]
    in_one_order = _group(source, averaged=False, symmetric=False, reads_actions=reads_actions)
    on_average = _group(source, averaged=True, symmetric=True, reads_actions=reads_actions)
    return [in_one_order, on_average]
