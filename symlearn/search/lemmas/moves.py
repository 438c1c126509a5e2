"""The order in which lemmas are drawn, once the solver has failed to rule a case out.

A move is one lemma about one subject, such as Jensen's inequality for a certain sum. Each is made at most once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from symlearn.kernel.terms import Term
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.splitting import Closer
from symlearn.search.lemmas import double_sums, equations, inequalities, instances, jensen, members, moments, powers
from symlearn.search.terms import loops, sums

MAX_MEMBERS = 6  # each further one multiplies the facts, and may bring in another


class Move(NamedTuple):
    """The call `method(case, *arguments)`, which may teach the case more."""

    method: Callable[..., object]
    arguments: tuple[object, ...]


def learn_more(case: Case, atoms: list[Term], close_briefly: Closer, briefly: bool) -> bool:
    """Makes batches of moves until one teaches anything, and tells whether one did.

    `close_briefly` serves the lemmas that need a search of their own. With `briefly`, the costly ones are left out.
    """

    def amount_known() -> tuple[int, ...]:
        """Counts that change whenever the case learns anything."""
        return sum(len(level.literals) for level in case.levels()), len(case.pending), len(case.members)

    before, tried = amount_known(), case.lemma_notes.tried
    for batch in _batches(case, atoms, close_briefly, briefly):
        for move in batch:
            if move not in tried:
                move.method(case, *move.arguments)
                tried.add(move)
        if amount_known() != before:
            return True
    return False


def _each(method: Callable[..., object], subjects: Iterable[object], *more: object) -> list[Move]:
    """The move `method(case, subject, *more)` for each subject."""
    return [Move(method, (subject, *more)) for subject in subjects]


def _batches(case: Case, atoms: list[Term], close_briefly: Closer, briefly: bool) -> Iterator[list[Move]]:
    """The moves in batches, the cheapest and likeliest first. The solver is asked after each that teaches."""

    def while_members_are_few(moves: list[Move]) -> Iterator[list[Move]]:
        return ([move] for move in moves if len(case.members) < MAX_MEMBERS)

    def at_members(totals: Iterable[Term]) -> list[Move]:
        return [Move(members.at_member, (total, element)) for total in totals for element in case.members]

    own = [atom for atom in atoms if case.home(atom.free) is case]
    is_in_statement = case.lemma_notes.sums
    # A total is any sum that has been worked out. Its value is made of pieces, which are the sums that are atoms.
    pieces = [atom for atom in own if atom.op == "sum"]
    totals = [total for total in is_in_statement if total in case.values and _is_about(case, total, set(atoms))]

    # Equations, and bounds that take no search.
    if len(case.zeros) > 1:
        yield _each(equations.eliminate, [len(case.literals)])  # with more literals, it counts as a new move
    logs = powers.logarithms(case)
    yield [Move(powers.in_order, (logs,)), Move(powers.at_midpoints, (logs,))]
    yield _each(_learn_enclosure, [atom for atom in own if atom.op in ("exp", "log")])

    # Actions that are worth a look of their own.
    yield _each(Case.value, members.extremes(case))  # to work out a maximum is to learn that some action attains it
    yield from while_members_are_few(_each(members.introduce_witness, case.existentials))
    subscripts = [arg for atom in own for arg in instances.arguments_of(atom)]
    yield _each(members.introduce_label, [label for label in subscripts if members.is_new_subscript(case, label)])
    yield at_members(total for total in totals if total.args[1].op != "if")

    # Relations between sums.
    yield _each(sums.reconsider, totals, len(case.every_universal()))
    yield _each(double_sums.exchange, pieces)
    squared = [piece for piece in pieces if members.has_its_square(case, piece, pieces)]
    batch = _each(members.bound_each_term, squared)
    if pieces or totals:
        batch += _each(moments.between_sums, [tuple(pieces)])
    yield batch
    if not briefly:
        yield _each(double_sums.symmetrise, _last_decided(case), close_briefly)
        for label in members.labels_in_guards(case, pieces):
            yield _each(members.at_label, [label], tuple(pieces))

    # Bounds on single sums, most of which take a search.
    as_stated = [total for total in totals if is_in_statement[total]]
    yield _each(inequalities.bound, as_stated, close_briefly)
    yield _each(_learn_enclosure, [piece for piece in pieces if piece.args[0].op == "actions"])
    yield _each(inequalities.bound, pieces, loops.glance_only if briefly else close_briefly)
    if not briefly:
        yield _each(jensen.jensen, [piece for piece in pieces if jensen.is_curved(piece)], close_briefly)
        yield _each(inequalities.bound_by_an_entry, [*as_stated, *pieces], loops.glance_only)

    # Moves that may split the case, one at a time.
    yield from ([move] for move in at_members(totals))
    yield from while_members_are_few(_each(members.zero_unless_some, pieces))


def _last_decided(case: Case) -> list[Poly]:
    """The polynomials whose signs the last two splits decided. The goal is likely to be among them."""
    polys = [case.ring.written.get(formula.args[0]) for formula in case.decisions[-2:] if formula.args]
    return [poly for poly in polys if poly is not None]


def _learn_enclosure(case: Case, atom: Term) -> None:
    for fact in case.methods.enclosure(case, atom):
        case.learn(*fact)


def _is_about(case: Case, total: Term, atoms: set[Term]) -> bool:
    """Whether an assumption gives the sum, or its value has one of the atoms."""
    return total in case.world.eliminated or not atoms.isdisjoint(case.ring.atoms_of(case.values[total].ratio))
