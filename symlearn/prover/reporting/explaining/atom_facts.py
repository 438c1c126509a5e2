"""The facts that the form of an atom gives, such as [y − x]₊ ≥ y − x, or Σₖ vₖ ≥ vᵢ where no vₖ is negative."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from flint import fmpq_mpoly

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import RELATIONS, TRUE, Node, number
from symlearn.prover.reporting.explaining.combinations import Fact
from symlearn.prover.reporting.explaining.conditions import mirrored
from symlearn.prover.reporting.explaining.letters import replaced
from symlearn.prover.reporting.explaining.readings import (
    INCREASING,
    NOT_NEGATIVE,
    POSITIVE,
    Grounds,
    Reading,
    all_grounds,
    share_in,
)
from symlearn.prover.reporting.explaining.settling import term_at
from symlearn.records.steps import Law

EXTREMES = ("max", "min")


def facts_for(reader: Reading, poly: fmpq_mpoly) -> list[Fact]:
    """Those of the situation, and those on the polynomial's atoms, singly and in pairs."""
    atoms = [atom for atom in reader.algebra.atoms_of(poly) if atom.op not in ("name", "index")]
    found = [*reader.situation.facts, *(fact for atom in atoms for fact in reader.facts_on(atom))]
    for first, second in itertools.permutations((atom for atom in atoms if atom.op == "call"), 2):
        rises = first.value in INCREASING or (first.value in EXTREMES and first.args[1:] == second.args[1:])
        if first.value == second.value and rises:
            found += _by_increase(reader, (first, second), (first.args[0], second.args[0]))
    return found


def facts_on(reader: Reading, atom: Node) -> list[Fact]:
    atom = lettered(atom, reader.situation.taken)
    return [
        *_by_sign(reader, atom),
        *_by_bounds(reader, atom),
        *_by_strict_terms(reader, atom),
        *_by_kind(reader, atom),
    ]


def _above(
    reader: Reading, sides: Sequence[Node], grounds: Grounds = (), *laws: Law, strictly: bool = False
) -> list[Fact]:
    """That the first side is at least the second, unless that is no fact about a polynomial."""
    greater, lesser = sides
    gap, (top, bottom) = reader.draft.difference(greater, lesser)
    chain = greater, ">" if strictly else ">=", lesser
    if build.size(greater) < build.size(lesser):
        chain = lesser, "<" if strictly else "<=", greater
    ground = reader.situation.deduction(*chain, grounds=grounds, laws=laws)
    return [Fact(top, strictly, gap, ground)] if bottom.is_one() and not top.is_constant() else []


def _by_increase(reader: Reading, values: tuple[Node, Node], arguments: tuple[Node, Node]) -> list[Fact]:
    """A rising function has the greater value at the greater argument."""
    signs = reader.situation.signs(*arguments)
    grounds: Grounds
    if signs <= NOT_NEGATIVE:
        (left, right), relation = arguments, RELATIONS[signs]
        if left.op == "number":  # it reads better on the right
            left, right, relation = right, left, mirrored(relation)
        grounds = (reader.situation.deduction(left, relation, right),)
    elif all(each.op == "call" for each in arguments):  # they may be values of a rising function in turn
        signs, grounds = reader.sign(build.sub(*arguments))
    if not signs <= NOT_NEGATIVE:
        return []
    strictly = signs == POSITIVE and values[0].value not in EXTREMES
    return _above(reader, values, grounds, Law.INCREASING, strictly=strictly)


def _by_sign(reader: Reading, atom: Node) -> Iterator[Fact]:
    signs, grounds = reader.sign(atom)
    for sign in (1, -1):
        if signs <= {0, sign}:
            ground = grounds[0] if grounds else None
            if len(grounds) > 1 or (ground and ground.sides[0] != atom):
                ground = reader.situation.deduction(atom, RELATIONS[signs], build.ZERO, grounds=grounds)
            yield Fact(reader.algebra.value(atom).top * sign, 0 not in signs, build.mul(number(sign), atom), ground)


def _by_bounds(reader: Reading, atom: Node) -> Iterator[Fact]:
    low, high, grounds = reader.bounds(atom)
    for end, is_lower in ((low, True), (high, False)):
        if not isinstance(end, Fraction) or end == 0:
            continue
        if atom.value == ("max" if is_lower else "min") and number(end) in atom.args:  # min(t, 1) ≤ 1 needs no bounds
            continue
        sides = (atom, number(end)) if is_lower else (number(end), atom)
        for fact in _above(reader, sides, grounds):
            if len(grounds) == 1 and atom in grounds[0].sides:  # that one says so already
                yield replace(fact, ground=grounds[0])
            else:  # the bounds of a choice between numbers go without saying
                yield replace(fact, ground=None) if atom.op == "if" and not grounds else fact


