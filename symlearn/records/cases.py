"""A case: a rule's parameters and state with a bandit or an observation, as it is printed and saved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from symlearn import input_limits
from symlearn.display import Displayed, brief_repr
from symlearn.errors import InputError
from symlearn.files.tables import formula_text, known_keys, listed, plain_word, subtable, whole_number
from symlearn.language.tokens import identifier
from symlearn.records.json_values import as_json, without_empty
from symlearn.rules.model import LONE_LEARNER, Holding, Source
from symlearn.rules.schema import KINDS, LEARNING

Entry = str | tuple[str, ...]


class PrintedWorld(NamedTuple):
    """What every action pays in one state of the world, and how likely that is."""

    probability: str
    payoffs: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {"probability": self.probability, "payoffs": list(self.payoffs)}


@dataclass(frozen=True)
class Case(Displayed):
    """Every number is exact text in the formula language."""

    actions: int
    parameters: Mapping[str, Entry] = field(default_factory=dict)
    state: Mapping[str, Entry] = field(default_factory=dict)
    bandit: tuple[Mapping[str, str], ...] = ()  # per action, payoff → probability
    population: tuple[int, ...] = ()
    observation: tuple[tuple[int, str], ...] = ()  # (action, payoff), one's own first
    payoffs: tuple[str, ...] = ()  # beside an observation, what every action paid or would have paid
    worlds: tuple[PrintedWorld, ...] = ()  # in place of a bandit, whose arms are independent

    def to_json(self) -> dict[str, Any]:
        always = {"actions": self.actions, "parameters": self.parameters}
        optional = {
            "state": self.state,
            "bandit": self.bandit,
            "worlds": self.worlds,
            "population": self.population,
            "observation": self.observation,
            "payoffs": self.payoffs,
        }
        return as_json(always) | without_empty(optional)

    def __repr__(self) -> str:
        return brief_repr(self)

    @staticmethod
    def from_json(given: Mapping[str, Any]) -> Case:
        """Reads a case, or the result that holds one under "counterexample"."""
        table = _case_table(given)
        bandit = read_bandit(table.get("bandit", []))
        worlds = tuple(map(_world, listed(table.get("worlds", []), "worlds")))
        payoffs = _formulas(table.get("payoffs", []), "payoffs")
        if bandit and worlds:
            raise InputError("stands in place of a bandit: give one of them", "worlds")
        lists = [("bandit", bandit), ("payoffs", payoffs), *(("worlds", world.payoffs) for world in worlds)]
        size = _number_of_actions(table, [(key, len(items)) for key, items in lists if items or key == "worlds"])
        seen = listed(table.get("observation", []), "observation")
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in seen):
            raise InputError("expected a list of [action, payoff] pairs", "observation")
        state = read_entries(table.get("state", {}), "state", size)
        if table.get("population") and "p" in state:
            raise InputError("stands in place of the shares p: give one of them", "population")
        parameters = read_entries(table.get("parameters", {}), "parameters", size)
        members = listed(table.get("population", []), "population")
        population = tuple(whole_number(action, "population", 1, size) for action in members)
        observation = tuple(
            (whole_number(action, "observation", 1, size), formula_text(payoff, "observation"))
            for action, payoff in seen
        )
        return Case(size, parameters, state, bandit, population, observation, payoffs, worlds)


def _case_table(given: Mapping[str, Any]) -> Mapping[str, Any]:
    """Finds the case in what a user saved, and checks its keys. A null counts as missing."""
    keys = [part.name for part in fields(Case)]
    if "counterexample" in subtable(given, "case"):
        for key in given:
            if plain_word(str(key)) in keys:
                raise InputError('stands beside "counterexample", where it would be ignored: move it inside', key)
        given = subtable(given["counterexample"], "counterexample")
    if "properties" in given or "first_dominates" in given:
        raise InputError('this is a whole report: save just the "counterexample" of one property')
    if "verdict" in given:
        raise InputError("this result is not refuted, so it has no counterexample")
    return known_keys({key: value for key, value in given.items() if value is not None}, keys)


def _number_of_actions(table: Mapping[str, Any], lengths: list[tuple[str, int]]) -> int:
    """`lengths` are those of the lists that have an entry for each action, with their keys."""
    if not lengths and "actions" not in table:
        raise InputError("missing: without a bandit, a case must say how many actions there are", "actions")
    size = whole_number(table["actions"] if "actions" in table else lengths[0][1], "actions", 2, input_limits.ACTIONS)
    for key, length in lengths:
        if length != size:
            raise InputError(f"has {length} actions, not {size}", key)
    return size


def _formulas(values: Any, key: str) -> tuple[str, ...]:
    return tuple(formula_text(value, key) for value in listed(values, key))


def _world(given: Any) -> PrintedWorld:
    table = known_keys(subtable(given, "worlds"), PrintedWorld._fields, "worlds.")
    if len(table) < len(PrintedWorld._fields):
        raise InputError('each is written {"probability": "1/2", "payoffs": ["0", "1"]}', "worlds")
    return PrintedWorld(formula_text(table["probability"], "worlds"), _formulas(table["payoffs"], "worlds"))


def read_bandit(arms: Any, key: str = "bandit") -> tuple[Mapping[str, str], ...]:
    """Each arm is a table of payoff → probability, or one sure payoff."""
    return tuple(_arm(arm, key) for arm in listed(arms, key))


def _arm(arm: Any, key: str) -> dict[str, str]:
    if isinstance(arm, list | tuple):
        raise InputError('an action pays one number, or has a table of payoff → probability: {"0": 0.5, "1": 0.5}', key)
    if not isinstance(arm, Mapping):
        return {formula_text(arm, key): "1"}
    chances = {formula_text(payoff, key): formula_text(chance, key) for payoff, chance in arm.items()}
    if len(chances) < len(arm):
        raise InputError("an action lists one payoff twice", key)
    return chances


def read_entries(table: Any, key: str, size: int) -> dict[str, Entry]:
    """Reads the values of parameters or state variables: one formula each, or one for each of `size` actions."""
    entries: dict[str, Entry] = {}
    for given, value in subtable(table, key).items():
        word = identifier(str(given).strip().removesuffix("[i]"))
        place = f"{key}.{given}"
        if word in entries:
            raise InputError("given twice", place)
        if not isinstance(value, list | tuple):
            entries[word] = formula_text(value, place)
        elif len(value) == size:
            entries[word] = tuple(formula_text(entry, place) for entry in value)
        else:
            raise InputError(f"has {len(value)} entries for {size} actions", place)
    return entries


class Figure(NamedTuple):
    """An exact number, and a decimal for the eye."""

    exact: str
    decimal: float

    def __str__(self) -> str:
        return self.exact

    def __repr__(self) -> str:
        return self.shortened(room=40, digits=12)

    def to_json(self) -> str:
        return self.exact

    def fits(self, room: int) -> bool:
        """Whether a renderer with room for so many characters shows the exact number, rather than the decimal."""
        return len(self.exact) <= room

    def shortened(self, room: int, digits: int) -> str:
        """The exact number if it fits, or else ≈ and so many significant digits."""
        return self.exact if self.fits(room) else f"≈ {self.decimal:.{digits}g}"


class Outcome(NamedTuple):
    """One thing that can be observed in a bandit, its probability, and the rule's response."""

    observation: tuple[tuple[int, str], ...]
    chance: Figure
    response: tuple[Figure, ...]  # of a protocol, its rates, with 0 for her own action
    payoffs: tuple[str, ...] = ()  # of every action, where forgone payoffs are seen


