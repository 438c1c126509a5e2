"""Verdicts: on a rule's properties, on which of two rules gains more, and on the values of its parameters."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from symlearn.api import engine
from symlearn.api.arguments import as_mapping, names, only_name, words
from symlearn.api.options import Options, RuleLike, deadline_in, narrowing_in, prepared
from symlearn.errors import InputError, TimeLimit
from symlearn.files.tables import one_of
from symlearn.language.syntax import FALSE, TRUE
from symlearn.records.regions import Best, Interval, JointRegion, Region
from symlearn.records.results import Comparison, Report, Result, Verdict
from symlearn.records.scopes import comparison_scope_text, scope_text
from symlearn.records.steps import Detail
from symlearn.rules import pairs
from symlearn.rules.reading import by_parameter, parameter_named, read_rule
from symlearn.rules.rule import Rule
from symlearn.run import pool


def check(
    rule: RuleLike,
    properties: Iterable[str] | str = (),
    *,
    advice: bool = True,
    detail: Detail = Detail.STEPS,
    **options: Unpack[Options],
) -> Report:
    """Proves or refutes a rule's properties: all of them, or `valid` and those named.

    With `advice`, a refuted property also says why, what would repair it, and where it holds instead.
    """
    deadline = deadline_in(options)
    return report_on(prepared(rule, options), properties, deadline, detail, advice)


def report_on(
    rule: Rule,
    properties: Iterable[str] | str,
    deadline: float,
    detail: Detail,
    advice: bool,
    improved: Callable[[Result], Result] = lambda result: result,
    lasting: bool = True,
    settled: Mapping[str, Result] | None = None,
) -> Report:
    """Checks a prepared rule. Each result passes through `improved` as it arrives.

    Unless properties are named, `lasting` adds whether a step keeps the assumptions on the state. `settled` has
    results for this very rule, with their steps alone, which need not be found again.
    """
    named = frozenset(_property_named(rule, name) for name in names(properties))
    # `valid` is always wanted, since every other property presupposes it.
    wanted = [name for name in rule.every_property if name in {"valid", *(named or rule.properties)}]
    if lasting and rule.state and rule.state_assumptions and not named:
        wanted.append("assumptions_last")
    at_first = Detail.STEPS if detail == Detail.BRANCHES else detail
    results = dict(settled or {}) if at_first == Detail.STEPS else {}

    def unanswered() -> list[str]:
        return [name for name in wanted if name not in results]

    while unanswered():
        try:
            for name, result in engine.answers("check", deadline, rule, wanted, dict(results), at_first, advice):
                results[name] = improved(result)
        except pool.Stopped as stopped:
            # If memory ran out, only the property in hand is lost, and a new worker goes on with the next.
            lost = unanswered() if stopped.timed_out else unanswered()[:1]
            results |= dict.fromkeys(lost, engine.unknown(rule, stopped))
    if detail == Detail.BRANCHES:
        results |= {name: improved(result) for name, result in _explained(rule, results, deadline).items()}
    ordered = {name: results[name] for name in rule.every_property if name in results}
    return Report(ordered, rule, scope_text(rule), results.get("assumptions_last"), named=named)


def _explained(rule: Rule, results: Mapping[str, Result], deadline: float) -> dict[str, Result]:
    """The proved results again, with explanations. The verdicts are in hand, so a worker that is lost costs none.

    This takes at most half of the time that is left, since an appendix still needs its derivation.
    """
    deadline = (time.monotonic() + deadline) / 2
    waiting = [name for name, result in results.items() if result.verdict == Verdict.PROVED]
    found: dict[str, Result] = {}
    while waiting:
        known = {name: result for name, result in {**results, **found}.items() if name not in waiting}
        try:
            for name, result in pool.run("check", deadline, rule, list(results), known, Detail.BRANCHES, False):
                if name in waiting and result.verdict == Verdict.PROVED:
                    found[name] = result
                    waiting.remove(name)
            break
        except pool.Stopped as stopped:
            waiting = [] if stopped.timed_out else waiting[1:]  # a new worker goes on with the next
    return found


def _property_named(rule: Rule, name: str) -> str:
    return one_of(name.strip().replace("-", "_").replace(" ", "_"), "property", rule.every_property)


def compare(
    first: RuleLike,
    second: RuleLike | None = None,
    *,
    set_first: Mapping[Any, Any] | None = None,
    set_second: Mapping[Any, Any] | None = None,
    detail: Detail = Detail.STEPS,
    **options: Unpack[Options],
) -> Comparison:
    """Whether each of two rules never gains less than the other, in g or EIP.

    `set_first` and `set_second` fix parameters in one rule alone. With no second rule, the first is taken twice.
    """
    deadline = deadline_in(options)
    one, in_first = _member(first, set_first, "set_first")
    other, in_second = _member(first if second is None else second, set_second, "set_second")
    if second is None and not (in_first or in_second):
        raise InputError("give a second rule, or pick two members of this one with --set-first and --set-second")
    renamed: dict[str, str] = {}
    if apart := pairs.in_both(other, one, {*in_first, *in_second}):
        other, renamed = pairs.with_own(other, apart, one)
    # The options may name a parameter of either rule, so they are written in once the two share their parameters.
    one, other = pairs.on_common_ground(one, other)
    for word in by_parameter(one.parameters, narrowing_in(options, one).values):
        if word in (*in_first, *in_second, *renamed.values()):
            raise InputError(f"{word} is fixed in one rule alone, so fix it in the other that way too", "set")
    one, other = pairs.on_common_ground(prepared(one, options), other)
    pairs.same_payoffs(one, other)
    results: dict[str, Result] = {}
    try:
        for claim, result in engine.answers("compare", deadline, one, other, detail):
            results[claim] = result
    except pool.Stopped as stopped:
        results = dict.fromkeys(("first_dominates", "second_dominates"), engine.unknown(one, stopped)) | results
    scope = comparison_scope_text(one, other)  # the checks give each result the scope of one rule alone
    return Comparison({claim: replace(result, scope=scope) for claim, result in results.items()}, one, other, scope)


def _member(given: RuleLike, values: Mapping[Any, Any] | None, key: str) -> tuple[Rule, list[str]]:
    """The rule with these parameters set and its name saying so; and their names, as it declares them."""
    rule = prepared(given, {})
    chosen = [parameter_named(rule.parameters, str(word), key) for word in as_mapping(values, key, '{"a": 1}')]
    if not chosen:
        return rule, []
    rule = prepared(rule, {"set": values})
    shown = ", ".join(f"{word} = {rule.values[word]}" for word in chosen)
    return read_rule({**rule.table, "name": f"{rule.name} ({shown})"}), chosen


def region(
    rule: RuleLike, parameter: Any, property: str, *, best: bool = False, **options: Unpack[Options]
) -> Region | JointRegion:
    """The values of one parameter, or of several together, at which the rule is valid and has a property.

    With `best`, it also finds the members of the region that dominate all its members.
    """
    deadline = deadline_in(options)
    found = prepared(rule, options)
    varied = _varied(found, words(parameter))
    claim = _property_named(found, only_name(names(property), "property"))
    if best:
        _refuse_incomparable(found, varied)
    try:
        answer = engine.last_answer("region", deadline, found, varied, claim, best)
    except TimeLimit:
        answer = None
    if answer is not None:
        return answer
    top = Best(FALSE, unknown_if=TRUE) if best else None
    if len(varied) == 1:
        return Region(found, varied[0], claim, scope_text(found), (), unknown_on=(Interval(None, None),), best=top)
    return JointRegion(found, varied, claim, scope_text(found), FALSE, unknown_if=TRUE, best=top)


def _varied(rule: Rule, given: list[str]) -> tuple[str, ...]:
    """The parameters of a region, as the rule declares them."""
    varied = tuple(parameter_named(rule.parameters, word, "parameter") for word in given)
    if not varied:
        raise InputError("expected the name of at least one parameter", "parameter")
    for word in varied:
        if varied.count(word) > 1:
            raise InputError(f"{word} is given twice", "parameter")
        if rule.parameters[word] or word in rule.values:
            raise InputError(f"{word} must be one free number", "parameter")
    return varied


def _refuse_incomparable(rule: Rule, varied: Sequence[str]) -> None:
    """Members are compared in the same bandit and state, so they must agree on which of those there are."""
    for what, formulas in (("payoff range", rule.payoffs), ("sigma", rule.sigma or ())):
        for word in varied:
            if any(word in rule.reads(formula) for formula in formulas):
                raise InputError(f"the members cannot be compared, since their {what} depends on {word}", "best")
