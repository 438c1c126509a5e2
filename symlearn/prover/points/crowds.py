"""Points with a *crowd*: two actions have nearly all the weight, and many alike ones share the little that is left.

A rule that divides by the sum of its weights may be sound among a few actions and fail here, since one step can give
the crowd more weight than the two had. Random points seldom look like this, so these few are tried in turn.
"""

from __future__ import annotations

import itertools

from flint import fmpq

from symlearn.core.point import Point, sure
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import Sampler

WEIGHT, SLIGHT = 10, fmpq(1, 100)  # of each of the two, and of each member of the crowd
# A number of actions, and the place of the crowd's payoff in the range. The two are paid its ends.
CROWDS = ((8, fmpq(9, 10)), (8, fmpq(1, 4)), (26, fmpq(1, 4)))


def failure(sampler: Sampler, obligation: Obligation) -> Probe | None:
    """A point with a crowd at which an obligation about the means fails, with the two as its actions."""
    subject = sampler.subject
    rule, letters = subject.rule, obligation.actions.split()
    weights = [name for name, per_action in rule.state.items() if per_action and name not in rule.distributions]
    is_about_means = "pi" in obligation.reads and not (obligation.payoffs or obligation.chances or subject.functions)
    # With irrational numbers, one point among so many actions costs as much as a proof.
    if not (weights and is_about_means) or rule.actions or subject.has_irrationals or subject.observes.peers:
        return None
    for size, place in CROWDS:
        setting = sampler.first_setting(size)
        if setting is None or (prepared := sampler.scope(setting)) is None:
            continue
        state = dict.fromkeys(weights, (WEIGHT, WEIGHT, *[SLIGHT] * (size - 2)))
        low, high = prepared.low, prepared.high
        bandit = (sure(high), sure(low), *[sure(low + (high - low) * place)] * (size - 2))
        point = Point(size, {**setting.variables, **state}, bandit=bandit)
        probe = Probe(point, dict(zip(letters, itertools.cycle((1, 2)))))
        if sampler.is_failure(obligation, probe):
            return probe
    return None
