"""The abbreviations in which obligations about a learning rule are written.

W(j, i) is the flow from j to i, and S the flows both ways. d is any deviation of the means from their average, `top` is
the best mean, and `rest` is the probability of the actions that have no label.

A learner who sees more than her own payoff also has M(w, i), the expected motion of action i when the vector of sure
payoffs is w. In spike(j, a, b) action j pays a and all others b, and entry(w, j) is wⱼ.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

from symlearn.language.syntax import Node
from symlearn.prover.obligation import Claimed, Notation, Obligation
from symlearn.rules.model import LONE_LEARNER, Source
from symlearn.rules.responses import call, expectation, over_shares

SHARED = {
    "S(j, i)": "W(j, i) + W(i, j)",
    "d(k)": "v[k] / sigma[k]",
    "top": "max(pi[k] for k in actions)",
    "average": "sum(sigma[k] * pi[k] for k in actions)",
    "rest": "sum(sigma[k] for k in actions if k > labels)",
}


@dataclass(frozen=True, eq=False)
class Learner:
    """One way to speak of a learner. Its notation defines her flows W and her motion f."""

    source: Source
    notation: Notation
    by_motion: bool = False  # her flows are read off M, and not off her response to her own payoff
    actions: str = ""  # variables that every obligation has, for the draws of her peers
    payoffs: str = ""

    def about(self, title: str, claim: Claimed, actions: str = "", payoffs: str = "", **details: Any) -> Obligation:
        all_actions, all_payoffs = f"{actions} {self.actions}".strip(), f"{payoffs} {self.payoffs}".strip()
        if callable(claim) and self.by_motion:  # a function does not show that it reads the peers' shares
            details["uses"] = "p"
        return Obligation(title, claim, all_actions, all_payoffs, notation=self.notation, **details)

    def read(self, condition: str) -> Node:
        return self.notation.read(condition, ())

    def response(self, j: str, x: str, i: str) -> str:
        """L, where her own action j paid x, and any peers drew what the obligation's variables say."""
        return _response(self.source, j, x, i)


def _response(source: Source, j: str, x: str, i: str) -> str:
    return call("L", [(j, x), *source.draws[1:]], i)


def _notation(source: Source, abbreviations: dict[str, str], variables: str = "") -> Notation:
    observation = len(source.letters)
    functions = {"L": len(source.arguments), "updates_defined": observation + 1, "keeps_assumptions": observation}
    functions |= {"definite": 2, "spike": 3, "entry": 2}
    vectors = {"M": 0, "entry": 0}
    if source.forgone:
        vectors |= {"L": 1, "updates_defined": 2, "keeps_assumptions": 2}
    return Notation(abbreviations | SHARED, functions, vectors, variables)


@cache
def by_own_payoff(source: Source) -> Learner:
    """The learner of the paper. Any peers' draws are held fixed. In f, each payoff is its mean."""
    actions, payoffs = " ".join(source.actions[1:]), " ".join(source.payoffs[1:])
    at_low, at_high, at_mean = (_response(source, "j", x, "i") for x in ("lo", "hi", "pi[j]"))
    abbreviations = {
        "W(j, i)": f"sigma[j] * ({at_low} - {at_high}) / (hi - lo)",
        "f(i)": f"sum(sigma[j] * {at_mean} for j in actions) - sigma[i]",
    }
    return Learner(source, _notation(source, abbreviations, f"{actions} {payoffs}"), actions=actions, payoffs=payoffs)


@cache
def by_motion(source: Source) -> Learner:
    """A learner who sees forgone payoffs or peers. With forgone payoffs, f is for sure ones."""

    def motion(response: str) -> str:
        return f"sum(sigma[j] * {over_shares(source.actions[1:], response, 'p[{}]')} for j in actions) - sigma[i]"

    if source.forgone:
        in_a_world, in_the_bandit = motion("L(j, w, i)"), "M(pi, i)"
    else:
        in_a_world = motion(call("L", [(action, f"entry(w, {action})") for action in source.actions], "i"))
        in_the_bandit = motion(expectation(call("L", source.draws, "i"), source.draws))
    abbreviations = {"M(w, i)": in_a_world, "W(j, i)": "-M(spike(j, hi, lo), i) / (hi - lo)", "f(i)": in_the_bandit}
    return Learner(source, _notation(source, abbreviations), by_motion=True)


ALONE = by_own_payoff(LONE_LEARNER)


def learner_seeing(source: Source) -> Learner:
    """The way to speak of a learner with nothing held fixed: the paper's if she is alone, and otherwise by motion."""
    return ALONE if source.is_own_draw else by_motion(source)
