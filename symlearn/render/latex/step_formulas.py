"""A formula of a step or of its explanation, in the notation of a paper."""

from collections.abc import Collection, Mapping, Sequence

from symlearn.language import build
from symlearn.language.syntax import Node, index, name, number, updated_name
from symlearn.records.steps import OURS, Step
from symlearn.render.latex.symbols import REVISION_RATE, marked, ours
from symlearn.rules.responses import PIECES
from symlearn.rules.rule import Rule

_TOMORROW = updated_name("")
_LOW, _HIGH = name(marked("lo")), name(marked("hi"))


def on_the_page(step: Step, formula: Node) -> Node:
    """The formula with our names marked, wⱼ for entry(w, j), and ρᵢⱼ for a protocol's rate(i, j)."""
    rewritten = _rewritten({word: word for word in step.words}, formula)
    return ours(rewritten, only={*step.words, *step.actions, *step.payoffs} if step.by_user else None)


def _rewritten(words: Mapping[str, str], node: Node) -> Node:
    """`words` gives each of our functions by the name that the formula has for it."""
    args = tuple(_rewritten(words, arg) for arg in node.args)
    word = words.get(node.value) if node.op == "call" else None
    if word == "entry" and args[0].op == "name":
        return index(args[0].value, args[1])
    if word == "rate":
        return Node("call", args, REVISION_RATE)
    if word in PIECES:
        return Node("call", (*args, number(PIECES.index(word) + 1)), REVISION_RATE)
    return node.with_args(args)


def with_ends(rules: Sequence[Rule], formula: Node) -> Node:
    """The formula with the ends of the payoff range as the rule gives them, and no division by 1 − 0."""
    if not rules or formula.op == "root":
        return formula
    ends = dict(zip((_LOW, _HIGH), rules[0].payoffs, strict=True))
    found = ends.get(formula) or formula.with_args(with_ends(rules, arg) for arg in formula.args)
    if formula.op == "add" and any(
        part in ends for arg in formula.args for part in (arg, *arg.args[:1]) if arg.op in ("name", "neg")
    ):
        return build.add(*found.args)
    if found.op == "div" and found.args[1] == build.ONE:
        return found.args[0]
    return build.mul(*found.args) if found.op == "mul" and build.ONE in found.args else found


def as_explained(step: Step, rules: Sequence[Rule], formula: Node) -> Node:
    """A formula of the step's explanation. Each choice becomes a product with an indicator, which needs no brace."""
    vectors = {word for rule in rules for word in rule.state}
    rewritten = _rewritten({OURS + word: word for word in step.words}, formula)
    rewritten = ours(rewritten, only=step.words) if step.by_user else rewritten
    return with_ends(rules, _in_our_marks(rewritten, vectors))


def _in_our_marks(node: Node, vectors: Collection[str]) -> Node:
    if node.op == "root":
        return node
    node = node.with_args(_in_our_marks(arg, vectors) for arg in node.args)
    if node.op == "if":
        test, then, otherwise = node.args
        ways = ((test, then), (build.negation(test), otherwise))
        return build.add(*(build.mul(value, Node("indicator", (condition,))) for condition, value in ways))
    if node.op == "div" and node.args[0].op == "div":
        return build.div(*node.args)
    if node.op == "mul" and any(arg.op in ("div", "neg", "mul") for arg in node.args):
        return build.mul(*node.args)
    if node.op not in ("name", "index", "call"):
        return node
    if node.value.startswith(_TOMORROW):
        word = node.value.removeprefix(_TOMORROW)
        is_entry = len(node.args) == 1 and (word in vectors or not vectors)
        return Node("new", (Node("index" if is_entry else "call", node.args, word),))
    is_ours = node.value.startswith(OURS)
    return Node(node.op, node.args, marked(node.value.removeprefix(OURS))) if is_ours else node
