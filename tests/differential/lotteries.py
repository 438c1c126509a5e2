"""Lotteries, as tables from payoffs to chances: when one dominates another, and how to make one a little worse."""

from fractions import Fraction

from tests.differential.arithmetic import sign


def mean(arm):
    return sum(x * chance for x, chance in arm.items())


def is_distribution(chances):
    return sign(min(chances.values())) >= 0 and not sign(sum(chances.values()) - 1)


def first_order_dominates(first, second):
    """The first is at least as likely to reach any level."""

    def reaches(arm, level):
        return sum(chance for x, chance in arm.items() if sign(x - level) >= 0)

    return all(sign(reaches(first, level) - reaches(second, level)) >= 0 for level in (*first, *second))


def is_less_risky(first, second):
    """The means are equal, and the first lies no further from any level on average (Rothschild and Stiglitz)."""

    def distance(arm, level):
        return sum(chance * abs(x - level) for x, chance in arm.items())

    nearer = all(sign(distance(second, level) - distance(first, level)) >= 0 for level in (*first, *second))
    return nearer and not sign(mean(first) - mean(second))


def mixture(low, high, centre):
    """The lottery on two payoffs that has this mean."""
    if centre in (low, high):
        return {centre: Fraction(1)}
    return {low: (high - centre) / (high - low), high: (centre - low) / (high - low)}


def _replaced(arm, payoff, part, lottery):
    """That part of a payoff's chance goes to the lottery."""
    changed = arm | {payoff: arm[payoff] * (1 - part)}
    for x, chance in lottery.items():
        changed[x] = changed.get(x, 0) + arm[payoff] * part * chance
    return {x: chance for x, chance in changed.items() if chance}


def lowered(arm, part, values, random):
    """Part of one payoff's chance moves down to another of the values, if there is one."""
    payoff = random.choice(list(arm))
    below = [x for x in values if x < payoff]
    return _replaced(arm, payoff, part, {random.choice(below): 1}) if below else arm


def spread(arm, part, values, random):
    """Part of one payoff's chance is split between a value on each side, if there are such."""
    payoff = random.choice(list(arm))
    below, above = [x for x in values if x < payoff], [x for x in values if x > payoff]
    if not (below and above):
        return arm
    return _replaced(arm, payoff, part, mixture(random.choice(below), random.choice(above), payoff))
