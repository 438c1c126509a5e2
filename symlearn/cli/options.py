"""The options that commands share, and how their answers are printed."""

import json
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from symlearn.errors import InputError

if TYPE_CHECKING:
    from symlearn.api import Options

RuleName = Annotated[str, Argument(metavar="RULE", help="A rule file, or the name of a catalogue rule.")]
Actions = Annotated[int | None, Option("--actions", metavar="N", help="Fix the number of actions.")]
Values = Annotated[list[str] | None, Option("--set", metavar="a=1/2", help="Fix a parameter. Repeatable.")]
Assume = Annotated[list[str] | None, Option("--assume", metavar="CONDITION", help="Add an assumption. Repeatable.")]
Environments = Annotated[str | None, Option("--environments", metavar="KIND", help="general, sure or binary payoffs.")]
Timeout = Annotated[float, Option("--timeout", metavar="SECONDS", help="A hard limit on the time for one rule.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Steps = Annotated[bool, Option("--steps", help="Show the steps of each proof.")]


def assignments(given: Sequence[str] | None, key: str, example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for assignment in given or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (name and equals and value):
            raise InputError(f"write {key} {example}, not {assignment[:60]!r}", key)
        if found.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice", key)
    return found


def shared(
    actions: int | None, values: list[str] | None, assume: list[str] | None, environments: str | None, timeout: float
) -> "Options":
    chosen = assignments(values, "--set", "a=1/2")
    return {"actions": actions, "set": chosen, "assume": assume, "environments": environments, "timeout": timeout}


def show(result: Any, as_json: bool, steps: bool = False) -> None:
    if as_json:
        print(json.dumps(result.to_json()), flush=True)
        return
    from symlearn.render.terminal import text

    print(
        text(result, colour=bool(sys.stdout and sys.stdout.isatty()) and "NO_COLOR" not in os.environ, steps=steps),
        flush=True,
    )


def complain(error: Exception) -> None:
    from symlearn.render.plain import safe

    lines = error.lines() if isinstance(error, InputError) else [str(error)]
    print("error: " + "\n".join(map(safe, lines)), file=sys.stderr)
