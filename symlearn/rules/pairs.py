"""Puts two rules on common ground, so that they can be compared."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from symlearn.errors import InputError
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.normal import normal_form
from symlearn.language.spellings import SPELLINGS, spelt
from symlearn.language.syntax import BINDERS, LOOPS, SAMPLED, Node, name, without_place
from symlearn.rules.environments import GENERAL
from symlearn.rules.reading import read_rule, reserved, variable_head
from symlearn.rules.rule import Rule
from symlearn.rules.schema import SOURCE_KEYS


def on_common_ground(first: Rule, second: Rule) -> tuple[Rule, Rule]:
    """Both rules with the parameters, fixed values, assumptions, state and number of actions of both."""
    if first.kind != second.kind:
        raise InputError(f"cannot compare a rule of kind {first.kind} with one of kind {second.kind}", "kind")
    second = _fitted(second, first)
    first = _fitted(first, second)
    if first.state != second.state:
        spaces = (", ".join(_heads(rule.state)) for rule in (first, second))
        raise InputError("the rules have different states: {} and {}".format(*spaces), "update")
    shared = _shared(first, second) | _shared_source(first, second)
    return _with(first, second, shared), _with(second, first, shared)


def in_both(rule: Rule, other: Rule, words: Container[str]) -> list[str]:
    """The rule's parameters that the other has too, in any spelling, and that one of them calls by one of the words."""
    theirs = {word: spelt(word, other.parameters.__contains__) for word in rule.parameters}
    return [word for word, their in theirs.items() if their in other.parameters and (word in words or their in words)]


def with_own(rule: Rule, words: Iterable[str], other: Rule) -> tuple[Rule, dict[str, str]]:
    """The rule with new names for these parameters, so that it will not share them with the other; and those names."""
    taken = {*_names(rule), *_names(other)}
    names: dict[str, str] = {}
    for word in words:
        names[word] = fresh([f"{word}_2"], {*taken, *names.values()})
    return _renamed(rule, names), names


def same_payoffs(first: Rule, second: Rule) -> None:
    """Raises unless the two ranges are the same once the parameters that are set have been put in."""
    values = {name(word): value for word, value in first.values.items()}

    def ends(rule: Rule) -> list[Node]:
        return [build.substitute(_written_out(end, rule), values) for end in rule.payoffs]

    one, other = ends(first), ends(second)
    if list(map(normal_form, one)) != list(map(normal_form, other)):
        ranges = " and ".join(f"[{low}, {high}]" for low, high in (one, other))
        message = f"the rules have different ranges, {ranges}"
        if any(part.op == "name" for end in (*one, *other) for part in end.walk()):
            message += "; --set can make them agree"
        raise InputError(message, "payoffs")


def own_assumptions(rule: Rule) -> list[Node]:
    """The assumptions on a sigma that `choose` gives.

    Each rule then has a sigma of its own, so these are not shared. A comparison holds each rule to its own.
    """
    if not rule.model.holds.chosen:
        return []
    return [assumption for assumption in rule.assumptions if "sigma" in rule.reads(assumption)]


def common_assumptions(rule: Rule) -> list[Node]:
    """The assumptions that mean the same in both rules. On common ground, each rule has all of them."""
    own = own_assumptions(rule)
    return [assumption for assumption in rule.assumptions if assumption not in own]


def _heads(variables: Mapping[str, bool]) -> list[str]:
    return [variable_head(word, is_vector) for word, is_vector in variables.items()]


def _shared(first: Rule, second: Rule) -> dict[str, Any]:
    """The keys that both rule files will have. Raises where the two rules contradict each other."""
    for word in first.parameters.keys() & second.parameters.keys():
        if first.parameters[word] != second.parameters[word]:
            raise InputError(f"{word} is one number in one rule and one per action in the other", "parameters")
    for word in first.values.keys() & second.values.keys():
        _agreed(f"set.{word}", (normal_form(rule.values[word]) for rule in (first, second)))
    pinned = [_pinned(rule) for rule in (first, second) if rule.model.holds.pinned]
    _agreed("sigma", (list(map(normal_form, shares)) for shares in pinned))
    narrower = {rule.table.get("environments", GENERAL.name) for rule in (first, second)} - {GENERAL.name}
    shared = {
        "parameters": _heads({**first.parameters, **second.parameters}),
        "set": {word: str(value) for word, value in {**first.values, **second.values}.items()},
        "actions": _agreed("actions", (first.actions, second.actions)),
        "sigma": list(map(str, _pinned(first) or _pinned(second))),
        "environments": _agreed("environments", narrower),
    }
    bounded = [rule for rule in (first, second) if rule.model.environments.bounded]
    if len(bounded) == 1:  # a protocol that takes any payoffs takes the other's range
        shared["payoffs"] = [str(_written_out(end, bounded[0])) for end in bounded[0].payoffs]
    return {key: value for key, value in shared.items() if value}


def _shared_source(first: Rule, second: Rule) -> dict[str, Any]:
    """The keys that show a learner who sees only her own payoff what the other learner sees. She then ignores it."""
    alone, other = (first, second) if first.model.observes.is_own_draw else (second, first)
    if alone.model.observes.is_own_draw:
        return {key: other.table[key] for key in SOURCE_KEYS if other.table.get(key)}
    if first.forgone != second.forgone:
        raise InputError("cannot compare a learner who sees forgone payoffs with one who sees peers", "forgone")
    return {}


