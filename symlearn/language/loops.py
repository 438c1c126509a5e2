"""The variables of loops. While a formula is worked on, one may have a name that is no letter, as "k#7" or "#1"."""

from collections.abc import Collection, Mapping, Sequence

from symlearn.language.inline import PAYOFF_LETTERS, fresh
from symlearn.language.syntax import BINDERS, Node, name

SPARE_ACTIONS = "klmhrq"


def loop_depth(node: Node) -> int:
    """How deeply loops are nested in the formula. Named after that, a loop's variable is alike in equal formulas."""
    inside = max(map(loop_depth, node.args), default=0)
    return inside + 1 if node.op in BINDERS else inside


def lettered(node: Node, taken: Collection[str], actions: Sequence[str] = SPARE_ACTIONS) -> Node:
    """Gives each loop a letter that is not taken, and that no outer loop has.

    That is the letter before any # in its name, if possible. Otherwise a loop over actions gets one of `actions`.
    """
    return _lettered(node, taken, actions, {})


def _lettered(node: Node, taken: Collection[str], actions: Sequence[str], renamed: Mapping[str, str]) -> Node:
    if node.op == "name":
        return name(renamed.get(node.value, node.value))
    if node.op == "root" or not node.args:
        return node
    if node.op not in BINDERS:
        return node.with_args(_lettered(arg, taken, actions, renamed) for arg in node.args)
    own = node.value.partition("#")[0]
    spare = PAYOFF_LETTERS if node.op == "mean" else actions
    letter = fresh([own, *spare] if own else spare, taken)
    inside = {*taken, letter}, actions, {**renamed, node.value: letter}
    body, last = node.args
    # The action of a mean stands outside it.
    last = _lettered(last, taken, actions, renamed) if node.op == "mean" else _lettered(last, *inside)
    return Node(node.op, (_lettered(body, *inside), last), letter)
