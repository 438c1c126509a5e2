"""Multiplies a formula out, into a polynomial in atoms.

Sums and expectations are linear, so each is taken apart until it holds one monomial, all of whose factors read its
variable. The shares sum to 1. A choice, a max and the like stay whole, so no case is ever opened.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from symlearn.derivation.opaque_parts import compares_two_names
from symlearn.derivation.polish import polynomials
from symlearn.derivation.polish.atoms import Atoms
from symlearn.derivation.polish.length import average, is_average
from symlearn.derivation.polish.letters import renamed
from symlearn.derivation.polish.polynomials import ONE, ZERO, Monomial, Polynomial, TooLong, constant, term
from symlearn.derivation.polish.softmax import Softmax
from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, index, name

HIGHEST_POWER = 8  # that is multiplied out


class Folding(Enum):
    """How a softmax σₖ = exp(β qₖ) / Z is used."""

    EXPONENTIALS = auto()  # exp(β qₖ + t) is σₖ Z exp(t), and log σₖ is β qₖ − log Z
    LOGARITHMS = auto()  # qₖ is (log σₖ + log Z) / β, so that the state may drop out altogether


@dataclass(frozen=True)
class Basis:
    """The atoms in which a formula is multiplied out."""

    centred: bool = False  # πₖ is (πₖ − π̄) + π̄, and the first term is an atom whose average is 0
    whole_sums: bool = False  # a sum that treats action i apart is one that does not, with its term at i put right
    whole_brackets: bool = False  # a bracket of the author's that is curved in the payoff is an atom
    indicators: bool = False  # "a if i == j else b" is b + (a − b) × (1 if i == j else 0)
    softmax: Softmax | None = None
    folding: Folding = Folding.EXPONENTIALS


@dataclass
class Expander:
    """`write` gives a short formula for the argument of a function. `seen` is told of each sum that is met."""

    atoms: Atoms
    basis: Basis
    write: Callable[[Polynomial], Node]
    seen: Callable[[Polynomial, Node], None]

    def __call__(self, node: Node) -> Polynomial:
        match node.op, node.args:
            case "number", _:
                return constant(node.value)
            case "add", terms:
                found = polynomials.total(map(self, terms))
                self.seen(found, node)
                return found
            case "neg", (value,):
                return -self(value)
            case "mul", factors:
                return math.prod(map(self, factors), start=ONE)
            case "div", (top, bottom):
                return self(top) * self._inverse(self(bottom))
            case "pow", (base, exponent) if exponent.op == "number" and exponent.value in range(HIGHEST_POWER + 1):
                return self(base) ** int(exponent.value)
            case "sum", _:
                return self.atoms(node) if is_average(node) else self._sum(self.atoms.opened(node))
            case "mean", _:
                return self._mean(self.atoms.opened(node))
            case "index", (action,):
                return self._entry(node, action)
            case "call", (argument,) if node.value == "exp":
                return self._exponential(argument)
            case "call", (argument,) if node.value == "log" and self.basis.softmax:
                return self._logarithm(argument, self.basis.softmax)
            case "if", (test, then, otherwise) if self.basis.indicators and compares_two_names(test):
                indicator = self.atoms(build.choice(test, build.ONE, build.ZERO))
                return self(otherwise) + indicator * (self(then) - self(otherwise))
        return self.atoms(node)

    def _inverse(self, divisor: Polynomial) -> Polynomial:
        """Each factor of a divisor is an atom."""
        if not divisor:
            raise TooLong
        found, factors = divisor.factors()
        for factor, power in factors:
            if self.atoms.is_backwards(factor):
                factor, found = -factor, found * constant(-1) ** power
            sign, above, below = build.factors(self.write(factor))
            bracket = self.atoms.number_of(build.div(build.mul(*above), build.mul(*below)))
            self.atoms.divisors[bracket] = factor * constant(1 / sign)
            found *= term([(bracket, 1)], sign) ** power
        return found**-1

    def _advantage(self, action: Node) -> Node:
        return Node("add", (index("pi", action), Node("neg", (average(self.atoms.shares),))))

    def _entry(self, node: Node, action: Node) -> Polynomial:
        softmax = self.basis.softmax
        if node.value == "pi" and self.basis.centred:
            return self.atoms(self._advantage(action)) + self.atoms(average(self.atoms.shares))
        if softmax and node.value == softmax.vector and self.basis.folding is Folding.LOGARITHMS:
            return self._log_weight(action, softmax) * self._inverse(self(softmax.scale))
        return self.atoms(node)

    # Sums and expectations

    def _sum(self, loop: Node) -> Polynomial:
        k, (body, passes) = name(loop.value), loop.args
        if self.basis.whole_sums and (other := _action_set_apart(loop)):

            def at_the_other(formula: Node) -> Polynomial:
                return self(renamed(formula, {k.value: other}))

            usual, usual_filter = _decided(body, k, other, same=False), _decided(passes, k, other, same=False)
            special_filter = _decided(passes, k, other, same=True)
            if usual_filter == TRUE and special_filter.op in ("true", "false"):
                special = at_the_other(_decided(body, k, other, same=True)) if special_filter == TRUE else ZERO
                return self._sum(loop.with_args([usual, TRUE])) - at_the_other(usual) + special

        def of_monomial(powers: Monomial) -> Polynomial:
            inside = self.atoms.product(self.atoms.factors(powers))
            if passes == TRUE:
                if not powers:
                    return self.atoms(name("n"))
                if inside == index(self.atoms.shares, k):
                    return ONE
                if term(powers) == self.atoms(index(self.atoms.shares, k)) * self.atoms(self._advantage(k)):
                    return ZERO
            return self.atoms(loop.with_args([inside, passes]))

        return self._linearly(loop, of_monomial)

    def _mean(self, loop: Node) -> Polynomial:
        _, action = loop.args

        def of_monomial(powers: Monomial) -> Polynomial:
            inside = self.atoms.product(self.atoms.factors(powers))
            if inside == name(loop.value):
                return self(index("pi", action))
            return self.atoms(loop.with_args([inside, action])) if powers else ONE

        return self._linearly(loop, of_monomial)

    def _linearly(self, loop: Node, of_monomial: Callable[[Monomial], Polynomial]) -> Polynomial:
        parts = []
        for powers, coefficient in self(loop.args[0]):
            inside = tuple(pair for pair in powers if loop.value in self.atoms.reads[pair[0]])
            parts.append(term((pair for pair in powers if pair not in inside), coefficient) * of_monomial(inside))
        return polynomials.total(parts)

    # A softmax

    def _log_weight(self, action: Node, softmax: Softmax) -> Polynomial:
        """β qₖ, as log σₖ + log Z."""
        return self.atoms(build.call("log", index("sigma", action))) + self.atoms(build.call("log", softmax.total))

    def _exponential(self, argument: Node) -> Polynomial:
        softmax = self.basis.softmax
        if softmax is None:
            return self.atoms(build.call("exp", argument))
        as_typed = Expander(self.atoms, Basis(indicators=True), self.write, self.seen)
        exponent = as_typed(argument)
        for node in (self.atoms.nodes[atom] for atom in exponent.atoms):
            if (node.op, node.value) == ("index", softmax.vector):
                rest = exponent - as_typed(softmax.scale) * as_typed(node)
                if len(rest) < len(exponent):
                    weight = self.atoms(index("sigma", node.args[0])) * self.atoms(softmax.total)
                    return weight * (self.atoms(build.call("exp", self.write(rest))) if rest else ONE)
        return self.atoms(build.call("exp", argument))

    def _logarithm(self, argument: Node, softmax: Softmax) -> Polynomial:
        """The logarithm of a product of shares and of their total is taken factor by factor."""
        value = self(argument)
        if len(value) != 1 or value.terms[0][1] != 1:
            return self.atoms(build.call("log", argument))
        parts = []
        for factor, power in self.atoms.factors(value.terms[0][0]):
            logarithm = self.atoms(build.call("log", factor))
            if (factor.op, factor.value) == ("index", "sigma") and self.basis.folding is Folding.EXPONENTIALS:
                (action,) = factor.args
                logarithm += self(softmax.scale) * self(softmax.entry(action)) - self._log_weight(action, softmax)
            parts.append(constant(power) * logarithm)
        return polynomials.total(parts)


def _action_set_apart(loop: Node) -> Node | None:
    """The i of a test k == i or k != i in a sum over k, if i is free there."""
    k = name(loop.value)
    for test in filter(compares_two_names, loop.walk()):
        others = [side for side in test.args if side != k]
        if len(others) == 1 and not others[0].value.startswith("#"):
            return others[0]
    return None


def _decided(node: Node, k: Node, other: Node, same: bool) -> Node:
    """The formula where it is known whether two actions are the same."""
    if compares_two_names(node) and set(node.args) == {k, other}:
        return build.truth(same == (node.value == "=="))
    args = [_decided(arg, k, other, same) for arg in node.args]
    return build.choice(*args) if node.op == "if" else node.with_args(args)
