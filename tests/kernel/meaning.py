"""What a term means, written from the docstring of `kernel/terms.py`. It shares no code with the kernel or the core."""

import itertools
import math
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache
from random import Random

import sympy

DIGITS, NOISE, LARGE = 120, Decimal("1e-70"), Decimal("1e18")
VALUES = tuple(map(Fraction, ("0", "1", "1", "2", "2", "3", "-1", "-2", "1/2", "-1/3", "5/2")))


class Imprecise(Exception):
    """A number is so large or so small that rounding could pass for a true difference."""


def tidy(value):
    """What is within rounding of a whole number is that number."""
    value = Decimal(value.numerator) / value.denominator if isinstance(value, Fraction) else Decimal(value)
    if abs(value - round(value)) < NOISE:
        value = Decimal(round(value))
    if value and not 1 / LARGE < abs(value) < LARGE:
        raise Imprecise
    return value


def sign(value):
    return (value > 0) - (value < 0)


@cache
def real_root(coefficients, rank):
    roots = sympy.Poly(coefficients[::-1], sympy.Symbol("t")).sqf_part().real_roots()
    return Decimal(str(roots[rank].evalf(DIGITS))) if 0 <= rank < len(roots) else 0


def determinant(rows):
    if not rows:
        return 1
    minors = ([row[:k] + row[k + 1 :] for row in rows[1:]] for k in range(len(rows)))
    return sum((-1) ** k * rows[0][k] * determinant(minor) for k, minor in enumerate(minors))


class Point:
    """`given` holds numbers and functions by name. All else is drawn from few values, so that ties are common."""

    def __init__(self, size, seed=0, given=None, bandit=None):
        self.size, self.seed, self.given, self.bandit = size, seed, given or {}, bandit
        self.known = {}

    def value(self, term):
        with localcontext(prec=DIGITS):
            return self._at(term, ())

    def holds(self, *formulas):
        return all(map(self.value, formulas))

    def _random(self, name, *numbers):
        return Random(f"{self.seed} {name} {[round(number * 10**40) for number in numbers]}")

    def _weights(self, among, bound):
        """The members of a set in ascending order, each with its weight in a sum."""
        arguments = [self._at(arg, bound) for arg in among.args]
        if among.op == "actions":
            return {Decimal(k): 1 for k in range(1, self.size + 1) if k not in arguments}
        return self._draws(*arguments)

    def _draws(self, action):
        if self.bandit and action in range(1, self.size + 1):
            return {tidy(x): tidy(chance) for x, chance in sorted(self.bandit[int(action) - 1].items())}
        random = self._random("draws", action)
        odds = {x: random.randint(1, 3) for x in sorted(random.sample(VALUES, random.randint(1, 3)))}
        return {tidy(x): tidy(Fraction(odd, sum(odds.values()))) for x, odd in odds.items()}

    def _at(self, term, bound):
        if (term, bound) not in self.known:
            self.known[term, bound] = tidy(self._work_out(term, bound))
        return self.known[term, bound]

    def _work_out(self, term, bound):
        match term.op:
            case "actions" | "draws" | "list":
                return 0
            case "bound":
                return bound[term.value]
            case "sum" | "max" | "all" | "any":
                return self._loop(term, bound)
            case "witness":
                among, formula = term.args[0].args
                members = list(self._weights(among, bound))
                return min([k for k in members if self._at(formula, (k, *bound))] or members, default=0)
            case "entry":
                items = dict(enumerate(term.args[1].args, 1))
                place = self._at(term.args[0], bound)
                return self._at(items[place], bound) if place in items else 0
            case "definite":
                return self._definite(term, bound)
            case "if":
                return self._at(term.args[1 if self._at(term.args[0], bound) else 2], bound)
            case "and" | "or":
                return (all if term.op == "and" else any)(self._at(arg, bound) for arg in term.args)
        return self._operation(term.op, term.value, [self._at(arg, bound) for arg in term.args])

    def _loop(self, term, bound):
        weights = self._weights(term.args[0], bound)
        members = [k for k in weights if term.op != "max" or self._at(term.args[2], (k, *bound))]
        values = {k: self._at(term.args[1], (k, *bound)) for k in members}
        if term.op == "sum":
            return sum(weights[k] * values[k] for k in members)
        if term.op == "max":
            return max(values.values(), default=0)
        return (all if term.op == "all" else any)(values.values())

    def _definite(self, term, bound):
        """By the principal minors of the form, with the last entry of its vector at 0."""
        matrix = [[0] * self.size for _ in range(self.size)]
        for a, b in itertools.combinations(range(self.size), 2):
            weight = self._at(term.args[0].args[1].args[1], (Decimal(b + 1), Decimal(a + 1), *bound))
            for row, column in itertools.product((a, b), repeat=2):
                matrix[row][column] += weight if row == column else -weight
        subsets = [part for k in range(1, self.size) for part in itertools.combinations(range(self.size - 1), k)]
        least = min(tidy(determinant([[matrix[a][b] for b in part] for a in part])) for part in subsets)
        return least > 0 if term.value else least >= 0

    def _operation(self, op, detail, values):
        match op, values:
            case "number", []:
                return Fraction(*detail)
            case "algebraic", []:
                return real_root(*detail)
            case "size", []:
                return self.size
            case "variable" | "apply", _ if detail not in self.given:
                return self._random(f"{op} {detail}", *values).choice(VALUES)
            case "variable", []:
                return self.given[detail]
            case "apply", _:
                return self.given[detail](*values)
            case "add", _:
                return sum(values)
            case "mul", _:
                return math.prod(values)
            case "power", [t]:
                return t**detail if detail else 1
            case "inverse", [t]:
                return 1 / t if t else 0
            case "larger", [t, u]:
                return max(t, u)
            case "exp", [t]:
                if abs(t) > 40:
                    raise Imprecise
                return t.exp()
            case "log", [t]:
                return t.ln() if t > 0 else 0
            case "root", [t]:
                return (t.ln() / detail).exp() if t > 0 else 0
            case "named", [t]:
                return t
            case "sign", [t]:
                return sign(t) in detail
            case "whole", [t]:
                return t == round(t)
            case "pays", [action, payoff]:
                return any(abs(payoff - x) < NOISE for x in self._draws(action))
            case "not", [t]:
                return not t
        raise AssertionError(f"{op} has no meaning")
