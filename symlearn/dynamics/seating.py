"""Seats a rule on each side of a game: reads its parameters and first state, and checks that it belongs there."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from symlearn import api
from symlearn.api.options import timeout_in
from symlearn.dynamics.agents import agents_of
from symlearn.dynamics.game_files import KEYS
from symlearn.dynamics.games import Game, Side
from symlearn.dynamics.players import Player, State, Variables
from symlearn.dynamics.ranges import fitted
from symlearn.errors import InputError, did_you_mean
from symlearn.files.tables import below_heading, plain_word
from symlearn.floating import wide
from symlearn.floating.arrays import Array, listing, read_number
from symlearn.language.spellings import SPELLINGS
from symlearn.records.cases import Entry
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.reading import by_parameter
from symlearn.rules.rule import Rule

SINGLE_MATCHES = (
    "{} compares the payoffs of single matches, and not mean payoffs: "
    'for a rule that compares those, write a protocol, such as rate = "p[j] * max(pi[j] - pi[i], 0)"'
)


def seat(
    game: Game,
    rules: tuple[api.RuleLike, api.RuleLike | None],
    rescale: bool,
    options: api.Options,
    notes: list[str],
    moves: bool = True,
) -> tuple[Game, list[Player]]:
    """The game as it is played, and a player for each side. Without a second rule, both follow the first.

    Unless they are to `move`, their start does not matter.
    """
    prepared, overridden = _rules(game, *rules, options)
    players = []
    for rule, side in zip(prepared, game.sides, strict=True):
        player = fitted(_seated(rule, side, overridden, notes, moves), game, rescale, timeout_in(options), notes)
        if agents_of(player).COMPARES_MATCHES and side.written.has_opponent:
            notes.append(SINGLE_MATCHES.format(rule.name))
        players.append(player)
    return replace(game, sides=tuple(player.side for player in players)), players


def _rules(
    game: Game, first: api.RuleLike, second: api.RuleLike | None, options: api.Options
) -> tuple[list[Rule], set[str]]:
    """A rule for each population, and the names that `set` gives. A value goes to whichever rule has that parameter."""
    if second is not None and len(game.sides) < 2:
        raise InputError(f"a second rule needs a two-population game, and this is a {game.kind}", "against")
    loaded = [api.prepared(rule, {}) for rule in (first, first if second is None else second)]
    known = {**loaded[0].parameters, **loaded[1].parameters}
    given = {str(name): value for name, value in (options.get("set") or {}).items()}
    values = by_parameter(known, given)
    rules = []
    for rule, side in zip(loaded, game.sides, strict=False):
        _require_size(options.get("actions"), side.size, "--actions asks for")
        _require_size(rule.actions, side.size, f"{rule.name} is for")
        own = {name: value for name, value in values.items() if name in rule.parameters}
        rules.append(api.prepared(rule, options | {"actions": side.size, "set": own}))
    return rules, set(values)


def _require_size(wanted: object, in_game: int, who_wants: str) -> None:
    if wanted not in (None, in_game):
        raise InputError(f"{who_wants} {wanted} actions, but the game has {in_game}", "actions")


def _seated(rule: Rule, side: Side, overridden: Collection[str], notes: list[str], moves: bool) -> Player:
    """The rule as a player on this side. A start that breaks the rule's assumptions is refused.

    `overridden` are the parameters that `--set` gave, which take precedence over the game file.
    """
    values = _parameters(rule, side, overridden, notes)
    parameters = {
        name: _numbers(value, rule.parameters[name], side.size, f"{side.key}parameters.{name}")
        for name, value in values.items()
    }
    asked = np.full((side.size, 1), 1 / side.size) if side.start is None else side.start[:, None]
    player = Player(rule, side, values, parameters, State(asked, _first_memory(rule, side)))
    player = replace(player, start=player.start._replace(shares=_first_shares(player, notes)))
    _check_assumptions(player, player.behaviour(player.start), moves)
    agents_of(player).check_start(player)
    return player


def _spelled(entries: Mapping[str, Entry], names: Mapping[str, bool], heading: str) -> dict[str, Entry]:
    """The entries below a heading, under the rule's names for them."""
    spelled = {}
    for word, entry in entries.items():
        is_another_spelling = word not in names and SPELLINGS.get(word) in names
        name = SPELLINGS[word] if is_another_spelling else word
        if name in spelled:
            raise InputError("given twice", f"{heading}.{name}")
        if name not in names and plain_word(word) in KEYS:
            raise below_heading(word, heading)
        spelled[name] = entry
    return spelled