def _pinned(rule: Rule) -> list[Node]:
    return [_written_out(share, rule) for share in rule.model.holds.pinned or ()]


def _agreed(key: str, values: Iterable[Any]) -> Any:
    """The one value that the rules give for a key, or None if neither gives any."""
    given = [value for value in values if value is not None]
    if given and given[0] != given[-1]:
        raise InputError("the two rules fix it differently", key)
    return given[0] if given else None


def _with(rule: Rule, other: Rule, shared: dict[str, Any]) -> Rule:
    """The rule with the shared keys, and with those of the other's assumptions that it lacks."""
    own = {normal_form(_written_out(assumption, rule)) for assumption in rule.assumptions}
    borrowed = (_written_out(assumption, other) for assumption in common_assumptions(other))
    assume = [*map(str, rule.assumptions), *(str(new) for new in borrowed if normal_form(new) not in own)]
    return read_rule({**rule.table, **shared, "assume": assume})


def _names(rule: Rule) -> set[str]:
    """Every name in a rule, loop variables and arguments too."""
    formulas = rule.formulas_and_definitions()
    local = [word for definition in rule.definitions.values() for word in definition.arguments]
    local += [node.value for formula in formulas for node in formula.walk() if node.op in BINDERS]
    return {*rule.parameters, *rule.state, *rule.definitions, *local}


def words_for_samples(rule: Rule) -> set[str]:
    """Which of s, played and paid the rule reads as ours. A parameter of that name would hide it."""
    reads = set().union(*map(rule.reads, rule.every_formula()))
    return set(map(without_place, reads)) & {"s", *SAMPLED} - {*rule.parameters, *rule.state}


def _fitted(rule: Rule, other: Rule) -> Rule:
    """The rule under names that agree with the other's: α for its alpha, and none that it uses for something else."""
    mine, theirs = {**rule.parameters, **rule.updates}, {**other.parameters, **other.updates}
    spellings = {word: spelt(word, theirs.__contains__) for word in mine if word in SPELLINGS}  # not k for k_
    names = {word: spelling for word, spelling in spellings.items() if spelling not in mine}
    clashes = set(names.values()) & _names(rule)  # a new spelling is already the name of something else here
    clashes |= rule.definitions.keys() & theirs.keys()  # a definition has the name of one of their variables
    clashes |= (mine.keys() - names.keys()) & reserved(other.table).keys()  # their form of rule needs the name
    if rule.model.observes.is_own_draw:  # it will be shown what they see
        clashes |= rule.definitions.keys() & other.model.observes.variables.keys()
    clashes |= mine.keys() & words_for_samples(other)
    for word in sorted(clashes):
        names[word] = fresh([f"{word}_"], {*_names(rule), *_names(other), *names.values()})
    return _renamed(rule, names)


def _renamed(rule: Rule, names: Mapping[str, str]) -> Rule:
    """The rule under new names.

    Formulas are printed from their trees, so that a name means the same beside the other rule's parameters.
    """

    def new(word: str) -> str:
        return names.get(word, word)

    def visit(node: Node) -> Node:
        if node.op == "root":
            return node
        named = node.op in ("name", "index", "call", *BINDERS)
        return Node(node.op, tuple(map(visit, node.args)), new(node.value) if named else node.value)

    def texts(nodes: Iterable[Node]) -> list[str]:
        return [str(visit(node)) for node in nodes]

    def head(word: str, arguments: tuple[str, ...]) -> str:
        return f"{new(word)}({', '.join(map(new, arguments))})" if arguments else new(word)

    table = {
        "parameters": _heads({new(word): each for word, each in rule.parameters.items()}),
        "payoffs": texts(rule.payoffs),
        "assume": texts(rule.assumptions),
        "sigma": texts(rule.model.holds.pinned or ()),
        "set": {new(word): str(value) for word, value in rule.values.items()},
        "define": {head(word, d.arguments): str(visit(d.body)) for word, d in rule.definitions.items()},
        "update": {variable_head(new(word), rule.state[word]): str(visit(body)) for word, body in rule.updates.items()},
        **{key: str(visit(formula)) for key, formula in rule.model.response.formulas_by_key.items()},
        **{key: list(map(texts, rows)) for key, rows in rule.model.response.tables_by_key.items()},
    }
    return read_rule({key: table.get(key, value) for key, value in rule.table.items()})


def _written_out(formula: Node, rule: Rule) -> Node:
    """A formula with the rule's definitions put in, and with loop variables that capture none of its names."""

    def visit(node: Node, local: dict[str, Node], taken: list[str]) -> Node:
        if node.op in ("name", "root"):
            return local.get(node.value, node)
        if node.op in LOOPS:
            letter = fresh([node.value], taken)
            args = (visit(arg, local | {node.value: name(letter)}, [*taken, letter]) for arg in node.args)
            return Node(node.op, tuple(args), letter)
        parts = [visit(arg, local, taken) for arg in node.args]
        if node.op == "call" and (definition := rule.definitions.get(node.value)):
            return visit(definition.body, dict(zip(definition.arguments, parts, strict=True)), taken)
        return node.with_args(parts)

    return visit(formula, {}, [*rule.parameters, *rule.state, "sigma", "n"])
