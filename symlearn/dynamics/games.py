"""Reads a game file: a bandit, a symmetric game, or a game of two populations."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from symlearn.dynamics.arrays import Array, Lotteries, read_number
from symlearn.errors import InputError
from symlearn.files.reading import read_text, toml_table
from symlearn.files.tables import below_heading, formula_text, known_keys, listed, plain_word, subtable, whole_number
from symlearn.input_limits import SimulationLimits as limits
from symlearn.records.cases import Entry, read_bandit, read_entries

SIDE_KEYS = ("payoffs", "actions", "start", "state", "parameters")
SETTINGS = {  # the least and the most
    "steps": (1, limits.STEPS),
    "runs": (0, limits.NUMBERS),
    "individuals": (2, limits.NUMBERS),
    "every": (1, limits.STEPS),
    "seed": (0, 2**63 - 1),
}
KEYS = ("name", "description", "bandit", *SIDE_KEYS, "second", *SETTINGS)
ROUNDING = 1e-9  # in probabilities that should sum to 1

Lottery = dict[float, float]  # payoff → probability
_number = cache(read_number)


@dataclass(frozen=True, eq=False)
class Side:
    """What one population can do and earn. In a bandit the opponent has one action."""

    key: str  # what its keys start with in the file
    labels: tuple[str, ...]
    payoffs: Array  # by (action, outcome); an action with few outcomes repeats one with no chance
    chances: Array  # by (action, outcome, the opponent's action)
    start: Array | None
    state: Mapping[str, Entry]
    parameters: Mapping[str, Entry]

    @property
    def size(self) -> int:
        return len(self.labels)

    @cached_property
    def means(self) -> Array:
        """By (action, the opponent's action)."""
        return np.einsum("ao,aob->ab", self.payoffs, self.chances)

    def facing(self, opponent: Array) -> Lotteries:
        """The bandit that the opponent's shares make, at each point."""
        return self.payoffs, self.chances @ opponent


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """Made by `load_game`. Its kind is "bandit", "symmetric game" or "two-population game"."""

    name: str
    kind: str
    sides: tuple[Side, ...]
    settings: Mapping[str, int]
    file: Path | None = None  # where it was loaded from, which no output may replace

    def opponents(self, shares: list[Array]) -> list[Array]:
        """The shares that each population plays against, given their own, by (action, point)."""
        return [np.ones((1, shares[0].shape[1]))] if self.kind == "bandit" else shares[::-1]

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r} with {' × '.join(str(side.size) for side in self.sides)} actions>"


GameLike = Game | Mapping[str, Any] | str | PathLike[str]


def load_game(game: GameLike) -> Game:
    """The game in a file, or in a dictionary with the keys of such a file."""
    if isinstance(game, Game):
        return game
    if isinstance(game, Mapping):
        return _read_game(_plain(game), "")
    if not isinstance(game, str | PathLike):
        raise TypeError(f"expected a game, a game file or a dictionary, not {type(game).__name__}")
    try:
        path = Path(game)
        return replace(_read_game(toml_table(read_text(path)), path.stem), file=path.absolute())
    except InputError as error:
        raise error.under(file=str(game)) from None


def read_settings(given: Mapping[str, Any]) -> dict[str, int]:
    return {
        key: whole_number(_plain(given[key]), key, *bounds)
        for key, bounds in SETTINGS.items()
        if given.get(key) is not None
    }


def _plain(value: Any) -> Any:
    """Lists and numbers in place of NumPy's arrays, and text in place of SymPy's numbers."""
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return str(value) if hasattr(value, "free_symbols") else value


def _read_game(given: Mapping[str, Any], name: str) -> Game:
    table = known_keys(given, KEYS)
    _refuse_swallowed(table, "second", set(KEYS) - set(SIDE_KEYS))
    if "bandit" not in table and "payoffs" not in table:
        for heading in ("parameters", "state"):
            _refuse_swallowed(table, heading, {"bandit", "payoffs"})
    if ("bandit" in table) == ("payoffs" in table):
        raise InputError("give either `bandit`, a list with each action's payoff, or `payoffs`, a matrix")
    sides: tuple[Side, ...]
    if "bandit" in table:
        if "second" in table:
            raise InputError("a bandit has no second population; a game has `payoffs` in place of `bandit`", "second")
        kind, sides = "bandit", (_side(table, [[arm] for arm in _lotteries(table["bandit"], "bandit")], ""),)
    elif "second" in table:
        kind, sides = "two-population game", _two_sides(table)
    else:
        rows = _matrix(table["payoffs"], "payoffs")
        if len(rows) != len(rows[0]):
            raise InputError("a symmetric game needs a square matrix; two populations need a table [second]", "payoffs")
        kind, sides = "symmetric game", (_side(table, rows, ""),)
    return Game(formula_text(table.get("name", name), "name") or f"Unnamed {kind}", kind, sides, read_settings(table))


