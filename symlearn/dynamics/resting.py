"""`equilibria`: seats the rules as a simulation does, and has a worker find where their mean dynamic rests."""

import math
from typing import Unpack

from symlearn import api
from symlearn.api import engine
from symlearn.api.options import deadline_in
from symlearn.dynamics import validity
from symlearn.dynamics.game_files import GameLike, load_game
from symlearn.dynamics.players import Player, files_of, title_of, values_of
from symlearn.dynamics.seating import seat
from symlearn.dynamics.sizes import require_within
from symlearn.errors import InputError
from symlearn.floating.arrays import quietly
from symlearn.input_limits import SimulationLimits as limits
from symlearn.records.equilibria import Equilibria
from symlearn.records.payoffs import Seat
from symlearn.rules.rule import Rule

INCOMPLETE = "the equations could not all be solved exactly, and the search may have missed some rest points"


@quietly
def equilibria(
    rule: api.RuleLike,
    game: GameLike,
    *,
    against: api.RuleLike | None = None,
    populations: int | None = None,
    rescale: bool = False,
    **options: Unpack[api.Options],
) -> Equilibria:
    """A rule's mean dynamic in a game, with its rest points, their stability, and which of them are Nash equilibria.

    The second of two populations follows the rule `against`, if there is one. With `rescale`, the rule sees the game's
    payoffs mapped onto its own range.
    """
    deadline = deadline_in(options)
    written = load_game(game, populations)
    faces = math.prod(2**side.size - 1 for side in written.sides)
    require_within(limits.FACES, faces, "sets of actions to be tried", "use a game with fewer actions")
    for given in (rule, against):
        if given is not None:
            _require_motion_in_shares(api.prepared(given, {}))
    notes: list[str] = []
    played, players = seat(written, (rule, against), rescale, options, notes, moves=False)
    validity.require_valid(played, players, validity.spread_out(played))
    found = engine.last_answer("equilibria", deadline, list(map(_seat, players)))
    validity.require_valid(played, players, validity.at_rest(found))
    for player in players:
        for assumption in player.state_assumptions:
            notes.append(f"{player.rule.name} assumes {assumption}, but its formula is followed on the whole simplex")
    if not found.complete:
        notes.append(INCOMPLETE)
    return Equilibria(
        **vars(found),
        title=title_of(players, played),
        values=values_of(players),
        actions=tuple(side.labels for side in played.sides),
        notes=tuple(dict.fromkeys(notes)),
        inputs=tuple(files_of(players, played)),
    )


def _require_motion_in_shares(rule: Rule) -> None:
    if rule.model.holds.pinned:
        raise InputError(f"{rule.name} is defined at one state only, so it has no mean dynamic to rest")
    if rule.updates:
        raise InputError(
            f"{rule.name} keeps {', '.join(rule.updates)}, so its motion is not a function of the shares alone: "
            "`simulate` follows it in a game"
        )


def _seat(player: Player) -> Seat:
    lists = {name: value for name, value in player.values.items() if not isinstance(value, str)}
    return Seat(player.with_values(), lists, player.side.written)
