"""Proves or refutes a claim that a user states in the formula language."""

from collections.abc import Iterator
from dataclasses import replace

from symlearn.checks.conditions import citing
from symlearn.checks.verdicts import refuse_bad_input
from symlearn.claims.reading import Claim, Reading, read
from symlearn.core.claims import replay_claim
from symlearn.core.net import Net
from symlearn.errors import InputError
from symlearn.language.syntax import FALSE
from symlearn.prover.reporting.stating import unproved_step
from symlearn.prover.strategy import Prover
from symlearn.records.cases import Evaluation
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import ruleless_scope_text, scope_text
from symlearn.records.steps import Detail
from symlearn.rules.rule import Rule

NEEDS_WORLDS = (
    "no counterexample was found, and a proof needs f in the means, while here it turns on how the payoffs are"
    " correlated; try --environments sure, or state the claim in L(j, u, i)"
)
FORMULA_FOR_F = {
    "ours.means_only": "the expected motion is affine in the payoffs, so only the means matter",
    "ours.forgone": "f is the mean, over the worlds, of the motion under sure payoffs",
}


def settle(rule: Rule, claim: Claim, patience: float, detail: Detail) -> Iterator[Result]:
    """The verdict on the claim. An unknown one is followed by another, for as long as more work may help."""
    reading = read(rule, claim, patience)
    prover = Prover(reading.subject, patience, detail)
    while True:
        refuse_bad_input(prover)
        result = _result(prover, reading)
        if not claim.has_rule:
            result = replace(result, scope=ruleless_scope_text(rule, *_depends_on(reading)))
        if result.evaluation and not claim.has_rule:
            result = replace(result, evaluation=_without_idle_state(reading, result.evaluation))
        yield result
        if result.verdict != Verdict.UNKNOWN or not reading.obligation.is_for_the_kernel or not prover.try_harder():
            return


def _depends_on(reading: Reading) -> tuple[bool, bool]:
    """Whether a claim about no rule speaks of the actions, and whether of payoffs."""
    obligation, rule = reading.obligation, reading.subject.rule
    reads = obligation.reads.union(*map(rule.reads, rule.assumptions))
    vectors = {"pi", *rule.state, *(word for word, per_action in rule.parameters.items() if per_action)}
    on_actions = obligation.actions or reads & {"n", "actions", *vectors}
    return bool(on_actions), bool(obligation.payoffs or reads & {"pi", "lo", "hi", rule.model.holds.response})


def _without_idle_state(reading: Reading, found: Evaluation) -> Evaluation:
    """A claim about no rule has a mixed strategy only if it, or an assumption, reads one."""
    rule = reading.subject.rule
    if rule.shares in reading.obligation.reads or rule.state_assumptions:
        return found
    return replace(found, case=replace(found.case, state={}))


def _result(prover: Prover, reading: Reading) -> Result:
    subject, statement, obligation, further_theorems = reading
    rule = subject.rule
    settled, scope = prover.settle(obligation), scope_text(rule)
    stated = (unproved_step(subject, obligation),)
    if settled.probe:
        found = replay_claim(statement, settled.probe.point, settled.probe.bound)
        if found is None:
            return Result(Verdict.UNKNOWN, "it seems to fail, but no counterexample could be certified", scope, stated)
        return Result(Verdict.REFUTED, "it is false or undefined at this point", scope, stated, found.evaluation)
    if not obligation.is_for_the_kernel:
        return Result(Verdict.UNKNOWN, NEEDS_WORLDS, scope, stated)
    # With no point known to be in scope, a proof might hold only because it covers nothing.
    if not settled.proved or prover.setting is None:
        why = settled.obstacle or "found no point that satisfies the assumptions"
        return Result(Verdict.UNKNOWN, why, scope, stated, proved_for=settled.sizes if prover.setting else ())
    # A premise from which False follows never holds.
    if obligation.given and Prover(subject, prover.patience / 8).prove(replace(obligation, claim=FALSE)) is not None:
        raise InputError("can never hold, so the claim would cover nothing", "given")
    Net((rule,), prover.setting).test_statement(statement)
    cited = [citing(theorem, FORMULA_FOR_F[theorem]) for theorem in further_theorems]
    return Result(Verdict.PROVED, "it holds on every branch", scope, (*cited, *settled.steps))
