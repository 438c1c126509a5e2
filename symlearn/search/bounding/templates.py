"""Steps that are proved once for variables, and then used with any terms in their place.

To bound a product of two long terms that are each in [0, 1], the search proves u v ≤ 1 for variables u and v in
[0, 1]. That proof is a *template*, u v is the term's *shape*, and u and v are its *holes*. Nothing that stands for a
hole is multiplied out, so a step costs the same however long its terms are.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

from symlearn.kernel.terms import Term, substitute
from symlearn.search.budget import GLANCE, Budget, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import RingFull
from symlearn.search.cases.splitting import prove
from symlearn.search.lemmas.ruling_out import close_briefly
from symlearn.search.names import hole
from symlearn.search.parts import is_absolute
from symlearn.search.proofs import NOTHING, Proof, discharged, logic, substituted

LOCAL_CASES = 60  # that a search for one step may open


class Holes:
    """Gives each distinct part of a term a variable to stand for it."""

    def __init__(self) -> None:
        self.variables: dict[Term, Term] = {}  # by the part

    def put_for(self, part: Term) -> Term:
        """The part's variable. A number stays as it is."""
        if part.rational is not None:
            return part
        return self.variables.setdefault(part, hole(len(self.variables)))

    def values(self) -> dict[Term, Term]:
        """The substitution that puts the parts back."""
        return {variable: part for part, variable in self.variables.items()}


def with_holes(term: Term) -> tuple[Term, dict[Term, Term]]:
    """The term's operation on variables, and the arguments that they stand for."""
    if is_absolute(term):
        return Term("larger", (hole(0), -hole(0))), {hole(0): term.args[0]}
    holes = [arg if arg.rational is not None else hole(place) for place, arg in enumerate(term.args)]
    values = {each: arg for each, arg in zip(holes, term.args, strict=True) if each is not arg}
    return Term(term.op, tuple(holes), term.value), values


def by_template(case: Case, goal: Term, conditions: Mapping[Term, Proof], values: Mapping[Term, Term]) -> Proof | None:
    """Proves a goal about variables from conditions, which the proofs show of the variables' values."""
    template = _in_general(case.methods.scratch, goal, tuple(conditions))
    if template is None:
        return None
    used = {condition: reason for condition, reason in conditions.items() if condition in template.hypotheses}
    instance = Proof(NOTHING, lambda: substituted(discharged(template, *used), values).theorem())
    return logic(lambda: substitute(goal, values), *used.values(), instance)


@lru_cache(maxsize=2**12)
def _in_general(scratch: Callable[[Budget], Case], goal: Term, conditions: tuple[Term, ...]) -> Proof | None:
    """Searches briefly for a proof from the conditions alone. It holds in any world, so all of them share it."""

    def start() -> Case:
        case = scratch(Budget(LOCAL_CASES, GLANCE))
        for condition in conditions:
            case.assume(condition)
        return case

    try:
        return prove(start, goal, close_briefly)
    except (Stuck, RingFull):
        return None
