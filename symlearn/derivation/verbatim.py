"""Writes a definition with the rule put in and nothing simplified, so that the kernel reads it as the same term.

The kernel has already put the rule in, when it read the definition. So its term is written back as a formula, by
undoing each step of `kernel/reading.py`. Nothing here is trusted: a wrong formula is just not confirmed.

Most terms are written as they stand. These are the operations that the kernel spells out through others:

    the formula                      the kernel's term
    a / b                            a × inverse(b)
    -a                               −1 × a
    abs(a)                           larger(a, −a)
    min(a, b)                        −larger(−a, −b)
    a^(-3/2)                         power 3 of inverse(root 2 of a)
    a^b                              exp(b × log(a)) if a > 0, with other branches for a ≤ 0
    E(t, x=i)                        the sum of t over the draws of i
    sum(t for k in actions if c)     the sum of (t if c else 0) over the actions
    prod(t for k in actions if c)    0, or a sign times exp(sum(log(abs(t)) for k in actions if c))
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symlearn.core import reals
from symlearn.derivation.inlining import names_in_use
from symlearn.derivation.kernel_reading import as_read
from symlearn.derivation.opaque_parts import OPAQUE
from symlearn.derivation.quantities import Quantity
from symlearn.kernel import reading, terms
from symlearn.kernel.reading import Meaning, Reader, Reading
from symlearn.kernel.terms import MINUS_ONE, ZERO, Term, instance, sides
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, PAYOFF_LETTERS, fresh
from symlearn.language.syntax import FALSE, RELATIONS, TRUE, Node, index, name, number
from symlearn.prover.strategy import Prover
from symlearn.search.names import action_variable, own_name

UNDEFINED = Node("div", (build.ONE, build.ZERO))
CALLS = {"exp": "exp", "log": "log", "larger": "max", "named": OPAQUE}  # the kernel's operations that are functions


def verbatim(prover: Prover, quantity: Quantity) -> Node:
    """The kernel's term as a formula. It keeps marks and sums of one term, which `without_marks` takes out."""
    term = as_read(prover, quantity)
    if term is None:
        return UNDEFINED
    todays_names = prover.ledger.language.first.today
    writer = _Writer(
        known={},
        taken=(*names_in_use(prover), *quantity.calculation.letters),
        sigma=None if prover.subject.observes.means else todays_names.get(prover.subject.rule.shares),
    )
    for letter in quantity.actions.split():
        writer = writer.with_action(action_variable(letter), letter)
    return writer.node(term)


