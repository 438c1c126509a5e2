"""What each form of rule file means: the names that its formulas may use, and the `Model` that they make."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from symlearn.language.syntax import FORGONE, SAMPLED, Definitions, Node, number
from symlearn.rules import responses
from symlearn.rules.environments import ANY_MEANS, ENVIRONMENTS, GENERAL, MEANS, Environments
from symlearn.rules.model import LONE_LEARNER, Draw, Holding, Matrix, Model, Part, Response, Source
from symlearn.rules.schema import IMITATION, KINDS, LEARNING, PROTOCOL, RISK_PROPERTIES

# Why a rule cannot use some names that its author may expect. Each names the key that would allow it.
NEEDS_FORGONE = "what each action paid or would have paid today is u[k], which needs forgone = true"
NEEDS_PEERS = "a learner sees peers only with samples = 1 or more, and then as played[t] and paid[t]"
NEEDS_A_PROTOCOL = 'shares and mean payoffs are seen by a rule with kind = "protocol"'
ABSENT_IN_LEARNING = {
    "pi": f"mean payoffs are unknown to a learner; {NEEDS_FORGONE}",
    "p": f'a learner\'s probabilities are sigma[i]; {NEEDS_A_PROTOCOL}; a constant needs parameters = ["p"]',
    "y": 'the payoff of a peer is paid[1], which needs samples = 1 or more; a constant needs parameters = ["y"]',
    "x[…]": NEEDS_FORGONE,
    FORGONE: f'{NEEDS_FORGONE}; a constant needs parameters = ["u"]',
    **dict.fromkeys((*SAMPLED, "samples"), NEEDS_PEERS),
}
NOT_YET_SEEN = "it is seen only after this is needed"
SAMPLES_NOT_YET_SEEN = dict.fromkeys((*SAMPLED, "samples"), NOT_YET_SEEN)
ABSENT_IN_IMITATION = {
    "sigma": "an imitation rule has no mixed strategy",
    "p": f"an individual sees only her samples; {NEEDS_A_PROTOCOL}",
    "pi": f"mean payoffs are unknown to an imitator; {NEEDS_A_PROTOCOL}",
    "r": "it is the action explored, so it belongs to `explore`",
    "z": "it is the other sample's payoff, which needs samples = 2; with more, write paid[t]",
    "k": "it is the other sample's action, which needs samples = 2; with more, write played[t]",
    **dict.fromkeys(("x[…]", "y[…]", "z[…]"), "the payoff of sample t is paid[t]"),
    FORGONE: 'forgone payoffs need kind = "learning" and forgone = true; a constant needs parameters = ["u"]',
    **SAMPLES_NOT_YET_SEEN,
}
SEES_NO_DRAW = 'a protocol sees the mean payoffs pi[k], and single payoffs need kind = "imitation" or "learning"'
ABSENT_IN_A_PROTOCOL = {
    "sigma": "a protocol has no mixed strategy, and the population's shares are p[k]",
    "pi": "an assumption is on the parameters and the shares; for a range of payoffs write payoffs = [low, high]",
    **dict.fromkeys(("x", "y", FORGONE, *SAMPLED, "samples"), SEES_NO_DRAW),
}


class Slot(NamedTuple):
    """What one formula may read, beside the parameters and the state."""

    letters: str = ""
    vectors: tuple[str, ...] = ()
    samples: int = 0  # played[t] and paid[t], for t up to this
    updated: bool = False  # new(…)
    absent: Mapping[str, str] = {}  # the vectors of the state that it may not read, and why


def _source(holds: Holding, table: Mapping[str, Any]) -> Source:
    """A learner plays j, which leaves i for the action that she weighs. In a population one's own action is i."""
    if holds is PROTOCOL:
        return Source((Draw("i", "x"),), "j", means=True)
    if holds is LEARNING:
        peers = [Draw(f"k{t}", f"y{t}") for t in range(1, table.get("samples", 0) + 1)]
        return replace(LONE_LEARNER, draws=(*LONE_LEARNER.draws, *peers), forgone=table.get("forgone", False))
    return imitators_source(table.get("samples", 1))


def imitators_source(samples: int) -> Source:
    later = [Draw("k", "z")] if samples == 2 else [Draw(f"k{t}", f"z{t}") for t in range(1, samples)]
    return Source((Draw("i", "x"), Draw("j", "y"), *later), "r")


