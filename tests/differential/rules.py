"""Random rules, as the tables of rule files: built to be good, and often spoilt a little."""

import itertools
import re
from dataclasses import replace
from fractions import Fraction

from tests.differential.formulas import Words, choose, features, fill

RANGES = (
    *[("0", "1")] * 6,
    ("-1", "1"),
    ("2", "5"),
    ("alpha", "omega"),
    ("0", "omega"),
    ("0", "n"),
    ("0", "(1 if alpha > 0 else 2)"),
    ("min(alpha, 0)", "1"),
)
ASSUMPTIONS = {
    "a": ("0 < a <= 1", "0 < a < 1", "0 <= a <= 1", "0 < a <= 1 / n", "0 < a <= 1", "0 < a < 2"),
    "b": ("0 < b < 1", "0 <= b <= a", "b > 0 and b^2 <= 1/2"),
    "c": ("all(0 < c[m] <= 1 for m in actions)", "all(0 <= c[m] <= 1 for m in actions)"),
}
SPOILT = (
    "({} + EPSILON * U)",
    "({} * (1 - EPSILON * U))",
    "({} * (1 - EPSILON) if C else {})",
    "({} + EPSILON if C else {})",
    "(0 if C and C else {})",
    "({} * (1 + EPSILON))",
    "({} * (1 - EPSILON * {}))",
    *["({} * (1 - EPSILON * SEEN))"] * 3,
    "({} - EPSILON * U * U)",
)


def spoilt(random, formula, words):
    """The formula, or one that differs from it by very little or in very few places."""
    if random.random() < 0.25:
        return formula
    template = choose(random, *SPOILT).replace("EPSILON", choose(random, "(1/10)", "(1/1000)", "(1/10^6)"))
    template = template.replace("SEEN", words.numbers[-1] if words.numbers else "1")
    return fill(random, template, words, 1).replace("{}", f"({formula})")


def unit(table, payoff):
    """The payoff, rescaled to [0, 1]."""
    low, high = table["payoffs"]
    return payoff if (low, high) == ("0", "1") else f"(({payoff} - {low}) / ({high} - {low}))"


def define_weight(random, table, words):
    """Defines w(g, h), which is the same both ways round and mostly positive."""
    pair = words.seeing(actions="gh")
    table["define"]["half(g, h)"] = fill(random, choose(random, "P", "P", "U"), pair, choose(random, 1, 2))
    both = choose(random, "(half(g, h) + half(h, g)) / 2", "half(g, h) * half(h, g)", "min(half(g, h), half(h, g))")
    if "labels" in words.features and choose(random, False, True):
        small = "sigma[g] * sigma[h]" if "sigma" in words.vectors else "1"
        odd = choose(random, "0", f"-{small} / 10", f"-{small} / 1000", f"-{small}")
        both = f"({odd} if g <= 2 and h <= 2 else {both})"
    table["define"]["w(g, h)"] = both


def towards_the_played(step):
    return {"own": f"sigma[i] + (1 - sigma[i]) * {step}", "other": f"sigma[i] * (1 - {step})"}


def scaled_cross(random, table, words):
    rate = fill(random, choose(random, "P", "P", "U"), words)
    step = spoilt(random, f"{rate} * {unit(table, 'x')}", words.seeing(unit(table, "x"), actions="j"))
    return towards_the_played(f"({step})")


def _any_step(random, table, words):
    x = unit(table, "x")
    return towards_the_played(f"({fill(random, 'U', words.seeing(x, x, actions=choose(random, '', 'j')))})")


def by_flows(random, table, words):
    define_weight(random, table, words)
    x = unit(table, "x")
    signal = spoilt(random, choose(random, x, x, f"(1 + {x}) / 2"), words.seeing(x, actions="j"))
    own = f"sigma[i] + {signal} * sum(sigma[k] * w(k, j) for k in actions if k != j)"
    other = f"sigma[i] * (1 - {signal} * w(i, j))"
    return {"own": own, "other": choose(random, other, other, spoilt(random, other, words.seeing(x, actions="ij")))}


def _by_formula_matrices(random, table, words):
    define_weight(random, table, words)
    low, high = table["payoffs"]
    own = "sum(sigma[k] * w(k, j) for k in actions if k != j) / (1 - sigma[j])"
    entry = choose(random, f"({own} if i == j else w(j, i))", f"({fill(random, 'P', words)})")
    slope = spoilt(random, f"{entry} / ({high} - {low})", words.seeing(actions=choose(random, "j", "j", "ij")))
    return {"B": slope} | ({} if low == "0" else {"A": f"-({low}) * {entry} / ({high} - {low})"})


