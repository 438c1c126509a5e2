"""Random rules with forgone payoffs, many samples or peers, and protocols: built to be good, and often spoilt.

The families are written for payoffs in [0, 1], and are then moved to the rule's range.
"""

from dataclasses import replace

from tests.differential import rules
from tests.differential.formulas import choose, fill
from tests.differential.rewriting import with_payoffs_as
from tests.differential.rules import define_weight, spoilt, towards_the_played

# Forgone payoffs


def _both(formula):
    return {"own": formula, "other": formula}


def _drifting(table, drift):
    """Probability moves between each two actions by the difference of their drifts, so the total stays 1."""
    table["define"]["drift(g, h)"] = drift
    return _both("sigma[i] * (1 + sum(sigma[k] * (drift(i, k) - drift(k, i)) for k in actions) / 2)")


def _replicator(random, table, words):
    define_weight(random, table, words)
    seen = words.seeing("u[h]", choose(random, "x", "u[g]"), actions=choose(random, "gh", "ghj"))
    return _drifting(table, spoilt(random, "w(g, h) * u[g]", seen))


def _twisted_replicator(random, table, words):
    """The twist has mean 0 where the means are equal and the arms independent."""
    table["actions"], table["assume"] = 4, [line for line in table["assume"] if not line.startswith("n ")]
    twist = choose(
        random,
        "(u[1] - u[2]) * (u[3] - u[4])",
        "(u[1] - u[2]) * u[3]",
        "(u[1] - u[2]) * prod(u[m] for m in actions if m > 2)",
    )
    return _drifting(table, f"{fill(random, 'P', words, 1)} * u[g] + (g == 1) * {twist} / {choose(random, 4, 1000)}")


def _regret_switching(random, table, words):
    define_weight(random, table, words)
    regret = choose(random, "max(u[g] - x, 0)", "max(u[g] - x, 0)", "u[g]", "(1 - x)", "(u[g] > x)")
    moved = f"sigma[j] * {choose(random, 'sigma[g]^2', 'sigma[g]^2', 'sigma[g]')} * w(j, g) * {regret}"
    table["define"]["moved(g)"] = spoilt(random, moved, words.seeing("x", "u[g]", actions="jg"))
    return {"own": "sigma[j] - sum(moved(k) for k in actions if k != j)", "other": "sigma[i] + moved(i)"}


def _reweighting(random, table, words):
    """Hedge and multiplicative weights, which are good where payoffs are sure."""
    table |= choose(random, {}, {"environments": "sure"})
    weight = choose(random, "1 + {} * u[g]", "exp({} * u[g])", "1 - {} * (1 - u[g]) / 2", "1 + {} * u[g]^2")
    weight = weight.format(fill(random, "P", words, 1))
    table["define"]["weight(g)"] = spoilt(random, f"({weight})", words.seeing("u[g]", actions="g"))
    return _both("sigma[i] * weight(i) / sum(sigma[k] * weight(k) for k in actions)")


def _attractions(random, table, words):
    table["assume"] += ["all(v[k] > 0 for k in actions)"]
    centred = "v[i] * (u[i] - sum(sigma[k] * u[k] for k in actions))"
    gained = choose(random, centred, centred, "v[i] * u[i]", "max(u[i] - x, 0)", "u[i] * (1 if i == j else 1/2)")
    step = spoilt(random, f"{fill(random, 'P', words, 1)} * {gained} / 2", words.seeing("x", "u[i]", actions="ij"))
    return {"choose": "v[i] / sum(v[k] for k in actions)", "update": {"v[i]": f"v[i] + {step}"}}


def _cross_with_a_baseline(random, table, words):
    """A baseline that does not depend on the action played leaves the motion as it is."""
    baseline = fill(random, "U", replace(words, vectors=("u",), features=("loops", *words.features)).seeing("u[1]"))
    step = f"min(sigma[m] for m in actions) * (x - {spoilt(random, baseline, words.seeing('x', actions='j'))})"
    return towards_the_played(f"({step})")


