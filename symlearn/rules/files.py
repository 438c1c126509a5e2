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
from symlearn.rules.tables import plain_word, read_text, toml_table

CATALOGUE = Path(__file__).parent / "catalogue"


def catalogue() -> list[str]:
    """The names of the rules that ship with symlearn."""
    return sorted(path.stem for path in CATALOGUE.glob("*.toml"))


def locate(rule: str | Path) -> Path:
    """The file that a path or a catalogue name stands for. A file of that name comes first."""
    name = plain_word(str(rule)).replace("_", "-")
    if name in catalogue() and not os.path.isfile(rule):
        return CATALOGUE / f"{name}.toml"
    if not os.path.exists(rule):
        advice = did_you_mean(name.removesuffix(".toml"), catalogue()) or "; `symlearn rules` lists the catalogue"
        advice = f"; did you mean {rule}.toml?" if os.path.isfile(f"{rule}.toml") else advice
        raise InputError(f"no such file or catalogue rule{advice}", file=str(rule))
    return Path(rule)


def load(rule: str | Path) -> Rule:
    """The rule in a file, or the catalogue rule of that name."""
    path = locate(rule)
    try:
        table = toml_table(read_text(path))
        named = any(plain_word(key) == "name" for key in table)
        return read_rule(table if named else {"name": path.stem} | table)
    except InputError as error:
        raise error.under(file=str(rule)) from None


def loads(text: str) -> Rule:
    """The rule in the text of a rule file."""
    return read_rule(toml_table(text))


def dumps(rule: Rule) -> str:
    """The text of a rule file that loads as the same rule."""
    lines = [_line(key, value, key not in TEXTS) for key, value in rule.table.items() if key not in TABLES]
    for heading in TABLES:
        if entries := rule.table.get(heading):
            lines += ["", f"[{heading}]", *(_line(head, body) for head, body in entries.items())]
    return "\n".join(lines) + "\n"


def save(rule: Rule, path: str | Path) -> None:
    write_whole(path, dumps(rule))


def _line(key: str, value: Any, formula: bool = True) -> str:
    text = _toml(value)
    if isinstance(value, list) and len(text) > 100:
        text = "[\n" + "".join(f"    {_toml(entry)},\n" for entry in value) + "]"
    elif formula and "\\n" in text and "\\" not in text.replace("\\n", "") and isinstance(value, str):
        text = f'"""\n    {value}\n"""'
    return f"{key if re.fullmatch('[A-Za-z0-9_]+', key) else _toml(key)} = {text}"


def _toml(value: Any) -> str:
    """JSON's strings, numbers and lists are TOML's too. What a terminal would obey is written as an escape."""
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(value, ensure_ascii=False))
