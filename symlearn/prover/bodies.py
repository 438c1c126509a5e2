"""Runs the body of a loop on one generic unnamed action, on all its branches, at a cost that does not grow with n."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from symlearn.core.deciding import ZERO
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Undefined, Value, Vector
from symlearn.prover.facts import Facts, Impossible
from symlearn.prover.terms import (
    ANY,
    Action,
    Guard,
    Literal,
    Poly,
    Signs,
    Term,
)

if TYPE_CHECKING:
    from symlearn.prover.world import World

MAX_BRANCHES = 200


class Leaf(NamedTuple):
    guard: Guard
    value: Term
    signs: Signs
    skipped: bool = False  # the loop's condition fails here


class Body(NamedTuple):
    key: str
    leaves: list[Leaf]
    undefined: list[Guard]  # the branches on which the body has no value
    apart: list[Action]  # variables of outer loops that the body compares its own with
    provisional: bool = False  # the leaves may cover every case only on the current branch of an outer loop


def explore(world: World, body: Vector, condition: Vector | None = None, drawn: bool = False) -> Body:
    """Runs a body on a generic unnamed action, or a drawn payoff, once for each of its branches."""
    key = f"k{len(world.knowledge.frames)}"
    leaves: list[Leaf] = []
    undefined: list[Guard] = []
    world.compared[key] = {}
    nested, dropped = len(world.knowledge.frames) > 1, False

    def run() -> Leaf | None:
        nonlocal dropped
        try:
            return one_branch()
        except Impossible:
            dropped = True
            raise

    def one_branch() -> Leaf | None:
        variable = world.draw(key) if drawn else world.generic(key)
        try:
            skipped = condition is not None and not condition(variable)
            value = world.term(0 if skipped else _as_number(body(variable)))
        except Undefined:
            return None
        return Leaf((), value, world.generic_signs(value), skipped)

    for facts, leaf in world.branches(Facts(), run):
        if leaf is None:
            undefined.append(tidy(facts.decisions))
        else:
            leaves.append(leaf._replace(guard=tidy(facts.decisions)))
        if len(leaves) > MAX_BRANCHES:
            raise Unsure("a loop over the actions has too many branches")
    if not leaves and not undefined:
        raise Impossible
    # A branch that is not a leaf may have been ruled out by a fact about an outer loop's variable. That fact holds on
    # one branch of the outer loop, which perhaps no action takes.
    reads_outer = any(poly.depends - {key} for guard in undefined for poly, _ in guard)
    provisional = nested and (dropped or reads_outer)
    return Body(key, leaves, undefined, list(world.compared[key].values()), provisional)


def _as_number(value: Value) -> Value:
    return int(value) if isinstance(value, bool) else value


def tidy(literals: list[Literal]) -> Guard:
    signs: dict[Poly, Signs] = {}
    for poly, allowed in literals:
        signs[poly] = signs.get(poly, ANY) & allowed
    return tuple(signs.items())


def merged(leaves: list[Leaf]) -> list[Leaf]:
    """One leaf, if one polynomial in the loop variable gives the value on every branch."""
    for candidate in sorted(leaves, key=lambda leaf: any(signs == ZERO for _, signs in leaf.guard))[:1]:
        poles = {candidate.value.bottom == leaf.value.bottom for leaf in leaves} != {True}
        if not poles and all(agree(candidate.value, leaf.value, leaf.guard) for leaf in leaves):
            return [candidate._replace(guard=())]
    return leaves


def agree(first: Term, second: Term, guard: Guard) -> bool:
    """Whether two terms are equal by the equations of a guard."""
    gap = (first - second).top
    for poly, signs in guard:
        if signs == ZERO:
            gap = divmod(gap, poly.raw)[1]
    return bool(gap.is_zero())


def bound_name(key: str, terms: list[Term], guards: list[Guard]) -> str:
    atoms = [*(a for term in terms for a in term.atoms), *(a for g in guards for poly, _ in g for a in poly.atoms)]
    return f"o{1 + max((atom.height for atom in atoms if key in atom.depends), default=0)}"
