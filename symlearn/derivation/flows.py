"""Candidates for f and the gain of an unbiased learning rule, written through its flows.

The *flow* W(j, i) is σⱼ times the rate at which the probability of action i falls, as the payoff of action j rises. By
formula (*) of Börgers, Morales and Sarin (§6), an unbiased rule that is affine in the payoff has

    f(i) = Σ W(j, i) (πᵢ − πⱼ) over j ≠ i,    and so    g = ½ Σᵢ Σ W(j, i) (πᵢ − πⱼ)² over j ≠ i.

Under Cross' rule, W(j, i) is σᵢ σⱼ. Nothing here is trusted: each candidate must still be confirmed.
"""

import itertools
from typing import NamedTuple

from symlearn.checks.conditions import holds
from symlearn.checks.learning import own_draw
from symlearn.checks.learning.notation import ALONE
from symlearn.derivation.inlining import every_label, labels_every_action, written_out
from symlearn.derivation.quantities import Glossary, Quantity
from symlearn.derivation.shortening import shortest_form
from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, index, name, number
from symlearn.prover.strategy import Prover

FLOWS = Glossary(ALONE.notation)


class Candidates(NamedTuple):
    f: list[Node]
    gain: list[Node]


def by_flows(prover: Prover, by_means: bool, is_large: bool) -> Candidates:
    """A rule with no flows has no candidates. `by_means` and `is_large` are those of its `MotionForms`."""
    if not by_means or not _has_flows(prover):
        return Candidates(f=[], gain=[])
    if labels_every_action(prover):
        return Candidates(f=[], gain=[_gain_by_labelled_pairs(prover, is_large)])
    flow = shortest_form(prover, FLOWS.quantity("W(j, i)", "j i"))
    i, j = name("i"), name("j")
    others = build.compare("!=", j, i)
    f = Node("sum", (build.mul(flow, _gap(i, j, power=1)), others), "j")
    squares = Node("sum", (build.mul(flow, _gap(i, j, power=2)), others), "j")
    gain = build.div(Node("sum", (squares, TRUE), "i"), number(2))
    return Candidates([f], [gain])


def _has_flows(prover: Prover) -> bool:
    """Whether a rule for which only the means matter is an unbiased learning rule, and affine in its payoff."""
    subject = prover.subject
    if not subject.observes.is_own_draw:
        return False
    if subject.environments.riskless:  # there only the means matter for any rule, affine or not
        return False
    return holds(prover, own_draw.unbiasedness(subject))


def _gain_by_labelled_pairs(prover: Prover, is_large: bool) -> Node:
    """The gain with a term for each pair of actions, whose weight is the mean of the flows both ways."""
    is_worth_shortening = not is_large and bool(prover.subject.variables)

    def formula_for(quantity: Quantity) -> Node:
        return shortest_form(prover, quantity) if is_worth_shortening else written_out(prover, quantity.calculation)

    weight = FLOWS.quantity("S(j, i) / 2", "i j")
    terms = []
    for i, j in itertools.combinations(every_label(prover), 2):
        terms.append(build.mul(formula_for(weight.at(j=j, i=i)), _gap(number(i), number(j), power=2)))
    return build.add(*terms)


def _gap(first: Node, second: Node, power: int) -> Node:
    """A power of the difference between the means of two actions."""
    return build.power(build.sub(index("pi", first), index("pi", second)), number(power))
