"""The order in which lemmas are drawn, once the solver has failed to rule a case out.

A move is one lemma about one subject, such as Jensen's inequality for a certain sum. Each is made at most once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from symlearn.kernel.terms import ACTIONS, TRUE, Term, instance, member
from symlearn.search.cases.case import Case
from symlearn.search.cases.deciding import why_whole
from symlearn.search.cases.findings import Fact
from symlearn.search.cases.learning import introduce
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.splitting import Closer
from symlearn.search.lemmas import double_sums, equations, inequalities, instances, jensen
from symlearn.search.parts import parts_of
from symlearn.search.proofs import law, logic
from symlearn.search.terms import loops, sums

MAX_MEMBERS = 6  # each further one multiplies the facts, and may bring in another
INNERMOST = Term("bound", (), 0)  # the variable of the nearest loop


class Move(NamedTuple):
    """The call `method(case, *arguments)`, which may teach the case more."""

    method: Callable[..., object]
    arguments: tuple[object, ...]


def learn_more(case: Case, atoms: list[Term], close_briefly: Closer, briefly: bool) -> bool:
    """Makes batches of moves until one teaches anything, and tells whether one did.

    `close_briefly` serves the lemmas that need a search of their own. With `briefly`, the costly ones are left out.
    """

    def amount_known() -> tuple[int, ...]:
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
    return [Move(method, (subject, *more)) for subject in subjects]


def _batches(case: Case, atoms: list[Term], close_briefly: Closer, briefly: bool) -> Iterator[list[Move]]:
    """The moves in batches, the cheapest and likeliest first. The solver is asked after each."""

    def while_members_are_few(moves: list[Move]) -> Iterator[list[Move]]:
        return ([move] for move in moves if len(case.members) < MAX_MEMBERS)

    def at_members(totals: Iterable[Term]) -> list[Move]:
        return [Move(inequalities.at_member, (total, element)) for total in totals for element in case.members]

    own = [atom for atom in atoms if case.home(atom.free) is case]
    is_written = case.lemma_notes.sums
    # A total is any sum that has been worked out. Its value is made of pieces, which are the sums that are atoms.
    pieces = [atom for atom in own if atom.op == "sum"]
    totals = [total for total in is_written if total in case.values and _is_about(case, total, set(atoms))]

    # Equations, and bounds that take no search.
    if len(case.zeros) > 1:
        yield _each(equations.eliminate, [len(case.literals)])
    yield _each(_learn_enclosure, [atom for atom in own if atom.op in ("exp", "log")])

    # Actions that are worth a look of their own.
    yield _each(Case.value, _extremes(case))
    yield from while_members_are_few(_each(_witness, case.existentials))
    subscripts = [arg for atom in own for arg in instances.arguments_of(atom)]
    yield _each(_as_member, [label for label in subscripts if _is_computed(case, label)])
    yield at_members(total for total in totals if total.args[1].op != "if")

    # Relations between sums.
    yield _each(sums.reconsider, totals, len(case.every_universal()))
    yield _each(double_sums.exchange, pieces)
    squared = [piece for piece in pieces if inequalities.has_its_square(case, piece, pieces)]
    batch = _each(inequalities.bound_each_term, squared)
    if pieces or totals:
        batch += _each(inequalities.between_sums, [tuple(pieces)])
    yield batch
    if not briefly:
        yield _each(double_sums.symmetrise, _last_decided(case), close_briefly)
        for label in inequalities.labels_in_guards(case, pieces):
            yield _each(_at_label, [label], tuple(pieces))

    # Bounds on single sums, most of which take a search.
    yield _each(inequalities.bound, [total for total in totals if is_written[total]], close_briefly)
    yield _each(_learn_enclosure, [piece for piece in pieces if piece.args[0].op == "actions"])
    yield _each(inequalities.bound, pieces, loops.glance_only if briefly else close_briefly)
    if not briefly:
        yield _each(jensen.jensen, [piece for piece in pieces if jensen.is_curved(piece)], close_briefly)

    # Moves that may split the case, one at a time.
    yield from ([move] for move in at_members(totals))
    yield from while_members_are_few(_each(inequalities.zero_unless_some, pieces))


def _last_decided(case: Case) -> list[Poly]:
    """The polynomials whose signs the last two splits decided. The goal is likely to be among them."""
    polys = [case.ring.written.get(formula.args[0]) for formula in case.decisions[-2:] if formula.args]
    return [poly for poly in polys if poly is not None]


def _learn_enclosure(case: Case, atom: Term) -> None:
    for fact in case.methods.enclosure(case, atom):
        case.learn(*fact)


def _at_label(case: Case, label: Term, pieces: Iterable[Term]) -> None:
    """A sum whose guard asks for k == label has at most that one term."""
    _as_member(case, label)
    if label not in case.members:
        return
    for piece in pieces:
        if label in inequalities.labels_in_guards(case, [piece]):
            inequalities.at_member(case, piece, label)


def _extremes(case: Case) -> list[Term]:
    """Where every action is beaten by another in some entry, the best and the worst in that entry are worth a look."""
    found = []
    for universal, _ in case.universals:
        among, body = universal.args
        if among.op != "actions":
            continue
        comparisons = [part for part in parts_of(body) if part.op == "any" and part.loose]  # with the outer action
        for part in parts_of(*comparisons):
            if part.op == "apply" and part.args == (INNERMOST,):
                found += [Term("max", (ACTIONS, part, TRUE)), Term("max", (ACTIONS, -part, TRUE))]
    return found


def _is_about(case: Case, total: Term, atoms: set[Term]) -> bool:
    """Whether an assumption gives the sum, or its value has one of the atoms."""
    return total in case.world.eliminated or not atoms.isdisjoint(case.ring.atoms_of(case.values[total].ratio))


def _witness(case: Case, existential: Fact) -> None:
    """Introduces a member of which an `any` holds."""
    formula, among = existential.formula, existential.formula.args[0]
    found, why = Term("witness", (formula,)), (existential.proof, law("witness", formula))
    introduce(case, found, among, logic(member(found, among), *why))
    case.learn(instance(formula, found), logic(instance(formula, found), *why))


def _is_computed(case: Case, label: Term) -> bool:
    """Whether a subscript is a whole number, such as i + 1, that the case does not yet know as an action."""
    known = [*case.world.named, *(element for element, _ in case.every_member())]
    return label not in known and case.home(label.free) is case and why_whole(case, label) is not None


def _as_member(case: Case, label: Term) -> None:
    """An action such as i + 1 is one of the named ones, or none, or one of the rest."""
    if label not in case.members:
        holds, proof = case.truth(member(label, case.world.rest))
        if holds:
            introduce(case, label, case.world.rest, proof)
