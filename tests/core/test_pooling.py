"""A pool changes how long a formula takes, and never its value."""

from random import Random

import pytest
from flint import fmpq

import symlearn as sl
from symlearn.core.definitions import Play
from symlearn.core.point import Point, sure
from symlearn.core.pooling import SMALLEST_POOL, Pooled
from symlearn.language.interpreter import Undefined

SIZE = SMALLEST_POOL + 6
POINT = Point(SIZE, {"q": (fmpq(1, 2), 2, 0, *[1] * (SIZE - 3))}, (sure(fmpq(1, 3)),) * SIZE)


def rule_with(update):
    return sl.loads(f'kind = "learning"\nchoose = "1 / n"\n[update]\n"q[i]" = "{update}"')


def condition(draw, actions):
    one, other = draw.sample(actions, 2)
    return draw.choice([f"{one} == {other}", f"{one} != {other}", f"{one} > 2", f"q[{one}] >= q[{other}]"])


def formula(draw, actions, depth):
    """A random formula in these actions, with at most two loops around any part of it."""
    if not depth:
        return draw.choice(["x", "1", f"q[{draw.choice(actions)}]", f"q[{draw.choice(actions)}]"])
    if len(actions) < 4 and draw.random() < 0.6:
        letter = "kl"[len(actions) - 2]
        inside = [*actions, letter]
        body, test = formula(draw, inside, depth - 1), condition(draw, inside)
        kind = draw.choice(["sum", "sum", "sum", "prod", "max", "any"])
        if kind == "any":
            return f"(2 if any({body} > 1 and {test} for {letter} in actions) else 3)"
        return f"{kind}({body} for {letter} in actions{draw.choice(['', f' if {test}'])})"
    left, right = formula(draw, actions, depth - 1), formula(draw, actions, depth - 1)
    if draw.random() < 0.6:
        return f"({left} if {condition(draw, actions)} else {right})"
    return f"({left} {draw.choice('+-*/')} {right})"


def updated(rule, played, pooled):
    play = Play(rule, POINT, pooled)
    assert isinstance(play.domain, Pooled) == pooled
    try:
        return play.domain.each(play.behaviour.after([(played, fmpq(1, 3))])["q"])
    except Undefined:
        return "undefined"


@pytest.mark.parametrize("seed", range(60))
def test_a_random_update_has_the_same_values_in_a_pool(seed):
    draw = Random(seed)
    rule = rule_with(f"q[i] + {formula(draw, ['i', 'j'], 3)}")
    played = draw.choice([1, 7, SIZE])
    assert updated(rule, played, pooled=True) == updated(rule, played, pooled=False)


def test_actions_that_are_singled_out_are_counted_once():
    rule = rule_with("q[i] * 0 + sum(sum(1 for l in actions if l != k and l != i and l != j) for k in actions)")
    values = updated(rule, 7, pooled=True)
    assert values[6] == (SIZE - 1) + (SIZE - 1) * (SIZE - 2)
    assert values[7] == 2 * (SIZE - 2) + (SIZE - 2) * (SIZE - 3)


@pytest.mark.parametrize("update", ["q[i] + i", "q[i] + sum(q[k] for k in actions if k < i)", "q[i] + q[n - 1]"])
def test_a_rule_that_tells_the_actions_apart_gets_no_pool(update):
    assert not isinstance(Play(rule_with(update), POINT, pooled=True).domain, Pooled)


def test_a_rule_with_ties_is_decided_among_a_thousand_actions():
    report = sl.check("epsilon-greedy", actions=1000)
    assert (report["valid"].verdict, report["absolutely_expedient"].verdict) == ("proved", "refuted")
