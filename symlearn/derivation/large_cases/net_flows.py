"""Works out f for imitators who adopt only what they observe, as in `ours.net_flows` of `proofs/`.

A *draw* is an action with one of its payoffs. Imitators flow from one draw to another, and f(i) is what flows into
the draws of action i, less what flows out of them. What flows between two draws of one action cancels.

A rule that reads no action cannot tell apart two draws with the same payoff, so the flows are then worked out between
the payoffs. A thousand actions that each pay 0 or 1 need just two.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from symlearn.core.definitions import Play
from symlearn.core.observing import independent_draws
from symlearn.core.point import numeral
from symlearn.core.reals import Number, sign, total
from symlearn.derivation.large_cases.members import Piece
from symlearn.derivation.large_cases.sweeping import NO_SWEEP, Sweeping
from symlearn.derivation.large_cases.swept_motions import swept
from symlearn.language.interpreter import Value
from symlearn.language.syntax import without_place
from symlearn.prover.subject import Subject
from symlearn.rules.behaviour import Behaviour

ACTION_NAMES = {"i", "j", "k", "played"}  # by which a part reads what she and her samples played
FEWEST_SWEPT = 30  # kinds. Fewer are quicker by pairs
Draw = tuple[Value, Value]  # an action and a payoff


@dataclass(frozen=True)
class Kind:
    """Some draws that the rule cannot tell apart."""

    action: int  # of one of them
    payoff: Number
    chances: list[tuple[int, Number]]  # the action of each, and the share of the population that has that draw

    @property
    def share(self) -> Number:
        return total(chance for _, chance in self.chances)


def f_by_net_flows(play: Play, most_switches: float = math.inf) -> list[Number] | None:
    """f, or None for any other sort of agent, or if there are too many switches to work out. The rule must be valid."""
    if not play.model.response.only_observed:
        return None
    flows = Flows(play)
    growths = flows.by_sweeps() if len(flows.kinds) >= FEWEST_SWEPT else None
    if growths is None and len(flows.kinds) ** play.model.observes.size > most_switches:
        return None
    terms: dict[int, list[Number]] = {action: [] for action in play.actions}
    for kind, growth in zip(flows.kinds, growths or flows.by_pairs(), strict=True):
        for action, chance in kind.chances:
            terms[action].append(chance * growth)
    return list(map(total, terms.values()))


def _kinds(play: Play, reads_actions: bool) -> list[Kind]:
    kinds: dict[Hashable, Kind] = {}
    for action, share in enumerate(play.shares, 1):
        for payoff, chance in play.point.bandit[action - 1] if sign(share) else ():
            key = (action, numeral(payoff)) if reads_actions else numeral(payoff)
            kinds.setdefault(key, Kind(action, payoff, [])).chances.append((action, share * chance))
    return list(kinds.values())


class Flows:
    """Two ways to find the *growth* of each kind of draw: the net flow into it, for each unit of its share."""

    def __init__(self, play: Play) -> None:
        self.play = play
        reads = itertools.chain(*map(play.rule.reads, play.model.response.formulas_by_key.values()))
        self.reads_actions = not ACTION_NAMES.isdisjoint(map(without_place, reads))
        self.kinds = _kinds(play, self.reads_actions)
        self.draws = [(kind.action, kind.payoff) for kind in self.kinds]
        self.shares = [kind.share for kind in self.kinds]

    @cached_property
    def _onlookers(self) -> list[tuple[tuple[Value, ...], Number]]:
        """The other samples, as `copies` takes them, with their chance. Any sample may be the one who is copied."""
        peers, options = self.play.model.observes.peers, list(zip(self.draws, self.shares, strict=True))
        others = independent_draws(options, peers - 1, ordered=self.play.model.response.shuffled)
        return [(tuple(itertools.chain(*rest)), peers * chance) for rest, chance in others]

    def _copies(self, behaviour: Behaviour) -> Callable[..., Value]:
        words = Subject((self.play.rule,)).scope([behaviour], lambda action: self.play.means[action - 1])
        return words["copies"]

    def by_pairs(self) -> list[Number]:
        copies, draws = self._copies(self.play.behaviour), self.draws
        terms: dict[int, list[Number]] = defaultdict(list)
        for first, second in itertools.combinations(range(len(draws)), 2):
            if self.reads_actions and self.kinds[first].action == self.kinds[second].action:
                continue
            nets = (chance * _net(copies, draws[second], rest, draws[first]) for rest, chance in self._onlookers)
            net = total(nets)
            terms[first].append(net * self.shares[second])
            terms[second].append(-net * self.shares[first])
        return [total(terms[place]) for place in range(len(draws))]

    def by_sweeps(self) -> list[Number] | None:
        """One sweep gives the net flows from a draw to all the others. None where sweeps do not serve."""
        with suppress(*NO_SWEEP):
            domain, behaviour = swept(self.play, self.draws)
            return domain.draws.added_up(self._swept_flows(domain, self._copies(behaviour)))
        return None

    def _swept_flows(self, domain: Sweeping, copies: Callable[..., Value]) -> Iterator[Piece]:
        for (action, payoff), share in zip(self.draws, self.shares, strict=True):
            domain.apart = action if self.reads_actions else None
            for rest, chance in self._onlookers:
                weight = share * chance
                for stretch, net in domain.pieces(partial(_net, copies, (action, payoff), rest)):
                    yield Piece(stretch, weight * net)


def _net(copies: Callable[..., Value], origin: Draw, onlookers: tuple[Value, ...], target: Draw) -> Value:
    """The chance of a switch from one draw to another, less that of the switch back."""
    return copies(*origin, *target, *onlookers) - copies(*target, *origin, *onlookers)
