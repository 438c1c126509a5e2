"""Loads and saves rule files, and finds the rules of the catalogue."""

import json
import os
import re
from pathlib import Path
from typing import Any

from symlearn.errors import InputError, did_you_mean
from symlearn.output import write_whole
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule
from symlearn.rules.schema import TABLES, TEXTS
from symlearn.rules.tables import read_text, toml_table

CATALOGUE = Path(__file__).parent / "catalogue"


def catalogue() -> list[str]:
    """The names of the rules that ship with symlearn."""
    return sorted(path.stem for path in CATALOGUE.glob("*.toml"))


def locate(rule: str | Path) -> Path:
    """The file that a path or a catalogue name stands for. A file of that name comes first."""
    path, name = Path(rule), str(rule).strip().lower().replace("_", "-")
    if (os.path.exists(path) and not os.path.isdir(path)) or name not in catalogue():
        if not os.path.exists(path):
            advice = did_you_mean(name.removesuffix(".toml"), catalogue()) or "; `symlearn rules` lists the catalogue"
            raise InputError(f"no such file or catalogue rule{advice}", file=str(rule))
        return path
    return CATALOGUE / f"{name}.toml"


def load(rule: str | Path) -> Rule:
    """The rule in a file, or the catalogue rule of that name."""
    path = locate(rule)
    try:
        table = toml_table(read_text(path))
        named = any(key.strip().lower() == "name" for key in table)
        return read_rule(table if named else {"name": path.stem} | table)
    except InputError as error:
        raise error.under(file=str(rule)) from None


def loads(text: str) -> Rule:
    """The rule in the text of a rule file."""
    return read_rule(toml_table(text))


def dumps(rule: Rule) -> str:
    """The text of a rule file that loads as the same rule."""
    lines = [f"{key} = {_toml(value, key not in TEXTS)}" for key, value in rule.table.items() if key not in TABLES]
    for heading in TABLES:
        if entries := rule.table.get(heading):
            lines += ["", f"[{heading}]"]
            for head, body in entries.items():
                lines.append(
                    f"{head if re.fullmatch('[A-Za-z0-9_]+', head) else _toml(head)} = {_toml(body, formula=True)}"
                )
    return "\n".join(lines) + "\n"


def save(rule: Rule, path: str | Path) -> None:
    write_whole(path, dumps(rule))


def _toml(value: Any, formula: bool = False) -> str:
    """JSON's strings, numbers and lists are TOML's too. What a terminal would obey is written as an escape."""
    if isinstance(value, list) and sum(len(str(entry)) for entry in value) > 80:
        return (
            "[\n"
            + "".join(f"    {_toml(entry) if isinstance(entry, str) else json.dumps(entry)},\n" for entry in value)
            + "]"
        )
    text = "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(value, ensure_ascii=False))
    if isinstance(value, str) and "\n" in value and "\\" not in text.replace("\\n", ""):
        return '"""\n    ' + value + '\n"""' if value == value.strip() and formula else text
    return text
