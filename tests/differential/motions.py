"""Claims about a rule's motion f(i) and its gain, which is g or EIP."""

import itertools

from tests.differential import attacks, claims, costs, rules, sources
from tests.differential.arithmetic import Undefined
from tests.differential.formulas import choose
from tests.differential.setting import gain_of

RULES = (rules.rules, sources.with_forgone_payoffs, sources.with_peers, sources.with_many_samples, sources.protocols)
IS_BEST = "all(pi[i] >= pi[m] for m in actions)"
# Each holds for many rules, and fails for their near misses. GAIN is g or EIP, and SHARE is sigma or p.
PLAUSIBLE = (
    *("GAIN >= 0", "GAIN > 0 or all(f(m) == 0 for m in actions)", "GAIN == sum(f(m) * pi[m] for m in actions)"),
    *("sum(f(m) for m in actions) == 0", "SHARE[i] + f(i) >= 0", "f(i) == 0 or SHARE[i] > 0", "f(1) <= 1 - SHARE[1]"),
    *(f"f(i) >= 0 or not {IS_BEST}", "f(i) == 0 or any(pi[m] != pi[i] for m in actions)"),
    "f(i) * SHARE[j] >= f(j) * SHARE[i] or pi[i] < pi[j]",
)
QUANTITIES = ("f(i)", "f(j)", "f(1)", "GAIN", "GAIN", "f(i) - f(j)", "max(f(m) for m in actions)", "f(i) * pi[j]")


def _in_its_words(table, text):
    gain, share = "EIP" if table["kind"] == "imitation" else "g", "sigma" if table["kind"] == "learning" else "p"
    return text.replace("GAIN", gain).replace("SHARE", share)


def points(table, random):
    """Settings, each with a bandit and the shares of an infinite population, if it meets any."""
    for setting in attacks.settings(table, random):
        size = len(setting.actions)
        cases = [(bandit, attacks.shares_with_zeros(random, size, 3)) for bandit, _ in attacks.bandits(setting, random)]
        for bandit, shares in itertools.islice(costs.affordable(setting, cases, costs.of_bandit, random), 6):
            yield setting, bandit, shares if setting.samples else ()


def names_at(setting, bandit, shares=()):
    """What a claim may read beside the setting's names. It raises `Undefined` if the motion is."""
    f = setting.f(bandit, shares)
    names = {"f": lambda _, action: f[action], "g": gain_of(f, bandit), "EIP": gain_of(f, bandit)}
    return names | claims.about(bandit) | ({"p": shares} if shares else {})


def _planted(table, random):
    """A claim that fails at one point, or None if the motion is defined at none."""
    for setting, bandit, shares in points(table, random):
        try:
            names = names_at(setting, bandit, shares) | {letter: random.choice(setting.actions) for letter in "ij"}
        except Undefined:
            continue
        formulas = [_in_its_words(table, text) for text in random.sample(QUANTITIES, 2)]
        values = [setting.value(formula, **names) for formula in formulas]
        if any(values) or random.random() < 0.2:
            return " or ".join(claims.differs(*pair, random) for pair in zip(formulas, values, strict=True))
    return None


def questions(random):
    """A rule, and a claim about it. With no claim, a false one is to be planted."""
    while (table := choose(random, *RULES)(random)).get("samples", 0) > 3 or "sigma" in table:
        pass
    plausible = _in_its_words(table, choose(random, *PLAUSIBLE))
    return table, choose(random, plausible, plausible, "")


def stated(question, random):
    """The claim, and whether it is known to be false."""
    table, claim = question
    planted = None if claim else _planted(table, random)
    return (planted, True) if planted else (claim or _in_its_words(table, PLAUSIBLE[0]), False)


def _holds(setting, claim, names):
    try:
        return setting.value(claim, **names)
    except Undefined:
        return False


def fails_at(setting, claim, bandit):
    """The setting has the values of the claim's own variables."""
    try:
        return not _holds(setting, claim, names_at(setting, bandit))
    except Undefined:
        return True


def attack(table, claim, random):
    """A point at which the motion is defined and the claim fails, or None."""
    for setting, bandit, shares in points(table, random):
        try:
            names = names_at(setting, bandit, shares)
        except Undefined:
            continue
        for i, j in itertools.product(setting.actions, repeat=2):
            if not _holds(setting, claim, names | {"i": i, "j": j}):
                return setting.values, bandit, shares, i, j
    return None
