"""The verdict on each property of a rule, in the order in which they depend on each other.

Every reduction takes the rule to be valid, and those by flows take it to be unbiased too. Those premises are enforced
here, and each proof is put to the net.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symlearn.checks.conditions import ADVICE, decide
from symlearn.checks.counterexamples import reused
from symlearn.checks.learning.negative_flow import negative_flow
from symlearn.checks.learning.properties import has_no_flows
from symlearn.checks.learning.validity import SUMS_TO_ONE_TODAY
from symlearn.checks.properties import PROPERTIES
from symlearn.core.net import Net
from symlearn.core.point import numeral
from symlearn.core.reals import total
from symlearn.errors import InputError
from symlearn.language.labels import named_labels
from symlearn.prover.strategy import Prover
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text

NEEDS_AFFINE = "defined for rules that are affine in the payoff"
NEEDS_LINEAR = "defined for rules whose expected motion is linear in the payoffs"
SMALL_SIZES = 64  # each n up to this is tried for an action that it lacks


def refuse_bad_input(prover: Prover) -> None:
    """Raises for contradictory assumptions, a missing action, and a `choose` or `sigma` that does not sum to 1."""
    _refuse_missing_actions(prover)
    holds = prover.subject.rule.model.holds
    if not prover.setting or not holds.is_given:  # it is the search for a setting that finds a contradiction
        return
    probe = prover.settle(SUMS_TO_ONE_TODAY).probe
    if not probe:
        return
    if prepared := prover.sampler.scope(probe.point):
        scope, domain = prepared
        found = numeral(total(map(scope["sigma"], domain.actions)))
        message = f"the probabilities must sum to 1, but with {probe.point.size} actions they can sum to {found}"
        raise InputError(message, holds.given_by)


def _refuse_missing_actions(prover: Prover) -> None:
    """Raises where an assumption asks for an action that some n lacks, which would silently leave that n out.

    The core raises when it meets such a subscript, so it is enough to seek a setting. That is done for every small n,
    and for larger ones at and beside the numbers in the rule, where an assumption is likely to turn on n.
    """
    subject = prover.subject
    largest = max(named_labels(rule.assumptions, rule.definitions, ()).largest for rule in subject.rules)
    if not largest:
        return
    numbers = {int(node.value) for node in subject.nodes if node.op == "number"}
    turning = {number + step for number in numbers for step in (-1, 0, 1)}
    for size in itertools.takewhile(lambda size: size < largest, prover.sizes()):
        if size <= SMALL_SIZES or size in turning:
            prover.sampler.first_setting(size)


def verdicts(
    prover: Prover, wanted: Sequence[str], shrunk: bool = True, known: Mapping[str, Result] | None = None
) -> Iterator[tuple[str, Result]]:
    """`valid` first, then the properties wanted, with `unbiased` if it is why one of them does not apply."""
    refuse_bad_input(prover)
    net = Net(prover.subject.rules, prover.setting)
    known = known or {}  # these have been put to the net already
    for name, result in _decided(prover, wanted, shrunk, known):
        if result.verdict == Verdict.PROVED and not (name in known and known[name].verdict == Verdict.PROVED):
            net.test(name)
        yield name, result


def assumptions_last(prover: Prover, valid: Result) -> Result:
    """Whether each step keeps the assumptions on the state, so that the other verdicts cover a whole run."""
    result = _on_its_own(prover, "assumptions_last", shrunk=True)
    if result.verdict == Verdict.PROVED:
        Net(prover.subject.rules, prover.setting).test("assumptions_last")
    return _given(result, valid)


def _decided(
    prover: Prover, wanted: Sequence[str], shrunk: bool, known: Mapping[str, Result]
) -> Iterator[tuple[str, Result]]:
    scope = scope_text(prover.subject.rule)

    def result(name: str) -> Result:
        return known[name] if name in known else _on_its_own(prover, name, shrunk)

    def not_applicable(why: str) -> Result:
        return Result(Verdict.NOT_APPLICABLE, why, scope)

    if prover.setting is None:  # a proof might then hold only because it covers nothing
        why = f"found no point that satisfies the assumptions, nor a proof that there is none; {ADVICE}"
        for name in dict.fromkeys(["valid", *wanted]):
            yield name, Result(Verdict.UNKNOWN, why, scope)
        return

    valid = result("valid")
    yield "valid", valid
    others = [name for name in wanted if name != "valid"]
    if valid.verdict == Verdict.REFUTED:
        for name in others:
            yield name, not_applicable("the rule is not valid for some of the cases in scope")
        return

    unbiased = None
    source = prover.subject.observes
    for name in others:
        if not PROPERTIES[name].applies_to(source):
            yield name, not_applicable("defined for rules that see single draws, and not every action's payoff")
            continue
        if not PROPERTIES[name].by_flows:
            found = result(name)
            if name == "unbiased":
                unbiased = found
            yield name, _given(found, valid)
            continue
        if unbiased is None:
            unbiased = result("unbiased")
            if unbiased.verdict == Verdict.REFUTED:
                yield "unbiased", unbiased
        if unbiased.verdict == Verdict.REFUTED:
            yield name, not_applicable("defined for unbiased rules only")
        elif has_no_flows(prover):
            yield name, not_applicable(NEEDS_AFFINE if source.is_own_draw else NEEDS_LINEAR)
        else:
            yield name, _given(result(name), valid, defined_by=unbiased)


def _on_its_own(prover: Prover, name: str, shrunk: bool) -> Result:
    """The verdict of the property's own conditions, before its premises are taken into account."""
    claim = PROPERTIES[name]
    earlier = reused(prover, name)
    if earlier is None:
        gives_rates = prover.subject.rule.model.response.is_rate
        reason = claim.reason_for_rates if gives_rates and claim.reason_for_rates else claim.reason
        found = decide(prover, name, claim.argument(prover), reason, shrunk)
        earlier = reused(prover, name, even_a_tie=True) if found.verdict == Verdict.UNKNOWN else None
    if earlier is not None:
        found = Result(Verdict.REFUTED, claim.refuted, scope_text(prover.subject.rule), evaluation=earlier.evaluation)
    if name == "cross_negative" and found.counterexample:
        found = replace(found, negative_flow=negative_flow(prover.subject, found.counterexample))
    if found.evaluation and claim.refuted:
        gain = found.evaluation.gain
        what_gain_does = "falls" if gain and gain.exact != "0" else "does not rise"
        return replace(found, reason=claim.refuted.format(what_gain_does))
    return found


def _given(found: Result, valid: Result, defined_by: Result | None = None) -> Result:
    """A property is proved only as far as the rule is known to be valid, and refuted only where it is defined."""
    premises = [valid] if defined_by is None else [valid, defined_by]
    unsettled = [premise for premise in premises if premise.verdict == Verdict.UNKNOWN]
    if not unsettled:
        return found
    # A counterexample needs no proof of validity, since its replay checks that the rule is valid in that case.
    is_defined = defined_by is None or defined_by.verdict != Verdict.UNKNOWN
    if found.verdict == Verdict.REFUTED and is_defined:
        return found
    sizes = [set(result.proved_for) for result in (*unsettled, found) if result.verdict != Verdict.PROVED]
    reason = found.reason if found.verdict == Verdict.UNKNOWN else "it depends on a property above that is unknown"
    proved_for = tuple(sorted(set.intersection(*sizes)))
    return replace(found, verdict=Verdict.UNKNOWN, reason=reason, steps=(), evaluation=None, proved_for=proved_for)
