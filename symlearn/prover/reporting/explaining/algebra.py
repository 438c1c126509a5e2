"""Formulas as rational functions of their atoms, which are the parts that are not arithmetic.

There are two depths. At the first, a sum over the actions or a maximum is an atom as it stands, so that its sign can be
read. A *deep* value takes them apart, by these laws, so that more things cancel:

    Σₖ (a vₖ + wₖ) = a Σₖ vₖ + Σₖ wₖ        Σ_{k ≠ i} vₖ = Σₖ vₖ − vᵢ        Σₖ σₖ = 1        [−t]₊ = [t]₊ − t
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cache, reduce

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.language import build
from symlearn.language.loops import loop_depth
from symlearn.language.syntax import BINDERS, CONDITIONS, TRUE, Node, index, name, number
from symlearn.prover.reporting.explaining.conditions import mirrored
from symlearn.prover.reporting.explaining.letters import at, reads, replaced
from symlearn.records.steps import DEVIATIONS, Law
from symlearn.search.budget import Stuck

MOST_ATOMS, MOST_TERMS, HIGHEST_POWER = 64, 400, 12
Powers = tuple[tuple[int, int], ...]  # a monomial: the place of each of its atoms, with its power


def monomials(poly: fmpq_mpoly) -> dict[Powers, fmpq]:
    return {tuple((at, int(power)) for at, power in enumerate(each) if power): c for each, c in poly.terms()}


def places(poly: fmpq_mpoly) -> list[int]:
    """Of the atoms in a polynomial."""
    return [place for place, degree in enumerate(poly.degrees()) if degree > 0]


def rational(value: fmpq) -> Node:
    return number(Fraction(int(value.p), int(value.q)))


def conjuncts(condition: Node) -> tuple[Node, ...]:
    return () if condition == TRUE else condition.args if condition.op == "and" else (condition,)


def indicator(condition: Node) -> Node:
    return Node("if", (condition, build.ONE, build.ZERO))


def left_out(loop: Node) -> tuple[list[Node], list[Node]]:
    """The actions that a loop's filter leaves out by name, and the rest of the filter."""
    actions, others = [], []
    for test in conjuncts(loop.args[1]):
        sides = [side for side in test.args if side != name(loop.value)] if test.op == "compare" else []
        if len(sides) == 1 and test.value == "!=" and not reads(sides[0], loop.value):
            actions.append(sides[0])
        elif len(sides) == 1 and test.value == ">" and test.args[1].op == "number":
            actions += map(number, range(1, int(test.args[1].value) + 1))
        else:
            others.append(test)
    return list(dict.fromkeys(actions)), others


def key_of_sign(value: Ratio, relation: str) -> Hashable:
    """The `Algebra.key` of a comparison of the value with 0. It is the same for 2 x > 0 and for −x < 0."""
    top, bottom = value
    lead = 1 if top.is_zero() else top.leading_coefficient()
    return relation if lead > 0 else mirrored(relation), str(top / lead), str(bottom)


def without_factor(product: Node, place: int) -> Node:
    """The product without one of the factors above its bar."""
    constant, above, below = build.factors(product)
    return build.div(build.mul(number(constant), *above[:place], *above[place + 1 :]), build.mul(*below))


def _with_quotients_apart(body: Node, letter: str) -> list[Node]:
    """Terms that add up to the body. A bracket is opened if it holds a division by something that reads the letter."""
    for place, factor in enumerate(build.factors(body).above):
        if factor.op == "add" and any(part.op == "div" and reads(part.args[1], letter) for part in factor.walk()):
            rest = without_factor(body, place)
            return [each for term in factor.args for each in _with_quotients_apart(build.mul(rest, term), letter)]
    return [body]


def _is_extreme_of_two(call: Node) -> bool:
    return call.value in ("max", "min") and len(call.args) == 2


