"""What to tell the author of a refuted rule: the missing assumption, the kind of bias, and where the rule does work."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping

from symlearn.checks.learning import own_draw
from symlearn.checks.learning.notation import ALONE
from symlearn.checks.regions.answers import regions
from symlearn.checks.regions.writing import as_assumption
from symlearn.checks.verdicts import verdicts
from symlearn.errors import InputError
from symlearn.language.inline import fresh
from symlearn.prover.hasty import Sceptic, TooHard
from symlearn.prover.obligation import Obligation
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Bias, Result, Verdict
from symlearn.rules.environments import BINARY, GENERAL, SURE
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule

PATIENCE = 1 / 2  # advice is a courtesy, and must not hold up a second look at what is unknown
SETBACKS = 2  # attempts that may run out of work, for one question
NARROWER_WORK = 3000  # algebra on the verdicts in one narrower environment; ordinary rules need a sixth of it
ATTITUDE_WORK = 1500  # algebra on whether a curved response is concave or convex
INTERVALS = 8  # that are tried for the region of a lone parameter
REPAIRS = 100  # sets of assumptions that may be tried
OPEN_REPAIR = 25  # one that is neither proved nor refuted counts as this many
LABELS_PER_REPAIR = 10  # and any other counts once more for each this many actions that the rule names
BOUNDS = ("{} >= 0", "{} > 0", "0 <= {} <= 1", "{} >= 1")
COMMON_BOUNDS = ("{} >= 0", "0 <= {} <= 1")  # for three variables or more
ATTITUDES = {
    attitude: ALONE.about(attitude, f"2 * L(i, (x + y) / 2, i) {relation} L(i, x, i) + L(i, y, i)", "i", "x y")
    for attitude, relation in (("averse to risk", ">="), ("seeking risk", "<="))
}


def _verdicts(sceptic: Sceptic, wanted: list[str], known: Mapping[str, Result] | None = None) -> dict[str, Verdict]:
    """Quick verdicts: unknown where it is too hard, and not applicable where the assumptions cannot hold."""
    found = dict.fromkeys(wanted, Verdict.UNKNOWN)
    try:
        with contextlib.suppress(TooHard):
            for name, result in verdicts(sceptic, wanted, shrunk=False, known=known):
                found[name] = result.verdict
    except InputError:
        return dict.fromkeys(wanted, Verdict.NOT_APPLICABLE)
    return found


def proved_in(prover: Prover, results: Mapping[str, Result]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each refuted or inapplicable property, with the narrower environments in which it has been proved so far."""
    rule = prover.subject.rule
    failed = [name for name, result in results.items() if result.verdict in (Verdict.REFUTED, Verdict.NOT_APPLICABLE)]
    found: dict[str, tuple[str, ...]] = dict.fromkeys(failed, ())
    # Validity is about every payoff in the range, so its proof covers the payoffs of any narrower environment.
    known = {"valid": results["valid"]} if results["valid"].verdict == Verdict.PROVED else {}
    if not failed or rule.model.environments != GENERAL:
        return
    for environments in (BINARY.name, SURE.name):
        sceptic = Sceptic(Subject((narrowed(rule, environments=environments),)), PATIENCE, SETBACKS, NARROWER_WORK)
        sceptic.only_proofs_matter = True
        if prover.setting:  # it may have been hard to find
            sceptic.sampler.admit(prover.setting)
        for name, verdict in _verdicts(sceptic, failed, known).items():
            if name in failed and verdict == Verdict.PROVED:
                found[name] += (environments,)
                yield name, found[name]


def bias(prover: Prover) -> Bias:
    """Why a rule is biased, once this prover has shown that it is: it is curved in the payoff, or it drifts."""
    hasty = Sceptic(prover.subject, PATIENCE, SETBACKS)
    hasty.settled = dict(prover.settled)

    def fails(obligation: Obligation) -> bool:
        with contextlib.suppress(TooHard):
            return hasty.settle(obligation).probe is not None
        return False

    def is_proved(obligation: Obligation) -> bool:
        with contextlib.suppress(TooHard):
            return hasty.prove(obligation) is not None
        return False

    curved = not prover.subject.environments.fixed_by_means and fails(own_draw.AFFINE.obligation)
    drifts = fails(own_draw.NO_DRIFT.obligation)
    hasty.allow(ATTITUDE_WORK)
    attitudes = [name for name, obligation in ATTITUDES.items() if curved and is_proved(obligation)]
    return Bias(curved, attitudes[0] if len(attitudes) == 1 else "", drifts)


def repair(rule: Rule, refuted: Result) -> tuple[str, ...]:
    """Assumptions under which the rule is proved valid, or nothing."""
    work = REPAIRS
    for assumptions in _repairs(rule, refuted):
        sceptic = Sceptic(Subject((narrowed(rule, assume=assumptions),)), PATIENCE, SETBACKS)
        verdict = _verdicts(sceptic, ["valid"])["valid"]
        if verdict == Verdict.PROVED:
            return assumptions
        if verdict == Verdict.UNKNOWN:
            work -= OPEN_REPAIR
        else:
            work -= 1 + rule.labels.largest // LABELS_PER_REPAIR
        if work <= 0:
            break
    return ()


def _repairs(rule: Rule, refuted: Result) -> Iterator[tuple[str, ...]]:
    """Sets of assumptions that may make the rule valid, the most informative first."""
    in_range = set().union(*map(rule.reads, rule.payoffs))
    free = [name for name in rule.parameters if name not in rule.values and name not in in_range]
    if len(free) == 1 and not rule.parameters[free[0]]:
        yield from _valid_intervals(rule, free[0])
    if rule.actions is None and refuted.counterexample and refuted.counterexample.actions > 2:
        yield (f"n <= {refuted.counterexample.actions - 1}",)
    names = [*free, *(name for name in rule.state if name != rule.shares)]
    for count in range(1, len(names) + 1):
        bounds = BOUNDS if count < 3 else COMMON_BOUNDS
        for chosen in itertools.combinations(names, count):
            for forms in itertools.product(bounds, repeat=count):
                yield tuple(_bounded(rule, name, form) for name, form in zip(chosen, forms, strict=True))


def _valid_intervals(rule: Rule, parameter: str) -> Iterator[tuple[str]]:
    """The intervals of the parameter on which the rule is found valid, the highest first, and no lone point."""
    found = list(itertools.islice(regions(rule, parameter, "valid", PATIENCE, persist=False), INTERVALS))
    if not found:
        return
    for part in reversed(found[-1].holds_on):
        if not part.is_point:
            yield (as_assumption(parameter, part),)


def _bounded(rule: Rule, name: str, form: str) -> str:
    """The assumption that a variable, or each of its entries, meets a bound."""
    is_vector = {**rule.parameters, **rule.state}[name]
    if not is_vector:
        return form.format(name)
    letter = fresh("km", [*rule.parameters, *rule.state])
    return f"all({form.format(f'{name}[{letter}]')} for {letter} in actions)"
