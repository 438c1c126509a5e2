"""The first-order rule keeps the form of the given one: which parts of a file are expanded, and the file they make.

Each part becomes a *line*, constant + small × slope. The lines go into the new file in one of three ways:

- An imitator's become `switch` and `explore`, and a protocol's becomes `rate`.
- A learner's become `own` and `other`, if her state is the mixed strategy or can be written through it.
- Otherwise her state stays as it is, and the lines go into the update of a new variable (see `_with_shift`).
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from symlearn.derivation.inlining import names_in_use
from symlearn.derivation.quantities import Quantity, motion_glossary
from symlearn.derivation.small_steps import coordinates
from symlearn.derivation.small_steps.declarations import definitions_for, head
from symlearn.derivation.small_steps.expansion import TODAY, Coefficients, Expansion
from symlearn.derivation.small_steps.todays_strategy import cut_off_together
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.syntax import FORGONE, SAMPLED, TRUE, Node, Sampled, free_names, index, name, number, sample_name
from symlearn.rules.rule import Rule

NOT_COPIED = ("A", "B", "description", "define", "assume")  # keys that the first-order rule drops or writes afresh


class Part(NamedTuple):
    """One formula of a rule file, in one case of which of its actions are the same.

    The actions of a quantity all differ, so a formula that reads i and j has one part for i = j and one for i ≠ j.
    """

    key: str
    same: tuple[tuple[str, str], ...] = ()  # each action's letter, with the first letter that it equals

    def condition(self) -> Node:
        """Says that the actions coincide in just this way."""
        tests = [
            build.compare("==" if first_of_a == first_of_b else "!=", name(a), name(b))
            for (a, first_of_a), (b, first_of_b) in itertools.combinations(self.same, 2)
        ]
        return build.conjunction(*tests)


OWN, OTHER, RATE = Part("own"), Part("other"), Part("rate")


def has_too_many_cases(rule: Rule) -> bool:
    """Whether the rule is beyond an expansion case by case, in which a part's actions all differ.

    It is if it reads what the samples played, or tells them apart by their places, or has a product over the actions.
    """
    if rule.model.response.is_literal:
        return False
    formulas = [*rule.formulas.values(), *rule.updates.values()]
    nodes = [node for tree in (*formulas, *(each.body for each in rule.definitions.values())) for node in tree.walk()]
    over_samples = {node.args[0] for node in nodes if node.op == "samples"}
    if any(node.op == "prod" and node not in over_samples for node in nodes):
        return True
    if "switch" in rule.formulas:
        return any(not set(part.arguments) <= set("ixjykzr") for part in rule.model.response.parts.values())
    return any(sample_name("played", 1) in rule.reads(formula) for formula in formulas)


def _sample_letters(rule: Rule) -> dict[str, str]:
    """A letter for each entry of `played` and of `paid`, by that entry's name in a scope."""
    taken = [*rule.parameters, *rule.state, *rule.definitions]
    entries = itertools.product(range(1, rule.samples + 1), SAMPLED)
    return {sample_name(word, place): fresh([f"{word}_{place}_"], taken) for place, word in entries}


def _with_samples(rule: Rule, formula: Node) -> Node:
    """The formula with played[t] and paid[t] in place of their letters."""
    letters, entries = _sample_letters(rule), {}
    for place, word in itertools.product(range(1, rule.samples + 1), SAMPLED):
        entries[name(letters[sample_name(word, place)])] = Node("sample", (number(place),), Sampled(word, rule.samples))
    return build.substitute(formula, entries)


def parts_to_expand(rule: Rule) -> dict[Part, Quantity]:
    """A protocol's rate, a learner's steps, or an imitator's chances to switch and to explore."""
    if "rate" in rule.formulas:
        return {RATE: motion_glossary(rule).quantity("rate(i, j)", "i j")}
    if "switch" not in rule.formulas:
        return {OWN: _step(rule, played="i", actions="i"), OTHER: _step(rule, played="j", actions="j i")}
    parts: dict[Part, Quantity] = {}
    for key, target in (("switch", "j"), ("explore", "r")):
        if key in rule.formulas:
            parts |= _whole_chance(rule, key) if has_too_many_cases(rule) else _cases_of_a_chance(rule, key, target)
    return parts


def _step(rule: Rule, played: str, actions: str) -> Quantity:
    """The change in a learner's probability of action i. What a peer played is any action, which may be i or j."""
    glossary = motion_glossary(rule)
    if rule.forgone:
        return glossary.quantity(f"L({played}, {FORGONE}, i) - sigma[i]", actions)
    of_peers = list(_sample_letters(rule).values())  # each one's action, and then his payoff
    if not has_too_many_cases(rule):  # she does not read what they played, so action 1 will do for each
        of_peers[::2] = ["1"] * rule.samples
    others = " ".join(["x", *(letter for letter in of_peers if letter != "1")])
    return glossary.quantity(f"{_call('L', [played, 'x', *of_peers, 'i'])} - sigma[i]", actions, others)


def _call(function: str, arguments: Iterable[str]) -> str:
    return f"{function}({', '.join(arguments)})"


def _whole_chance(rule: Rule, key: str) -> dict[Part, Quantity]:
    """One part for every case. Its actions may coincide, so their letters are listed with those of the payoffs."""
    letters = _sample_letters(rule)
    arguments = [letters.get(argument, argument) for argument in rule.model.response.parts[key].arguments]
    return {Part(key): motion_glossary(rule).quantity(_call(key, arguments), payoffs=" ".join(arguments))}


