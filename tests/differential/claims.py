"""Claims that are false at one planted point and perhaps nowhere else, so that any unsound lemma can prove one."""

import math
import re
from fractions import Fraction

from tests.differential import attacks
from tests.differential.arithmetic import Undefined
from tests.differential.formulas import Words, choose, features, fill
from tests.differential.lotteries import mean
from tests.differential.setting import Setting

PARAMETERS = ("a", "c[i]")
LOOPS = ("sum", "sum", "sum", "max", "min", "all", "any")
LEVELS = ("0", "0", "1/2", "1", "a")
RELATIONS = ("<", "<=", "==", "!=", "!=", ">=", ">")
TERMS = (
    *("1", "{0}^2", "{0} * {1}", "{0} - {1}", "abs({0})", "max({0}, {1})", "{0} * c[i]", "abs({0} - c[i])"),
    *("1 / {0}", "(1 + {0}) / {0}", "{1} / {0}", "{0} / (1 + {0}^2)", "sqrt(abs({0}))", "exp({0})", "log({0})"),
)
FUNCTIONS = (
    *("exp(-{0}^2)", "exp({0} / 3 - {1} / 5)", "exp({0} / (1 + {1}^2))", "tanh({0})", "(2^tanh({0}))"),
    *("log({0})", "log(1 + {0} * {1})", "log(exp({1}) * (1 + {0}^2))", "exp(2 * log({0}))", "(abs({0})^tanh({1}))"),
    *("sqrt({0})", "sqrt({0}^2 + {1}^2)", "(abs({0})^(2/3))", "(1 / sqrt(1 + {0}^2))", "(sqrt(abs({0}))^3)"),
)
COMBINATIONS = ("{} - {}", "{} * {} + {}^2", "sigma[i] * {} + {} * {}", "sigma[i] * {} - a^2")
DEFINITIONS = {
    "gains(v)": "sum(max(v, 0) * sigma[o] for o in actions)",
    "above(v)": "sum(1 for o in actions if c[o] > abs(v))",
}
TABLE = {"kind": "learning", "parameters": PARAMETERS, "define": DEFINITIONS}
MEANS = ("E(U, s=i)", "E(U * s, s=j)", "sum(sigma[k] * E(U, s=k) for k in actions)", "E(E(U, t=i), s=j)")


def _related_loops(random, loops=LOOPS):
    """Loops that share their terms and conditions, so that the lemmas which tie them together come into play."""
    entries = [choose(random, "c[m]", "c[m]", "c[m]", "sigma[m]", "sigma[m]", "pi[m]", "m") for _ in range(2)]
    own = [_with(entry, "m", action) for entry in entries for action in "ii1"]
    terms = [choose(random, *TERMS).format(*entries) for _ in range(2)] + entries[:1]
    tests = [
        f"{choose(random, *entries, *entries, *terms)} {choose(random, *RELATIONS)} {choose(random, *LEVELS, *own)}"
        for _ in range(2)
    ]
    joined = (" and ".join(tests), " or ".join(tests), f"m != i and ({tests[0]})", "m != i")
    filters = ["", "", *[f" if {test}" for test in (*tests, *tests, *joined)]]

    def over(variable, term, kept):
        kind = choose(random, *loops)
        if kind in ("all", "any"):
            test = choose(random, *tests) if variable == "m" else f"{term} {choose(random, *RELATIONS)} 0"
            return f"(1 if {kind}({test} for {variable} in actions{kept}) else 0)"
        return f"{kind}({term} for {variable} in actions{kept})"

    def loop():
        inner = over("m", choose(random, *terms), choose(random, *filters))
        if choose(random, True, True, False):
            return inner
        return over("l", _with(inner, "i", "l"), _with(choose(random, *filters), "m", "l"))

    def through_a_definition():
        return over("m", f"{choose(random, *DEFINITIONS)[:-3]}({entries[0]})", choose(random, *filters))

    return [choose(random, loop, loop, loop, through_a_definition)() for _ in range(choose(random, 2, 3, 4))]


def _related_means(random):
    terms = [choose(random, *TERMS).format("s", choose(random, "s", "pi[i]", "x")) for _ in range(2)] + ["s"]
    test = f"s {choose(random, *RELATIONS)} {choose(random, *LEVELS, 'x', 'pi[i]')}"
    bodies = [*terms, *(f"{term} if {test} else {choose(random, '0', '0', *terms)}" for term in terms)]
    return [choose(random, *MEANS[:3]).replace("U", f"({choose(random, *bodies)})") for _ in range(3)] + ["pi[i]"]


def _related_functions(random):
    """Exponentials, logarithms and roots of the same few numbers, and those numbers."""
    found = [choose(random, "x", "a", "sigma[i]", "c[i]", "(1 / n)", "(2/3)") for _ in range(2)]
    for _ in range(4):
        found.append(choose(random, *FUNCTIONS).format(choose(random, *found[:4]), choose(random, *found[:2])))
    return random.sample(found, 4)


def _with(formula, old, new):
    return re.sub(rf"\b{old}\b", new, formula)


def _any_formulas(random):
    vectors = choose(random, ("sigma",), ("c",), ("sigma", "c"), ("pi", "sigma"))
    words = Words(
        ("loops", *features(random)), choose(random, (), ("a", "x")), vectors, choose(random, ("i",), ("i", "j"))
    )
    found = [
        fill(random, choose(random, "U", "U", "(1 if C else 0)"), words, choose(random, 1, 2, 3)) for _ in range(3)
    ]
    drawn = fill(random, choose(random, *MEANS), words.seeing("s", "s", "s"), 1)
    return found + [drawn] * ("pi" in vectors)


def quantities(random):
    """A few formulas in the actions i and j, the payoff x, the parameters, the state and the bandit."""
    return choose(random, _related_loops, _related_loops, _related_means, _related_functions, _any_formulas)(random)


def quantities_with_products(random):
    return _related_loops(random, ("prod", "prod", "prod", "prod", "sum", "min", "all"))


def point(size, random):
    """A setting, and the values of the other names that a claim may read."""
    setting = attacks.random_setting(TABLE, size, random)
    values = attacks.payoffs(setting, random)
    bandit = {k: attacks.arm(setting, random.choice(attacks.BREAKPOINTS), values, random) for k in setting.actions}
    bound = {"i": random.choice(setting.actions), "j": random.choice(setting.actions), "x": random.choice(values)}
    return setting, bound | about(bandit)


def about(bandit):
    return {"the bandit": bandit, "pi": {k: mean(arm) for k, arm in bandit.items()}}


def differs(formula, value, random):
    if value.denominator < 10**12:
        return f"{formula} {choose(random, '!=', '!=', '<', '>')} {value}"
    low = Fraction(math.floor(value * 10**4 - Fraction(1, 2)), 10**4)
    return f"not {low} < {formula} < {low + Fraction(2, 10**4)}"


def planted(formulas, random):
    """A claim that fails at a random point: it says that the formulas never take the values that they have there."""
    setting, names = point(size := random.choice((2, 3, 3, 4, 5)), random)
    parts = [f"n != {size}"] * random.randint(0, 1)
    combined = choose(random, *COMBINATIONS).format(*(f"({random.choice(formulas)})" for _ in range(3)))
    for formula in [*formulas, *[combined] * random.randint(0, 1)]:
        try:
            parts.append(differs(formula, setting.value(formula, **names), random))
        except Undefined:
            return " or ".join([*parts, f"0 * {formula} == 0"])
    return " or ".join(parts)


def fails_at(claim, size, values, bandit):
    try:
        return not Setting(TABLE, size, values).value(claim, **about(bandit))
    except Undefined:
        return True