def _refuse_swallowed(table: Mapping[str, Any], heading: str, wanted: set[str]) -> None:
    for key in subtable(table.get(heading, {}), heading):
        if plain_word(key) in wanted:
            raise below_heading(key, heading)


def _two_sides(table: Mapping[str, Any]) -> tuple[Side, Side]:
    second = known_keys(subtable(table["second"], "second"), SIDE_KEYS, "second.")
    if "payoffs" not in second:
        raise InputError("missing: give the second population's matrix", "second.payoffs")
    rows, theirs = _matrix(table["payoffs"], "payoffs"), _matrix(second["payoffs"], "second.payoffs")
    if (len(rows), len(rows[0])) != (len(theirs), len(theirs[0])):
        shape = f"{len(rows)} rows of {len(rows[0])}"
        raise InputError(f"expected {shape}: in both matrices a row is an action of population 1", "second.payoffs")
    return _side(table, rows, ""), _side(second, list(map(list, zip(*theirs, strict=True))), "second.")


def _counted(given: Any, key: str) -> list[Any]:
    entries = listed(given, key)
    if not 2 <= len(entries) <= limits.ACTIONS:
        raise InputError(f"expected a list for 2 to {limits.ACTIONS} actions, not {len(entries):,}", key)
    return entries


def _matrix(given: Any, key: str) -> list[list[Lottery]]:
    rows = [_lotteries(row, f"{key}[{a}]") for a, row in enumerate(_counted(given, key), 1)]
    if len({*map(len, rows)}) > 1:
        raise InputError("its rows differ in length", key)
    return rows


def _lotteries(given: Any, key: str) -> list[Lottery]:
    return [_lottery(entry, f"{key}[{a}]") for a, entry in enumerate(_counted(given, key), 1)]


def _lottery(entry: Any, key: str) -> Lottery:
    if isinstance(entry, Mapping) and any(isinstance(chance, Mapping) for chance in entry.values()):
        raise InputError('a payoff with a decimal point goes in quotes here: { "0.5" = 1 }', key)
    if isinstance(entry, Mapping) and len(entry) > limits.PAYOFFS:
        raise InputError(f"a lottery may have at most {limits.PAYOFFS} payoffs", key)
    (arm,) = read_bandit([entry], key)
    lottery: Lottery = {}
    for text, chance in zip(arm, _distribution(list(arm.values()), key), strict=True):
        payoff = _number(text, key)
        lottery[payoff] = lottery.get(payoff, 0) + chance
    return {payoff: chance for payoff, chance in lottery.items() if chance}


def _distribution(given: list[Any], key: str) -> Array:
    chances = np.array([_number(formula_text(entry, key), key) for entry in given])
    if (chances < 0).any():
        raise InputError("a probability is negative", key)
    if abs(chances.sum() - 1) > ROUNDING:
        raise InputError(
            f'the probabilities sum to {chances.sum():.10g}, not 1; fractions such as "1/3" are exact', key
        )
    return chances / chances.sum()


def _side(table: Mapping[str, Any], rows: list[list[Lottery]], key: str) -> Side:
    def each(name: str) -> list[Any]:
        entries = listed(table[name], key + name)
        if len(entries) != len(rows):
            raise InputError(f"has {len(entries)} entries for {len(rows)} actions", key + name)
        return entries

    names = each("actions") if "actions" in table else [f"action {a + 1}" for a in range(len(rows))]
    return Side(
        key,
        tuple(formula_text(name, key + "actions") for name in names),
        *_outcomes(rows, key + "payoffs"),
        _distribution(each("start"), key + "start") if "start" in table else None,
        read_entries(table.get("state", {}), key + "state", len(rows)),
        read_entries(table.get("parameters", {}), key + "parameters", len(rows)),
    )


def _outcomes(rows: list[list[Lottery]], key: str) -> tuple[Array, Array]:
    supports = [sorted({payoff for lottery in row for payoff in lottery}) for row in rows]
    if (most := max(map(len, supports))) > limits.PAYOFFS:
        raise InputError(f"an action may have at most {limits.PAYOFFS} different payoffs", key)
    chances = np.zeros((len(rows), most, len(rows[0])))
    for a, (row, support) in enumerate(zip(rows, supports, strict=True)):
        chances[a, : len(support)] = [[lottery.get(payoff, 0) for lottery in row] for payoff in support]
    return np.array([support + support[:1] * (most - len(support)) for support in supports]), chances
