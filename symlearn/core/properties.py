"""The definition of each property, as the test of whether one point refutes it."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import partial

from symlearn.core import dominance
from symlearn.core.definitions import Play
from symlearn.core.reals import Number, sign, total
from symlearn.errors import InternalError
from symlearn.language.interpreter import Undefined
from symlearn.rules.behaviour import Observation
from symlearn.rules.rule import Rule


class Failure(IntEnum):
    """How badly a claim fails at a point. A worse failure is greater, and makes a better counterexample."""

    NONE = 0
    BY_A_TIE = 1  # what must be positive is exactly zero
    STRICT = 2


def broken_assumption(play: Play, seen: Observation) -> str:
    """The first assumption on the state that does not hold after an observation, or nothing."""
    tomorrow = play.behaviour.after(seen)
    for assumption in play.rule.state_assumptions:
        try:
            holds = play.behaviour.run(assumption, tomorrow)
        except Undefined:
            holds = False
        if not holds:
            return str(assumption)
    return ""


def _adopts_unobserved(play: Play, seen: Observation) -> bool:
    observed = dict(seen)
    return any(sign(q) > 0 for r, q in enumerate(play.response(seen), 1) if r not in observed)


def _unless_positive(value: Number) -> Failure:
    return {1: Failure.NONE, 0: Failure.BY_A_TIE, -1: Failure.STRICT}[sign(value)]


def _if_negative(value: Number) -> Failure:
    return Failure.STRICT if sign(value) < 0 else Failure.NONE


def _ranked(play: Play) -> tuple[list[int], list[Number]]:
    """The places of the best actions, and the means of the rest."""
    top = play.domain.function("max", *play.means)
    best = [k for k, mean in enumerate(play.means) if sign(top - mean) == 0]
    return best, [mean for mean in play.means if sign(top - mean)]


def _unbiased(play: Play) -> Failure:
    """When all means are equal, no action's probability is expected to change."""
    _, rest = _ranked(play)
    return Failure.STRICT if not rest and any(map(sign, play.f)) else Failure.NONE


def _absolutely_expedient(play: Play) -> Failure:
    """Unless all means are equal, expected payoff rises."""
    _, rest = _ranked(play)
    return _unless_positive(play.gain) if rest else Failure.NONE


def _monotone(play: Play) -> Failure:
    """Unless all means are equal, the total probability of the best actions is expected to rise."""
    best, rest = _ranked(play)
    return _unless_positive(total(play.f[k] for k in best)) if rest else Failure.NONE


def _own_positive(play: Play) -> Failure:
    """Where one action is best and the rest are equal, its f has the sign of its own effect."""
    best, rest = _ranked(play)
    singled_out = len(best) == 1 and not any(sign(mean - rest[0]) for mean in rest)
    return _unless_positive(play.f[best[0]]) if singled_out else Failure.NONE


def _dominant_do_not_lose(order: dominance.Order, play: Play) -> Failure:
    """The actions that are at least as good as every action do not lose probability, taken together.

    For imitation this is about an infinite population.
    """
    if play.point.population:
        return Failure.NONE
    best = dominance.dominant(play.point.bandit, order)
    return _if_negative(total(play.f[place] for place in best)) if 0 < len(best) < play.point.size else Failure.NONE


def _positive_correlation(play: Play) -> Failure:
    """Wherever the shares move, they move toward higher payoffs."""
    return _unless_positive(play.gain) if any(map(sign, play.f)) else Failure.NONE


def _nash_stationary(play: Play) -> Failure:
    """The shares are at rest just where every action in use is a best one."""
    best, _ = _ranked(play)
    is_nash = all(place in best for place, share in enumerate(play.shares) if sign(share))
    return Failure.STRICT if any(map(sign, play.f)) == is_nash else Failure.NONE


# Each of these is true if the response to an observation refutes the property.
ABOUT_ONE_STEP: dict[str, Callable[[Play, Observation], object]] = {
    "valid": lambda play, seen: play.fault(seen),
    "imitating": _adopts_unobserved,
    "assumptions_last": broken_assumption,
}
# Each of these takes one play for each rule that the property is about.
ABOUT_A_BANDIT: dict[str, Callable[..., Failure]] = {
    "unbiased": _unbiased,
    "own_positive": _own_positive,
    "cross_negative": _monotone,  # they are the same for an unbiased rule (Proposition 4)
    "monotone": _monotone,
    "absolutely_expedient": _absolutely_expedient,
    "improving": lambda play: _if_negative(play.gain),
    "positive_correlation": _positive_correlation,
    "nash_stationary": _nash_stationary,
    "first_order_monotone": partial(_dominant_do_not_lose, dominance.first_order),
    "risk_averse": partial(_dominant_do_not_lose, dominance.less_risky),
    "dominates": lambda play, rival: _if_negative(play.gain - rival.gain),
}


def refuse_unknown(rules: Sequence[Rule], claim: str) -> None:
    """Raises for a claim that is not defined for these rules, so that none passes by going untested."""
    known = ("dominates",) if len(rules) == 2 else (*rules[0].every_property, "assumptions_last")
    if claim not in known:
        raise InternalError(f"the core was asked to judge {claim!r}, but here it knows only {', '.join(known)}")
    if claim not in ABOUT_ONE_STEP and claim not in ABOUT_A_BANDIT:
        raise InternalError(f"the core has no definition of {claim!r}")
