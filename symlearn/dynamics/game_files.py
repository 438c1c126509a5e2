"""Reads a game: from a file of any format, a dictionary with the keys of a TOML one, or matrices."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from symlearn.dynamics.games import ROUNDING, Game, Side
from symlearn.errors import InputError
from symlearn.files.csv_games import csv_game
from symlearn.files.nfg_games import nfg_game
from symlearn.files.reading import ON_PAIRS, read_text, toml_with_formulas, within_limits
from symlearn.files.tables import below_heading, formula_text, known_keys, listed, plain_word, subtable, whole_number
from symlearn.floating.arrays import Array, read_constant, read_number, value_of
from symlearn.input_limits import SimulationLimits as limits
from symlearn.language.build import ONE
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import LOOPS, Node
from symlearn.records.cases import read_bandit, read_entries
from symlearn.records.payoffs import SHARES, Lottery, Payoffs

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

READERS: dict[str, Callable[[str], dict[str, Any]]] = {".csv": csv_game, ".tsv": csv_game, ".nfg": nfg_game}
EXTENSIVE = "symlearn plays games in strategic form, and not game trees: in Gambit, export this one as .nfg"
UNREAD = {".efg": EXTENSIVE} | dict.fromkeys((".gbt", ".agg", ".bagg"), "of Gambit's formats, symlearn reads only .nfg")
UNREAD |= dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "save the sheet with the matrix as CSV")


class _NashpyGame(Protocol):
    payoff_matrices: Any


GameLike = Game | Mapping[str, Any] | str | PathLike[str] | Array | Sequence[Any] | _NashpyGame

_constant = cache(read_constant)


def load_game(game: GameLike, populations: int | None = None) -> Game:
    """The game in a TOML, CSV or .nfg file; in a dictionary with the keys of a TOML one; or in one matrix or two.

    `populations` has a symmetric game played by one population, or by two, whichever way it was written.
    """
    if isinstance(game, str | PathLike):
        try:
            path = Path(game)
            found = replace(_read_game(_table_in(path), path.stem), file=path.absolute())
        except InputError as error:
            raise error.under(file=str(game)) from None
    else:
        found = game if isinstance(game, Game) else _read_game(_table_of(game), "")
    return found if populations is None else _played_by(found, whole_number(populations, "populations", 1, 2))


def _table_in(path: Path) -> dict[str, Any]:
    """Gambit's files are known by their first word, and others by their ending. Any other is TOML."""
    ending = path.suffix.lower()
    if ending in UNREAD:
        raise InputError(UNREAD[ending])
    text = within_limits(read_text(path))
    if text.lstrip().startswith("EFG "):
        raise InputError(EXTENSIVE)
    return nfg_game(text) if text.lstrip().startswith("NFG ") else READERS.get(ending, _toml_game)(text)


def _toml_game(text: str) -> dict[str, Any]:
    if "=" not in text and ":" not in text:
        raise InputError("this has no key = value, as TOML would: if it is a table of payoffs, end its name in .csv")
    return toml_with_formulas(text, lambda table: _read_game(table, ""))


def _table_of(game: object) -> dict[str, Any]:
    """The keys of a game file for a dictionary, a Nashpy game, a matrix, or a pair of matrices."""
    match given := _plain(getattr(game, "payoff_matrices", game)):
        case dict():
            return given
        case [[[_, *_], *_] as first, [[_, *_], *_] as second] if not isinstance(first[0][0], list):
            return {"payoffs": first, "second": {"payoffs": second}}
        case [[list(), *_], *_]:
            raise InputError(
                f"symlearn plays games of two players, with a matrix for each, and not {len(given)} arrays"
            )
        case list():
            return {"payoffs": given}
    raise TypeError(f"expected a game, a game file, a dictionary or matrices, not {type(game).__name__}")


def _played_by(game: Game, populations: int) -> Game:
    first = game.sides[0]
    if populations == len(game.sides):
        return game
    if not first.written.has_opponent:
        raise InputError("it is for a game of matrices", "populations")
    if populations == 2:
        return replace(game, kind="two-population game", sides=(first, replace(first, key="second.")))
    second = game.sides[1]
    if not (np.array_equal(first.payoffs, second.payoffs) and np.array_equal(first.chances, second.chances)):
        raise InputError("one population needs a symmetric game, and the two players' payoffs differ", "populations")
    return replace(game, kind="symmetric game", sides=(first,))


