"""Searches for a point that refutes a property: ties, ends, breakpoints, extreme states and larger n."""

import contextlib
import itertools
import re
from fractions import Fraction

import numpy as np

from tests.differential.arithmetic import TooSmall
from tests.differential.oracle import refuted_by_bandit, refuted_by_observation, setting_of, size_of

TINY = Fraction(1, 10**9)
BREAKPOINTS = [Fraction(text) for text in ("0", "1", "1/2", "1/3", "2/3", "1/4")]
INSIDE = [*BREAKPOINTS, TINY, 1 - TINY, Fraction(1, 7), Fraction(9, 10)]
OUTSIDE = [Fraction(text) for text in ("-3", "-1", "-1/2", "0", "1", "3/2", "2", "5", "20")]


def _number(random):
    return random.choice(INSIDE if random.random() < 0.75 else OUTSIDE)


def _vector(random, size):
    """Few different values, so that ties are common and an assumption on every entry can hold."""
    values = [_number(random) for _ in range(random.choice((1, 2, 3, 4)))]
    return {k: random.choice(values) for k in range(1, size + 1)}


def shares(random, size):
    choices = random.choice(([1], [1, 2], [1, 2, 3, 5], [1, 1000], [1, 1, 1, 10**6]))
    weights = [random.choice(choices) for _ in range(size)]
    return {k: Fraction(weight, sum(weights)) for k, weight in enumerate(weights, 1)}


def random_setting(table, size, random, **fixed):
    """None if no point in scope turns up."""
    for _ in range(60):
        values = {
            head.removesuffix("[i]"): _vector(random, size) if head.endswith("[i]") else _number(random)
            for head in [*table.get("parameters", ()), *table.get("update", ())]
        }
        if table["kind"] == "learning" and "choose" not in table:
            values["sigma"] = shares(random, size)
        if setting := setting_of(table, size, values | fixed):
            return setting
    return None


def settings(table, random, **fixed):
    """Small n, and one larger: past every label and bound on n that the rule mentions."""
    mentioned = [int(k) for k in re.findall(r"[=<>] (\d)\b", str(table))]
    sizes = [size_of(table)] * 6 if size_of(table) else [2, 3, 2, 3, 4, 5, max([5, *mentioned]) + 1]
    has_variables = {"parameters", "update"} & table.keys() or (table["kind"] == "learning" and "sigma" not in table)
    found = (random_setting(table, size, random, **fixed) for size in (sizes if has_variables else sorted({*sizes})))
    return filter(None, found)


def payoffs(setting, random):
    """The two ends first."""
    places = [0, 1] if setting.environments == "binary" else [*BREAKPOINTS, *random.sample(INSIDE[6:], 2)]
    return [setting.low + (setting.high - setting.low) * place for place in places]


def _groups(setting, members, random, count):
    """Who meets whom. Every action is in some group, however many there are."""
    actions = list(setting.actions)
    groups = [(*random.sample(actions, members),) for _ in range(count * (len(actions) >= members))]
    groups += [(k, *random.choices(actions, k=members - 1)) for k in actions]
    return groups + [(k, *[other] * (members - 1)) for k, other in itertools.permutations(actions[:3], 2)]


def observations(setting, random):
    values = payoffs(setting, random)
    if not setting.samples:
        yield from (((j, x),) for j in setting.actions for x in values)
        return
    for group in _groups(setting, 1 + setting.samples, random, 4):
        for among in (values[:2], values[:2], values, values):
            seen = tuple((action, random.choice(among)) for action in random.sample(group, len(group)))
            if setting.allows_observation(seen):
                yield seen


def _mixture(low, high, mean):
    if mean in (low, high):
        return {mean: Fraction(1)}
    return {low: (high - mean) / (high - low), high: (mean - low) / (high - low)}


def arm(setting, mean, values, random):
    """A distribution with this mean that the environment allows, on the payoffs given if it is a lottery."""
    if setting.environments == "sure" or (mean in values and random.random() < 0.5):
        return {mean: Fraction(1)}
    return _mixture(
        random.choice([x for x in values if x <= mean]), random.choice([x for x in values if x >= mean]), mean
    )


def _places(actions, random):
    """Means, as places in the range: equal, nearly equal, split in two, nearly split in two, and anything."""
    level, some = random.choice(INSIDE[2:6]), random.sample(actions, random.randint(1, len(actions) - 1))
    yield dict.fromkeys(actions, random.choice(BREAKPOINTS))
    yield from ({k: level + way * TINY * (k == some[0]) for k in actions} for way in (1, -1))
    yield {k: Fraction(k in some) for k in actions}
    yield {k: 1 if k == some[0] else 0 if k == some[-1] else 1 - TINY for k in actions}
    yield {k: random.choice(INSIDE) for k in actions}


def _weakest_direction(gain, actions):
    """Were the gain a quadratic form in the means, where it would be least. Floats only guide the search."""
    free = actions[:-1]
    at = {(a, b): float(gain({k: int(k in (a, b)) for k in actions})) for a in free for b in free if a <= b}
    form = [[at[a, a] if a == b else (at[min(a, b), max(a, b)] - at[a, a] - at[b, b]) / 2 for b in free] for a in free]
    direction = [*np.linalg.eigh(np.array(form))[1][:, 0], 0]
    return {k: (1 + Fraction(round(1000 * entry), 1000)) / 2 for k, entry in zip(actions, direction, strict=True)}


def bandits(setting, random, gain=None, members=None):
    """Pairs of a bandit and a population. For imitation the actions that nobody plays pay one end of the range."""
    values, gain = payoffs(setting, random), gain or setting.gain
    groups = [()] * (3 if len(setting.actions) < 5 else 1)
    if setting.samples:
        groups = _groups(setting, members or 1 + setting.samples, random, 2)
        groups = random.sample(groups, 3) + groups[:1]
    for group in groups:
        played = sorted({*group}) if len({*group}) > 1 else list(setting.actions)

        def bandit(places, support, played=played):
            unplayed = {k: {random.choice(values[:2]): Fraction(1)} for k in setting.actions if k not in played}
            means = {k: setting.low + (setting.high - setting.low) * place for k, place in places.items()}
            return unplayed | {k: arm(setting, mean, support, random) for k, mean in means.items()}

        yield from ((bandit(places, values), group) for places in _places(played, random))
        if len(played) > 2 and (len(played) <= 4 or "sigma" in setting.table) and group is groups[-1]:
            weakest = _weakest_direction(lambda places, group=group: gain(bandit(places, values[:2]), group), played)
            yield bandit(weakest, values[:2]), group


def attack(table, claims, random, **fixed):
    """For each of the claims that some point refutes, that point."""
    found = {}
    for setting in settings(table, random, **fixed):
        with contextlib.suppress(TooSmall):
            for seen in observations(setting, random):
                found = dict.fromkeys(refuted_by_observation(setting, seen), (setting.values, seen)) | found
            if "valid" in found:
                break
            for bandit, population in bandits(setting, random) if {*claims} - {"valid", "imitating"} else ():
                point = (setting.values, bandit, population)
                found = dict.fromkeys(refuted_by_bandit(setting, bandit, population), point) | found
    return {claim: point for claim, point in found.items() if claim in claims}
