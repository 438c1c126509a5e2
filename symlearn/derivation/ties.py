"""Sees from its syntax whether a rule shares among the actions that are best once it has learnt from a payoff.

Pursuit and ε-greedy do. Their motion turns on whether the new estimate passes the best of the others, meets it or falls
short, and on how many tie. So it is not affine in the payoff, and its cases are longer than its definition. Algebra
takes seconds to find that out. A wrong answer here costs at most a longer form.
"""

from symlearn.derivation.inlining import written_out
from symlearn.derivation.quantities import motion_glossary
from symlearn.language.syntax import Node, free_names
from symlearn.prover.strategy import Prover

EXTREMES = ("max", "min", "all", "any")
FEW_ACTIONS = 2  # among so few, the cases may well be short


def counts_ties_after_a_draw(prover: Prover) -> bool:
    """Whether, inside an expectation, a sum over the actions reads an extreme over them that the payoff moves."""
    subject = prover.subject
    has_few_actions = subject.rule.actions is not None and subject.rule.actions <= FEW_ACTIONS
    if has_few_actions or not subject.observes.is_own_draw or not any(node.op in EXTREMES for node in subject.nodes):
        return False
    f = written_out(prover, motion_glossary(subject.rule).quantity("f(i)", "i").calculation)
    return any(
        mean.value in free_names(extreme)
        for mean in _parts(f, "mean")
        for count in _parts(mean, "sum")
        for extreme in _parts(count, *EXTREMES)
    )


def _parts(formula: Node, *ops: str) -> list[Node]:
    return [node for node in formula.walk() if node.op in ops]