# Imitation with many samples


def _gap(random):
    return choose(random, "max(y - x, 0)", "max(y - x, 0)", "y", "(1 - x)", "(y > x)", "(1 + y - x) / 2")


def _faulty_switch(random, switch, words):
    """The fault may turn on the order of the samples."""
    in_order = choose(random, (), (), ("paid[1]",), (f"(s / {words.samples})",))
    return {"switch": spoilt(random, switch, words.seeing("x", "y", *in_order, actions="ij"))}


def _sequential(random, table, words):
    gap, passed = choose(random, ("y", "paid[t]"), ("y", "paid[t]"), ("max(y - x, 0)", "max(paid[t] - x, 0)"))
    rate, later = fill(random, "P", words, 0), choose(random, "t > s", "t < s", "t != s")
    return _faulty_switch(random, f"{rate} * {gap} * prod(1 - {rate} * {passed} for t in samples if {later})", words)


def _at_a_rate_in_the_others(random, table, words):
    define_weight(random, table, replace(words, features=words.features[:1]))
    others = replace(words, filters=choose(random, ("t != s",), ("t != s", "t > s", "t == s + 1")))
    rate = fill(
        random, choose(random, "‹prod(U for t in samples if Q)›", "‹sum(U for t in samples if Q) / M›"), others, 1
    )
    return _faulty_switch(random, f"w(i, j) * {rate} * {_gap(random)} / {words.samples}", words)


def _by_place(random, table, words):
    """In one order the chances may be negative or sum to more than 1. Only their mean over the orders counts."""
    count = words.samples
    tilt = f"(2 * s - {count + 1}) * {fill(random, 'U', words.seeing('x', 'y'), 0)}"
    weighted = f"2 * s * {_gap(random)} / {count * (count + 1)}"
    return _faulty_switch(random, choose(random, weighted, f"({_gap(random)} / {count} + {tilt})"), words)


def _picking_one(random, table, words):
    """Imitate the best, those above the average, or the majority."""
    table |= choose(random, {}, {"environments": "sure"})
    count = words.samples
    best = "(y > x and all(y >= paid[t] for t in samples)) / max(1, sum(paid[t] == y for t in samples))"
    above = f"max(y - (x + sum(paid[t] for t in samples)) / {count + 1}, 0) / {count}"
    majority = f"{_gap(random)} * (2 * sum(played[t] == j for t in samples) > {count}) / {count}"
    return _faulty_switch(random, choose(random, best, best, above, majority), words)


def _by_moments(random, table, words):
    """The rate is negative at some payoffs. Its mean is a power of one mean, less perhaps a little."""
    alike = "all(played[t] == played[e] for t in samples for e in samples if t != s and e != s)"
    product = f"prod(paid[t] - {choose(random, '1/2', '1/2', '1/3')} for t in samples if t != s)"
    rate = choose(random, product, product, f"{product} - 1/1000", f"{product} + 1/8")
    table["define"]["rate"] = choose(random, *[f"{rate} if {alike} else 0"] * 3, rate)
    return {"switch": f"max(rate * (y - x), 0) / {words.samples}"}


def _any_switch(random, table, words):
    switch = fill(random, choose(random, "U", "U * max(y - x, 0)"), words.seeing("x", "y", actions="ij"))
    return {"switch": f"{switch} / {words.samples}"}


def _exploring(random, table, words):
    switch = choose(random, _sequential, _by_place)(random, table, words)["switch"]
    seen = "any(played[t] == r for t in samples)"
    chance = choose(random, seen, "(r == j) * y", "(r == played[2]) * paid[2]", f"({seen} or x == y == 1/3)")
    return {"switch": f"({switch}) / 2", "explore": f"{chance} / (2 * n)"}


# Learners with peers


