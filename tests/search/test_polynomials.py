"""The ring's own ways to factor agree with FLINT's, and keep rules with many parameters within reach."""

from random import Random

import pytest

import symlearn as sl
from benchmarks.generated import WITH_MANY_PARAMETERS
from symlearn.kernel.terms import variable
from symlearn.search.cases.polynomials import Ring


def random_factor(draw, atoms):
    return sum(
        (draw.randint(-3, 3) * draw.choice(atoms) * draw.choice([1, *atoms]) for _ in range(2)), draw.randint(0, 2)
    )


@pytest.mark.parametrize("seed", range(40))
def test_factors_are_those_of_flint(seed):
    draw, ring = Random(seed), Ring(16)
    atoms = [ring.variable(variable(name)) for name in "abcdefgh"]
    product = atoms[0] + 1
    for _ in range(draw.randint(1, 3)):
        product *= (random_factor(draw, atoms) or 1) ** draw.choice([1, 1, 2])
    _, expected = product.factor()
    assert dict(ring.factors(product)) == {ring.poly(factor): power for factor, power in expected}


@pytest.mark.parametrize("written", WITH_MANY_PARAMETERS.values())
def test_a_rule_with_forty_parameters_has_the_verdicts_of_one_with_four(written):
    few, many = (
        {name: found.verdict for name, found in sl.check(sl.loads(written(count))).items()} for count in (4, 40)
    )
    assert many == few
    assert many["valid"] == "proved"
    assert "unknown" not in many.values()