@dataclass(frozen=True)
class Evaluation(Displayed):
    """What a rule does in one case, worked out exactly from the definitions."""

    case: Case
    kind: str = LEARNING.kind
    shares: tuple[Figure, ...] = ()  # today's mixed strategy, or the population's shares
    means: tuple[Figure, ...] = ()
    f: tuple[Figure, ...] = ()
    gain: Figure | None = None  # g or EIP
    rival_gain: Figure | None = None  # the second rule's, in a comparison
    outcomes: tuple[Outcome, ...] = ()  # the arithmetic behind f, where it is short
    response: tuple[Figure, ...] = ()  # to the case's observation
    next_state: Mapping[str, tuple[Figure, ...]] = field(default_factory=dict)
    fault: str = ""  # why that response is no distribution
    fault_is_assumption: bool = False  # the fault is instead the formula of an assumption that the next state breaks
    observes: Source = LONE_LEARNER
    claim: str = field(default="", compare=False)  # the property that the case refutes, if it was found as such

    @property
    def holds(self) -> Holding:
        return KINDS[self.kind]

    @property
    def gain_name(self) -> str:
        return self.holds.gain

    def to_json(self) -> dict[str, Any]:
        return without_empty(
            {
                "means": self.means,
                "f": self.f,
                "response": self.response,
                self.gain_name.lower(): self.gain,
                "fault": self.fault,
            }
        )

    def __repr__(self) -> str:
        found = {"f": self.f, self.gain_name: self.gain, "response": self.response, "fault": self.fault}
        shown = [f"{name} = {value!r}" for name, value in found.items() if value]
        return f"<Evaluation with {self.case.actions} actions: {', '.join(shown)}>"
