"""Choices: `if`, and the larger of two terms. Each is the branch that the case takes, or splits it, or is an atom.

So max(x, y) is x in a case that knows x ≥ y, and asks for that split in a case that does not. In the coarse style,
a choice such as max(a, 0) becomes an atom instead (see `whole_choices`), with the fact that it is not negative.

A *tie* is where the two sides of a comparison are equal. The branches often agree there, and then it needs no case of
its own. In a case that knows y ≥ x, the choice `y − x if y > x else 0` would ask for a split on y = x. But its branches
differ by y − x, which is 0 there. So it is y − x in the whole case, and only the proof of that has two parts.
"""

from __future__ import annotations

from symlearn.core.deciding import NOT_NEGATIVE
from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import Term, has_sign, negation
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Outcome, Unfolding
from symlearn.search.cases.literals import as_literal, split_on
from symlearn.search.cases.signs import MIXED, NOT_ZERO, flipped, supposing, times
from symlearn.search.names import is_named_action, is_parameter_or_state
from symlearn.search.proofs import Proof, algebra, assumed, by_cases, cut, logic
from symlearn.search.solver.queries import atoms_in
from symlearn.search.terms.whole_choices import as_atom


def choice(case: Case, term: Term) -> Outcome:
    """The branch that the case takes. If it leaves that open, a split; or in the coarse style, an atom."""
    try:
        return _conditional(case, term) if term.op == "if" else _larger(case, term)
    except Split as split:
        if not case.world.style.coarse or _relates_variables(split.formula):
            raise
    return as_atom(case, term)


def _relates_variables(formula: Term) -> bool:
    """Whether it compares two payoffs, or tells two actions apart. Claims seldom turn on any other branch."""
    if formula.op != "sign" or any(part.op == "power" for part in formula.args[0].args):
        return False
    atoms = atoms_in(formula)
    if len(atoms) != 2 or not all(atom.op in ("named", "variable", "witness") for atom in atoms):
        return False
    if any(map(is_parameter_or_state, atoms)):
        return False
    # Of named actions, only whether they differ is worth a split, and not which has the larger label.
    return formula.value == NOT_ZERO or not any(map(is_named_action, atoms))


def _conditional(case: Case, term: Term) -> Unfolding:
    """The branch that an `if` takes."""
    condition, then, otherwise = term.args
    try:
        holds, proof = case.branch_condition(condition)
    except Split as split:
        is_about_a_tie = condition.op == split.formula.op == "sign" and split.formula.value == NOT_ZERO
        if is_about_a_tie and (found := _alike_at_a_tie(case, term)) is not None:
            return found
        raise
    return case.branch(term, then if holds else otherwise, proof)


def _alike_at_a_tie(case: Case, term: Term) -> Unfolding | None:
    """`y − x if y > x else 0` is y − x wherever y ≥ x, since its branches agree at the tie."""
    condition, then, otherwise = term.args
    gap = condition.args[0]
    signs, why_signs = case.signs_of(gap)
    # The usual branch is the one that is taken wherever there is no tie.
    off_the_tie = signs - IS_ZERO
    if off_the_tie <= condition.value:
        usual, taken, other = condition, then, otherwise
    elif off_the_tie.isdisjoint(condition.value):
        usual, taken, other = negation(condition), otherwise, then
    else:
        return None
    try:
        literal, implication = as_literal(case, has_sign(gap, IS_ZERO))
        difference = case.value(other - taken)
    except Split as split:
        if _relates_variables(split.formula):
            raise
        return None
    if isinstance(literal, bool):
        return None
    # The branches agree at the tie if their difference is a multiple of the polynomial that is 0 there.
    poly = literal.poly
    multiple, rest = divmod(difference.ratio.top, poly.raw)
    if not rest.is_zero():
        return None
    goal, vanishes = equal(term, taken), has_sign(poly.term, IS_ZERO)

    def at_the_tie() -> Proof:
        """The other branch is taken, but the difference is multiple × poly / divisor, and poly is 0."""
        unusual = assumed(negation(usual))
        divisor = case.ratio_signs(Ratio(case.ring.one, difference.ratio.bottom))
        agree = difference.shows(
            other - taken, IS_ZERO, times(case.unsigned(multiple), divisor, supposing(poly, IS_ZERO))
        )
        agree = cut(equal(other, taken), agree, vanishes, logic(vanishes, why_signs, unusual, implication))
        return algebra(goal, (term - other) + (other - taken), [case.branch(term, other, unusual).proof, agree])

    return Unfolding(taken, by_cases(goal, usual, case.branch(term, taken, assumed(usual)).proof, at_the_tie))


def _larger(case: Case, term: Term) -> Unfolding:
    """The larger of two terms. At a tie either will do, so a tie is no case of its own."""
    first, second = term.args
    signs, proof = case.signs_of(first - second)
    if not signs >= MIXED:
        return case.branch(term, second if -1 in signs else first, proof)
    split = split_on(case, case.value(first - second).ratio, NOT_NEGATIVE)
    if split.formula.value not in (NOT_NEGATIVE, flipped(NOT_NEGATIVE)):  # it asks about one factor of several
        raise split
    poly = case.ring.written[split.formula.args[0]]
    # The tie goes to the same side however the difference was written, so |a − b| and |b − a| make one split.
    side = NOT_NEGATIVE if poly.lead > 0 else flipped(NOT_NEGATIVE)
    raise Split(has_sign(poly.term, side))
