"""Takes out of a formula the choices that a situation decides, and tidies no more than `build` does.

A sum whose terms ask whether k = j has its term at j taken out, which decides that for all the others.
"""

from __future__ import annotations

from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import CONDITIONS, FALSE, LOOPS, TRUE, Node, index, name, number
from symlearn.prover.reporting.explaining.algebra import conjuncts, indicator, left_out
from symlearn.prover.reporting.explaining.conditions import comparison, opposite
from symlearn.prover.reporting.explaining.letters import at, reads
from symlearn.prover.reporting.explaining.situation import Situation

MOST_WRITTEN_OUT = 4  # actions
WORK_OF_A_NODE = 10


def settled(situation: Situation, node: Node) -> Node:
    """A number. A condition in its place stands for 1 or 0."""
    if node.op == "number":
        return node
    situation.draft.spend(WORK_OF_A_NODE)
    if node.op in CONDITIONS:
        return settled(situation, indicator(node))
    if node.op == "if":
        return _choice(situation, node)
    if node.op in LOOPS:
        return _loop(situation, lettered(node, situation.taken))
    if node.op == "mean":
        return _mean(situation, node)
    if node.op == "root":
        return node
    args = [settled(situation, arg) for arg in node.args]
    if node.op == "call":
        return _call(situation, node.value, args)
    if worked := build.arithmetic(node.op, args):
        return worked
    return situation.values.get(node.with_args(args), node.with_args(args))


def settled_condition(situation: Situation, node: Node) -> Node:
    if node.op == "not":
        return opposite(settled_condition(situation, node.args[0]))
    if node.op in ("and", "or"):
        join, parts = build.conjunction if node.op == "and" else build.disjunction, []
        for part in node.args:  # a later part is reached, and need be defined, only if the earlier have not decided
            parts.append(settled_condition(situation, part))
            if parts[-1] == (FALSE if node.op == "and" else TRUE):
                break
        node = join(*parts)
    elif node.op == "compare":
        left, right = (settled(situation, side) for side in node.args)
        is_backwards = left.op == "number" and node.value in ("==", "!=")
        node = build.compare(node.value, *((right, left) if is_backwards else (left, right)))
    elif node.op == "if":
        test, then, otherwise = node.args
        ways = build.conjunction(test, then), build.conjunction(opposite(test), otherwise)
        return settled_condition(situation, build.disjunction(*ways))
    elif node.op not in CONDITIONS:
        opened = situation.opened(node, state=False)
        return settled_condition(situation, comparison(node, "!=", build.ZERO) if opened == node else opened)
    answer = situation.decide(node)
    return node if answer is None else build.truth(answer)


def _choice(situation: Situation, node: Node) -> Node:
    """Takes the way that the situation decides, or else tidies both.

    a if i = j else b      becomes  b, where i ≠ j is known
    p v if p > 0 else 0    becomes  p v, where p ≥ 0 is known
    0 if y > x else b      becomes  b if y ≤ x else 0
    """
    test = settled_condition(situation, node.args[0])
    if test in (TRUE, FALSE):
        return settled(situation, node.args[1 if test == TRUE else 2])
    then, otherwise = (settled(situation, way) for way in node.args[1:])
    if otherwise == build.ZERO and _is_zero_where(situation, then, opposite(test)):
        return then
    if then == build.ZERO != otherwise:  # a choice whose second way is 0 is printed as a product with an indicator
        test, then, otherwise = opposite(test), otherwise, then
    return build.choice(test, then, otherwise)


def _is_zero_where(situation: Situation, product: Node, condition: Node) -> bool:
    """Whether the condition comes down to a factor's being 0: p v is 0 where p ≤ 0, if p cannot be negative."""
    boundary = situation.sharpened(condition)
    if boundary == condition or boundary.value != "==":
        return False
    factor, value = boundary.args
    return value == build.ZERO and factor in build.factors(product).above


def _call(situation: Situation, word: str, args: list[Node]) -> Node:
    if word == "abs":
        for relation, scale in ((">=", 1), ("<=", -1)):
            if situation.decide(comparison(args[0], relation, build.ZERO)):
                return build.mul(number(scale), args[0])
    if word in ("max", "min"):
        args = list(dict.fromkeys(args))
        for arg in sorted(args, key=build.size, reverse=True):
            beaten = (comparison(arg, "<=" if word == "max" else ">=", other) for other in args if other != arg)
            if any(map(situation.decide, beaten)):
                args.remove(arg)
        if len(args) == 1:
            return args[0]
    if word in ("tanh", "sqrt") and args[0] == build.ZERO:
        return build.ZERO
    return build.call(word, *args)


