"""Small random rules, as a search over a space of rules would write them. Half are imitation with a polynomial rate."""

import itertools
import random
from collections.abc import Callable, Iterator

# The other half, with the coefficients a and b to be filled in.
FORMS = (
    'kind = "learning"\nown = "sigma[i] + {a} * x * (1 - sigma[i])"\nother = "sigma[i] - {a} * x * sigma[i]"',
    'kind = "learning"\nown = "sigma[i] + ({a} * x + {b} * x^2) * (1 - sigma[i])"\n'
    'other = "sigma[i] - ({a} * x + {b} * x^2) * sigma[i]"',
    'kind = "learning"\nactions = 3\nB = "{a} + {b} * sigma[1]"',
    'kind = "imitation"\nswitch = "{a} * max(y - x, 0) + {b} * y"',
    'kind = "imitation"\nswitch = "{a} if y > x + {b} else 0"',
    'kind = "imitation"\nsamples = 2\nswitch = "({a} + {b} * z) * max(y - x, 0) / 2"',
)


def _monomials(draw: random.Random, degree: int) -> str:
    """A few monomials in the two payoffs, with small coefficients of either sign. The first has the full degree."""
    terms = []
    for total in [degree, *draw.choices(range(1, degree + 1), k=draw.randint(1, 3))]:
        of_x = draw.randint(0, total)
        terms.append(f"{draw.choice('+-')} {draw.randint(1, 9)}/20 * x^{of_x} * y^{total - of_x}")
    return f"{draw.randint(2, 8)}/10 {' '.join(terms)}"


def _products(draw: random.Random, degree: int) -> str:
    """A mixture of products of payoffs and their complements, which is a probability."""
    factors = ("x", "y", "(1 - x)", "(1 - y)")
    products = [" * ".join(draw.choices(factors, k=degree)) for _ in range(draw.randint(1, 3))]
    return " + ".join(f"{draw.randint(1, 9)}/27 * {product}" for product in products)


def _powers_of_the_gap(draw: random.Random, degree: int) -> str:
    """A polynomial in what the other's payoff is better by."""
    powers = sorted({degree, *draw.choices(range(1, degree + 1), k=2)})
    return " + ".join(f"{draw.randint(1, 9)}/20 * max(y - x, 0)^{power}" for power in powers)


def _proportional_with_a_symmetric_part(draw: random.Random, degree: int) -> str:
    """The symmetric part cancels from the net flow, so the rule is improving if it is valid."""
    cubic = ("x * y * (x + y)", "(x - y)^2 * (x + y)", "(x^3 + y^3)")
    quartic = ("x^2 * y^2", "(x - y)^4", "x * y * (1 - x) * (1 - y)", "x * y * (x^2 + y^2)")
    symmetric = draw.choice(cubic if degree == 3 else quartic)
    return f"1/2 + {draw.randint(1, 9)}/20 * (y - x) {draw.choice('+-')} {draw.randint(1, 9)}/30 * {symmetric}"


RATES: tuple[Callable[[random.Random, int], str], ...] = (
    _monomials,
    _products,
    _powers_of_the_gap,
    _proportional_with_a_symmetric_part,
)


def random_rules(seed: int) -> Iterator[str]:
    """The texts of rule files, without end."""
    draw = random.Random(seed)
    for form, rate in zip(itertools.cycle(FORMS), itertools.cycle(RATES)):
        yield form.format(a=draw.randint(1, 500) / 1000, b=draw.randint(1, 500) / 1000)
        yield f'kind = "imitation"\nswitch = "{rate(draw, draw.choice((3, 4)))}"'
