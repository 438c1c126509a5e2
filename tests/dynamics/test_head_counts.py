"""A run of an imitation rule has the distribution of the process that the manual describes, however it is drawn."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

import symlearn as sl
from benchmarks import simulation
from symlearn.dynamics import copying, imitators
from symlearn.dynamics.distributions import multinomial

pytestmark = pytest.mark.filterwarnings("error")

RUNS = 20_000
BANDIT = [{0.4: 1}, {0.1: 0.6, 1: 0.4}, {0: 0.5, 0.3: 0.5}]
MATRIX = [[0.2, 0, 1], [1, 0.2, 0], [0, 1, 0.2]]


def better(own, peers):
    ((action, payoff),) = peers
    return {action: max(payoff - own[1], 0)}


def exploring(own, peers):
    return Counter({action: chance / 2 for action, chance in better(own, peers).items()}) + Counter({2: own[1] / 4})


def either_by_its_payoff(own, peers):
    return sum((Counter({action: payoff / len(peers)}) for action, payoff in peers), Counter())


def first_for_the_others_payoff(own, peers):
    return {peers[0][0]: peers[1][1]}


# Each rule, with its number of samples and its chances of switching in plain Python.
RULES = {
    "one": ('switch = "max(y - x, 0)"', 1, better),
    "exploring": ('switch = "max(y - x, 0) / 2"\nexplore = "x / 4 if r == 3 else 0"', 1, exploring),
    "two": ('switch = "y / 2"', 2, either_by_its_payoff),
    "ordered": ('switch = "z if s == 1 else 0"', 2, first_for_the_others_payoff),
    "three": ('switch = "y / 3"', 3, either_by_its_payoff),
}


def imitation(name):
    text, samples, _ = RULES[name]
    return sl.loads(f'kind = "imitation"\nsamples = {samples}\n{text}')


def against(shares, matrix):
    """Each action's lottery against an opponent who is drawn from the shares."""
    return [sum((Counter({x: share}) for x, share in zip(row, shares, strict=True)), Counter()) for row in matrix]


def exact_distribution(name, members, lotteries):
    """The chance of each list of head counts after one round, by going through all that can happen to everyone."""
    _, samples, switches = RULES[name]
    total = Counter()
    for paid in itertools.product(*(lotteries[action].items() for action in members)):
        draws = [(action, payoff) for action, (payoff, _) in zip(members, paid, strict=True)]
        so_far = {(0,) * len(lotteries): math.prod(chance for _, chance in paid)}
        for place, own in enumerate(draws):
            orders = list(itertools.permutations(draws[:place] + draws[place + 1 :], samples))
            response = Counter({own[0]: 1})
            for peers in orders:
                for action, chance in switches(own, peers).items():
                    response[action] += chance / len(orders)
                    response[own[0]] -= chance / len(orders)
            with_her = Counter()
            for (counts, chance), (action, hers) in itertools.product(so_far.items(), response.items()):
                with_her[tuple(count + (k == action) for k, count in enumerate(counts))] += chance * hers
            so_far = with_her
        total.update(so_far)
    return {counts: chance for counts, chance in total.items() if chance > 1e-12}


def assert_drawn_from(exact, history, individuals):
    """Nothing impossible is drawn, and every frequency is within five standard errors of its chance."""
    seen = Counter(map(tuple, np.rint(history.sampled[:, 1] * individuals).astype(int).tolist()))
    assert len(exact) > 3 and set(seen) <= set(exact)
    for counts, chance in exact.items():
        assert abs(seen[counts] - RUNS * chance) <= 5 * math.sqrt(RUNS * chance) + 1


