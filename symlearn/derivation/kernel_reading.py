"""How the kernel reads a quantity, found by taking apart a statement that it makes. Nothing here is trusted."""

from typing import NamedTuple

from symlearn.derivation.quantities import Quantity
from symlearn.kernel.statements import Claim
from symlearn.kernel.terms import Term, negation, sides
from symlearn.language.syntax import Node, name
from symlearn.prover.strategy import Prover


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
    # The kernel reads only claims. So it is given "quantity < unknown", and the left side is taken from its statement.
    unknown = "'bound"  # no letter of a quantity has this name
    claim = Claim(
        Node("compare", (quantity.tree, name(unknown)), "<"),
        actions=quantity.actions.split(),
        # A chance stays a variable, whereas a binary payoff would be replaced by each end of its range.
        chances=[*quantity.payoffs.split(), unknown],
        definitions=quantity.glossary.definitions,
        in_rule_names=True,
    )
    (goal,) = prover.ledger.language.statement(claim, 2, None).goal.args
    comparison = as_implication(goal).conclusions[-1]
    if comparison.op != "sign":  # the kernel has found it undefined, and put `false` in its place
        return None
    left, _unknown = sides(comparison)
    return left
