"""symlearn check"""

from typing import Annotated

from typer import Argument, Exit, Option

import symlearn as sl
from symlearn import limits
from symlearn.cli.options import Actions, AsJson, Assume, Environments, Steps, Timeout, Values, shared, show


def check(
    rules: Annotated[list[str], Argument(metavar="RULE...", help="Rule files, or names of catalogue rules.")],
    properties: Annotated[
        list[str] | None, Option("--property", metavar="P", help="Check only this. Repeatable.")
    ] = None,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
    steps: Steps = False,
) -> None:
    """Prove or refute a rule's properties.

    Exit status: 0 all proved, 1 something refuted, 2 bad input, 3 nothing refuted but something unknown.
    """
    from symlearn.results import exit_status

    report = sl.check(rules[0], properties or (), **shared(actions, values, assume, environments, timeout))
    show(report, as_json, steps)
    raise Exit(exit_status(report))
