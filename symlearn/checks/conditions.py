"""A property is a list of conditions. This turns such a list into a verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from symlearn.checks.counterexamples import best_case, counterexample
from symlearn.core.point import Point
from symlearn.prover.ledger import Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text
from symlearn.records.steps import Citation, Mention, Step

ADVICE = "try --actions N, --set or --assume to narrow the claim, or a longer --timeout"


@dataclass(frozen=True)
class Condition:
    """An obligation, what its failure means, and how a point where it fails becomes a counterexample."""

    obligation: Obligation
    failure: str
    cases: Callable[[Subject, Probe], Iterable[Point]]
    routes: Routes = ()  # other ways to prove it. Each need only imply it
    needed: bool = True  # False: it is tried only as a quick way to a counterexample
    necessary: bool = True  # False: its failure makes a counterexample likely, not certain
    # Of an obligation that is a function: the routes that fail only where it does, by which a region rules values out.
    equivalents: Routes = ()


Argument = Sequence[Condition | Step]  # a step here cites the theorem that the conditions come from


def citing(theorem: str, statement: str | Citation, mentions: Mention | None = None) -> Step:
    """A reduction, by its id in `proofs/`."""
    if isinstance(statement, Citation):
        return Step(statement.sentence(), theorem=theorem, citation=statement, mentions=mentions)
    return Step(statement, theorem=theorem, mentions=mentions)


def decide(prover: Prover, claim: str, argument: Argument, reason: str, shrunk: bool = True) -> Result:
    """Proved if every needed condition is, and refuted if a failure leads to a case that the core replays.

    A condition that fails refutes nothing by itself, so a wrong reduction cannot give a wrong refutation.
    """
    scope = scope_text(prover.subject.rule)
    steps: list[Step] = []
    obstacles: list[str] = []
    sizes: list[set[int]] = []  # for each condition that is not proved, the n for which it is
    for part in argument:
        if isinstance(part, Step):
            steps.append(part)
            continue
        if part.needed:
            settled = prover.settle(part.obligation, part.routes)
        else:
            settled = prover.glance(part.obligation, part.routes)
        if settled.probe and part.needed and prover.only_proofs_matter:
            return Result(Verdict.UNKNOWN, part.failure, scope)
        if settled.probe:
            found = counterexample(prover, claim, part.cases(prover.subject, settled.probe), shrunk)
            if found:
                return Result(Verdict.REFUTED, part.failure, scope, evaluation=found.evaluation)
        if not part.needed:
            continue
        if not settled.proved:  # the later conditions are still tried, since one may lead to a counterexample
            trouble = settled.obstacle or "it fails, but no counterexample could be certified"
            obstacles.append(f"could not settle whether {part.obligation.title}: {trouble}")
            sizes.append(set(settled.sizes))
        steps += [step for step in settled.steps if step not in steps]
    if obstacles:
        proved_for = tuple(sorted(set.intersection(*sizes)))
        return Result(Verdict.UNKNOWN, f"{obstacles[0]}; {ADVICE}", scope, proved_for=proved_for)
    return Result(Verdict.PROVED, reason, scope, tuple(steps))


def holds(prover: Prover, argument: Argument) -> bool:
    """Whether every condition that the argument needs is proved."""
    return all(prover.settle(c.obligation, c.routes).proved for c in _conditions(argument) if c.needed)


def is_false(prover: Prover, argument: Argument) -> bool:
    """Whether some condition that the argument needs fails at a point."""
    return any(prover.settle(c.obligation, c.routes).probe for c in _conditions(argument) if c.needed)


def _conditions(argument: Argument) -> list[Condition]:
    return [part for part in argument if isinstance(part, Condition)]


def only_sufficient(argument: Argument) -> Argument:
    """The argument, for a rule that may have the property though a condition fails."""
    return [replace(part, necessary=False) if isinstance(part, Condition) else part for part in argument]


def as_hints(argument: Argument) -> Argument:
    """Its conditions, to be tried only for the counterexamples that they may lead to."""
    return [replace(condition, needed=False, necessary=False) for condition in _conditions(argument)]


def first_that_holds(prover: Prover, claim: str, arguments: Iterable[Argument]) -> Argument:
    """Of arguments that are each enough, the first that is proved or leads to a counterexample, or else the last.

    For the difference of two rules, a counterexample is always one to dominance.
    """
    claim = claim if len(prover.subject.rules) == 1 else "dominates"
    remaining = iter(arguments)
    argument = next(remaining)
    while not holds(prover, argument):
        following = next(remaining, None)
        if following is None or _leads_to_a_counterexample(prover, claim, argument):
            break
        argument = following
    return argument


def _leads_to_a_counterexample(prover: Prover, claim: str, argument: Argument) -> bool:
    """Looks only at the failures that have been found already."""
    for condition in _conditions(argument):
        known = prover.settled.get(condition.obligation)
        if known and known.probe and best_case(prover, claim, condition.cases(prover.subject, known.probe)):
            return True
    return False
