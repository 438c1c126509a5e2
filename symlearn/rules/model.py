"""What every rule file is lowered to: what the agent holds, what she observes, and her one response."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from symlearn.language.interpreter import Code, Interpreter
from symlearn.language.syntax import Definitions, Node
from symlearn.rules.environments import Environments

Matrix = tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Holding:
    """What an agent carries from one day to the next: a mixed strategy, or one action in a population."""

    kind: str  # as a rule file and a heading say it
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


@dataclass(frozen=True)
class Source:
    """What she observes: her own action and its payoff, then those of some peers, who are drawn from shares p."""

    peers: int

    @property
    def size(self) -> int:
        """Of the group that meets, herself included."""
        return 1 + self.peers

    @property
    def actions(self) -> str:
        """The letter for each member's action. Alone she plays j, which leaves i for the action that she weighs."""
        return "ijk"[: self.size] if self.peers else "j"

    @property
    def payoffs(self) -> str:
        """The letter for each member's payoff."""
        return "xyz"[: self.size]

    @property
    def draws(self) -> list[tuple[str, str]]:
        return list(zip(self.actions, self.payoffs, strict=True))

    @cached_property
    def letters(self) -> str:
        """Each member's action and payoff in turn, as the response takes them."""
        return "".join(action + payoff for action, payoff in self.draws)

    @property
    def target(self) -> str:
        """The letter for the action whose probability the response gives."""
        return "r" if self.peers else "i"

    @property
    def variables(self) -> dict[str, bool]:
        """What a point needs beside the rule's state, and whether each has one entry per action."""
        return {"p": True} if self.peers else {}


@dataclass(frozen=True)
class Part:
    """What the author wrote under one key, as a function that the response calls."""

    arguments: str  # one letter each
    formula: Node | None = None
    rows: Matrix = ()  # in place of a formula: one for each pair of actions
    after_update: bool = False  # it reads tomorrow's state under today's names


@dataclass(frozen=True)
class Response:
    """The probability of the source's target action tomorrow, after one observation.

    The formula reads the source's letters, `today(i)` and the parts, and no name of the rule's. So the author's names
    cannot clash with it, and an error in a part is reported under that part's key.
    """

    formula: Node
    parts: Mapping[str, Part]  # by their keys in the rule file
    definitions: Definitions = field(default_factory=dict)  # the formula's own abbreviations
    motion: Mapping[str, str] = field(default_factory=dict)  # f(i) by net flows, as `ours.net_flows` proves it
    words: Mapping[str, int] = field(default_factory=dict)  # the parts that `motion` calls, and their arities
    coefficients: Mapping[str, Part] = field(default_factory=dict)  # A and B of Proposition 1, if they are given
    affine: bool = False  # in the payoff, by construction, and with no state but sigma
    only_observed: bool = False  # by construction, only an action that she has observed can be played tomorrow

    @property
    def is_literal(self) -> bool:
        """Whether a part is a table, whose entries can be looked up only for actions that are numbers."""
        return any(part.rows for part in self.parts.values())

    @property
    def formulas_by_key(self) -> dict[str, Node]:
        return {key: part.formula for key, part in self.parts.items() if part.formula}

    @property
    def tables_by_key(self) -> dict[str, Matrix]:
        return {key: part.rows for key, part in self.parts.items() if part.rows}

    @cached_property
    def code(self) -> Code:
        return Interpreter(self.definitions).compile(self.formula)


@dataclass(frozen=True)
class Model:
    """The rule's parameters, state, updates and assumptions need no lowering, and stay in the `Rule`."""

    holds: Holding
    observes: Source
    response: Response
    environments: Environments
