"""The options that commands share."""

import functools
from collections.abc import Callable, Sequence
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
    # Click collects every value, and the callback hands on the only one.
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
best_option = option("--best", is_flag=True, help="Also find the members of the region that dominate the rest.")
steps_option = option("--steps", is_flag=True, help="Show the steps of each proof.")


def output_option(help: str, required: bool = False) -> Callable[[Command], Command]:
    return option("--output", "-o", required=required, metavar="FILE", help=f"{help} - is standard output.")


def refuse_json_beside(output: Output) -> None:
    if output.is_standard:
        raise InputError("it needs standard output, which -o has taken: give -o a file", "--json")


def with_options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator that adds all the options, in the order in which the help is to list them."""

    def decorated(command: Command) -> Command:
        for add_option in reversed(options):
            command = add_option(command)
        return command

    return decorated


def shared(command: Command) -> Command:
    """Gives a command `as_json`, and the other options of every command as the API's `options`."""

    @functools.wraps(command)
    def collected(values: Sequence[str], **given: Any) -> None:
        options = {key: given.pop(key) for key in ("actions", "assume", "environments", "timeout")}
        options["set"] = assignments(values, "--set", "a=1/2")
        command(options=options, **given)

    return with_options(*SHARED)(collected)


def assignments(given: Sequence[str], key: str, example: str) -> dict[str, str]:
    """The values by name, from the `name=value` words that were given to the option `key`."""
    found: dict[str, str] = {}
    for assignment in given:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (name and equals and value):
            raise InputError(f"write {key} {example}, not {assignment[:60]!r}", key)
        if found.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice", key)
    return found
