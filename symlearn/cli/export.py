"""symlearn latex"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import symlearn as sl
from symlearn import limits
from symlearn.cli.options import Actions, AsJson, Assume, Environments, RuleName, Timeout, Values, shared
from symlearn.errors import InputError
from symlearn.output import write_whole


def latex(
    rule: RuleName,
    second: Annotated[str | None, Argument(metavar="[SECOND]", help="Another rule, to compare it with.")] = None,
    parameter: Annotated[str | None, Option(metavar="NAME", help="Give the region of this parameter.")] = None,
    claim: Annotated[str | None, Option("--property", metavar="P", help="The property of that region.")] = None,
    standalone: Annotated[bool, Option("--standalone", help="Write a whole document.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write to a file.")] = None,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
) -> None:
    """Write the derivation, proofs and counterexamples as LaTeX.

    Exit status: 0 it was written, whatever the verdicts; 2 bad input.
    """
    options = shared(actions, values, assume, environments, timeout)
    if (parameter is None) != (claim is None):
        raise InputError("a region needs both --parameter and --property", "--property" if parameter else "--parameter")
    if second is not None and parameter is not None:
        raise InputError("a region is of one rule, not two", "--parameter")
    subject: Any = rule
    if second is not None:
        subject, options = sl.compare(rule, second, detail=sl.Detail.BRANCHES, **options), {}
    elif claim is not None:
        subject, options = sl.region(rule, parameter, claim, **options), {}
    text = sl.latex(subject, standalone, **options)
    if output:
        write_whole(output, text)
    if as_json:
        print(json.dumps({"latex": text}))
    elif not output:
        print(text, end="")
