"""Finds the rest points of the mean dynamic, face by face: exactly where it can, and elsewhere by a search."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, combinations, product

import sympy as sp
from flint import ctx, fmpq

from symlearn.core.deciding import ZERO
from symlearn.records.equilibria import Findings
from symlearn.records.payoffs import Seat
from symlearn.rest_points import continua
from symlearn.rest_points.conditions import CHOICES, Case, Conditions, canonical, cases, sign_condition
from symlearn.rest_points.mean_dynamic import Population, share_symbols
from symlearn.rest_points.points import BALLS, BITS, Formulas, Point, is_at_rest
from symlearn.rest_points.rings import Ring, Unsolved
from symlearn.rest_points.searching import Search
from symlearn.rest_points.solving import Condition, Piece, Support, may_hide_points, solve
from symlearn.rest_points.symbolic import written
from symlearn.rest_points.writing import continuum, rest_point, shortest
from symlearn.rules.rule import Rule

MOST_SYSTEMS = 3_000  # cases × faces


def findings(seats: Sequence[Seat], is_nash_stationary: Callable[[Rule], bool]) -> Findings:
    """`is_nash_stationary` says whether a rule is proved to be at rest just where every action in use is a best one."""
    with ctx.workprec(BITS):
        return _Dynamic(seats, is_nash_stationary).findings()


class _Dynamic:
    """Lists of formulas have an entry for each action of each population in turn.

    f is kept in two forms. `shown` is short, and is what is printed and solved, but it is sure to be f only where none
    of the `divisors` is 0. `f` is right on the whole simplex, and is what every point is judged by.
    """

    def __init__(self, seats: Sequence[Seat], is_nash_stationary: Callable[[Rule], bool]) -> None:
        self.shares = share_symbols(seats)
        populations = [Population(seat, place, self.shares) for place, seat in enumerate(seats)]
        self.means = [mean for population in populations for mean in population.means]
        built = [change for population in populations for change in population.motion]
        self.shown = [shortest(self.shares, *pair) for pair in zip(built, chain(*self.shares), strict=True)]
        self._written = cache(partial(written, shares=list(chain(*self.shares))))
        self.divisors = frozenset().union(*(population.divisors for population in populations))
        # Where f is a polynomial, any form of it will do. Elsewhere the one that was built loses the fewest digits.
        up_to_edges = [change for population in populations for change in population.motion_up_to_edges()]
        pairs = zip(self.shown, up_to_edges, strict=True)
        self.f = self._formulas([own if own.is_polynomial() and not self.divisors else raw for own, raw in pairs])
        self.paid = self._formulas(self.means)
        self.blocks = self.f.blocks
        # For each population: whether the Nash conditions stand in for f = 0, which spares a case for each choice.
        self.by_nash = [
            any(self.shown[place].has(*CHOICES) for place in block) and is_nash_stationary(seat.rule)
            for seat, block in zip(seats, self.blocks, strict=True)
        ]
        subsets = [
            [own for size in range(len(block)) for own in combinations(block, size + 1)] for block in self.blocks
        ]
        self.faces: list[Support] = sorted((tuple(chain(*each)) for each in product(*subsets)), key=len)
        self.ring = Ring(self.shares, self.means)

    @cached_property
    def payoffs(self) -> list[Conditions]:
        """Raises `Unsolved` if they are too long."""
        return [Conditions(self.ring, block, self.means) for block in self.blocks]

    def _formulas(self, formulas: Sequence[sp.Expr]) -> Formulas:
        return Formulas(list(map(self._written, formulas)), list(map(len, self.shares)))

    def findings(self) -> Findings:
        pieces, unsolved = self._solved()
        if unsolved:
            pieces += Search(self.f).pieces(unsolved, list(self._equalising()))
        groups = continua.components(self.ring, pieces)
        complete = not (
            unsolved
            or any(may_hide_points(self.ring, piece) for piece in pieces)
            or any(continua.may_have_absorbed_a_point(self.ring, group) for group in groups)
        )
        points = sorted((group[0] for group in groups if not group[0].dimension), key=_reading_order)
        shown = list(map(self._written, self.shown))
        return Findings(
            f=tuple(tuple(shown[place] for place in block) for block in self.blocks),
            rest_points=tuple(rest_point(piece.points[0], self.f, self.paid) for piece in points),
            continua=tuple(
                continuum(self.ring, list(continua.outermost(self.ring, group)), self._nash_part(group))
                for group in groups
                if group[0].dimension
            ),
            complete=complete,
        )

    def _solved(self) -> tuple[list[Piece], list[Support]]:
        """The rest points that could be solved for, and the faces on which there may be others."""
        corners = [face for face in self.faces if len(face) == len(self.blocks)]
        pure = {face: Point.rational([int(place in face) for place in range(self.ring.size)]) for face in corners}
        pieces = [Piece(face, 0, (point,)) for face, point in pure.items() if is_at_rest(self.f, point)]
        faces = self.faces[len(corners) :]
        try:
            left_to_search = set() if all(self.by_nash) else set(self._with_their_own_f(faces))
            every_case = cases(self.shares, self._formulas_to_solve(), MOST_SYSTEMS // len(faces))
        except Unsolved:
            return pieces, faces
        unsolved = set(left_to_search)
        for case in every_case:
            if any(formula.has(sp.nan, sp.zoo) for formula in case.resolved):
                continue  # f is undefined in this case, unless on a face that is left to the search
            try:
                ring, conditions = self._in_case(case)
            except Unsolved:
                return pieces, faces
            for face in faces:
                is_edge = len(face) == len(self.blocks) + 1
                if face in left_to_search or (ring.has_many_atoms and not is_edge):
                    unsolved.add(face)
                    continue
                try:
                    found = solve(ring, face, conditions(face))
                except Unsolved:
                    unsolved.add(face)
                    continue
                # Denominators were left out of the equations, so f may be undefined at a solution. Where it is defined
                # at one point of a continuum, it is so nearby too, and the continuum is real. Where it is not, that
                # says nothing of the other points, so the face is searched.
                for piece in found:
                    if is_at_rest(self.f, piece.points[0]):
                        pieces.append(self._in_common_ring(piece))
                    elif piece.dimension:
                        unsolved.add(face)
        return pieces, [face for face in faces if face in unsolved]

    def _formulas_to_solve(self) -> list[sp.Expr]:
        """For each population, its mean payoffs if its rest points are the Nash equilibria, and otherwise its f."""
        return [
            canonical(self.means[place] if by_nash else self.shown[place])
            for block, by_nash in zip(self.blocks, self.by_nash, strict=True)
            for place in block
        ]

    def _with_their_own_f(self, faces: Sequence[Support]) -> Iterator[Support]:
        """The faces on which `shown` is not f, since it divides by 0 in a term for something that cannot happen there.

        A divisor with no choice in it is 0 on all of a face, which a random point shows, or else on no open part of it.
        The latter loses no rest point. Each point is in some case (see `sign_condition`), whose formulas have no jump.
        The top of such a formula is f times its bottom on a dense part of the face, and so by continuity wherever f is
        defined: it is 0 where f is. It may be 0 elsewhere too, and `is_at_rest` sorts that out.

        But a divisor such as p₃ + [p₁ − 1/8]₊ is 0 on an open part of a face, so each of its branches is tried. Raises
        `Unsolved` if those are too many.
        """
        if not self.divisors:
            return
        branches = {
            case.resolved[0]
            for divisor in self.divisors
            for case in cases(self.shares, [canonical(divisor)], MOST_SYSTEMS)
        }
        if any(branch.has(sp.nan, sp.zoo) for branch in branches):
            raise Unsolved
        divisors, draws = self._formulas(list(branches)), random.Random(0)
        for face in faces:
            weights = [fmpq(draws.randint(1, 10**6) if place in face else 0) for place in range(self.ring.size)]
            try:
                is_divided_by_zero = not all(map(BALLS.sign, divisors.at(self.f.in_proportion(weights))))
            except ArithmeticError:
                is_divided_by_zero = True
            if is_divided_by_zero:
                yield face

    def _in_case(self, case: Case) -> tuple[Ring, Callable[[Support], list[Condition]]]:
        ring = Ring(self.shares, [*case.resolved, *(gap for gap, _ in case.signs)])
        where = [sign_condition(ring.on_simplex(gap), sign) for gap, sign in case.signs]
        each = [Conditions(ring, block, case.resolved) for block in self.blocks]
        makers = [own.of_nash if by_nash else own.of_rest for own, by_nash in zip(each, self.by_nash, strict=True)]

        def on_face(face: Support) -> list[Condition]:
            return [*where, *(condition for maker in makers for condition in maker(face))]

        return ring, on_face

    def _in_common_ring(self, piece: Piece) -> Piece:
        """Each case has atoms of its own, but `solve` gives no piece whose conditions have any."""
        moved = (Condition(each.project_to_context(self.ring.context), signs) for each, signs in piece.conditions)
        return Piece(piece.support, piece.dimension, piece.points, tuple(moved), piece.corners)

    def _nash_conditions(self, face: Support) -> list[Condition]:
        return [condition for own in self.payoffs for condition in own.of_nash(face)]

    def _nash_part(self, group: Sequence[Piece]) -> str:
        if all(self.by_nash):  # each rule is proved to rest only at Nash equilibria
            return "all"
        return continua.nash_part(self.ring, group, self.paid, self._nash_conditions)

    def _equalising(self) -> Iterator[Point]:
        """Points at which the actions in use pay alike. Most rules rest at some of them, or near."""
        unsolved = []
        for face in self.faces:
            try:
                found = solve(self.ring, face, [each for each in self._nash_conditions(face) if each.signs == ZERO])
            except Unsolved:
                unsolved.append(face)
            else:
                yield from (piece.points[0] for piece in found)
        if unsolved and any(change.has(*CHOICES) for change in self.shown):
            # Newton's method often misses a rest point on a kink of f. The replicator has the same ones, with no kink.
            found = Search(self._formulas(list(self._replicator()))).pieces(unsolved, [])
            yield from (piece.points[0] for piece in found if not piece.dimension)

    def _replicator(self) -> Iterator[sp.Expr]:
        for shares, block in zip(self.shares, self.blocks, strict=True):
            pairs = [(share, self.means[place]) for share, place in zip(shares, block, strict=True)]
            average = sum(share * mean for share, mean in pairs)
            yield from (share * (mean - average) for share, mean in pairs)


def _reading_order(piece: Piece) -> tuple[int, list[float]]:
    return len(piece.support), [-share for share in piece.points[0].floats]
