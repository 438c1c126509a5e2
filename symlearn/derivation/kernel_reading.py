"""How the kernel reads a quantity, and how a goal of its statements is laid out. Nothing here is trusted."""

from typing import NamedTuple

from symlearn.derivation.quantities import Quantity
from symlearn.kernel.statements import Claim
from symlearn.kernel.terms import FALSE, Term, negation
from symlearn.prover.strategy import Prover
from symlearn.search.names import action_variable, payoff_variable


class Implication(NamedTuple):
    """One goal of a statement: if all the premises hold, so do all the conclusions.

    In each list, the formula that was asked for comes last, after the conditions for it to be defined. So the claim
    1 / a > 0 has the conclusions a ≠ 0 and 1 / a > 0.
    """

    premises: tuple[Term, ...]
    conclusions: tuple[Term, ...]


def as_implication(goal: Term) -> Implication:
    """The kernel writes a goal as "not premises, or conclusions"."""
    unless, conclusion = goal.args
    return Implication(_conjuncts(negation(unless)), _conjuncts(conclusion))


def _conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def as_read(prover: Prover, quantity: Quantity) -> Term | None:
    """The kernel's term for a quantity, unless that is plainly undefined everywhere."""
    values = {letter: action_variable(letter) for letter in quantity.actions.split()}
    values |= {letter: payoff_variable(letter) for letter in quantity.payoffs.split()}
    claim = Claim(quantity.tree, definitions=quantity.glossary.definitions, in_rule_names=True)
    value, defined = prover.ledger.language.reader(claim, values).read(quantity.tree)
    return None if defined is FALSE else value
