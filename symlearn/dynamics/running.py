"""`simulate`: seats the rules, and takes the expected motion and the sampled runs forward side by side."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np

from symlearn import api
from symlearn.dynamics.agents import agents_of
from symlearn.dynamics.expected import Flow, Move, advance, estimating
from symlearn.dynamics.game_files import GameLike, load_game, read_settings, starting_at
from symlearn.dynamics.games import Game, Settings
from symlearn.dynamics.progress import reported
from symlearn.dynamics.recording import Recording
from symlearn.dynamics.records import Simulation
from symlearn.dynamics.sampled import Crowd, play_round
from symlearn.dynamics.seating import seat
from symlearn.dynamics.settings import settled
from symlearn.errors import InputError
from symlearn.floating.arrays import Array, quietly


@quietly
def simulate(
    rule: api.RuleLike,
    game: GameLike,
    *,
    against: api.RuleLike | None = None,
    populations: int | None = None,
    rescale: bool = False,
    start: Any = None,
    steps: int | None = None,
    runs: int | None = None,
    individuals: int | None = None,
    every: int | None = None,
    seed: int | None = None,
    draws: int | None = None,
    dt: float | str | None = None,
    summary: bool = False,
    progress: bool = False,
    **options: Unpack[api.Options],
) -> Simulation:
    """A rule's expected motion in a game, and seeded runs of the rule itself.

    A run is one learner, or a population of `individuals` who imitate or follow a protocol, whose step lasts `dt`. The
    second of two populations follows the rule `against`, if there is one. Every `every`-th step is recorded. With
    `draws`, each expected step is estimated from so many observations. With `rescale`, the rule sees the game's payoffs
    mapped onto its own range. A `summary` keeps the mean of the runs, and no single run. `timeout` limits any proof of
    validity on a wider range.
    """
    written = load_game(game, populations)
    if start is not None:
        written = starting_at(written, start)
    notes: list[str] = []
    game, players = seat(written, (rule, against), rescale, options, notes)
    asked = {"steps": steps, "runs": runs, "individuals": individuals, "every": every, "seed": seed}
    settings = settled(players, game, read_settings(asked | {"draws": draws, "dt": dt}), summary, notes)
    flows, crowds = zip(*(agents_of(each).set_out(each, game, settings, notes) for each in players), strict=True)

    last = settings["steps"]
    recorded = np.append(np.arange(0, last, settings["every"]), last)
    tracks = [_Track(flow, crowd) for flow, crowd in zip(flows, crowds, strict=True)]
    recording = Recording(written, len(recorded), settings["runs"], kept=0 if summary else settings["runs"])
    counted = reported(last) if progress else range(1, last + 1)
    _run(game, tracks, counted, recording, settings)

    is_estimate = any(flow.is_estimate for flow in flows)  # each path depends on the other
    histories = tuple(
        paths.history(player.rule.name, player.side.labels, track.along_f, is_estimate)
        for paths, player, track in zip(recording.paths, players, tracks, strict=True)
    )
    notes += _caveats(tracks, settings)
    return Simulation(game, flows, settings, recorded, histories, tuple(dict.fromkeys(notes)))


class _Track:
    """One side of the game as the simulation goes on."""

    def __init__(self, flow: Flow, crowd: Crowd) -> None:
        self.flow = flow
        self.crowd = crowd
        self.state = flow.player.start  # on the path with no noise
        self.along_f = True  # whether that path has changed by f at every step
        self.skipped = 0  # observations that it has left out

    def shares(self) -> Array:
        """By (action, path). Path 0 has no noise, and the rest are the runs."""
        return np.hstack([self.state.shares, self.crowd.shares()])

    def follow(self, move: Move) -> None:
        self.state = move.state
        self.along_f = self.along_f and move.along_f
        self.skipped += move.skipped


def _run(game: Game, tracks: Sequence[_Track], steps: Iterable[int], recording: Recording, settings: Settings) -> None:
    """Takes the tracks through the steps, and records the start, every so many steps, and the last."""
    random, for_estimates = np.random.default_rng(settings["seed"]), estimating(settings["seed"])
    flows = [track.flow for track in tracks]
    crowds = [track.crowd for track in tracks]
    recording.add([track.shares() for track in tracks])
    for step in steps:
        try:
            moves = advance(game, flows, [track.state for track in tracks], for_estimates)
            if settings["runs"]:
                play_round(game, crowds, random)
        except InputError as error:
            raise error.under(f"step {step}") from None
        for track, move in zip(tracks, moves, strict=True):
            track.follow(move)
        if step % settings["every"] == 0 or step == settings["steps"]:
            recording.add([track.shares() for track in tracks])


def _caveats(tracks: Sequence[_Track], settings: Settings) -> list[str]:
    """Notes on whatever makes the paths less than they seem."""
    notes = []
    if "draws" in settings:
        notes.append(f"each step of the expected motion is estimated from {settings['draws']:,} random observations")
    gave = dict.fromkeys("valid rate" if track.flow.tangent else "distribution" for track in tracks)
    why = f"the rule gave no {' or '.join(gave)}, at the edge of the simplex or outside its assumptions"
    if any(track.skipped for track in tracks):
        notes.append(f"the expected motion skipped observations for which {why}")
    skipped_in_runs = sum(track.crowd.skipped for track in tracks)
    if skipped_in_runs:
        notes.append(f"the runs skipped {skipped_in_runs:,} updates in which {why}")
    for track in tracks:
        if not track.along_f:
            notes.append(
                f"{track.flow.player.rule.name} has no expected path here: `mean_state` is its strategy at the mean "
                "update of its state, which need not move as f does; `mean` is the mean of the runs"
            )
    return notes