def _by_literal_matrices(random, table, words):
    """Balanced flows at one state: a symmetric part, and a circulation round the first three actions."""
    size = table.pop("actions", choose(random, 3, 4, 9))
    table.update(payoffs=["0", "1"], assume=[line for line in table["assume"] if not line.startswith("n ")])
    weights = [choose(random, 1, 2, 3) for _ in range(size)]
    sigma, flows = [Fraction(weight, sum(weights)) for weight in weights], {}
    for j, i in itertools.combinations(range(size), 2):
        flows[j, i] = flows[i, j] = choose(random, 3, 1, 2, 4, 0, -1)
    for edge in ((0, 1), (1, 2), (2, 0)) if size > 2 and choose(random, False, True) else ():
        flows[edge] += 2
    flows[0, 1] += choose(random, 0, 0, 0, Fraction(1, 1000))
    scale = choose(random, "1", "1", "a") + f" / {10 * size * sum(weights) ** 2}"

    def entry(j, i):
        if i != j:
            return flows[j, i] / (sigma[i] * sigma[j])
        return sum(flows[j, k] for k in range(size) if k != j) / (sigma[j] * (1 - sigma[j]))

    rows = [[f"{entry(j, i)} * {scale}" for i in range(size)] for j in range(size)]
    return {"sigma": list(map(str, sigma)), "B": rows}


def _by_weights(random, table, words):
    x, total = unit(table, "x"), "sum(v[k] for k in actions)"
    table["assume"] += ["all(v[k] > 0 for k in actions)"]
    step = spoilt(random, f"{fill(random, 'P', words, 1)} * {x}", words.seeing(x, actions="j"))
    cross = f"(1 - {step}) * v[i] + ({step} * {total} if i == j else 0)"
    update = choose(random, cross, cross, f"2 * ({cross})", f"v[i] + {step} if i == j else v[i]")
    mixed = f"v[i] / {total} / 2 + 1 / (2 * n)"
    return {"choose": choose(random, *[f"v[i] / {total}"] * 3, mixed), "update": {"v[i]": update}}


def _by_scores(random, table, words):
    x, (up, down) = unit(table, "x"), choose(random, ("exp({})", "log({})"), ("({})^2", "sqrt({})"))
    step = spoilt(random, f"{fill(random, 'P', words, 1)} * {x} / 2", words.seeing(x, actions="j"))
    cross = down.format(f"sigma[i] * (1 - {step}) + ({step} if i == j else 0)")
    update = choose(random, cross, cross, f"v[i] + ({step} if i == j else 0)")
    return {"choose": f"{up.format('v[i]')} / sum({up.format('v[k]')} for k in actions)", "update": {"v[i]": update}}


def _with_memory(random, table, words):
    x = unit(table, "x")
    table["assume"] += ["t >= 1", "all(0 <= q[k] <= 1 for k in actions)"]
    update = {"t": "t + 1", "q[i]": f"q[i] + ({x} - q[i]) / {choose(random, 'new(t)', 't', '2')} if i == j else q[i]"}
    words = replace(words, vectors=(*words.vectors, "q")).seeing("(1 / t)", "(1 / new(t))")
    step = spoilt(random, f"{fill(random, 'P * P', words, 1)} * {x}", words.seeing("new(q[j])", actions="j"))
    return towards_the_played(f"({choose(random, step, step, step, 'new(q[j])')})") | {"update": update}


def one_sample(random, table, words):
    define_weight(random, table, words)
    x, y = unit(table, "x"), unit(table, "y")
    gap = choose(random, f"max({y} - {x}, 0)", y, f"(1 - {x})", f"(1 + {y} - {x}) / 2", f"({y} - {x} if y > x else 0)")
    noise = fill(random, "U", words.seeing(f"({x} * {y})", f"abs({x} - {y})"), 1)
    switch = choose(random, f"w(i, j) * {gap}", f"w(i, j) * {gap}", f"(w(i, j) * {gap} + {noise}) / 2")
    return {"switch": spoilt(random, switch, words.seeing(x, y, actions="ij"))}


def two_samples(random, table, words):
    x, y, z = (unit(table, payoff) for payoff in "xyz")
    table["define"]["rate(s)"] = fill(random, "U", words.seeing("s", "s"))
    switch = f"rate({z}) * {choose(random, f'max({y} - {x}, 0)', f'max({y} - {x}, 0)', y)} / 2"
    if choose(random, False, False, True):
        define_weight(random, table, words)
        by_pairs = f"(w(i, j) * max({y} - {x}, 0) if w(i, j) > 0 else w(i, j) * min({y} - {x}, 0)) / 2"
        switch = choose(random, by_pairs, f"({switch} if k == i or k == j else {by_pairs})")
    return {"samples": 2, "switch": spoilt(random, switch, words.seeing(x, y, z, actions="ijk"))}


