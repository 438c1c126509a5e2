"""Cuts off today's mixed strategy at first order, for a learning rule that chooses it from a state.

The motion is a sum of products: the chance of playing an action, times the step that follows. If the chance and the
step are both cut off at first order, their product still has a term of second order, which the rule itself need not
have. That term could decide a verdict. So the two are cut off together here, in such a way that their product is of
first order too.
"""

from __future__ import annotations

from typing import NamedTuple

from symlearn.derivation.inlining import names_in_use, symbols_of
from symlearn.derivation.small_steps.expansion import TODAY, Coefficients, Expansion, choice_reads
from symlearn.language import build
from symlearn.language.inline import Formulas, symbol, tree
from symlearn.language.interpreter import Interpreter, Scope
from symlearn.language.syntax import Node
from symlearn.rules.behaviour import Behaviour


class Learner(NamedTuple):
    """A learning rule to first order, as formulas for action i."""

    today: Node  # its probability
    own_step: Node  # the change in that, after it is played
    other_step: Node  # and after another action j is played


def cut_off_together(expansion: Expansion, own: Coefficients, other: Coefficients) -> Learner:
    """Today's mixed strategy and the two steps, such that their product, the motion, is of first order."""
    steps = expansion.line(*own), expansion.line(*other)
    if not choice_reads(expansion.rule, expansion.small):
        return Learner(_written_choice(expansion, {}), *steps)
    if own.constant == build.ZERO and other.constant == build.ZERO:
        return Learner(_choice_at_zero(expansion), *steps)  # its first-order term times a step is of second order
    constant, slope = expansion.coefficients(TODAY)
    today = expansion.line(constant, slope)
    # With e for the parameter, today is c + e s, and a step a + e b is written as a + e b c / (c + e s). That is the
    # same to first order, and the product of the two is just a (c + e s) + e b c.
    own_ratio = build.div(constant, today)
    other_ratio = _of_the_action_played(own_ratio, names_in_use(expansion.prover))
    own_step = expansion.line(own.constant, build.mul(own.slope, own_ratio))
    other_step = expansion.line(other.constant, build.mul(other.slope, other_ratio))
    return Learner(today, own_step, other_step)


def _written_choice(expansion: Expansion, given: Scope) -> Node:
    """Today's probability of action i as a formula, with some variables given values."""
    rule = expansion.rule
    domain = Formulas(rule.actions, names_in_use(expansion.prover))
    return tree(Behaviour(rule, domain, symbols_of(rule) | given).sigma(symbol("i")))


def _choice_at_zero(expansion: Expansion) -> Node:
    """The limit of today's strategy as the parameter goes to 0, which is not its value at 0 if it jumps there."""
    return expansion.coefficient(TODAY, 0, [_written_choice(expansion, {expansion.small: 0})])


def _of_the_action_played(formula: Node, taken: list[str]) -> Node:
    """A formula in i, at j. It is written out afresh, so that no loop's variable is j."""
    variables = [node for node in formula.walk() if node.op in ("name", "index")]
    scope = {node.value: symbol(node.value, per_action=node.op == "index") for node in variables}
    return tree(Interpreter({}).compile(formula)(scope | {"i": symbol("j")}, Formulas(None, [*taken, "j"])))
