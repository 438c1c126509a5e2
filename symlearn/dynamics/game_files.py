"""Reads a game file: a bandit, a symmetric game, or a game of two populations."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from symlearn.dynamics.arrays import Array, read_number
from symlearn.dynamics.games import ROUNDING, Game, Side
from symlearn.errors import InputError
from symlearn.files.reading import read_text, toml_table
from symlearn.files.tables import below_heading, formula_text, known_keys, listed, plain_word, subtable, whole_number
from symlearn.input_limits import SimulationLimits as limits
from symlearn.records.cases import read_bandit, read_entries

SIDE_KEYS = ("payoffs", "actions", "start", "state", "parameters")
SETTINGS = {  # the least and the most
    "steps": (1, limits.STEPS),
    "runs": (0, limits.NUMBERS),
    "individuals": (2, limits.NUMBERS),
    "every": (1, limits.STEPS),
    "seed": (0, 2**63 - 1),
    "draws": (1, limits.NUMBERS),
}
KEYS = ("name", "description", "bandit", *SIDE_KEYS, "second", *SETTINGS, "dt")

Lottery = dict[float, float]  # payoff → probability
Matrix = list[list[Lottery]]  # by (action, the opponent's action)
GameLike = Game | Mapping[str, Any] | str | PathLike[str]

_number = cache(read_number)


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


def read_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the `SETTINGS` that are given, each checked against its bounds, and any `dt`."""
    settings: dict[str, Any] = {
        key: whole_number(_plain(given[key]), key, *bounds)
        for key, bounds in SETTINGS.items()
        if given.get(key) is not None
    }
    if given.get("dt") is not None:
        settings["dt"] = _number(formula_text(_plain(given["dt"]), "dt"), "dt")
        if settings["dt"] <= 0:
            raise InputError("expected a positive length of time", "dt")
    return settings


def _plain(value: Any) -> Any:
    """Lists and numbers in place of NumPy's arrays, and text in place of SymPy's numbers."""
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return str(value) if hasattr(value, "free_symbols") else value


def _read_game(given: Mapping[str, Any], default_name: str) -> Game:
    table = known_keys(given, KEYS)
    _refuse_swallowed(table, "second", set(KEYS) - set(SIDE_KEYS))
    if "bandit" not in table and "payoffs" not in table:
        for heading in ("parameters", "state"):
            _refuse_swallowed(table, heading, {"bandit", "payoffs"})
    if ("bandit" in table) == ("payoffs" in table):
        raise InputError("give either `bandit`, a list with each action's payoff, or `payoffs`, a matrix")
    kind, sides = _kind_and_sides(table)
    name = formula_text(table.get("name", default_name), "name") or f"Unnamed {kind}"
    return Game(name, kind, sides, read_settings(table))


def _kind_and_sides(table: Mapping[str, Any]) -> tuple[str, tuple[Side, ...]]:
    if "bandit" in table:
        if "second" in table:
            raise InputError("a bandit has no second population; a game has `payoffs` in place of `bandit`", "second")
        one_column = [[arm] for arm in _lotteries(table["bandit"], "bandit")]
        return "bandit", (_side(table, one_column, ""),)
    if "second" in table:
        return "two-population game", _two_sides(table)
    rows = _matrix(table["payoffs"], "payoffs")
    if len(rows) != len(rows[0]):
        raise InputError("a symmetric game needs a square matrix; two populations need a table [second]", "payoffs")
    return "symmetric game", (_side(table, rows, ""),)


def _refuse_swallowed(table: Mapping[str, Any], heading: str, wanted: set[str]) -> None:
    """Refuses a key of the top level that was written below a heading, where TOML makes it part of that table."""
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
    transposed = [list(column) for column in zip(*theirs, strict=True)]
    return _side(table, rows, ""), _side(second, transposed, "second.")


def _counted(given: Any, key: str) -> list[Any]:
    """A list with an entry for each action, of which there must be neither too few nor too many."""
    entries = listed(given, key)
    if not 2 <= len(entries) <= limits.ACTIONS:
        raise InputError(f"expected a list for 2 to {limits.ACTIONS} actions, not {len(entries):,}", key)
    return entries


def _matrix(given: Any, key: str) -> Matrix:
    rows = [_lotteries(row, f"{key}[{a}]") for a, row in enumerate(_counted(given, key), 1)]
    if any(len(row) != len(rows[0]) for row in rows):
        raise InputError("its rows differ in length", key)
    return rows


def _lotteries(given: Any, key: str) -> list[Lottery]:
    return [_lottery(entry, f"{key}[{a}]") for a, entry in enumerate(_counted(given, key), 1)]


def _lottery(entry: Any, key: str) -> Lottery:
    """A sure payoff or a table of chances. Equal payoffs are merged, and those with no chance are dropped."""
    # TOML reads { 0.5 = 1 } as { 0 = { 5 = 1 } }.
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


def _side(table: Mapping[str, Any], rows: Matrix, prefix: str) -> Side:
    size = len(rows)

    def one_per_action(key: str) -> list[Any]:
        entries = listed(table[key], prefix + key)
        if len(entries) != size:
            raise InputError(f"has {len(entries)} entries for {size} actions", prefix + key)
        return entries

    names = one_per_action("actions") if "actions" in table else [f"action {a + 1}" for a in range(size)]
    labels = tuple(formula_text(name, prefix + "actions") for name in names)
    payoffs, chances = _outcomes(rows, prefix + "payoffs")
    start = _distribution(one_per_action("start"), prefix + "start") if "start" in table else None
    state = read_entries(table.get("state", {}), prefix + "state", size)
    parameters = read_entries(table.get("parameters", {}), prefix + "parameters", size)
    return Side(prefix, labels, payoffs, chances, start, state, parameters)


def _outcomes(rows: Matrix, key: str) -> tuple[Array, Array]:
    """The payoffs and their chances, laid out as in `Side`."""
    supports = [sorted({payoff for lottery in row for payoff in lottery}) for row in rows]
    most = max(map(len, supports))
    if most > limits.PAYOFFS:
        raise InputError(f"an action may have at most {limits.PAYOFFS} different payoffs", key)
    payoffs = np.empty((len(rows), most))
    chances = np.zeros((len(rows), most, len(rows[0])))
    for action, (row, support) in enumerate(zip(rows, supports, strict=True)):
        payoffs[action] = support[0]  # spare outcomes repeat a real payoff, at which the rule must be defined anyway
        for outcome, payoff in enumerate(support):
            payoffs[action, outcome] = payoff
            chances[action, outcome] = [lottery.get(payoff, 0) for lottery in row]
    return payoffs, chances
