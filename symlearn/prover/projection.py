"""The values of one parameter at which an obligation fails, by projecting its failing branches onto that parameter."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import fmpq_poly

from symlearn.core import reals
from symlearn.core.reals import Number, Real
from symlearn.language.interpreter import Scope
from symlearn.prover import feasible, layouts, lemmas, smtlib
from symlearn.prover.obligation import Obligation
from symlearn.prover.solver import solve
from symlearn.prover.stage import Stage
from symlearn.prover.strategy import Prover
from symlearn.prover.terms import Atom, Clause, Poly, Ring, coefficient_of

MAX_WORK = 4000  # terms times degrees, of one resultant
MAX_POLYS = 120
SECONDS = 0.5
Cell = tuple[Number | None, Number | None]  # an open interval, or a point as the same object twice


@dataclass(frozen=True)
class Line:
    """A subset of the reals: ascending cuts, and whether it holds each open interval and each cut, in order."""

    cuts: tuple[Number, ...] = ()
    inside: tuple[bool, ...] = (False,)

    @staticmethod
    def where(cuts: list[Number], test: Callable[[Cell], bool]) -> Line:
        inside = list(map(test, _cells(cuts)))
        kept = [k for k in range(len(cuts)) if len({*inside[2 * k : 2 * k + 3]}) > 1]
        return Line(
            tuple(cuts[k] for k in kept), (inside[0], *(v for k in kept for v in inside[2 * k + 1 : 2 * k + 3]))
        )

    def __contains__(self, value: Number) -> bool:
        return self.inside[sum(1 + reals.sign(value - cut) for cut in self.cuts)]

    def combined(self, other: Line, rule: Callable[[bool, bool], bool]) -> Line:
        cuts = reals.ascending([*self.cuts, *other.cuts])
        return Line.where(cuts, lambda cell: rule(sample(cell) in self, sample(cell) in other))

    def __or__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a or b)

    def __and__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a and b)

    def __sub__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a and not b)

    def __bool__(self) -> bool:
        return any(self.inside)

    def pieces(self) -> Iterator[tuple[Number | None, Number | None, bool, bool]]:
        """The maximal intervals, as (low, high, whether low is in, whether high is in)."""
        cells = list(enumerate(_cells(list(self.cuts))))
        for inside, run in itertools.groupby(cells, lambda cell: self.inside[cell[0]]):
            (first, (low, _)), (last, (_, high)) = (run := list(run))[0], run[-1]
            yield from [(low, high, first % 2 == 1, last % 2 == 1)] * inside

    @staticmethod
    def of(low: Number | None, high: Number | None, with_low: bool, with_high: bool) -> Line:
        def test(cell: Cell) -> bool:
            above = low is None or reals.sign(sample(cell) - low) >= (not with_low)
            return above and (high is None or reals.sign(high - sample(cell)) >= (not with_high))

        return Line.where(reals.ascending(end for end in (low, high) if end is not None), test)


EVERYTHING = Line((), (True,))


def _cells(cuts: list[Number]) -> list[Cell]:
    ends = [None, *cuts, None]
    return [cell for low, high in itertools.pairwise(ends) for cell in ((low, low), (low, high))][1:]


def _is_point(cell: Cell) -> bool:
    return cell[0] is cell[1] is not None


def sample(cell: Cell) -> Number:
    return cell[0] if _is_point(cell) else reals.between(*cell)


def failing(prover: Prover, obligation: Obligation, size: int, parameter: str, certain: bool) -> Line:
    """With `certain`, values at which some point with this many actions fails; otherwise, all at which one may."""
    layout = next(layouts.unrolled(prover.theory, obligation, size), None)
    if layout is None or (layout.distinct is not None and not certain):
        return Line() if certain else EVERYTHING

    def work(stage: Stage) -> Line:
        def at_end(held: bool | None, scope: Scope) -> list[Clause] | None:
            if held or (held is None and certain):
                return None
            return feasible.clauses_of(stage.world, stage.world.knowledge.literals())

        branches = {frozenset(clauses): clauses for clauses in stage.run(obligation, at_end) if clauses is not None}
        atom, found = stage.world.real(parameter).source, Line()
        for clauses in branches.values():
            found |= _projected(stage.world.ring, clauses, atom, certain, found)
            stage.world.check_time()
        return found

    return prover.in_stage(layout, prover.patience * 2, work)


def _projected(ring: Ring, clauses: list[Clause], atom: Atom, certain: bool, known: Line) -> Line:
    others = [other for other in smtlib.atoms_of(clauses) if other is not atom]
    algebraic = all(other.kind not in ("exp", "log", "apply") and not other.is_whole for other in others)
    if certain and not algebraic:
        return Line()
    linked = feasible.connected(clauses, [atom])
    polys, complete = _eliminate(ring, {poly for clause in linked for poly, _ in clause}, atom, MAX_WORK * algebraic)
    cuts = reals.ascending(root for poly in polys for root in reals.real_roots(_univariate(poly)))
    body = smtlib.applied("and", list(map(smtlib.clause, clauses)), "true")
    declared = "".join(map(smtlib.declaration, others))

    def ask(place: str, quantified: bool = False) -> bool | None:
        start = smtlib.declaration(atom) + f"(assert {place})"
        if quantified and others:
            variables = "".join(f"({smtlib.variable(other)} Real)" for other in others)
            return solve(f"{start}(assert (forall ({variables}) (not {body})))", SECONDS, -1).possible
        script = f"{start}{declared}(assert {f'(not {body})' if quantified else body})"
        return next((a for strategy in (0, 1, 2) if (a := solve(script, SECONDS, strategy).possible) is not None), None)

    def test(cell: Cell) -> bool:
        if not certain:
            return ask(_within(ring, atom, cell)) is not False
        if not Line.of(*cell, _is_point(cell), _is_point(cell)) - known:
            return False
        point = sample(cell)
        # Lazard's projection, where it is complete, makes the answer the same throughout a cell.
        return bool(ask(_within(ring, atom, (point, point)))) and (
            complete or _is_point(cell) or ask(_within(ring, atom, cell), quantified=True) is False
        )

    return Line.where(cuts, test)


def _within(ring: Ring, atom: Atom, cell: Cell) -> str:
    def side(end: Number, relation: str) -> str:
        if not isinstance(end, Real):
            return smtlib.clause(next(lemmas.clause(ring, (atom.term - end, relation))))
        roots = [None, *reals.real_roots(end.minimal_polynomial), None]
        place = next(k for k, root in enumerate(roots) if root is not None and not reals.sign(root - end))
        low, high = reals.between(roots[place - 1], end), reals.between(end, roots[place + 1])
        value = sum(c * atom.term**power for power, c in enumerate(end.minimal_polynomial.coeffs()))
        near = smtlib.clause(next(lemmas.clause(ring, (value * reals.sign(end.minimal_polynomial(high)), relation))))
        beyond = {">": side(high, ">="), "<": side(low, "<="), "==": "false"}[relation]
        return f"(or {beyond} (and {side(low, '>')} {side(high, '<')} {near}))"

    if _is_point(cell):
        return side(cell[0], "==")
    return smtlib.applied(
        "and", [side(end, way) for end, way in zip(cell, "><", strict=True) if end is not None], "true"
    )


def _eliminate(ring: Ring, polys: set[Poly], kept: Atom, effort: int) -> tuple[list[Poly], bool]:
    """Polynomials in one atom whose roots cut the line into cells, and whether no work was skipped."""

    def basis(raws: list) -> set[Poly]:
        return {factor for raw in raws for factor, _ in ring.factors(raw)[1]}

    polys, complete = basis([poly.raw for poly in polys]), all(len(poly.raw) < MAX_POLYS for poly in polys)
    while others := {atom for poly in polys for atom in poly.atoms} - {kept}:
        atom = min(others, key=lambda atom: (sum(poly.degrees.get(atom, 0) ** 2 for poly in polys), atom.slot))
        inside, raws = sorted((poly for poly in polys if atom in poly.atoms), key=lambda poly: len(poly.raw)), []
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
