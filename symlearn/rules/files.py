"""Loads and saves rule files, and finds the rules of the catalogue."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from symlearn.errors import InputError, did_you_mean
from symlearn.files.output import FileName, checked_output, ending
from symlearn.files.reading import read_text, toml_table, toml_with_formulas
from symlearn.files.tables import plain_word
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule
from symlearn.rules.schema import TABLES, TEXTS

CATALOGUE = Path(__file__).parent / "catalogue"
LONGEST_LIST = 100  # characters: a longer one is saved with a line for each entry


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
        raise InputError(f"no such file or catalogue rule{_advice_on_missing(str(rule))}", file=str(rule))
    return Path(rule)


def _advice_on_missing(rule: str) -> str:
    for added in (".toml", ".txt", ".toml.txt"):  # Notepad and TextEdit add .txt, and their systems hide it
        if os.path.isfile(f"{rule}{added}"):
            return f"; did you mean {rule}{added}?"
    name = _catalogue_spelling(rule).removesuffix(".toml")
    return did_you_mean(name, catalogue()) or "; `symlearn rules` lists the catalogue"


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
        table = toml_with_formulas(read_text(path), read_rule)
        if "name" not in map(plain_word, table):
            table = {"name": path.stem} | table
        return replace(read_rule(table), file=path.absolute())
    except InputError as error:
        raise error.under(file=str(rule)) from None


def loads(text: str) -> Rule:
    """The rule in the text of a rule file."""
    return read_rule(toml_with_formulas(text, read_rule))


def dumps(rule: Rule) -> str:
    """The text of a rule file that loads as the same rule."""
    import tomlkit

    document = tomlkit.document()
    for key, value in rule.table.items():
        if key not in TABLES:
            document[key] = value if key in TEXTS else _laid_out(value)
    for heading in TABLES:
        if entries := rule.table.get(heading):
            document[heading] = {head: _laid_out(body) for head, body in entries.items()}
    return "".join(map(_escaped, document.as_string()))


def save(rule: Rule, path: FileName) -> None:
    """Writes a rule file, but never over the one that the rule came from."""
    checked_output(path, [".toml"], [rule.file]).write(dumps(rule))


def _laid_out(value: Any) -> Any:
    """A value for TOML Kit, set over several lines if it is a long list or a formula that was typed so."""
    import tomlkit

    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(value)
        return array.multiline(len(array.as_string()) > LONGEST_LIST)
    if isinstance(value, str) and "\n" in value and not _needs_escapes(value):
        return tomlkit.value(f'"""\n    {value}\n"""')  # loading strips the space around a formula
    return value


def _needs_escapes(formula: str) -> bool:
    return '"' in formula or "\\" in formula or not formula.replace("\n", "").isprintable()


def _escaped(character: str) -> str:
    """TOML allows characters that a terminal would obey. They occur only in quotes, where an escape means the same."""
    return character if character.isprintable() or character == "\n" else f"\\U{ord(character):08x}"
