"""Contradictions between conditions on polynomials are proved by the kernel's own rules."""

import operator
import subprocess
import sys
from random import Random

import pytest
from flint import fmpq

from symlearn.kernel import solver
from symlearn.kernel.terms import FALSE, ONE, Term, both, compare, either, negation, number, variable
from symlearn.search.arithmetic import contradiction
from symlearn.search.arithmetic.simplex import vanishing_combination

a, b, c, x, y, z, low, high = map(variable, ["a", "b", "c", "x", "y", "z", "low", "high"])
third = number(fmpq(1, 3))


def holds(left, relation, right=0):
    return compare(left, relation, right)


def within(*unknowns, ends=(0, 1), strict=False):
    """The conditions that put each unknown between the ends."""
    above, below = (">", "<") if strict else (">=", "<=")
    return [side for each in unknowns for side in (holds(each, above, ends[0]), holds(each, below, ends[1]))]


def is_proved(formulas, thorough=False):
    """Whether the formulas are shown to contradict each other, by a theorem that owes nothing to Z3."""
    theorem = contradiction(tuple(formulas), thorough)
    if theorem is None:
        return False
    assert theorem.conclusion is either(*map(negation, formulas))
    assert not theorem.hypotheses
    assert not theorem.by_solver
    return True


def two_samples(switch):
    """The chance of switching when both samples paid more."""
    return (switch(y, z) + switch(z, y)) / 2


ORDERED = [*within(x, y, z), holds(x, "<=", y), holds(x, "<=", z)]
POLYTOPE = [*within(a), holds(b, ">="), holds(c, ">="), holds(a + b + c, "<=", 2)]
WARY = two_samples(lambda y, z: (y - x) * (a + b * (ONE - z) + c * (ONE - z) ** 2) / 2)
LOOSE = two_samples(lambda y, z: (z - number(2) / 9) ** 2 * (y - x) * (y**2 / 10 + 1) / 4 + x * y / 8)
OPAQUE = Term("inverse", (x + 1,))

QUICK = {
    "a false constant": [holds(x, ">"), holds(x - x, "!=")],
    "an empty disjunction": [holds(x, ">"), FALSE],
    "a chain of inequalities": [holds(x, "<", y), holds(y, "<=", z), holds(z, "<=", x)],
    "equal but unequal": [holds(x, "<=", y), holds(y * 2, "<=", x * 2), holds(x, "!=", y)],
    "an equation": [holds(x + y, "==", 1), holds(x * y, ">", number(1) / 4)],
    "a curved equation": [*within(x, y), holds(x**2 + y**2, "==", 3)],
    "an upper bound with room": [*ORDERED, holds(LOOSE, ">", 1)],
    "a zero inside the region": [*ORDERED, holds(LOOSE, "<")],
    "the corners of a polytope": [*POLYTOPE, *ORDERED, holds(WARY, ">", 1)],
    "symbolic ends": [*within(x, y, ends=(low, high)), holds((x - y) ** 2, ">", (high - low) ** 2)],
    "two lower bounds": [*within(x, y), holds(z, ">=", x), holds(z, ">=", y), holds(z**2, "<", x * y)],
    "an open end": [holds(x, ">"), holds(x, "<=", 1), *within(y), holds(x**2 + x * y + y**2 * (ONE - x), "<=")],
    "a closed box": [*within(x, y), holds(x**2 - x * y + y**2 + third, "<=")],
    "no upper end": [holds(x, ">=", 2), holds(x**3 - x * 3, "<", 2)],
    "no ends": [holds(x**4 - x + 1, "<=")],
    "a factor that is a square": [holds(z, ">"), holds((x * y - 1) ** 2 * z, "<")],
    "a bound that is not linear": [*within(x), holds(y, ">=", x**2 + 1), holds(y**2, "<", x * 2)],
    "an atom that is a quotient": [*within(OPAQUE, x), holds(OPAQUE * x, ">", 1)],
    "cases": [*within(x, y), either(holds(x * y, ">", 1), both(holds(x, ">", y), holds(x**2, "<", y**2)))],
    "an irrelevant huge power": [*within(x, y), holds(x * y, ">", 1), holds(x**5000, "<", y)],
}
THOROUGH = {
    "a product of two conditions": [holds(a * x, ">", 1), holds(b * y, ">", 1), holds(a * b * x * y, "<", 1)],
    "a disc and a hyperbola": [holds(x**2 + y**2, "<", 2), holds(x * y, ">", 1)],
    "an equation with no constant slope": [holds(a * x, "==", b * y), holds(a * x * z, ">", b * y * z)],
    "Cauchy's inequality": [holds((a * x + b * y) ** 2, ">", (a**2 + b**2) * (x**2 + y**2))],
    "three squares": [holds(x**2 + y**2 + z**2, "<", x * y + y * z + z * x)],
    "a disc in each case": [either(holds(x * y, ">", 1), holds(x * y, "<", -1)), holds(x**2 + y**2, "<=", 2)],
}
POSSIBLE = {
    "nothing": [],
    "only at a corner": [*within(x, y), holds(x * y, ">=", 1)],
    "only at an inner point": [*within(x), holds((x - third) ** 2, "<=")],
    "only at an irrational point": [*within(x), holds((x**2 * 2 - 1) ** 2, "<=")],
    "only where the ends meet": [*within(x, ends=(low, high)), holds((high - low) ** 2 + (x - low) ** 2, "<=")],
    "by less than floats can see": [holds(x**2 + y**2, "<", number(2 + fmpq(1, 10**30))), holds(x * y, ">", 1)],
    "in one case": [*within(x), either(holds(x**2, ">", 1), holds(x**2, "<", x))],
    "too large to multiply out": [holds((a + b + c + x + y + z) ** 1000, ">")],
}


