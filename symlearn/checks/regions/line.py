"""The space of one parameter, in which a set is a union of intervals."""

from symlearn.checks.regions.branches import Branch, Branches, Setup, facts_with_lemmas
from symlearn.checks.regions.certainty import exact_conditions, laws_of_tied
from symlearn.checks.regions.intervals import EVERYTHING, NOTHING, Interval, ValueSet
from symlearn.checks.regions.projection import Projection
from symlearn.checks.regions.spaces import Setting
from symlearn.checks.regions.writing import as_assumption, written_intervals
from symlearn.core.numerals import formula as numeral
from symlearn.core.reals import Number
from symlearn.kernel.terms import Term, compare, negation, number
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.syntax import Node


class Line:
    """A `Space`, which says what each method is for."""

    nothing, everything = NOTHING, EVERYTHING

    def __init__(self, parameter: str) -> None:
        self.parameter = parameter
        self.parameters: tuple[str, ...] = (parameter,)

    def parts(self, values: ValueSet) -> list[Interval]:
        return list(values.intervals())

    def values(self, part: Interval) -> ValueSet:
        return part.values

    def holds(self, part: Interval, setting: Setting) -> bool:
        return part.holds(setting[self.parameter])

    def inner_point(self, part: Interval) -> Interval:
        return Interval.point(part.interior.sample())

    def end_at(self, part: Interval, setting: Setting) -> ValueSet:
        is_within = self.holds(part._replace(with_low=False, with_high=False), setting)
        return NOTHING if is_within else Interval.point(setting[self.parameter]).values

    def condition(self, values: ValueSet) -> Node:
        return build.disjunction(*(parse(as_assumption(self.parameter, each)) for each in written_intervals(values)))

    def only_member(self, values: ValueSet) -> dict[str, Node] | None:
        match self.parts(values):
            case [only] if only.is_point:
                return {self.parameter: numeral(only.interior.sample())}
        return None

    def possible(self, branches: Branches, formula: Term) -> ValueSet:
        found = EVERYTHING
        with branches.one_attempt():
            found = _possible(branches, formula, Setup(named=0))
        return found

    def forced(self, branches: Branches, formula: Term, setup: Setup, setting: Setting, wanted: ValueSet) -> ValueSet:
        """The parameter is the only unknown, so this also serves exp and log."""
        found = NOTHING
        with branches.one_attempt():
            # Where the formula cannot be avoided it is certain, so too large a set here only gives fewer values.
            found = EVERYTHING - _possible(branches, negation(formula), setup)
        here = setting[self.parameter]
        if here not in found:
            found |= _proved_on_either_side(branches, formula, setup, here)
        return found

    def certain(self, branches: Branches, branch: Branch, known: ValueSet, wanted: ValueSet) -> ValueSet:
        exact = exact_conditions(branches, branch)
        if exact is None:
            return NOTHING
        case, (atom,) = branch
        skipped = known | (EVERYTHING - wanted)
        if not exact.tied:
            return Projection(case.ring, atom, exact.conditions, branches.budget).certain(skipped)
        projection = Projection(case.ring, atom, exact.conditions, branches.budget, hints=facts_with_lemmas(case))
        return projection.certain(skipped, exact.tied, laws_of_tied(branches, case, exact.conditions))


def _possible(branches: Branches, formula: Term, setup: Setup) -> ValueSet:
    """Every value at which the formula holds, and perhaps more."""

    def possible(branch: Branch, _known: ValueSet) -> ValueSet:
        case, (atom,) = branch
        return Projection(case.ring, atom, facts_with_lemmas(case), branches.budget).possible()

    return branches.gather(formula, setup, possible, NOTHING)


def _proved_on_either_side(branches: Branches, formula: Term, setup: Setup, here: Number) -> ValueSet:
    """The values from `here` upwards, and those from there downwards, if the formula can be proved for them all.

    A proof can succeed where a projection did not, since only a proof sharpens its facts about exp and log.
    """
    sides = {
        ">=": Interval(here, None, with_low=True, with_high=False),
        "<=": Interval(None, here, with_low=False, with_high=True),
    }
    (parameter,) = branches.parameters
    found = NOTHING
    for relation, side in sides.items():
        on_this_side = compare(parameter, relation, number(here))
        with branches.one_attempt():
            branches.prove(formula, Setup(setup.named, (*setup.assumptions, on_this_side)))
            found |= side.values
    return found
