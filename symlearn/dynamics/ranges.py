"""Fits a game's payoffs to a rule: they are in its range, or it is proved valid on them, or they are rescaled.

Payoffs that depend on the shares are only tried on a grid. A proof then covers the interval that the grid gave, which
need not hold every payoff of the game. So the side is told the rule's range, and refuses to pay anything outside it.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from symlearn import api
from symlearn.dynamics.games import ROUNDING, Game, PayoffRange, Side
from symlearn.dynamics.players import Player
from symlearn.dynamics.samples import Samples, count_samples
from symlearn.errors import InputError
from symlearn.floating.arrays import Array, Arrays, value_of
from symlearn.language import build
from symlearn.language.build import ONE
from symlearn.language.inline import Formulas, tree
from symlearn.language.syntax import Node, name, number
from symlearn.records.payoffs import Payoffs
from symlearn.records.results import Verdict
from symlearn.render.plain import plain
from symlearn.rules.arithmetic import rational
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.environments import GENERAL
from symlearn.rules.reading import read_rule

GRID_POINTS = 20_000  # the most at which payoffs that depend on the shares are tried


class _Span(NamedTuple):
    """What a rule can see of one side's payoffs."""

    values: Array  # by (action, anything)
    low: Node
    high: Node
    is_from_grid: bool = False  # so the game may pay more or less than this

    @property
    def text(self) -> str:
        return f"[{self.values.min():.10g}, {self.values.max():.10g}]"


def fitted(player: Player, game: Game, rescale: bool, timeout: float, notes: list[str]) -> Player:
    """The player, with her side rescaled or her rule's range widened where need be. Refuses if neither is allowed."""
    player = _fitted_to_span(player, game, rescale, timeout, notes)
    if player.side.written.by_shares and player.rule.model.environments.bounded:
        return replace(player, side=replace(player.side, required_range=_range_of(player)))
    return player


def _fitted_to_span(player: Player, game: Game, rescale: bool, timeout: float, notes: list[str]) -> Player:
    rule, side = player.rule, player.side
    environments, sees_means = rule.model.environments, rule.model.observes.means
    own = _range_of(player)
    if environments.riskless and not sees_means and side.most_outcomes > 1:
        raise InputError(f"{rule.name} is for sure payoffs only, but an action of this game can pay several amounts")
    span = _span(side, game, sees_means)
    whose = f"population {game.sides.index(side) + 1}'s" if len(game.sides) > 1 else "the game's"
    if rescale:
        player, span = _rescaled(player, span, whose, notes)
        if not own.ends_only:
            return player
    allowed = _are_in(own, span.values)
    if allowed.all() or not environments.bounded:
        return player

    covered = _in_words(own, sees_means)
    action, place = np.argwhere(~allowed)[0]
    fault = f"{side.labels[action]} can pay {span.values[action, place]:.10g}, but {rule.name} is for {covered}"
    key = side.key + "payoffs" if side.key else ""  # the first side's may be under `bandit` or `payoffs`
    if rescale:
        raise InputError(f"after rescaling, {fault}", key)
    widened = _on_span(player, span)
    verdict = _validity(widened, timeout)
    if verdict != Verdict.PROVED:
        found = "is not valid" if verdict == Verdict.REFUTED else "could not be proved valid"
        raise InputError(f"{fault}, and {found} on {span.text}: --rescale maps the game's payoffs onto its range", key)
    proved_on = f"{whose} {span.text}"
    if span.is_from_grid:
        proved_on = f"{span.text}, which holds {whose} payoffs on a grid of shares (not necessarily between its points)"
    notes.append(
        f"{rule.name} is for {covered}, but is proved valid on {proved_on}, "
        "so it plays them as they are; --rescale would map them onto its range"
    )
    return widened


def _range_of(player: Player) -> PayoffRange:
    """The range of her rule, at her values of its parameters."""
    behaviour = player.behaviour(player.start)
    low, high = np.asarray(behaviour.low).item(), np.asarray(behaviour.high).item()
    if not low < high:
        raise InputError(f"these values leave no payoff range: it would be [{low:g}, {high:g}]", "set")
    return PayoffRange(low, high, player.rule.model.environments.ends_only)


def _are_in(own: PayoffRange, values: Array) -> Array:
    """By the comparison of a rule's own formulas, which forgives less rounding than the check during a run does."""
    compare = Arrays(0).compare
    if own.ends_only:
        return np.logical_or(compare("==", own.low, values), compare("==", values, own.high))
    return np.logical_and(compare("<=", own.low, values), compare("<=", values, own.high))