@pytest.fixture(params=["by_cells", "by_cells_and_movers", "one_by_one"])
def each_way(request, monkeypatch):
    """Has a rule with a table drawn in one of the ways, and takes the others away."""
    is_by_cells = request.param != "one_by_one"
    for cost in ("ENTRIES_FOR_PEER", "PRODUCTS_FOR_PEER"):
        monkeypatch.setattr(imitators, cost, 1e9 if is_by_cells else 1e-9)
    monkeypatch.setattr(copying, "MOVERS_FOR_BINOMIAL", 0 if request.param == "by_cells" else 10**9)
    monkeypatch.delattr(copying, "one_by_one" if is_by_cells else "by_cells")


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("kind", ["bandit", "payoffs"])
def test_one_round_has_the_exact_distribution(each_way, name, kind):
    start = [0.25, 0.5, 0.25]
    game = {kind: BANDIT if kind == "bandit" else MATRIX, "start": start}
    found = sl.simulate(imitation(name), game, steps=1, runs=RUNS, individuals=4)
    lotteries = BANDIT if kind == "bandit" else against(start, MATRIX)
    assert_drawn_from(exact_distribution(name, [0, 1, 1, 2], lotteries), found.populations[0], 4)


def test_each_of_two_populations_has_the_exact_distribution(each_way):
    mine, theirs = [0.25, 0.5, 0.25], [0.5, 0.25, 0.25]
    game = {"payoffs": MATRIX, "start": mine, "second": {"payoffs": np.transpose(MATRIX), "start": theirs}}
    found = sl.simulate(imitation("one"), game, against=imitation("two"), steps=1, runs=RUNS, individuals=4)
    assert_drawn_from(exact_distribution("one", [0, 1, 1, 2], against(theirs, MATRIX)), found.populations[0], 4)
    assert_drawn_from(exact_distribution("two", [0, 0, 1, 2], against(mine, MATRIX)), found.populations[1], 4)


@pytest.mark.parametrize("draws", [None, 10])
@pytest.mark.parametrize(("name", "individuals"), [("one", 12), ("two", 4), ("two", 8), ("ordered", 4), ("ordered", 8)])
def test_payoffs_that_depend_on_the_shares_give_the_exact_distribution(name, individuals, draws):
    game = {"payoffs": ["1 - p[1]", "1/2 - p[2] / 4"], "start": [0.25, 0.75]}
    found = sl.simulate(imitation(name), game, steps=1, runs=RUNS, individuals=individuals, draws=draws)
    exact = exact_distribution(name, [0, 1, 1, 1] * (individuals // 4), [{0.75: 1}, {0.3125: 1}])
    assert_drawn_from(exact, found.populations[0], individuals)


@pytest.mark.parametrize("game", [{"bandit": BANDIT}, {"payoffs": MATRIX}, {"payoffs": ["p[2]", "p[3]^2", "1/2"]}])
@pytest.mark.parametrize("name", ["imitate-if-better", "imitate-the-best", "sequential-observation"])
def test_ten_million_individuals_keep_to_the_expected_motion(name, game):
    values = {"alpha": 0, "omega": 1} if sl.load(name).parameters else {}
    found = sl.simulate(name, game | {"start": [0.2, 0.3, 0.5]}, set=values, steps=3, runs=100, individuals=10**7)
    assert 0 < abs(found.sampled - found.expected).max() < 2e-3
    error = found.sampled[:, -1].std(axis=0) / 10
    assert (abs(found.sampled[:, -1].mean(axis=0) - found.expected[-1]) < 5 * error + 1e-7).all()


def test_a_response_to_what_nobody_can_observe_may_be_undefined():
    """Once the first action has died out it pays 0, and one who played it would divide by 0."""
    rule = sl.loads('kind = "imitation"\nswitch = "y * x / x"')
    found = sl.simulate(rule, {"payoffs": ["p[1]", "1"], "start": [0.2, 0.8]}, steps=6, individuals=10)
    assert not found.sampled[:, -2, 0].all()


def test_rounding_gives_nobody_to_an_option_with_no_weight():
    random = np.random.default_rng(0)
    weights = np.vstack([random.random((3, 1000)), np.zeros((2, 1000))])
    drawn = multinomial(np.full(1000, 10**18), weights, random)
    assert (drawn.sum(axis=0) == 10**18).all() and not drawn[3:].any()


def test_the_benchmarks_plain_simulation_is_the_same_process():
    sizes = {"payoffs": simulation.random_game(3), "individuals": 6, "runs": RUNS, "steps": 4}
    theirs, ours = simulation.plain_numpy(**sizes), simulation.with_symlearn("proportional", **sizes)
    for power in (1, 2):
        assert (ours**power).mean(axis=0) == pytest.approx((theirs**power).mean(axis=0), abs=0.012)
