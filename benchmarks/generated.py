"""Rules and cases of any size, for seeing how the time of a command grows."""

import itertools
import json
import random
from collections.abc import Callable
from fractions import Fraction


def _cross_at_rate(names: list[str], assumptions: list[str], rate: str) -> str:
    """The text of a rule that reinforces the action played by `rate`, which may read the payoff x."""
    return (
        f'kind = "learning"\nparameters = {names}\nassume = {assumptions}\n'
        'own = "sigma[i] + (1 - sigma[i]) * rate"\nother = "sigma[i] - sigma[i] * rate"\n'
        f'[define]\nrate = "{rate}"\n'
    )


def _names(count: int) -> list[str]:
    return [f"a{k}" for k in range(1, count + 1)]


def mean_of_rates(count: int) -> str:
    names = _names(count)
    return _cross_at_rate(names, [f"0 < {name} <= 1" for name in names], f"x * ({' + '.join(names)}) / {count}")


def rates_with_a_bounded_total(count: int) -> str:
    names = _names(count)
    total = " + ".join(names)
    return _cross_at_rate(names, [*(f"{name} > 0" for name in names), f"{total} <= 1"], f"x * ({total})")


def weighted_scores(count: int) -> str:
    """Each parameter weighs another linear function of the payoff."""
    names = _names(count)
    scores = " + ".join(f"{name} * (x + {k}) / {k + 1}" for k, name in enumerate(names))
    return _cross_at_rate(names, [f"{name} > 0" for name in names], f"({scores}) / ({' + '.join(names)})")


def polynomial_switch(count: int) -> str:
    """An imitator whose chance of switching is a polynomial in the gap between the payoffs."""
    names = _names(count)
    switch = " + ".join(f"{name} * max(y - x, 0)^{1 + k % 4}" for k, name in enumerate(names))
    assumptions = [*(f"{name} > 0" for name in names), f"{' + '.join(names)} <= 1"]
    return f'kind = "imitation"\nparameters = {names}\nassume = {assumptions}\nswitch = "{switch}"\n'


WITH_MANY_PARAMETERS: dict[str, Callable[[int], str]] = {
    "a mean of rates": mean_of_rates,
    "rates with a bounded total": rates_with_a_bounded_total,
    "weighted scores": weighted_scores,
    "a polynomial chance of switching": polynomial_switch,
}


def staircase(branches: int) -> str:
    """A rate that is a step function of the payoff."""
    steps = "".join(f"{k}/{branches + 1} if x < {k}/{branches} else " for k in range(1, branches))
    return _cross_at_rate([], [], f"{steps}1")


def slopes(size: int) -> list[list[Fraction]]:
    """A random B that is unbiased at the uniform state. Some entries are negative, so only elimination settles it."""
    draw = random.Random(size)
    rows = [[Fraction(0)] * size for _ in range(size)]
    for a, b in itertools.combinations(range(size), 2):
        partners = a % 2 == 0 and b == a + 1  # each action has one negative entry, with its partner
        hundredths = -1 if partners else draw.randint(10, 50)
        rows[a][b] = rows[b][a] = Fraction(hundredths, 100)
    for a, row in enumerate(rows):
        row[a] = sum(row, Fraction(0)) / (size - 1)  # condition (4) of Börgers, Morales and Sarin
    return rows


def matrix_rule(size: int) -> str:
    """The text of a rule file with those slopes as a literal matrix."""
    rows = [[str(entry) for entry in row] for row in slopes(size)]
    return f'kind = "learning"\nsigma = {[f"1/{size}"] * size}\nB = {rows}\n'


def random_case(size: int, shares: str) -> str:
    """The JSON of a case in which hardly two actions are alike. `shares` is sigma or p."""
    draw = random.Random(size)
    weights = [draw.randint(1, 50) for _ in range(size)]
    total = sum(weights)

    def arm() -> dict[str, str]:
        low, high = sorted(draw.sample(range(101), 2))
        tenths = draw.randint(1, 9)
        return {f"{low}/100": f"{10 - tenths}/10", f"{high}/100": f"{tenths}/10"}

    state = {shares: [f"{weight}/{total}" for weight in weights]}
    return json.dumps({"state": state, "bandit": [arm() for _ in range(size)]})
