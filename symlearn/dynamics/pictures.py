"""`plot`: works out what is to be drawn. Matplotlib is loaded only here and now, since it is an extra."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symlearn import api
from symlearn.api.options import timeout_in
from symlearn.dynamics.game_files import SETTINGS, GameLike, load_game, read_start
from symlearn.dynamics.games import Game
from symlearn.dynamics.outputs import picture_output
from symlearn.dynamics.records import Simulation
from symlearn.dynamics.resting import equilibria
from symlearn.dynamics.running import simulate
from symlearn.errors import InputError, TimeLimit
from symlearn.files.tables import one_of
from symlearn.records.cases import Case, Evaluation
from symlearn.records.equilibria import Equilibria
from symlearn.records.regions import JointRegion, Region
from symlearn.records.results import Result, Verdict
from symlearn.rules.files import locate
from symlearn.rules.rule import Rule

if TYPE_CHECKING:
    from symlearn.dynamics.canvas import Picture

KINDS = ("time", "field", "phase")
# For a title, where "is not" and the property's name would not do.
LACKS = {
    "positive_correlation": "does not have positive correlation",
    "nash_stationary": "is not Nash stationary",
    "first_order_monotone": "is not first-order monotone",
}


def plot(
    subject: Simulation | Equilibria | Result | Evaluation | Region | JointRegion | api.RuleLike,
    game: GameLike | None = None,
    *,
    kind: str | None = None,
    property: str | None = None,
    case: Case | Mapping[str, Any] | str | PathLike[str] | None = None,
    output: str | PathLike[str] | None = None,
    title: bool = True,
    starts: Sequence[Any] = (),
    **options: Any,
) -> Picture:
    """A Matplotlib figure, which is also saved if there is an `output`.

    The subject is a simulation, what `equilibria` found, a refuted result or an evaluation; or a rule, with a `game`
    and the options of `simulate`, a `property` to refute, or a saved `case`. A game's `kind` of picture is "time",
    "field" or "phase". The last has a path from each of any `starts`. The subject may also be a region in two
    parameters.
    """
    if find_spec("matplotlib") is None:
        raise InputError('pictures need Matplotlib: in your clone of symlearn, run pip install ".[plot]"')
    if kind is not None:
        kind = one_of(kind, "kind", KINDS)
    questions = [given for given in (game, property, case) if given is not None]
    if isinstance(subject, Simulation | Equilibria | Result | Evaluation | Region | JointRegion):
        if questions or options:
            raise InputError("give a rule with one of a game, a property and a case; or a result alone")
    elif len(questions) != 1:
        raise InputError("give a rule with one of a game, a property and a case")
    if kind and game is None and not isinstance(subject, Simulation | Equilibria):
        raise InputError("it is for a game; a counterexample or a region has one kind of picture", "kind")
    if starts and game is None and not isinstance(subject, Equilibria):
        raise InputError("they are for a rule with a game, or for what `equilibria` found", "starts")
    inputs = _files([subject, options.get("against")], [game, case])
    if output is not None:
        picture_output(output, inputs)  # refuses before the work, not after it
    if isinstance(subject, Simulation):
        picture = _of_simulation(subject, kind)
    elif isinstance(subject, Equilibria):
        picture = _of_equilibria(subject, kind, starts)
    elif isinstance(subject, Result | Evaluation):
        picture = _of_counterexample(subject, "")
    elif isinstance(subject, Region | JointRegion):
        picture = _of_region(subject)
    elif game is not None:
        picture = _of_game(subject, game, kind, starts, options)
    else:
        picture = _of_rule(subject, property, case, options)
    picture.inputs = inputs
    if not title:
        picture.drop_title()
    if output is not None:
        picture.save(output)
    return picture


def _files(subjects: list[object], others: list[object]) -> tuple[Path, ...]:
    """The files behind the arguments of `plot`. Only a subject may be a name from the catalogue."""
    files = [locate(os.fspath(given)) for given in subjects if isinstance(given, str | PathLike)]
    files += [Path(given) for given in others if isinstance(given, str | PathLike)]
    for given in (*subjects, *others):
        if isinstance(given, Simulation | Equilibria):
            files += given.inputs
        elif isinstance(given, Rule | Game) and given.file:
            files.append(given.file)
    return tuple(file.absolute() for file in files)


def _of_game(
    rule: api.RuleLike, given: GameLike, kind: str | None, starts: Sequence[Any], options: dict[str, Any]
) -> Picture:
    from symlearn.dynamics.planes import plane_of
    from symlearn.dynamics.portraits import require_drawable

    game = load_game(given, options.pop("populations", None))
    sizes = [side.size for side in game.sides]
    if options.get("start") is not None:
        starts = [*starts, options["start"]]
    if kind == "phase":
        require_drawable(sizes)
        for key in (*SETTINGS, "dt"):
            if key in options:
                raise InputError("it is for a simulation, and a portrait is in continuous time, with no runs", key)
        seating = {key: value for key, value in options.items() if key not in ("start", "progress")}
        return _of_equilibria(equilibria(rule, game, **seating), kind, starts)
    if len(starts) > 1:
        raise InputError("a simulation has one start, and a portrait, with --kind phase, may have several", "start")
    if kind == "field":
        plane_of(sizes)  # refuses before a long run, not after it
    options["start"] = next(iter(starts), None)
    return _of_simulation(simulate(rule, game, **options), kind)


def _of_equilibria(found: Equilibria, kind: str | None, starts: Sequence[Any]) -> Picture:
    from symlearn.dynamics.portraits import portrait

    if kind not in (None, "phase"):
        raise InputError('rest points are drawn as "phase"', "kind")
    return portrait(found, [read_start(start, list(map(len, found.actions))) for start in starts])


def _of_simulation(simulation: Simulation, kind: str | None) -> Picture:
    from symlearn.dynamics.fields import field
    from symlearn.dynamics.trajectories import over_time

    if kind == "phase":
        raise InputError("a portrait is of a rule with a game, or of what `equilibria` found", "kind")
    picture = field(simulation) if kind == "field" else over_time(simulation)
    picture.notes = (*simulation.notes, *picture.notes)
    return picture


def refuse_to_draw_region(count: int) -> None:
    """Raises unless a region in so many parameters can be drawn."""
    if count != 2:
        raise InputError(f"a picture is of a region in two parameters, not {count}; --set can fix others", "parameter")


def _of_region(region: Region | JointRegion) -> Picture:
    from symlearn.dynamics.regions import region_picture

    refuse_to_draw_region(len(region.parameters))
    assert isinstance(region, JointRegion)
    return region_picture(region)


def _of_rule(given: api.RuleLike, claim: str | None, case: Any, options: Any) -> Picture:
    """The saved case, or else a counterexample to the claim."""
    rule = api.prepared(given, options)
    timeout = timeout_in(options)
    if claim is None:
        return _of_counterexample(api.evaluate(rule, case, timeout=timeout), rule.name)
    name, result = _result_to_draw(api.check(rule, claim, advice=False, timeout=timeout))
    if result.verdict == Verdict.UNKNOWN:
        raise TimeLimit(f"no counterexample to draw: {name} is unknown ({result.reason})")
    return _of_counterexample(result, f"{rule.name} {LACKS.get(name) or 'is not ' + name.replace('_', ' ')}")


def _result_to_draw(report: Mapping[str, Result]) -> tuple[str, Result]:
    """The property that was asked for, which comes last. If it does not apply, the refuted one that is in its way."""
    asked = list(report)[-1]
    if report[asked].verdict == Verdict.NOT_APPLICABLE:
        for name, result in report.items():
            if result.verdict == Verdict.REFUTED:
                return name, result
    return asked, report[asked]


def _of_counterexample(found: Result | Evaluation, title: str) -> Picture:
    from symlearn.dynamics.counterexamples import counterexample

    if isinstance(found, Evaluation):
        return counterexample(found, title)
    if found.evaluation is None:
        raise InputError(f"no counterexample to draw: the verdict is {found.verdict}", "property")
    return counterexample(found.evaluation, title or f"Refuted: {found.reason}")
