"""The keys of a rule file, for `limit`: which are expanded, and under which the results are written.

The first-order rule keeps the form of the given one. `parts` turns each key into quantities that can be expanded.
Each part becomes a *line*, constant + small × slope. The lines go into the new file in one of three ways:

- An imitator's become `switch` and `explore`, and a protocol's becomes `rate`.
- A learner's become `own` and `other`, if her state is the mixed strategy or can be written through it.
- Otherwise her state stays as it is, and the lines go into the update of a new variable (see `_with_shift`).
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from symlearn.derivation.inlining import names_in_use
from symlearn.derivation.polish.letters import numbered
from symlearn.derivation.quantities import Quantity, motion_glossary
from symlearn.derivation.small_steps import coordinates
from symlearn.derivation.small_steps.declarations import definitions_for
from symlearn.derivation.small_steps.expansion import TODAY, Coefficients, Expansion
from symlearn.derivation.small_steps.parts import (
    Part,
    cases_of_a_chance,
    joined_by_key,
    learners_step,
    whole_chance,
    with_samples,
)
from symlearn.derivation.small_steps.todays_strategy import cut_off_together
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.syntax import TRUE, Node, free_names, index, name, sample_name
from symlearn.rules.reading import variable_head
from symlearn.rules.rule import Rule

NOT_COPIED = ("A", "B", "description", "define", "assume")  # keys that the first-order rule drops or writes afresh
OWN, OTHER, RATE = Part("own"), Part("other"), Part("rate")
WAS_PLAYED = build.compare("==", name("i"), name("j"))
PLAIN_LETTERS = set("ixjykzr")  # the arguments of a chance that reads none of s, played[t] and paid[t]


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
        return any(not set(part.arguments) <= PLAIN_LETTERS for part in rule.model.response.parts.values())
    return any(sample_name("played", 1) in rule.reads(formula) for formula in formulas)


def parts_to_expand(rule: Rule) -> dict[Part, Quantity]:
    """A protocol's rate, a learner's steps, or an imitator's chances to switch and to explore."""
    if "rate" in rule.formulas:
        return {RATE: motion_glossary(rule).quantity("rate(i, j)", "i j")}
    is_whole = has_too_many_cases(rule)
    if "switch" not in rule.formulas:
        return {
            OWN: learners_step(rule, played="i", actions="i", with_peers_actions=is_whole),
            OTHER: learners_step(rule, played="j", actions="j i", with_peers_actions=is_whole),
        }
    parts: dict[Part, Quantity] = {}
    for key, target in (("switch", "j"), ("explore", "r")):
        if key in rule.formulas:
            parts |= whole_chance(rule, key) if is_whole else cases_of_a_chance(rule, key, target)
    return parts


def first_order_table(expansion: Expansion, coefficients: Mapping[Part, Coefficients]) -> dict[str, Any]:
    """The rule file in which each part is its constant plus its term of first order."""
    rule, weights = expansion.rule, expansion.weights
    base = weights.prover.subject.rule if weights else rule  # the rule whose variables the new one has
    coefficients = {
        part: Coefficients(*(with_samples(rule, term) for term in pair)) for part, pair in coefficients.items()
    }
    if OWN in coefficients and [*map(numbered, coefficients[OWN])] == [*map(numbered, coefficients[OTHER])]:
        coefficients[OWN] = coefficients[OTHER]  # they differ only in the letters of their loops
    lines = {part: expansion.line(*pair) for part, pair in coefficients.items()}
    assumptions = list(base.assumptions)
    table = {key: value for key, value in base.table.items() if key not in NOT_COPIED}
    table["name"] = f"{rule.name}, to first order in {expansion.small}"
    if "source" in rule.table:
        table["source"] = rule.table["source"]

    if OWN not in lines:  # an imitator or a protocol
        table |= joined_by_key(lines)
    elif "choose" in base.formulas:  # a learner whose state stays
        keys, shift_is_zero = _with_shift(expansion, coefficients)
        table |= keys
        assumptions.append(shift_is_zero)
    else:  # a learner whose state is her mixed strategy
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
    dropped_heads = {variable_head(word, per_action) for word in dropped for per_action in (False, True)}
    return [declared for declared in parameters if declared not in dropped_heads], kept


def _with_shift(expansion: Expansion, coefficients: Mapping[Part, Coefficients]) -> tuple[dict[str, Any], Node]:
    """Where sigma does not determine the step, the state stays, and a new variable carries the step.

    The new rule chooses by today's strategy plus shift[i], and its update puts the step into shift[i]. Returns the keys
    that say so, and the assumption that the shift is 0 today.
    """
    rule, taken = expansion.rule, names_in_use(expansion.prover)
    shift, k = fresh(["shift"], [*taken, *rule.definitions]), fresh("klm", taken)
    learner = cut_off_together(expansion, coefficients[OWN], coefficients[OTHER])
    heads = [variable_head(word, per_action) for word, per_action in rule.state.items()]
    updates = {declared: declared for declared in heads}  # each old variable stays as it is
    updates[f"{shift}[i]"] = str(build.choice(WAS_PLAYED, learner.own_step, learner.other_step))
    choose = build.add(learner.today, index(shift, name("i")))
    is_zero = Node("all", (build.compare("==", index(shift, name(k)), build.ZERO), TRUE), k)
    return {"choose": str(choose), "update": updates}, is_zero


def without_shift(first_order: Rule, original: Rule) -> tuple[dict[str, Any], Node]:
    """Undoes `_with_shift`: a rule with the same steps, whose state is any sigma, and today's strategy in i.

    The old state becomes parameters. What holds for every sigma holds for the one that the state gives.
    """
    (shift,) = first_order.state.keys() - original.state.keys()
    table = {key: value for key, value in first_order.table.items() if key not in ("choose", "update")}
    heads = [variable_head(word, per_action) for word, per_action in original.state.items()]
    table["parameters"] = [*table.get("parameters", ()), *heads]
    table["assume"] = [str(each) for each in first_order.assumptions if shift not in first_order.reads(each)]
    step = first_order.updates[shift]
    is_by_cases = step.op == "if" and step.args[0] == WAS_PLAYED
    own, other = step.args[1:] if is_by_cases else (step, step)
    table["own"] = str(build.add(TODAY.tree, own))
    table["other"] = str(build.add(TODAY.tree, other))
    return table, build.sub(first_order.formulas["choose"], index(shift, name("i")))
