"""The formulas of a step and of its explanation, in the notation of a paper.

Three kinds of name meet in them: the rule's, ours, and those that mean the same to both, such as σ. The printer keeps
ours apart from the rule's by a *mark*; see `symbols`. A step's claim has no marks, and its names are ours unless a
user stated it. Its explanation is in the rule's names, and has `OURS` before each of ours. Under a rule
with a parameter a:

    formula            as it is recorded              after               the page shows
    a claim            rate(i, j) >= 0                `on_the_page`       ρᵢⱼ ≥ 0
    its explanation    a * (x if i == j else 0)       `as_explained`      a x 1{i = j}
    either             (y - x) / (hi - lo)            `with_ends`         y − x, where payoffs lie between 0 and 1
"""

from collections.abc import Collection, Mapping, Sequence

from symlearn.language import build
from symlearn.language.syntax import Node, index, name, number, updated_name
from symlearn.records.steps import OURS, Explanation, Step
from symlearn.render.latex.symbols import REVISION_RATE, marked, ours
from symlearn.rules.responses import PIECES
from symlearn.rules.rule import Rule

_TOMORROW = updated_name("")
_LOW, _HIGH = name(marked("lo")), name(marked("hi"))
_WITH_A_NAME = ("name", "index", "call")


def on_the_page(step: Step, formula: Node) -> Node:
    """A formula of the step's claim, with our names marked."""
    formula = _with_subscripts(formula, {word: word for word in step.words})
    if step.by_user:
        return ours(formula, only={*step.words, *step.actions, *step.payoffs})
    return ours(formula)


def as_explained(step: Step, rules: Sequence[Rule], formula: Node) -> Node:
    """A formula of the step's explanation. Each choice becomes a product with an indicator, which needs no brace."""
    formula = _with_subscripts(formula, {OURS + word: word for word in step.words})
    if step.by_user:
        formula = ours(formula, only=step.words)
    vectors = {word for rule in rules for word in rule.state}
    return with_ends(rules, with_marks(_without_choices(formula), vectors))


def _with_subscripts(node: Node, words: Mapping[str, str]) -> Node:
    """Writes wⱼ for entry(w, j), and ρᵢⱼ for a protocol's rate(i, j). `words` has our functions, by name."""
    args = tuple(_with_subscripts(arg, words) for arg in node.args)
    word = words.get(node.value) if node.op == "call" else None
    if word == "entry" and args[0].op == "name":
        return index(args[0].value, args[1])
    if word == "rate":
        return Node("call", args, REVISION_RATE)
    if word in PIECES:
        return Node("call", (*args, number(PIECES.index(word) + 1)), REVISION_RATE)
    return node.with_args(args)


def _without_choices(node: Node) -> Node:
    """Writes a 1{c} + b 1{not c} for a if c else b. A product or a quotient around that takes in its factors."""
    if node.op == "root":
        return node
    node = node.with_args(map(_without_choices, node.args))
    if node.op == "if":
        test, then, otherwise = node.args
        ways = ((test, then), (build.negation(test), otherwise))
        return build.add(*(build.mul(value, Node("indicator", (condition,))) for condition, value in ways))
    if node.op == "div" and node.args[0].op == "div":
        return build.div(*node.args)
    if node.op == "mul" and any(arg.op in ("div", "neg", "mul") for arg in node.args):
        return build.mul(*node.args)
    return node


def with_marks(node: Node, vectors: Collection[str] = ()) -> Node:
    """Turns `OURS` into the printer's mark, and a call of "new q" into qᵢⁿᵉʷ.

    Such a call with one argument is an entry if q is one of the `vectors`, or if those are not known.
    """
    if node.op == "root":
        return node
    node = node.with_args(with_marks(arg, vectors) for arg in node.args)
    if node.op not in _WITH_A_NAME:
        return node
    if node.value.startswith(OURS):
        return Node(node.op, node.args, marked(node.value.removeprefix(OURS)))
    if node.value.startswith(_TOMORROW):
        word = node.value.removeprefix(_TOMORROW)
        is_entry = len(node.args) == 1 and (word in vectors or not vectors)
        return Node("new", (Node("index" if is_entry else "call", node.args, word),))
    return node


def with_ends(rules: Sequence[Rule], formula: Node) -> Node:
    """The formula with the ends of the payoff range as the rule gives them: t for t / (1 − 0), and for 1 × t."""
    if not rules or formula.op == "root":
        return formula
    low, high = rules[0].payoffs
    if formula in (_LOW, _HIGH):
        return low if formula == _LOW else high
    found = formula.with_args(with_ends(rules, arg) for arg in formula.args)
    if formula.op == "add" and any(map(_is_an_end, formula.args)):
        return build.add(*found.args)
    if found.op == "div" and found.args[1] == build.ONE:
        return found.args[0]
    if found.op == "mul" and build.ONE in found.args:
        return build.mul(*found.args)
    return found


def _is_an_end(term: Node) -> bool:
    """Whether a term of a sum adds or subtracts an end of the payoff range."""
    return (term.args[0] if term.op == "neg" else term) in (_LOW, _HIGH)


def words_shown(step: Step, explanation: Explanation) -> set[str]:
    """Our words in the explanation and the premise, and in the definitions of the abbreviations among them."""
    bodies = [body for _, body in abbreviations_in(step, explanation)]
    return _words_used(step, explanation) | {word for body in bodies for word in _words_in(body)}


def abbreviations_in(step: Step, explanation: Explanation) -> list[tuple[Node, Node]]:
    """The heads and bodies of those that the explanation or the premise uses, each after those that define it."""
    waiting = {head.value: (head, body) for head, body in step.notation}
    found: list[tuple[Node, Node]] = []

    def add(word: str) -> None:
        if word in waiting:
            head, body = waiting.pop(word)
            for inner in _words_in(body):
                add(inner)
            found.append((head, body))

    used = _words_used(step, explanation)
    for head, _ in step.notation:
        if head.value in used:
            add(head.value)
    return found


def _words_used(step: Step, explanation: Explanation) -> set[str]:
    sides = (side for whole in explanation.deductions for each in whole.walk() for side in each.sides)
    used = {word.removeprefix(OURS) for side in sides for word in _words_in(side) if word.startswith(OURS)}
    return used.union(_words_in(step.given)) if step.given else used


def _words_in(formula: Node) -> list[str]:
    return [part.value for part in formula.walk() if part.op in _WITH_A_NAME]
