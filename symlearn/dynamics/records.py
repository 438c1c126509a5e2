"""What `simulate` answers, and how it is written as CSV, JSON or a table."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from symlearn.display import printable
from symlearn.dynamics.arrays import Array
from symlearn.dynamics.expected import Flow
from symlearn.dynamics.games import Game
from symlearn.dynamics.outputs import table_output
from symlearn.files.output import ending
from symlearn.render.plain import safe


@dataclass(frozen=True, eq=False)
class History:
    """One population's shares, or one learner's mixed strategy, and the expected payoff that goes with them."""

    rule: str
    actions: tuple[str, ...]
    path: Array  # with no noise, by (recorded step, action)
    sampled: Array  # by (run, recorded step, action)
    path_payoff: Array  # by recorded step
    sampled_payoff: Array  # by (run, recorded step)
    along_f: bool  # whether each step of the path is f. If not, the path is `choose` of the mean state

    @property
    def path_name(self) -> str:
        return "expected" if self.along_f else "mean_state"

    @property
    def expected(self) -> Array | None:
        return self.path if self.along_f else None

    @property
    def expected_payoff(self) -> Array | None:
        return self.path_payoff if self.along_f else None

    def series(self, summary: bool = False) -> Iterator[tuple[str, Array, Array]]:
        """The name, shares and payoff of the path with no noise, of the mean of the runs, and of each run."""
        yield self.path_name, self.path, self.path_payoff
        if len(self.sampled):
            yield "mean", self.sampled.mean(axis=0), self.sampled_payoff.mean(axis=0)
        for run in range(0 if summary else len(self.sampled)):
            yield str(run + 1), self.sampled[run], self.sampled_payoff[run]


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    game: Game
    flows: tuple[Flow, ...]
    settings: Mapping[str, int]  # steps, runs, every and seed; individuals too, for an imitation rule
    steps: Array  # those that were recorded
    populations: tuple[History, ...]
    notes: tuple[str, ...]

    @property
    def inputs(self) -> list[Path]:
        """The files of the game and the rules."""
        files = [self.game.file, *(flow.player.rule.file for flow in self.flows)]
        return [file for file in files if file]

    @property
    def expected(self) -> Array | None:
        """The first population's expected motion, by (recorded step, action), if its path is that."""
        return self.populations[0].expected

    @property
    def path(self) -> Array:
        """The first population's path with no noise: the expected motion, or else `choose` of the mean state."""
        return self.populations[0].path

    @property
    def sampled(self) -> Array:
        """The first population's runs, by (run, recorded step, action)."""
        return self.populations[0].sampled

    @property
    def title(self) -> str:
        return f"{' against '.join(dict.fromkeys(history.rule for history in self.populations))} · {self.game.name}"

    @property
    def path_label(self) -> str:
        """What a picture calls the paths with no noise."""
        labels = ["expected motion" if history.along_f else "at the mean state" for history in self.populations]
        return " / ".join(dict.fromkeys(labels))

    def to_csv(self, summary: bool = False) -> str:
        """With `summary`, the single runs are left out."""
        width = max(len(history.actions) for history in self.populations)
        lines = [",".join(["population", "run", "step", "payoff", *(f"share_{a + 1}" for a in range(width))])]
        for number, history in enumerate(self.populations, 1):
            size = len(history.actions)
            for run, shares, payoff in history.series(summary):
                row = f"{number},{run},%d" + ",%.10g" * (1 + size) + "," * (width - size)
                lines += [row % tuple(values) for values in np.column_stack([self.steps, payoff, shares]).tolist()]
        return "\n".join(lines) + "\n"

    def to_json(self, summary: bool = False) -> dict[str, Any]:
        def population(history: History) -> dict[str, Any]:
            paths = [{"shares": s.tolist(), "payoff": payoff.tolist()} for _, s, payoff in history.series(summary)]
            found = {"rule": history.rule, "actions": list(history.actions)}
            return found | dict(zip((history.path_name, "mean"), paths, strict=False)) | {"runs": paths[2:]}

        return {
            "game": self.game.name,
            "kind": self.game.kind,
            "settings": dict(self.settings),
            "steps": self.steps.tolist(),
            "populations": list(map(population, self.populations)),
            "notes": list(self.notes),
        }

    def text(self, as_json: bool = False, summary: bool = False) -> str:
        return json.dumps(self.to_json(summary)) + "\n" if as_json else self.to_csv(summary)

    def save(self, path: str | PathLike[str], as_json: bool = False, summary: bool = False) -> None:
        """Writes JSON to a file that ends in .json, and otherwise CSV."""
        table_output(path, as_json, self.inputs).write(self.text(as_json or ending(path) == ".json", summary))

    def _heading(self) -> str:
        shown = (f"{key} = {value}" for key, value in self.settings.items() if key != "every")
        return f"{self.title} · {', '.join(shown)}"

    def _tables(self) -> Iterator[list[list[str]]]:
        for number, history in enumerate(self.populations, 1):
            ends = [("start", history.path[0], history.path_payoff[0])]
            for run, shares, payoff in history.series(summary=True):
                ends.append((f"end, {'mean of runs' if run == 'mean' else run}", shares[-1], payoff[-1]))
            head = [f"population {number}" * (len(self.populations) > 1), *history.actions, "payoff"]
            yield [head, *([name, *(f"{x:.4f}" for x in (*shares, payoff))] for name, shares, payoff in ends)]

    def __str__(self) -> str:
        lines = [self._heading()]
        for table in self._tables():
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
        return printable("\n".join(map(safe, [*lines, *(f"note: {note}" for note in self.notes)])))

    def __repr__(self) -> str:
        return f"<Simulation of {safe(self._heading())}>"

    def _repr_html_(self) -> str:
        def tag(name: str, text: str) -> str:
            return f"<{name}>{html.escape(safe(text))}</{name}>"

        parts = [tag("p", self._heading())]
        for head, *rows in self._tables():
            cells = [[tag("th", text) for text in head], *([tag("td", text) for text in row] for row in rows)]
            parts += ["<table>", *(f"<tr>{''.join(row)}</tr>" for row in cells), "</table>"]
        parts += [tag("p", f"Note: {note}") for note in self.notes]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'  # so that a $ in a name is text
