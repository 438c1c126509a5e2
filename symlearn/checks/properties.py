"""The verdict on each property of a rule, in the order in which they depend on each other."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from symlearn.checks import imitation, learning
from symlearn.checks.conditions import ADVICE, Argument, Condition, decide
from symlearn.core.net import Net
from symlearn.core.point import numeral
from symlearn.core.reals import total
from symlearn.errors import InputError
from symlearn.prover.strategy import Prover
from symlearn.records.results import Result, Verdict, scope_text

BY_FLOWS = ("own_positive", "cross_negative")
SHOWN = {
    "monotone": "the best actions do not gain in this bandit",
    "absolutely_expedient": "expected payoff {} in this bandit",
}


def validity(prover: Prover) -> Argument:
    subject, rule = prover.subject, prover.subject.rule
    if rule.kind == "imitation":
        return imitation.validity(subject)
    given = "choose" in rule.formulas or rule.sigma
    return [
        *[Condition(learning.SUMS_TO_ONE_TODAY, "", lambda subject, probe: ())] * bool(given),
        *learning.validity(subject),
    ]


ARGUMENTS: dict[str, tuple[Callable[[Prover], Argument], str]] = {
    "valid": (validity, "every response is a distribution"),
    "unbiased": (lambda prover: learning.unbiasedness(prover.subject), "nothing moves when all means are equal"),
    "own_positive": (learning.own_positivity, "each action gains from its own payoff"),
    "cross_negative": (learning.cross_negativity, "no flow is negative, and flows connect all actions"),
    "monotone": (learning.monotonicity, "the best actions gain unless all means are equal"),
    "absolutely_expedient": (learning.absolute_expediency, "expected payoff rises unless all means are equal"),
    "imitating": (imitation.imitation, "only observed actions are adopted"),
    "improving": (imitation.improvement, "EIP ≥ 0 on every group that can meet"),
}


def refuse_bad_input(prover: Prover) -> None:
    """Raises for contradictory assumptions, and for a `choose` or `sigma` that does not sum to 1."""
    rule = prover.subject.rule
    if prover.setting and ("choose" in rule.formulas or rule.sigma):
        probe = prover.settle(learning.SUMS_TO_ONE_TODAY).probe
        if probe and (prepared := prover.sampler.scope(probe.point)):
            found = numeral(total(map(prepared[0]["sigma"], prepared[1].actions)))
            message = f"the probabilities must sum to 1, but with {probe.point.size} actions they can sum to {found}"
            raise InputError(message, "sigma" if rule.sigma else "choose")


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
        argument, reason = ARGUMENTS[name]
        found = decide(prover, name, argument(prover), reason, shrunk)
        if found.evaluation and name in SHOWN:
            falls = found.evaluation.gain and found.evaluation.gain.exact != "0"
            return replace(found, reason=SHOWN[name].format("falls" if falls else "does not rise"))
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
        if name in BY_FLOWS and unbiased is None and (unbiased := result("unbiased")).verdict == Verdict.REFUTED:
            yield "unbiased", unbiased
        if name in BY_FLOWS and unbiased is not None and unbiased.verdict == Verdict.REFUTED:
            yield name, Result(Verdict.NOT_APPLICABLE, "defined for unbiased rules only", scope)
        elif name in BY_FLOWS and learning.is_affine(prover) is False:
            yield name, Result(Verdict.NOT_APPLICABLE, "defined for rules that are affine in the payoff", scope)
        else:
            found = result(name)
            unbiased = found if name == "unbiased" else unbiased
            yield name, _given(found, [valid, *([unbiased] if name in BY_FLOWS and unbiased is not None else [])], name)


def _given(found: Result, premises: list[Result], name: str) -> Result:
    """A property is proved only as far as the rule is known to be valid, and refuted only where it is defined."""
    open_ = [premise for premise in premises if premise.verdict == Verdict.UNKNOWN]
    if not open_ or (found.verdict == Verdict.REFUTED and (name not in BY_FLOWS or open_ == premises[:1])):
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
    result = decide(prover, "assumptions_last", [learning.LASTING], "each step keeps the assumptions on the state")
    if result.verdict == Verdict.PROVED:
        Net(prover.subject.rules, prover.setting).test("assumptions_last")
    return _given(result, [valid], "assumptions_last")
