"""Keeps an attack short where the oracle is slow. Work is counted in formulas evaluated, so a run can be repeated."""

import math
from collections import Counter

from tests.differential.worlds import Correlated

BUDGET = 2500  # for each kind of attack on one setting


def _orders(items):
    return math.factorial(len(items)) // math.prod(map(math.factorial, Counter(items).values()))


def of_observation(setting, seen):
    return len(setting.actions) if setting.learns else _orders(seen[1:]) * setting.samples


def of_bandit(setting, case):
    (bandit, population), size = case, len(setting.actions)
    if setting.revises:
        return size**2
    if setting.forgone:
        worlds = len(bandit.worlds) if isinstance(bandit, Correlated) else math.prod(map(len, bandit.values()))
        return worlds * size**3  # each formula has a loop over the actions
    if isinstance(population, tuple):
        return _orders(population) * math.prod(len(bandit[k]) for k in population) * setting.samples
    of_a_peer = sum(len(bandit[k]) for k, share in population.items() if share)
    if setting.learns:
        return sum(map(len, bandit.values())) * of_a_peer**setting.samples * size
    return of_a_peer ** (1 + setting.samples) * setting.samples


def is_slow(setting):
    return setting.forgone or setting.samples > (0 if setting.learns else 2)


def affordable(setting, cases, cost, random):
    """As many of the cases as the budget allows, picked at random."""
    cases, left = list(cases), BUDGET
    for case in random.sample(cases, len(cases)):
        if (price := cost(setting, case)) <= left:
            left -= price
            yield case
