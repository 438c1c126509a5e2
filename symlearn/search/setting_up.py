"""The first case of a world, in which its assumptions have been learnt."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import SIZE, Term, compare, either, member, number
from symlearn.search import bounds, closing, loops, maxima, sums, transcendental
from symlearn.search.case import Case
from symlearn.search.inequalities import bound_each_term, if_possible
from symlearn.search.parts import parts_of
from symlearn.search.polynomials import Ring
from symlearn.search.proofs import Proof, assumed, logic
from symlearn.search.world import Budget, Outcome, Style, Unfolding, World

METHODS: Mapping[str, Callable[[Case, Term], Outcome]] = {
    "sum": sums.total,
    "max": maxima.maximum,
    "exp": transcendental.exp,
    "log": transcendental.log,
    "root": transcendental.root,
    "algebraic": transcendental.algebraic,
    "power": transcendental.power,
}


def _world(named: tuple[Term, ...], capacity: int, budget: Budget, style: Style) -> World:
    by_bounds = partial(bounds.by_bounds, scratch=_scratch)
    enclose = partial(bounds.learn_enclosure, scratch=_scratch)
    return World(named, Ring(capacity), budget, style, METHODS, loops.quantifier, closing.glance, by_bounds, enclose)


def _scratch(budget: Budget) -> Case:
    """It gives no enclosures, since it is where their steps are proved."""
    return Case(replace(_world((), 32, budget, Style()), learn_enclosure=lambda case, term: None))


def memberships(named: Sequence[Term]) -> list[Term]:
    return [member(action, Term("actions", tuple(named[:place]))) for place, action in enumerate(named)]


def first_case(
    named: tuple[Term, ...], assumptions: Sequence[Term], capacity: int, budget: Budget, style: Style
) -> Case:
    """Raises `Impossible` where the assumptions plainly contradict each other."""
    world = _world(named, capacity, budget, style)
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


def _conjuncts(formula: Term, proof: Proof) -> Iterator[tuple[Term, Proof]]:
    if formula.op != "and":
        yield formula, proof
        return
    for part in formula.args:
        yield from _conjuncts(part, logic(part, proof))


def is_about_size(term: Term) -> bool:
    return term.op in ("size", "number") or (term.op in ("sign", "add", "mul") and all(map(is_about_size, term.args)))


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
