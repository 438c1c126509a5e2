"""symlearn derive, evaluate, compare, region and limit"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import symlearn as sl
from symlearn import limits
from symlearn.cli.options import Actions, AsJson, Assume, Environments, RuleName, Steps, Timeout, Values, shared, show

Latex = Annotated[bool, Option("--latex", help="Print a LaTeX fragment.")]


def derive(
    rule: RuleName,
    population: Annotated[str, Option(metavar="1,2,2", help="Also give EIP where these actions are played.")] = "",
    game: Annotated[bool, Option("--game", help="Also give the motion in a game of two populations.")] = False,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
) -> None:
    """Give f and g, or f and EIP, in closed form."""
    members = population.strip("()[] ").replace(",", " ").split()
    options = shared(actions, values, assume, environments, timeout)
    show(sl.derive(rule, population=members, game=game, **options), as_json)


def evaluate(
    rule: RuleName,
    case: Annotated[str, Argument(metavar="CASE.json", help="A counterexample as `check --json` printed it.")],
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
) -> None:
    """Work out f and g, or EIP, exactly, in one bandit."""
    show(sl.evaluate(rule, case, **shared(actions, values, assume, environments, timeout)), as_json)


def compare(
    first: Annotated[str, Argument(metavar="FIRST", help="A rule file, or the name of a catalogue rule.")],
    second: Annotated[str, Argument(metavar="SECOND", help="Another of the same kind.")],
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
    steps: Steps = False,
    latex: Latex = False,
) -> None:
    """Decide whether one rule never gains less than the other.

    Exit status: 0 both directions are settled, 2 bad input, 3 one is unknown.
    """
    options = shared(actions, values, assume, environments, timeout)
    comparison = sl.compare(first, second, detail=sl.Detail(latex), **options)
    print(sl.latex(comparison)) if latex else show(comparison, as_json, steps)
    raise Exit(3 * any(result.verdict == "unknown" for result in comparison.values()))


def region(
    rule: RuleName,
    parameter: Annotated[str, Option("--parameter", metavar="NAME", help="The parameter to vary.")],
    claim: Annotated[str, Option("--property", metavar="P", help="The property that is wanted.")],
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
    latex: Latex = False,
) -> None:
    """Find the values of a parameter that give a property.

    Exit status: 0 every value is settled, 2 bad input, 3 some are unknown.
    """
    found = sl.region(rule, parameter, claim, **shared(actions, values, assume, environments, timeout))
    print(sl.latex(found)) if latex else show(found, as_json)
    raise Exit(3 * bool(found.unknown_on))


def limit(
    rule: RuleName,
    small: Annotated[str, Option("--small", metavar="NAME", help="The parameter that is small.")],
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Save the first-order rule.")] = None,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
    steps: Steps = False,
) -> None:
    """Check a rule to first order in a small parameter.

    Exit status: as for check, of the first-order rule.
    """
    from symlearn.results import exit_status

    found = sl.limit(rule, small, **shared(actions, values, assume, environments, timeout))
    if output:
        sl.save(found.rule, output)
    show(found, as_json, steps)
    raise Exit(exit_status(found.report))
