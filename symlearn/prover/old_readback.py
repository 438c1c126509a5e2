"""Turns terms back into formulas, factored and grouped as a person would write them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache

from flint import fmpq_mpoly

from symlearn.core import reals
from symlearn.core.deciding import is_rational
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, PAYOFF_LETTERS, fresh
from symlearn.language.interpreter import Value
from symlearn.language.syntax import RELATIONS, TRUE, Node, index, name, number
from symlearn.prover.terms import ANY, Atom, Element, Guard, Literal, Poly, Term, flipped, product
from symlearn.prover.world import World


class Readback:
    """`names` gives a formula for each symbolic action or drawn payoff; `taken` are names that loops must avoid."""

    def __init__(self, world: World, names: Mapping[str, Node], taken: Iterable[str]) -> None:
        self.world, self.ring, self.names = world, world.ring, dict(names)
        self.atom = cache(self._atom)
        self.taken = {*taken, *(str(node) for node in names.values())}

    def formula(self, value: Value) -> Node:
        if is_rational(value):
            return number(reals.fraction(value))
        whole = self._product(term := self._unscaled(self.ring.term(value)))
        monomials = [] if term.top.is_constant() else self.ring.poly(term.top).monomials
        free = [product(self.ring, powers) * c for c, powers in monomials if not any(_is_payoff(a) for a, _ in powers)]
        if not 1 < len(free) < len(monomials) - 1:
            return whole
        constant_part = self.ring.whole(sum(free) * term.top.leading_coefficient()) / Term(
            self.ring, term.bottom, self.ring.one
        )
        split = build.add(self._product(term - constant_part), self._product(constant_part))
        return min(split, whole, key=lambda node: sum(1 for _ in node.walk()))

    def _product(self, term: Term) -> Node:
        constant, factors = self.factors(term)
        above = [build.power(node, number(power)) for node, power, *_ in factors if power > 0]
        below = [build.power(node, number(-power)) for node, power, *_ in factors if power < 0]
        return build.div(build.mul(number(constant), *above), build.mul(*below))

    def factors(self, term: Term) -> tuple[Fraction, list[tuple[Node, int, Poly, int]]]:
        """The constant, and for each factor its formula, its power, its polynomial, and the sign of their ratio."""
        term = self._unscaled(term)
        constant, found = term.top.leading_coefficient(), []
        for raw, way in ((term.top, 1), (term.bottom, -1)):
            for poly, power in self.ring.factors(raw)[1]:
                scale = math.lcm(*(int(c.q) for c, _ in poly.monomials)) * self._orientation(poly)
                constant = constant / reals.quotient(scale, 1) ** (way * power)
                found.append((self._polynomial(poly.raw * scale), way * power, poly, 1 if scale > 0 else -1))
        for place, (node, power, poly, way) in enumerate(found):
            if constant < 0 and power % 2 and self._is_balanced(poly):
                constant, found[place] = -constant, (build.neg(node), power, poly, -way)
        found.sort(
            key=lambda part: (len(part[2].raw) > 1, any(map(_is_payoff, part[2].atoms)), _rank(part[2]), str(part[0]))
        )
        return reals.fraction(constant), found

    def _known_signs(self, poly: Poly) -> frozenset[int]:
        return (
            self.world.knowledge.signs(poly)
            if poly.level < len(self.world.knowledge.frames) and not any(key[0] == "o" for key in poly.depends)
            else ANY
        )

    def _is_balanced(self, poly: Poly) -> bool:
        """Whether a factor reads as well either way round."""
        signs = {c > 0 for c, _ in poly.monomials}
        return len(signs) == 2 and self._known_signs(poly) >= {-1, 1} and all(powers for _, powers in poly.monomials)

    def _orientation(self, poly: Poly) -> int:
        signs, (last, powers) = self._known_signs(poly), poly.monomials[-1]
        if not signs >= {-1, 1}:
            return -1 if -1 in signs else 1
        is_size = any(atom.is_whole for atom in poly.atoms)
        return -1 if not powers and last < 0 and not is_size else 1

    def is_rescaled(self, atom: Atom) -> bool:
        return (
            self.world.rescales and atom.kind in ("real", "entry") and _is_payoff(atom) and atom.range.low is not None
        )

    def _unscaled(self, term: Term) -> Term:
        """Undoes the rescaling of payoffs to [0, 1]."""
        low, high = self.world.ends
        if not any(map(self.is_rescaled, term.atoms)):
            return term

        def image(atom: Atom) -> Value:
            if self.is_rescaled(atom):
                return self.world.quotient(
                    self.ring.atom(atom.kind, f"{atom.name} ", atom.element).term - low, high - low
                )
            return atom.term

        def at(raw: fmpq_mpoly) -> Term:
            monomials = [] if raw.is_zero() else self.ring.poly(raw).monomials
            parts = (math.prod((image(atom) ** power for atom, power in powers), start=c) for c, powers in monomials)
            return self.ring.term(sum(parts)) * raw.leading_coefficient()

        return at(term.top) / at(term.bottom)

    def _polynomial(self, raw: fmpq_mpoly) -> Node:
        """Expanded, or collected by payoffs or by one atom, whichever is shortest."""
        poly, lead = self.ring.poly(raw), raw.leading_coefficient()
        terms = [
            build.mul(
                number(reals.fraction(c * lead)), *(build.power(self.atom(a), number(k)) for a, k in _ordered(powers))
            )
            for c, powers in sorted(
                poly.monomials,
                key=lambda term: (
                    sum(k for _, k in term[1]) or 99 * (term[0] * lead < 0 or poly.linear),
                    _rank_of(term[1]),
                ),
            )
        ]
        candidates = [build.add(*terms)]
        if not poly.linear and 3 <= len(terms) <= 60:
            counts = {atom: sum(atom in dict(powers) for _, powers in poly.monomials) for atom in poly.degrees}
            for chosen in ({atom for atom in poly.atoms if _is_payoff(atom)}, {max(counts, key=counts.__getitem__)}):
                candidates += self._collected(poly, lead, chosen)
        return min(candidates, key=lambda node: sum(1 for _ in node.walk()))

    def _collected(self, poly: Poly, lead: Value, chosen: set[Atom]) -> list[Node]:
        groups: dict[tuple[tuple[Atom, int], ...], fmpq_mpoly] = {}
        for c, powers in poly.monomials:
            key = tuple(pair for pair in powers if pair[0] in chosen)
            groups[key] = groups.get(key, 0) + product(self.ring, powers) * c * lead
        if not 1 < len(groups) < len(poly.monomials):
            return []
        return [build.add(*(self._product(self.ring.whole(group)) for group in groups.values()))]

    def up_to_sign(self, term: Term) -> tuple[Node, int]:
        """A polynomial without its constant or the width of the payoff range, and the sign of what was left out."""
        monomials = self.ring.poly(term.top).monomials
        degree = max(sum(power for atom, power in powers if self.is_rescaled(atom)) for _, powers in monomials)
        width = self.ring.term(self.world.ends[1] - self.world.ends[0])
        constant, above, below = build.factors(self._product(self._unscaled(term) * width**degree))
        return build.div(build.mul(*above), build.mul(*below)), 1 if constant > 0 else -1

    def condition(self, literal: Literal) -> Node:
        node, way = self.up_to_sign(self.ring.whole(literal[0].raw))
        signs = literal[1] if way > 0 else flipped(literal[1])
        terms = node.args if node.op == "add" else (node,)
        left = build.add(*(term for term in terms if not build.is_negative(term)))
        right = build.add(*(build.neg(term) for term in terms if build.is_negative(term)))
        if left.op == "number":
            left, right, signs = right, left, flipped(signs)
        return build.compare(RELATIONS[signs], left, right)

    def guard(self, guard: Guard) -> Node:
        return build.conjunction(*map(self.condition, guard))

    def action(self, element: Element | None) -> Node:
        return number(element) if isinstance(element, int) else self.names.get(str(element)) or name(str(element))

    def _atom(self, atom: Atom) -> Node:
        word = str(atom.name).strip()
        match atom.kind:
            case "real":
                return self.names.get(word) or name(word.removeprefix("#"))
            case "entry" if word in ("#label", "#draw"):
                return self.action(atom.element)
            case "entry":
                return index("pi" if word == "#mean" else word, self.action(atom.element))
            case "exp" | "log" | "abs" | "apply":
                return build.call(atom.name or atom.kind, *map(self.formula, atom.terms))
            case "radical":
                return build.power(self.formula(atom.terms[0]), number(Fraction(1, atom.name)))
            case "root":
                return Node("root", (build.polynomial(atom.name[0], "t"),), atom.name[1] + 1)
        return self._loop(atom)

    def _loop(self, atom: Atom) -> Node:
        variable = fresh(PAYOFF_LETTERS if atom.kind == "mean" else ACTION_LETTERS, self.taken)
        inner = Readback(self.world, {**self.names, str(atom.binds): name(variable)}, self.taken)
        guards, terms = list(map(inner.guard, atom.guards)), list(map(inner.formula, atom.terms))
        if atom.kind == "mean":
            return Node("mean", (build.choice(guards[0], terms[0], build.ZERO), self.action(atom.element)), variable)
        labels = self.world.layout.labels
        unnamed = [build.compare(">", name(variable), number(labels))] * bool(labels)
        unnamed += [build.compare("!=", name(variable), self.action(a.key)) for a in self.world.actions[labels:]]
        body, passes = terms[-1], guards[-1]
        for guard, term in zip(guards[:-1], terms, strict=False):
            body, passes = build.choice(guard, term, body), build.choice(guard, TRUE, passes)
        if atom.kind == "max" and build.is_negative(body):
            return build.neg(Node("min", (build.neg(body), build.conjunction(*unnamed, passes)), variable))
        return Node(atom.kind, (body, build.conjunction(*unnamed, passes)), variable)


def _is_payoff(atom: Atom) -> bool:
    if atom.kind in ("real", "entry"):
        return atom.name.startswith("#") and not atom.is_whole
    return atom.kind == "mean" or any(map(_is_payoff, atom.parts()))


def _atom_rank(atom: Atom) -> tuple[int, bool, str, str]:
    """Parameters, then the state, then payoffs, and sums last."""
    return (
        (atom.binds is not None and atom.kind != "mean") * 3 + (atom.kind != "real"),
        _is_payoff(atom),
        str(atom.name),
        str(atom.element),
    )


def _ordered(powers: list[tuple[Atom, int]]) -> list[tuple[Atom, int]]:
    return sorted(powers, key=lambda pair: (_atom_rank(pair[0])[0] >= 3, _is_payoff(pair[0]), _atom_rank(pair[0])))


def _rank_of(powers: list[tuple[Atom, int]]) -> list[tuple[int, bool, str, str]]:
    return sorted((_atom_rank(atom) for atom, _ in powers), reverse=True)


def _rank(poly: Poly) -> tuple[int, bool, str, str]:
    return max(map(_atom_rank, poly.atoms))
