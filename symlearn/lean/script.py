"""The declarations of a Lean file, in the order in which they are made."""

import itertools

from symlearn.lean import Unexportable

MAX_CHARACTERS = 3_000_000  # Lean takes about a minute for this much


def applied(head: str, *arguments: str) -> str:
    """A Lean application, in brackets. Each argument must be a name, or in brackets itself."""
    return f"({' '.join([head, *arguments])})" if arguments else head


def nested(link: str, parts: list[str], end: str) -> str:
    """`link a (link b end)`."""
    for part in reversed(parts):
        end = applied(link, part, end)
    return end


class Script:
    """Each declaration may use the earlier ones."""

    def __init__(self) -> None:
        self.declarations: list[str] = []
        self.characters = 0
        self._serial = itertools.count(1)

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self._serial)}"

    def add(self, declaration: str) -> None:
        if self.characters + len(declaration) > MAX_CHARACTERS:
            raise Unexportable(f"its proof would take the file past {MAX_CHARACTERS:,} characters")
        self.characters += len(declaration)
        self.declarations.append(declaration)
