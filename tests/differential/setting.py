"""What a rule does at one point: its response to an observation, and its expected motion in a bandit.

An observation is a tuple of (action, payoff) pairs. One's own comes first, and then those of the samples or, where
forgone payoffs are seen, those of all the actions. A population is a tuple with the action of each individual, or a
table of the shares of an infinite one.
"""

import itertools
import math
import re
from collections import Counter
from fractions import Fraction
from functools import cache

from tests.differential.arithmetic import Undefined, compiled, sign
from tests.differential.lotteries import is_distribution, mean
from tests.differential.worlds import draws, worlds_of


def size_of(table):
    """The number of actions, where the rule fixes it."""
    literal = [len(table[key]) for key in ("sigma", "A", "B") if isinstance(table.get(key), list)]
    return table.get("actions", literal[0] if literal else None)


def samples_of(table):
    return table.get("samples", 1 if table["kind"] == "imitation" else 0)


def _about_samples(sampled):
    numbered = list(enumerate(sampled, 1))
    return {"played": {t: action for t, (action, _) in numbered}, "paid": {t: payoff for t, (_, payoff) in numbered}}


class Setting:
    """A rule with n actions, at given parameters and in a given state. A vector is a table from actions to numbers."""

    def __init__(self, table, size, values):
        self.table, self.values, self.actions = table, values, range(1, size + 1)
        self.learns, self.imitates, self.revises = (table["kind"] == k for k in ("learning", "imitation", "protocol"))
        self.samples, self.forgone = samples_of(table), table.get("forgone", False)
        self.environments = "sure" if self.revises else table.get("environments", "general")
        self.bounded = "payoffs" in table or not self.revises
        heads = {tuple(re.findall(r"\w+", head)): body for head, body in table.get("define", {}).items()}
        self.defined = frozenset(head[0] for head in heads)
        self.names = values | {"n": size, "the actions": self.actions, "the samples": range(1, self.samples + 1)}
        self.names |= {head[0]: compiled(body, self.defined, head[1:]) for head, body in heads.items()}
        if "sigma" in table:
            self.names["sigma"] = dict(zip(self.actions, map(self.value, table["sigma"]), strict=True))
        if "choose" in table:
            self.names["sigma"] = self.vector(table["choose"])
        self.low, self.high = (Fraction(self.value(end)) for end in table.get("payoffs", (0, 1)))
        self._learned, self._imitated = cache(self._learned), cache(self._imitated)

    def value(self, formula, **more):
        return compiled(formula, self.defined)(self.names | more)

    def vector(self, formula, **more):
        return {i: self.value(formula, i=i, **more) for i in self.actions}

    # What claims cover

    def in_scope(self):
        if size_of(self.table) not in (None, len(self.actions)) or self.low >= self.high:
            return False
        if self.learns and not (min(self.names["sigma"].values()) > 0 and is_distribution(self.names["sigma"])):
            return False
        if "p" in self.names and not is_distribution(self.names["p"]):
            return False
        return all(map(self.value, self.table.get("assume", ())))

    def allows_payoff(self, x):
        if self.environments == "binary":
            return not sign(x - self.low) or not sign(x - self.high)
        return not self.bounded or sign(x - self.low) >= 0 >= sign(x - self.high)

    def allows_observation(self, seen):
        if len(seen) != 1 + (len(self.actions) if self.forgone else self.samples):
            return False
        if (self.forgone or self.environments == "sure") and len(set(seen)) != len(dict(seen)):
            return False  # one action pays two amounts
        return all(action in self.actions and self.allows_payoff(x) for action, x in seen)

    def allows_bandit(self, bandit):
        if list(bandit) != list(self.actions) or any(chance < 0 for chance, _ in getattr(bandit, "worlds", ())):
            return False
        if self.environments == "sure" and any(len(arm) > 1 for arm in bandit.values()):
            return False
        return all(is_distribution(arm) and all(map(self.allows_payoff, arm)) for arm in bandit.values())

    # The response

    def response(self, own, *others):
        """Tomorrow's probabilities, after an observation."""
        return self._learned(own, *others) if self.learns else self._imitated(own, *sorted(others))

    def _learned(self, own, *others):
        table, sigma, (j, x), tomorrow = self.table, self.names["sigma"], own, {}
        seen = {"j": j, "x": x} | ({"u": dict(others)} if self.forgone else _about_samples(others))
        for head, formula in table.get("update", {}).items():  # one that reads new(v) must stand below v's
            word, evaluate = head.removesuffix("[i]"), self.vector if head.endswith("[i]") else self.value
            tomorrow[word] = seen[f"new {word}"] = evaluate(formula, **seen)
        if "choose" in table:
            return self.vector(table["choose"], **tomorrow)
        if "own" in table:
            return {i: self.value(table["own" if i == j else "other"], i=i, **seen) for i in self.actions}
        steps = {i: self._entry("A", j, i) + self._entry("B", j, i) * x for i in self.actions}
        return {i: sigma[i] + step * (1 - sigma[i] if i == j else -sigma[i]) for i, step in steps.items()}

    def _entry(self, key, j, i):
        matrix = self.table.get(key, "0")
        return self.value(matrix[j - 1][i - 1] if isinstance(matrix, list) else matrix, i=i, j=j)

    def _imitated(self, own, *sampled):
        """The mean over the orders of the samples. Each distinct order comes up equally often."""
        totals = dict.fromkeys(self.actions, 0)
        orders = set(itertools.permutations(map(sampled.index, sampled)))
        for order in orders:
            for action, chance in self._moves(own, [sampled[place] for place in order]):
                totals[action] += chance
        moves = {action: Fraction(total, len(orders)) for action, total in totals.items()}
        return moves | {own[0]: 1 - sum(moves.values())}

    def _moves(self, own, order):
        """The chances of moving to other actions, with the samples in this order."""
        everyone = _about_samples(order)

        def facing(s):
            pairs = (own, order[s - 1], *order[: s - 1], *order[s:])
            return everyone | dict(zip("ixjykz" if len(order) == 2 else "ixjy", itertools.chain(*pairs), strict=False))

        for s, (j, _) in enumerate(order, 1):
            if j != own[0]:
                yield j, self.value(self.table["switch"], **facing(s), **({} if "s" in self.values else {"s": s}))
        for r in self.actions if "explore" in self.table else ():
            if r != own[0]:
                yield r, self.value(self.table["explore"], r=r, **facing(1))

    def rates(self, bandit):
        """A protocol's rate from each action in use to each other action."""
        pi, p = {action: mean(arm) for action, arm in bandit.items()}, self.names["p"]
        pairs = itertools.permutations(self.actions, 2)
        return {(i, j): self.value(self.table["rate"], i=i, j=j, pi=pi) for i, j in pairs if sign(p[i])}

    # The motion

    def _groups(self, population):
        """How likely each group is to meet, with one's own action first. A finite population samples at random."""
        groups = Counter()
        if self.imitates and isinstance(population, tuple):
            meetings = list(itertools.permutations(population, 1 + self.samples))
            for (own, *others), count in Counter(meetings).items():
                groups[own, *sorted(others)] += Fraction(count, len(meetings))
            return groups
        shares = {k: share for k, share in population.items() if share} if self.samples else {}
        for own, weight in (self.names["sigma"] if self.learns else shares).items():
            for others in itertools.product(shares, repeat=self.samples):
                group = (own, *(others if self.learns else sorted(others)))
                groups[group] += math.prod((shares[k] for k in others), start=weight)
        return groups

    def _observations(self, bandit, population):
        """All that can be seen, each with its chance."""
        if self.forgone:
            for (j, share), (chance, u) in itertools.product(self.names["sigma"].items(), worlds_of(bandit)):
                yield share * chance, ((j, u[j]), *u.items())
            return
        for group, weight in self._groups(population).items():
            for chance, payoffs in draws(bandit, group):
                yield weight * chance, tuple(zip(group, payoffs, strict=True))

    def f(self, bandit, population=()):
        """The expected change in each action's probability or share. With no population, the state's p is meant."""
        change = dict.fromkeys(self.actions, 0)
        if self.revises:
            for (i, j), rate in self.rates(bandit).items():
                change[i] -= self.names["p"][i] * rate
                change[j] += self.names["p"][i] * rate
            return change
        for chance, seen in self._observations(bandit, population or self.names.get("p")):
            change[seen[0][0]] -= chance
            for r, probability in self.response(*seen).items():
                if probability:
                    change[r] += chance * probability
        return change

    def gain(self, bandit, population=()):
        return gain_of(self.f(bandit, population), bandit)


def gain_of(f, bandit):
    return sum(change * mean(bandit[r]) for r, change in f.items() if change)


def setting_of(table, size, values):
    """None where no claim covers the point."""
    try:
        setting = Setting(table, size, values)
        return setting if setting.in_scope() else None
    except Undefined:
        return None
