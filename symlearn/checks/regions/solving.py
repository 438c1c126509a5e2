"""The questions that regions put to Z3, and the signs of polynomials at the solutions that it gives."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from flint import fmpq, fmpq_poly

from symlearn.core import reals
from symlearn.core.reals import Number, Real
from symlearn.kernel import solver
from symlearn.kernel.terms import FALSE, Signs, Term, both, compare, either, number
from symlearn.search.budget import GLANCE, Budget, OutOfWork
from symlearn.search.cases.polynomials import Poly, Ring
from symlearn.search.solver.solutions import read_number
from symlearn.search.solver.strategies import NLSAT, PREPROCESSED, SMT, shuffled

EFFORT = 16  # times what a proof may spend on one query, since a region has no other method to fall back on
PLAIN_STRATEGIES = (NLSAT, PREPROCESSED, SMT)
MANY_ORDERS = (PREPROCESSED, NLSAT, *map(shuffled, range(4)))  # short tries, since a long one may never end
Conditions = dict[Poly, Signs]  # each polynomial has one of its signs


def solve(
    script: str, strategies: Sequence[int], budget: Budget, times: int = EFFORT
) -> tuple[bool | None, Mapping[str, str]]:
    """Whether a script is satisfiable, or None, and any model.

    Each strategy gets a glance, and then so many times the effort that the budget allows a query.
    """
    budget.open_case()
    for effort, strategy in itertools.product((GLANCE, times * budget.effort), strategies):
        possible, model = solver.solve(script, effort, strategy)
        if possible is not None:
            return possible, model
    budget.gave_up = True
    return None, {}


class Spot:
    """Exact values for some atoms. Any other atom is 0."""

    def __init__(self, values: Mapping[Term, Number]) -> None:
        self.values = values
        self._signs: dict[Poly, int] = {}

    def __getitem__(self, atom: Term) -> Number:
        return self.values.get(atom, fmpq(0))

    def sign(self, poly: Poly) -> int:
        if poly not in self._signs:
            terms = (
                math.prod((self[atom] for atom, power in powers for _ in range(power)), start=coefficient)
                for coefficient, powers in poly.monomials
            )
            self._signs[poly] = reals.sign(reals.total(terms))
        return self._signs[poly]

    def meets(self, ring: Ring, formula: Term) -> bool:
        """Whether a formula on the signs of the ring's polynomials holds here."""
        if formula.op == "sign":
            return self.sign(ring.written[formula.args[0]]) in formula.value
        holds = (self.meets(ring, part) for part in formula.args)
        return all(holds) if formula.op == "and" else any(holds)

    def reasons(self, ring: Ring, formula: Term) -> Iterator[tuple[Poly, Signs]]:
        """Of a formula that holds here, conditions that hold here too and together imply it."""
        if formula.op == "sign":
            yield ring.written[formula.args[0]], formula.value
        elif formula.op == "and":
            for part in formula.args:
                yield from self.reasons(ring, part)
        else:
            yield from self.reasons(ring, next(part for part in formula.args if self.meets(ring, part)))


def solution(formula: Term, budget: Budget) -> Spot | None:
    """A spot at which the formula holds, or None if there is none. Raises `OutOfWork` if Z3 cannot tell."""
    query = solver.Query([formula])
    possible, model = solve(query.script, MANY_ORDERS, budget, times=1)
    if possible is None:
        raise OutOfWork("the solver gave up")
    return spot_of(query, model) if possible else None


def spot_of(query: solver.Query, model: Mapping[str, str]) -> Spot:
    """The solver's solution of a query."""
    return Spot({atom: read_number(model[name]) for atom, name in query.reals.items() if name in model})


def compared(atom: Term, relation: str, end: Number) -> Term:
    """That the atom stands in a relation to a number, in rational terms.

    Near an irrational end, the sign of its minimal polynomial tells on which side a number is. So a > √2 becomes:
    a ≥ 2, or 0 < a < 2 and a² − 2 > 0.
    """
    if not isinstance(end, Real):
        return compare(atom, relation, number(end))
    polynomial = reals.minimal_polynomial(end)
    assert polynomial is not None  # a cut is a root of a polynomial
    low, high = _isolating_interval(end, polynomial)
    rising = polynomial * reals.sign(polynomial(high))  # from `low` to `high`, this has the sign of atom − end
    at_atom = Term("add", tuple(atom**power * number(c) for power, c in enumerate(rising.coeffs())))
    near = both(compare(atom, ">", number(low)), compare(atom, "<", number(high)), compare(at_atom, relation, 0))
    beyond = {">": compare(atom, ">=", number(high)), "<": compare(atom, "<=", number(low)), "==": FALSE}
    return either(beyond[relation], near)


def _isolating_interval(root: Real, polynomial: fmpq_poly) -> tuple[fmpq, fmpq]:
    """Two rationals between which the polynomial has this root and no other."""
    roots = reals.real_roots(polynomial)
    place = next(k for k, other in enumerate(roots) if reals.sign(other - root) == 0)
    previous = roots[place - 1] if place > 0 else None
    following = roots[place + 1] if place + 1 < len(roots) else None
    return reals.between(previous, root), reals.between(root, following)