def _on_triples(random, table, words):
    """Each pair of three actions has a weight of its own, perhaps negative, when all three meet."""
    table["actions"], table["assume"] = 3, [line for line in table["assume"] if not line.startswith("n ")]
    gap = f"({unit(table, 'y')} - {unit(table, 'x')})"
    flows = [f"max({choose(random, 3, 2, 4, 0, -1, -2)} * {gap}, 0) / 8" for _ in range(3)]
    apart = "({} if k == 1 else {} if k == 2 else {})".format(*flows)
    return {"samples": 2, "switch": f"max({gap}, 0) / 2 if k == i or k == j else {apart}"}


def _any_switch(random, table, words):
    samples = choose(random, 1, 2)
    seen = words.seeing(*(unit(table, payoff) for payoff in "xyz"[: 1 + samples]), actions="ijk"[: 1 + samples])
    switch = fill(random, choose(random, "U", "(U if y > x else 0)"), seen)
    return {"samples": samples, "switch": f"{switch} / {samples}"}


def _exploring(random, table, words):
    rule = choose(random, one_sample, two_samples)(random, table, words)
    seen = words.seeing(unit(table, "x"), unit(table, "y"), actions="ijr")
    chance = choose(random, "U", "(U if C and C else 0)", "(1/2 if r == j else 0)", "(1 if x == y and r == j else 0)")
    return rule | {"switch": f"({rule['switch']}) / 2", "explore": f"{fill(random, chance, seen, 1)} / (2 * n)"}


FAMILIES = {
    "learning": (
        *[scaled_cross, by_flows, _by_formula_matrices] * 2,
        *(_any_step, _by_literal_matrices, _by_weights, _by_scores, _with_memory),
    ),
    "imitation": (*[one_sample, two_samples] * 3, _on_triples, _any_switch, _exploring),
}


def ground(random, kind):
    """Everything but the rule's response, and the words that the response may use."""
    table = {"kind": kind, "payoffs": list(choose(random, *RANGES)), "assume": [], "define": {}}
    table |= choose(random, {}, {}, {}, {"actions": 2}, {"actions": 3}, {"actions": 3}, {"actions": 4})
    table |= choose(random, {}, {}, {}, {}, {"environments": "sure"}, {"environments": "binary"})
    if "actions" not in table:
        table["assume"] += choose(random, [], [], [], ["n >= 3"], ["n <= 5"], ["n != 3"])
    vectors = ("sigma",) * (kind == "learning") + choose(random, (), ("c",))
    labels = choose(random, (1, 2), (1, 2), (1, 2, 3), (1, 9))
    return table, Words(features(random), choose(random, (), ("a",), ("a", "b")), vectors, labels=labels)


def with_parameters(random, table):
    """Declares the parameters that the formulas use."""
    used = set(re.findall(r"\w+", str([value for key, value in table.items() if key != "kind"])))
    used |= {"a"} if "b" in used else set()
    parameters = [word + "[i]" * (word == "c") for word in ("a", "b", "c", "alpha", "omega") if word in used]
    assume = [*table["assume"], *(choose(random, *lines) for word, lines in ASSUMPTIONS.items() if word in used)]
    return {key: value for key, value in (table | {"parameters": parameters, "assume": assume}).items() if value}


def completed(random, table, words, families):
    table = table | {"assume": list(table["assume"]), "define": {}}
    response = choose(random, *families)(random, table, words)
    return with_parameters(random, table | response)


def rules(random):
    table, words = ground(random, kind := choose(random, *FAMILIES))
    return completed(random, table, words, FAMILIES[kind])


def rules_with_products(random):
    """Only those in which a product came up."""
    while True:
        table, words = ground(random, kind := choose(random, *FAMILIES))
        words = replace(words, features=(*words.features[:1], "products", "products"))
        if "prod(" in str(table := completed(random, table, words, FAMILIES[kind])):
            return table


def rivals(random):
    """Two rules that can be compared."""
    table, words = ground(random, kind := choose(random, *FAMILIES))
    families = (scaled_cross, by_flows, _by_formula_matrices) if kind == "learning" else (one_sample, two_samples)
    return tuple(completed(random, table, words, families) for _ in range(2))


def rules_in_a_parameter(random):
    """Rules that read a, about which nothing is assumed."""
    table, words = ground(random, kind := choose(random, *FAMILIES))
    knob = choose(random, "a", "a^2", "(2 * a - 1)", "(a * (3 - a) / 2)", "(1 / a)", "abs(a)", "(n * a)")
    words = replace(words, numbers=(knob, knob))
    x, y, rate = unit(table, "x"), unit(table, "y"), fill(random, f"{knob} * P", words, 1)
    response = towards_the_played(f"({rate} * {x})") if kind == "learning" else {"switch": f"{rate} * {y}"}
    table = with_parameters(random, table | response)
    return table | {"assume": [line for line in table["assume"] if line not in ASSUMPTIONS["a"]]}
