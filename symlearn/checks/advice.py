"""What to tell the author of a refuted rule: the missing assumption, the kind of bias, and where the rule does work."""

import itertools
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

from symlearn.checks import learning
from symlearn.checks.notation import about_learning
from symlearn.checks.properties import verdicts
from symlearn.checks.region import as_assumption, regions
from symlearn.errors import InputError
from symlearn.prover.strategy import Prover
from symlearn.prover.theory import Theory
from symlearn.results import Bias, Result, Verdict
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule

SECONDS = 0.3  # for one attempt: advice is a courtesy, and must not hold up the verdicts
MOST_ACTIONS = 100  # past this, an attempt can spend far longer than that on building formulas
ATTITUDES = {
    attitude: about_learning(attitude, f"2 * L(i, (x + y) / 2, i) {relation} L(i, x, i) + L(i, y, i)", "i", "x y")
    for attitude, relation in (("averse to risk", ">="), ("seeking risk", "<="))
}


def _verdicts(rule: Rule, wanted: list[str]) -> dict[str, Verdict]:
    try:
        return {
            name: result.verdict for name, result in verdicts(Prover(Theory((rule,)), SECONDS), wanted, shrunk=False)
        }
    except InputError:
        return {}


def proved_in(rule: Rule, results: Mapping[str, Result]) -> Iterator[tuple[str, Result]]:
    """Each refuted or inapplicable property, with the narrower environments in which it is proved."""
    failed = {
        name: result for name, result in results.items() if result.verdict in (Verdict.REFUTED, Verdict.NOT_APPLICABLE)
    }
    for environments in ("binary", "sure") if failed and rule.environments == "general" else ():
        for name, verdict in _verdicts(narrowed(rule, environments=environments), list(failed)).items():
            if name in failed and verdict == Verdict.PROVED:
                failed[name] = replace(failed[name], proved_in=(*failed[name].proved_in, environments))
                yield name, failed[name]


def bias(prover: Prover) -> Bias:
    prover.patience = min(prover.patience, SECONDS)
    curved = (
        prover.theory.rule.environments == "general" and prover.settle(learning.AFFINE.obligation).probe is not None
    )
    attitudes = [name for name, obligation in ATTITUDES.items() if curved and prover.prove(obligation) is not None]
    drifts = prover.settle(learning.NO_DRIFT.obligation).probe is not None
    return Bias(curved, attitudes[0] if len(attitudes) == 1 else "", drifts)


def repair(rule: Rule, refuted: Result) -> tuple[str, ...]:
    """Assumptions under which the rule is proved valid, or nothing."""
    deadline = time.monotonic() + 4 * SECONDS
    for assumptions in _repairs(rule, refuted, deadline):
        if time.monotonic() > deadline + 4 * SECONDS:
            break
        if _verdicts(narrowed(rule, assume=assumptions), ["valid"]).get("valid") == Verdict.PROVED:
            return assumptions
    return ()


def _repairs(rule: Rule, refuted: Result, deadline: float) -> Iterator[tuple[str, ...]]:
    ends = set().union(*map(rule.reads, rule.payoffs))
    free = [name for name in rule.parameters if name not in rule.values and name not in ends]

    def bounded(name: str, form: str) -> str:
        each = {**rule.parameters, **rule.state}[name]
        variable = next(letter for letter in ("k", "m", "k1") if letter not in rule.parameters)
        return f"all({form.format(f'{name}[{variable}]')} for {variable} in actions)" if each else form.format(name)

    if len(free) == 1 and not rule.parameters[free[0]]:
        found = None
        for found in regions(rule, free[0], "valid", SECONDS):  # noqa: B007
            if time.monotonic() > deadline:
                break
        for part in reversed(() if found is None else found.holds_on):
            if part.low is None or part.low != part.high:
                yield (as_assumption(free[0], part.low, part.high, part.low_closed, part.high_closed),)
    if rule.actions is None and refuted.counterexample and refuted.counterexample.actions > 2:
        yield (f"n <= {refuted.counterexample.actions - 1}",)
    names = [*free, *(name for name in rule.state if name != "sigma")]
    for count in range(1, len(names) + 1):
        for chosen in itertools.combinations(names, count):
            for forms in itertools.product(
                ("{} >= 0", "{} > 0", "0 <= {} <= 1", "{} >= 1")[:: 1 if count < 3 else 2], repeat=count
            ):
                yield tuple(map(bounded, chosen, forms))
