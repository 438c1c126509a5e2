"""Decides whether a rule's expected motion depends on the bandit through its means alone.

The expectation of a function that is affine in a payoff is that function of the payoff's mean. So where the motion is
affine in each payoff, E(…) can be dropped and π put for each payoff. That is `ours.means_only` in `proofs/`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from symlearn.checks.affinity import affine_in_each
from symlearn.checks.imitation.groups import MOST_AVERAGED, Group, groups_of
from symlearn.checks.learning import own_draw, peers
from symlearn.checks.learning.notation import by_motion
from symlearn.derivation.ties import counts_ties_after_a_draw
from symlearn.prover.attempts import FIRST_TRIES
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.environments import GENERAL
from symlearn.rules.model import Source
from symlearn.rules.reading import narrowed

TRIES = 60


def needs_only_means(prover: Prover) -> bool:
    """Whether what an observation adds to f is proved affine in each payoff, the premise of `ours.means_only`."""
    subject = prover.subject
    if subject.environments.riskless or own_draw.is_affine_form(subject):
        return not subject.environments.ends_only
    if subject.environments.ends_only and subject.observes.forgone:
        # The motion must be affine between the corners too, since that is where the means lie.
        general = replace(subject, rules=(narrowed(subject.rule, environments=GENERAL.name),))
        return needs_only_means(Prover(general, prover.patience))
    if subject.environments.ends_only:  # `quantities.at_the_ends` writes those expectations out
        return False
    if subject.observes.is_own_draw:
        return not counts_ties_after_a_draw(prover) and _holds(prover, own_draw.AFFINE.obligation, 1, FIRST_TRIES)
    return any(_holds(prover, affine, 2, TRIES) for affine in _premises(subject))


def _holds(prover: Prover, affine: Obligation, size_count: int, tries: int) -> bool:
    """These claims are often false, so points are tried before a proof."""
    return prover.sample(affine, size_count, tries) is None and prover.prove(affine) is not None


def _premises(subject: Subject) -> Iterator[Obligation]:
    """Each of these is enough."""
    source, model = subject.observes, subject.rule.model
    if source.forgone:
        yield _motion_is_affine(source)
    elif model.holds.mixes:
        if source.peers <= MOST_AVERAGED:  # more can coincide in too many ways, and algebra finds the means anyway
            yield peers.affine_in_each_payoff(source).obligation
    else:
        groups = groups_of(subject)
        if source.peers > 1 and model.response.only_observed:
            yield from map(_net_flow_is_affine, groups)
        if source.peers <= MOST_AVERAGED:
            yield groups[0].affine_in_each_payoff


@cache
def _motion_is_affine(source: Source) -> Obligation:
    """Forgone payoffs may be correlated, so the motion must be affine in all of them at once."""
    at_low = "M(spike(i, lo, lo), i)"
    slopes = f"sum((M(spike(k, hi, lo), i) - {at_low}) * (u[k] - lo) for k in actions) / (hi - lo)"
    return by_motion(source).about(
        "the expected motion is affine in the payoffs", f"M(u, i) == {at_low} + {slopes}", "i"
    )


@cache
def _net_flow_is_affine(group: Group) -> Obligation:
    """In the payoff of each member. The second's is like the first's, with the sign changed."""
    claim = affine_in_each("net", group.source.draws, ["x", *(other.payoff for other in group.others)])
    return group.about_a_pair("the net flow between two members is affine in each payoff", claim, "x y")
