"""Searches for a point that refutes a property: ties, ends, breakpoints, extreme states and larger n."""

import contextlib
import itertools
import re
from fractions import Fraction

import numpy as np

from tests.differential import costs
from tests.differential.arithmetic import TooSmall
from tests.differential.lotteries import lowered, mixture, spread
from tests.differential.oracle import ORDERS, refuted_by_bandit, refuted_by_observation
from tests.differential.setting import setting_of, size_of
from tests.differential.worlds import coupled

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


def shares_with_zeros(random, size, most=None):
    """At most so many actions are in use."""
    used = random.sample(range(1, size + 1), min(size, most or size, random.choice((1, 2, 2, 3, size, size))))
    return dict.fromkeys(range(1, size + 1), Fraction(0)) | dict(
        zip(used, shares(random, len(used)).values(), strict=True)
    )


def random_setting(table, size, random, **fixed):
    """None if no point in scope turns up."""
    for _ in range(60):
        values = {
            head.removesuffix("[i]"): _vector(random, size) if head.endswith("[i]") else _number(random)
            for head in [*table.get("parameters", ()), *table.get("update", ())]
        }
        if table["kind"] == "learning" and "choose" not in table:
            values["sigma"] = shares(random, size)
        if table["kind"] == "protocol":
            values["p"] = shares_with_zeros(random, size)
        if setting := setting_of(table, size, values | fixed):
            return setting
    return None


def settings(table, random, **fixed):
    """Small n, and one larger: past every label and bound on n that the rule mentions."""
    mentioned = [int(k) for k in re.findall(r"[=<>] (\d)\b", str(table))]
    sizes = [size_of(table)] * 6 if size_of(table) else [2, 3, 2, 3, 4, 5, max([5, *mentioned]) + 1]
    has_variables = {"parameters", "update"} & table.keys() or (table["kind"] == "learning" and "sigma" not in table)
    if table["kind"] == "protocol":  # its points are cheap, and the shares are part of the setting
        sizes *= 3
    elif not has_variables:
        sizes = sorted({*sizes})
    return filter(None, (random_setting(table, size, random, **fixed) for size in sizes))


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


def _observations(setting, random):
    values = payoffs(setting, random)
    if setting.revises:  # a protocol sees the whole bandit, and is judged there
        return
    if setting.forgone:
        for j, among in itertools.product(setting.actions, (values[:2], values)):
            alone = [{k: values[(k == j) == is_best] for k in setting.actions} for is_best in (False, True)]
            for u in (random.choice(alone), *({k: random.choice(among) for k in setting.actions} for _ in range(3))):
                yield (j, u[j]), *u.items()
        return
    if not setting.samples:
        yield from (((j, x),) for j in setting.actions for x in values)
        return
    for group in _groups(setting, 1 + setting.samples, random, 4):
        for among in (values[:2], values[:2], values, values):
            seen = tuple((action, random.choice(among)) for action in random.sample(group, len(group)))
            if setting.allows_observation(seen):
                yield seen


def observations(setting, random):
    found = _observations(setting, random)
    return costs.affordable(setting, found, costs.of_observation, random) if costs.is_slow(setting) else found