def _numbers(entry: Entry, per_action: bool, size: int, key: str) -> Array:
    """A variable of a `State` at a single point. One number may stand for every action's."""
    if isinstance(entry, str):
        shape = (size, 1) if per_action else (1,)
        return np.full(shape, read_number(entry, key))
    if not per_action:
        raise InputError("expected one number, not a list", key)
    return np.array([[read_number(text, key)] for text in entry])


def _parameters(rule: Rule, side: Side, overridden: Collection[str], notes: list[str]) -> dict[str, Entry]:
    """The game file's values for the parameters that the rule leaves free."""
    key = side.key + "parameters"
    given = _spelled(side.parameters, rule.parameters, key)
    set_by_rule = [name for name in rule.values if name not in overridden]
    for word, entry in given.items():
        if word in set_by_rule:
            _require_agreement(rule, side, word, entry)
        elif word in rule.state:
            place = "`start`" if word == rule.shares else f"[{side.key}state]"
            raise InputError(f"{word} is no parameter of {rule.name}: its first value goes under {place}", key)
        elif word not in rule.parameters:
            advice = did_you_mean(word, set(set_by_rule) - set(given))
            if advice:
                raise InputError(f"{rule.name} has no parameter {word}{advice}", key)
            # A game file may serve several rules, so it may hold parameters that this one lacks.
            notes.append(f"{rule.name} has no parameter {word}, so it does not use `{key}.{word}`")
    free = {name: per_action for name, per_action in rule.parameters.items() if name not in rule.values}
    missing = [name for name in free if name not in given]
    if missing:
        advice = " ".join(f"--set {name}=…" for name in missing)
        raise InputError(f"{rule.name} needs a value for {', '.join(missing)}: add {advice}", "set")
    return {name: given[name] for name in free}


def _require_agreement(rule: Rule, side: Side, name: str, entry: Entry) -> None:
    """Refuses a parameter to which the game file and the rule file give different values."""
    key, value = f"{side.key}parameters.{name}", str(rule.values[name])
    in_game = _numbers(entry, rule.parameters[name], side.size, key)
    if not np.allclose(in_game, read_number(value, f"set.{name}"), rtol=1e-13, atol=0):
        raise InputError(
            f"the game gives {listing(in_game).strip('()')}, but [set] of {rule.name} gives {value}: "
            f"remove one of them, or choose with --set {name}=…",
            key,
        )


def _first_memory(rule: Rule, side: Side) -> Variables:
    """The first value of each variable that the rule updates. It is 1 unless the game file gives another."""
    key = side.key + "state"
    given = _spelled(side.state, rule.state, key)
    for word in given:
        if word not in rule.updates:
            advice = "; shares go under `start`" if word in ("sigma", "p") else did_you_mean(word, rule.updates)
            raise InputError(f"{rule.name} has no variable {word} to set{advice}", key)
    return {
        name: wide.settled(
            _numbers(given.get(name, "1"), rule.state[name], side.size, f"{key}.{name}"), wide.FLOAT_BITS
        )
        for name in rule.updates
    }


def _first_shares(player: Player, notes: list[str]) -> Array:
    """The first shares, by (action, one point): the rule's own if it has any, or else those that were asked for."""
    rule, side, asked = player.rule, player.side, player.start.shares
    if not rule.model.holds.is_given:
        return asked
    behaviour, pinned = player.behaviour(player.start), rule.model.holds.pinned
    if pinned:  # the player's behaviour has let go of it, so as to read sigma from the state
        shares = player.tabulated(lambda k: behaviour.run(pinned[k - 1]), (1,))
    else:
        shares = player.tabulated(behaviour.sigma, (1,))
    if side.start is not None and not np.allclose(shares, asked):
        why = "its file fixes sigma" if pinned else f"its strategy comes from [{side.key}state]"
        notes.append(f"{rule.name} does not use `{side.key}start`: {why}")
    return shares


def _check_assumptions(player: Player, behaviour: Behaviour, moves: bool) -> None:
    """Refuses the first assumption that fails at the start, under the key that the user would have to change."""
    rule, key = player.rule, player.side.key
    for assumption in rule.assumptions_in_order:
        if np.all(behaviour.run(assumption) == 1) or (not moves and assumption in player.state_assumptions):
            continue
        reads = rule.reads(assumption)
        if reads <= {"n"}:
            raise InputError(f"{rule.name} assumes {assumption}, but the game has {player.side.size} actions")
        if assumption not in player.state_assumptions:
            raise InputError(f"these values break the assumption {assumption}", "set")
        if reads & {*rule.updates} or rule.model.holds.chosen:
            raise InputError(f"the first state breaks the assumption {assumption}; the default is 1", key + "state")
        raise InputError(f"with these values, the start breaks the assumption {assumption}", key + "start")