def _yardstick(random, table, words):
    """Probability moves between her own action and each peer's, by the difference of their payoffs."""
    define_weight(random, table, replace(words, features=words.features[:1]))
    gap = choose(
        random, *["(paid[t] - x)"] * 3, "max(paid[t] - x, 0)", "(paid[t]^2 - x^2)", "((paid[t] > x) - (paid[t] < x))"
    )
    moved = f"sigma[j] * sigma[played[t]] * w(j, played[t]) * {gap} / {words.samples}"
    plain = replace(words, features=words.features[:1]).seeing("x", "paid[t]", actions=["j", "played[t]"])
    table["define"]["step(t)"] = spoilt(random, moved, plain)
    own = "sigma[i] - sum(step(t) for t in samples if played[t] != j)"
    return {"own": own, "other": "sigma[i] + sum(step(t) for t in samples if played[t] == i)"}


def _paced_by_peers(random, table, words):
    """Cross' rule, at a rate that the peers set."""
    rate = fill(random, choose(random, "P", "P", "U"), words.seeing("paid[1]", "paid[1]", actions=["played[1]"]))
    return towards_the_played(f"({spoilt(random, f'{rate} * x', words.seeing('paid[1]', 'x', actions='j'))})")


def _peers_as_a_baseline(random, table, words):
    baseline = fill(random, "U", words.seeing("paid[1]", "paid[1]", actions=["played[1]"]), 1)
    room = choose(random, "min(sigma[m] for m in actions)", "prod(sigma[m] for m in actions)")
    return towards_the_played(f"({room} * (x - {spoilt(random, baseline, words.seeing('x', actions='j'))}))")


def _peer_as_oneself(random, table, words):
    """It would be good if the peers played as she does."""
    signal = choose(random, "paid[1]", "sigma[played[1]] * (paid[1] - x) * min(sigma[m] for m in actions)")
    step = spoilt(random, f"{fill(random, 'P', words, 1)} * {signal}", words.seeing("x", "paid[1]"))
    return _both(f"sigma[i] + {step} * ((i == played[1]) - sigma[i])")


def _weights_paced_by_peers(random, table, words):
    table["assume"] += ["all(v[k] > 0 for k in actions)"]
    step = spoilt(random, f"{fill(random, 'P', words.seeing('paid[1]'), 1)} * x / 2", words.seeing("x"))
    cross = f"(1 - {step}) * v[i] + ({step} * sum(v[k] for k in actions) if i == j else 0)"
    update = choose(random, cross, cross, "v[i] + (i == j) * x + sum(paid[t] for t in samples if played[t] == i)")
    return {"choose": "v[i] / sum(v[k] for k in actions)", "update": {"v[i]": update}}


# Protocols

AVERAGE = "sum(p[k] * pi[k] for k in actions)"


def _positive_part(random, gap):
    shapes = ("max({0}, 0)", "max({0}, 0)", "max({0}, 0)^2", "({0} > 0)", "min(max({0}, 0), 1/2)", "sqrt(max({0}, 0))")
    return choose(random, *shapes, *shapes, "max({0} - 1/1000, 0)", "({0} >= 0)").format(gap)


def _pairwise(random, words):
    return f"{fill(random, 'P', words.seeing(actions='ij'), 1)} * {_positive_part(random, 'pi[j] - pi[i]')}"


def _imitative(random, words):
    gap = _positive_part(random, "pi[j] - pi[i]")
    conditional = choose(random, gap, gap, "pi[j]", "(1 - pi[i])", "exp(pi[j])", "1 / (1 + exp(pi[i] - pi[j]))")
    return f"p[j] * w(i, j) * {conditional}"


def _excess(random, words):
    return f"{fill(random, 'P', words.seeing(actions=choose(random, 'j', 'j', 'ij')), 1)} * " + _positive_part(
        random, f"pi[j] - {choose(random, AVERAGE, AVERAGE, AVERAGE, 'sum(pi[k] for k in actions) / n')}"
    )


def _best_reply(random, words):
    is_best = "all(pi[j] >= pi[k] for k in actions)"
    logit = "exp(pi[j]) / sum(exp(pi[k]) for k in actions)"
    return choose(random, is_best, f"({is_best} and pi[j] > pi[i])", f"{is_best} * (pi[j] - pi[i])", logit)


