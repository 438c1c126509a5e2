"""Turns the kernel's terms back into formulas, factored and grouped as a person would write them."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core import reals
from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.terms import ANY, FORMULAS, ZERO, Signs, Term, instance, variable
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, PAYOFF_LETTERS, fresh
from symlearn.language.syntax import RELATIONS, TRUE, Node, index, name, number
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Monomial, Poly, Powers, Ring
from symlearn.search.cases.signs import MIXED, flipped
from symlearn.search.proofs import Impossible

MOST_COLLECTED = 60  # the terms of a longer polynomial are left as they are
Rank = tuple[int, bool, str]


class Factor(NamedTuple):
    node: Node
    power: int  # negative below the bar
    signs: Signs  # of the node, as far as the case knows them
    poly: Poly


class Readback:
    """Writes what one case has worked out. It never changes the case, and never splits it.

    `names` gives a formula for each action or other atom that has no name of its own. Loops avoid the names in `taken`.
    `functions` are written as calls, and any other name with an argument as a vector.
    """

    def __init__(
        self, case: Case, names: Mapping[Term, Node], taken: Iterable[str], functions: Collection[str] = ()
    ) -> None:
        self.case, self.names, self.functions = _detached(case), dict(names), functions
        self.taken = {*taken, *(str(node) for node in names.values())}
        self.atom = cache(self._atom)

    def formula(self, value: Term | Ratio | Poly) -> Node:
        """The terms with no payoff in them stand apart, where that is shorter."""
        ring, ratio = self._expanded(value)
        whole, monomials = self._product(ring, ratio), ring.monomials(ratio.top)
        free = [ring.monomial(powers) * c for c, powers in monomials if not any(_is_payoff(a) for a, _ in powers)]
        if not 1 < len(free) < len(monomials) - 1:
            return whole
        parts = (in_lowest_terms(top, ratio.bottom) for top in (ratio.top - sum(free), sum(free)))
        return min(build.add(*(self._product(ring, part) for part in parts)), whole, key=build.size)

    def factors(self, value: Term | Ratio | Poly) -> tuple[Fraction, list[Factor]]:
        """The value is the constant times each factor's node to its power."""
        return self._factors(*self._expanded(value))

    def up_to_sign(self, value: Term | Ratio | Poly) -> tuple[Node, int]:
        """The value without its constant, and the sign of that."""
        constant, above, below = build.factors(self._product(*self._expanded(value)))
        return build.div(build.mul(*above), build.mul(*below)), (constant > 0) - (constant < 0)

    def condition(self, formula: Term) -> Node:
        """Any formula of the kernel. Those that the language cannot say are written as calls, for a reader only."""
        match formula.op:
            case "sign":
                return self._comparison(formula.args[0], formula.value)
            case "and":
                return build.conjunction(*map(self.condition, formula.args))
            case "or":
                return build.disjunction(*map(self.condition, formula.args))
            case "not":
                return Node("not", (self.condition(formula.args[0]),))
            case "all" | "any":
                return self._loop(formula)
            case "whole" | "pays" | "definite":
                return Node("call", tuple(map(self.formula, formula.args)), formula.op)
        return self._comparison(formula, MIXED)

    def guard(self, formulas: Iterable[Term]) -> Node:
        return build.conjunction(*map(self.condition, formulas))

    def _comparison(self, term: Term, signs: Signs) -> Node:
        if signs not in RELATIONS:
            return build.conjunction() if signs else build.disjunction()
        node, way = self.up_to_sign(term)
        if way == 0:
            return build.compare(RELATIONS[signs], build.ZERO, build.ZERO)
        signs = signs if way > 0 else flipped(signs)
        terms = node.args if node.op == "add" else (node,)
        left = build.add(*(term for term in terms if not build.is_negative(term)))
        right = build.add(*(build.neg(term) for term in terms if build.is_negative(term)))
        if left.op == "number":
            left, right, signs = right, left, flipped(signs)
        return build.compare(RELATIONS[signs], left, right)

    # Rational functions

    def _expanded(self, value: Term | Ratio | Poly) -> tuple[Ring, Ratio]:
        """In a ring of its own, so that the search's ring does not fill up."""
        if isinstance(value, Ratio):
            value = self.case.ring.term(value.top) / self.case.ring.term(value.bottom)
        term = value.scaled(fmpq(1)) if isinstance(value, Poly) else value
        ring = Ring(8 * (len(_atoms(term)) // 8 + 1))

        @cache
        def ratio(part: Term) -> Ratio:
            if part.rational is not None:
                return Ratio(ring.one * part.rational, ring.one)
            if not _is_arithmetic(part):
                return Ratio(ring.variable(part), ring.one)
            first, *rest = map(ratio, part.args)
            if part.op == "power":
                return Ratio(first.top**part.value, first.bottom**part.value)
            if part.op == "inverse":
                return first if first.top.is_zero() else in_lowest_terms(first.bottom, first.top)
            return reduce(Ratio.plus if part.op == "add" else Ratio.times, rest, first)

        return ring, ratio(term)

    def _product(self, ring: Ring, ratio: Ratio) -> Node:
        constant, factors = self._factors(ring, ratio)
        above = [build.power(each.node, number(each.power)) for each in factors if each.power > 0]
        below = [build.power(each.node, number(-each.power)) for each in factors if each.power < 0]
        return build.div(build.mul(number(constant), *above), build.mul(*below))

    def _factors(self, ring: Ring, ratio: Ratio) -> tuple[Fraction, list[Factor]]:
        constant, found = ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient(), []
        for raw, way in ((ratio.top, 1), (ratio.bottom, -1)):
            for poly, power in ring.factors(raw):
                signs = self._known_signs(poly)
                scale = math.lcm(*(int(c.q) for c, _ in poly.monomials)) * self._orientation(poly, signs)
                constant /= fmpq(scale) ** (way * power)
                node = self._polynomial(poly, fmpq(scale))
                found.append(Factor(node, way * power, signs if scale > 0 else flipped(signs), poly))
        found.sort(key=self._place)
        for place, each in enumerate(found):
            if constant < 0 and each.power % 2 and _is_balanced(each):
                constant, found[place] = -constant, each._replace(node=build.neg(each.node), signs=flipped(each.signs))
        return reals.fraction(constant), found

    def _known_signs(self, poly: Poly) -> Signs:
        ring = self.case.ring
        if not all(atom in ring.slots for atom in poly.atoms):
            return ANY
        raw = sum((ring.monomial(powers) * coefficient for coefficient, powers in poly.monomials), ring.one * 0)
        try:
            signs = self.case.signs(ring.poly(raw)).signs
        except Impossible:
            return ANY
        return signs if raw.leading_coefficient() > 0 else flipped(signs)

    def _orientation(self, poly: Poly, signs: Signs) -> int:
        """A factor is turned to be positive, where its sign is known. Failing that, it is 1 − t, but n − 1."""
        if not signs >= MIXED:
            return -1 if -1 in signs else 1
        constant, powers = poly.monomials[-1]
        if not powers:
            is_size = any(atom.op == "size" or _is_action(atom) for atom in poly.atoms)
            if not is_size:
                return reals.sign(constant)
        first, _ = min((term for term in poly.monomials if term[1]), key=lambda term: self._ranks(term[1]))
        return reals.sign(first)

    def _polynomial(self, poly: Poly, scale: fmpq) -> Node:
        """Expanded, or collected by payoffs or by one atom, whichever is shortest."""

        def place(monomial: Monomial) -> tuple[float, list[Rank]]:
            coefficient, powers = monomial
            if not powers and (coefficient * scale < 0 or poly.linear):
                return math.inf, []
            return sum(power for _, power in powers), self._ranks(powers)

        monomials = sorted(poly.monomials, key=place)
        candidates = [build.add(*(self._monomial(c * scale, powers) for c, powers in monomials))]
        if not poly.linear and 3 <= len(monomials) <= MOST_COLLECTED:
            atoms = sorted(poly.atoms, key=self._rank)
            commonest = max(atoms, key=lambda atom: sum(atom in dict(powers) for _, powers in monomials))
            for chosen in (list(filter(_is_payoff, atoms)), [commonest]):
                groups: dict[Powers, fmpq_mpoly] = {}
                for coefficient, powers in monomials:
                    key = tuple(pair for pair in powers if pair[0] in chosen)
                    groups[key] = groups.get(key, 0) + poly.ring.monomial(powers) * coefficient * scale
                if 1 < len(groups) < len(monomials):
                    parts = (self._product(poly.ring, Ratio(group, poly.ring.one)) for group in groups.values())
                    candidates.append(build.add(*parts))
        return min(candidates, key=build.size)

    def _monomial(self, coefficient: fmpq, powers: Powers) -> Node:
        ordered = sorted(powers, key=lambda pair: (_is_loop(pair[0]), _is_payoff(pair[0]), self._rank(pair[0])))
        factors = (build.power(self.atom(atom), number(power)) for atom, power in ordered)
        return build.mul(number(reals.fraction(coefficient)), *factors)

    def _rank(self, atom: Term) -> Rank:
        """Parameters, then the state, then payoffs, and sums last."""
        kind = 2 if _is_loop(atom) else 0 if atom.op in ("variable", "size") else 1
        return kind, _is_payoff(atom), str(self.atom(atom))

    def _ranks(self, powers: Powers) -> list[Rank]:
        return sorted((self._rank(atom) for atom, _ in powers), reverse=True)

    def _place(self, factor: Factor) -> tuple[bool, bool, Rank, str]:
        atoms = factor.poly.atoms
        return len(factor.poly.raw) > 1, any(map(_is_payoff, atoms)), max(map(self._rank, atoms)), str(factor.node)

    # Atoms

    def _atom(self, atom: Term) -> Node:
        if atom in self.names:
            return self.names[atom]
        match atom.op:
            case "size":
                return name("n")
            case "variable":
                return name(own_name(atom))
            case "witness":
                self.taken.add(letter := fresh(ACTION_LETTERS, self.taken))
                return self.names.setdefault(atom, name(letter))
            case "algebraic":
                return Node("root", (build.polynomial(atom.value[0], "t"),), atom.value[1] + 1)
            case "sum" | "max":
                return self._loop(atom)
            case "if":
                return build.choice(self.condition(atom.args[0]), *map(self.formula, atom.args[1:]))
            case "entry":
                return build.item(self.formula(atom.args[0]), list(map(self.formula, atom.args[1].args)))
        if atom.op in FORMULAS:
            return build.choice(self.condition(atom), build.ONE, build.ZERO)
        args = list(map(self.formula, atom.args))
        match atom.op:
            case "named":
                return args[0]
            case "root":
                return build.power(args[0], number(Fraction(1, atom.value)))
            case "apply" if len(args) == 1 and own_name(atom) not in self.functions:
                return index(own_name(atom), args[0])
        return build.call(own_name(atom) if atom.op == "apply" else "max" if atom.op == "larger" else atom.op, *args)

    def _loop(self, looping: Term) -> Node:
        among = looping.args[0]
        letter = fresh(PAYOFF_LETTERS if among.op == "draws" else ACTION_LETTERS, self.taken)
        element = variable(f"payoff written {letter}" if among.op == "draws" else f"#written {letter}")
        inner = Readback(self.case, {**self.names, element: name(letter)}, self.taken, self.functions)
        body = instance(looping, element)
        if among.op == "draws":
            action = self.formula(among.args[0])
            if looping.op == "sum":
                return build.mean(letter, inner.formula(body), action)
            counted = build.choice(inner.condition(body), build.ONE, build.ZERO)
            chance = Node("mean", (counted, action), letter)
            return Node("compare", (chance, build.ONE), "==") if looping.op == "all" else _is_positive(chance)
        passes = self._left_out(name(letter), among)
        if looping.op in ("all", "any"):
            return Node(looping.op, (inner.condition(body), passes), letter)
        if looping.op == "max":
            passes = build.conjunction(passes, inner.condition(instance(looping, element, 2)))
        elif body.op == "if" and body.args[2] is ZERO:
            passes, body = build.conjunction(passes, inner.condition(body.args[0])), body.args[1]
        term = inner.formula(body)
        if looping.op == "max" and build.is_negative(term):
            return build.neg(Node("min", (build.neg(term), passes), letter))
        return Node(looping.op, (term, passes), letter)

    def _left_out(self, element: Node, among: Term) -> Node:
        """The filter of a loop that leaves some actions out."""
        labels = 0
        while labels < len(among.args) and among.args[labels].rational == labels + 1:
            labels += 1
        others = (build.compare("!=", element, self.formula(action)) for action in among.args[labels:])
        return build.conjunction(build.compare(">", element, number(labels)) if labels else TRUE, *others)


def own_name(term: Term) -> str:
    """Of a variable or a function, without the mark of its kind."""
    return str(term.value).removeprefix("payoff ").removeprefix("chance ").lstrip("'#").replace(" ", "_")


def _detached(case: Case) -> Case:
    """A copy of the case and of those around it, since asking for a sign records the answer."""
    twin = case.copy()
    twin.outer = case.outer and _detached(case.outer)
    return twin


def _is_positive(node: Node) -> Node:
    return Node("compare", (node, build.ZERO), ">")


def _is_arithmetic(term: Term) -> bool:
    return term.op in ("add", "mul", "power", "inverse")


def _atoms(term: Term) -> list[Term]:
    found, seen = [term], {term}
    for part in found:
        if _is_arithmetic(part):
            found += [arg for arg in dict.fromkeys(part.args) if arg not in seen]
            seen.update(part.args)
    return [part for part in found if not _is_arithmetic(part) and part.rational is None]


def _is_balanced(factor: Factor) -> bool:
    """Whether a factor reads as well either way round."""
    monomials = factor.poly.monomials
    return len({c > 0 for c, _ in monomials}) == 2 and factor.signs >= MIXED and all(powers for _, powers in monomials)


def _is_action(atom: Term) -> bool:
    return atom.op == "witness" or (atom.op == "variable" and atom.value.startswith("#"))


def _is_loop(atom: Term) -> bool:
    return atom.op in ("sum", "max") and atom.args[0].op == "actions"


def _is_payoff(term: Term) -> bool:
    if term.op == "variable":
        return bool(term.value.startswith("payoff"))
    return term.op == "draws" or (term.op, term.value) == ("apply", "pi") or any(map(_is_payoff, term.args))
