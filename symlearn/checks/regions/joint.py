"""The space of several parameters, in which a set is given by the signs of polynomials."""

import contextlib
from collections.abc import Sequence

from symlearn.checks.regions.branches import Branch, Branches, Setup
from symlearn.checks.regions.certainty import exact_conditions
from symlearn.checks.regions.elimination import shadow
from symlearn.checks.regions.inequalities import written
from symlearn.checks.regions.pieces import Chart, Piece, PointSet
from symlearn.checks.regions.solving import Conditions, Spot, solution
from symlearn.checks.regions.spaces import Setting
from symlearn.core.numerals import formula as numeral
from symlearn.kernel.terms import FALSE, TRUE, Term, both, substitute
from symlearn.language.syntax import Node
from symlearn.search.budget import Budget, OutOfWork

MAX_SHADOWS = 40  # of one branch
MAX_PINNED = 12  # known spots at which a solution is sought, once Z3 has given up on the whole set
MAX_ROUGH = 2  # shadows of one branch that rest on a guess, and so may fall short of its true edge


class Joint:
    """A `Space`, which says what each method is for."""

    def __init__(self, parameters: Sequence[str]) -> None:
        self.parameters, self.chart = tuple(parameters), Chart(parameters)
        self.nothing, self.everything = PointSet(self.chart, FALSE), PointSet(self.chart, TRUE)

    def parts(self, values: PointSet) -> list[Piece]:
        return list(values.pieces())

    def values(self, part: Piece) -> PointSet:
        return part.values

    def holds(self, part: Piece, setting: Setting) -> bool:
        spot = Spot({axis: setting[name] for axis, name in zip(self.chart.axes, self.parameters, strict=True)})
        return spot.meets(self.chart.ring, part.formula)

    def inner_point(self, part: Piece) -> Piece:
        return Piece(self.chart, part.conditions, pinned=part.inner_spot)

    def end_at(self, part: Piece, setting: Setting) -> PointSet:
        return self.nothing  # a part is split into its faces instead

    def condition(self, values: PointSet) -> Node:
        return written(values.pieces())

    def only_member(self, values: PointSet) -> dict[str, Node] | None:
        match values.pieces():
            case [only] if only.is_point:
                return {axis.value: numeral(only.inner_spot[axis]) for axis in self.chart.axes}
        return None

    def possible(self, branches: Branches, formula: Term) -> PointSet:
        def on_parameters(branch: Branch, _known: PointSet) -> PointSet:
            """To leave a literal out can only give more values."""
            literals = [literal for literal in branch.case.literals if literal.poly.atom_set <= {*branch.atoms}]
            found = self.everything
            for literal in literals:
                found &= self._set_where({literal.poly: literal.formula.value}, branch)
            return found

        found = self.everything
        with branches.one_attempt():
            found = branches.gather(formula, Setup(named=0), on_parameters, self.nothing)
        return found

    def forced(self, branches: Branches, formula: Term, setup: Setup, setting: Setting, wanted: PointSet) -> PointSet:
        def certain(branch: Branch, known: PointSet) -> PointSet:
            return self.certain(branches, branch, known, wanted)

        found = self.nothing
        with branches.one_attempt():
            found = branches.gather(formula, setup, certain, self.nothing)
        return found

    def certain(self, branches: Branches, branch: Branch, known: PointSet, wanted: PointSet) -> PointSet:
        """Asks for a solution at a value that is still missing, and adds its shadow, until there is none."""
        found, rough = self.nothing, 0
        exact = exact_conditions(branches, branch)
        if exact is None or exact.tied:  # a shadow would take a tied exponential for a free unknown
            return found
        ring, conditions = branch.case.ring, both(*exact.conditions)
        with contextlib.suppress(OutOfWork):  # what has been found by then still stands
            for _ in range(MAX_SHADOWS):
                spot = self._solution(conditions, branch, wanted - known - found, branches.budget)
                if spot is None:
                    break
                cast = shadow(ring, spot.reasons(ring, conditions), branch.atoms, spot)
                if cast is None:
                    break
                found |= self._set_where(cast.conditions, branch)
                if cast.is_rough:
                    rough += 1
                if rough == MAX_ROUGH:
                    break
        return found

    def _solution(self, conditions: Term, branch: Branch, among: PointSet, budget: Budget) -> Spot | None:
        """A solution with its parameters among these values. If that is too hard, they are pinned at known spots."""
        atoms = dict(zip(self.chart.axes, branch.atoms, strict=True))

        def within(formula: Term) -> Spot | None:
            return solution(both(conditions, substitute(formula, atoms)), budget)

        with contextlib.suppress(OutOfWork):
            return within(among.formula)
        known = [spot for spot in self.chart.spots if spot.meets(self.chart.ring, among.formula)]
        for spot in known[-MAX_PINNED:]:
            if found := within(self.chart.is_at(spot)):
                return found
        return None

    def _set_where(self, conditions: Conditions, branch: Branch) -> PointSet:
        """The set that some conditions on a branch's parameters give."""
        axes = dict(zip(branch.atoms, self.chart.axes, strict=True))
        literals = (self.chart.literal(substitute(poly.term, axes), signs) for poly, signs in conditions.items())
        return PointSet(self.chart, both(*literals))