def _mean(situation: Situation, node: Node) -> Node:
    action = settled(situation, node.args[1])
    if situation.draft.rule.model.environments.riskless:
        return settled(situation, at(node, index("pi", action)))
    return build.mean(node.value, settled(situation, node.args[0]), action)


def _loop(situation: Situation, loop: Node) -> Node:
    """Settles the filter and the body, and then does without the loop if it can.

    Σₖ vₖ      becomes  v₁ + v₂, where the rule names its two actions by number
    maxₖ πₖ    becomes  πᵢ, where πᵢ ≥ πₖ is known of every k
    """
    if loop.op == "sum" and (last := _last_label(situation, loop)):
        return build.add(*(term_at(situation, loop, number(k)) for k in range(1, last + 1)))
    test = settled_condition(situation.with_action(name(loop.value)), loop.args[1])
    if test == FALSE:
        return build.ZERO if loop.op == "sum" else loop
    inner, body = situation.inside(loop.with_args([loop.args[0], test]))
    # Under a filter that is an equation, such as k = j, `inner` puts one side for the other, and may put the loop's
    # letter for an outer one. So the body is left as written; it is settled when `_sum` takes that term out.
    if inner.values == situation.values:
        body = settled(inner, body)
    loop = loop.with_args([body, test])
    if loop.op == "sum":
        return _sum(situation, loop)
    if loop.op in ("max", "min") and test == TRUE:
        for action in situation.actions:
            candidate = settled(situation, at(loop, action))
            if inner.decide(comparison(candidate, ">=" if loop.op == "max" else "<=", loop.args[0])):
                return candidate
    return loop


def _last_label(situation: Situation, loop: Node) -> int:
    """How many terms a sum has, if it runs over a few actions that the rule names by number; and otherwise 0."""
    rule, last = situation.draft.rule, 0
    if situation.draft.by_label or situation.draft.unfolding.subject.labels.largest:
        last = rule.actions or 0
    for test in conjuncts(loop.args[1]):
        if test.value == "<=" and test.args[0] == name(loop.value) and test.args[1].op == "number":
            last = int(test.args[1].value)
    return last if last <= MOST_WRITTEN_OUT else 0


def term_at(situation: Situation, loop: Node, action: Node) -> Node:
    """A loop's term at one action, which is 0 if its filter leaves that out."""
    return settled(situation, Node("if", (at(loop, action, 1), at(loop, action), build.ZERO)))


def _sum(situation: Situation, loop: Node) -> Node:
    """Takes out the terms that are treated apart, and the factors that all terms share.

    Σₖ (a if k = j else vₖ)    becomes  a + Σ_{k ≠ j} vₖ
    Σₖ a σₖ                    becomes  a
    Σ_{k ≠ j} a                becomes  a (n − 1)
    """
    body, test = loop.args
    singled_out = _singled_out(situation, loop)
    if singled_out is None:
        outside, inside = build.separated(loop.value, body)
        if body == build.ZERO or left_out(loop)[1]:  # a filter may be what keeps a divisor from being 0
            return body if body == build.ZERO else build.total(loop.value, body, test)
        count = build.sub(situation.draft.size, number(len(left_out(loop)[0])))
        if test == TRUE and inside in (index(word, name(loop.value)) for word in situation.algebra.distributions):
            return outside
        return build.mul(outside, count if inside == build.ONE else loop.with_args([inside, test]))
    actions, others = singled_out
    rest = loop.with_args([body, build.conjunction(*conjuncts(test), others)])
    return build.add(*(term_at(situation, loop, action) for action in actions), settled(situation, rest))


def _singled_out(situation: Situation, loop: Node) -> tuple[list[Node], Node] | None:
    """Some actions that the terms treat apart, and the condition that leaves those out."""
    element, labels = name(loop.value), situation.draft.unfolding.subject.labels.largest
    in_filter = [test for test in conjuncts(loop.args[1]) if test.op == "or" or test.value == "=="]
    tests = [part for tree in (loop.args[0], *in_filter) for part in tree.walk() if part.op == "compare"]
    others = [side for test in tests if element in test.args for side in test.args if not reads(side, loop.value)]
    ways = []
    for other in sorted(others, key=lambda other: other.op != "number"):
        if other.op == "number" and labels:
            ways.append((list(map(number, range(1, labels + 1))), comparison(element, ">", number(labels))))
        elif other in situation.actions:
            ways.append(([other], comparison(element, "!=", other)))
    return next((way for way in ways if way[1] not in conjuncts(loop.args[1])), None)
