"""symlearn prove"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from click import argument, command

import symlearn as sl
from symlearn.cli.options import assignments, option, shared, steps_option
from symlearn.cli.printing import show
from symlearn.errors import InputError

if TYPE_CHECKING:
    from symlearn.api import Options


@command()
@argument("words", nargs=-1, required=True, metavar="[RULE] CLAIM")
@option("--given", multiple=True, metavar="CONDITION", help="Claim it only where this holds. Repeatable.")
@option("--for-actions", multiple=True, metavar="NAMES", help="Further names for any actions, beside i, j, k and r.")
@option("--for-payoffs", multiple=True, metavar="NAMES", help="Further names for any payoffs, beside x, y and z.")
@option("--parameter", "parameters", multiple=True, metavar="NAME", help="A further parameter, a or c[i]. Repeatable.")
@option("--function", "functions", multiple=True, metavar="B(j, i)", help="An unknown function. Repeatable.")
@option("--define", multiple=True, metavar="h(t)=2*t", help="An abbreviation. Repeatable.")
@steps_option
@shared
def prove(
    words: Sequence[str],
    given: Sequence[str],
    for_actions: Sequence[str],
    for_payoffs: Sequence[str],
    parameters: Sequence[str],
    functions: Sequence[str],
    define: Sequence[str],
    steps: bool,
    options: Options,
    as_json: bool,
) -> None:
    """Prove or refute a claim of your own. It may be about no rule.

    \b
    symlearn prove cross "g <= 1/4"
    symlearn prove cross "f(i) <= 0" --given "pi[i] == 0"
    symlearn prove "x^2 + y^2 >= 2*x*y"

    Write -- before a claim that starts with a minus.

    Exit status: 0 proved, 1 refuted, 2 bad input, 3 unknown, 4 a bug in symlearn.
    """
    from symlearn.records.results import exit_status

    if len(words) > 2:
        raise InputError("expected a rule and one claim: put the claim in quotes", "claim")
    *rule, claim = words
    result = sl.prove(
        claim,
        rule[0] if rule else None,
        for_actions=" ".join(for_actions),
        for_payoffs=" ".join(for_payoffs),
        given=given,
        parameters=parameters,
        functions=functions,
        define=assignments(define, "--define", '"h(t)=2*t"'),
        **options,
    )
    show(result, as_json, steps)
    sys.exit(exit_status({"claim": result}))
