"""symlearn derive, evaluate, compare, region and limit"""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from click import argument, command

import symlearn as sl
from symlearn.cli.options import (
    assignments,
    best_option,
    option,
    output_option,
    refuse_json_beside,
    shared,
    steps_option,
)
from symlearn.cli.printing import show
from symlearn.files.output import checked_output
from symlearn.records.status import OK, UNKNOWN

if TYPE_CHECKING:
    from symlearn.api import Options

latex_option = option("--latex", is_flag=True, help="Print a LaTeX fragment.")


def _print_latex(text: str, as_json: bool) -> None:
    """With --json it is the object that `symlearn latex` prints."""
    print(json.dumps({"latex": text}) if as_json else text)


@command()
@argument("rule")
@option("--population", default="", metavar="1,2,2", help="Also give EIP where these actions are played.")
@option("--game", is_flag=True, help="Also give the motion in a game of two populations.")
@shared
def derive(rule: str, population: str, game: bool, options: Options, as_json: bool) -> None:
    """Give f and g, or f and EIP, in closed form."""
    members = population.strip("()[] ").replace(",", " ").split()
    show(sl.derive(rule, population=members, game=game, steps=False, **options), as_json)


@command()
@argument("rule")
@argument("case", metavar="CASE.json")
@shared
def evaluate(rule: str, case: str, options: Options, as_json: bool) -> None:
    """Work out f and g, or EIP, exactly, in one bandit.

    The case is a counterexample as `check --json` printed it.
    """
    show(sl.evaluate(rule, case, **options), as_json)


@command()
@argument("first")
@argument("second", required=False)
@option("--set-first", multiple=True, metavar="a=1", help="Fix a parameter in the first rule alone. Repeatable.")
@option("--set-second", multiple=True, metavar="a=1/2", help="Fix one in the second rule alone. Repeatable.")
@steps_option
@latex_option
@shared
def compare(
    first: str,
    second: str | None,
    set_first: Sequence[str],
    set_second: Sequence[str],
    steps: bool,
    latex: bool,
    options: Options,
    as_json: bool,
) -> None:
    """Decide whether one rule never gains less than the other.

    With no SECOND rule, --set-first and --set-second pick two members of the first.

    Exit status: 0 both directions are settled, 2 bad input, 3 one is unknown.
    """
    comparison = sl.compare(
        first,
        second,
        set_first=assignments(set_first, "--set-first", "a=1"),
        set_second=assignments(set_second, "--set-second", "a=1/2"),
        detail=sl.Detail.BRANCHES if latex else sl.Detail.STEPS,
        **options,
    )
    if latex:
        _print_latex(sl.latex(comparison), as_json)
    else:
        show(comparison, as_json, steps)
    sys.exit(UNKNOWN if any(result.verdict == "unknown" for result in comparison.values()) else OK)


@command()
@argument("rule")
@option("--parameter", required=True, multiple=True, metavar="NAME", help="A parameter to vary. Repeatable.")
@option("--property", "claim", required=True, metavar="P", help="The property that is wanted.")
@best_option
@latex_option
@shared
def region(
    rule: str, parameter: Sequence[str], claim: str, best: bool, latex: bool, options: Options, as_json: bool
) -> None:
    """Find the values of some parameters that give a property.

    Exit status: 0 every value is settled, 2 bad input, 3 some are unknown.
    """
    found = sl.region(rule, " ".join(parameter), claim, best=best, **options)
    if latex:
        from symlearn.api.options import timeout_in

        _print_latex(sl.latex(found, timeout=timeout_in(options)), as_json)
    else:
        show(found, as_json)
    sys.exit(OK if found.is_settled else UNKNOWN)


@command()
@argument("rule")
@option("--small", required=True, metavar="NAME", help="The parameter that is small.")
@output_option("Save the first-order rule.")
@steps_option
@shared
def limit(rule: str, small: str, output: str | None, steps: bool, options: Options, as_json: bool) -> None:
    """Check a rule to first order in a small parameter.

    Exit status: as for check, of the first-order rule.
    """
    from symlearn.records.results import exit_status
    from symlearn.rules.files import locate

    place = None
    if output is not None:
        place = checked_output(output, [".toml"], [locate(rule)])
        if as_json:
            refuse_json_beside(place)
    found = sl.limit(rule, small, **options)
    if place:
        place.write(sl.dumps(found.rule))
    rule_took_stdout = place is not None and place.is_standard
    with contextlib.redirect_stdout(sys.stderr if rule_took_stdout else sys.stdout):
        show(found, as_json, steps)
    sys.exit(exit_status(found.report.decisive))
