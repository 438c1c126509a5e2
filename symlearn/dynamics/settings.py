"""Settles how long and how large a simulation is, and refuses one that is too large."""

import math
from collections.abc import Sequence
from typing import Any

from symlearn.dynamics.agents import agents_of
from symlearn.dynamics.games import ROUNDING, Game, Settings
from symlearn.dynamics.players import Player
from symlearn.dynamics.ranges import mean_payoffs
from symlearn.dynamics.sizes import require_within
from symlearn.errors import InputError
from symlearn.input_limits import SimulationLimits as limits

DEFAULTS = {"steps": 100, "runs": 20, "individuals": 100, "every": 1, "seed": 0}
# Why a setting is refused, where no player has it among her `Agents.OWN_SETTINGS`.
OF_NO_USE = {
    "individuals": "a run of a learning rule is one learner; for more of them, raise runs",
    "dt": "it is the length of a protocol's step, and other rules take one round a step",
    "draws": "a protocol's mean dynamic is worked out from its rates, so there is nothing to estimate",
}


def settled(players: Sequence[Player], game: Game, asked: Settings, summary: bool, notes: list[str]) -> Settings:
    """The settings that were asked for, or else the game file's, or else the defaults.

    One that does not suit the rules is refused if it was asked for, and otherwise put right.
    """
    settings: dict[str, Any] = {**DEFAULTS, "dt": _default_dt(game), **game.settings, **asked}
    for player in players:
        if player.rule.model.holds.pinned:
            why = f"{player.rule.name} is defined at one state only, so it takes one step"
            if "steps" not in asked:
                notes.append(why)
            elif asked["steps"] > 1:
                raise InputError(why, "steps")
            settings["steps"] = 1
    for key, why in OF_NO_USE.items():
        if not any(key in agents_of(player).OWN_SETTINGS for player in players):
            if key in asked:
                raise InputError(why, key)
            settings.pop(key, None)
    # An individual and the peers whom she samples are all different.
    least = max((p.rule.model.observes.size for p in players if "individuals" in agents_of(p).OWN_SETTINGS), default=0)
    if settings.get("individuals", 0) < least:
        raise InputError(f"a rule with {least - 1} samples needs at least {least}", "individuals")
    _check_sizes(players, game, settings, summary)
    return settings


def _default_dt(game: Game) -> float:
    """A round number, at most 0.1 and at most 0.1 over the spread of the mean payoffs.

    Rates commonly grow with the payoffs, and Euler's error with them. So a game is followed as closely in any unit.
    """
    payoffs = [mean_payoffs(side, game) for side in game.sides]
    half_spread = max(0.5, *(means.max() / 2 - means.min() / 2 for means in payoffs))  # cannot overflow
    longest = 0.05 / half_spread * (1 + ROUNDING)
    exponent = math.floor(math.log10(longest))
    return max(dt for digit in (1, 2, 5) if (dt := float(f"{digit}e{exponent}")) <= longest or digit == 1)


def _check_sizes(players: Sequence[Player], game: Game, settings: Settings, summary: bool) -> None:
    everyone = settings["runs"] * max(agents_of(player).updates_in_run(player, settings) for player in players)
    widest_draw = max(max(side.size, side.most_outcomes) for side in game.sides)
    require_within(limits.NUMBERS, everyone * widest_draw, "numbers in one step", "use fewer runs or individuals")
    require_within(limits.NUMBERS, settings.get("draws", 0) * widest_draw, "numbers in one step", "use fewer draws")

    recorded_steps = settings["steps"] // settings["every"] + 1
    runs_kept = min(1, settings["runs"]) if summary else settings["runs"]  # a summary has their mean in their place
    paths = 1 + runs_kept  # with the expected motion
    kept = recorded_steps * paths * sum(side.size for side in game.sides)
    advice = "record fewer steps with --every" + ("" if summary else ", or use --summary or fewer runs")
    require_within(limits.NUMBERS, kept, "numbers to record", advice)

    require_within(limits.UPDATES, everyone * settings["steps"], "updates", "use fewer steps, runs or individuals")
