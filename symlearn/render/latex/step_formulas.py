"""A formula of a step, in the notation of a paper."""

from symlearn.language.syntax import Node, index, number
from symlearn.records.steps import Step
from symlearn.render.latex.symbols import REVISION_RATE, ours
from symlearn.rules.responses import PIECES


def on_the_page(step: Step, formula: Node) -> Node:
    """The formula with our names marked, wⱼ for entry(w, j), and ρᵢⱼ for a protocol's rate(i, j)."""
    if not step.by_user:
        return ours(_rewritten(step, formula))
    return ours(_rewritten(step, formula), only={*step.words, *step.actions, *step.payoffs})


def _rewritten(step: Step, node: Node) -> Node:
    args = tuple(_rewritten(step, arg) for arg in node.args)
    if node.op == "call" and node.value in step.words:
        if node.value == "entry" and args[0].op == "name":
            return index(args[0].value, args[1])
        if node.value == "rate":
            return Node("call", args, REVISION_RATE)
        if node.value in PIECES:
            return Node("call", (*args, number(PIECES.index(node.value) + 1)), REVISION_RATE)
    return node.with_args(args)