def _cases_of_a_chance(rule: Rule, key: str, target: str) -> dict[Part, Quantity]:
    """The chance of moving to the action `target`, for each way in which the actions that it reads can coincide."""
    arguments = rule.model.response.parts[key].arguments
    payoffs = [letter for letter in arguments if letter in rule.model.observes.payoffs]
    actions = [letter for letter in arguments if letter not in payoffs]
    read = rule.reads(rule.formulas[key])
    parts = {}
    for same in _coincidences([letter for letter in actions if letter in read]):
        if same.get(target) == "i":  # to adopt her own action is no move
            continue
        values = {letter: same.get(letter, "1") for letter in actions}  # one that the formula does not read may be any
        # Each action is called by the first letter that it equals, as in switch(i, x, j, y, j, z) where k = j.
        call = _call(key, (values.get(letter, letter) for letter in arguments))
        different = " ".join(dict.fromkeys(same.values()))
        quantity = motion_glossary(rule).quantity(call, different, " ".join(payoffs))
        parts[Part(key, tuple(same.items()))] = quantity
    return parts


def _coincidences(letters: list[str]) -> list[dict[str, str]]:
    """Each way for some actions to be equal, as action → the first that it equals. All different comes last.

    For i and j, the ways are {i: i, j: i} and {i: i, j: j}.
    """
    ways: list[dict[str, str]] = [{}]
    for letter in letters:
        longer = []
        for way in ways:
            for earlier in dict.fromkeys(way.values()):
                longer.append(way | {letter: earlier})
            longer.append(way | {letter: letter})  # it differs from all before it
        ways = longer
    return ways


def first_order_table(expansion: Expansion, coefficients: Mapping[Part, Coefficients]) -> dict[str, Any]:
    """The rule file in which each part is its constant plus its term of first order."""
    rule, weights = expansion.rule, expansion.weights
    base = weights.prover.subject.rule if weights else rule  # the rule whose variables the new one has
    coefficients = {
        part: Coefficients(*(_with_samples(rule, term) for term in pair)) for part, pair in coefficients.items()
    }
    lines = {part: expansion.line(*pair) for part, pair in coefficients.items()}
    assumptions = list(base.assumptions)
    table = {key: value for key, value in base.table.items() if key not in NOT_COPIED}
    table["name"] = f"{rule.name}, to first order in {expansion.small}"
    if "source" in rule.table:
        table["source"] = rule.table["source"]

    if OWN not in lines:
        table |= _chances_by_cases(lines)
    elif "choose" in base.formulas:
        keys, shift_is_zero = _with_shift(expansion, coefficients)
        table |= keys
        assumptions.append(shift_is_zero)
    else:
        table |= {part.key: str(build.add(TODAY.tree, line)) for part, line in lines.items()}

    if weights:
        read = set().union(*map(free_names, lines.values()))
        table["parameters"], assumptions = _without_unread_state(weights, read, table["parameters"], assumptions)
        if weights.total in read:
            table["description"] = f"{weights.total} stands for {weights.in_old_terms(name(weights.total))}."

    quoted = [] if weights else _formulas_of_state(rule)  # these stay as written, so their definitions are kept
    table["assume"] = list(map(str, assumptions))
    table["define"] = definitions_for(base, [*assumptions, *quoted])
    return table


def _formulas_of_state(rule: Rule) -> list[Node]:
    """The rule's updates, and its `choose` if it has one."""
    formulas = list(rule.updates.values())
    if "choose" in rule.formulas:
        formulas.append(rule.formulas["choose"])
    return formulas


def _without_unread_state(
    weights: coordinates.Coordinates, read: set[str], parameters: list[str], assumptions: list[Node]
) -> tuple[list[str], list[Node]]:
    """The parameters and assumptions, less the parts of the old state that the first-order rule does not read."""
    reads = weights.prover.subject.rule.reads
    unread = {weights.total, *weights.rule.state} - read

    def is_about_unread_alone(assumption: Node) -> bool:
        names = reads(assumption) - {"n"}
        return bool(names) and names <= unread

    kept = [assumption for assumption in assumptions if not is_about_unread_alone(assumption)]
    dropped = unread - set().union(*map(reads, kept))
    dropped_heads = {head(word, per_action) for word in dropped for per_action in (False, True)}
    return [declared for declared in parameters if declared not in dropped_heads], kept


def _chances_by_cases(lines: Mapping[Part, Node]) -> dict[str, str]:
    """One formula for each key, which chooses among that key's parts. The last part takes whatever is left."""
    formulas: dict[str, Node] = {}
    for part, line in reversed(list(lines.items())):
        formulas[part.key] = build.choice(part.condition(), line, formulas.get(part.key, line))
    return {key: str(formula) for key, formula in formulas.items()}


def _with_shift(expansion: Expansion, coefficients: Mapping[Part, Coefficients]) -> tuple[dict[str, Any], Node]:
    """Where sigma does not determine the step, the state stays, and a new variable carries the step.

    The new rule chooses by today's strategy plus shift[i], and its update puts the step into shift[i]. Returns the keys
    that say so, and the assumption that the shift is 0 today.
    """
    rule, taken = expansion.rule, names_in_use(expansion.prover)
    shift, k = fresh(["shift"], [*taken, *rule.definitions]), fresh("klm", taken)
    learner = cut_off_together(expansion, coefficients[OWN], coefficients[OTHER])
    heads = [head(word, per_action) for word, per_action in rule.state.items()]
    updates = {declared: declared for declared in heads}  # each old variable stays as it is
    was_played = build.compare("==", name("i"), name("j"))
    updates[f"{shift}[i]"] = str(build.choice(was_played, learner.own_step, learner.other_step))
    choose = build.add(learner.today, index(shift, name("i")))
    is_zero = Node("all", (build.compare("==", index(shift, name(k)), build.ZERO), TRUE), k)
    return {"choose": str(choose), "update": updates}, is_zero
