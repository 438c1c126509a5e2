"""What it means for two rules to be equal."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from symlearn.language.normal import conjuncts, normal_form
from symlearn.language.syntax import Node

if TYPE_CHECKING:
    from symlearn.rules.rule import Rule


def essence(rule: Rule) -> Hashable:
    """All but a rule's name, description and source, with formulas up to the rearrangements that SymPy makes."""

    def forms(table: Mapping[str, Node]) -> Hashable:
        return frozenset((key, normal_form(formula)) for key, formula in table.items())

    definitions = {
        (word, len(d.arguments), normal_form(d.body, {argument: place for place, argument in enumerate(d.arguments)}))
        for word, d in rule.definitions.items()
    }
    model, tables = rule.model, rule.model.response.tables_by_key
    formulas = model.response.formulas_by_key
    matrices = {(key, tuple(normal_form(e) for row in rows for e in row)) for key, rows in tables.items()}
    return (
        (rule.kind, rule.actions, model.observes, model.environments),
        (frozenset(rule.parameters.items()), frozenset(rule.state.items()), conjuncts(rule.assumptions)),
        (tuple(map(normal_form, rule.payoffs)), tuple(map(normal_form, model.holds.pinned or ()))),
        (forms(rule.values), forms(formulas), forms(rule.updates), frozenset(definitions), frozenset(matrices)),
    )
