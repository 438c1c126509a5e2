"""Puts two rules on common ground, so that they can be compared."""

from collections.abc import Iterable
from typing import Any

from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.syntax import Definition, Node
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule


def on_common_ground(first: Rule, second: Rule) -> tuple[Rule, Rule]:
    """Both rules with the parameters, fixed values, assumptions, state and number of actions of both."""
    if first.kind != second.kind:
        raise InputError(f"cannot compare a rule of kind {first.kind} with one of kind {second.kind}", "kind")
    if first.state != second.state:
        spaces = (", ".join(rule.state) for rule in (first, second))
        raise InputError("the rules have different states: {} and {}".format(*spaces), "update")
    for name in first.parameters.keys() & second.parameters.keys():
        if first.parameters[name] != second.parameters[name]:
            raise InputError(f"{name} is one number in one rule and one per action in the other", "parameters")
    shared: dict[str, Any] = {
        "parameters": [name + "[i]" * each for name, each in {**first.parameters, **second.parameters}.items()],
        "set": {
            name: str(_agreed(f"set.{name}", (r.values.get(name) for r in (first, second))))
            for name in {**first.values, **second.values}
        },
    }
    if actions := _agreed("actions", (first.actions, second.actions)):
        shared["actions"] = actions
    if sigma := _agreed("sigma", (first.sigma, second.sigma)):
        shared["sigma"] = list(map(str, sigma))
    shared["environments"] = (
        _agreed("environments", {first.environments, second.environments} - {"general"}) or "general"
    )
    return _with(first, second, shared), _with(second, first, shared)


def _agreed(key: str, values: Iterable[Any]) -> Any:
    given = [value for value in values if value is not None]
    if given and given[0] != given[-1]:
        raise InputError("the two rules fix it differently", key)
    return given[0] if given else None


def _with(rule: Rule, other: Rule, shared: dict[str, Any]) -> Rule:
    borrowed = [str(_written_out(assumption, other)) for assumption in other.assumptions]
    own = [str(_written_out(assumption, rule)) for assumption in rule.assumptions]
    return read_rule(
        {**rule.table, **shared, "assume": [*rule.table.get("assume", []), *(a for a in borrowed if a not in own)]}
    )


def _written_out(formula: Node, rule: Rule) -> Node:
    """A formula with the rule's definitions put in, and with loop variables that no name can clash with."""

    def visit(node: Node, arguments: dict[str, Node], depth: int) -> Node:
        if node.op == "name":
            return arguments.get(node.value, node)
        if node.op in ("sum", "all", "any", "max", "min"):
            letter = next(f"{node.value}{'_' * k}" for k in range(99) if f"{node.value}{'_' * k}" not in taken[:depth])
            taken[depth:] = [letter]
            inner = arguments | {node.value: Node("name", value=letter)}
            return Node(node.op, tuple(visit(arg, inner, depth + 1) for arg in node.args), letter)
        args = [visit(arg, arguments, depth) for arg in node.args] if node.op != "root" else list(node.args)
        definition: Definition | None = rule.definitions.get(node.value) if node.op == "call" else None
        return (
            visit(definition.body, dict(zip(definition.arguments, args, strict=True)), depth)
            if definition
            else node.with_args(args)
        )

    taken = [*rule.parameters, *rule.state, "n"]
    return visit(formula, {}, len(taken))


def same_payoffs(first: Rule, second: Rule) -> None:
    """Raises unless the two ranges are the same once the parameters that are set have been put in."""
    values = {Node("name", value=name): value for name, value in first.values.items()}
    ends = [
        [build.add(build.substitute(_written_out(end, rule), values)) for end in rule.payoffs]
        for rule in (first, second)
    ]
    if ends[0] != ends[1]:
        ranges = (f"[{low}, {high}]" for low, high in ends)
        raise InputError(
            "the rules have different ranges, {} and {}; --set can make them agree".format(*ranges), "payoffs"
        )
