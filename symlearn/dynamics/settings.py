"""Settles how long and how large a simulation is, and refuses one that is too large."""

from collections.abc import Mapping, Sequence

from symlearn.dynamics.agents import agents_of
from symlearn.dynamics.games import Game
from symlearn.dynamics.players import Player
from symlearn.errors import InputError
from symlearn.input_limits import SimulationLimits as limits

DEFAULTS = {"steps": 100, "runs": 20, "individuals": 100, "every": 1, "seed": 0}


def settled(players: Sequence[Player], game: Game, asked: Mapping[str, int], notes: list[str]) -> dict[str, int]:
    """The settings that were asked for, or else the game file's, or else the defaults.

    One that does not suit the rules is refused if it was asked for, and otherwise put right.
    """
    settings = {**DEFAULTS, **game.settings, **asked}
    for player in players:
        if player.rule.model.holds.pinned:
            why = f"{player.rule.name} is defined at one state only, so it takes one step"
            if "steps" not in asked:
                notes.append(why)
            elif asked["steps"] > 1:
                raise InputError(why, "steps")
            settings["steps"] = 1
    least = _least_individuals(players)
    if least is None:
        if "individuals" in asked:
            raise InputError("a run of a learning rule is one learner; for more of them, raise runs", "individuals")
        del settings["individuals"]
    elif settings["individuals"] < least:
        raise InputError(f"a rule with {least - 1} samples needs at least {least}", "individuals")
    _check_sizes(game, settings)
    return settings


def _least_individuals(players: Sequence[Player]) -> int | None:
    """The smallest population that suits every player, or None if no player's run is a population."""
    needs = [agents_of(player).least_individuals(player) for player in players]
    return max((need for need in needs if need is not None), default=None)


def _check_sizes(game: Game, settings: Mapping[str, int]) -> None:
    everyone = settings["runs"] * settings.get("individuals", 1)
    widest_draw = max(max(side.size, side.most_outcomes) for side in game.sides)
    _require_within(limits.NUMBERS, everyone * widest_draw, "numbers in one step", "use fewer runs or individuals")

    recorded_steps = settings["steps"] // settings["every"] + 1
    paths = settings["runs"] + 1  # the runs, and the expected motion
    kept = recorded_steps * paths * sum(side.size for side in game.sides)
    _require_within(limits.NUMBERS, kept, "numbers to record", "record fewer steps with --every, or use fewer runs")

    _require_within(limits.UPDATES, everyone * settings["steps"], "updates", "use fewer steps, runs or individuals")


def _require_within(limit: int, count: int, what: str, advice: str) -> None:
    if count > limit:
        raise InputError(f"this needs {count:,} {what}, and the limit is {limit:,}: {advice}")
