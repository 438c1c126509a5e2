"""What `derive` answers. Formulas are kept as syntax trees, and become SymPy expressions when they are read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from symlearn.display import Displayed, in_sympy
from symlearn.errors import NoTruthValue
from symlearn.language.syntax import Node
from symlearn.records.json_values import as_json, without_empty
from symlearn.rules.rule import Rule

Form = Node | tuple["Form", ...]  # one formula, one for each action, or a matrix


@dataclass(frozen=True)
class Line:
    """A formula that equals the one on the line before, and why."""

    formula: Node
    why: str  # the rest of a sentence that starts "The second equality"
    named: Node | None = None  # the same with the author's definitions under their names, if that is confirmed


@dataclass(frozen=True, repr=False)
class Derivation(NoTruthValue, Displayed):
    """Each key of `forms` is also an attribute, which gives it in SymPy.

    f                 the expected change in action i's probability or share
    g, eip            the expected change in payoff
    A, B              the matrices of Proposition 1, in j and i, for a rule that is affine in the payoff
    switching         the probability of adopting j, when i and the sampled actions all differ
    rate              the rate σ of Theorem 1, in y for two samples, where the net flow has that form
    speed             s, where f(i) = s × share(i) × (pi[i] − the average payoff)
    population_eip    EIP in the finite population asked for
    game              f for each of two populations that play a game
    """

    rule: Rule
    forms: Mapping[str, Form]
    steps: Mapping[str, tuple[Line, ...]] = field(default_factory=dict)  # from the definition to the form, by label
    dynamic: str = ""  # "replicator", "aggregate monotone" or "rescaled replicator", where there is a speed
    population: tuple[int, ...] = ()
    game_names: tuple[str, ...] = ()  # the other population's shares, and the two payoff functions
    game_state: Mapping[str, str] = field(default_factory=dict)  # the second population's name for each state variable
    valid: str = "unknown"  # the verdict: the forms describe a motion only where the rule is valid
    theorems: tuple[str, ...] = ()  # the ids in `proofs/` of the reductions that the forms rest on

    def __getattr__(self, key: str) -> Any:
        forms = self.__dict__.get("forms", {})  # while it is being unpickled, `self.forms` would come back here
        if key not in forms:
            raise AttributeError(f"this derivation has no {key}; it has {', '.join(forms)}")
        return in_sympy(forms[key], self.rule)

    def to_json(self) -> dict[str, Any]:
        return (
            as_json({"rule": self.rule.name, **self.forms})
            | without_empty({"dynamic": self.dynamic, "game_state": self.game_state})
            | as_json({"valid": self.valid, "theorems": self.theorems})
        )

    def __repr__(self) -> str:
        warning = "" if self.valid == "proved" else f", valid: {self.valid}"
        return f"<Derivation of {', '.join(self.forms)} for {self.rule.name!r}{warning}>"
