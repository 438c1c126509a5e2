"""What each form of rule file means: the names that its formulas may use, and the `Model` that they make."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from symlearn.language.parser import parse
from symlearn.language.syntax import Definition, Node, number
from symlearn.rules.environments import ENVIRONMENTS, GENERAL
from symlearn.rules.model import Holding, Matrix, Model, Part, Response, Source
from symlearn.rules.schema import KINDS

ABSENT_IN_IMITATION = {
    "sigma": "an imitation rule has no mixed strategy",
    "p": "an individual sees only her samples, not the population's shares",
    "r": "it is the action explored, so it belongs to `explore`",
    "z": "it is the second sample's payoff, which needs samples = 2",
    "k": "it is the second sample's action, which needs samples = 2",
}
LEARNERS_MOTION = {
    "change(j, i)": "E(L(j, x, i) - share(i), x=j)",
    "f(i)": "share(i) * change(i, i) + sum(share(j) * change(j, i) for j in actions if j != i)",
}
_parsed = cache(parse)


class Slot(NamedTuple):
    """What the formula under one key may read, beside the parameters and the state."""

    letters: str
    updated: bool = False  # new(…)
    absent: Mapping[str, str] = {}  # the vectors that it may not read, and why


class Form:
    """The form in which a rule is written, from a table that the schema has accepted."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table = table
        self.holds: Holding = KINDS[table["kind"]]
        self.observes = Source(0 if self.holds.mixes else table.get("samples", 1))

    @property
    def letters(self) -> str:
        """Every letter that some formula of the rule may read."""
        if self.holds.mixes or "explore" in self.table:
            return self.observes.letters + self.observes.target
        return self.observes.letters

    @property
    def absent(self) -> dict[str, str]:
        """Why the rule cannot use some names that its author may expect."""
        return {} if self.holds.mixes else ABSENT_IN_IMITATION

    @property
    def strategy(self) -> dict[str, bool]:
        """The mixed strategy, as a vector that formulas may read, if she holds one."""
        return {"sigma": True} if self.holds.mixes else {}

    @property
    def state(self) -> dict[str, bool]:
        """The mixed strategy as a variable of the state, unless the rest of the state gives it."""
        return {} if "choose" in self.table else self.strategy

    @property
    def slots(self) -> dict[str, Slot]:
        """The keys under which the author wrote the response."""
        slots = {
            "own": Slot("ijx", updated=True),
            "other": Slot("ijx", updated=True),
            "A": Slot("ij"),
            "B": Slot("ij"),
            "switch": Slot(self.observes.letters),
            "explore": Slot(self.letters),
            "choose": Slot("i", absent={"sigma": "`choose` is what gives sigma"}),
        }
        return {key: slot for key, slot in slots.items() if key in self.table}

    @property
    def defaults(self) -> dict[str, Node]:
        """The formulas that the author may leave out, and did."""
        return {"A": number(0)} if "B" in self.table and "A" not in self.table else {}

    def lowered(
        self, formulas: Mapping[str, Node], matrices: Mapping[str, Matrix], pinned: tuple[Node, ...] | None
    ) -> Model:
        """The model of the rule, from its formulas and tables as they have been read."""
        holds = self.holds
        if pinned:
            holds = replace(holds, pinned=pinned, given_by="sigma")
        if "switch" in formulas:
            response = _imitating(self.observes, formulas)
        elif "choose" in formulas:
            holds = replace(holds, chosen=formulas["choose"], given_by="choose")
            response = _learning("choose(i)", {"choose": Part("i", formulas["choose"], after_update=True)})
        elif "own" in formulas:
            parts = {key: Part("i", formula) for key, formula in formulas.items()}
            response = _learning("own(i) if i == j else other(i)", parts)
        else:
            response = self._affine(formulas, matrices)
        return Model(holds, self.observes, response, ENVIRONMENTS[self.table.get("environments", GENERAL.name)])

    def _affine(self, formulas: Mapping[str, Node], matrices: Mapping[str, Matrix]) -> Response:
        """Equations (1) and (2) of Proposition 1."""
        parts = {key: Part("ji", formula) for key, formula in formulas.items()}
        parts |= {key: Part("ji", rows=rows) for key, rows in matrices.items()}
        step = "A(j, i) + B(j, i) * x" if "A" in self.table else "B(j, i) * x"
        moved = Definition(("old", "step"), _parsed("old + (1 - old) * step if i == j else old - old * step"))
        return replace(
            _learning(f"moved(today(i), {step})", parts),
            definitions={"moved": moved},
            coefficients=parts,
            affine=not self.table.get("update"),
        )


