"""Puts the commands together, and turns errors into messages and exit statuses."""

import io
import os
import signal
import sys

import click

from symlearn import __version__
from symlearn.cli import analysis, catalogue, check, dynamics, export, lean, prove, verify
from symlearn.cli.printing import complain, say
from symlearn.errors import InputError, InternalError, InvalidCertificate, TimeLimit
from symlearn.files.output import is_closed_pipe
from symlearn.records.status import BAD_INPUT, CLOSED_PIPE, DISAGREEMENT, INTERRUPTED, TERMINATED, UNKNOWN


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """Keeps the order in which they were given, where Click would sort them."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> None:
        """Runs a command, and gives each error its status. Click would end some with 1, which here means "refuted"."""
        try:
            try:
                super().invoke(ctx)
            finally:
                print(end="", flush=True)  # so that a closed pipe shows here, and not as Python exits
        except click.UsageError as error:
            usage = io.StringIO()
            error.show(usage)
            say(usage.getvalue().rstrip(), sys.stderr)
            sys.exit(BAD_INPUT)
        except (InputError, TimeLimit) as error:
            complain(error)
            sys.exit(BAD_INPUT if isinstance(error, InputError) else UNKNOWN)
        except (InternalError, InvalidCertificate) as error:
            complain(error)
            sys.exit(DISAGREEMENT)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes once more as it exits
            if is_closed_pipe(error):
                sys.exit(CLOSED_PIPE)
            complain(error)
            sys.exit(BAD_INPUT)


app = _Commands(
    "symlearn",
    [
        check.check,
        verify.verify,
        prove.prove,
        analysis.derive,
        analysis.evaluate,
        analysis.compare,
        analysis.region,
        analysis.limit,
        export.latex,
        lean.lean,
        dynamics.simulate,
        dynamics.equilibria,
        dynamics.plot,
        catalogue.rules,
        catalogue.show,
    ],
    help="""Derive, prove or refute the properties of learning rules, imitation rules and revision protocols.

    A RULE is a rule file, or a name that `symlearn rules` lists.""",
    context_settings={"max_content_width": 110},
)
click.version_option(__version__, message="%(prog)s %(version)s")(app)


def run() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app(prog_name="symlearn")
