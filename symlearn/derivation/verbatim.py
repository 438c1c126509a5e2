"""Writes a definition with the rule put in and nothing simplified, so that the kernel reads it as the same term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from symlearn.core import reals
from symlearn.derivation.inlining import names_in_use
from symlearn.derivation.opaque_parts import OPAQUE
from symlearn.derivation.quantities import Quantity
from symlearn.kernel import reading
from symlearn.kernel.reading import Meaning
from symlearn.kernel.statements import Claim
from symlearn.kernel.terms import MINUS_ONE, ZERO, Term, instance, sides
from symlearn.language import build
from symlearn.language.inline import ACTION_LETTERS, PAYOFF_LETTERS, fresh
from symlearn.language.syntax import FALSE, RELATIONS, TRUE, Node, index, name, number
from symlearn.prover.strategy import Prover
from symlearn.search.names import action_variable, own_name


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def as_read(prover: Prover, quantity: Quantity) -> Term | None:
    """The kernel's term for a quantity, unless that is plainly undefined everywhere."""
    # The kernel reads only claims. So it is given "quantity < unknown", and the left side is taken from its statement.
    unknown = "the_bound"
    claim = Claim(
        Node("compare", (quantity.tree, name(unknown)), "<"),
        actions=quantity.actions.split(),
        chances=[*quantity.payoffs.split(), unknown],
        definitions=quantity.glossary.definitions,
        in_rule_names=True,
    )
    (goal,) = prover.ledger.language.statement(claim, 2, None).goal.args
    comparison = conjuncts(goal.args[-1])[-1]
    return sides(comparison)[0] if comparison.op == "sign" else None


def verbatim(prover: Prover, quantity: Quantity) -> Node:
    """The kernel's term as a formula. It keeps marks and sums of one term, which `without_marks` takes out."""
    term = as_read(prover, quantity)
    if term is None:
        return Node("div", (build.ONE, build.ZERO))
    taken = (*names_in_use(prover), *quantity.calculation.letters)
    writer = _Writer({}, taken, prover.ledger.language.first.today.get(prover.subject.rule.shares))
    for letter in quantity.actions.split():
        writer = writer.with_action(action_variable(letter), letter)
    return writer.node(term)


@dataclass(frozen=True)
class _Writer:
    """The inverse of the kernel's reading."""

    known: Mapping[Term, Node]  # the loops' variables, and the probabilities of the actions among them
    taken: tuple[str, ...]
    sigma: Meaning | None  # how the kernel reads today's probability of an action

    def with_action(self, action: Term, letter: str) -> _Writer:
        """A writer that calls this action by the letter, and its probability sigma[letter]."""
        known = {**self.known, action: name(letter)}
        if self.sigma:
            share = self.sigma(action).value
            if action in share.free:
                known.setdefault(share, index("sigma", name(letter)))
        return replace(self, known=known, taken=(*self.taken, letter))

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
            case "sum" | "max" | "all" | "any":
                return self._loop(term)
            case "power":
                return self._power(term.args[0], Fraction(term.value))
            case "sign":
                return Node("compare", tuple(map(self.node, sides(term))), RELATIONS[term.value])
            case "entry":
                place, entries = term.args
                return build.item(self.node(place), list(map(self.node, entries.args)))
            case "and" | "or" if not term.args:
                return TRUE if term.op == "and" else FALSE
        return self._derived_operation(term) or self._operation(term)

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
        calls = {"exp": "exp", "log": "log", "larger": "max", "named": OPAQUE}
        return Node("call", args, calls[term.op]) if term.op in calls else Node(term.op, args)

    def _power(self, base: Term, exponent: Fraction) -> Node:
        if base.op == "inverse":
            return self._power(base.args[0], -exponent)
        if base.op == "root":
            return self._power(base.args[0], exponent / base.value)
        return Node("pow", (self.node(base), number(exponent)))

    def _loop(self, looping: Term) -> Node:
        """A loop over the actions, or a mean, which to the kernel is a sum over an action's draws."""
        among = looping.args[0]
        letter = fresh(PAYOFF_LETTERS if among.op == "draws" else ACTION_LETTERS, self.taken)
        element = action_variable(f"written {letter}")
        body = instance(looping, element)
        if among.op == "draws":
            inner = replace(self, known={**self.known, element: name(letter)}, taken=(*self.taken, letter))
            action = self.node(among.args[0])
            return index("pi", action) if body is element else Node("mean", (inner.node(body), action), letter)
        inner = self.with_action(element, letter)
        passes = inner.node(instance(looping, element, 2)) if looping.op == "max" else TRUE
        if looping.op == "sum" and body.op == "if":
            condition, then, otherwise = body.args
            if otherwise is ZERO:  # this is how the kernel reads a sum's filter
                passes, body = inner.node(condition), then
        return Node(looping.op, (inner.node(body), passes), letter)


def _arguments_of_min(term: Term) -> tuple[Term, ...] | None:
    """a and b, if the term is the kernel's reading of min(a, b), which is −max(−a, −b)."""
    larger = term.args[-1]
    if larger.op != "larger" or not all(side.args for side in larger.args):
        return None
    first, second = (side.args[-1] for side in larger.args)
    return (first, second) if term is -Term("larger", (-first, -second)) else None


def _base_and_exponent(term: Term) -> tuple[Term, Term] | None:
    """The base and exponent, if the term is the kernel's reading of a power through exp and log."""
    # The parts are guessed from exp(exponent × log(base)), and the guess is tested by reading it again.
    positive = term.args[1] if term.op == "if" else term
    product = positive.args[0] if positive.op == "exp" else ZERO
    if product.op != "mul" or len(product.args) != 2 or product.args[1].op != "log":
        return None
    base, exponent = product.args[1].args[0], product.args[0]
    return (base, exponent) if reading.power(base, exponent).value is term else None
