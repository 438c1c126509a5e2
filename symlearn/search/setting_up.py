"""Makes the first case of a world, in which its assumptions have been learnt.

An assumed equation, such as Σ σ = 1, is solved for one of its atoms, which is then rewritten wherever it occurs.
This is also where a case is given its `Methods`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import SIZE, Term, has_sign, member, number
from symlearn.search.bounding import bounds
from symlearn.search.budget import Budget
from symlearn.search.cases import deciding, evaluating, learning
from symlearn.search.cases.case import Case, Methods
from symlearn.search.cases.deciding import not_between_0_and_1, proved_by_value, why_whole
from symlearn.search.cases.findings import Fact, Side, Unfolding
from symlearn.search.cases.polynomials import Ring
from symlearn.search.cases.signs import NOT_ZERO
from symlearn.search.cases.world import Style, World
from symlearn.search.lemmas import questions
from symlearn.search.lemmas.members import bound_each_term
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import is_about_size, parts_of
from symlearn.search.proofs import Proof, algebra, assumed, logic
from symlearn.search.terms import choices, loops, maxima, rewriting, sums, transcendental

SCRATCH_ATOMS = 32


def _scratch(budget: Budget) -> Case:
    """A case that assumes nothing. It gives no enclosures, since it is where their steps are proved."""
    methods = replace(METHODS, enclosure=lambda case, term: ())
    return Case(World((), Ring(SCRATCH_ATOMS), budget, Style()), methods)


METHODS = Methods(
    outcome=evaluating.outcome,
    decide=deciding.decide,
    take_in=learning.take_in,
    values={
        "if": choices.choice,
        "larger": choices.choice,
        "sum": sums.total,
        "max": maxima.maximum,
        "exp": transcendental.exp,
        "log": transcendental.log,
        "root": transcendental.root,
        "algebraic": transcendental.algebraic,
        "power": transcendental.power,
    },
    quantifier=loops.quantifier,
    glance=questions.glance,
    glance_if_promising=questions.glance_if_promising,
    by_bounds=bounds.by_bounds,
    bound=bounds.bound,
    enclosure=bounds.enclosure,
    at_a_glance=bounds.at_a_glance,
    simplified=rewriting.simplified,
    scratch=_scratch,
)


def first_case(
    named: tuple[Term, ...], assumptions: Sequence[Term], capacity: int, budget: Budget, style: Style
) -> Case:
    """Raises `Impossible` where the assumptions plainly contradict each other."""
    world = World(named, Ring(capacity), budget, style)
    parts = [fact for formula in assumptions for fact in _conjuncts(formula, assumed(formula))]
    on_size = [fact for fact in parts if is_about_size(fact.formula)]

    # First comes n, with the named actions.
    case = _with_size_and_actions(world, assumptions, on_size)
    low, high = case.bound(SIZE, Side.BELOW), case.bound(SIZE, Side.ABOVE)
    if low and high and low.end == high.end:  # n is known, so start again with the number in its place
        world.eliminated[SIZE] = Unfolding(number(low.end), case.proved(equal(SIZE, number(low.end))))
        case = _with_size_and_actions(world, assumptions, on_size)

    # Then the equations are solved, each in a copy, so that the case itself keeps no value of an atom that goes.
    for formula, proof in parts:
        if formula.op == "sign" and formula.value == IS_ZERO and not is_about_size(formula):
            _eliminate(case.copy(), formula, proof)

    # Then every assumption is learnt, with the bounds that follow.
    for fact in sorted(parts, key=lambda fact: len(parts_of(fact.formula))):  # a short one may help to learn a long one
        case.learn(*fact)
    for total in [atom for atom in world.eliminated if atom.op == "sum"]:
        bound_each_term(case, total)
    case.spread_bounds()
    return case


def _with_size_and_actions(world: World, assumptions: Sequence[Term], on_size: list[Fact]) -> Case:
    """A case that has all the assumptions as hypotheses, but has learnt only of n and the named actions."""
    case = Case(world, METHODS)
    # Each named action is one of those that the earlier ones leave.
    sets = {action: Term("actions", world.named[:place]) for place, action in enumerate(world.named)}
    case.assumed.update(assumptions, (member(action, among) for action, among in sets.items()))
    for fact in on_size:
        case.learn(*fact)
    for action, among in sets.items():
        if action.op == "variable":
            learning.learn_membership(case, action, among, assumed(member(action, among)))
    case.value(count(world.rest))  # to work this out is to learn that n is at least the number of named actions
    _tighten_size(case)
    return case


def measure_in_range(case: Case, payoff: Term, low: Term, high: Term) -> None:
    """From now on the payoff is low + (high − low) u, for an atom u. A rule that rescales it is then short in u."""
    width = high - low
    if payoff in case.world.eliminated or width.rational is not None:
        return
    with if_possible():
        nonzero = proved_by_value(case, has_sign(width, NOT_ZERO))
        place = Term("named", ((payoff - low) / width,))
        measured, unnamed = low + width * place, case.branch(place, place.args[0]).proof
        proof = algebra(equal(payoff, measured), -(width * (place - place.args[0])), [nonzero, unnamed])
        case.world.places.add(place)
        case.world.eliminated[payoff] = Unfolding(measured, proof)


def _conjuncts(formula: Term, proof: Proof) -> Iterator[Fact]:
    """The parts of an `and`, however deeply nested."""
    if formula.op != "and":
        yield Fact(formula, proof)
        return
    for part in formula.args:
        yield from _conjuncts(part, logic(part, proof))


def _tighten_size(case: Case) -> None:
    """n is whole, so its bounds are whole and closed: n > 2 gives n ≥ 3."""
    for side in Side:
        found = case.bound(SIZE, side)
        if found is None:
            continue
        is_closed = 0 in case.stated(found.gap).signs
        if is_closed and found.end.q == 1:
            continue
        # n is not between `below` and the next whole number, which moves the bound to one of the two.
        below = found.end.floor() if side is Side.BELOW else found.end.ceil() - 1
        gap = SIZE - int(below)
        formula, reasons = not_between_0_and_1(gap), why_whole(case, gap) or []
        case.learn(formula, logic(formula, *reasons))


def _eliminate(case: Case, equation: Term, proof: Proof) -> None:
    """Solves an equation for a sum, or else for its newest atom, if it is linear in that.

    The whole world then writes that atom through the others. With i named, Σ σ = 1 makes the rest's sum 1 − σᵢ.
    """
    with if_possible():
        top, _ = case.value(equation.args[0]).ratio
        case.learn(equation, proof)
        atoms = [] if top.is_constant() else case.ring.poly(top).atoms
        sums_last = sorted(atoms, key=lambda atom: atom.op == "sum")
        for atom in reversed(sums_last):
            rest, lead, *higher = case.ring.coefficients(top, atom)
            is_linear = not higher and lead.is_constant()
            is_newest_unknown = atom is atoms[-1] and atom.op in ("apply", "variable")
            if is_linear and (atom.op == "sum" or is_newest_unknown) and atom not in case.world.named:
                value = case.ring.term(-rest / lead)
                case.world.eliminated[atom] = Unfolding(value, case.proved(equal(atom, value)))
                return