class Form:
    """The form in which a rule is written, from a table that the schema has accepted."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table = table
        self.holds: Holding = KINDS[table["kind"]]
        self.observes = _source(self.holds, table)

    # The names

    @property
    def everything(self) -> Slot:
        """All that some formula of the rule may read."""
        if self.holds is PROTOCOL:
            return Slot("ij", vectors=("pi",))
        peers = self.observes.peers
        if self.holds is LEARNING:
            return Slot("ijx", (FORGONE,) if self.observes.forgone else (), peers, updated=True)
        letters = "ixjykzs" if peers == 2 else "ixjys"
        return Slot(letters + "r" if "explore" in self.table else letters, samples=peers)

    @property
    def is_idle(self) -> bool:
        """Whether the rule never moves, and so has no use for letters. Such a rule stands beside a claim about none."""
        return self.observes.is_own_draw and self.table.get("B") == "0" and not {"A", "update"} & self.table.keys()

    @property
    def reserved(self) -> list[str]:
        """The names that the rule cannot declare. It may have its own s, played or paid, and then cannot read ours."""
        if self.is_idle:
            return [self.holds.shares]
        slot = self.everything
        return [*slot.letters.replace("s", ""), *slot.vectors, *self.observes.variables, self.holds.shares]

    @property
    def absent(self) -> dict[str, str]:
        """Why the rule cannot use some names that its author may expect."""
        if self.holds is LEARNING:
            if self.observes.forgone:
                return ABSENT_IN_LEARNING | {FORGONE: NOT_YET_SEEN, "x[…]": "write u[k]"}
            return ABSENT_IN_LEARNING | (SAMPLES_NOT_YET_SEEN if self.observes.peers else {})
        return ABSENT_IN_IMITATION if self.holds is IMITATION else ABSENT_IN_A_PROTOCOL

    @property
    def shares(self) -> dict[str, bool]:
        """Today's distribution over the actions, as a vector that formulas may read. An imitator does not see it."""
        return {} if self.holds is IMITATION else {self.holds.shares: True}

    @property
    def state(self) -> dict[str, bool]:
        """That distribution as a variable of the state, unless the rest of the state gives it."""
        return {} if "choose" in self.table else self.shares

    @property
    def slots(self) -> dict[str, Slot]:
        """The keys under which the author wrote the response."""
        everything = self.everything
        coefficient = Slot("ij", absent=dict.fromkeys(everything.vectors, "write the rule with `own` and `other`"))
        slots = {
            "own": everything,
            "other": everything,
            "A": coefficient,
            "B": coefficient,
            "choose": Slot("i", absent={"sigma": "`choose` is what gives sigma"}),
            "switch": everything._replace(letters=everything.letters.replace("r", "")),
            "explore": everything._replace(letters=everything.letters.replace("s", "")),
            "rate": everything,
        }
        return {key: slot for key, slot in slots.items() if key in self.table}

    def update_slot(self, is_vector: bool) -> Slot:
        """What the update of a variable may read. Only a vector's has an action i."""
        return self.everything._replace(letters="ijx" if is_vector else "jx")

    @property
    def defaults(self) -> dict[str, Node]:
        """The formulas that the author may leave out, and did."""
        return {"A": number(0)} if "B" in self.table and "A" not in self.table else {}

    # The model

    def lowered(
        self,
        formulas: Mapping[str, Node],
        matrices: Mapping[str, Matrix],
        pinned: tuple[Node, ...] | None,
        definitions: Definitions,
        declared: Collection[str],
    ) -> Model:
        """The model of the rule, from its formulas and tables as they have been read, and the names it declares."""
        holds = self.holds
        if pinned:
            holds = replace(holds, pinned=pinned, given_by="sigma")
        if "choose" in formulas:
            holds = replace(holds, chosen=formulas["choose"], given_by="choose")
        response = self._response(formulas, matrices, definitions, declared)
        return Model(holds, self.observes, response, self._environments, self._properties)

    def _response(
        self,
        formulas: Mapping[str, Node],
        matrices: Mapping[str, Matrix],
        definitions: Definitions,
        declared: Collection[str],
    ) -> Response:
        source = self.observes
        if "rate" in formulas:
            return responses.revising(formulas["rate"], definitions)
        if "switch" in formulas:
            s = "" if "s" in declared else "s"
            return responses.imitating(source, formulas["switch"], formulas.get("explore"), definitions, s)
        if "choose" in formulas:
            parts = {"choose": Part(("i",), formulas["choose"], after_update=True)}
            return responses.learning(source, "choose(i)", parts)
        if "own" in formulas:
            parts = {key: Part(("i",), formula) for key, formula in formulas.items()}
            return responses.learning(source, "own(i) if i == j else other(i)", parts)
        parts = {key: Part(("j", "i"), formula) for key, formula in formulas.items()}
        parts |= {key: Part(("j", "i"), rows=rows) for key, rows in matrices.items()}
        return responses.affine(source, parts, has_constant="A" in self.table, has_state=bool(self.table.get("update")))

    @property
    def _environments(self) -> Environments:
        if self.observes.means:
            return MEANS if "payoffs" in self.table else ANY_MEANS
        return ENVIRONMENTS[self.table.get("environments", GENERAL.name)]

    @property
    def _properties(self) -> tuple[str, ...]:
        """Stochastic dominance is reported unasked where its conditions are necessary as well as sufficient."""
        is_exact = self.observes.peers == 1 if self.holds is IMITATION else self.observes.is_own_draw
        return (*self.holds.properties, *RISK_PROPERTIES) if is_exact else self.holds.properties
