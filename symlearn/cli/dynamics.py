"""symlearn simulate and plot"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import symlearn as sl
from symlearn import limits
from symlearn.cli.options import Actions, AsJson, Assume, Environments, RuleName, Values, shared
from symlearn.errors import InputError

Against = Annotated[str | None, Option(metavar="RULE", help="Another rule, for the second of two populations.")]
StepCount = Annotated[int | None, Option(metavar="N", help="How many steps to take. [default: 100]")]
Runs = Annotated[int | None, Option(metavar="N", help="How many sampled runs; 0 for none. [default: 20]")]
Individuals = Annotated[int | None, Option(metavar="N", help="The size of a population that imitates. [default: 100]")]
Every = Annotated[int | None, Option(metavar="N", help="Record every N-th step, and the last. [default: 1]")]
Seed = Annotated[int | None, Option(metavar="N", help="The same seed gives the same runs. [default: 0]")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="A hard limit on deriving or checking, not on the runs.")]


def simulate(
    rule: RuleName,
    game: Annotated[str, Argument(metavar="GAME.toml", help="A bandit, a symmetric game or a two-population game.")],
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Save as .csv or .json.")] = None,
    summary: Annotated[bool, Option("--summary", help="Leave out the single runs, and keep their mean.")] = False,
    against: Against = None,
    steps: StepCount = None,
    runs: Runs = None,
    individuals: Individuals = None,
    every: Every = None,
    seed: Seed = None,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
) -> None:
    """Follow the expected motion in a game, and sampled runs.

    Prints CSV. An option overrides the game file's key of the same name.
    """
    run = _given(against=against, steps=steps, runs=runs, individuals=individuals, every=every, seed=seed)
    found = sl.simulate(rule, game, progress=True, **run, **shared(actions, values, assume, environments, timeout))
    _tell(found.notes)
    if output:
        found.save(output, as_json, summary)
    else:
        print(found.text(as_json, summary), end="", flush=True)


def plot(
    rule: RuleName,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Save as .png, .svg or .pdf.")],
    game: Annotated[str | None, Argument(metavar="GAME.toml", help="Draw a simulation of this game.")] = None,
    kind: Annotated[str | None, Option(metavar="time|field", help="Paths over time, or the vector field.")] = None,
    claim: Annotated[str | None, Option("--property", metavar="P", help="Draw a counterexample to this.")] = None,
    case: Annotated[str | None, Option(metavar="CASE.json", help="Draw a saved counterexample.")] = None,
    against: Against = None,
    steps: StepCount = None,
    runs: Runs = None,
    individuals: Individuals = None,
    every: Every = None,
    seed: Seed = None,
    actions: Actions = None,
    values: Values = None,
    assume: Assume = None,
    environments: Environments = None,
    timeout: Timeout = limits.SECONDS,
    as_json: AsJson = False,
) -> None:
    """Draw trajectories, a vector field or a counterexample.

    Give one of GAME.toml, --property and --case.
    """
    run = _given(against=against, steps=steps, runs=runs, individuals=individuals, every=every, seed=seed)
    if game is not None:
        run["progress"] = True
    elif run:
        raise InputError("it is for a simulation, which needs a game file", f"--{next(iter(run))}")
    options = shared(actions, values, assume, environments, timeout)
    picture = sl.plot(rule, game, kind=kind, property=claim, case=case, output=output, **run, **options)
    _tell(picture.notes)
    if as_json:
        print(json.dumps({"output": str(output), "notes": picture.notes}))


def _given(**options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _tell(notes: Iterable[str]) -> None:
    from symlearn.render.plain import safe

    for note in notes:
        print(f"note: {safe(note)}", file=sys.stderr)
