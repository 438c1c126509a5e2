"""What a rule does at one point, and which properties that point refutes, from the papers' definitions alone."""

import itertools
import math
import re
from fractions import Fraction
from functools import cache

from tests.differential.arithmetic import Undefined, compiled, number, sign


def size_of(table):
    """The number of actions, where the rule fixes it."""
    literal = [len(table[key]) for key in ("sigma", "A", "B") if isinstance(table.get(key), list)]
    return table.get("actions", literal[0] if literal else None)


def samples_of(table):
    return table.get("samples", 1) if table["kind"] == "imitation" else 0


def mean(arm):
    return sum(x * chance for x, chance in arm.items())


class Setting:
    """A rule with n actions, at given parameters and in a given state. A vector is a table from actions to numbers."""

    def __init__(self, table, size, values):
        self.table, self.values, self.actions = table, values, range(1, size + 1)
        self.samples, self.environments = samples_of(table), table.get("environments", "general")
        heads = {tuple(re.findall(r"\w+", head)): body for head, body in table.get("define", {}).items()}
        self.defined = frozenset(head[0] for head in heads)
        self.names = values | {"n": size} | {h[0]: compiled(body, self.defined, h[1:]) for h, body in heads.items()}
        if "sigma" in table:
            self.names["sigma"] = dict(zip(self.actions, map(self.value, table["sigma"]), strict=True))
        if "choose" in table:
            self.names["sigma"] = self.vector(table["choose"])
        self.low, self.high = (Fraction(self.value(end)) for end in table.get("payoffs", (0, 1)))
        self.response = cache(self._response)

    def value(self, formula, **more):
        return compiled(formula, self.defined)(self.names | more)

    def vector(self, formula, **more):
        return {i: self.value(formula, i=i, **more) for i in self.actions}

    def in_scope(self):
        if size_of(self.table) not in (None, len(self.actions)) or self.low >= self.high:
            return False
        if not self.samples and not (min(self.names["sigma"].values()) > 0 and is_distribution(self.names["sigma"])):
            return False
        return all(map(self.value, self.table.get("assume", ())))

    def allows_payoff(self, x):
        if self.environments == "binary":
            return not sign(x - self.low) or not sign(x - self.high)
        return sign(x - self.low) >= 0 >= sign(x - self.high)

    def allows_observation(self, seen):
        one_each = len(set(seen)) == len(dict(seen)) or self.environments != "sure"
        return one_each and all(action in self.actions and self.allows_payoff(x) for action, x in seen)

    def allows_bandit(self, bandit):
        if self.environments == "sure" and any(len(arm) > 1 for arm in bandit.values()):
            return False
        return all(is_distribution(arm) and all(map(self.allows_payoff, arm)) for arm in bandit.values())

    def _response(self, *seen):
        """Tomorrow's probabilities, after seeing (action, payoff) pairs with one's own first."""
        if not self.samples:
            return self._learned(*seen[0])
        if len(seen) > 1 + self.samples:
            first, second = self.response(*seen[:2]), self.response(*seen[::2])
            return {r: Fraction(first[r] + second[r], 2) for r in self.actions}
        return self._imitated(*seen)

    def _learned(self, j, x):
        table, sigma, seen, tomorrow = self.table, self.names["sigma"], {"j": j, "x": x}, {}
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
        moves, others = dict.fromkeys(self.actions, 0), [r for r in self.actions if r != own[0]]
        for order in itertools.permutations(sampled):
            seen = dict(zip("ixjykz", itertools.chain(own, *order), strict=False))
            if seen["j"] != seen["i"]:
                moves[seen["j"]] += self.value(self.table["switch"], **seen)
            for r in others if "explore" in self.table else ():
                moves[r] += Fraction(self.value(self.table["explore"], r=r, **seen), len(sampled))
        return moves | {own[0]: 1 - sum(moves.values())}

    def motion(self, bandit, groups):
        """The expected change in each action's probability or share. `groups` says how likely each is to meet."""
        change = dict.fromkeys(self.actions, 0)
        for group, weight in groups.items():
            change[group[0]] -= weight
            for draws in itertools.product(*(bandit[action].items() for action in group)):
                chance = math.prod((chance for _, chance in draws), start=weight)
                for r, probability in self.response(*zip(group, (x for x, _ in draws), strict=True)).items():
                    if probability:
                        change[r] += chance * probability
        return change

    def f(self, bandit, population=()):
        """For imitation, in a finite population under random sampling."""
        if not self.samples:
            return self.motion(bandit, {(j,): share for j, share in self.names["sigma"].items()})
        groups, meetings = {}, list(itertools.permutations(population, min(len(population), 1 + self.samples)))
        for group in meetings:
            groups[group] = groups.get(group, 0) + Fraction(1, len(meetings))
        return self.motion(bandit, groups)

    def gain(self, bandit, population=()):
        return sum(change * mean(bandit[r]) for r, change in self.f(bandit, population).items() if change)


def setting_of(table, size, values):
    """None where no claim covers the point."""
    try:
        setting = Setting(table, size, values)
        return setting if setting.in_scope() else None
    except Undefined:
        return None


def is_distribution(chances):
    return sign(min(chances.values())) >= 0 and not sign(sum(chances.values()) - 1)


def refuted_by_observation(setting, seen):
    try:
        response = setting.response(*seen)
    except Undefined:
        return {"valid"}
    if not is_distribution(response):
        return {"valid"}
    observed = dict(seen)
    return (
        {"imitating"} if setting.samples and any(sign(q) for r, q in response.items() if r not in observed) else set()
    )


def refuted_by_bandit(setting, bandit, population=()):
    if setting.samples:
        return {"improving"} if sign(setting.gain(bandit, population)) < 0 else set()
    f, means = setting.f(bandit), {action: mean(arm) for action, arm in bandit.items()}
    top = max(means.values())
    best = [action for action in means if not sign(top - means[action])]
    if not (others := [means[action] for action in means if action not in best]):
        return {"unbiased"} if any(map(sign, f.values())) else set()
    refuted = set() if sign(sum(f[action] * means[action] for action in f)) > 0 else {"absolutely_expedient"}
    if sign(sum(f[action] for action in best)) <= 0:
        alone = len(best) == 1 and not sign(max(others) - min(others))
        refuted |= {"monotone", "cross_negative", *["own_positive"] * alone}
    return refuted


def read_case(case):
    """The values, bandit and observation of a counterexample, as numbers."""
    values = {
        word: dict(enumerate(map(number, entry), 1)) if isinstance(entry, tuple) else number(entry)
        for word, entry in {**case.parameters, **case.state}.items()
    }
    bandit = {k: {number(x): number(chance) for x, chance in arm.items()} for k, arm in enumerate(case.bandit, 1)}
    return values, bandit, tuple((action, number(x)) for action, x in case.observation)


def replays(table, claim, case):
    """Whether a counterexample is in scope and refutes the claim."""
    values, bandit, seen = read_case(case)
    if (setting := setting_of(table, case.actions, values)) is None:
        return False
    if seen:
        return setting.allows_observation(seen) and claim in refuted_by_observation(setting, seen)
    return setting.allows_bandit(bandit) and claim in refuted_by_bandit(setting, bandit, case.population)