def read_start(start: Any, sizes: Sequence[int]) -> list[Array]:
    """Each population's shares: from a list, a list for each, or text such as "0.2,0.8;1/2,1/2"."""
    if isinstance(start, str):
        start = [part.split(",") for part in start.split(";")]
    given = listed(_plain(start), "start")
    each = given if all(isinstance(entry, list) for entry in given) else [given]
    if len(each) != len(sizes):
        example = ";".join(",".join([f"1/{size}"] * size) for size in sizes)
        raise InputError(f"expected the shares of each of the game's populations, as in {example}", "start")
    return [_distribution(_one_per_action(*pair, "start"), "start") for pair in zip(each, sizes, strict=True)]


def starting_at(game: Game, start: Any) -> Game:
    shares = read_start(start, [side.size for side in game.sides])
    return replace(game, sides=tuple(replace(side, start=own) for side, own in zip(game.sides, shares, strict=True)))


def read_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the `SETTINGS` that are given, each checked against its bounds, and any `dt`."""
    settings: dict[str, Any] = {
        key: whole_number(_plain(given[key]), key, *bounds)
        for key, bounds in SETTINGS.items()
        if given.get(key) is not None
    }
    if given.get("dt") is not None:
        settings["dt"] = read_number(formula_text(_plain(given["dt"]), "dt"), "dt")
        if settings["dt"] <= 0:
            raise InputError("expected a positive length of time", "dt")
    return settings


def _plain(value: Any) -> Any:
    """Lists and numbers in place of NumPy's arrays, and text in place of SymPy's numbers."""
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if hasattr(value, "to_numpy"):  # a table of pandas
        return _plain(value.to_numpy())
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
        one_column = tuple((arm,) for arm in _lotteries(table["bandit"], "bandit"))
        return "bandit", (_side(table, Payoffs(one_column), ""),)
    if "second" in table:
        return "two-population game", _two_sides(table)
    if _has_no_rows(table["payoffs"]):
        return "population game", (_side(table, _by_shares([table["payoffs"]])[0], ""),)
    rows = _matrix(table["payoffs"], "payoffs")
    if len(rows) != len(rows[0]):
        raise InputError(
            "a symmetric game needs a square matrix; two populations need a table [second], or a pair of arrays",
            "payoffs",
        )
    return "symmetric game", (_side(table, Payoffs(rows), ""),)


def _refuse_swallowed(table: Mapping[str, Any], heading: str, wanted: set[str]) -> None:
    """Refuses a key of the top level that was written below a heading, where TOML makes it part of that table."""
    for key in subtable(table.get(heading, {}), heading):
        if plain_word(key) in wanted:
            raise below_heading(key, heading)


def _two_sides(table: Mapping[str, Any]) -> tuple[Side, Side]:
    second = known_keys(subtable(table["second"], "second"), SIDE_KEYS, "second.")
    if "payoffs" not in second:
        raise InputError("missing: give the second population's matrix", "second.payoffs")
    if _has_no_rows(table["payoffs"]):
        own, others = _by_shares([table["payoffs"], second["payoffs"]])
        return _side(table, own, ""), _side(second, others, "second.")
    rows, theirs = _matrix(table["payoffs"], "payoffs"), _matrix(second["payoffs"], "second.payoffs")
    if (len(rows), len(rows[0])) != (len(theirs), len(theirs[0])):
        shape = f"{len(rows)} rows of {len(rows[0])}"
        raise InputError(f"expected {shape}: in both matrices a row is an action of population 1", "second.payoffs")
    transposed = tuple(zip(*theirs, strict=True))
    return _side(table, Payoffs(rows), ""), _side(second, Payoffs(transposed), "second.")


def _counted(given: Any, key: str) -> list[Any]:
    """A list with an entry for each action, of which there must be neither too few nor too many."""
    entries = listed(given, key)
    if not 2 <= len(entries) <= limits.ACTIONS:
        raise InputError(f"expected a list for 2 to {limits.ACTIONS} actions, not {len(entries):,}", key)
    return entries


def _has_no_rows(payoffs: Any) -> bool:
    return isinstance(payoffs, list) and not any(isinstance(entry, list) for entry in payoffs)


def _by_shares(given: list[Any]) -> list[Payoffs]:
    """Each population's payoffs, from a list with a formula in the shares for each of its actions."""
    keys = ("payoffs", "second.payoffs")
    lists = [_counted(formulas, key) for formulas, key in zip(given, keys, strict=False)]
    sizes = dict(zip(SHARES, map(len, lists), strict=False))
    words = Vocabulary(scalars=frozenset("n"), vectors=frozenset(sizes))

    def formula(entry: Any, key: str) -> Node:
        node = Reader({}, words).read(formula_text(entry, key), key, words)
        for part in node.walk():
            if part.op in LOOPS and len(set(sizes.values())) > 1:
                raise InputError("a loop needs both populations to have equally many actions: write its terms out", key)
            if part.op == "index" and not _is_subscript(part.args[0], sizes[part.value]):
                raise InputError(f"the subscript of {part} is a number from 1 to {sizes[part.value]}, or a loop's", key)
        return node

    def payoffs(entries: list[Any], key: str) -> Payoffs:
        """One column, in which each action has its formula for sure."""
        sure: list[Lottery] = [((formula(entry, f"{key}[{a}]"), ONE),) for a, entry in enumerate(entries, 1)]
        return Payoffs(tuple((lottery,) for lottery in sure), by_shares=True)

    return list(map(payoffs, lists, keys))


