"""Works out f for imitators who adopt only what they observe, as in `ours.net_flows` of `proofs/`.

A *draw* is an action with one of its payoffs. Imitators flow from one draw to another, and f(i) is what flows into
the draws of action i, less what flows out of them. What flows between two draws of one action cancels.

A rule that reads no action cannot tell apart two draws with the same payoff, so the flows are then worked out between
the payoffs. A thousand actions that each pay 0 or 1 need just two.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from symlearn.core.definitions import Play
from symlearn.core.observing import independent_draws
from symlearn.core.point import numeral
from symlearn.core.reals import Number, sign, total
from symlearn.language.syntax import without_place
from symlearn.prover.subject import Subject

ACTION_NAMES = {"i", "j", "k", "played"}  # by which `switch` reads what she and her samples played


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
    reads = play.rule.reads(play.model.response.formulas_by_key["switch"])
    reads_actions = not ACTION_NAMES.isdisjoint(map(without_place, reads))
    kinds = _kinds(play, reads_actions)
    if len(kinds) ** play.model.observes.size > most_switches:
        return None
    terms: dict[int, list[Number]] = {action: [] for action in play.actions}
    for kind, growth in zip(kinds, _growths(play, kinds, reads_actions), strict=True):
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


def _growths(play: Play, kinds: list[Kind], reads_actions: bool) -> list[Number]:
    """The net flow into each kind of draw, for each unit of its share."""
    peers = play.model.observes.peers
    copies = Subject((play.rule,)).scope([play.behaviour], play.means.__getitem__)["copies"]
    draws = [(kind.action, kind.payoff) for kind in kinds]
    shares = [kind.share for kind in kinds]
    # The other samples, as `copies` takes them, with their chance. Any of the samples may be the one who is copied.
    others = independent_draws(list(zip(draws, shares, strict=True)), peers - 1, ordered=play.model.response.shuffled)
    onlookers = [(tuple(itertools.chain(*rest)), peers * chance) for rest, chance in others]

    terms: dict[int, list[Number]] = defaultdict(list)
    for first, second in itertools.combinations(range(len(kinds)), 2):
        if reads_actions and kinds[first].action == kinds[second].action:
            continue
        to_second, to_first = draws[first] + draws[second], draws[second] + draws[first]
        net = total(chance * (copies(*to_first, *rest) - copies(*to_second, *rest)) for rest, chance in onlookers)
        terms[first].append(net * shares[second])
        terms[second].append(-net * shares[first])
    return [total(terms[place]) for place in range(len(kinds))]
