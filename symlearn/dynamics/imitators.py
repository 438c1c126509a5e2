"""The `Agents` who each hold one action, and revise it at the sight of some peers. A run is a finite population."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.arrays import Array, listing
from symlearn.dynamics.distributions import draw, is_distribution, rounded_off
from symlearn.dynamics.expected import Move, moved_by_f
from symlearn.dynamics.players import Player, State
from symlearn.errors import InputError
from symlearn.input_limits import SimulationLimits as limits
from symlearn.records.derivations import Form


def check_start(player: Player) -> None:
    """Any shares that a game file can give will do: an action may start with nobody playing it."""


def least_individuals(player: Player) -> int:
    """An individual and the peers whom she samples are all different."""
    return player.rule.model.observes.size


def expected_step(player: Player, f: Form | None, state: State, opponent: Array) -> Move:
    """The shares of an infinite population move by f, and there is no other state."""
    assert f is not None
    return Move({"sigma": moved_by_f(player, f, state, opponent)})


def start_runs(player: Player, settings: Mapping[str, int], notes: list[str]) -> "Populations":
    """Every run starts with the head counts nearest to the first shares. A note says so if they are noticeably off."""
    shares, individuals = player.start["sigma"][:, 0], settings["individuals"]
    counts = _head_counts(shares, individuals)
    unnoticed = 0.01 if player.side.start is None else 1e-9  # nobody asked for the default's exact thirds
    if settings["runs"] and abs(counts / individuals - shares).max() > unnoticed:
        notes.append(f"the runs start with {listing(counts)} individuals, the nearest to the shares {listing(shares)}")
    return Populations(player, counts, settings["runs"])


class Populations:
    """A `Crowd` of one finite population in each run. Everyone samples others at random, and all revise at once."""

    def __init__(self, player: Player, head_counts: Array, runs: int) -> None:
        self.player = player
        self.cumulative = _response_table(player).cumsum(axis=0)
        members = np.repeat(np.arange(player.side.size), head_counts)
        self.actions = np.repeat(members[:, None], runs, axis=1)  # by (individual, run)
        self.skipped = 0  # and it stays so, since every response in the table is a distribution

    def shares(self) -> Array:
        return np.array([(self.actions == action).mean(axis=0) for action in range(self.player.side.size)])

    def play(self, random: Generator) -> Array:
        return self.actions

    def meet(self, count: int, random: Generator) -> Array:
        individuals, runs = self.actions.shape
        return self.actions[random.integers(individuals, size=(count, runs)), np.arange(runs)]

    def update(self, played: Array, outcome: Array, random: Generator) -> None:
        own_draw = played * self.player.side.most_outcomes + outcome  # its place in `Side.every_draw`
        peers = sample_peers(self.player.rule.model.observes.peers, played.shape, random)
        peers_draws = [np.take_along_axis(own_draw, peer, axis=0) for peer in peers]
        self.actions = draw(self.cumulative[:, own_draw, *peers_draws], random)


def sample_peers(count: int, shape: tuple[int, ...], random: Generator) -> list[Array]:
    """Everyone's first peer, her second, and so on, each by (individual, run). Nobody is sampled twice, or by herself.

    The individuals stand in a ring, and a peer is found by how far ahead he stands.
    """
    individuals = shape[0]
    own_place = np.arange(individuals)[:, None]
    ranks: list[Array] = []  # each peer's rank, from 1, among those who were still to be had
    peers = []
    for taken in range(count):
        rank = random.integers(1, individuals - taken, shape)
        # Put the earlier peers back, the latest first. Each pushes those from his own rank on one place further.
        ahead = rank
        for earlier in reversed(ranks):
            ahead = ahead + (ahead >= earlier)
        ranks.append(rank)
        peers.append((own_place + ahead) % individuals)
    return peers


def _head_counts(shares: Array, individuals: int) -> Array:
    """The whole numbers nearest to these shares, by largest remainders."""
    quotas = shares * individuals
    counts = np.floor(quotas).astype(int)
    largest_remainder_first = np.argsort(counts - quotas, kind="stable")
    left_over = individuals - counts.sum()
    counts[largest_remainder_first[:left_over]] += 1
    return counts


def _response_table(player: Player) -> Array:
    """The response by (new action, own draw, each peer's draw). It does not depend on the population."""
    played, paid = player.side.every_draw()
    group = player.rule.model.observes.size
    entries = player.side.size * len(played) ** group
    if entries > limits.NUMBERS:
        raise InputError(
            f"the rule's responses in this game take {entries:,} numbers, and the limit is {limits.NUMBERS:,}: "
            "use fewer actions or payoffs"
        )
    # Each member of the group has her action and payoff along an axis of her own.
    actions = np.meshgrid(*[played] * group, indexing="ij", sparse=True)
    payoffs = np.meshgrid(*[paid] * group, indexing="ij", sparse=True)
    seen = list(zip(actions, payoffs, strict=True))
    behaviour = player.behaviour({})
    table = player.tabulated(lambda r: behaviour.respond(seen, r), (len(played),) * group)
    faulty = np.argwhere(~is_distribution(table))
    if len(faulty):
        place = tuple(faulty[0])
        own, *peers = (player.side.describe(played[k], paid[k]) for k in place)
        raise player.cannot_go_on(f"after {own} and the sight of {' and '.join(peers)}", table[:, *place])
    return rounded_off(table)
