"""Sampled imitation against a plain NumPy simulation of the same process, and its cost as the population grows."""

from functools import partial

import numpy as np

import symlearn as sl
from benchmarks.measuring import progress, timed
from benchmarks.settings import Settings
from benchmarks.tables import duration, table
from symlearn.floating.arrays import Array

RUNS = STEPS = 100
POPULATIONS = (1_000, 100_000, 10_000_000)
ACTIONS = (3, 5, 10)  # of the games in which the two are compared
RULES = ("proportional", "imitate-the-best", "imitate-the-best-of-four")  # with one sample, two and four


def random_game(actions: int) -> Array:
    """A symmetric game whose payoffs are in [0, 1] and all differ, which makes the most cells to go through."""
    return np.random.default_rng(actions).permutation(actions**2).reshape(actions, actions) / actions**2


def plain_numpy(payoffs: Array, individuals: int, runs: int, steps: int) -> Array:
    """Proportional imitation from equal shares, with an entry for each individual. Gives each run's last shares."""
    random = np.random.default_rng(0)
    own_place, run = np.arange(individuals), np.arange(runs)[:, None]
    actions = np.tile(own_place % len(payoffs), (runs, 1))
    for _ in range(steps):
        paid = payoffs[actions, actions[run, random.integers(individuals, size=actions.shape)]]
        peer = (own_place + random.integers(1, individuals, size=actions.shape)) % individuals
        copies = random.random(actions.shape) < paid[run, peer] - paid
        actions = np.where(copies, actions[run, peer], actions)
    return (actions[:, :, None] == np.arange(len(payoffs))).mean(axis=1)


def with_symlearn(name: str, payoffs: Array, individuals: int, runs: int, steps: int) -> Array:
    """The same for any rule. It also reads the rule, follows the expected motion, and records every step."""
    values = {"alpha": 0, "omega": 1} if sl.load(name).parameters else {}
    return sl.simulate(name, payoffs, set=values, individuals=individuals, runs=runs, steps=steps).sampled[:, -1]


def _seconds(name: str, actions: int, individuals: int) -> float:
    progress(f"{name} with {actions} actions and {individuals:,} individuals")
    return timed(partial(with_symlearn, name, random_game(actions), individuals, RUNS, STEPS), repeats=3).seconds


def _against_numpy(actions: int) -> list[str]:
    individuals = POPULATIONS[0]
    ours = _seconds("proportional", actions, individuals)
    theirs = timed(partial(plain_numpy, random_game(actions), individuals, RUNS, STEPS), repeats=3).seconds
    return [str(actions), duration(theirs), duration(ours), f"{theirs / ours:.1f}×"]


def measure(settings: Settings) -> list[str]:
    sizes = f"{RUNS} runs of {STEPS} steps"
    heading = [f"actions, for {POPULATIONS[0]:,} individuals and {sizes}", "plain NumPy", "symlearn", "speed-up"]
    compared = table(heading, map(_against_numpy, ACTIONS))
    heading = [f"rule, for {ACTIONS[0]} actions and {sizes}", *(f"{size:,} individuals" for size in POPULATIONS)]
    rows = ([name, *(duration(_seconds(name, ACTIONS[0], size)) for size in POPULATIONS)] for name in RULES)
    return [compared, table(heading, rows)]
