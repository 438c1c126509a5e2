"""Merges the transcripts of many proofs, which have much in common, into one table of terms and one of steps."""

import json
from collections.abc import Mapping
from typing import Any


class Rows:
    """A table that holds each row once."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self.places: dict[str, int] = {}

    def place(self, row: list[Any]) -> int:
        """The number of the row, which is added if it is new."""
        key = repr(row)
        if key not in self.places:
            self.places[key] = len(self.rows)
            self.rows.append(row)
        return self.places[key]


class SharedTables:
    def __init__(self) -> None:
        self.terms = Rows()
        self.steps = Rows()
        self.last_steps: dict[str, int] = {}  # by transcript

    def add(self, transcript: str) -> int:
        """Adds a proof, and returns the number of its last step, which is its theorem."""
        if transcript not in self.last_steps:
            self.last_steps[transcript] = self._merge(transcript)
        return self.last_steps[transcript]

    def _merge(self, transcript: str) -> int:
        """Adds the rows in order. Each refers only to earlier ones, whose new numbers are known by then."""
        terms, steps = json.loads(transcript)
        term_places: list[int] = []
        for operator, arguments, *value in terms:
            term_places.append(self.terms.place([operator, [term_places[old] for old in arguments], *value]))
        step_places: list[int] = []
        for step in steps:
            step_places.append(self.steps.place(_renumbered(step, {"term": term_places, "step": step_places})))
        return step_places[-1]


def _renumbered(argument: Any, places: Mapping[str, list[int]]) -> Any:
    """A step or one of its arguments, with the new number in each reference: {"term": number} or {"step": number}."""
    if isinstance(argument, list):
        return [_renumbered(part, places) for part in argument]
    if isinstance(argument, dict):
        return {kind: places[kind][old] for kind, old in argument.items()}
    return argument
