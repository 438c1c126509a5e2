"""The options that commands share, and how their answers are printed."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.files.output import Output

Command = Callable[..., None]


def option(*names: str, **settings: Any) -> Callable[[Command], Command]:
    """Click's `option`, except that one which takes a single value refuses a second. Click would keep the last."""
    if settings.get("multiple") or settings.get("is_flag"):
        return click.option(*names, **settings)
    if "default" in settings:
        settings["default"] = [settings["default"]]
    return click.option(*names, multiple=True, callback=_only_value, **settings)


def _only_value(context: click.Context, parameter: click.Parameter, given: Sequence[Any]) -> Any:
    values = list(dict.fromkeys(given))
    if len(values) > 1:
        raise InputError(f"it takes one value, but was given {values[0]} and {values[1]}", parameter.opts[0])
    return values[0] if values else None


SHARED = (
    option("--actions", type=int, metavar="N", help="Fix the number of actions."),
    option("--set", "values", multiple=True, metavar="a=1/2", help="Fix a parameter. Repeatable."),
    option("--assume", multiple=True, metavar="CONDITION", help="Add an assumption. Repeatable."),
    option("--environments", metavar="KIND", help="general, sure or binary payoffs."),
    option("--timeout", default=input_limits.SECONDS, metavar="SECONDS", help="A hard limit on proving or deriving."),
    option("--json", "as_json", is_flag=True, help="Print JSON."),
)
steps_option = option("--steps", is_flag=True, help="Show the steps of each proof.")


def output_option(help: str, required: bool = False) -> Callable[[Command], Command]:
    return option("--output", "-o", required=required, metavar="FILE", help=f"{help} - is standard output.")


def refuse_json_beside(output: Output) -> None:
    if output.is_standard:
        raise InputError("it needs standard output, which -o has taken: give -o a file", "--json")


def with_options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda inner, add: add(inner), reversed(options), command)


def shared(command: Command) -> Command:
    """Gives a command `as_json`, and the other options of every command as the API's `options`."""

    @functools.wraps(command)
    def collected(values: Sequence[str], **given: Any) -> None:
        options = {key: given.pop(key) for key in ("actions", "assume", "environments", "timeout")}
        command(options=options | {"set": assignments(values, "--set", "a=1/2")}, **given)

    return with_options(*SHARED)(collected)


def assignments(given: Sequence[str], key: str, example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for assignment in given:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (name and equals and value):
            raise InputError(f"write {key} {example}, not {assignment[:60]!r}", key)
        if found.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice", key)
    return found


def show(result: Any, as_json: bool, steps: bool = False) -> None:
    if as_json:
        print(json.dumps(result.to_json()), flush=True)
        return
    from symlearn.render.terminal import text

    print(
        text(result, colour=bool(sys.stdout and sys.stdout.isatty()) and "NO_COLOR" not in os.environ, steps=steps),
        flush=True,
    )


def tell(notes: Iterable[str]) -> None:
    from symlearn.render.plain import safe

    for note in notes:
        print(f"note: {safe(note)}", file=sys.stderr)


def complain(error: Exception) -> None:
    from symlearn.render.plain import safe

    lines = error.lines() if isinstance(error, InputError) else [str(error)]
    print("error: " + "\n".join(map(safe, lines)), file=sys.stderr)