def _at_the_boundary(random, words):
    """What happens where a share is 0 decides the verdict."""
    factor = choose(
        random,
        "1 / p[i]",
        "1 / p[j]",
        "(p[j] > 0)",
        "(p[j] == 0)",
        "(1 - p[i])",
        "(1 - p[j])",
        "prod(1 - p[m] for m in actions if m != i)",
        "prod(p[m] for m in actions)",
    )
    return f"{factor} * {_positive_part(random, 'pi[j] - pi[i]')}"


def _revising(random, table, words):
    """One protocol, or a hybrid of two."""
    families = (*[_pairwise, _imitative, _excess] * 2, _best_reply, _at_the_boundary)
    terms = [choose(random, *families)(random, words) for _ in range(choose(random, 1, 1, 2))]
    if "w(" in str(terms):
        define_weight(random, table, words)
    if choose(random, False, True):
        terms[0] = spoilt(random, terms[0], words.seeing("p[i]", choose(random, "p[j]", "pi[j]"), actions="ij"))
    return {"rate": " + ".join(terms)}


# Near misses of the properties of stochastic dominance


def _utility(random, payoff):
    """Mostly rising and concave, or nearly so."""
    concave = ("{0}", "{0} * (2 - {0})", "min(2 * {0}, 1)", "sqrt({0})", "{0} / (1 + {0})", "log(1 + {0})")
    dented = ("{0} * (1999 - 1000 * {0}) / 1000", "({0} + {0}^2 / 1000) / 2", "({0} - ({0} == 1/3) / 1000)")
    return "(" + choose(random, *concave, *dented, "{0}^2", "({0} >= 1/2)", "(1 - {0})").format(payoff) + ")"


def _cross_in_utility(random, table, words):
    step = f"{fill(random, 'P', words, 1)} * {_utility(random, 'x')}"
    return towards_the_played(f"({choose(random, step, spoilt(random, step, words.seeing('x', actions='j')))})")


def _propensities(random, table, words):
    table["assume"] += ["all(v[k] > 0 for k in actions)"]
    gained = choose(random, "{}", "{}", "v[i] * {}").format(_utility(random, "x"))
    return {"choose": "v[i] / sum(v[k] for k in actions)", "update": {"v[i]": f"v[i] + (i == j) * {gained}"}}


def _imitating_in_utility(random, table, words):
    count, utility = choose(random, 1, 1, 2), _utility(random, "e")
    table["define"]["worth(e)"] = utility
    define_weight(random, table, words)
    by_worth = ("worth(y)", "(1 - worth(x))", "max(worth(y) - worth(x), 0)")
    by_gap = ("worth(max(y - x, 0))", "(y > x)", "1 / (1 + exp(x - y))", "max(y - x, 0) * (1 - (y - x))")
    third = choose(random, "1", "(1 - z / 2)", "(1 + z) / 2", "(k != j)") if count == 2 else "1"
    switch = f"w(i, j) * {choose(random, *by_worth, *by_worth, *by_gap)} * {third} / {count}"
    return {"samples": count, "switch": choose(random, switch, spoilt(random, switch, words.seeing("x", "y")))}


FORGONE = (
    *[_replicator, _regret_switching] * 2,
    _twisted_replicator,
    _reweighting,
    _attractions,
    _cross_with_a_baseline,
)
MANY_SAMPLES = (
    *[_sequential, _at_a_rate_in_the_others] * 2,
    _by_place,
    _picking_one,
    _by_moments,
    _any_switch,
    _exploring,
)
PEERS = (*[_yardstick, _paced_by_peers] * 2, _peers_as_a_baseline, _peer_as_oneself, _weights_paced_by_peers)
IN_UTILITY = {"learning": (_cross_in_utility, _cross_in_utility, _propensities), "imitation": (_imitating_in_utility,)}