def _by_strict_terms(reader: Reading, atom: Node) -> Iterator[Fact]:
    """An extreme or an average over the actions stays below a bound if each of its terms does: maxₖ σₖ < 1."""
    loop = reader.body_of(atom) if reader.draft.unfolding.is_kept(atom) else atom
    if loop.op not in (*EXTREMES, "sum") or loop.args[1] != TRUE:
        return
    inner, term = reader.inside(loop)
    laws = []
    if loop.op == "sum":
        if not (shared := share_in(reader.situation, loop)):
            return
        term, laws = shared[1], [Law.AVERAGE]
    high = reader.bounds(atom).high
    if isinstance(high, Fraction) and (gap := inner.sign(build.sub(number(high), term))).signs == POSITIVE:
        ground = reader.situation.deduction(atom, "==", loop, "<", number(high), grounds=gap.grounds, laws=laws)
        yield from (replace(fact, ground=ground) for fact in _above(reader, (number(high), atom), strictly=True))


def _by_kind(reader: Reading, atom: Node) -> Iterator[Fact]:
    if reader.draft.unfolding.is_kept(atom):
        yield from _by_definition(reader, atom)
    elif atom.op == "call" and atom.value in ("max", "min", "abs"):
        yield from _on_an_extreme(reader, atom)
    elif atom.op == "call" and atom.value == "exp":
        yield from _above(reader, (atom, build.add(build.ONE, atom.args[0])), (), Law.TANGENT)
        yield from _by_increase(reader, (atom, build.ONE), (atom.args[0], build.ZERO))
        yield from _by_increase(reader, (build.ONE, atom), (build.ZERO, atom.args[0]))
    elif atom.op in ("max", "min") and atom.args[1] == TRUE:
        for action in reader.situation.actions:
            term = term_at(reader.situation, atom, action)
            yield from _above(reader, (atom, term) if atom.op == "max" else (term, atom))
    elif atom.op == "sum":
        yield from _by_one_term(reader, atom)
        yield from _on_an_average(reader, atom)


def _by_definition(reader: Reading, call: Node) -> Iterator[Fact]:
    """What holds of the body holds of its name."""
    body = reader.body_of(call)
    if body.op not in ("max", "min", "sum", "call"):
        return
    for fact in _by_kind(reader, body):
        assert fact.ground is not None
        sides = [replaced(each, {body: call}) for each in fact.ground.sides]
        if fact.ground.relations[0].startswith("<"):
            sides.reverse()  # the greater comes first
        if Law.INCREASING in fact.ground.laws:  # it is the body's function that rises, and perhaps not the definition
            yield from _above(reader, sides, (fact.ground,), strictly=fact.is_strict)
        else:
            grounds = (reader.situation.deduction(call, "==", body), *fact.ground.grounds)
            yield from _above(reader, sides, grounds, *fact.ground.laws, strictly=fact.is_strict)


def _on_an_extreme(reader: Reading, call: Node) -> Iterator[Fact]:
    """A maximum is at least each argument, and at most whatever they all are at most. A minimum is the other way."""
    args = [call.args[0], build.neg(call.args[0])] if call.value == "abs" else call.args

    def greater_first(outer: Node, inner: Node) -> tuple[Node, Node]:
        """The outer lies beyond the inner: above it for a maximum, and below it for a minimum."""
        return (inner, outer) if call.value == "min" else (outer, inner)

    for arg in args:
        if arg != build.ZERO:
            yield from _above(reader, greater_first(call, arg))
    low, high = reader.draft.unfolding.low, reader.draft.unfolding.high
    symbols = [part for part in call.walk() if part.op in ("name", "index") and part not in reader.situation.actions]
    distances = (each for x in symbols for each in (build.sub(high, x), build.sub(x, low)))
    for bound in dict.fromkeys([build.sub(high, low), high, low, *distances]):
        gaps = [reader.by_facts(build.sub(*greater_first(bound, arg)), reader.situation.facts) for arg in args]
        if all(gap.signs <= NOT_NEGATIVE for gap in gaps):
            strictly = all(gap.signs == POSITIVE for gap in gaps)
            yield from _above(reader, greater_first(bound, call), all_grounds(gaps), strictly=strictly)


def _by_one_term(reader: Reading, loop: Node) -> Iterator[Fact]:
    """Σₖ vₖ ≥ vᵢ, if no vₖ is negative."""
    inner, body = reader.inside(loop)
    signs, grounds = inner.sign(body)
    if not signs <= NOT_NEGATIVE:
        return
    strictly = signs == POSITIVE and loop.args[1] == TRUE  # there are at least two actions
    for action in reader.situation.actions:
        term = term_at(reader.situation, loop, action)
        if term != build.ZERO and term.op != "if":
            yield from _above(reader, (loop, term), grounds, Law.ONE_TERM, strictly=strictly)


def _on_an_average(reader: Reading, loop: Node) -> Iterator[Fact]:
    """lo ≤ Σₖ pₖ vₖ ≤ hi, each if it holds of every vₖ."""
    if loop.args[1] != TRUE or not (shared := share_in(reader.situation, loop)):
        return
    (inner, _), (_, averaged) = reader.inside(loop), shared
    low, high = reader.draft.unfolding.low, reader.draft.unfolding.high
    for of_each, of_the_average in (((high, averaged), (high, loop)), ((averaged, low), (loop, low))):
        gap = inner.sign(build.sub(*of_each))
        if gap.signs <= NOT_NEGATIVE:
            yield from _above(reader, of_the_average, gap.grounds, Law.AVERAGE)
