"""The properties of an imitation rule (Schlag), each as a list of conditions.

EIP is a non-negative combination of the EIPs of the groups that meet, and one group is itself a population. So a
rule is improving just if EIP ≥ 0 on every pair, or every triple, whatever n, N and the sampling scheme.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from symlearn.checks import bandits
from symlearn.checks.conditions import Argument, Condition, citing, holds
from symlearn.core.point import Point, arm_of
from symlearn.core.shrink import sure
from symlearn.prover.ledger import Route
from symlearn.prover.obligation import Notation, Obligation
from symlearn.prover.points.sampling import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.model import Source

PAIRS = Notation(
    {
        "net(i, x, j, y)": "F(i, x, j, y, j) - F(j, y, i, x, i)",
        "rate(i, j)": "net(i, lo, j, hi) / (hi - lo)",
        "gain(i, j)": "sum(F(i, pi[i], j, pi[j], r) * (pi[r] - pi[i]) for r in actions)",
    },
    {"F": 5},
)
TRIPLES = Notation(
    {
        "net(i, x, j, y, k, z)": "1 - F(i, x, j, y, k, z, i) - F(j, y, i, x, k, z, i) - F(k, z, i, x, j, y, i)",
        "rate(i, j, k, y)": "(net(i, lo, j, y, k, y) - net(i, hi, j, y, k, y)) / (hi - lo)",
        "flow(i, x, j, y, k, z)": "F(i, x, j, y, k, z, j) - F(j, y, i, x, k, z, i)",
        "pair_rate(i, j, k, z)": "flow(i, lo, j, hi, k, z) / (hi - lo)",
        "own(i, j, k, x)": "rate(j, k, i, x) + rate(k, i, j, x) - rate(i, j, k, x)",
        "rest(i, x, j, y, k, z)": "net(i, x, j, y, k, z) - (own(k, i, j, z) * (y - x) + own(j, k, i, y) * (z - x)) / 2",
        "G(i, x, j, y, k, z, a, b, c)": """
            -(a * net(i, x, j, y, k, z) + b * net(j, y, k, z, i, x) + c * net(k, z, i, x, j, y))""",
        "mix(t, a, b)": "t * a + (1 - t) * b",
        "place(x)": "(x - lo) / (hi - lo)",
        "gain(i, j, k)": "sum(F(i, pi[i], j, pi[j], k, pi[k], r) * (pi[r] - pi[i]) for r in actions)",
    },
    {"F": 7},
)
about_pairs, about_triples = partial(Obligation, notation=PAIRS), partial(Obligation, notation=TRIPLES)
DISTINCT = "i != j and j != k and k != i"
FALLS = "average payoff falls in this bandit"
BY_GROUPS = citing(
    "ours.groups",
    "EIP is a non-negative combination of the EIPs of the groups that meet, so each group must have EIP ≥ 0",
)


def _seen(probe: Probe, group: str) -> list[tuple[int, object]]:
    return [(probe[action], probe.bound.get(x)) for action, x in zip(group, "xyz", strict=False)]


def _members(subject: Subject) -> str:
    return subject.observes.actions


def _observed(subject: Subject, probe: Probe) -> Iterator[Point]:
    yield replace(probe.point, bandit=(), observation=tuple(_seen(probe, _members(subject))))


def _in_group(group: str) -> Callable[[Subject, Probe], Iterator[Point]]:
    """Sure payoffs where the obligation failed; then equal means with a net flow, tilted against that flow."""

    def cases(subject: Subject, probe: Probe) -> Iterator[Point]:
        point = replace(probe.point, population=tuple(sorted(probe[action] for action in group)))
        low, high = bandits.ends(subject, point)
        given = [(action, payoff) for action, payoff in _seen(probe, group) if payoff is not None]
        payoffs = {probe[a]: [x for action, x in given if action == probe[a]] for a in group}
        for fill in (low, high):
            arms = {action: sure(x) for action, x in given}
            yield bandits.with_arms(point, arms, sure(fill))
            yield from (
                bandits.with_arms(point, {**arms, action: sure(low + high - fill)}, sure(fill)) for action in payoffs
            )
        if not subject.environments.riskless:
            for level in bandits.level_bandits(subject, point, payoffs):
                yield from bandits.tilted(subject, level)

    return cases


def _about_responses(source: Source, sure_payoffs: bool, title: str, relation: str, given: list[str]) -> Obligation:
    group, payoffs, seen = source.actions, source.payoffs, source.draws
    same = [f"({a} != {b} or {x} == {y})" for a, x in seen for b, y in seen if a < b and sure_payoffs]
    claim = f"F({', '.join(f'{action}, {x}' for action, x in seen)}, r) {relation} 0"
    about = about_pairs if source.peers == 1 else about_triples
    return about(title, claim, " ".join([*group, "r"]), " ".join(payoffs), " and ".join(given + same), by_bounds=True)


@cache
def _validity(source: Source, sure_payoffs: bool) -> Argument:
    obligation = _about_responses(source, sure_payoffs, "every probability is defined and not negative", ">=", [])
    condition = Condition(obligation, "a response is not a probability distribution", _observed)
    return [
        citing("ours.staying", "the probability of staying is what is left, so the probabilities sum to 1"),
        condition,
    ]


def validity(subject: Subject) -> Argument:
    return _validity(subject.observes, subject.environments.riskless)


@cache
def _imitates(source: Source, sure_payoffs: bool) -> Obligation:
    unobserved = [f"r != {action}" for action in source.actions]
    return _about_responses(source, sure_payoffs, "no action is adopted unobserved", "==", unobserved)


def imitation(prover: Prover) -> Argument:
    obligation = _imitates(prover.subject.observes, prover.subject.environments.riskless)
    return [Condition(obligation, "an action that nobody in the sample played can be adopted", _observed)]


def improvement(prover: Prover) -> Argument:
    """For two rules, of their difference: that is dominance."""
    subject = prover.subject
    (imitates,) = imitation(prover)
    assert isinstance(imitates, Condition)
    imitates = replace(imitates, failure=FALLS, cases=_in_group(_members(subject)))
    if not subject.environments.riskless:
        triples = [*TWO_SAMPLES, _on_three_actions(subject.environments.ends_only)]
        return [BY_GROUPS, imitates, *(ONE_SAMPLE if subject.observes.peers == 1 else triples)]
    if holds(prover, [imitates]):
        cited = citing("ours.sure_groups", "with sure payoffs, EIP on a group is its net flows times their payoff gaps")
        return [BY_GROUPS, imitates, cited, *(SURE[:1] if subject.observes.peers == 1 else SURE[1:])]
    cited = citing("ours.sure_exploring", "with sure payoffs, EIP on a group is the sum of its members' gains")
    return [BY_GROUPS, cited, SURE_EXPLORING[subject.observes.peers - 1]]


ONE_SAMPLE: Argument = [
    citing(
        "ours.one_sample",
        "on a pair, EIP ≥ 0 in every bandit just if the net flow is proportional to the payoff gap, at a rate ≥ 0",
    ),
    *(
        Condition(about_pairs(title, claim, "i j", payoffs, "i != j"), failure, _in_group("ij"))
        for title, claim, payoffs, failure in (
            (
                "the net flow is proportional to the payoff gap",
                "net(i, x, j, y) == rate(i, j) * (y - x)",
                "x y",
                "the net flow is not proportional to the payoff gap",
            ),
            ("the rate is not negative", "rate(i, j) >= 0", "", "the net flow goes to the worse action"),
        )
    ),
]


def _form(k: str) -> str:
    return f"net(i, x, j, y, {k}, z) == (rate(i, j, {k}, z) * (y - x) + rate(i, j, {k}, y) * (z - x)) / 2"


def _affine(function: str) -> Obligation:
    def at(x: str, y: str) -> str:
        return f"{function}(i, {x}, j, {y}, k, z)"

    claim = f"{at('x', 'y')} == mix(place(x), {at('hi', 'y')}, {at('lo', 'y')})"
    claim += f" and {at('x', 'y')} == mix(place(y), {at('x', 'hi')}, {at('x', 'lo')})"
    return about_triples(f"`{function}` is affine in each payoff", claim, "i j k", "x y z", DISTINCT)


THEOREM_1 = (
    about_triples("on three actions the net flow has the form (1)", _form("k"), "i j k", "x y z", DISTINCT),
    about_triples("the rate is the same for all three", "rate(i, j, k, y) == rate(j, i, k, y)", "i j k", "y", DISTINCT),
    about_triples("that rate is not negative", "rate(i, j, k, y) >= 0", "i j k", "y", DISTINCT),
)
ONE_RATE = citing(
    "ours.one_rate",
    "Theorem 1: the form (1), with a rate ≥ 0, is necessary and sufficient on two actions, and sufficient on three",
)
BY_THEOREM_1: Route = (ONE_RATE, *THEOREM_1)
BY_PAIR_RATES: Route = (
    citing("ours.pair_rates", "EIP on a triple is a sum over its pairs, each of which gives a rate times a square"),
    about_triples(
        "the net flow between two of three actions is proportional to their payoff gap",
        "flow(i, x, j, y, k, z) == pair_rate(i, j, k, z) * (y - x)",
        "i j k",
        "x y z",
        DISTINCT,
    ),
    about_triples("the rate of that flow is not negative", "pair_rate(i, j, k, z) >= 0", "i j k", "z", DISTINCT),
)
BY_SURE_FLOWS: Route = (
    citing("ours.sure_flows", "with sure payoffs, EIP on a triple adds up each pair's net flow times its payoff gap"),
    about_triples(
        "the net flow between two of three actions goes to the better",
        "flow(i, x, j, y, k, z) * (y - x) >= 0",
        "i j k",
        "x y z",
        DISTINCT,
    ),
)
SURE_TRIPLE = about_triples(
    "EIP is not negative with sure payoffs", "G(i, x, j, y, k, z, x, y, z) >= 0", "i j k", "x y z", DISTINCT
)
BY_MEANS: Route = (
    _affine("net"),
    citing("ours.by_means", "so EIP on the triple is what it would be if each action paid its mean for sure"),
    SURE_TRIPLE,
)
BY_THREE_RATES: Route = (
    citing(
        "ours.three_rates",
        "split the net flow into the form (1), with a rate `own` for each of the three actions, and a rest",
    ),
    _affine("rest"),
    about_triples("no rate is negative", "own(i, j, k, x) >= 0", "i j k", "x", DISTINCT),
    about_triples(
        "the rest does not lower the average payoff",
        "x * rest(i, x, j, y, k, z) + y * rest(j, y, k, z, i, x) + z * rest(k, z, i, x, j, y) <= 0",
        "i j k",
        "x y z",
        DISTINCT,
    ),
)
BY_MOMENTS: Route = (
    citing("ours.moments", "EIP on a triple is an expectation over its three payoffs"),
    about_triples(
        "EIP on three actions is not negative, whatever values its expectations can take",
        "E(G(i, x, j, y, k, z, pi[i], pi[j], pi[k]), x=i, y=j, z=k) >= 0",
        "i j k",
        given=DISTINCT,
    ),
)


def _two_point_gain(payoffs: Sequence[str]) -> str:
    """EIP on a triple when action i pays x with chance s and otherwise a, and so on."""
    x, y, z, a, b, c = payoffs
    means = f"mix(s, {x}, {a}), mix(t, {y}, {b}), mix(w, {z}, {c})"

    def over_z(x: str, y: str) -> str:
        return f"mix(w, G(i, {x}, j, {y}, k, {z}, {means}), G(i, {x}, j, {y}, k, {c}, {means}))"

    def over_y(x: str) -> str:
        return f"mix(t, {over_z(x, y)}, {over_z(x, b)})"

    return f"mix(s, {over_y(x)}, {over_y(a)})"


def _two_point_cases(subject: Subject, probe: Probe) -> Iterator[Point]:
    draws = zip("ijk", "xyz", "abc", "stw", strict=True)
    low, high = bandits.ends(subject, probe.point)
    paid = dict.fromkeys("xyz", high) | dict.fromkeys("abc", low) | {**probe.bound}
    arms = {probe[k]: arm_of((paid[x], probe[t]), (paid[a], 1 - probe[t])) for k, x, a, t in draws}
    yield bandits.with_arms(replace(probe.point, population=tuple(sorted(arms))), arms, sure(low))


TWO_SAMPLES: Argument = [
    ONE_RATE,
    Condition(
        about_triples("on two actions the net flow has the form (1)", _form("j"), "i j", "x y z", "i != j"),
        "the net flow does not have the form (1) of Theorem 1",
        _in_group("ijj"),
    ),
    Condition(
        about_triples("its rate is not negative", "rate(i, j, j, y) >= 0", "i j", "y", "i != j"),
        "the net flow goes to the worse action",
        _in_group("ijj"),
    ),
    *(Condition(part, FALLS, _in_group("ijk"), needed=False, necessary=False) for part in THEOREM_1),
]


@cache
def _on_three_actions(binary: bool) -> Condition:
    """Each action is drawn once, so given its mean EIP is linear in its distribution, and two payoffs are the worst."""
    title = "EIP on three actions is not negative when each has two payoffs, which is the worst case"
    claim = f"{_two_point_gain(['hi'] * 3 + ['lo'] * 3 if binary else 'xyzabc')} >= 0"
    theorem = "ours.binary_triples" if binary else "ours.two_payoffs"
    obligation = about_triples(
        title, claim, "i j k", "" if binary else "x y z a b c", DISTINCT, chances="s t w", costly=True, theorem=theorem
    )
    # With binary payoffs a payoff variable takes the two ends only, so it cannot stand for a mean.
    routes = [BY_THEOREM_1, BY_PAIR_RATES]
    if not binary:
        routes += [BY_MEANS, BY_THREE_RATES, BY_MOMENTS]
    return Condition(obligation, FALLS, _two_point_cases, routes)


SURE = [
    Condition(
        replace(obligation, costly=True),
        FALLS,
        _in_group(group),
        [BY_THEOREM_1, BY_SURE_FLOWS] if group == "ijk" else [],
    )
    for group, obligation in (
        (
            "ij",
            about_pairs(
                "the net flow goes to the better action", "net(i, x, j, y) * (y - x) >= 0", "i j", "x y", "i != j"
            ),
        ),
        (
            "ijj",
            about_triples(
                "on two actions the net flow goes to the better",
                "net(i, x, j, y, j, y) * (y - x) >= 0",
                "i j",
                "x y",
                "i != j",
            ),
        ),
        ("ijk", SURE_TRIPLE),
    )
]


def _as_sampled(subject: Subject, probe: Probe) -> Iterator[Point]:
    yield replace(probe.point, population=tuple(sorted(probe[action] for action in _members(subject))))


SURE_EXPLORING = [
    Condition(about("EIP is not negative on any group", claim, actions), FALLS, _as_sampled)
    for about, claim, actions in (
        (about_pairs, "gain(i, j) + gain(j, i) >= 0", "i j"),
        (about_triples, "gain(i, j, k) + gain(j, k, i) + gain(k, i, j) >= 0", "i j k"),
    )
]