def arm(setting, mean, values, random):
    """A distribution with this mean that the environment allows, on the payoffs given if it is a lottery."""
    if setting.environments == "sure" or (mean in values and random.random() < 0.5):
        return {mean: Fraction(1)}
    return mixture(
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


def _populations(setting, random):
    """Whom the agent meets: the members of a group for an imitator, and the shares of her peers for a learner."""
    size = len(setting.actions)
    if setting.imitates:
        groups = _groups(setting, 1 + setting.samples, random, 2)
        return random.sample(groups, 3) + groups[:1]
    count = 3 if size < 5 and not setting.revises else 1
    return [shares_with_zeros(random, size, 3) if setting.samples else () for _ in range(count)]


def _bandits(setting, random, gain):
    values, populations = payoffs(setting, random), _populations(setting, random)
    for place, population in enumerate(populations, 1):
        played = sorted({*population}) if setting.imitates and len({*population}) > 1 else list(setting.actions)

        def bandit(places, support, played=played):
            unplayed = {k: {random.choice(values[:2]): Fraction(1)} for k in setting.actions if k not in played}
            means = {k: setting.low + (setting.high - setting.low) * place for k, place in places.items()}
            found = unplayed | {k: arm(setting, mean, support, random) for k, mean in means.items()}
            return dict(sorted(found.items()))

        yield from ((bandit(places, values), population) for places in _places(played, random))
        is_small = len(played) <= (3 if costs.is_slow(setting) else 4) or "sigma" in setting.table
        if len(played) > 2 and is_small and place == len(populations) and setting.samples <= 2 and not setting.revises:
            weakest = _weakest_direction(lambda places, met=population: gain(bandit(places, values[:2]), met), played)
            yield bandit(weakest, values[:2]), population


def _games_of_a_protocol(setting, random):
    """Sure payoffs at an equilibrium, just beside one and, where there is no range, far from 0 and 1."""
    used, span = [k for k, share in setting.names["p"].items() if share], setting.high - setting.low
    level = setting.low + span * random.choice(BREAKPOINTS[1:])
    nash = {k: level if k in used else random.choice((level, setting.low)) for k in setting.actions}
    games = [nash, *(nash | {random.choice(setting.actions): level + span * way} for way in (TINY, -TINY))]
    if not setting.bounded:
        games += [{k: random.choice(OUTSIDE) for k in setting.actions} for _ in range(3)]
        games += [{k: scale * payoff + shift for k, payoff in nash.items()} for scale, shift in ((1, -7), (30, 2))]
    return filter(setting.allows_bandit, ({k: {payoff: Fraction(1)} for k, payoff in game.items()} for game in games))


def bandits(setting, random, gain=None):
    """Pairs of a bandit and a population. For imitation the actions that nobody plays pay one end of the range."""
    found = list(_bandits(setting, random, gain or setting.gain))
    if setting.revises:
        found += [(game, ()) for game in _games_of_a_protocol(setting, random)]
    if setting.learns and setting.samples:  # all her peers play one action
        found += [
            (random.choice(found)[0], {k: Fraction(k == only) for k in setting.actions})
            for only in [*setting.actions] * 2
        ]
    if setting.forgone:
        found += [(coupled(bandit, random), ()) for bandit, _ in found if max(map(len, bandit.values())) > 1]
    return costs.affordable(setting, found, costs.of_bandit, random) if costs.is_slow(setting) else found


def _lottery(setting, values, random):
    """Often nearly sure, so that a rare payoff is weighed against one common payoff."""
    if setting.environments == "sure":
        return {random.choice(values): Fraction(1)}
    common = random.choice(random.choice((values[:2], values)))
    others = [x for x in values if x != common]
    if random.random() < 0.5:
        return {common: Fraction(999, 1000), random.choice(others): Fraction(1, 1000)}
    support = [common, *random.sample(others, min(len(others), random.choice((0, 1, 1, 2))))]
    return dict(zip(support, shares(random, len(support)).values(), strict=True))


def _ranked_bandit(setting, worsened, values, random):
    """Some actions share one lottery, and each of the others has a worse one, often by very little.

    With it come the shares of an infinite population. An imitator's has actions of both sorts.
    """
    top, order = _lottery(setting, values, random), random.sample(setting.actions, len(setting.actions))
    parts = random.choice(([1], [1, Fraction(1, 2)], [TINY], [1, TINY]))
    if setting.environments == "sure":
        parts, values = [1], [*values, max(setting.low, min(top) - TINY)]
    best = order[: random.randint(1, len(order) - 1)]
    bandit = {k: top if k in best else worsened(top, random.choice(parts), values, random) for k in setting.actions}
    if not setting.imitates:
        return bandit, shares_with_zeros(random, len(order), 3)
    used = {order[0], order[-1], random.choice((order[0], order[1]))}
    return bandit, dict.fromkeys(setting.actions, 0) | dict(zip(used, shares(random, len(used)).values(), strict=True))


def ranked_bandits(setting, random):
    """Pairs of a bandit in which some actions dominate stochastically, and a population."""
    values, count = payoffs(setting, random), {2: 24, 3: 10, 4: 6}.get(len(setting.actions), 3)
    ways = (lowered, spread) if setting.environments == "general" else (lowered,)
    cases = [_ranked_bandit(setting, worsened, values, random) for worsened in ways * count]
    return costs.affordable(setting, cases, costs.of_bandit, random)


def _refutations(setting, claims, random):
    """What each point tried refutes, and the point."""
    yield from ((refuted_by_observation(setting, seen), (seen,)) for seen in observations(setting, random))
    if setting.revises or claims - {"valid", "imitating", *ORDERS}:
        yield from ((refuted_by_bandit(setting, *case, dominance=False), case) for case in bandits(setting, random))
    if claims & ORDERS.keys():
        yield from ((refuted_by_bandit(setting, *case), case) for case in ranked_bandits(setting, random))


def attack(table, claims, random, **fixed):
    """For each of the claims that some point refutes, that point. The search ends if the rule is not valid."""
    found = {}
    for setting in settings(table, random, **fixed):
        with contextlib.suppress(TooSmall):
            for refuted, point in _refutations(setting, {*claims}, random):
                found = dict.fromkeys(refuted & {*claims}, (setting.values, *point)) | found
                if "valid" in refuted:
                    return found
    return found
