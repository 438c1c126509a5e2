"""Prints answers to standard output, and notes and errors to standard error."""

import json
import os
import sys
from collections.abc import Iterable
from typing import Any, Protocol, TextIO

from symlearn.errors import InputError


class Answer(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def show(answer: Answer, as_json: bool, steps: bool = False) -> None:
    if as_json:
        print(json.dumps(answer.to_json()), flush=True)
        return
    from symlearn.render.terminal import text

    print(text(answer, colour=_wants_colour(), steps=steps, width=terminal_width(sys.stdout)), flush=True)


def say(text: str, stream: TextIO) -> None:
    """Prints text for a reader, which fits the terminal if it goes to one."""
    from symlearn.render.fitting import fitted

    print(fitted(text, terminal_width(stream)), file=stream, flush=True)


def terminal_width(stream: TextIO) -> int | None:
    """None for a file or a pipe, whose lines stay whole for the programs that read them."""
    try:
        return os.get_terminal_size(stream.fileno()).columns or None
    except (AttributeError, OSError, ValueError):  # the first, for a stream that was closed before Python started
        return None


def _wants_colour() -> bool:
    is_terminal = sys.stdout is not None and sys.stdout.isatty()
    if not is_terminal or "NO_COLOR" in os.environ or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from rich.console import Console

        return not Console().legacy_windows  # such a console would print the codes as text
    return True


def tell(notes: Iterable[str]) -> None:
    from symlearn.render.plain import safe

    for note in notes:
        say(f"note: {safe(note)}", sys.stderr)


def complain(error: Exception) -> None:
    from symlearn.render.plain import safe

    lines = error.lines() if isinstance(error, InputError) else [str(error)]
    say("error: " + "\n".join(map(safe, lines)), sys.stderr)
