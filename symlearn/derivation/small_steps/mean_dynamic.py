"""The *mean dynamic* of a rule: f and the gain of its first-order rule, in the names of the rule itself.

They are derived as any rule's are. Then the names that only the first-order rule has are put out of the way: `total`
is written out, and `shift` is never met, since its steps are given to a rule whose state is just sigma.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from symlearn.derivation.closed_forms import motion_and_gain
from symlearn.derivation.cross_check import CrossCheck
from symlearn.derivation.polish.letters import numbered, renamed, unnumbered
from symlearn.derivation.polish.polishing import polished
from symlearn.derivation.quantities import Quantity
from symlearn.derivation.small_steps.coordinates import Coordinates
from symlearn.derivation.small_steps.expansion import choice_reads
from symlearn.derivation.small_steps.rule_file import without_shift
from symlearn.language.syntax import Node, free_names, name
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Derivation, Form
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule


def mean_dynamic(original: Prover, small: str, first_order: Rule, weights: Coordinates | None) -> Derivation:
    """`weights` are the coordinates that the first-order rule is written in, if not the rule's own."""
    rule = original.subject.rule
    prover = Prover(Subject((first_order,)), original.patience)
    has_shift = not weights and first_order.state.keys() != rule.state.keys()
    if has_shift:
        table, today = without_shift(first_order, rule)
        found = motion_and_gain(Prover(Subject((read_rule(table),)), original.patience))
        if choice_reads(rule, small):  # the rule's own sigma has terms that the first-order rule's has not
            found = _rewritten(found, prover, lambda formula: _with_strategy(formula, today))
    else:
        found = motion_and_gain(prover)
    found = CrossCheck(prover).checked(replace(found, rule=first_order))
    if weights:
        total = numbered(weights.in_old_terms(name(weights.total)))
        found = _rewritten(found, original, lambda formula: renamed(formula, {weights.total: total}))
    elif has_shift and not choice_reads(rule, small):  # no name changes, but the rule's own softmax may shorten it
        found = _rewritten(found, original, lambda formula: formula)
    # Of the steps, all that is kept is whether the gain is just its definition, which is how that is shown.
    steps = {
        key: (replace(lines[0], formula=gain),)
        for key, lines in found.steps.items()
        if len(lines) == 1 and isinstance(gain := found.forms[key], Node)
    }
    return replace(found, rule=rule, steps=steps)


def _with_strategy(formula: Node, today: Node) -> Node:
    """The formula with `today`, which is in i, in place of each sigma[k]."""
    if (formula.op, formula.value) == ("index", "sigma"):
        return renamed(numbered(today), {"i": formula.args[0]})
    return formula.with_args(_with_strategy(arg, today) for arg in formula.args)


def _rewritten(found: Derivation, prover: Prover, change: Callable[[Node], Node]) -> Derivation:
    """Changes the names in each form, and then polishes it with what the prover's rule says of those."""

    def rewritten(form: Form) -> Form:
        if not isinstance(form, Node):
            return tuple(map(rewritten, form))
        changed = change(form)
        if changed != form:
            taken = {node.value for node in form.walk() if node.op in ("name", "index")} | free_names(changed)
            changed = unnumbered(numbered(changed), {*taken, *prover.subject.rule.parameters, "i"})
        if any(node.op == "worlds" for node in changed.walk()):  # the kernel has no term for that mean
            return changed
        return polished(prover, Quantity(changed, "i" if "i" in free_names(changed) else ""))

    return replace(found, forms={key: rewritten(form) for key, form in found.forms.items()})
