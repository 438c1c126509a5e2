"""Makes a counterexample small enough to check by hand: few actions, sure payoffs, short numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from flint import fmpq

from symlearn.core.definitions import Play
from symlearn.core.exact import Arm
from symlearn.core.point import Point, World, arm_of, lottery, mean_of, numeral, sure
from symlearn.core.reals import Number, Real, Unsure, neighbours, quotient, sign, total
from symlearn.core.replay import refutes
from symlearn.errors import InputError
from symlearn.language.interpreter import Undefined
from symlearn.language.syntax import FORGONE
from symlearn.rules.rule import Rule

EFFORT = 240  # replays, times the number of actions
PLAIN = 15  # the `length` of a fraction such as 19/20
SMALL_BANDIT = 3  # actions
MOST_SCALED, FACTORS = 2, (4, 10)  # the parameters that are made larger in turn, and by how much


def shrink(rules: Sequence[Rule], claim: str, point: Point) -> Point:
    """A point that refutes the claim at least as strictly. Nothing here is trusted, since the result is replayed.

    Where a smooth rule is nearly linear, only a delicate bandit refutes it. A larger parameter may bend it more, and
    so allow a plainer one.
    """
    point = _descended(rules, claim, point)
    if not _is_delicate(rules[0], point):
        return point
    failure, found = refutes(rules, claim, point), [point]
    scalars = [name for name, value in point.variables.items() if not isinstance(value, tuple)]
    free = [name for name in scalars if name in rules[0].parameters and name not in rules[0].fixed]
    for name, factor in product(free[:MOST_SCALED], FACTORS):
        scaled = replace(point, variables={**point.variables, name: point.variables[name] * factor})
        if refutes(rules, claim, scaled) >= failure:
            found.append(_descended(rules, claim, scaled, held=name))
    return min(found, key=complexity)


def _is_delicate(rule: Rule, point: Point) -> bool:
    """Whether a small bandit has a long number, and gives a motion that is irrational."""
    if point.size > SMALL_BANDIT or all(length(x) <= PLAIN for arm in point.bandit for draw in arm for x in draw):
        return False
    with suppress(Undefined, Unsure):
        return not point.observation and any(isinstance(change, Real) for change in Play(rule, point).f)
    return False


def _descended(rules: Sequence[Rule], claim: str, point: Point, held: str = "") -> Point:
    """Takes one simpler point after another. The variable `held` keeps its value."""
    kinds = len(Play(rules[0], point).alike) if point.bandit else 1
    # A replay costs about the number of actions, or the square of the number of kinds of action if that is more.
    # It also grows quickly with the size of the group.
    budget = EFFORT // max(point.size, kinds**2 // 4, rules[0].model.observes.peers ** 2 // 2)
    if not budget:
        return point
    failure = refutes(rules, claim, point)
    tried: set[str] = set()

    def improved(current: Point) -> Point | None:
        """The first simpler point that fails as badly, if one is found within the budget."""
        limit = complexity(current)
        for candidate in _simpler(rules[0], current, held):
            if len(tried) >= budget or complexity(candidate) >= limit:
                continue
            key = repr(candidate)
            if key in tried:
                continue
            tried.add(key)
            with suppress(InputError):  # the rule names an action that was dropped
                if refutes(rules, claim, candidate) >= failure:
                    return candidate
        return None

    while len(tried) < budget:
        simpler = improved(point)
        if simpler is None:
            break
        point = simpler
    return point


def length(value: Any) -> int:
    """Roughly, how hard numbers are to calculate with."""
    if isinstance(value, tuple):
        return sum(map(length, value))
    if isinstance(value, Real):
        return 200
    bits = int(value.numerator.bit_length() + 2 * value.denominator.bit_length())
    return bits + 1 if value < 0 else bits


def complexity(point: Point) -> int:
    """What shrinking lowers: above all the number of actions, then that of outcomes, then the numbers' length."""
    lotteries = sum(len(arm) - 1 for arm in point.bandit) + 3 * len(point.worlds)
    numbers = (
        *point.variables.values(),
        point.worlds or point.bandit,
        tuple(payoff for _, payoff in point.observation),
    )
    return 1000 * point.size + 30 * lotteries + length(numbers)


def _simpler(rule: Rule, point: Point, held: str) -> Iterator[Point]:
    """Points that differ in one way: an action fewer, or a shorter variable, observed payoff or arm."""
    if rule.actions is None and point.size > 2:
        used = {*point.population, *dict(point.observation)}
        last_few = range(point.size, 0, -1)[:4]
        yield from (_without(rule, point, k) for k in last_few if k not in used)
    free = {name: value for name, value in point.variables.items() if name not in rule.fixed and name != held}
    for name, value in free.items():
        for simpler in simpler_values(value, name in rule.distributions):
            yield _with_own_draw(rule, replace(point, variables={**point.variables, name: simpler}))
    behaviour = Play(rule, point).behaviour
    ends = behaviour.low, behaviour.high
    for place, (action, payoff) in enumerate(point.observation):
        for simpler in (*ends, *_rounded(payoff)):
            yield _with_own_draw(rule, replace(point, observation=_put(point.observation, place, (action, simpler))))
    if point.worlds:
        yield from _simpler_worlds(point, ends)
        return
    for arm in {repr(arm): arm for arm in point.bandit}.values():
        places = [place for place, other in enumerate(point.bandit) if repr(other) == repr(arm)]
        for new in _simpler_arms(arm, *ends):
            bandit = tuple(new if k in places else old for k, old in enumerate(point.bandit))
            yield _with_own_draw(rule, replace(point, bandit=bandit))


