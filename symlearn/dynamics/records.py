"""What `simulate` answers, and how it is written as CSV, JSON or a table."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from symlearn.display import printable
from symlearn.dynamics.expected import Flow
from symlearn.dynamics.games import Game, Settings
from symlearn.dynamics.outputs import table_output
from symlearn.dynamics.players import Player, files_of, title_of, values_of
from symlearn.files.output import ending
from symlearn.floating.arrays import Array, listing
from symlearn.render.plain import safe
from symlearn.render.table import table

PATH_LABELS = {"expected": "expected motion", "estimated": "estimated motion", "mean_state": "at the mean state"}


class Series(NamedTuple):
    """One path through the recorded steps."""

    name: str  # as the column `run` of the CSV gives it
    shares: Array  # by (recorded step, action)
    payoff: Array  # by recorded step

    def to_json(self) -> dict[str, Any]:
        return {"shares": self.shares.tolist(), "payoff": self.payoff.tolist()}

    def __repr__(self) -> str:
        ends = f"from {listing(self.shares[0])} to {listing(self.shares[-1])}"
        return f"<Series {self.name!r} of {len(self.shares):,} recorded steps, {ends}>"


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """One population's shares, or one learner's mixed strategy, and the expected payoff that goes with them."""

    rule: str
    actions: tuple[str, ...]
    path: Array  # with no noise, by (recorded step, action)
    sampled: Array  # by (run, recorded step, action). A summary has no runs here
    path_payoff: Array  # by recorded step
    sampled_payoff: Array  # by (run, recorded step)
    along_f: bool  # whether each step of the path is f. If not, the path is `choose` of the mean state
    is_estimate: bool = False  # whether each step of the path is the mean over some random observations only
    mean: Series | None = None  # of the runs, if there were any

    @property
    def path_name(self) -> str:
        if not self.along_f:
            return "mean_state"
        return "estimated" if self.is_estimate else "expected"

    @property
    def expected(self) -> Array | None:
        return self.path if self.path_name == "expected" else None

    @property
    def expected_payoff(self) -> Array | None:
        return self.path_payoff if self.path_name == "expected" else None

    def series(self, summary: bool = False) -> Iterator[Series]:
        """The path with no noise, the mean of the runs if there are any, and, unless in a `summary`, each run."""
        yield Series(self.path_name, self.path, self.path_payoff)
        if self.mean:
            yield self.mean
        if not summary:
            yield from self.runs()

    def runs(self) -> Iterator[Series]:
        for number, (shares, payoff) in enumerate(zip(self.sampled, self.sampled_payoff, strict=True), 1):
            yield Series(str(number), shares, payoff)

    def to_json(self, summary: bool = False) -> dict[str, Any]:
        found: dict[str, Any] = {"rule": self.rule, "actions": list(self.actions)}
        for series in self.series(summary=True):
            found[series.name] = series.to_json()
        found["runs"] = [] if summary else [run.to_json() for run in self.runs()]
        return found

    def __repr__(self) -> str:
        sizes = f"{len(self.actions)} actions, {len(self.path):,} recorded steps, {len(self.sampled):,} runs kept"
        return f"<History of {self.rule!r}: {sizes}>"


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """The paths of every population in a game, and the settings that gave them."""

    game: Game
    flows: tuple[Flow, ...]
    settings: Settings  # steps, runs, every and seed; and individuals, dt and draws where they are used
    steps: Array  # those that were recorded
    populations: tuple[History, ...]
    notes: tuple[str, ...]

    @property
    def inputs(self) -> list[Path]:
        """The files of the game and the rules."""
        return files_of(self._players, self.game)

    @property
    def _players(self) -> list[Player]:
        return [flow.player for flow in self.flows]

    @property
    def expected(self) -> Array | None:
        """The first population's expected motion, by (recorded step, action), if its path is that."""
        return self.populations[0].expected

    @property
    def path(self) -> Array:
        """The first population's path with no noise: whichever its `History.path_name` says."""
        return self.populations[0].path

    @property
    def sampled(self) -> Array:
        """The first population's runs, by (run, recorded step, action)."""
        return self.populations[0].sampled

    @property
    def mean(self) -> Array | None:
        """The mean of the first population's runs, by (recorded step, action), if there were any."""
        mean = self.populations[0].mean
        return mean.shares if mean else None

    @property
    def title(self) -> str:
        return title_of(self._players, self.game)

    @property
    def caption(self) -> list[str]:
        """The values that a picture's reader needs: the parameters, and the size of a sampled population."""
        has_populations = self.settings["runs"] and "individuals" in self.settings
        return [values_of(self._players), f"{self.settings['individuals']:,} individuals" if has_populations else ""]

    @property
    def path_label(self) -> str:
        """What a picture calls the paths with no noise."""
        labels = [PATH_LABELS[history.path_name] for history in self.populations]
        return " / ".join(dict.fromkeys(labels))

    def to_csv(self, summary: bool = False) -> str:
        """A line for each population, path and recorded step. With `summary`, the single runs are left out."""
        width = max(len(history.actions) for history in self.populations)
        lines = [",".join(["population", "run", "step", "payoff", *(f"share_{a + 1}" for a in range(width))])]
        for number, history in enumerate(self.populations, 1):
            size = len(history.actions)
            # The step, the payoff and the shares, then empty cells if the other population has more actions.
            cells = "%d" + ",%.10g" * (1 + size) + "," * (width - size)
            for series in history.series(summary):
                template = f"{number},{series.name},{cells}"
                rows = np.column_stack([self.steps, series.payoff, series.shares]).tolist()
                lines += [template % tuple(row) for row in rows]
        return "\n".join(lines) + "\n"

    def to_json(self, summary: bool = False) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "kind": self.game.kind,
            "settings": dict(self.settings),
            "steps": self.steps.tolist(),
            "populations": [history.to_json(summary) for history in self.populations],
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
        """For each population, the rows of a table of where it starts and ends. The first row is the head."""
        for number, history in enumerate(self.populations, 1):
            corner = f"population {number}" if len(self.populations) > 1 else ""
            rows = [[corner, *history.actions, "payoff"], _row("start", history.path[0], history.path_payoff[0])]
            for series in history.series(summary=True):
                name = "mean of runs" if series.name == "mean" else series.name
                rows.append(_row(f"end, {name}", series.shares[-1], series.payoff[-1]))
            yield rows

    def __str__(self) -> str:
        lines = [self._heading()]
        for rows in self._tables():
            lines += table(rows, indent="  ", gap=2)
        lines += [f"note: {note}" for note in self.notes]
        return printable("\n".join(map(safe, lines)))

    def __repr__(self) -> str:
        return f"<Simulation of {safe(self._heading())}>"

    def _repr_html_(self) -> str:
        def tag(name: str, text: str) -> str:
            return f"<{name}>{html.escape(safe(text))}</{name}>"

        def table_row(cell_tag: str, cells: list[str]) -> str:
            return f"<tr>{''.join(tag(cell_tag, cell) for cell in cells)}</tr>"

        parts = [tag("p", self._heading())]
        for head, *rows in self._tables():
            parts += ["<table>", table_row("th", head), *(table_row("td", row) for row in rows), "</table>"]
        parts += [tag("p", f"Note: {note}") for note in self.notes]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'  # so that a $ in a name is text


def _row(name: str, shares: Array, payoff: float) -> list[str]:
    return [name, *(f"{value:.4f}" for value in (*shares, payoff))]
