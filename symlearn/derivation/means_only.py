"""Decides whether a rule's expected motion depends on the bandit through its means alone.

It does if what each group of agents adds to f is affine in every member's payoff, for then the expectation passes
inside. No one response need be affine. Under proportional imitation one of a pair switches at the rate max(y − x, 0)
and the other at max(x − y, 0), but the net flow between them is y − x.
"""

from symlearn.checks import learning
from symlearn.checks.imitation.notation import about_pairs, about_triples
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.rules.model import Source


def needs_only_means(prover: Prover) -> bool:
    """Whether what a group adds to f is proved affine in each member's payoff, the premise of `ours.means_only`."""
    subject = prover.subject
    if subject.environments.fixed_by_means:
        # A sure payoff is its mean. A binary one is not, but `quantities.at_the_ends` writes its expectations out.
        return subject.environments.riskless
    if subject.observes.size == 1:
        return learning.is_affine_form(subject) or prover.prove(learning.AFFINE.obligation) is not None
    affine = _group_is_affine(subject.observes)
    return prover.sample(affine, size_count=2, tries=60) is None and prover.prove(affine) is not None


def _group_is_affine(source: Source) -> Obligation:
    """The sum of the responses is symmetric in the members, so it is enough to vary the payoff of the first."""
    at_x, at_low, at_high = (_sum_of_responses(source, payoff) for payoff in ("x", "lo", "hi"))
    # The value at x lies on the line through the values at the two ends.
    claim = f"(hi - lo) * {at_x} == (hi - x) * {at_low} + (x - lo) * {at_high}"
    about = about_pairs if source.size == 2 else about_triples
    actions, payoffs = " ".join(source.actions + source.target), " ".join(source.payoffs)
    return about("a group's net flows are affine in each payoff", claim, actions, payoffs)


def _sum_of_responses(source: Source, first_payoff: str) -> str:
    """The expected number of the group's members who play r tomorrow, when the first is paid `first_payoff`."""
    draws = [f"i, {first_payoff}", *(f"{action}, {payoff}" for action, payoff in source.draws[1:])]
    responses = []
    for own in draws:
        seen = [own, *(peer for peer in draws if peer != own)]
        responses.append(f"F({', '.join(seen)}, r)")
    return f"({' + '.join(responses)})"