class Algebra:
    """`distributions` are the vectors that sum to 1, and `size` is n. Only `opens_extremes` turns a [t]₊ round."""

    def __init__(self, distributions: set[str], size: Node, opens_extremes: bool = True) -> None:
        self.distributions, self.size, self.opens_extremes = distributions, size, opens_extremes
        self.ring = fmpq_mpoly_ctx.get(("v", MOST_ATOMS), "lex")
        self.one = self.ring.constant(1)
        self.atoms: list[Node] = []
        self.places: dict[Hashable, int] = {}
        self.known: dict[tuple[Node, bool], Ratio] = {}
        self.key = cache(self._key)
        self.written: dict[str, list[Node]] = {}  # the forms of each polynomial that `writing` has laid out

    def value(self, node: Node, deep: bool = False) -> Ratio:
        if (node, deep) not in self.known:
            found = self._value(node, deep)
            if len(found.top) + len(found.bottom) > MOST_TERMS:
                raise Stuck("a formula is too long to check by hand")
            self.known[node, deep] = found
        return self.known[node, deep]

    def are_equal(self, left: Node, right: Node, deep: bool = False) -> bool:
        return bool(self.gap(left, right, deep).top.is_zero())

    def gap(self, left: Node, right: Node, deep: bool = False) -> Ratio:
        top, bottom = self.value(right, deep)
        return self.value(left, deep).plus(Ratio(-top, bottom))

    def atoms_of(self, *polys: fmpq_mpoly) -> list[Node]:
        return [self.atoms[place] for place in sorted({place for poly in polys for place in places(poly)})]

    def monomial(self, powers: Powers) -> fmpq_mpoly:
        return reduce(fmpq_mpoly.__mul__, (self.ring.gen(place) ** power for place, power in powers), self.one)

    def _key(self, node: Node, deep: bool = False) -> Hashable:
        """The same for two formulas or conditions that differ only by algebra."""
        if node.op == "compare":
            return key_of_sign(self.gap(node.args[0], node.args[1], deep), node.value)
        if node.op in CONDITIONS:
            return self._atoms_key(node, deep)
        return tuple(map(str, self.value(node, deep)))

    def _value(self, node: Node, deep: bool) -> Ratio:
        match node.op:
            case "number":
                return Ratio(self.one * fmpq(node.value.numerator, node.value.denominator), self.one)
            case "add" | "mul":
                parts = (self.value(arg, deep) for arg in node.args)
                return reduce(Ratio.plus if node.op == "add" else Ratio.times, parts)
            case "neg":
                top, bottom = self.value(node.args[0], deep)
                return Ratio(-top, bottom)
            case "div":
                return self.value(node.args[0], deep).times(self._power(node.args[1], -1, deep))
            case "pow" if (times := node.args[1]).op == "number" and times.value.denominator == 1:
                return self._power(node.args[0], int(times.value), deep)
            case "if" if deep and node.args[1:] != (build.ONE, build.ZERO):
                test, then, otherwise = node.args
                return self.value(build.add(otherwise, build.mul(indicator(test), build.sub(then, otherwise))), deep)
            case "index" if deep and node.value in self.distributions and self._is_the_last(node.args[0]):
                others = (index(node.value, number(label)) for label in range(1, int(self.size.value)))
                return self.value(build.sub(build.ONE, build.add(*others)))
            case "sum" | "mean" if deep:
                return self._taken_apart(node)
            case "call" if deep and _is_extreme_of_two(node) and self.are_equal(node.args[0], node.args[1], deep):
                return self.value(node.args[0], deep)
            case "call" if deep and self.opens_extremes and (rewritten := self._by_positive_parts(node)):
                return self.value(rewritten, deep)
        return self._atom(indicator(node) if node.op in CONDITIONS else node, deep)

    def _is_the_last(self, action: Node) -> bool:
        """Of a fixed number of actions. Its probability is what the others leave."""
        return action.op == "number" and action == self.size

    def _power(self, base: Node, times: int, deep: bool) -> Ratio:
        top, bottom = self.value(base, deep)
        if abs(times) > HIGHEST_POWER or (times < 0 and top.is_zero()):
            raise Stuck("a power is too high, or undefined")
        return Ratio(top**times, bottom**times) if times >= 0 else in_lowest_terms(bottom**-times, top**-times)

    def _atom(self, node: Node, deep: bool) -> Ratio:
        key = self._atoms_key(node, deep)
        if key not in self.places:
            if len(self.atoms) == MOST_ATOMS:
                raise Stuck("there are too many atoms")
            self.places[key] = len(self.atoms)
            self.atoms.append(node)
        return Ratio(self.ring.gen(self.places[key]), self.one)

    def _atoms_key(self, node: Node, deep: bool) -> Hashable:
        if node.op in BINDERS:
            element = name(f"#{loop_depth(node)}")
            return node.op, *(self.key(at(node, element, place), deep) for place in (0, 1))
        if node.op == "root":
            return node
        keys = [self.key(arg, deep) for arg in node.args]
        is_symmetric = node.op in ("and", "or") or (node.op == "call" and node.value in ("max", "min"))
        return node.op, node.value, frozenset(keys) if is_symmetric else tuple(keys)

    def _by_positive_parts(self, call: Node) -> Node | None:
        """A max, min or abs in terms of [t]₊, with t the right way round. None if it is so already.

        max(a, b) is b + [a − b]₊, and also a + [b − a]₊. The one is chosen whose t has a positive leading coefficient,
        so that [x − y]₊ and [y − x]₊ come to have the same atom.
        """
        match call.value, call.args:
            case "abs", (t,):
                return build.call("max", t, build.neg(t))
            case "min", (first, second):
                return build.sub(build.add(first, second), build.call("max", first, second))
            case "max", (first, second):
                top, _ = self.gap(first, second, deep=True)
                if top.leading_coefficient() < 0:
                    first, second = second, first
                elif second == build.ZERO:
                    return None
                return build.add(second, build.call("max", build.sub(first, second), build.ZERO))
        return None

    def _taken_apart(self, loop: Node) -> Ratio:
        """A sum or an expectation, as a combination of those of monomials.

        Σ_{k ≠ i} (a σₖ + σₖ²) becomes a (1 − σᵢ) + (Σₖ σₖ² − σᵢ²): each monomial is summed over all actions, less its
        terms at those that are left out by name. Any other filter goes into the body, as an indicator.
        """
        element = name(f"#{loop_depth(loop)}")
        absent, tests = left_out(loop) if loop.op == "sum" else ([], [])
        whole = loop.with_args([build.mul(*map(indicator, tests), loop.args[0]), loop.args[1]])
        parts: list[Ratio] = []
        bodies = self._over_each_divisor(at(whole, element), element.value)
        for coefficient, term in (each for body in bodies for each in self._by_terms(body, element.value)):
            missing = [self.value(build.neg(replaced(term, {element: action})), deep=True) for action in absent]
            parts += map(coefficient.times, [self._total(loop, element, term), *missing])
        return reduce(Ratio.plus, parts, Ratio(self.one * 0, self.one))

    def _over_each_divisor(self, body: Node, letter: str) -> list[Ratio]:
        """Values that add up to the body. Over a common divisor, Σₖ σₖ (1 − a / vₖ) would no longer show its Σₖ σₖ."""
        by_divisor: dict[frozenset[str], Ratio] = {}
        for term in _with_quotients_apart(body, letter):
            value = self.value(term, deep=True)
            factors = (factor for factor, _ in value.bottom.factor()[1])
            key = frozenset(str(each) for each in factors if any(reads(atom, letter) for atom in self.atoms_of(each)))
            by_divisor[key] = by_divisor[key].plus(value) if key in by_divisor else value
        return list(by_divisor.values())

    def _by_terms(self, body: Ratio, letter: str) -> Iterator[tuple[Ratio, Node]]:
        """Each monomial of the body, as a coefficient that does not read the letter, and the rest."""
        inner = {place for poly in body for place in places(poly) if reads(self.atoms[place], letter)}
        _, factors = body.bottom.factor()
        divisor = reduce(fmpq_mpoly.__mul__, (f**m for f, m in factors if inner & {*places(f)}), self.one)
        divisor /= divisor.leading_coefficient()
        for powers, scale in monomials(body.top).items():
            inside = self.monomial(tuple(each for each in powers if each[0] in inner))
            coefficient = in_lowest_terms(self.monomial(powers) * scale / inside, body.bottom / divisor)
            yield coefficient, build.div(self.multiplied_out(inside), self.multiplied_out(divisor))

    def _total(self, loop: Node, element: Node, term: Node) -> Ratio:
        """The expectation of one monomial in the element, or its sum over all actions. If no law gives it, an atom.

        E(1) = 1 and Eᵢ(x) = πᵢ. Σₖ 1 = n, Σₖ σₖ = 1, and the deviations sum to 0.
        """
        # The atom may come back inside another loop, so it takes the letter of its own height, which that one lacks.
        own = name(f"#{loop_depth(term) + 1}")
        body = replaced(term, {element: own})
        if loop.op == "mean":
            action = loop.args[1]
            known = {build.ONE: build.ONE, own: index("pi", action)}
            whole = Node("mean", (body, action), own.value)
        else:
            known = {build.ONE: self.size, index(DEVIATIONS, own): build.ZERO}
            known |= {index(word, own): build.ONE for word in self.distributions}
            whole = Node("sum", (body, TRUE), own.value)
        return self.value(known[body]) if body in known else self._atom(whole, deep=True)

    def multiplied_out(self, poly: fmpq_mpoly) -> Node:
        """The polynomial as a sum of monomials: the positive ones first, and of those the lowest degrees."""
        terms = sorted(monomials(poly).items(), key=lambda term: (term[1] < 0, sum(power for _, power in term[0])))
        return build.add(*(build.mul(rational(scale), *self._factors(powers)) for powers, scale in terms))

    def _factors(self, powers: Powers) -> list[Node]:
        return sorted(
            (build.power(self.atoms[place], number(power)) for place, power in powers), key=order_in_a_product
        )


