"""Puts the commands together, and turns errors into messages and exit statuses."""

import io
import signal
import sys

import typer

from symlearn.cli import analysis, catalogue, check, dynamics, export
from symlearn.cli.options import complain
from symlearn.errors import InputError, TimeLimit

app = typer.Typer(
    help="Derive, prove or refute the properties of learning and imitation rules.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    check.check,
    analysis.derive,
    analysis.evaluate,
    analysis.compare,
    analysis.region,
    analysis.limit,
    export.latex,
    dynamics.simulate,
    dynamics.plot,
    catalogue.rules,
    catalogue.show,
):
    app.command()(command)


def run() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="symlearn")
    except (InputError, TimeLimit) as error:
        complain(error)
        sys.exit(2 if isinstance(error, InputError) else 3)
