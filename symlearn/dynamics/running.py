"""`simulate`: seats the rules, and takes the expected motion and the sampled runs forward side by side."""

from collections.abc import Iterable, Mapping
from typing import Unpack

import numpy as np

from symlearn import api
from symlearn.dynamics.arrays import Array, quietly
from symlearn.dynamics.expected import Flow, advance
from symlearn.dynamics.games import Game, GameLike, load_game, read_settings
from symlearn.dynamics.players import Player, listing, seated
from symlearn.dynamics.progress import reported
from symlearn.dynamics.records import History, Simulation
from symlearn.dynamics.sampled import Learners, Populations, head_counts, play_round
from symlearn.errors import InputError
from symlearn.input_limits import SimulationLimits as limits
from symlearn.rules.reading import by_parameter
from symlearn.rules.rule import Rule

DEFAULTS = {"steps": 100, "runs": 20, "individuals": 100, "every": 1, "seed": 0}


@quietly
def simulate(
    rule: api.RuleLike,
    game: GameLike,
    *,
    against: api.RuleLike | None = None,
    steps: int | None = None,
    runs: int | None = None,
    individuals: int | None = None,
    every: int | None = None,
    seed: int | None = None,
    progress: bool = False,
    **options: Unpack[api.Options],
) -> Simulation:
    """A rule's expected motion in a game, and seeded runs of the rule itself.

    A run is one learner, or a population of `individuals` who imitate. The second of two populations follows the rule
    `against`, if there is one. Every `every`-th step is recorded. `timeout` limits the derivation of f.
    """
    game, notes = load_game(game), list[str]()
    rules, overridden = _rules(game, rule, against, options)
    players = [seated(found, side, overridden, notes) for found, side in zip(rules, game.sides, strict=True)]
    asked = read_settings({"steps": steps, "runs": runs, "individuals": individuals, "every": every, "seed": seed})
    settings = _settings(players, game, asked, notes)
    crowds = [_crowd(player, settings, notes) for player in players]
    timeout: api.Options = {"timeout": options["timeout"]} if "timeout" in options else {}
    forms = {r: api.derive(r, **timeout).forms["f"] for r in dict.fromkeys(rules) if not r.model.holds.chosen}
    flows = tuple(Flow(player, forms.get(player.rule)) for player in players)
    last = settings["steps"]
    recorded = np.append(np.arange(0, last, settings["every"]), last)
    counted = reported(last) if progress else range(1, last + 1)
    paths, along_f = _run(game, flows, crowds, recorded, counted, settings["seed"], notes)
    histories = _histories(game, players, paths, along_f)
    for history in histories:
        if not history.along_f:
            notes.append(
                f"{history.rule} has no expected path here: `mean_state` is its strategy at the mean update of its "
                "state, which need not move as f does; `mean` is the mean of the runs"
            )
    return Simulation(game, flows, settings, recorded, histories, tuple(dict.fromkeys(notes)))


def _rules(
    game: Game, first: api.RuleLike, second: api.RuleLike | None, options: api.Options
) -> tuple[list[Rule], set[str]]:
    """A rule for each population, and the names that `set` gives. A value goes to whichever rule has that parameter."""
    if second is not None and len(game.sides) < 2:
        raise InputError(f"a second rule needs a two-population game, and this is a {game.kind}", "against")
    loaded = [api.prepared(rule, {}) for rule in (first, first if second is None else second)]
    known = {**loaded[0].parameters, **loaded[1].parameters}
    values = by_parameter(known, {str(name): value for name, value in (options.get("set") or {}).items()})
    rules = []
    for rule, side in zip(loaded, game.sides, strict=False):
        for size, whose in ((options.get("actions"), "--actions asks for"), (rule.actions, f"{rule.name} is for")):
            if size not in (None, side.size):
                raise InputError(f"{whose} {size} actions, but the game has {side.size}", "actions")
        own = {name: value for name, value in values.items() if name in rule.parameters}
        rules.append(api.prepared(rule, options | {"actions": side.size, "set": own}))
    return rules, set(values)


