"""The verdict on each property of a rule, in the order in which they depend on each other."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symlearn.checks import imitation, learning
from symlearn.checks.conditions import ADVICE, Argument, decide
from symlearn.core.net import Net
from symlearn.core.point import numeral
from symlearn.core.reals import total
from symlearn.errors import InputError
from symlearn.prover.strategy import Prover
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text


@dataclass(frozen=True)
class Property:
    """How a property is proved and reported. `core/properties.py` defines it, and judges every counterexample."""

    argument: Callable[[Prover], Argument]  # the reductions that prove it, or lead to a counterexample
    reason: str  # what a proof shows
    refuted: str = ""  # what a counterexample shows, if not the condition that failed; {} is what the gain does
    by_flows: bool = False  # it is defined only for an unbiased rule that is affine in the payoff


def validity(prover: Prover) -> Argument:
    theory = learning if prover.subject.rule.model.holds.mixes else imitation
    return theory.validity(prover.subject)


def dominance(prover: Prover) -> Argument:
    """The reductions for a subject that is the difference of two rules."""
    return learning.dominance(prover) if prover.subject.rule.model.holds.mixes else imitation.improvement(prover)


PROPERTIES = {
    "valid": Property(validity, "every response is a distribution"),
    "unbiased": Property(
        lambda prover: learning.unbiasedness(prover.subject), "nothing moves when all means are equal"
    ),
    "own_positive": Property(learning.own_positivity, "each action gains from its own payoff", by_flows=True),
    "cross_negative": Property(
        learning.cross_negativity, "no flow is negative, and flows connect all actions", by_flows=True
    ),
    "monotone": Property(
        learning.monotonicity,
        "the best actions gain unless all means are equal",
        refuted="the best actions do not gain in this bandit",
    ),
    "absolutely_expedient": Property(
        learning.absolute_expediency,
        "expected payoff rises unless all means are equal",
        refuted="expected payoff {} in this bandit",
    ),
    "imitating": Property(imitation.imitation, "only observed actions are adopted"),
    "improving": Property(imitation.improvement, "EIP ≥ 0 on every group that can meet"),
    "assumptions_last": Property(lambda prover: [learning.LASTING], "each step keeps the assumptions on the state"),
}


def refuse_bad_input(prover: Prover) -> None:
    """Raises for contradictory assumptions, and for a `choose` or `sigma` that does not sum to 1."""
    holds = prover.subject.rule.model.holds
    if prover.setting and holds.is_given:
        probe = prover.settle(learning.SUMS_TO_ONE_TODAY).probe
        if probe and (prepared := prover.sampler.scope(probe.point)):
            found = numeral(total(map(prepared[0]["sigma"], prepared[1].actions)))
            message = f"the probabilities must sum to 1, but with {probe.point.size} actions they can sum to {found}"
            raise InputError(message, holds.given_by)


def verdicts(
    prover: Prover, wanted: Sequence[str], shrunk: bool = True, known: Mapping[str, Result] | None = None
) -> Iterator[tuple[str, Result]]:
    """`valid` first, then the properties wanted, with `unbiased` if it is why one of them does not apply."""
    refuse_bad_input(prover)
    net = Net(prover.subject.rules, prover.setting)
    for name, result in _decided(prover, wanted, shrunk, known):
        if result.verdict == Verdict.PROVED:
            net.test(name)
        yield name, result


def _decided(
    prover: Prover, wanted: Sequence[str], shrunk: bool, known: Mapping[str, Result] | None
) -> Iterator[tuple[str, Result]]:
    scope = scope_text(prover.subject.rule)

    def result(name: str) -> Result:
        if known and name in known:
            return known[name]
        claim = PROPERTIES[name]
        found = decide(prover, name, claim.argument(prover), claim.reason, shrunk)
        if found.evaluation and claim.refuted:
            falls = found.evaluation.gain and found.evaluation.gain.exact != "0"
            return replace(found, reason=claim.refuted.format("falls" if falls else "does not rise"))
        return found

    if prover.setting is None:
        why = f"found no point that satisfies the assumptions, nor a proof that there is none; {ADVICE}"
        yield from ((name, Result(Verdict.UNKNOWN, why, scope)) for name in dict.fromkeys(["valid", *wanted]))
        return
    yield "valid", (valid := result("valid"))
    unbiased = None
    for name in wanted:
        if name == "valid":
            continue
        if valid.verdict == Verdict.REFUTED:
            yield name, Result(Verdict.NOT_APPLICABLE, "the rule is not valid for some of the cases in scope", scope)
            continue
        by_flows = PROPERTIES[name].by_flows
        if by_flows and unbiased is None and (unbiased := result("unbiased")).verdict == Verdict.REFUTED:
            yield "unbiased", unbiased
        if by_flows and unbiased is not None and unbiased.verdict == Verdict.REFUTED:
            yield name, Result(Verdict.NOT_APPLICABLE, "defined for unbiased rules only", scope)
        elif by_flows and learning.is_affine(prover) is False:
            yield name, Result(Verdict.NOT_APPLICABLE, "defined for rules that are affine in the payoff", scope)
        else:
            found = result(name)
            unbiased = found if name == "unbiased" else unbiased
            yield name, _given(found, [valid, *([unbiased] if by_flows and unbiased is not None else [])], name)


def _given(found: Result, premises: list[Result], name: str) -> Result:
    """A property is proved only as far as the rule is known to be valid, and refuted only where it is defined."""
    open_ = [premise for premise in premises if premise.verdict == Verdict.UNKNOWN]
    if not open_ or (found.verdict == Verdict.REFUTED and (not PROPERTIES[name].by_flows or open_ == premises[:1])):
        return found
    sizes = [set(result.proved_for) for result in (*open_, found) if result.verdict != Verdict.PROVED]
    reason = found.reason if found.verdict == Verdict.UNKNOWN else "it depends on a property above that is unknown"
    return replace(
        found,
        verdict=Verdict.UNKNOWN,
        reason=reason,
        steps=(),
        evaluation=None,
        proved_for=tuple(sorted(set.intersection(*sizes))),
    )


def assumptions_last(prover: Prover, valid: Result) -> Result:
    claim = PROPERTIES["assumptions_last"]
    result = decide(prover, "assumptions_last", claim.argument(prover), claim.reason)
    if result.verdict == Verdict.PROVED:
        Net(prover.subject.rules, prover.setting).test("assumptions_last")
    return _given(result, [valid], "assumptions_last")