def _with_own_draw(rule: Rule, point: Point) -> Point:
    """Where every action's payoff is seen, the one that is observed follows from those."""
    source = rule.model.observes
    if not point.observation or not (source.forgone or source.means):
        return point
    ((action, _),) = point.observation
    payoff = point.variables[FORGONE][action - 1] if source.forgone else point.bandit[action - 1][0][0]
    return replace(point, observation=((action, payoff),))


def _simpler_worlds(point: Point, ends: tuple[Number, Number]) -> Iterator[Point]:
    """The worlds with one fewer, or with one chance or one payoff rounded."""
    chances = [world.chance for world in point.worlds]
    for place, (chance, payoffs) in enumerate(point.worlds):
        for near in (0, *_rounded(chance)):
            if 0 <= near < 1:
                scaled = _normalised(_put(tuple(chances), place, near), {place})
                yield point.in_worlds(world._replace(chance=c) for world, c in zip(point.worlds, scaled, strict=True))
        for k, payoff in enumerate(payoffs):
            for near in (*ends, *_rounded(payoff)):
                yield point.in_worlds(_put(point.worlds, place, World(chance, _put(payoffs, k, near))))


def _put(values: tuple[Any, ...], place: int, value: Any) -> tuple[Any, ...]:
    return (*values[:place], value, *values[place + 1 :])


def _rounded(value: Number) -> Iterator[Number]:
    """Shorter numbers to try in place of this one."""
    plain = (1, fmpq(1, 2), 0, 2, -1)
    return (near for near in (*plain, *islice(neighbours(value), 30)) if length(near) < length(value))


def simpler_values(value: Any, shares: bool) -> Iterator[Any]:
    """Shorter values for a variable. Entries that are equal change together, and shares still sum to 1."""
    if not isinstance(value, tuple):
        yield from _rounded(value)
        return
    size, texts = len(value), list(map(numeral, value))
    if shares:
        yield (fmpq(1, size),) * size
    else:
        yield from ((0,) * size, (1,) * size)
    distinct = dict(zip(texts, value, strict=True))
    for text, entry in islice(distinct.items(), 6):
        places = {k for k, other in enumerate(texts) if other == text}
        for near in _rounded(entry):
            changed = [near if k in places else old for k, old in enumerate(value)]
            if not shares:
                yield tuple(changed)
            elif 0 < near * len(places) < 1 and sign(1 - entry * len(places)):  # some is left, and some action takes it
                yield _normalised(changed, places)


def _normalised(shares: Sequence[Number], kept: set[int]) -> tuple[Number, ...]:
    """Scales the shares that are not kept so that all sum to 1."""
    fixed = total(shares[k] for k in kept)
    scale = quotient(1 - fixed, total(shares) - fixed)
    return tuple(share if k in kept else share * scale for k, share in enumerate(shares))


def _without(rule: Rule, point: Point, action: int) -> Point:
    """The point with one action dropped, and the later ones renumbered."""

    def dropped(values: tuple[Any, ...]) -> tuple[Any, ...]:
        return values[: action - 1] + values[action:]

    def renumbered(k: int) -> int:
        return k - 1 if k > action else k

    variables = {name: dropped(v) if isinstance(v, tuple) else v for name, v in point.variables.items()}
    for name in rule.distributions & variables.keys():
        if sign(total(variables[name])):  # otherwise the action was the only one in use, and the point is no case
            variables[name] = _normalised(variables[name], set())
    return Point(
        point.size - 1,
        variables,
        dropped(point.bandit),
        tuple(map(renumbered, point.population)),
        tuple((renumbered(k), payoff) for k, payoff in point.observation),
        tuple(World(chance, dropped(payoffs)) for chance, payoffs in point.worlds),
    )


def _simpler_arms(arm: Arm, low: Number, high: Number) -> Iterator[Arm]:
    """Sure payoffs; the lottery on the two ends; and the arm with one payoff or one chance rounded."""
    mean = mean_of(arm)
    yield from map(sure, (low, high, mean, *(payoff for payoff, _ in arm), *_rounded(mean)))
    if len(arm) == 1:
        return
    yield lottery(low, high, mean)
    for place, (payoff, chance) in enumerate(arm):
        for near in _rounded(payoff):
            yield arm_of(*_put(arm, place, (near, chance)))
        for near in (0, *_rounded(chance)):
            if 0 <= near < 1:
                payoffs, chances = zip(*_put(arm, place, (payoff, near)), strict=True)
                yield arm_of(*zip(payoffs, _normalised(chances, {place}), strict=True))