def _in_words(own: PayoffRange, sees_means: bool) -> str:
    if own.ends_only:
        return f"the payoffs {own.low:g} and {own.high:g} only"
    return f"{'mean payoffs' if sees_means else 'payoffs'} in [{own.low:g}, {own.high:g}]"


def _rescaled(player: Player, span: _Span, whose: str, notes: list[str]) -> tuple[Player, _Span]:
    """The player with her side's payoffs mapped onto her rule's range, and the span with its `values` mapped too."""
    slope, shift = _onto_range(player, span)
    law = plain(build.add(build.mul(slope, name("x")), shift))
    seen_in = f"{span.text} on a grid of shares" if span.is_from_grid else span.text
    notes.append(f"{whose} payoffs in {seen_in} are rescaled: {player.rule.name} sees {law} for a payoff x")
    side = replace(player.side, written=player.side.written.mapped(slope, shift))
    values = value_of(slope) * span.values + value_of(shift)
    return replace(player, side=side, is_rescaled=True), span._replace(values=values)


def mean_payoffs(side: Side, game: Game) -> Array:
    """By (action, the opponent's action); or, where they depend on the shares, by (action, point of a grid)."""
    if not side.written.by_shares:
        return side.means
    return side.paid_at(grid_of_shares([each.size for each in game.sides]))


def _span(side: Side, game: Game, sees_means: bool) -> _Span:
    """For a rule that sees the means, the range is for those, whatever single payoffs make them.

    Payoffs that depend on the shares are only tried on a grid, and may go beyond this span between its points.
    """
    written = side.written
    if written.by_shares:
        values = mean_payoffs(side, game)
        least, greatest = float(values.min()), float(values.max())
        # The ends are well within the rounding that a run is forgiven, so no point of the grid is refused later.
        error = ROUNDING / 10 * (greatest - least or abs(greatest))
        return _Span(values, _simple_near(least, error), _simple_near(greatest, error), is_from_grid=True)
    amounts = _means(written) if sees_means else written.amounts
    return _Span(side.means if sees_means else side.payoffs, min(amounts, key=value_of), max(amounts, key=value_of))


def _simple_near(value: float, error: float) -> Node:
    """A fraction with few digits within this error of the value, or else the float itself."""
    exact = Fraction(value)
    for denominator in (10**6, 10**12):
        simple = exact.limit_denominator(denominator)
        if abs(simple - exact) <= error:
            return number(simple)
    return number(exact)


def _means(written: Payoffs) -> list[Node]:
    return [build.add(*(build.mul(*draw) for draw in lottery)) for row in written.rows for lottery in row]


def grid_of_shares(sizes: list[int]) -> list[Array]:
    """Each population's shares at the points of a grid, corners included, by (action, point)."""
    most = GRID_POINTS ** (1 / len(sizes))
    grids = []
    for size in sizes:
        fitting = (parts for parts in (12, 6, 4, 2) if count_samples(size, parts, ordered=False) <= most)
        parts = next(fitting, 1)  # each share is a multiple of 1 / parts
        members = Samples(size, parts, ordered=False).members
        grids.append(np.array([(members == action).mean(axis=0) for action in range(size)]))
    places = np.array(list(product(*(range(grid.shape[1]) for grid in grids)))).T
    return [grid[:, place] for grid, place in zip(grids, places, strict=True)]


def _onto_range(player: Player, span: _Span) -> tuple[Node, Node]:
    """The slope and the shift that take the least and the greatest payoff to the ends of the rule's range."""
    behaviour = Behaviour(player.with_values(), Formulas(player.side.size, ()), {})
    low, high = tree(behaviour.low), tree(behaviour.high)
    is_flat = span.values.min() == span.values.max()
    slope = ONE if is_flat else _tidy(build.div(build.sub(high, low), build.sub(span.high, span.low)))
    return slope, _tidy(build.sub(low, build.mul(slope, span.low)))


def _tidy(constant: Node) -> Node:
    value = rational(constant, "rescale")
    return constant if value is None else number(value)


def _on_span(player: Player, span: _Span) -> Player:
    """The player, with a rule whose range is the game's."""
    rule = player.rule
    high = span.high if span.values.min() < span.values.max() else build.add(span.low, ONE)
    table = {**rule.table, "payoffs": [str(span.low), str(high)]}
    if rule.model.environments.ends_only and len(np.unique(span.values)) > 2:
        table["environments"] = GENERAL.name
    return replace(player, rule=replace(read_rule(table), file=rule.file))


def _validity(player: Player, timeout: float) -> Verdict:
    return api.check(player.with_values(), "valid", advice=False, timeout=timeout)["valid"].verdict
