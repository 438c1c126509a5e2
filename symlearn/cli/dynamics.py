"""symlearn simulate, equilibria and plot"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from click import argument, command

import symlearn as sl
from symlearn.cli.options import best_option, option, output_option, refuse_json_beside, shared, with_options
from symlearn.cli.printing import show, tell
from symlearn.errors import InputError

if TYPE_CHECKING:
    from symlearn.api import Options
    from symlearn.records.regions import JointRegion, Region

START = 'The first shares, as 0.2,0.8, or "0.2,0.8;1/2,1/2" for two populations.'
game_options = with_options(
    option("--against", metavar="RULE", help="Another rule, for the second of two populations."),
    option("--populations", type=int, metavar="1|2", help="How many populations play a symmetric game."),
    option("--rescale", is_flag=True, default=None, help="Map the game's payoffs onto the rule's range."),
)
run_options = with_options(
    game_options,
    option("--steps", type=int, metavar="N", help="How many steps to take. [default: 100]"),
    option("--runs", type=int, metavar="N", help="How many sampled runs; 0 for none. [default: 20]"),
    option("--individuals", type=int, metavar="N", help="The size of a population in a run. [default: 100]"),
    option("--every", type=int, metavar="N", help="Record every N-th step, and the last. [default: 1]"),
    option("--seed", type=int, metavar="N", help="The same seed gives the same runs. [default: 0]"),
    option("--dt", metavar="T", help="How long a step of a protocol lasts. [default: 0.1, or less for large payoffs]"),
    option("--draws", type=int, metavar="N", help="Estimate each expected step from N random observations."),
)


@command()
@argument("rule")
@argument("game", metavar="GAME")
@output_option("Save as .csv or .json.")
@option("--summary", is_flag=True, help="Leave out the single runs, and keep their mean.")
@option("--start", metavar="SHARES", help=START)
@run_options
@shared
def simulate(
    rule: str, game: str, output: str | None, summary: bool, options: Options, as_json: bool, **run: Any
) -> None:
    """Follow the expected motion in a game, and sampled runs.

    GAME is a TOML file, a CSV matrix or a Gambit .nfg file. Prints CSV. An option overrides the game file's key of the
    same name.
    """
    from symlearn.dynamics.outputs import table_output
    from symlearn.rules.files import locate

    output = "-" if output is None else output
    rules = [locate(given) for given in (rule, run["against"]) if given is not None]
    table_output(output, as_json, [*rules, game])  # refuses before a long run, not after it
    found = sl.simulate(rule, game, summary=summary, progress=True, **_given(run), **options)
    tell(found.notes)
    found.save(output, as_json)


@command()
@argument("rule")
@argument("game", metavar="GAME")
@game_options
@shared
def equilibria(rule: str, game: str, options: Options, as_json: bool, **seating: Any) -> None:
    """Find the rest points of the mean dynamic in a game.

    Prints the dynamic, and for each rest point its eigenvalues, its stability, and whether it is a Nash equilibrium.
    """
    show(sl.equilibria(rule, game, **_given(seating), **options), as_json)


@command()
@argument("rule")
@argument("game", required=False, metavar="[GAME]")
@output_option("Save as .png, .svg or .pdf.", required=True)
@option("--kind", metavar="time|field|phase", help="Paths over time, the vector field, or a phase portrait.")
@option("--start", multiple=True, metavar="SHARES", help=f"{START} Repeatable in a phase portrait.")
@option("--no-title", is_flag=True, help="Leave out the title, as for a paper.")
@option("--property", "claim", metavar="P", help="Draw a counterexample to this, or its region.")
@option("--parameter", multiple=True, metavar="NAME", help="Give it twice, to draw a region.")
@best_option
@option("--case", metavar="CASE.json", help="Draw a saved counterexample.")
@run_options
@shared
def plot(
    rule: str,
    game: str | None,
    output: str,
    kind: str | None,
    claim: str | None,
    parameter: Sequence[str],
    best: bool,
    case: str | None,
    start: tuple[str, ...],
    no_title: bool,
    options: Options,
    as_json: bool,
    **run: Any,
) -> None:
    """Draw the motion in a game, a counterexample or a region.

    Give one of GAME, --property and --case.
    """
    from symlearn.dynamics.outputs import picture_output

    run = _given(run | {"start": list(start) or None})
    if game is not None:
        run["progress"] = True
    elif run:
        first_given = next(iter(run))
        raise InputError("it is for a simulation, which needs a game file", f"--{first_given}")
    if start:
        run["starts"] = run.pop("start")
    if as_json:
        refuse_json_beside(picture_output(output, []))
    drawing: dict[str, Any] = {"kind": kind, "output": output, "title": not no_title}
    if parameter or best:
        if claim is None or game is not None or case is not None:
            raise InputError("a region needs --property, and neither a game nor a case", "--parameter")
        picture = sl.plot(_region(rule, parameter, claim, best, output, options), **drawing)
    else:
        picture = sl.plot(rule, game, property=claim, case=case, **drawing, **run, **options)
    tell(picture.notes)
    if as_json:
        print(json.dumps({"output": output, "notes": picture.notes}))


def _region(
    rule: str, parameter: Sequence[str], claim: str, best: bool, output: str, options: Options
) -> Region | JointRegion:
    """The region to draw. What would stop the picture is refused before the work."""
    from symlearn.api.arguments import words
    from symlearn.dynamics.outputs import picture_output
    from symlearn.dynamics.pictures import refuse_to_draw_region
    from symlearn.rules.files import locate

    varied = words(" ".join(parameter))
    refuse_to_draw_region(len(varied))
    picture_output(output, [locate(rule)])
    return sl.region(rule, varied, claim, best=best, **options)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were on the command line. The others are left to the game file, or to their defaults."""
    return {key: value for key, value in options.items() if value is not None}
