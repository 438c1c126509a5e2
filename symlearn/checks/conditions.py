"""A property is a list of conditions. This turns such a list into a verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from symlearn.core.definitions import Play
from symlearn.core.point import Point
from symlearn.core.reals import Unsure
from symlearn.core.replay import Refutation, refutes, replay
from symlearn.core.shrink import lottery, shrink, sure
from symlearn.language.interpreter import Undefined
from symlearn.prover.ledger import Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.sampling import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text
from symlearn.records.steps import Step

ADVICE = "try --actions N, --set or --assume to narrow the claim, or a longer --timeout"


@dataclass(frozen=True)
class Condition:
    """An obligation, what its failure means, and how a point where it fails becomes a counterexample."""

    obligation: Obligation
    failure: str
    cases: Callable[[Subject, Probe], Iterable[Point]]
    routes: Routes = ()  # other ways to prove it
    needed: bool = True  # False: it is tried only as a quick way to a counterexample
    necessary: bool = True  # False: its failure makes a counterexample likely, not certain


Argument = Sequence[Condition | Step]  # a step here cites the theorem that the conditions come from


def citing(theorem: str, statement: str) -> Step:
    """A reduction, by its id in `proofs/`."""
    return Step(statement, theorem=theorem)


def decide(prover: Prover, claim: str, argument: Argument, reason: str, shrunk: bool = True) -> Result:
    scope = scope_text(prover.subject.rule)
    steps: list[Step] = []
    obstacle, sizes = "", None
    for part in argument:
        if isinstance(part, Step):
            steps.append(part)
            continue
        settled = (prover.settle if part.needed else prover.glance)(part.obligation, part.routes)
        cases = part.cases(prover.subject, settled.probe) if settled.probe else ()
        if settled.probe and (found := _known(prover, claim) or _refute(prover, claim, cases, shrunk)):
            return Result(Verdict.REFUTED, part.failure, scope, evaluation=found.evaluation)
        if part.needed and not settled.proved:
            trouble = settled.obstacle or "it fails, but no counterexample could be certified"
            obstacle = obstacle or f"could not settle whether {part.obligation.title}: {trouble}"
            sizes = {*settled.sizes} if sizes is None else sizes & {*settled.sizes}
        steps += [step for step in settled.steps if part.needed and step not in steps]
    if obstacle:
        return Result(Verdict.UNKNOWN, f"{obstacle}; {ADVICE}", scope, proved_for=tuple(sorted(sizes or ())))
    return Result(Verdict.PROVED, reason, scope, tuple(steps))


def holds(prover: Prover, argument: Argument) -> bool:
    return all(prover.settle(c.obligation, c.routes).proved for c in argument if isinstance(c, Condition) and c.needed)


def _known(prover: Prover, claim: str) -> Refutation | None:
    """A bandit that refuted another property of the rule may refute this one too, and one is less to read than two."""
    for point in prover.counterexamples if claim in ("monotone", "absolutely_expedient") else ():
        if point.bandit and refutes(prover.subject.rules, claim, point) >= 1 + (claim == "absolutely_expedient"):
            return replay(prover.subject.rules, claim, point)
    return None


def _refute(prover: Prover, claim: str, cases: Iterable[Point], shrunk: bool) -> Refutation | None:
    """The first case that refutes the claim strictly, or else the first that refutes it at all."""
    subject = prover.subject
    best, patience = None, 0
    try:
        for case in cases:
            point = _in_environment(subject, case)
            strictness = refutes(subject.rules, claim, point)
            best = point if strictness == 2 or (strictness and not best) else best
            if strictness == 2 or (best and (patience := patience + 1) > 8):
                break
    except (Undefined, Unsure):
        pass
    for point in () if best is None else (shrink(subject.rules, claim, best), best) if shrunk else (best,):
        if found := replay(subject.rules, claim, point):
            prover.counterexamples.append(point)
            return found
    return None


def _in_environment(subject: Subject, point: Point) -> Point:
    """The bandit with the same means that the rule's environments allow."""
    environments = subject.rule.model.environments
    if not environments.fixed_by_means or not point.bandit:
        return point
    play = Play(subject.rule, point)
    low, high = play.behaviour.low, play.behaviour.high
    return replace(
        point, bandit=tuple(lottery(low, high, mean) if environments.ends_only else sure(mean) for mean in play.means)
    )
