"""Reads the modules of `library/`. Each is a Lean file of its own, and an export joins those that it needs."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

LIBRARY = files("symlearn.lean") / "library"
IMPORT = re.compile(r"^import (\w+)\n", re.MULTILINE)


def every() -> list[str]:
    return sorted(file.name.removesuffix(".lean") for file in LIBRARY.iterdir() if file.name.endswith(".lean"))


@cache
def source(module: str) -> str:
    return (LIBRARY / f"{module}.lean").read_text(encoding="utf-8")


def with_imports(modules: Iterable[str]) -> list[str]:
    """These modules and all that they import, each after its imports."""
    found: dict[str, None] = {}
    for module in modules:
        found |= dict.fromkeys([*with_imports(IMPORT.findall(source(module))), module])
    return list(found)


def text(module: str) -> str:
    return IMPORT.sub("", source(module)).strip()