@dataclass(frozen=True)
class _Writer:
    """The inverse of the kernel's reading. The body of a loop has a writer of its own, which knows its variable."""

    known: Mapping[Term, Node]  # the terms that have a name: the variables in scope, and the actions' probabilities
    taken: tuple[str, ...]  # the letters that a new loop must avoid
    sigma: Meaning | None  # how the kernel reads today's probability of an action; None in a population

    def with_variable(self, variable: Term, letter: str) -> _Writer:
        """A writer that calls this variable by the letter."""
        return replace(self, known={**self.known, variable: name(letter)}, taken=(*self.taken, letter))

    def with_action(self, action: Term, letter: str) -> _Writer:
        """A writer that calls this action by the letter, and its probability sigma[letter].

        The kernel has replaced sigma[k] by the rule's `choose`, if it has one, and this puts the short name back.
        """
        writer = self.with_variable(action, letter)
        if self.sigma is None:
            return writer
        share = self.sigma(action).value
        if action not in share.free or share in writer.known:  # a share like 1 / n may stand for something else
            return writer
        return replace(writer, known={**writer.known, share: index("sigma", name(letter))})

    def node(self, term: Term) -> Node:
        if term in self.known:
            return self.known[term]
        match term.op:
            case "number":
                return number(reals.fraction(term.rational))
            case "size":
                return name("n")
            case "variable":
                return name(own_name(term))
            case "algebraic":
                coefficients, rank_from_zero = term.value
                return Node("root", (build.polynomial(coefficients, "t"),), rank_from_zero + 1)
            case "sum" | "max" | "all" | "any" if term.args[0].op == "draws":
                return self._mean(term)
            case "sum" | "max" | "all" | "any":
                return self._loop(term)
            case "power":
                return self._power(term.args[0], Fraction(term.value))
            case "sign":  # a comparison, which the kernel holds as the sign of a difference
                return Node("compare", tuple(map(self.node, sides(term))), RELATIONS[term.value])
            case "entry":  # of a vector or a matrix that the rule gives as a list
                place, entries = term.args
                return build.item(self.node(place), list(map(self.node, entries.args)))
            case "and" | "or" if not term.args:
                return TRUE if term.op == "and" else FALSE
        return self._product(term) or self._derived_operation(term) or self._operation(term)

    def _product(self, term: Term) -> Node | None:
        """A product over the actions, if the term is how the kernel spells one out."""
        logarithms = _sum_of_logarithms(term)
        if logarithms is None:
            return None
        letter, action = self._new_variable(ACTION_LETTERS)
        factor, passes = _factor_and_filter(logarithms, action)
        inner = self.with_action(action, letter)
        return Node("prod", (inner.node(factor), inner.node(passes)), letter)

    def _derived_operation(self, term: Term) -> Node | None:
        """A quotient, abs, min, negation or general power, if the term is how the kernel spells one out."""
        match term.op, term.args:
            case "mul", (top, inverse) if inverse.op == "inverse":
                return Node("div", (self.node(top), self.node(inverse.args[0])))
            case "larger", (value, opposite) if opposite is -value:
                return Node("call", (self.node(value),), "abs")
            case "mul", _ if parts := _arguments_of_min(term):
                return Node("call", tuple(map(self.node, parts)), "min")
            case "mul", (factor, value) if factor is MINUS_ONE:
                return Node("neg", (self.node(value),))
            case "if" | "exp", _ if parts := _base_and_exponent(term):
                return Node("pow", tuple(map(self.node, parts)))
        return None

    def _operation(self, term: Term) -> Node:
        """A term that the language writes with the same arguments."""
        args = tuple(map(self.node, term.args))
        if term.op == "apply":
            return index(own_name(term), args[0])
        if term.op in CALLS:
            return Node("call", args, CALLS[term.op])
        return Node(term.op, args)

    def _power(self, base: Term, exponent: Fraction) -> Node:
        """A rational power. The kernel keeps its sign and its denominator in the base."""
        if base.op == "inverse":
            return self._power(base.args[0], -exponent)
        if base.op == "root":
            return self._power(base.args[0], exponent / base.value)
        return Node("pow", (self.node(base), number(exponent)))

    def _mean(self, looping: Term) -> Node:
        """A sum over an action's draws: E(t, x=i), or pi[i] where t is the payoff itself."""
        letter, payoff = self._new_variable(PAYOFF_LETTERS)
        body = instance(looping, payoff)
        draws = looping.args[0]
        action = self.node(draws.args[0])
        if body is payoff:
            return index("pi", action)
        return Node("mean", (self.with_variable(payoff, letter).node(body), action), letter)

    def _loop(self, looping: Term) -> Node:
        """A loop over the actions, with its filter."""
        letter, action = self._new_variable(ACTION_LETTERS)
        inner = self.with_action(action, letter)
        body, passes = instance(looping, action), TRUE
        if looping.op == "max":  # only this loop has a filter of its own in the kernel
            passes = inner.node(instance(looping, action, place=2))
        elif looping.op == "sum" and body.op == "if":
            condition, then, otherwise = body.args
            if otherwise is ZERO:
                body, passes = then, inner.node(condition)
        return Node(looping.op, (inner.node(body), passes), letter)

    def _new_variable(self, letters: Sequence[str]) -> tuple[str, Term]:
        """A letter for a loop's variable, which has no name in the kernel, and a term to stand for it meanwhile."""
        letter = fresh(letters, self.taken)
        return letter, action_variable(f"written {letter}")


def _sum_of_logarithms(term: Term) -> Term | None:
    """The sum of log |t|, if the term is the kernel's reading of the product of t."""
    # The sum is guessed from its place, and the guess is tested by reading the product again.
    if term.op != "if" or term.args[1].op != "mul" or term.args[1].args[-1].op != "exp":
        return None
    (logarithms,) = term.args[1].args[-1].args
    if logarithms.op != "sum":
        return None

    def part(place: int) -> Meaning:
        return lambda action: Reading(_factor_and_filter(logarithms, action)[place])

    product = Node("prod", (index("factor", name("k")), index("passes", name("k"))), "k")
    return logarithms if Reader({}, {"factor": part(0), "passes": part(1)}).read(product).value is term else None


def _factor_and_filter(logarithms: Term, action: Term) -> tuple[Term, Term]:
    """t and c at an action, for a sum of "log(abs(t)) if c else 0". Any other sum gives terms of no meaning."""
    body, passes = instance(logarithms, action), terms.TRUE
    if body.op == "if":
        passes, body, _ = body.args
    is_logarithm_of_size = body.op == "log" and body.args[0].op == "larger"
    return body.args[0].args[0] if is_logarithm_of_size else body, passes


def _arguments_of_min(term: Term) -> tuple[Term, ...] | None:
    """a and b, if the term is the kernel's reading of min(a, b), which is −max(−a, −b)."""
    # The parts are guessed from their places, and the guess is tested by spelling it out again.
    larger = term.args[-1]
    if larger.op != "larger" or not all(side.args for side in larger.args):
        return None
    first, second = (side.args[-1] for side in larger.args)
    return (first, second) if term is -Term("larger", (-first, -second)) else None


def _base_and_exponent(term: Term) -> tuple[Term, Term] | None:
    """The base and exponent, if the term is the kernel's reading of a power through exp and log."""
    # The parts are guessed from exp(exponent × log(base)), and the guess is tested by reading it again.
    at_positive_base = term.args[1] if term.op == "if" else term
    if at_positive_base.op != "exp":
        return None
    product = at_positive_base.args[0]
    if product.op != "mul" or len(product.args) != 2:
        return None
    exponent, logarithm = product.args
    if logarithm.op != "log":
        return None
    (base,) = logarithm.args
    return (base, exponent) if reading.power(base, exponent).value is term else None
