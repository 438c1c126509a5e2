"""What is known in one case of an explanation, and the same as facts of the form "this polynomial is not negative"."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from flint import fmpq_mpoly

from symlearn.language import build
from symlearn.language.syntax import RELATIONS, SIGNS, Node, index, number
from symlearn.prover.reporting.explaining import combinations
from symlearn.prover.reporting.explaining.algebra import Algebra, places
from symlearn.prover.reporting.explaining.combinations import Fact
from symlearn.prover.reporting.explaining.conditions import comparison, mirrored
from symlearn.prover.reporting.explaining.draft import Draft
from symlearn.prover.reporting.explaining.writing import forms_of
from symlearn.records.steps import Deduction, Law

MOST_SUMMED = 5  # actions whose probabilities are added up, in every combination


@dataclass(frozen=True, eq=False)
class Case:
    draft: Draft
    conditions: tuple[Node, ...] = ()  # of the case, which a reader is told
    known: tuple[Node, ...] = ()  # those, the premise and the scope, in pieces
    actions: tuple[Node, ...] = ()  # the letters and labels that are in play
    values: dict[Node, Node] = field(default_factory=dict)  # what equations allow to be put for a letter or an entry
    general: frozenset[Node] = frozenset()  # the part of what is known that rests on no condition

    @property
    def algebra(self) -> Algebra:
        return self.draft.algebra

    @cached_property
    def keys(self) -> set[Hashable]:
        """Of what is known, to look a condition up whatever its form."""
        return {self.algebra.key(formula) for formula in self.known if formula.op != "all"}


def facts_of(case: Case) -> list[Fact]:
    """The known comparisons, cleared of their denominators, and the bounds on totals of probabilities."""
    stated = [each for formula in case.known if formula.op == "compare" for each in _stated_by(case, formula)]
    found = [fact for fact, bottom in stated if bottom.is_one()]
    found += _on_totals(case, found)
    for fact, bottom in stated:
        if bottom.is_one():
            continue
        for sign in (1, -1):  # a denominator must have a known sign: a ≤ 1/n is 1 − a n ≥ 0, since n > 0
            if shows(case, bottom * sign, found, strict=True):
                poly = fact.poly * sign
                found.append(replace(fact, poly=poly, written=forms_of(case.algebra, poly)[0]))
    return found


def _stated_by(case: Case, formula: Node) -> Iterator[tuple[Fact, fmpq_mpoly]]:
    """What a comparison says of its numerator, each with the denominator."""
    left, right = formula.args
    signs = SIGNS[formula.value]
    if case.algebra.key(comparison(left, "!=", right)) in case.keys:
        signs -= {0}
    is_general = formula in case.general and signs == SIGNS[formula.value]
    for greater, lesser, way in ((left, right, 1), (right, left, -1)):
        if not signs or not signs <= {0, way}:
            continue
        gap, value = case.draft.difference(greater, lesser)
        sides, relation = (left, right), RELATIONS[signs]
        if left.op == "number":
            sides, relation = (right, left), mirrored(relation)
        laws = (Law.STANDING,) if gap.op in ("name", "index") and formula not in case.conditions else ()
        ground = Deduction(sides, (relation,), () if is_general else case.conditions, laws=laws)
        if not value.top.is_constant():
            yield Fact(value.top, 0 not in signs, gap, ground), value.bottom
        deep = case.algebra.gap(greater, lesser, deep=any(part.op == "sum" for part in gap.walk()))
        if deep != value and not deep.top.is_constant():
            yield Fact(deep.top, 0 not in signs, case.algebra.multiplied_out(deep.top), ground), deep.bottom


def _on_totals(case: Case, others: list[Fact]) -> Iterator[Fact]:
    """The probabilities of different actions add up to at most 1, and to less if there is a further action."""
    vectors = _distributions(case)
    if not vectors:
        return
    apart = {frozenset(pair) for pair in itertools.combinations(case.actions, 2) if _differ(case, *pair, others)}
    for count in range(1, min(len(case.actions), MOST_SUMMED) + 1):
        is_room = _is_positive(case, case.draft.size, number(count), others)
        for actions in itertools.combinations(case.actions, count):
            if not all(frozenset(pair) in apart for pair in itertools.combinations(actions, 2)):
                continue
            has_other = is_room or any(all(frozenset((a, b)) in apart for b in actions) for a in case.actions)
            for vector in vectors:  # a further action's probability is positive, but its share may be 0
                yield from _at_most_one(case, vector, actions, is_strict=has_other and vector == "sigma")


def _distributions(case: Case) -> list[str]:
    """The vectors of unknown probabilities or shares that the claim may read."""
    rule, source = case.draft.rule, case.draft.unfolding.subject.observes
    found = []
    if "sigma" in rule.distributions and not rule.model.holds.pinned:
        found.append("sigma")
    if source.means or (source.peers and "p" in case.draft.unfolding.obligation.reads):
        found.append("p")
    return found


def _at_most_one(case: Case, vector: str, actions: Sequence[Node], is_strict: bool) -> Iterator[Fact]:
    """That the vector's entries at these actions add up to at most 1, unless they are known numbers."""
    shares = tuple(case.values.get(index(vector, action), index(vector, action)) for action in actions)
    total = Node("add", shares) if len(shares) > 1 else shares[0]
    gap, value = case.draft.difference(build.ONE, total)
    conditions = case.conditions if len(shares) > 1 or case.values else ()
    ground = Deduction((total, build.ONE), ("<" if is_strict else "<=",), conditions)
    if gap.op != "number":
        yield Fact(value.top, is_strict, gap, ground)


def _differ(case: Case, first: Node, second: Node, facts: list[Fact]) -> bool:
    if first == second or case.algebra.key(comparison(first, "!=", second)) in case.keys:
        return first != second
    return any(_is_positive(case, *pair, facts) for pair in ((first, second), (second, first)))


def _is_positive(case: Case, greater: Node, lesser: Node, facts: list[Fact]) -> bool:
    return shows(case, case.algebra.gap(greater, lesser).top, facts, strict=True)


def shows(case: Case, poly: fmpq_mpoly, facts: list[Fact], strict: bool) -> bool:
    """Whether a combination of the facts shows the polynomial to be positive, or without `strict` not negative."""
    if poly.is_constant():
        return bool(poly.leading_coefficient() > 0) if not poly.is_zero() else not strict
    facts = linked(poly, facts)
    return bool(facts) and combinations.linear(poly, facts, strict, case.draft.spend) is not None


def linked(poly: fmpq_mpoly, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that share an atom with the polynomial, directly or through one another."""
    atoms, count = {*places(poly)}, -1
    while count < len(atoms):
        count = len(atoms)
        atoms = atoms.union(*(fact.atoms for fact in facts if not atoms.isdisjoint(fact.atoms)))
    return [fact for fact in facts if fact.atoms <= atoms]
