"""Reads Gambit's strategic form, in its versions with payoffs and with outcomes, into the keys of a game file.

    NFG 1 R "title" { "Row" "Column" } { 2 2 }   3 3  5 0  0 5  1 1

The first player's action changes fastest. Names may stand for the counts, as { { "C" "D" } { "C" "D" } }. In the other
version, a list of outcomes { { "name" 3, 3 } … } is followed by the number of one for each cell, with 0 for no payoff.
"""

import re
from typing import Any

from symlearn.errors import InputError
from symlearn.files.tables import whole_number
from symlearn.input_limits import SimulationLimits as limits

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}"]|[^\s{}",]+', re.DOTALL)
DEEPEST = 2  # levels of braces
Item = str | list["Item"]


def nfg_game(text: str) -> dict[str, Any]:
    match _items(text):
        case ["NFG", "1", "R" | "D", str(title), list(players), list(strategies), *body]:
            pass
        case _:
            raise InputError('expected Gambit\'s format, which starts as NFG 1 R "title" { "Row" "Column" } { 2 2 }')
    if len(players) != 2 or len(strategies) != 2:
        count = len(players) if len(players) != 2 else len(strategies)
        raise InputError(f"symlearn plays games of two players, and this one has {count}")
    rows, columns = map(_actions, strategies)
    if body and isinstance(body[0], str) and body[0].startswith('"'):  # a comment
        body = body[1:]
    cells = _cells(body, len(rows) * len(columns))

    def side(player: int, actions: list[str]) -> dict[str, Any]:
        payoffs = [[cell[player] for cell in cells[row :: len(rows)]] for row in range(len(rows))]
        return {"payoffs": payoffs, "actions": actions}

    name = {"name": _unquoted(title)} if _unquoted(title) else {}
    return name | side(0, rows) | {"second": side(1, columns)}


def _items(text: str) -> list[Item]:
    """The words of the file, with a list for each pair of braces."""
    unclosed: list[list[Item]] = [[]]
    for token in TOKEN.findall(text):
        if token == '"':
            raise InputError("a quote is left open")
        if token == "{" and len(unclosed) <= DEEPEST:
            unclosed.append([])
        elif token == "}" and len(unclosed) > 1:
            closed = unclosed.pop()
            unclosed[-1].append(closed)
        elif token in ("{", "}"):
            raise InputError("its braces do not match")
        else:
            unclosed[-1].append(token)
    if len(unclosed) > 1:
        raise InputError("a brace is left open")
    return unclosed[0]


def _unquoted(item: Item) -> str:
    return re.sub(r'\\(["\\])', r"\1", str(item).removeprefix('"').removesuffix('"'))


def _actions(given: Item) -> list[str]:
    """One player's actions, from their number or their names."""
    count = whole_number(given if isinstance(given, str) else len(given), "strategies", 2, limits.ACTIONS)
    names = [""] * count if isinstance(given, str) else map(_unquoted, given)
    return [name or f"action {action}" for action, name in enumerate(names, 1)]


def _cells(body: list[Item], count: int) -> list[list[Item]]:
    """The two payoffs of each cell."""
    if not body or isinstance(body[0], str):
        if len(body) != 2 * count:
            raise InputError(f"expected {2 * count} payoffs, two for each cell, not {len(body)}")
        return [body[place : place + 2] for place in range(0, len(body), 2)]
    listed, *chosen = body
    outcomes: list[list[Item]] = [["0", "0"]]
    for outcome in listed:
        if isinstance(outcome, str) or len(outcome) != 3:
            raise InputError('expected a name and two payoffs, as { "" 3, 0 }', f"outcome {len(outcomes)}")
        outcomes.append(outcome[1:])
    if len(chosen) != count:
        raise InputError(f"expected the number of an outcome for each of {count} cells, not {len(chosen)}")
    return [outcomes[whole_number(number, "outcome", 0, len(listed))] for number in chosen]
