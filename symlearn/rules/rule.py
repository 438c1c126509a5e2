"""A learning rule, imitation rule or protocol: the text that its author wrote, and the formulas read from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from symlearn.display import Displayed
from symlearn.language.interpreter import Code, Interpreter
from symlearn.language.labels import Labels, named_labels
from symlearn.language.normal import conjuncts, normal_form
from symlearn.language.syntax import Definition, Node, free_names
from symlearn.rules.model import Matrix, Model
from symlearn.rules.schema import RISK_PROPERTIES


@dataclass(frozen=True, repr=False, eq=False)
class Rule(Displayed):
    """Made by `load`, `loads`, or a constructor such as `LearningRule`.

    Names and the order of terms do not count in `==`.
    """

    table: Mapping[str, Any]  # the rule file's keys, with every formula as text
    model: Model  # what the rule means, whatever its form
    actions: int | None
    payoffs: tuple[Node, Node]
    parameters: Mapping[str, bool]  # name → whether it has one entry per action
    values: Mapping[str, Node]  # the parameters that are set
    assumptions: tuple[Node, ...]
    definitions: Mapping[str, Definition]
    updates: Mapping[str, Node]
    state: Mapping[str, bool]  # name → whether it has one entry per action; sigma is here unless `choose` gives it
    file: Path | None = None  # where it was loaded from, which no output may replace

    # The rule in its author's terms: for users, and for its display.

    @property
    def kind(self) -> str:
        return self.model.holds.kind

    @property
    def samples(self) -> int:
        return self.model.observes.peers

    @property
    def forgone(self) -> bool:
        return self.model.observes.forgone

    @property
    def environments(self) -> str:
        return self.model.environments.name

    @property
    def sigma(self) -> tuple[Node, ...] | None:
        return self.model.holds.pinned

    @cached_property
    def formulas(self) -> Mapping[str, Node]:
        return self.model.response.formulas_by_key

    @cached_property
    def matrices(self) -> Mapping[str, Matrix]:
        return self.model.response.tables_by_key

    # What is the same for every form

    @property
    def name(self) -> str:
        return str(self.table.get("name") or f"Unnamed {self.model.holds.noun}")

    @property
    def shares(self) -> str:
        """The name of today's distribution over the actions."""
        return self.model.holds.shares

    @cached_property
    def distributions(self) -> set[str]:
        """The names of the vectors at a point that sum to 1: today's shares, and those of any peers."""
        return {self.shares, "p"} if self.model.observes.peers else {self.shares}

    @property
    def properties(self) -> tuple[str, ...]:
        """Those that a check reports unasked."""
        return self.model.properties

    @property
    def every_property(self) -> tuple[str, ...]:
        """Those that a check may be asked for, in the order of a report."""
        return (*self.model.holds.properties, *RISK_PROPERTIES)

    @property
    def fixed(self) -> tuple[str, ...]:
        """The parameters and the variables of the state whose values the rule itself gives."""
        return (*self.values, "sigma") if self.model.holds.pinned else tuple(self.values)

    def every_formula(self) -> Iterator[Node]:
        """All the formulas of the rule, but for its definitions and the plain numbers in its tables."""
        yield from self.payoffs
        yield from self.assumptions
        yield from self.model.response.formulas_by_key.values()
        yield from self.updates.values()
        yield from self.model.holds.pinned or ()
        yield from self.values.values()
        for matrix in self.model.response.tables_by_key.values():
            yield from (entry for row in matrix for entry in row if entry.op != "number")

    def formulas_and_definitions(self) -> Iterator[Node]:
        """`every_formula`, and then the body of each definition."""
        yield from self.every_formula()
        yield from (definition.body for definition in self.definitions.values())

    def key_of(self, formula: Node) -> str:
        """Where in the rule file one of its formulas stands."""
        for key, other in self.model.response.formulas_by_key.items():
            if other is formula:
                return key
        for word, update in self.updates.items():
            if update is formula:
                return f"update.{word}"
        for key, rows in self.model.response.tables_by_key.items():
            if any(formula in row for row in rows):
                return key
        return "assume"

    def reads(self, formula: Node) -> set[str]:
        """The names that a formula reads, directly or through the rule's definitions."""
        return free_names(formula, self.definitions)

    @cached_property
    def assumptions_in_order(self) -> list[Node]:
        """The assumptions, with those on n alone first, since the others may name actions that exist only then."""
        return sorted(self.assumptions, key=lambda assumption: not self.reads(assumption) <= {"n"})

    @cached_property
    def state_assumptions(self) -> list[Node]:
        """The assumptions that read the state, which a step can therefore break."""
        state = {"sigma", *self.state} if self.model.holds.mixes else set()  # a population's shares take no step
        return [assumption for assumption in self.assumptions if self.reads(assumption) & state]

    @cached_property
    def labels(self) -> Labels:
        """The largest action that the rule names, and whether it treats all later ones alike."""
        if self.actions and (self.model.holds.pinned or self.model.response.is_literal):
            return Labels(self.actions)
        actions = {"i", "j", "k", "r"} - {*self.parameters, *self.state}  # the author's letters for actions
        return named_labels(self.every_formula(), self.definitions, actions)

    @cached_property
    def _compiled(self) -> tuple[Interpreter, dict[int, tuple[Code, Node]]]:
        return Interpreter(self.definitions), {}

    def code(self, formula: Node) -> Code:
        """One of the rule's formulas, ready to run."""
        interpreter, known = self._compiled
        found = known.get(id(formula))
        if found is None:
            # The formula is kept too, so that no other object can get its id.
            found = known[id(formula)] = interpreter.compile(formula), formula
        return found[0]

    @cached_property
    def _essence(self) -> Hashable:
        return _essence_of(self)

    def __eq__(self, other: object) -> bool:
        return self._essence == other._essence if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._essence)

    def __repr__(self) -> str:
        return f"<{self.kind} rule {self.name!r}>"


def _essence_of(rule: Rule) -> Hashable:
    """All but a rule's name, description and source, with formulas up to the rearrangements that SymPy makes."""

    def forms(table: Mapping[str, Node]) -> Hashable:
        return frozenset((key, normal_form(formula)) for key, formula in table.items())

    def definition_form(definition: Definition) -> Hashable:
        places = {argument: place for place, argument in enumerate(definition.arguments)}  # their names do not count
        return len(places), normal_form(definition.body, places)

    def matrix_form(rows: Matrix) -> Hashable:
        return tuple(normal_form(entry) for row in rows for entry in row)

    model = rule.model
    return (
        rule.kind,
        rule.actions,
        model.observes,
        model.environments,
        frozenset(rule.parameters.items()),
        frozenset(rule.state.items()),
        conjuncts(rule.assumptions),
        tuple(map(normal_form, rule.payoffs)),
        tuple(map(normal_form, model.holds.pinned or ())),
        forms(rule.values),
        forms(model.response.formulas_by_key),
        forms(rule.updates),
        frozenset((word, definition_form(definition)) for word, definition in rule.definitions.items()),
        frozenset((key, matrix_form(rows)) for key, rows in model.response.tables_by_key.items()),
    )
