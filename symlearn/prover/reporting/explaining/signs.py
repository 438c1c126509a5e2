"""Reads the sign of a formula off the way that it is written, and says which facts that takes.

The sign of a product or a sum follows from those of its parts. A difference gets its sign from known facts that add
up to it, or else from bounds on its terms: 1 − a b x ≥ 0 if a, b and x lie between 0 and 1.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial, reduce

from symlearn.kernel.facts import plus, raised, times
from symlearn.kernel.terms import ANY
from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import RELATIONS, SIGNS, TRUE, Node, number
from symlearn.prover.reporting.explaining import combinations
from symlearn.prover.reporting.explaining.algebra import left_out
from symlearn.prover.reporting.explaining.atom_facts import facts_for, facts_on
from symlearn.prover.reporting.explaining.bounds import bounds_of
from symlearn.prover.reporting.explaining.cases import linked
from symlearn.prover.reporting.explaining.combinations import Fact
from symlearn.prover.reporting.explaining.conditions import comparison, opposite
from symlearn.prover.reporting.explaining.readings import (
    NOT_NEGATIVE,
    POSITIVE,
    Bounded,
    Grounds,
    Signed,
    all_grounds,
    counts_the_best,
    grounds_of,
    share_in,
)
from symlearn.prover.reporting.explaining.settling import settled, term_at
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.writing import written
from symlearn.records.steps import Law

LONGEST_FACTORED = 30  # nodes of a definition


class Reader:
    """Reads signs and bounds in one situation."""

    def __init__(self, situation: Situation) -> None:
        self.situation, self.algebra, self.draft = situation, situation.algebra, situation.draft
        self.sign: Callable[[Node], Signed] = cache(self._sign)
        self.bounds: Callable[[Node], Bounded] = cache(partial(bounds_of, self))
        self.facts_on: Callable[[Node], list[Fact]] = cache(partial(facts_on, self))
        self.inside: Callable[[Node], tuple[Reader, Node]] = cache(self._inside)
        self.assuming: Callable[[Node], Reader] = cache(self._assuming)

    def _assuming(self, condition: Node) -> Reader:
        return Reader(self.situation.assuming(condition))

    def _inside(self, loop: Node) -> tuple[Reader, Node]:
        situation, body = self.situation.inside(loop)
        return Reader(situation), body

    def body_of(self, call: Node) -> Node:
        """Of one of the author's definitions."""
        body = self.draft.unfolding.opened(call, lambda word: word == call.value)
        return settled(self.situation, lettered(body, self.situation.taken))

    def _sign(self, node: Node) -> Signed:
        self.draft.spend(5)
        match node.op:
            case "number":
                return Signed(frozenset({(node.value > 0) - (node.value < 0)}))
            case "neg":
                return self.sign(Node("mul", (number(-1), *node.args)))
            case "mul" | "div":
                parts = [self.sign(arg) for arg in node.args]
                if node.op == "div" and 0 in parts[1].signs:
                    return Signed()
                return Signed(reduce(times, (part.signs for part in parts)), all_grounds(parts))
            case "pow":
                return self._of_a_power(*node.args)
            case "add":
                return self._of_a_sum(node)
        stated = self.by_facts(node, self.situation.facts)
        if node.op == "sum" or not stated.is_known:
            return _best(stated, self._of_an_atom(node))
        if node.op == "call" and len(stated.signs) > 1:  # its form may make a weak sign strict, as that of exp does
            return _best(stated, self._of_an_atom(node))
        return stated

    def _of_a_power(self, base: Node, exponent: Node) -> Signed:
        found = self.sign(base)
        if exponent.op == "number" and exponent.value.denominator == 1:
            signs = raised(found.signs, abs(int(exponent.value)))
            return Signed(signs, () if signs == NOT_NEGATIVE and exponent.value % 2 == 0 else found.grounds)
        return found if found.signs <= NOT_NEGATIVE else Signed()

    def _of_a_sum(self, node: Node) -> Signed:
        parts = [self.sign(arg) for arg in node.args]
        found = Signed(reduce(plus, (part.signs for part in parts)), all_grounds(parts))
        if len(found.signs) > 1:
            found = _best(found, self.by_facts(node, facts_for(self, self.algebra.value(node).top)))
        if found.is_known:
            return found
        low, high, grounds = reduce(Bounded.plus, map(self.bounds, node.args))
        signs = frozenset(sign for sign, can in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if can)
        if sum(term.op != "number" for term in node.args) > 1 and Signed(signs).is_known:
            grounds = tuple(ground for term in node.args for ground in self._bound_on(term, is_lower=-1 not in signs))
        found = _best(found, Signed(signs, grounds))
        return found if found.is_known else _best(found, self._by_what_is_subtracted(node))

    def _by_what_is_subtracted(self, node: Node) -> Signed:
        """1 − a x − b y ≥ 0 if a x + b y ≤ 1, which may be known though the terms' own bounds add up to more."""
        subtracted = [build.neg(term) for term in node.args if build.is_negative(term)]
        if len(subtracted) < 2:
            return Signed()
        kept = self.bounds(build.add(*(term for term in node.args if not build.is_negative(term))))
        taken = self.bounds(build.add(*subtracted))
        if kept.low < taken.high:
            return Signed()
        return Signed(POSITIVE if kept.low > taken.high else NOT_NEGATIVE, kept.grounds + taken.grounds)

    def _bound_on(self, term: Node, is_lower: bool) -> Grounds:
        """Where the bounds of several terms add up, the one that a product or a quotient contributes is stated."""
        if build.is_negative(term):
            term, is_lower = build.neg(term), not is_lower
        low, high, grounds = self.bounds(term)
        end = low if is_lower else high
        if term.op not in ("mul", "div") or not isinstance(end, Fraction) or end == 0:
            return grounds
        return (self.situation.deduction(term, ">=" if is_lower else "<=", number(end), grounds=grounds),)

    def by_facts(self, node: Node, facts: list[Fact]) -> Signed:
        """The sign of a formula that is a combination of the facts."""
        top, bottom = self.algebra.value(node)
        if bottom.is_one() and not top.is_zero():
            facts = linked(top, facts)
            for sign in (1, -1):
                if weak := combinations.linear(top * sign, facts, False, self.draft.spend):
                    strict = combinations.linear(top * sign, facts, True, self.draft.spend)
                    if strict or self.algebra.key(comparison(node, "!=", build.ZERO)) in self.situation.keys:
                        return Signed(frozenset({sign}), grounds_of(strict or weak))
                    return Signed(frozenset({0, sign}), grounds_of(weak))
        differs = self.algebra.key(comparison(node, "!=", build.ZERO)) in self.situation.keys
        return Signed(SIGNS["!="]) if differs else Signed()

    def _of_an_atom(self, atom: Node) -> Signed:
        if self.draft.unfolding.is_kept(atom):
            return self._by_definition(atom, self.body_of(atom))
        match atom.op, atom.value:
            case "if", _:
                parts = [reader.sign(value) for reader, value in self.ways(atom)]
                return Signed(parts[0].signs | parts[1].signs, all_grounds(parts))
            case "sum", _:
                return self._over_actions(atom)
            case (("max" | "min" | "prod"), _):
                inner, body = self.inside(atom)
                found = inner.sign(body)
                return found if atom.op != "prod" or found.signs <= NOT_NEGATIVE else Signed()
            case "call", "exp":
                return Signed(POSITIVE)
            case "call", "abs":
                return Signed(NOT_NEGATIVE)
            case "call", "sqrt":
                return _best(Signed(NOT_NEGATIVE), self.sign(atom.args[0]))
            case "call", "tanh":
                return self.sign(atom.args[0])
            case "call", "log":
                return self.sign(build.sub(atom.args[0], build.ONE))
            case "call", ("max" | "min"):
                return self._of_an_extreme(atom)
        return Signed()

    def _by_definition(self, call: Node, body: Node) -> Signed:
        """Each branch of the body has a ground of its own."""
        if body.op == "if" and body.args[2] != build.ZERO:
            readers = (self.assuming(test) for test in (body.args[0], opposite(body.args[0])))
            parts = [reader._by_definition(call, settled(reader.situation, body)) for reader in readers]
            return Signed(parts[0].signs | parts[1].signs, all_grounds(parts))
        found = self.sign(body)
        if not found.is_known:
            return self._by_its_factors(call, body)
        if len(found.grounds) == 1 and found.grounds[0].sides[0] == body:
            (only,) = found.grounds
            grounds, laws = only.grounds, tuple(law for law in only.laws if law is not Law.STANDING)
        else:
            grounds, laws = found.grounds, ()
        chain = call, "==", body, RELATIONS[found.signs], build.ZERO
        return Signed(found.signs, (self.situation.deduction(*chain, grounds=grounds, laws=laws),))

    def _by_its_factors(self, call: Node, body: Node) -> Signed:
        """A body such as q + (x − q) / (m + 1) shows its sign once it is factored, as (x + m q) / (1 + m)."""
        if body.op != "add" or build.size(body) > LONGEST_FACTORED:
            return Signed()
        factors = written(self.algebra, self.algebra.value(body), signs=self.situation.signs_of)
        signs, grounds = found = self.sign(lettered(factors, self.situation.taken))
        if not found.is_known:
            return Signed()
        chain = call, "==", body, "==", factors, RELATIONS[signs], build.ZERO
        return Signed(signs, (self.situation.deduction(*chain, grounds=grounds),))

    def ways(self, choice: Node) -> Iterator[tuple[Reader, Node]]:
        """Each of a choice's two values, with the reader for where it is taken."""
        test, then, otherwise = choice.args
        for condition, value in ((test, then), (opposite(test), otherwise)):
            reader = self if value.op == "number" else self.assuming(condition)
            yield reader, settled(reader.situation, value)

    def _of_an_extreme(self, call: Node) -> Signed:
        """max(a, b) > 0 needs only a > 0. Where one argument gives the sign alone, only its grounds are cited."""
        parts, pick = [self.sign(arg) for arg in call.args], max if call.value == "max" else min
        signs = frozenset(map(pick, itertools.product(*(part.signs for part in parts))))
        sufficient = [part for part in parts if {pick(own, other) for own in part.signs for other in ANY} == signs]
        if sufficient:
            return Signed(signs, min((part.grounds for part in sufficient), key=len))
        return Signed(signs, all_grounds(parts))

    def _over_actions(self, loop: Node) -> Signed:
        """A sum has the sign of its terms, and strictly if some term is there and is not 0."""
        loop = lettered(loop, self.situation.taken)
        terms = self._of_the_terms(loop)
        if not terms.is_known or terms.signs == {0}:
            return terms
        (sign,) = terms.signs - {0}
        absent, tests = left_out(loop)
        has_terms = not tests and self.situation.decide(comparison(self.draft.size, ">", number(len(absent))))
        if has_terms and 0 not in terms.signs:
            return terms
        if counts_the_best(self.situation, loop):
            grounds, law = terms.grounds, Law.ATTAINED
        elif (witness := self._one_strict_term(loop, sign)) is not None:
            grounds, law = terms.grounds + witness, Law.ONE_TERM
        else:
            return Signed(terms.signs | {0}, terms.grounds)
        ground = self.situation.deduction(loop, ">" if sign > 0 else "<", build.ZERO, grounds=grounds, laws=[law])
        return Signed(frozenset({sign}), (ground,))

    def _of_the_terms(self, loop: Node) -> Signed:
        """The sign of a sum's terms. In Σₖ pₖ vₖ only those with pₖ > 0 count, though a filter may leave none."""
        inner, body = self.inside(loop)
        of_all = inner.sign(body)
        shared = share_in(self.situation, loop)
        if not shared or 0 not in of_all.signs:
            return of_all
        in_use = comparison(shared[0], ">", build.ZERO)
        signs, grounds = inner.assuming(in_use).sign(body)
        if loop.args[1] != TRUE:
            signs |= {0}
        return Signed(signs, tuple(each for each in grounds if each.sides != in_use.args))

    def _one_strict_term(self, loop: Node, sign: int) -> Grounds | None:
        """The grounds on which the term at some named action has this sign. None if no such term is found."""
        for action in self.situation.actions:
            term = term_at(self.situation, loop, action)
            signs, grounds = self.sign(term)
            if signs != {sign}:
                continue
            if term.op == "number" or [ground.sides[0] for ground in grounds] == [term]:
                return grounds
            return (self.situation.deduction(term, ">" if sign > 0 else "<", build.ZERO, grounds=grounds),)
        return None


def _best(first: Signed, second: Signed) -> Signed:
    """The one that says more, or else the first."""
    return second if second.signs < first.signs or (second.is_known and not first.is_known) else first
