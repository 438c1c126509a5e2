"""A rule to first order in a small parameter. That is again a rule, and goes to the same checker."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from symlearn.checks.verdicts import refuse_bad_input
from symlearn.derivation.quantities import Quantity
from symlearn.derivation.small_steps import coordinates
from symlearn.derivation.small_steps.cross_check import check_first_order
from symlearn.derivation.small_steps.degrees import degree_at_most
from symlearn.derivation.small_steps.expansion import TERMS, TODAY, Expansion, WrittenExpansion, choice_reads
from symlearn.derivation.small_steps.rule_file import first_order_table, has_too_many_cases, parts_to_expand
from symlearn.derivation.ties import counts_ties_after_a_draw
from symlearn.errors import InputError, TimeLimit
from symlearn.language import build
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule

LONGEST_REWRITING = 150  # of an affine rule: past this, the rule as written is easier to read and to decide


class FirstOrder(NamedTuple):
    table: dict[str, Any]  # the rule file, with no bound on the parameter yet
    dropped: int | None = None  # the order of the first term that is dropped; None if the rule is affine
    exactly: bool = True  # a term of that order is known not to be zero; otherwise the order may be higher
    weights: coordinates.Coordinates | None = None  # those that it is written in, if not the rule's own


def first_order(rule: Rule, small: str, patience: float) -> FirstOrder:
    """Expands the rule in the parameter, and compares the result with the rule itself in the core."""
    if rule.parameters[small] or small in rule.values or any(small in rule.reads(end) for end in rule.payoffs):
        raise InputError(f"{small} must be one free number, and no end of the payoff range", "small")
    prover = Prover(Subject((rule,)), patience)
    refuse_bad_input(prover)
    parts = parts_to_expand(rule)
    quantities = list(parts.values())
    weights = _weights(prover, small, quantities)
    # Whether the rule is affine is asked in its own variables, since it may then be kept as it is written.
    in_own_state = _expansion(rule, small, prover, None)
    expansion = _expansion(rule, small, weights.prover, weights) if weights else in_own_state

    today_varies = choice_reads(rule, small)
    varying = [TODAY, *quantities] if today_varies else quantities
    is_affine = all(_is_affine(in_own_state, quantity) for quantity in varying)
    as_written = FirstOrder({"assume": [], **rule.table})  # an affine rule is its own first-order rule
    if is_affine and (today_varies or has_too_many_cases(rule) or counts_ties_after_a_draw(prover)):
        return as_written
    try:
        coefficients = {part: expansion.coefficients(quantity) for part, quantity in parts.items()}
        length = sum(build.size(term) for pair in coefficients.values() for term in pair)
        if is_affine and length > LONGEST_REWRITING:
            return as_written
        table = first_order_table(expansion, coefficients)
    except TimeLimit:
        if is_affine:
            return as_written
        raise

    check_first_order(prover, small, read_rule(table), weights, is_affine)
    if is_affine:
        return FirstOrder(table, weights=weights)
    return FirstOrder(table, *_order_dropped(expansion, quantities), weights)


def _expansion(rule: Rule, small: str, prover: Prover, weights: coordinates.Coordinates | None) -> Expansion:
    return (WrittenExpansion if has_too_many_cases(rule) else Expansion)(rule, small, prover, weights)


def _weights(prover: Prover, small: str, steps: Sequence[Quantity]) -> coordinates.Coordinates | None:
    """Coordinates in which the weights are today's mixed strategy, as far as first order can tell."""
    rule = prover.subject.rule
    weights = coordinates.find(prover, lambda variables: variables | {small: 0})
    if weights is None or not coordinates.covers(prover, weights):
        return None
    if not choice_reads(rule, small):
        return weights
    # Today's strategy is off by a term of first order. That changes the motion at second order only if the step is
    # itself of first order.
    expansion = _expansion(rule, small, weights.prover, weights)
    starts_at_sigma = expansion.equals(TODAY, 0, TODAY.tree)
    return weights if starts_at_sigma and all(expansion.equals(step, 0) for step in steps) else None


def _order_dropped(expansion: Expansion, quantities: Sequence[Quantity]) -> tuple[int, bool]:
    """The order of the first term dropped, and whether it is certainly no higher."""
    today_is_cut_too = choice_reads(expansion.rule, expansion.small)
    for power in range(2, TERMS):
        is_zero = [expansion.equals(quantity, power) for quantity in quantities]  # each is None if it is not known
        if today_is_cut_too or not all(is_zero):
            return power, any(answer is False for answer in is_zero)
    return TERMS, False


def _is_affine(expansion: Expansion, part: Quantity) -> bool:
    """Whether a part of the rule is affine in the parameter, so that nothing is dropped."""
    return degree_at_most(expansion.prover, part, expansion.small) <= 1 or expansion.is_its_line(part)
