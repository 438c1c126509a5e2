"""The joint distribution of every action's payoff. A bandit is a table from actions to lotteries."""

import itertools
import math


class Correlated(dict):
    """A bandit whose arms are the marginals of some worlds. A world is a chance, and what each action pays in it."""

    def __init__(self, worlds):
        self.worlds = [(chance, u) for chance, u in worlds if chance]
        for chance, u in self.worlds:
            for action, x in u.items():
                arm = self.setdefault(action, {})
                arm[x] = arm.get(x, 0) + chance


def draws(bandit, actions):
    """One independent draw from each of these actions: the chance, and the payoffs."""
    for outcome in itertools.product(*(bandit[action].items() for action in actions)):
        yield math.prod(chance for _, chance in outcome), tuple(x for x, _ in outcome)


def worlds_of(bandit):
    if isinstance(bandit, Correlated):
        return bandit.worlds
    return [(chance, dict(zip(bandit, payoffs, strict=True))) for chance, payoffs in draws(bandit, bandit)]


def coupled(bandit, random):
    """The same arms, driven by one uniform number. Each arm lays out its payoffs on [0, 1] in an order of its own."""
    steps = {}
    for action, arm in bandit.items():
        order = random.sample(list(arm), len(arm))
        steps[action] = list(zip(itertools.accumulate(arm[x] for x in order), order, strict=True))
    cuts = sorted({0, *(end for ends in steps.values() for end, _ in ends)})
    return Correlated(
        (high - low, {action: next(x for end, x in ends if end >= high) for action, ends in steps.items()})
        for low, high in itertools.pairwise(cuts)
    )