def _ground(random, kind):
    table, words = rules.ground(random, kind)
    words = replace(words, features=(*words.features[:2], *choose(random, (), (), ("products",))))
    if kind != "protocol":
        return table, words
    table.pop("environments", None)
    table["assume"] += choose(random, *[[]] * 5, ["all(p[k] > 0 for k in actions)"])
    if choose(random, False, True):
        del table["payoffs"]
    return table, replace(words, vectors=(*words.vectors, "p"))


def _completed(random, table, words, families):
    in_unit_range = table | {"payoffs": ["0", "1"], "assume": list(table["assume"]), "define": {}}
    response = choose(random, *families)(random, in_unit_range, words)
    found = {key: value for key, value in (in_unit_range | response).items() if key != "payoffs"}
    if "payoffs" in table:
        found = with_payoffs_as(rules.unit(table, "{}"), found) | {"payoffs": table["payoffs"]}
    return rules.with_parameters(random, found)


def _seeing_forgone(random, table, words):
    return _completed(random, table | {"forgone": True}, words, FORGONE)


def _seeing_samples(random, table, words, count):
    imitates = table["kind"] == "imitation"
    filters = (
        ("t != s", "t > s", "played[t] != i", "paid[t] > x")
        if imitates
        else ("t > 0", "paid[t] >= paid[1]", "played[t] == played[1]")
    )
    words = replace(words, features=(*words.features, "samples"), samples=count, filters=filters)
    return _completed(random, table | {"samples": count}, words, MANY_SAMPLES if imitates else PEERS)


def with_forgone_payoffs(random):
    return _seeing_forgone(random, *_ground(random, "learning"))


def with_many_samples(random):
    return _seeing_samples(random, *_ground(random, "imitation"), choose(random, *[3] * 10, *[4] * 4, 5, 6))


def with_peers(random):
    return _seeing_samples(random, *_ground(random, "learning"), choose(random, *[1] * 5, 2, 2, 3))


def protocols(random):
    return _completed(random, *_ground(random, "protocol"), [_revising])


def in_utility(random):
    """Rules that see one payoff or up to two samples, and weigh a payoff by some function of it."""
    kind = choose(random, *IN_UTILITY)
    return _completed(random, *_ground(random, kind), IN_UTILITY[kind])


def _learners(random, table, words):
    def alone():
        return rules.completed(random, table, words, (rules.scaled_cross, rules.by_flows))

    def with_forgone():
        return _completed(random, table | {"forgone": True}, words, (_replicator, _regret_switching))

    def among_peers():
        while "update" in (found := _seeing_samples(random, table, words, choose(random, 1, 1, 2))):
            pass  # two rules must have the same state
        return found

    seeing_more = choose(random, with_forgone, among_peers)
    return seeing_more(), choose(random, alone, seeing_more)()


def _imitators(random, table, words):
    def with_few():
        return rules.completed(random, table, words, (rules.one_sample, rules.two_samples))

    def with_many():
        return _seeing_samples(random, table, words, choose(random, 3, 3, 3, 4))

    return with_many(), choose(random, with_few, with_few, with_many)()


def _slowed(random, table):
    """A rule that moves less, so that the first dominates it if the first never loses."""
    if "own" in table:
        return table | {key: f"(sigma[i] + ({table[key]})) / 2" for key in ("own", "other")}
    return table | {
        key: f"({table[key]}) * {choose(random, '1/2', '999/1000')}" for key in ("switch", "rate") if key in table
    }


def rivals(random):
    """Two rules that can be compared, though they may see different things."""
    table, words = _ground(random, kind := choose(random, "learning", "learning", "imitation", "protocol"))
    words = replace(words, features=words.features[:1])
    if kind == "protocol":
        first, second = (_completed(random, table, words, [_revising]) for _ in range(2))
    else:
        first, second = (_learners if kind == "learning" else _imitators)(random, table, words)
    shared = {key: rule[key] for rule in (first, second) for key in ["environments"] if key in rule}
    pair = (first | shared, choose(random, second, second, _slowed(random, first)) | shared)
    return tuple(random.sample(pair, 2))
