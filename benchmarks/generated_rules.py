"""Rules of any size, for seeing how the time of a command grows."""

from collections.abc import Callable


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