def _settings(players: list[Player], game: Game, asked: Mapping[str, int], notes: list[str]) -> dict[str, int]:
    settings = DEFAULTS | {**game.settings, **asked}
    for rule in (player.rule for player in players if player.rule.model.holds.pinned):
        why = f"{rule.name} is defined at one state only, so it takes one step"
        if asked.get("steps", 1) > 1:
            raise InputError(why, "steps")
        settings["steps"] = 1
        notes += [why] * ("steps" not in asked)
    samples = max(player.rule.model.observes.peers for player in players)
    if not samples:
        if "individuals" in asked:
            raise InputError("a run of a learning rule is one learner; for more of them, raise runs", "individuals")
        del settings["individuals"]
    elif settings["individuals"] <= samples:
        raise InputError(f"a rule with {samples} samples needs at least {samples + 1}", "individuals")
    _check_sizes(game, settings)
    return settings


def _check_sizes(game: Game, settings: Mapping[str, int]) -> None:
    everyone = settings["runs"] * settings.get("individuals", 1)
    in_one_step = everyone * max(max(side.payoffs.shape) for side in game.sides)
    kept = (settings["steps"] // settings["every"] + 1) * (settings["runs"] + 1) * sum(side.size for side in game.sides)
    for count, limit, what, advice in (
        (in_one_step, limits.NUMBERS, "numbers in one step", "use fewer runs or individuals"),
        (kept, limits.NUMBERS, "numbers to record", "record fewer steps with --every, or use fewer runs"),
        (everyone * settings["steps"], limits.UPDATES, "updates", "use fewer steps, runs or individuals"),
    ):
        if count > limit:
            raise InputError(f"this needs {count:,} {what}, and the limit is {limit:,}: {advice}")


def _crowd(player: Player, settings: Mapping[str, int], notes: list[str]) -> Learners | Populations:
    if player.rule.model.holds.mixes:
        return Learners(player, settings["runs"])
    shares, individuals = player.start["sigma"][:, 0], settings["individuals"]
    counts = head_counts(shares, individuals)
    unnoticed = 0.01 if player.side.start is None else 1e-9  # nobody asked for the default's exact thirds
    if settings["runs"] and abs(counts / individuals - shares).max() > unnoticed:
        notes.append(f"the runs start with {listing(counts)} individuals, the nearest to the shares {listing(shares)}")
    return Populations(player, settings["runs"], individuals)


def _run(
    game: Game,
    flows: tuple[Flow, ...],
    crowds: list[Learners | Populations],
    recorded: Array,
    steps: Iterable[int],
    seed: int,
    notes: list[str],
) -> tuple[list[Array], list[bool]]:
    """Each population's shares by (recorded step, action, path), and whether its path 0 changed by f at every step.

    Path 0 has no noise; the rest are runs.
    """
    along_f = [True for _ in flows]
    random, states, skipped = np.random.default_rng(seed), [flow.player.start for flow in flows], 0

    def now() -> list[Array]:
        return [np.hstack([state["sigma"], crowd.shares()]) for state, crowd in zip(states, crowds, strict=True)]

    paths, row = [np.repeat(first[None], len(recorded), axis=0) for first in now()], 1
    for step in steps:
        try:
            moved = advance(game, flows, states)
            if paths[0].shape[-1] > 1:
                play_round(game, crowds, random)
        except InputError as error:
            raise error.under(f"step {step}") from None
        states, skipped = [learnt.state for learnt in moved], skipped + sum(learnt.skipped for learnt in moved)
        along_f = [so_far and move.along_f for so_far, move in zip(along_f, moved, strict=True)]
        if step == recorded[row]:
            for path, shares in zip(paths, now(), strict=True):
                path[row] = shares
            row += 1
    why = "the rule gave no distribution, at the edge of the simplex or outside its assumptions"
    if skipped:
        notes.append(f"the expected motion skipped observations for which {why}")
    if skipped := sum(crowd.skipped for crowd in crowds):
        notes.append(f"the runs skipped {skipped:,} updates in which {why}")
    return paths, along_f


def _histories(game: Game, players: list[Player], paths: list[Array], along_f: list[bool]) -> tuple[History, ...]:
    flat = [path.swapaxes(0, 1).reshape(path.shape[1], -1) for path in paths]
    histories = []
    for player, path, own, opponent, follows in zip(players, paths, flat, game.opponents(flat), along_f, strict=True):
        payoff = (own * (player.side.means @ opponent)).sum(axis=0).reshape(len(path), -1).T
        shares = path.transpose(2, 0, 1)
        histories.append(
            History(player.rule.name, player.side.labels, shares[0], shares[1:], payoff[0], payoff[1:], follows)
        )
    return tuple(histories)
