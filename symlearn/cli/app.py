"""Puts the commands together, and turns errors into messages and exit statuses."""

import io
import signal
import sys

import click

from symlearn.cli import analysis, catalogue, check, dynamics, export
from symlearn.cli.options import complain
from symlearn.errors import InputError, TimeLimit


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except (InputError, TimeLimit) as error:
            complain(error)
            sys.exit(2 if isinstance(error, InputError) else 3)
        except KeyboardInterrupt:  # Click would exit with 1, which here means "refuted"
            sys.exit(128 + signal.SIGINT)


app = _Commands(
    "symlearn",
    [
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
    ],
    help="""Derive, prove or refute the properties of learning and imitation rules.

    A RULE is a rule file, or a name that `symlearn rules` lists.""",
    context_settings={"max_content_width": 110},
)


def run() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app(prog_name="symlearn")
