"""The values of one parameter at which an obligation fails, by projecting its failing branches onto that parameter."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from flint import fmpq_poly

from symlearn.core import reals
from symlearn.core.reals import Number, Real
from symlearn.language.interpreter import Scope
from symlearn.prover import feasible, layouts, lemmas, smtlib
from symlearn.prover.layouts import Layout
from symlearn.prover.line import EVERYTHING, Cell, Line, is_point, sample
from symlearn.prover.obligation import Obligation
from symlearn.prover.separation import coefficient_of
from symlearn.prover.solver import solve
from symlearn.prover.stage import Stage
from symlearn.prover.strategy import Prover
from symlearn.prover.terms import ANY, Atom, Clause, Literal, Poly, Ring
from symlearn.prover.world import World

MAX_WORK = 4000  # terms times degrees, of one resultant
MAX_POLYS = 120
SECONDS = 0.5


def failing(prover: Prover, obligation: Obligation, size: int, parameter: str, certain: bool) -> Line:
    """With `certain`, values at which some point with this many actions fails; otherwise, all at which one may."""
    layout = next(layouts.unrolled(prover.theory, obligation, size), None)
    if layout is None or (layout.distinct is not None and not certain):
        return Line() if certain else EVERYTHING
    return _in_world(prover, obligation, layout, parameter, certain)


def failing_for_large_n(prover: Prover, obligation: Obligation, parameter: str) -> Line:
    """Values at which one point fails for all large n. The obligation must not be about all the actions at once."""
    found, fixed = Line(), prover.theory.rule.actions or obligation.spare or obligation.concrete
    for layout in () if fixed else layouts.covering(prover.theory, obligation, 2, None):
        found |= Line() if layout.is_exact else _in_world(prover, obligation, layout, parameter, certain=True)
    return found


def _in_world(prover: Prover, obligation: Obligation, layout: Layout, parameter: str, certain: bool) -> Line:
    def work(stage: Stage) -> Line:
        world = stage.world
        atom = world.real(parameter).source

        def at_end(held: bool | None, scope: Scope) -> tuple[tuple[Clause, ...], tuple[Clause, ...]] | None:
            if held or (held is None and certain):
                return None
            clauses = feasible.clauses_of(world, world.knowledge.literals())
            tied = [other for other in smtlib.atoms_of(clauses) if _is_function_of(other, atom)]
            clauses = clauses if layout.is_exact else [c for each in clauses for c in _for_large_n(world, each)]
            return tuple(clauses), tuple(feasible.clauses_of(world, (), tied))

        found = Line()
        for clauses, background in dict.fromkeys(filter(None, stage.run(obligation, at_end))):
            found |= _projected(world.ring, list(clauses), list(background), atom, certain, found)
            world.check_time()
        return found

    return prover.in_stage(layout, prover.patience * 2, work)


def _is_function_of(other: Atom, atom: Atom) -> bool:
    """Whether an atom is an exponential or logarithm that the parameter alone determines."""
    parts = set(other.parts()) - {atom}
    return other.kind in ("exp", "log") and all(_is_function_of(part, atom) for part in parts)


def _for_large_n(world: World, clause: Clause) -> Iterator[Clause]:
    """A polynomial ends up with the sign of its first coefficient in n that is not zero."""
    size, options = world.size.source, []
    for poly, signs in clause:
        conditions, raw, earlier = [], poly.raw, list[Literal | bool]()
        for degree in range(poly.degrees.get(size, 0), -1, -1):
            lead = coefficient_of(raw, size, degree)
            conditions.append([*earlier, world.ring.literal(lead, signs | {0} if degree else signs)])
            raw, earlier = raw - lead * size.term.top**degree, [*earlier, world.ring.literal(lead, ANY - {0})]
        options.append(conditions)
    for choice in itertools.product(*options):
        if True not in (literals := [literal for condition in choice for literal in condition]):
            yield tuple(literal for literal in literals if not isinstance(literal, bool))


def _projected(
    ring: Ring, clauses: list[Clause], background: list[Clause], atom: Atom, certain: bool, known: Line
) -> Line:
    """`background` is all that is known of the exponentials and logarithms of the parameter."""
    tied = [other for other in smtlib.atoms_of(background) if other is not atom]
    others = [other for other in smtlib.atoms_of(clauses) if other is not atom and other not in tied]
    exact = all(other.kind in ("real", "entry", "radical", "root") and not other.is_whole for other in others)
    if certain and not (exact and all(str(other.element)[0] != "w" for other in others)):
        return Line()
    linked = {poly for clause in feasible.connected(clauses, [atom]) for poly, _ in clause}
    polys, complete = _eliminate(ring, linked, atom, MAX_WORK * (exact and not tied))
    cuts = reals.ascending(root for poly in polys for root in reals.real_roots(_univariate(poly)))
    body, facts = (smtlib.applied("and", list(map(smtlib.clause, part)), "true") for part in (clauses, background))

    def ask(cell: Cell, for_all: bool = False) -> bool | None:
        """Whether the branch can be taken somewhere in a cell or, `for_all`, whether somewhere it cannot."""
        start = "".join(map(smtlib.declaration, [atom, *tied])) + f"(assert (and {facts} {_within(ring, atom, cell)}))"
        if for_all and others:
            variables = "".join(f"({smtlib.variable(other)} Real)" for other in others)
            return solve(f"{start}(assert (forall ({variables}) (not {body})))", SECONDS, -1).possible
        script = f"{start}{''.join(map(smtlib.declaration, others))}(assert {f'(not {body})' if for_all else body})"
        return next((a for strategy in (0, 1, 2) if (a := solve(script, SECONDS, strategy).possible) is not None), None)

    def test(cell: Cell) -> bool:
        if not certain:
            return ask(cell) is not False
        point = sample(cell)
        if not Line.of(*cell, is_point(cell), is_point(cell)) - known or not ask((point, point)):
            return False
        # Lazard's projection, where it is complete, makes the answer the same throughout a cell.
        return (not tied and (complete or is_point(cell))) or ask(cell, for_all=True) is False

    return Line.where(cuts, test)


def _within(ring: Ring, atom: Atom, cell: Cell) -> str:
    def side(end: Number, relation: str) -> str:
        if not isinstance(end, Real):
            return smtlib.clause(next(lemmas.clause(ring, (atom.term - end, relation))))
        polynomial: Any = end.minimal_polynomial
        roots = [None, *reals.real_roots(polynomial), None]
        place = next(k for k, root in enumerate(roots) if root is not None and not reals.sign(root - end))
        low, high = reals.between(roots[place - 1], end), reals.between(end, roots[place + 1])
        value = sum(c * atom.term**power for power, c in enumerate(polynomial.coeffs()))
        near = smtlib.clause(next(lemmas.clause(ring, (value * reals.sign(polynomial(high)), relation))))
        beyond = {">": side(high, ">="), "<": side(low, "<="), "==": "false"}[relation]
        return f"(or {beyond} (and {side(low, '>')} {side(high, '<')} {near}))"

    if is_point(cell):
        return side(cell[0], "==")
    return smtlib.applied(
        "and", [side(end, way) for end, way in zip(cell, "><", strict=True) if end is not None], "true"
    )


def _eliminate(ring: Ring, polys: set[Poly], kept: Atom, effort: int) -> tuple[list[Poly], bool]:
    """Polynomials in one atom whose roots cut the line into cells, and whether no work was skipped."""

    def basis(raws: list[Any]) -> set[Poly]:
        return {factor for raw in raws for factor, _ in ring.factors(raw)[1]}

    polys, complete = basis([poly.raw for poly in polys]), all(len(poly.raw) < MAX_POLYS for poly in polys)
    while others := {atom for poly in polys for atom in poly.atoms} - {kept}:
        atom = min(others, key=lambda atom: (sum(poly.degrees.get(atom, 0) ** 2 for poly in polys), atom.slot))
        inside, raws = (
            sorted((poly for poly in polys if atom in poly.atoms), key=lambda poly: len(poly.raw)),
            list[Any](),
        )
        for first, second in itertools.combinations_with_replacement(inside, 2):
            work = len(first.raw) * len(second.raw) * first.degrees[atom] * second.degrees[atom]
            if work > effort or len(raws) > MAX_POLYS:
                complete = False
            elif first is not second:
                raws.append(first.raw.resultant(second.raw, atom.slot))
            elif first.degrees[atom] > 1:
                raws.append(first.raw.discriminant(atom.slot))
        for poly in inside:
            raws += [coefficient_of(poly.raw, atom, poly.degrees[atom]), poly.raw.subs({atom.slot: 0})]
        polys = (polys - {*inside}) | basis(raws)
    return list(polys), complete


def _univariate(poly: Poly) -> fmpq_poly:
    return sum((fmpq_poly([0] * (powers[0][1] if powers else 0) + [c]) for c, powers in poly.monomials), fmpq_poly([]))
