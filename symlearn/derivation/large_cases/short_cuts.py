"""Sees whether a short cut may be taken, and takes the quickest."""

from collections.abc import Sequence

from symlearn.core.definitions import Play
from symlearn.core.point import readable
from symlearn.core.reals import Number
from symlearn.derivation.closed_forms import validity
from symlearn.derivation.large_cases.net_flows import f_by_net_flows
from symlearn.derivation.large_cases.one_pass import f_in_one_pass
from symlearn.derivation.large_cases.swept_motions import f_by_sweeps
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Verdict
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule

FEW_SWITCHES = 250_000  # these take about a second, and a search for a formula may take as long and find none


def by_a_short_cut(play: Play, patience: float) -> Sequence[Number] | None:
    """f, or None if no short cut applies."""
    if play.point.population:  # all are for samples drawn with replacement
        return None
    if not play.rule.labels.rest_alike:  # a proof may then take as long as the definition
        return None
    prover = Prover(Subject((_with_parameters_set(play),)), patience)
    if validity(prover) != Verdict.PROVED:  # none looks at a whole response, so none would see a fault in one
        return None
    quickly = f_by_sweeps(play) or f_by_net_flows(play, FEW_SWITCHES)
    return quickly or f_in_one_pass(prover, play) or f_by_net_flows(play)


def _with_parameters_set(play: Play) -> Rule:
    """The rule with this case's value for each parameter that is one number. It need not be valid for any other."""
    rule = play.rule
    free = [word for word, per_action in rule.parameters.items() if not per_action and word not in rule.values]
    return narrowed(rule, values={word: readable(play.point.variables[word]) for word in free})