def _learning(formula: str, parts: Mapping[str, Part]) -> Response:
    return Response(_parsed(formula), parts, motion=LEARNERS_MOTION)


def _imitating(source: Source, formulas: Mapping[str, Node]) -> Response:
    """`switch` applies to each sample in turn, `explore` is averaged over their orders, and staying is what is left.

    With one sample and no `explore`, the formula is

        1 - (switch(i, x, j, y) if i != j else 0) if r == i else (switch(i, x, j, y) if j == r else 0)
    """
    own, *peers = source.draws
    orders = [[own, *order] for order in itertools.permutations(peers)]
    parts = {"switch": Part(source.letters, formulas["switch"])}
    leaves, arrives = [], []
    for order in orders:
        sampled, _ = order[1]  # `switch` is about the first sample
        leaves.append(f"({_call('switch', order)} if i != {sampled} else 0)")
        arrives.append(f"({_call('switch', order)} if {sampled} == r else 0)")
    explores = "explore" in formulas
    if explores:
        parts["explore"] = Part(source.letters + "r", formulas["explore"])
        explored = f"({' + '.join(_call('explore', order, 'r') for order in orders)}) / {len(orders)}"
        leaves.append(f"sum({explored} for r in actions if i != r)")
        arrives.append(explored)
    staying = f"1 - ({' + '.join(leaves)})"
    moving = " + ".join(arrives)
    return Response(
        _parsed(f"{staying} if r == i else {moving}"),
        parts,
        motion=_imitators_motion(source, explores),
        words={key: len(part.arguments) for key, part in parts.items()},
        only_observed=not explores,
    )


def _imitators_motion(source: Source, explores: bool) -> dict[str, str]:
    """The mean of that response over the groups that meet. Peers are drawn alike, so one order stands for them all.

    With one sample and no `explore`, f(i) is `imitated(i)`, where

        net(i, j) = E(switch(j, y, i, x) - switch(i, x, j, y), x=i, y=j)
        imitated(i) = share(i) * sum(share(j) * net(i, j) for j in actions if j != i)
    """
    draws = source.draws
    own, first_peer, *later_peers = draws
    peers_actions, later_peers_actions = source.actions[1:], source.actions[2:]
    group = ", ".join(source.actions)

    def mean(body: str) -> str:
        """The expectation over every member's payoff."""
        payoffs = ", ".join(f"{payoff}={action}" for action, payoff in draws)
        return f"E({body}, {payoffs})"

    def over(actions: str, body: str) -> str:
        """The expectation over these actions, each drawn from the shares."""
        for action in reversed(actions):
            body = f"sum(share({action}) * {body} for {action} in actions)"
        return body

    inflow, outflow = _call("switch", [first_peer, own, *later_peers]), _call("switch", draws)
    net_from_j = over(later_peers_actions, f"net({group})")
    imitated = f"share(i) * sum(share(j) * {net_from_j} for j in actions if j != i)"
    if later_peers:  # any one of the peers may be the one who is copied
        imitated = f"{source.peers} * {imitated}"
    motion = {
        f"net({group})": mean(f"{inflow} - {outflow}"),
        "imitated(i)": imitated,
        f"chance({group}, r)": mean(_call("F", draws, "r")),
        "f(i)": "imitated(i)",
    }
    if explores:
        explored = over(peers_actions, mean(_call("explore", draws, "r")))
        motion["moving(i, r)"] = f"share(i) * {explored}"
        motion["f(i)"] = "imitated(i) + sum(moving(r, i) - moving(i, r) for r in actions if r != i)"
    return motion


def _call(function: str, draws: list[tuple[str, str]], *more: str) -> str:
    """The text of a call, with each draw's action and payoff as its first arguments."""
    return f"{function}({', '.join([*itertools.chain(*draws), *more])})"
