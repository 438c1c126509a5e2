"""Finds and loads the rules of a batch. Files are read here, since a cluster's workers may not see them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from symlearn import api
from symlearn.errors import InputError
from symlearn.rules.files import catalogue
from symlearn.rules.rule import Rule

RULE_FILES = "[!.]*.[tT][oO][mM][lL]"  # in any case, but not hidden


class Loaded(NamedTuple):
    """A rule, or the error that takes its place, since one bad file must not stop a batch."""

    source: str
    rule: Rule | InputError


def is_folder(given: api.RuleLike) -> bool:
    """Whether this names a folder of rules. A catalogue name stays one, even beside a folder of that name."""
    return not isinstance(given, Rule) and os.path.isdir(given) and given not in catalogue()


def load_all(rules: Iterable[api.RuleLike] | api.RuleLike, options: api.Options) -> Iterator[Loaded]:
    if isinstance(rules, Rule | str | os.PathLike):
        rules = [rules]
    for given in rules:
        if is_folder(given):
            yield from _load_folder(str(given), options)
        else:
            yield _load_one(given, options)


def _load_folder(name: str, options: api.Options) -> Iterator[Loaded]:
    folder = Path(name)
    files = sorted(path for path in folder.glob(RULE_FILES) if not path.is_dir())
    if not files:
        yield Loaded(name, InputError("found no .toml file in this folder", file=str(folder)))
    for file in files:
        yield _load_one(file, options)


def _load_one(given: api.RuleLike, options: api.Options) -> Loaded:
    source = given.name if isinstance(given, Rule) else str(given)
    try:
        return Loaded(source, api.prepared(given, options))
    except InputError as error:
        return Loaded(source, error)
