"""Refuses a rule that is seen not to be valid in a game, for `equilibria`, whose answer is about the whole simplex.

A simulation checks each response as it comes to it. Here the same checks are made at many shares. That proves nothing:
a fault may lie between them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from symlearn.dynamics.agents import agents_of
from symlearn.dynamics.expected import arrows_at, estimating
from symlearn.dynamics.games import Game
from symlearn.dynamics.orbits import in_arrays
from symlearn.dynamics.players import InvalidResponse, Player
from symlearn.dynamics.ranges import grid_of_shares
from symlearn.dynamics.settings import DEFAULTS
from symlearn.errors import InputError
from symlearn.floating.arrays import Array
from symlearn.records.equilibria import Findings

DRAWN = 500  # random points
SHAPE = 0.5  # of their Dirichlet distribution, which so favours the edges
OFF_EDGE = 1e-4  # added to each of their shares


def spread_out(game: Game) -> Iterator[list[Array]]:
    """A grid, which has edges and ties; and random points, at which a rule that divides by a share is defined too."""
    sizes = [side.size for side in game.sides]
    yield grid_of_shares(sizes)
    random = np.random.default_rng(0)
    weights = [random.gamma(SHAPE, size=(size, DRAWN)) + OFF_EDGE for size in sizes]
    yield [own / own.sum(axis=0) for own in weights]


def at_rest(found: Findings) -> Iterator[list[Array]]:
    """The rest points, if there are any, with some points of each continuum."""
    points = [point.shares for point in found.rest_points]
    points += [point for continuum in found.continua for part in continuum.parts for point in part.points]
    if points:
        yield in_arrays(points)


def require_valid(game: Game, players: Sequence[Player], tried: Iterator[list[Array]]) -> None:
    """Each item that is `tried` has each population's shares, by (action, point)."""
    # What counts is the response to what the game pays, even where that is outside the rule's range.
    game = replace(game, sides=tuple(replace(side, required_range=None) for side in game.sides))
    settings = {**DEFAULTS, "runs": 0, "dt": 1}
    for points in tried:
        try:
            flows = [agents_of(player).set_out(player, game, settings, [])[0] for player in players]
            arrows_at(game, flows, points, estimating(0))
        except InvalidResponse as error:
            raise InputError(f"{error.rule} is not valid in this game: {error.fault}") from None
        except InputError:
            # A simulation also stops at what is undefined, or too large for it. Rest points can be found all the same.
            continue
