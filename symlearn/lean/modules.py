"""Reads the modules of `library/`. Each is a Lean file of its own, and an export joins those that it needs."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

IMPORT = re.compile(r"^import (\w+)\n", re.MULTILINE)


@cache
def _source(module: str) -> str:
    return (files("symlearn.lean") / "library" / f"{module}.lean").read_text(encoding="utf-8")


def with_imports(modules: Iterable[str]) -> list[str]:
    """These modules and all that they import, each after its imports."""
    found: dict[str, None] = {}
    for module in modules:
        found |= dict.fromkeys([*with_imports(IMPORT.findall(_source(module))), module])
    return list(found)


def text(module: str) -> str:
    return IMPORT.sub("", _source(module)).strip()
