"""Tells whether two formulas differ only in the ways that SymPy rearranges what it is given.

Terms and factors may come in any order, signs and numbers may move in and out of brackets, `a > b` is `b < a`, and
loop variables may have any names. Nothing cancels, so formulas with the same normal form have the same poles.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from hashlib import blake2b

from symlearn.language.syntax import BINDERS, Node, number

Factors = frozenset[tuple[tuple[str, bool], int]]  # (factor, whether it is below the bar) and its power
Terms = dict[Factors, Fraction]
CONSTANT: Factors = frozenset()
MIRRORED = {">": "<", ">=": "<="}
FOLDED_BITS = 10_000


def normal_form(node: Node, bound: Mapping[str, int] | None = None) -> str:
    """A fingerprint: equal for formulas that are rearrangements of each other."""
    return _fingerprint(_terms(node, bound or {}))


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=20).hexdigest()


def _fingerprint(terms: Terms) -> str:
    return _digest(*sorted((sorted(f), hex(c.numerator), hex(c.denominator)) for f, c in terms.items() if c or f))


def _single(factor: str, below: bool = False) -> Terms:
    return {frozenset({((factor, below), 1)}): Fraction(1)}


def _terms(node: Node, bound: Mapping[str, int]) -> Terms:
    if node.op == "number":
        return {CONSTANT: node.value}
    if node.op == "call" and node.value == "sqrt" and len(node.args) == 1:
        return _terms(Node("pow", (*node.args, number(Fraction(1, 2)))), bound)
    if node.op not in ("add", "neg", "mul", "div", "pow"):
        return _single(_opaque(node, bound))
    parts = [_terms(arg, bound) for arg in node.args]
    if node.op == "add":
        return _sum(parts)
    if node.op == "pow":
        return _power(*parts)
    if node.op == "div":
        parts[1] = _reciprocal(parts[1])
    return _product([*parts, {CONSTANT: Fraction(-1 if node.op == "neg" else 1)}])


def _sum(parts: list[Terms]) -> Terms:
    total: Terms = {}
    for part in parts:
        for factors, constant in part.items():
            total[factors] = total.get(factors, 0) + constant
    return {factors: constant for factors, constant in total.items() if constant or factors} or {CONSTANT: Fraction(0)}


def _as_term(terms: Terms) -> tuple[Factors, Fraction]:
    """A sum becomes one factor, scaled so that its first term has coefficient 1."""
    if len(terms) > 1:
        scale = next((terms[factors] for factors in sorted(terms, key=sorted) if terms[factors]), Fraction(1))
        return next(iter(_single(_fingerprint({f: c / scale for f, c in terms.items()})))), scale
    return next(iter(terms.items()))


def _product(parts: list[Terms]) -> Terms:
    constant, powers = Fraction(1), Counter[tuple[str, bool]]()
    variable = [part for part in parts if set(part) != {CONSTANT}]
    for part in parts:
        if len(variable) > 1 or set(part) == {CONSTANT}:
            factors, scale = _as_term(part)
            constant *= scale
            powers.update(dict(factors))
    if len(variable) == 1:
        return {factors: constant * scale for factors, scale in variable[0].items()}
    return {frozenset(powers.items()): constant}


def _reciprocal(terms: Terms) -> Terms:
    factors, constant = _as_term(terms)
    if not constant or any(below for (_, below), _ in factors):
        return _single(_fingerprint(terms), below=True)
    return {frozenset(((factor, True), power) for (factor, _), power in factors): 1 / constant}


def _power(base: Terms, exponent: Terms) -> Terms:
    times = exponent.get(CONSTANT, Fraction(0))
    if len(exponent) == 1 and times and times.denominator == 1:
        factors, constant = _as_term(_reciprocal(base) if times < 0 else base)
        if max(map(abs, constant.as_integer_ratio())).bit_length() * abs(times) <= FOLDED_BITS:
            whole = abs(times.numerator)
            return base if times == 1 else {frozenset((f, power * whole) for f, power in factors): constant**whole}
    return _single(_digest("pow", _fingerprint(base), _fingerprint(exponent)))


def _opaque(node: Node, bound: Mapping[str, int]) -> str:
    if node.op == "name" or (node.op == "call" and not node.args):  # d is d()
        return _digest("name", bound.get(node.value, node.value))
    value = node.value
    scopes = [bound] * len(node.args)
    if node.op in BINDERS:
        value, inner = None, {**bound, node.value: 1 + max(bound.values(), default=0)}
        scopes = [inner, bound if node.op == "mean" else inner]
    parts = [normal_form(arg, scope) for arg, scope in zip(node.args, scopes, strict=True)]
    if node.op == "compare" and value in MIRRORED:
        value, parts = MIRRORED[value], parts[::-1]
    unordered = (node.op, value) in (("compare", "=="), ("compare", "!="), ("call", "max"), ("call", "min"))
    return _digest(node.op, value, sorted(parts) if unordered else parts)


def conjuncts(conditions: tuple[Node, ...]) -> frozenset[str]:
    """Assumptions in any order and grouping: a point where one is false or undefined is out of scope either way."""
    return frozenset().union(*(conjuncts(c.args) if c.op == "and" else {normal_form(c)} for c in conditions))
