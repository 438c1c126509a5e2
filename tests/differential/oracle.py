"""Which properties a point refutes, from the definitions alone."""

from tests.differential.arithmetic import Undefined, number, sign
from tests.differential.lotteries import first_order_dominates, is_distribution, is_less_risky, mean
from tests.differential.setting import gain_of, setting_of
from tests.differential.worlds import Correlated

ORDERS = {"first_order_monotone": first_order_dominates, "risk_averse": is_less_risky}


def refuted_by_observation(setting, seen):
    try:
        response = setting.response(*seen)
    except Undefined:
        return {"valid"}
    if not is_distribution(response):
        return {"valid"}
    observed = dict(seen)
    return (
        {"imitating"} if setting.imitates and any(sign(q) for r, q in response.items() if r not in observed) else set()
    )


def _best(bandit):
    top = max(map(mean, bandit.values()))
    return [action for action, arm in bandit.items() if not sign(top - mean(arm))]


def _of_a_learner(f, bandit):
    best = _best(bandit)
    if not (others := [mean(arm) for action, arm in bandit.items() if action not in best]):
        return {"unbiased"} if any(map(sign, f.values())) else set()
    refuted = set() if sign(gain_of(f, bandit)) > 0 else {"absolutely_expedient"}
    if sign(sum(f[action] for action in best)) <= 0:
        alone = len(best) == 1 and not sign(max(others) - min(others))
        refuted |= {"monotone", "cross_negative", *["own_positive"] * alone}
    return refuted


def _of_an_imitator(f, bandit):
    return {"improving"} if sign(gain_of(f, bandit)) < 0 else set()


def _of_a_protocol(setting, bandit):
    try:
        if any(sign(rate) < 0 for rate in setting.rates(bandit).values()):
            return {"valid"}
    except Undefined:
        return {"valid"}
    f, best = setting.f(bandit), _best(bandit)
    moves = any(map(sign, f.values()))
    is_nash = all(action in best for action, share in setting.names["p"].items() if sign(share))
    fails = {"positive_correlation": moves and sign(gain_of(f, bandit)) <= 0, "nash_stationary": moves == is_nash}
    return {claim for claim in fails if fails[claim]}


def _of_stochastic_dominance(f, bandit):
    def dominant(order):
        return [action for action, arm in bandit.items() if all(order(arm, other) for other in bandit.values())]

    return {claim for claim, order in ORDERS.items() if sign(sum(f[action] for action in dominant(order))) < 0}


def refuted_by_bandit(setting, bandit, population=(), dominance=True):
    """`dominance` says whether to judge the two properties of stochastic dominance too."""
    if setting.revises:
        return _of_a_protocol(setting, bandit)
    f = setting.f(bandit, population)
    refuted = _of_a_learner(f, bandit) if setting.learns else _of_an_imitator(f, bandit)
    is_finite = bool(population) and isinstance(population, tuple)
    if dominance and not setting.forgone and not is_finite:
        refuted |= _of_stochastic_dominance(f, bandit)
    return refuted


def _vector(entries):
    return dict(enumerate(map(number, entries), 1))


def read_case(case):
    """The values, bandit and observation of a counterexample, as numbers."""
    values = {
        word: _vector(entry) if isinstance(entry, tuple) else number(entry)
        for word, entry in {**case.parameters, **case.state}.items()
    }
    bandit = {k: {number(x): number(chance) for x, chance in arm.items()} for k, arm in enumerate(case.bandit, 1)}
    if case.worlds:
        bandit = Correlated((number(world.probability), _vector(world.payoffs)) for world in case.worlds)
    return values, bandit, (*((action, number(x)) for action, x in case.observation), *_vector(case.payoffs).items())


def replays(table, claim, case):
    """Whether a counterexample is in scope and refutes the claim."""
    values, bandit, seen = read_case(case)
    if (setting := setting_of(table, case.actions, values)) is None:
        return False
    if seen and not setting.revises:
        return setting.allows_observation(seen) and claim in refuted_by_observation(setting, seen)
    return setting.allows_bandit(bandit) and claim in refuted_by_bandit(setting, bandit, case.population)
