"""What every rule file is lowered to: what the agent holds, what she observes, and her one response."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from symlearn.language.interpreter import Code, Interpreter
from symlearn.language.syntax import FORGONE, Definitions, Node
from symlearn.rules.environments import Environments

Matrix = tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Holding:
    """What an agent carries from one day to the next: a mixed strategy, or one action in a population."""

    kind: str  # as a rule file says it
    noun: str  # what a heading calls such a rule
    mixes: bool  # she holds a mixed strategy, in which no action has probability 0
    shares: str  # the name of today's distribution over the actions
    share_noun: str  # what one entry of that distribution is called
    response: str  # the name of her response in a claim
    gain: str  # the name of the expected change in the average payoff
    properties: tuple[str, ...]  # those that the theory defines for her, in the order of a report
    pinned: tuple[Node, ...] | None = None  # today's strategy, if the rule is for that one only
    chosen: Node | None = None  # today's probability of action i, if it is a formula in her state
    given_by: str = ""  # the key of the rule file that gives one of those two

    @property
    def is_given(self) -> bool:
        """Whether the author wrote today's strategy, which must then be checked to be a distribution."""
        return bool(self.given_by)


class Draw(NamedTuple):
    """The letters for one member's action and for its payoff."""

    action: str
    payoff: str


@dataclass(frozen=True)
class Source:
    """What she observes: her own action and its payoff, then those of any peers, who are drawn from shares p.

    The letters are those of the response and of obligations. The author's formulas have their own names for them.
    """

    draws: tuple[Draw, ...]  # her own first
    target: str  # the letter for the action whose probability the response gives
    forgone: bool = False  # she sees u, what every action paid today or would have paid
    means: bool = False  # she sees pi, every action's mean payoff

    @property
    def size(self) -> int:
        """Of the group that meets, herself included."""
        return len(self.draws)

    @property
    def peers(self) -> int:
        return self.size - 1

    @property
    def is_own_draw(self) -> bool:
        """Whether she sees nothing but her own action and its payoff."""
        return not (self.peers or self.forgone or self.means)

    @cached_property
    def actions(self) -> tuple[str, ...]:
        return tuple(draw.action for draw in self.draws)

    @cached_property
    def payoffs(self) -> tuple[str, ...]:
        return tuple(draw.payoff for draw in self.draws)

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """An observation, as the response takes it: each member's action and payoff in turn, and then any u."""
        of_members = tuple(itertools.chain(*self.draws))
        return (*of_members, FORGONE) if self.forgone else of_members

    @property
    def arguments(self) -> tuple[str, ...]:
        """Of the response in a claim: L(j, x, i), L(j, u, i), F(i, x, j, y, r), rate(i, j), and so on."""
        if self.forgone:
            return self.actions[0], FORGONE, self.target
        return (self.actions[0], self.target) if self.means else (*self.letters, self.target)

    @property
    def paid_alike(self) -> list[str]:
        """That two members who play the same action are paid the same, as they are with sure payoffs."""
        return [f"({a} != {b} or {x} == {y})" for (a, x), (b, y) in itertools.combinations(self.draws, 2)]

    @property
    def variables(self) -> dict[str, bool]:
        """What a point needs beside the rule's state, and whether each has one entry per action."""
        if self.forgone:
            return {FORGONE: True}
        return {"p": True} if self.peers else {}


LONE_LEARNER = Source((Draw("j", "x"),), "i")


@dataclass(frozen=True)
class Part:
    """What the author wrote under one key, as a function that the response calls."""

    arguments: tuple[str, ...]
    formula: Node | None = None
    rows: Matrix = ()  # in place of a formula: one for each pair of actions
    after_update: bool = False  # it reads tomorrow's state under today's names
    is_piece: bool = False  # it is only a piece of what the author wrote under another key


@dataclass(frozen=True)
class Response:
    """The probability of the source's target action tomorrow, after one observation.

    The formula reads the source's letters, `today(i)` and the parts, and no name of the rule's. So the author's names
    cannot clash with it, and an error in a part is reported under that part's key. A part reads its arguments, and
    whatever of the observation `names` gives it.
    """

    formula: Node
    parts: Mapping[str, Part]  # by their keys in the rule file
    definitions: Definitions = field(default_factory=dict)  # words made of the parts, for `motion` and obligations
    names: Mapping[str, str] = field(default_factory=dict)  # for a letter, the name by which the author reads it
    motion: Mapping[str, str] = field(default_factory=dict)  # f(i) by net flows, as `ours.net_flows` proves it
    coefficients: Mapping[str, Part] = field(default_factory=dict)  # A and B of Proposition 1, if they are given
    affine: bool = False  # in the payoff, by construction, and with no state but sigma
    only_observed: bool = False  # by construction, only an action that she has observed can be played tomorrow
    shuffled: bool = False  # the formula is for one order of the peers, and the response is its mean over them all
    explores_by_order: bool = False  # her chance of exploring an action may turn on the order of the peers
    is_rate: bool = False  # it gives rates of switching, and for her own action 1 less their sum, which may be negative

    @property
    def words(self) -> dict[str, int]:
        """The parts and the definitions, with the number of arguments of each."""
        return {word: len(part.arguments) for word, part in self.parts.items()} | {
            word: len(definition.arguments) for word, definition in self.definitions.items()
        }

    @property
    def is_literal(self) -> bool:
        """Whether a part is a table, whose entries can be looked up only for actions that are numbers."""
        return any(part.rows for part in self.parts.values())

    @property
    def formulas_by_key(self) -> dict[str, Node]:
        return {key: part.formula for key, part in self.parts.items() if part.formula and not part.is_piece}

    @property
    def tables_by_key(self) -> dict[str, Matrix]:
        return {key: part.rows for key, part in self.parts.items() if part.rows}

    @cached_property
    def code(self) -> Code:
        return Interpreter({}).compile(self.formula)

    @cached_property
    def codes(self) -> dict[str, Code]:
        """The body of each definition, which reads its arguments from the scope."""
        return {word: Interpreter({}).compile(definition.body) for word, definition in self.definitions.items()}


@dataclass(frozen=True)
class Model:
    """The rule's parameters, state, updates and assumptions need no lowering, and stay in the `Rule`."""

    holds: Holding
    observes: Source
    response: Response
    environments: Environments
    properties: tuple[str, ...]  # those that a check reports unasked
