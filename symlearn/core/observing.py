"""Who meets whom, what they are paid, and how likely that is.

Where the order of the peers makes no difference, one order may stand for them all, with the sum of their chances. That
is what makes six samples affordable.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from flint import fmpq

from symlearn.core.exact import Arm
from symlearn.core.reals import Number, sign
from symlearn.rules.behaviour import Observation

Group = tuple[int, ...]  # each member's action, one's own first
Item = TypeVar("Item")


def independent_draws(
    options: Sequence[tuple[Item, Number]], count: int, ordered: bool
) -> Iterator[tuple[list[Item], Number]]:
    """So many independent draws from some options with their chances, and how likely each result is."""
    places = range(len(options))
    results = (
        itertools.product(places, repeat=count) if ordered else itertools.combinations_with_replacement(places, count)
    )
    for result in results:
        chance = math.prod(options[place][1] for place in result)
        yield [options[place][0] for place in result], chance if ordered else count_orders(result) * chance


def count_orders(items: Sequence[int]) -> int:
    """In how many different orders the items can stand."""
    return math.factorial(len(items)) // math.prod(map(math.factorial, Counter(items).values()))


def _in_use(shares: Sequence[Number]) -> list[tuple[int, Number]]:
    return [(action, share) for action, share in enumerate(shares, 1) if share and sign(share)]


def groups_from_shares(
    own: Sequence[Number], peers: Sequence[Number], count: int, ordered: bool
) -> Iterator[tuple[Group, Number]]:
    """One's own action is drawn from the first shares, and those of so many peers from the second."""
    options = _in_use(peers)
    for action, share in _in_use(own):
        for others, chance in independent_draws(options, count, ordered):
            yield (action, *others), share * chance


def groups_in_population(population: Sequence[int], count: int, ordered: bool) -> Iterator[tuple[Group, Number]]:
    """An individual and so many others are drawn from a finite population, without replacement."""
    players = Counter(population)
    options = [(action, 1) for action in sorted(players)]
    for action, _ in options:
        for others, orders in independent_draws(options, count, ordered):
            group = (action, *others)
            ways = orders * math.prod(math.perm(players[each], times) for each, times in Counter(group).items())
            if ways:
                yield group, fmpq(ways, math.perm(len(population), 1 + count))


def observations(group: Group, bandit: Sequence[Arm], ordered: bool) -> Iterator[tuple[Observation, Number]]:
    """What one group can observe. Each member's payoff is drawn independently."""
    if ordered:
        for outcomes in itertools.product(*[bandit[action - 1] for action in group]):
            payoffs, chances = zip(*outcomes, strict=True)
            yield list(zip(group, payoffs, strict=True)), math.prod(chances)
        return
    own, *peers = group
    runs = [(own, 1), *((action, len(list(run))) for action, run in itertools.groupby(peers))]
    for parts in itertools.product(*(independent_draws(bandit[action - 1], count, ordered) for action, count in runs)):
        seen = [(action, payoff) for (action, _), (paid, _) in zip(runs, parts, strict=True) for payoff in paid]
        yield seen, math.prod(chance for _, chance in parts)
