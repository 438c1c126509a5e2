"""Tells whether two formulas differ only in the ways that SymPy rearranges what it is given.

Terms and factors may come in any order, signs and numbers may move in and out of brackets, `a > b` is `b < a`, and
loop variables may have any names. Nothing cancels, so formulas with the same normal form have the same poles.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from hashlib import blake2b
from typing import NamedTuple

from symlearn.language.syntax import BINDERS, Node, number


class Factor(NamedTuple):
    """Above and below the bar a factor counts as two different ones, so that x / x does not cancel."""

    fingerprint: str
    below: bool


Monomial = frozenset[tuple[Factor, int]]  # each factor with its power
Terms = dict[Monomial, Fraction]  # each monomial with its coefficient
Depths = Mapping[str, int]  # a bound variable is known by how deep it is bound, and not by its name
CONSTANT: Monomial = frozenset()
MIRRORED = {">": "<", ">=": "<="}
SYMMETRIC = (("compare", "=="), ("compare", "!="), ("call", "max"), ("call", "min"))
FOLDED_BITS = 10_000  # a power whose coefficient would be longer is not multiplied out


def normal_form(node: Node, bound: Depths | None = None) -> str:
    """A fingerprint that is equal for formulas that are rearrangements of each other."""
    return _fingerprint(_terms(node, bound or {}))


def conjuncts(conditions: tuple[Node, ...]) -> frozenset[str]:
    """The normal forms of assumptions, whatever their order and grouping.

    Order does not matter, since a point where one is false or undefined is out of scope either way.
    """
    forms: set[str] = set()
    for condition in conditions:
        if condition.op == "and":
            forms |= conjuncts(condition.args)
        else:
            forms.add(normal_form(condition))
    return frozenset(forms)


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=20).hexdigest()


def _fingerprint(terms: Terms) -> str:
    """A digest of the terms in any order. It uses `hex`, since Python refuses to write a long number in decimals."""
    spelt_out = [
        (sorted(monomial), hex(coefficient.numerator), hex(coefficient.denominator))
        for monomial, coefficient in _without_constant_zero(terms).items()
    ]
    return _digest(*sorted(spelt_out))


def _without_constant_zero(terms: Terms) -> Terms:
    """Any other term stays even if its coefficient is 0, since it may have a pole."""
    return {monomial: coefficient for monomial, coefficient in terms.items() if coefficient or monomial != CONSTANT}


def _monomial(fingerprint: str, below: bool = False) -> Monomial:
    return frozenset({(Factor(fingerprint, below), 1)})


def _single(fingerprint: str, below: bool = False) -> Terms:
    return {_monomial(fingerprint, below): Fraction(1)}


def _terms(node: Node, bound: Depths) -> Terms:
    if node.op == "number":
        return {CONSTANT: node.value}
    if node.op == "call" and node.value == "sqrt" and len(node.args) == 1:
        return _terms(Node("pow", (*node.args, number(Fraction(1, 2)))), bound)
    if node.op not in ("add", "neg", "mul", "div", "pow"):
        return _single(_opaque(node, bound))
    parts = [_terms(arg, bound) for arg in node.args]
    match node.op:
        case "add":
            return _sum(parts)
        case "pow":
            return _power(*parts)
        case "div":
            return _product([parts[0], _reciprocal(parts[1])])
        case "neg":
            return _product([parts[0], {CONSTANT: Fraction(-1)}])
    return _product(parts)


def _sum(parts: list[Terms]) -> Terms:
    total: Terms = {}
    for part in parts:
        for monomial, coefficient in part.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return _without_constant_zero(total) or {CONSTANT: Fraction(0)}


def _as_term(terms: Terms) -> tuple[Monomial, Fraction]:
    """The terms as one. A sum becomes a single factor, scaled so that its first term has coefficient 1."""
    if len(terms) == 1:
        return next(iter(terms.items()))
    coefficients = [terms[monomial] for monomial in sorted(terms, key=sorted)]
    scale = next(filter(None, coefficients), Fraction(1))
    scaled = {monomial: coefficient / scale for monomial, coefficient in terms.items()}
    return _monomial(_fingerprint(scaled)), scale


def _product(parts: list[Terms]) -> Terms:
    """Numbers are multiplied into a sum, but two sums are not multiplied out."""
    constant = Fraction(1)
    variable = []
    for part in parts:
        if set(part) == {CONSTANT}:
            constant *= part[CONSTANT]
        else:
            variable.append(part)
    if len(variable) == 1:
        return {monomial: constant * coefficient for monomial, coefficient in variable[0].items()}
    powers: Counter[Factor] = Counter()
    for monomial, coefficient in map(_as_term, variable):
        constant *= coefficient
        powers.update(dict(monomial))
    return {frozenset(powers.items()): constant}


def _reciprocal(terms: Terms) -> Terms:
    monomial, coefficient = _as_term(terms)
    if not coefficient or any(factor.below for factor, _ in monomial):  # 1 / (1 / x) must keep its pole
        return _single(_fingerprint(terms), below=True)
    moved_below = frozenset((factor._replace(below=True), power) for factor, power in monomial)
    return {moved_below: 1 / coefficient}


def _power(base: Terms, exponent: Terms) -> Terms:
    """A whole power other than 0 is a repeated product. Any other is a factor of its own."""
    times = exponent.get(CONSTANT, Fraction(0))
    if len(exponent) == 1 and times and times.denominator == 1:
        monomial, coefficient = _as_term(_reciprocal(base) if times < 0 else base)
        repeats = abs(times.numerator)
        bits = max(abs(coefficient.numerator), coefficient.denominator).bit_length()
        if bits * repeats <= FOLDED_BITS:
            if times == 1:
                return base
            return {frozenset((factor, power * repeats) for factor, power in monomial): coefficient**repeats}
    return _single(_digest("pow", _fingerprint(base), _fingerprint(exponent)))


def _opaque(node: Node, bound: Depths) -> str:
    """The fingerprint of a formula that is not arithmetic, made from the normal forms of its parts."""
    if node.op == "name" or (node.op == "call" and not node.args):  # d is d()
        return _digest("name", bound.get(node.value, node.value))
    if node.op in BINDERS:
        inner = {**bound, node.value: 1 + max(bound.values(), default=0)}
        body, last = node.args
        return _digest(node.op, normal_form(body, inner), normal_form(last, bound if node.op == "mean" else inner))
    parts = [normal_form(arg, bound) for arg in node.args]
    if node.op == "compare" and node.value in MIRRORED:
        return _digest(node.op, MIRRORED[node.value], parts[::-1])
    return _digest(node.op, node.value, sorted(parts) if (node.op, node.value) in SYMMETRIC else parts)
