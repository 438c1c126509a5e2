"""The keys of a rule file, their types, and which of them go together."""

import re
from collections.abc import Mapping
from typing import Any

from symlearn import limits
from symlearn.errors import InputError
from symlearn.rules.rule import ENVIRONMENTS, PROPERTIES
from symlearn.rules.tables import formula_text, known_keys, listed, one_of, subtable, whole_number

TEXTS = ("name", "description", "source")
OWN_KEYS = {
    "learning": ("sigma", "own", "other", "A", "B", "choose", "update"),
    "imitation": ("samples", "switch", "explore"),
}
TABLES = ("set", "define", "update")
KEYS = (*TEXTS, "kind", "actions", "environments", "parameters", "payoffs", "assume", "set", "define")
KEYS += OWN_KEYS["learning"] + OWN_KEYS["imitation"]  # type: ignore[assignment]
FORGONE = "a rule sees only the payoffs received, and forgone payoffs are out of scope"


def clean_table(given: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys in their usual order and spelling, and every formula as text."""
    for key in given:
        if re.search("fore?gone|counterfactual", key, re.IGNORECASE):
            raise InputError(FORGONE, key)
    table = known_keys(given, KEYS)
    if "kind" not in table:
        _refuse_swallowed(table, KEYS)
        raise InputError('missing: write kind = "learning" or kind = "imitation"', "kind")
    table = {key: _clean(key, table[key]) for key in KEYS if key in table}
    for kind, keys in OWN_KEYS.items():
        for key in keys:
            if key in table and kind != table["kind"]:
                raise InputError(f'belongs to {kind} rules, and this one has kind = "{table["kind"]}"', key)
    _check_form(table)
    return table


def _clean(key: str, value: Any) -> Any:
    match key:
        case "name" | "description" | "source":
            return value if isinstance(value, str) else formula_text(value, key)
        case "kind":
            return one_of(value, key, tuple(PROPERTIES))
        case "environments":
            return one_of(value, key, ENVIRONMENTS)
        case "actions":
            return whole_number(value, key, 2, limits.ACTIONS)
        case "samples":
            if (count := whole_number(value, key, 1, limits.ACTIONS)) > 2:
                raise InputError("three or more samples are out of scope: the theory covers one or two", key)
            return count
        case "parameters" | "assume" | "payoffs" | "sigma":
            return [formula_text(item, key) for item in listed(value, key)]
        case "set" | "define" | "update":
            return {head: formula_text(body, f"{key}.{head}") for head, body in subtable(value, key).items()}
        case "A" | "B" if isinstance(value, list | tuple):
            if not all(isinstance(row, list | tuple) and len(row) == len(value) for row in value):
                raise InputError("a matrix is a list of n rows, each with n entries", key)
            return [[formula_text(entry, key) for entry in row] for row in value]
    return formula_text(value, key)


def _refuse_swallowed(table: Mapping[str, Any], wanted: tuple[str, ...]) -> None:
    """TOML gives a table every key below its heading, which is an easy slip."""
    for heading in TABLES:
        for key in table[heading] if isinstance(table.get(heading), Mapping) else ():
            if key in wanted:
                raise InputError(f"stands below [{heading}] and so belongs to it: move it above that line", key)


def _check_form(table: Mapping[str, Any]) -> None:
    _refuse_swallowed(table, ("kind", "assume", "parameters", "payoffs", "actions", "samples", "environments"))
    _refuse_swallowed(table, ("explore",) if table["kind"] == "imitation" and "explore" not in table else ())
    forms = [pair for pair in (("own", "other"), ("B", "A"), ("choose",), ("switch",)) if set(pair) & set(table)]
    if not forms:
        _refuse_swallowed(table, ("own", "other", "B", "choose", "switch"))
        if table["kind"] == "imitation":
            raise InputError("missing: the probability of adopting a sampled action", "switch")
        raise InputError("missing: a learning rule needs `own` and `other`, or `B`, or `choose` and [update]", "own")
    if len(forms) > 1:
        first, second = (next(key for key in pair if key in table) for pair in forms[:2])
        raise InputError(f"cannot stand beside `{first}`: a rule is written in one form", second)
    for present, needed in (("own", "other"), ("other", "own"), ("A", "B"), ("choose", "update")):
        if present in table and not table.get(needed) and table.get(needed) != "":
            _refuse_swallowed(table, (needed,))
            raise InputError(f"missing: it goes with `{present}`", needed)
    if "choose" in table and "sigma" in table:
        raise InputError("cannot be pinned where `choose` gives it; restrict the state with `assume`", "sigma")
    if len(table.get("payoffs", "01")) != 2:
        raise InputError("expected [low, high]", "payoffs")


def number_of_actions(table: Mapping[str, Any]) -> int | None:
    sizes = {key: len(table[key]) for key in ("sigma", "A", "B") if isinstance(table.get(key), list)}
    size = table.get("actions")
    for key, count in sizes.items():
        size = size or count
        if count < 2 or count != size:
            raise InputError(f"is for {count} actions, but the rule has {max(size, 2)}", key)
    return size