@pytest.mark.parametrize("name", QUICK)
def test_the_quick_search_asks_no_solver(name, monkeypatch):
    monkeypatch.delattr(solver, "solve")
    assert is_proved(QUICK[name])


@pytest.mark.parametrize("name", THOROUGH)
def test_the_thorough_search_finds_products_among_irrelevant_conditions(name):
    assert is_proved([*within(low, high), either(holds(low, "<", high), holds(c, "!=")), *THOROUGH[name]], True)


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize("name", POSSIBLE)
def test_conditions_that_can_hold_get_no_theorem(name, thorough):
    assert not is_proved(POSSIBLE[name], thorough)


def test_the_linear_programme_is_imported_only_when_needed():
    program = "import sys, symlearn.search.arithmetic; sys.exit('highspy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def random_polynomial(random, degree):
    if degree == 0:
        return number(fmpq(random.randint(-2, 2), random.randint(1, 3)))
    if degree == 1:
        return random.choice([x, y, z]) - random.choice([x, y, z, ONE, third, ONE - y])
    combine = random.choice([operator.mul, operator.mul, operator.add])
    return combine(random_polynomial(random, degree - 1), random_polynomial(random, random.randrange(2)))


def random_formulas(random):
    def condition(degree):
        return holds(random_polynomial(random, degree), random.choice(["<", "<=", ">", ">=", "<", ">", "==", "!="]))

    bounds = [bound for each in (x, y, z) for bound in within(each, strict=random.random() < 0.5)]
    clause = either(condition(1), both(condition(1), condition(2)))
    return [*random.sample(bounds, 5), condition(1), clause, condition(3), condition(4)]


def test_random_conditions_are_refuted_just_when_z3_refutes_them():
    answers = []
    for seed in range(120):
        formulas = random_formulas(Random(seed))
        possible = solver.solve(solver.Query(formulas).script, 200_000, 1)[0]
        if possible is not None:
            assert is_proved(formulas, thorough=not possible) != possible, seed
            answers.append(possible)
    assert min(answers.count(True), answers.count(False)) > 20


@pytest.mark.parametrize("seed", range(20))
def test_the_simplex_method_finds_a_planted_combination(seed):
    random = Random(seed)
    vectors = [{key: fmpq(random.choice([-3, -1, 1, 2])) for key in random.sample(range(6), 3)} for _ in range(8)]
    totals = {key: -sum(vector.get(key, 0) for vector in vectors[:4]) for key in range(6)}
    vectors.append({key: total for key, total in totals.items() if total})
    weights = vanishing_combination(vectors, {0}, lambda work: None)
    assert weights[0] > 0
    assert min(weights.values()) >= 0
    assert all(sum(weight * vectors[k].get(key, 0) for k, weight in weights.items()) == 0 for key in range(6))
