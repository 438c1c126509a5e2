"""The *mean dynamic* of a rule: f and the gain of its first-order rule, in the names of the rule itself.

They are derived as any rule's are. Then the names that only the first-order rule has are put out of the way: `total`
is written out, and `shift` is never met, since its steps are given to a rule whose state is just sigma.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from symlearn.derivation.closed_forms import motion_and_gain
from symlearn.derivation.cross_check import CrossCheck
from symlearn.derivation.lines import Steps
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
    truncated = Prover(Subject((first_order,)), original.patience)
    if weights:
        found = _with_total_written_out(_checked(truncated, motion_and_gain(truncated)), original, weights)
    elif first_order.state.keys() != rule.state.keys():  # the one variable that may have been added is the shift
        found = _without_the_shift(original, truncated, small)
    else:
        found = _checked(truncated, motion_and_gain(truncated))
    return replace(found, rule=rule, steps=_steps_to_keep(found))


def _checked(truncated: Prover, found: Derivation) -> Derivation:
    """The forms, once they have been compared with what the core makes of the first-order rule."""
    return CrossCheck(truncated).checked(replace(found, rule=truncated.subject.rule))


def _with_total_written_out(found: Derivation, original: Prover, weights: Coordinates) -> Derivation:
    total = numbered(weights.in_old_terms(name(weights.total)))
    return _rewritten(found, original, lambda formula: renamed(formula, {weights.total: total}))


def _without_the_shift(original: Prover, truncated: Prover, small: str) -> Derivation:
    """The forms are derived for any sigma, and so hold for the one that the first-order rule has today.

    That is the rule's own sigma, unless `choose` reads the parameter. Then it was cut off too, and is written out.
    """
    rule = original.subject.rule
    table, today = without_shift(truncated.subject.rule, rule)
    in_sigma = motion_and_gain(Prover(Subject((read_rule(table),)), original.patience))
    if choice_reads(rule, small):
        return _checked(truncated, _rewritten(in_sigma, truncated, lambda formula: _with_strategy(formula, today)))
    # No name changes, but the rule's own softmax may shorten the forms.
    return _rewritten(_checked(truncated, in_sigma), original, lambda formula: formula)


def _steps_to_keep(found: Derivation) -> Steps:
    """The lines of working are in names that are now gone, so they are dropped.

    But a gain that has a single line is just Σ f(i) πᵢ, and `render` then shows it so. That line is brought up to date.
    """
    kept: Steps = {}
    for key, lines in found.steps.items():  # `motion_and_gain` gives lines for the gain alone
        gain = found.forms[key]
        if len(lines) == 1 and isinstance(gain, Node):
            kept[key] = (replace(lines[0], formula=gain),)
    return kept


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
        if changed != form:  # the loops that were put in have numbers for variables, and all now get unused letters
            taken = {node.value for node in form.walk() if node.op in ("name", "index")} | free_names(changed)
            changed = unnumbered(numbered(changed), {*taken, *prover.subject.rule.parameters, "i"})
        if any(node.op == "worlds" for node in changed.walk()):  # the kernel has no term for that mean
            return changed
        return polished(prover, Quantity(changed, "i" if "i" in free_names(changed) else ""))

    return replace(found, forms={key: rewritten(form) for key, form in found.forms.items()})