def _is_subscript(node: Node, size: int) -> bool:
    if node.op == "number":
        return node.value in range(1, size + 1)
    return node.op == "name" and node.value != "n"


def _matrix(given: Any, key: str) -> tuple[tuple[Lottery, ...], ...]:
    match given:
        case [[[_, _], *_], *_]:
            raise InputError(ON_PAIRS, key)
    rows = tuple(_lotteries(row, f"{key}[{a}]") for a, row in enumerate(_counted(given, key), 1))
    if any(len(row) != len(rows[0]) for row in rows):
        raise InputError("its rows differ in length", key)
    return rows


def _lotteries(given: Any, key: str) -> tuple[Lottery, ...]:
    return tuple(_lottery(entry, f"{key}[{a}]") for a, entry in enumerate(_counted(given, key), 1))


def _lottery(entry: Any, key: str) -> Lottery:
    """A sure payoff or a table of chances. Payoffs with no chance are dropped."""
    # TOML reads { 0.5 = 1 } as { 0 = { 5 = 1 } }.
    if isinstance(entry, Mapping) and any(isinstance(chance, Mapping) for chance in entry.values()):
        raise InputError('a payoff with a decimal point goes in quotes here: { "0.5" = 1 }', key)
    if isinstance(entry, Mapping) and len(entry) > limits.PAYOFFS:
        raise InputError(f"a lottery may have at most {limits.PAYOFFS} payoffs", key)
    (arm,) = read_bandit([entry], key)
    _distribution(list(arm.values()), key)
    draws = [(_constant(payoff, key), _constant(chance, key)) for payoff, chance in arm.items()]
    return tuple((payoff, chance) for payoff, chance in draws if value_of(chance))


def _distribution(given: list[Any], key: str) -> Array:
    chances = np.array([value_of(_constant(formula_text(entry, key), key)) for entry in given])
    if (chances < 0).any():
        raise InputError("a probability is negative", key)
    if abs(chances.sum() - 1) > ROUNDING:
        raise InputError(
            f'the probabilities sum to {chances.sum():.10g}, not 1; fractions such as "1/3" are exact', key
        )
    return chances / chances.sum()


def _one_per_action(given: Any, size: int, key: str) -> list[Any]:
    entries = listed(given, key)
    if len(entries) != size:
        raise InputError(f"has {len(entries)} entries for {size} actions", key)
    return entries


def _side(table: Mapping[str, Any], written: Payoffs, prefix: str) -> Side:
    size = len(written.rows)
    names = table.get("actions", [f"action {a + 1}" for a in range(size)])
    labels = tuple(formula_text(name, prefix + "actions") for name in _one_per_action(names, size, prefix + "actions"))
    if not written.by_shares:
        counts = (len({value_of(payoff) for lottery in row for payoff, _ in lottery}) for row in written.rows)
        if max(counts) > limits.PAYOFFS:
            raise InputError(f"an action may have at most {limits.PAYOFFS} different payoffs", prefix + "payoffs")
    start = None
    if "start" in table:
        start = _distribution(_one_per_action(table["start"], size, prefix + "start"), prefix + "start")
    state = read_entries(table.get("state", {}), prefix + "state", size)
    parameters = read_entries(table.get("parameters", {}), prefix + "parameters", size)
    return Side(prefix, labels, written, start, state, parameters)
