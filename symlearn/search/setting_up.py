"""The first case of a world, in which its assumptions have been learnt."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import SIZE, Term, compare, either, has_sign, member, number
from symlearn.search.bounding import bounds
from symlearn.search.cases.case import NOT_ZERO, Case
from symlearn.search.cases.polynomials import Ring
from symlearn.search.cases.world import Budget, Methods, Style, Unfolding, World
from symlearn.search.lemmas import ruling_out
from symlearn.search.lemmas.inequalities import bound_each_term, if_possible
from symlearn.search.parts import is_about_size, parts_of
from symlearn.search.proofs import Proof, algebra, assumed, logic
from symlearn.search.terms import choices, loops, maxima, rewriting, sums, transcendental


def _scratch(budget: Budget) -> Case:
    """It gives no enclosures, since it is where their steps are proved."""
    methods = replace(METHODS, enclosure=lambda case, term: ())
    return Case(World((), Ring(32), budget, Style(), methods))


METHODS = Methods(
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
    glance=ruling_out.glance,
    by_bounds=bounds.by_bounds,
    bound=bounds.bound,
    enclosure=bounds.enclosure,
    at_a_glance=bounds.at_a_glance,
    simplified=rewriting.simplified,
    scratch=_scratch,
)


def memberships(named: Sequence[Term]) -> list[Term]:
    return [member(action, Term("actions", tuple(named[:place]))) for place, action in enumerate(named)]


def first_case(
    named: tuple[Term, ...], assumptions: Sequence[Term], capacity: int, budget: Budget, style: Style
) -> Case:
    """Raises `Impossible` where the assumptions plainly contradict each other."""
    world = World(named, Ring(capacity), budget, style, METHODS)
    parts = [fact for formula in assumptions for fact in _conjuncts(formula, assumed(formula))]
    on_size = [(formula, proof) for formula, proof in parts if is_about_size(formula)]

    def started() -> Case:
        case = Case(world)
        case.assumed.update(assumptions, members := memberships(named))
        for fact in on_size:
            case.learn(*fact)
        for action, membership in zip(named, members, strict=True):
            if action.op == "variable":
                case.learn_membership(membership, assumed(membership))
        case.value(count(world.rest))
        _tighten_size(case)
        return case

    case = started()
    if (low := case.bound(SIZE, -1)) and (high := case.bound(SIZE, 1)) and low[0] == high[0]:
        world.eliminated[SIZE] = Unfolding(number(low[0]), case.proved(equal(SIZE, number(low[0]))))
        case = started()
    for formula, proof in parts:
        if formula.op == "sign" and formula.value == IS_ZERO and not is_about_size(formula):
            _eliminate(case.copy(), formula, proof)
    for fact in sorted(parts, key=lambda fact: len(parts_of(fact[0]))):  # a short one may help to learn a long one
        case.learn(*fact)
    for total in [atom for atom in world.eliminated if atom.op == "sum"]:
        bound_each_term(case, total)
    case.spread_bounds()
    return case


def measure_in_range(case: Case, payoff: Term, low: Term, high: Term) -> None:
    """From now on the payoff is low + (high − low) u, for an atom u. A rule that rescales it is then short in u."""
    width = high - low
    if payoff in case.world.eliminated or width.rational is not None:
        return
    with if_possible():
        nonzero = case.proved(has_sign(width, NOT_ZERO), plainly=True)
        place = Term("named", ((payoff - low) / width,))
        measured, unnamed = low + width * place, case.branch(place, place.args[0]).proof
        proof = algebra(equal(payoff, measured), -(width * (place - place.args[0])), [nonzero, unnamed])
        case.world.places.add(place)
        case.world.eliminated[payoff] = Unfolding(measured, proof)


def _conjuncts(formula: Term, proof: Proof) -> Iterator[tuple[Term, Proof]]:
    if formula.op != "and":
        yield formula, proof
        return
    for part in formula.args:
        yield from _conjuncts(part, logic(part, proof))


def _tighten_size(case: Case) -> None:
    """n is whole, so its bounds are whole and closed."""
    for side in (-1, 1):
        if (found := case.bound(SIZE, side)) and (found[0].q != 1 or 0 not in case.stated(found[1]).signs):
            gap = SIZE - int(found[0].floor() if side < 0 else found[0].ceil() - 1)
            formula = either(compare(gap, "<=", 0), compare(gap, ">=", 1))
            case.learn(formula, logic(formula, *case.why_whole(gap) or ()))


def _eliminate(case: Case, equation: Term, proof: Proof) -> None:
    """An equation that is linear in a sum, or else in its newest atom, gives that atom for good."""
    with if_possible():
        top, _ = case.value(equation.args[0]).ratio
        case.learn(equation, proof)
        atoms = [] if top.is_constant() else case.ring.poly(top).atoms
        for atom in sorted(atoms, key=lambda atom: atom.op == "sum")[::-1]:
            rest, lead, *higher = case.ring.coefficients(top, atom)
            is_plain = atom.op in ("sum", "apply", "variable") and atom not in case.world.named
            if is_plain and not higher and lead.is_constant() and (atom.op == "sum" or atom is atoms[-1]):
                value = case.ring.term(-rest / lead)
                case.world.eliminated[atom] = Unfolding(value, case.proved(equal(atom, value)))
                return
