"""Loads and saves rule files, and finds the rules of the catalogue."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from symlearn.errors import InputError, did_you_mean
from symlearn.files.output import FileName, checked_output, ending
from symlearn.files.tables import plain_word, read_text, toml_table
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule
from symlearn.rules.schema import TABLES, TEXTS

CATALOGUE = Path(__file__).parent / "catalogue"


def catalogue() -> list[str]:
    """The names of the rules that ship with symlearn."""
    return sorted(path.stem for path in CATALOGUE.glob("*.toml"))


def _catalogue_spelling(name: str) -> str:
    return plain_word(name).replace("_", "-")


def locate(rule: str | Path) -> Path:
    """The file that a path or a catalogue name stands for. A file of that name comes first."""
    name = _catalogue_spelling(str(rule))
    if name in catalogue() and not os.path.isfile(rule):
        shipped = CATALOGUE / f"{name}.toml"
        _refuse_edited_copy(shipped, str(rule))
        return shipped
    if not os.path.exists(rule):
        advice = did_you_mean(name.removesuffix(".toml"), catalogue()) or "; `symlearn rules` lists the catalogue"
        advice = f"; did you mean {rule}.toml?" if os.path.isfile(f"{rule}.toml") else advice
        raise InputError(f"no such file or catalogue rule{advice}", file=str(rule))
    return Path(rule)


def _refuse_edited_copy(shipped: Path, given: str) -> None:
    """Beside an edited cross.toml, `cross` could mean either rule."""
    for path in sorted(Path().glob("*.*")):
        same_name = ending(path) == ".toml" and _catalogue_spelling(path.stem) == shipped.stem
        if same_name and path.is_file() and _holds_another_rule(path, shipped):
            raise InputError(
                f"this could be the catalogue's rule or {path} in this folder, and they differ: "
                f"write {path} for your own, or rename that file to use the catalogue's",
                file=given,
            )


def _holds_another_rule(path: Path, shipped: Path) -> bool:
    if not path.stat().st_size:  # `symlearn show cross > cross.toml` starts with an empty file
        return False
    try:
        table = toml_table(read_text(path))
        if "kind" not in map(plain_word, table):  # a game, say
            return False
        return read_rule(table) != load(shipped)
    except InputError:  # an edit with a slip in it
        return True


def load(rule: str | Path) -> Rule:
    """The rule in a file, or the catalogue rule of that name."""
    path = locate(rule)
    try:
        table = toml_table(read_text(path))
        named = any(plain_word(key) == "name" for key in table)
        return replace(read_rule(table if named else {"name": path.stem} | table), file=path.absolute())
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


def save(rule: Rule, path: FileName) -> None:
    """Writes a rule file, but never over the one that the rule came from."""
    checked_output(path, [".toml"], [rule.file]).write(dumps(rule))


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