def laws_between(algebra: Algebra, before: Node, after: Node) -> list[Law]:
    """What a reader needs, besides arithmetic, to see that two formulas are equal."""
    if algebra.are_equal(before, after):
        return []
    parts = [*before.walk(), *after.walk()]
    laws = []
    has_totals = algebra.size.op == "number" or any(part.op == "sum" for part in parts)
    if has_totals and not Algebra(set(), algebra.size).are_equal(before, after, deep=True):
        laws.append(Law.TOTAL)
    extremes = {part for part in parts if part.op == "call" and part.value == "max" and build.ZERO in part.args}
    if len(extremes) > len(extremes.intersection(after.walk())):
        without = Algebra(algebra.distributions, algebra.size, opens_extremes=False)
        if not without.are_equal(before, after, deep=True):  # a maximum may only have changed its loop's letter
            laws.append(Law.POSITIVE_PARTS)
        elif any(_vanishes_where_left_out(algebra, part, extremes) for part in parts if part.op == "sum"):
            laws.append(Law.ZERO_PART)
    return laws


def _vanishes_where_left_out(algebra: Algebra, loop: Node, extremes: set[Node]) -> bool:
    """Whether one of these maxima is 0 at an action that the sum leaves out, as [uₖ − uⱼ]₊ is at k = j."""
    inside = extremes.intersection(loop.args[0].walk())
    missing = (replaced(each, {name(loop.value): action}) for each in inside for action in left_out(loop)[0])
    return any(algebra.are_equal(each, build.ZERO, deep=True) for each in missing)


def order_in_a_product(factor: Node) -> tuple[bool, bool, bool, bool, str]:
    """Parameters, then probabilities, payoffs, brackets, and last a Σ, which reaches to the end: a σᵢ x (1 − σᵢ)."""
    base = factor.args[0] if factor.op == "pow" else factor
    is_payoff = any(part.op in ("name", "index") and part.value in (*"xyzu", "pi") for part in base.walk())
    return base.op in BINDERS, base.op in ("add", "call", "if"), is_payoff, base.op != "name", str(base)
