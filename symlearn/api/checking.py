"""Verdicts: on a rule's properties, on which of two rules gains more, and on the values of a parameter."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Unpack

from symlearn.api import engine
from symlearn.api.arguments import names, only_name, words
from symlearn.api.options import Options, RuleLike, deadline_in, prepared
from symlearn.errors import TimeLimit
from symlearn.files.tables import one_of
from symlearn.records.regions import Interval, Region
from symlearn.records.results import Comparison, Report, Result
from symlearn.records.scopes import comparison_scope_text, scope_text
from symlearn.records.steps import Detail
from symlearn.rules import pairs
from symlearn.rules.reading import parameter_named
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
) -> Report:
    """Checks a prepared rule. Each result passes through `improved` as it arrives.

    Unless properties are named, `lasting` adds whether a step keeps the assumptions on the state.
    """
    named = frozenset(_property_named(rule, name) for name in names(properties))
    # `valid` is always wanted, since every other property presupposes it.
    wanted = [name for name in rule.every_property if name in {"valid", *(named or rule.properties)}]
    if lasting and rule.state and rule.state_assumptions and not named:
        wanted.append("assumptions_last")
    results: dict[str, Result] = {}

    def unanswered() -> list[str]:
        return [name for name in wanted if name not in results]

    while unanswered():
        try:
            for name, result in engine.answers("check", deadline, rule, wanted, dict(results), detail, advice):
                results[name] = improved(result)
        except pool.Stopped as stopped:
            # If memory ran out, only the property in hand is lost, and a new worker goes on with the next.
            lost = unanswered() if stopped.timed_out else unanswered()[:1]
            results |= dict.fromkeys(lost, engine.unknown(rule, stopped))
    ordered = {name: results[name] for name in rule.every_property if name in results}
    return Report(ordered, rule, scope_text(rule), results.get("assumptions_last"), named=named)


def _property_named(rule: Rule, name: str) -> str:
    return one_of(name.strip().replace("-", "_").replace(" ", "_"), "property", rule.every_property)


def compare(
    first: RuleLike, second: RuleLike, *, detail: Detail = Detail.STEPS, **options: Unpack[Options]
) -> Comparison:
    """Whether each of two rules never gains less than the other, in g or EIP."""
    deadline = deadline_in(options)
    # The options may name a parameter of either rule, so they are written in once the two share their parameters.
    one, other = pairs.on_common_ground(prepared(first, {}), prepared(second, {}))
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


def region(rule: RuleLike, parameter: Any, property: str, **options: Unpack[Options]) -> Region:
    """The values of a parameter at which the rule is valid and has a property."""
    deadline = deadline_in(options)
    found = prepared(rule, options)
    varied = only_name(words(parameter), "parameter", ": a region is of one parameter, for all values of those not set")
    name = parameter_named(found.parameters, varied, "parameter")
    claim = _property_named(found, only_name(names(property), "property"))
    try:
        answer = engine.last_answer("region", deadline, found, name, claim)
    except TimeLimit:
        answer = None
    if answer is None:
        every_value = Interval(None, None)
        return Region(found, name, claim, scope_text(found), (), unknown_on=(every_value,))
    return answer
