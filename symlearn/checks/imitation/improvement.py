"""Whether an imitation rule is improving: chooses the conditions for its samples and its environments.

EIP is a non-negative combination of the EIPs of the groups that meet, and one group is itself a population. So a
rule is improving just if EIP ≥ 0 on every group, whatever n, N and the sampling scheme.
"""

from dataclasses import replace

from symlearn.checks.conditions import Argument, citing, holds, only_sufficient
from symlearn.checks.imitation import many_samples, one_sample, sure_payoffs, two_samples
from symlearn.checks.imitation.cases import in_group
from symlearn.checks.imitation.notation import FALLS
from symlearn.checks.imitation.responses import imitates
from symlearn.prover.strategy import Prover

BY_GROUPS = citing(
    "ours.groups",
    "EIP is a non-negative combination of the EIPs of the groups that meet, so each group must have EIP ≥ 0",
)


def dominance(prover: Prover) -> Argument:
    """The same conditions, on the difference of two rules.

    Where one of them explores more than the other, the members of a group may cancel each other's exploring. So the
    conditions are necessary only once the difference is known to imitate.
    """
    argument = improvement(prover)
    return argument if holds(prover, [imitates(prover.subject)]) else only_sufficient(argument)


def improvement(prover: Prover) -> Argument:
    """The conditions for EIP ≥ 0."""
    subject = prover.subject
    peers = subject.observes.peers
    imitating = replace(imitates(subject), failure=FALLS, cases=in_group(subject.observes.actions))
    if peers > 2:
        return [
            BY_GROUPS,
            replace(imitating, necessary=imitating.necessary and not subject.environments.riskless),
            *many_samples.argument(prover),
        ]
    if subject.environments.riskless:
        # Here an improving rule need not imitate, so that is a condition only once it has been proved.
        if holds(prover, [imitating]):
            return [BY_GROUPS, imitating, *sure_payoffs.IF_IMITATING[peers]]
        return [BY_GROUPS, *sure_payoffs.IF_EXPLORING[peers]]
    if peers == 1:
        return [BY_GROUPS, imitating, *one_sample.ON_A_PAIR]
    return [BY_GROUPS, imitating, *two_samples.argument(subject.environments.ends_only)]
