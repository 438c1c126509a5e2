"""symlearn latex"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from click import argument, command

import symlearn as sl
from symlearn.cli.options import best_option, option, output_option, shared
from symlearn.errors import InputError
from symlearn.files.output import checked_output

if TYPE_CHECKING:
    from symlearn.api import Options


@command()
@argument("rule")
@argument("second", required=False)
@option("--parameter", multiple=True, metavar="NAME", help="Give the region of this parameter. Repeatable.")
@best_option
@option("--property", "claim", metavar="P", help="Write only this property, or the region where it holds.")
@option("--standalone", is_flag=True, help="Write a whole document.")
@option("--full", is_flag=True, help="Write out routine cases and proofs too.")
@output_option("Write to a file.")
@shared
def latex(
    rule: str,
    second: str | None,
    parameter: Sequence[str],
    best: bool,
    claim: str | None,
    standalone: bool,
    full: bool,
    output: str | None,
    options: Options,
    as_json: bool,
) -> None:
    """Write the derivation, proofs and counterexamples as LaTeX.

    With a SECOND rule, write their comparison.

    Exit status: 0 it was written, whatever the verdicts; 2 bad input.
    """
    from symlearn.api.options import timeout_in
    from symlearn.rules.files import locate

    if (parameter or best) and not (parameter and claim):
        raise InputError("a region needs both --parameter and --property", "--property")
    if second is not None and parameter:
        raise InputError("a region is of one rule, not two", "--parameter")
    if second is not None and claim is not None:
        raise InputError("a property is of one rule, not two", "--property")
    inputs = [locate(given) for given in (rule, second) if given is not None]
    place = checked_output("-" if output is None else output, [".tex", ".ltx"], inputs)
    if second is not None:
        text = sl.latex(sl.compare(rule, second, detail=sl.Detail.BRANCHES, **options), standalone, full=full)
    elif parameter and claim is not None:
        region = sl.region(rule, " ".join(parameter), claim, best=best, **options)
        text = sl.latex(region, standalone, full=full, timeout=timeout_in(options))
    elif claim is not None:
        text = sl.latex(sl.check(rule, claim, detail=sl.Detail.BRANCHES, **options), standalone, full=full)
    else:
        text = sl.latex(rule, standalone, full=full, **options)
    if not (as_json and place.is_standard):  # if both would go to standard output, the JSON holds the text
        place.write(text)
    if as_json:
        print(json.dumps({"latex": text}))
