"""The functions that Python users call. The command line is a thin layer over them."""

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack

from symlearn import input_limits
from symlearn.certificates.document import Certificate, content_of
from symlearn.errors import InputError, InternalError, InvalidCertificate, TimeLimit
from symlearn.files.reading import json_table, read_text
from symlearn.files.tables import formula_text, one_of, whole_number
from symlearn.language.spellings import spelt
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.results import (
    Comparison,
    Detail,
    Interval,
    Limit,
    Region,
    Report,
    Result,
    Step,
    Verdict,
    Verification,
    comparison_scope_text,
    scope_text,
)
from symlearn.rules import pairs
from symlearn.rules.files import load
from symlearn.rules.reading import narrowed, parameter_named, read_rule
from symlearn.rules.rule import Rule
from symlearn.rules.schema import IDLE_LEARNER
from symlearn.run import pool

RuleLike = Rule | str | PathLike[str]  # a rule, a rule file, or the name of a catalogue rule


class Options(TypedDict, total=False):
    """What every function takes. Values and assumptions may be text, numbers or SymPy expressions."""

    actions: int | None
    set: Mapping[Any, Any] | None
    assume: Any
    environments: str | None
    timeout: float


def _is_sympy(value: Any) -> bool:
    """By its ancestors, since an undefined function's class belongs to no module."""
    return any(str(kind.__module__).partition(".")[0] == "sympy" for kind in type(value).__mro__)


def _text(value: Any) -> Any:
    """Text for a SymPy expression, without loading SymPy for anything else."""
    if _is_sympy(value):
        return import_module("symlearn.sympy_bridge").to_text(value)
    return value


def _many(values: Any) -> list[Any]:
    """A list, from any collection or from one value. Text is one value, and so is SymPy's `IndexedBase`."""
    if values is None:
        return []
    if isinstance(values, str) or not isinstance(values, Iterable) or getattr(values, "is_Atom", False):
        return [values]
    return sorted(values, key=str) if isinstance(values, set | frozenset) else list(values)


def names(given: Any, separators: str = ",") -> list[str]:
    """Names from a list, from one name or symbol, or from text that lists them. Brackets keep `B(j, i)` whole."""
    if isinstance(given, str):
        parts = re.split(rf"[{separators}](?![^()\[\]]*[)\]])(?!\s*[(\[])", given)
        return [part.strip() for part in parts if part.strip()]
    return [str(_text(entry)) for entry in _many(given)]


def _words(given: Any) -> list[str]:
    return names(given, r",\s")


def _only(found: list[str], key: str, advice: str = "") -> str:
    if len(found) != 1:
        raise InputError(f"expected one name, not {len(found)}{advice}", key)
    return found[0]


def _table(given: Any, key: str, example: str) -> Mapping[Any, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError(f"expected a mapping, such as {example}", key)
    return given or {}


def prepared(rule: RuleLike, options: Options) -> Rule:
    """The rule, loaded if need be, with the options written into it."""
    for key in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected argument {key!r}; the options are {', '.join(Options.__annotations__)}")
    if not isinstance(rule, Rule | str | PathLike):
        raise TypeError(f"expected a rule, a rule file or a catalogue name, not {type(rule).__name__}")
    loaded = rule if isinstance(rule, Rule) else load(Path(rule) if isinstance(rule, PathLike) else rule)
    given = _as_text(options)
    return narrowed(loaded, given["actions"], given["set"], given["assume"], given["environments"])


def _as_text(options: Options) -> dict[str, Any]:
    """Those that narrow a rule, with no SymPy in them."""
    values = _table(options.get("set"), "set", '{"a": 1}')
    return {
        "actions": options.get("actions"),
        "set": {str(name): _text(value) for name, value in values.items()},
        "assume": list(map(_text, _many(options.get("assume")))),
        "environments": options.get("environments"),
    }


def _deadline(options: Options) -> float:
    seconds = options.get("timeout", input_limits.SECONDS)
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise InputError("expected a positive number of seconds", "timeout")
    return time.monotonic() + min(seconds, 10**6)


def _property(rule: Rule, name: str) -> str:
    return one_of(name.strip().replace("-", "_").replace(" ", "_"), "property", rule.properties)


def _unknown(rule: Rule, stopped: pool.Stopped) -> Result:
    advice = "; try a longer --timeout, or --actions N" * stopped.timed_out
    return Result(Verdict.UNKNOWN, f"{stopped}{advice}", scope_text(rule))


def _answers(job: str, deadline: float, *arguments: Any) -> Iterator[Any]:
    try:
        yield from pool.run(job, deadline, *arguments)
    except pool.Crashed as crash:
        raise InternalError(str(crash)) from None


def _last(job: str, deadline: float, *arguments: Any) -> Any:
    """The last answer that a job gave in time."""
    answers = []
    try:
        for answer in _answers(job, deadline, *arguments):
            answers.append(answer)
    except pool.Stopped as stopped:
        if not answers:
            raise TimeLimit(f"no answer: {stopped}") from None
    return answers[-1] if answers else None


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
    deadline = _deadline(options)
    return _check(prepared(rule, options), properties, deadline, detail, advice)


def _check(
    rule: Rule,
    properties: Iterable[str] | str,
    deadline: float,
    detail: Detail,
    advice: bool,
    improved: Callable[[Result], Result] = lambda result: result,
) -> Report:
    named = {_property(rule, name) for name in names(properties)}
    wanted = [name for name in rule.properties if not named or name in {"valid", *named}]
    if rule.state and rule.state_assumptions and not named:
        wanted.append("assumptions_last")
    results: dict[str, Result] = {}
    while left := [name for name in wanted if name not in results]:
        try:
            for name, result in _answers("check", deadline, rule, wanted, dict(results), detail, advice):
                results[name] = improved(result)
        except pool.Stopped as stopped:  # if memory ran out, a new worker goes on with the next property
            left = [name for name in wanted if name not in results]
            results |= dict.fromkeys(left if stopped.timed_out else left[:1], _unknown(rule, stopped))
    ordered = {name: results[name] for name in rule.properties if name in results}
    return Report(ordered, rule, scope_text(rule), results.get("assumptions_last"))


def certify(
    rule: RuleLike,
    properties: Iterable[str] | str = (),
    *,
    advice: bool = True,
    detail: Detail = Detail.STEPS,
    **options: Unpack[Options],
) -> Certificate:
    """As `check`, but keeps the kernel's proofs, and rids them of the solver as far as it can in the time."""
    deadline, kept = _deadline(options), Detail.KERNEL if detail in (Detail.STEPS, Detail.KERNEL) else Detail.QUERIES
    options["assume"] = _many(options.get("assume"))  # an iterator can be read only once
    report = _check(prepared(rule, options), properties, deadline, kept, advice, partial(_without_solver, deadline, {}))
    given = _as_text(options)
    given["actions"] = given["actions"] and report.rule.actions
    given["set"] = {name: formula_text(value, "set") for name, value in given["set"].items()}
    return Certificate(report, {key: value for key, value in given.items() if value})


def _without_solver(deadline: float, rebuilt: dict[Step, Step], result: Result) -> Result:
    """In a second worker, since the check goes on meanwhile and may use all the time on what is unknown."""
    marked = [step for step in dict.fromkeys(result.steps) if step.checked == "kernel+solver" and step not in rebuilt]
    rebuilt |= {step: step for step in marked}  # a proof that is not reached in time keeps its calls of Z3
    if marked and time.monotonic() < deadline:
        with contextlib.suppress(pool.Stopped):
            for place, step in _answers("without_solver", deadline, marked):
                rebuilt[marked[place]] = step
    return replace(result, steps=tuple(rebuilt.get(step, step) for step in result.steps))


def verify(
    rule: RuleLike,
    certificate: Certificate | Mapping[str, Any] | str | PathLike[str],
    *,
    timeout: float = input_limits.SECONDS,
) -> Verification:
    """Replays a certificate, its JSON or its file in the kernel. Raises `InvalidCertificate` unless all of it holds."""
    deadline, found = _deadline({"timeout": timeout}), prepared(rule, {})
    file = str(certificate) if isinstance(certificate, str | PathLike) else ""
    try:
        (answer,) = pool.run("verify", deadline, found, content_of(certificate))
    except InputError as error:
        raise error.under(file=file) from None
    except pool.Stopped as stopped:
        if stopped.timed_out:
            raise TimeLimit(f"not verified: {stopped}; try a longer --timeout") from None
        answer = InvalidCertificate(f"it could not be replayed: {stopped}")
    if isinstance(answer, InvalidCertificate):
        raise InvalidCertificate(f"{file or 'the certificate'} is not verified: {answer}")
    return answer


def derive(
    rule: RuleLike, *, population: Iterable[int | str] | str = (), game: bool = False, **options: Unpack[Options]
) -> Derivation:
    """Closed forms. `population` says who plays what in a finite one; `game` adds the motion of two populations."""
    deadline = _deadline(options)
    if not isinstance(game, Hashable) or game not in (True, False, None):
        advice = "derive(rule, game=True) gives the motion in every game, and simulate(rule, game) runs a game file"
        raise InputError(f"expected True or False: {advice}", "game")
    listed = _words(population) if isinstance(population, str) else _many(population)
    members = [whole_number(action, "population", 1, input_limits.ACTIONS) for action in listed]
    found = _last("derive", deadline, prepared(rule, options), members, game)
    if (members and not found.population) or (game and not found.game_names):
        raise TimeLimit("no answer: it stopped before the forms for the population or the game")
    return found


def evaluate(
    rule: RuleLike, case: Case | Mapping[str, Any] | str | PathLike[str], **options: Unpack[Options]
) -> Evaluation:
    """f and g, or EIP, exactly, in one case: a counterexample, its JSON, or a file that holds that."""
    deadline, found = _deadline(options), prepared(rule, options)
    file = str(case) if isinstance(case, str | PathLike) else ""
    try:
        case = json_table(read_text(file)) if isinstance(case, str | PathLike) else case
        return _last("evaluate", deadline, found, case if isinstance(case, Case) else Case.from_json(case))
    except InputError as error:
        raise error.under(file=file) from None


def compare(
    first: RuleLike, second: RuleLike, *, detail: Detail = Detail.STEPS, **options: Unpack[Options]
) -> Comparison:
    """Whether each of two rules never gains less than the other, in g or EIP."""
    deadline, results = _deadline(options), {}
    one, other = pairs.on_common_ground(prepared(first, {}), prepared(second, {}))
    one, other = pairs.on_common_ground(prepared(one, options), other)
    pairs.same_payoffs(one, other)
    try:
        for claim, result in _answers("compare", deadline, one, other, detail):
            results[claim] = result
    except pool.Stopped as stopped:
        results = dict.fromkeys(("first_dominates", "second_dominates"), _unknown(one, stopped)) | results
    scope = comparison_scope_text(one, other)  # the checks give each result the scope of one rule alone
    return Comparison({claim: replace(result, scope=scope) for claim, result in results.items()}, one, other, scope)


def region(rule: RuleLike, parameter: Any, property: str, **options: Unpack[Options]) -> Region:
    """The values of a parameter at which the rule is valid and has a property."""
    deadline, found = _deadline(options), prepared(rule, options)
    varied = _only(_words(parameter), "parameter", ": a region is of one parameter, for all values of those not set")
    name = parameter_named(found.parameters, varied, "parameter")
    claim = _property(found, _only(names(property), "property"))
    with contextlib.suppress(TimeLimit):
        if (answer := _last("region", deadline, found, name, claim)) is not None:
            return answer
    return Region(found, name, claim, scope_text(found), (), (Interval(None, None),))


def limit(rule: RuleLike, small: Any, *, detail: Detail = Detail.STEPS, **options: Unpack[Options]) -> Limit:
    """The rule to first order in a small parameter, and the properties of that rule."""
    deadline, found = _deadline(options), prepared(rule, options)
    name = parameter_named(found.parameters, _only(_words(small), "small"), "small")
    first_order, dropped, exactly = _last("limit", deadline, found, name)
    first_order = replace(first_order, file=found.file)  # so that saving it cannot replace the original
    report = _check(first_order, first_order.properties, deadline, detail, advice=False)
    return Limit(found, name, first_order, dropped, exactly, report)


def prove(
    claim: Any,
    rule: RuleLike | None = None,
    *,
    for_actions: Any = (),
    for_payoffs: Any = (),
    given: Any = (),
    parameters: Any = (),
    functions: Any = (),
    define: Mapping[Any, Any] | None = None,
    detail: Detail = Detail.STEPS,
    **options: Unpack[Options],
) -> Result:
    """Proves or refutes a condition for all the actions and payoffs named, all parameters, states and bandits, every n.

    The condition may use sigma, pi, E(…), lo and hi; further `parameters` such as "a" or "c[i]"; unknown `functions`
    such as "B(j, i)"; and a rule's names and its response, L(j, x, i) or F(i, x, j, y[, k, z], r).

    Each part may be text or SymPy. Free symbols become parameters, and their assumptions become the claim's.
    """
    deadline = _deadline(options)
    base = prepared(rule, {}) if rule is not None else None
    table: dict[str, Any] = dict(IDLE_LEARNER if base is None else base.table)
    # An iterator can be read only once, and these are read both for their text and for their symbols.
    parameters, for_actions, for_payoffs = (
        list(each) if isinstance(each, Iterator) else each for each in (parameters, for_actions, for_payoffs)
    )
    given, options["assume"] = _many(given), _many(options.get("assume"))
    table["parameters"] = [*table.get("parameters", []), *_words(parameters)]
    actions, payoffs = _words(for_actions), _words(for_payoffs)
    define = _table(define, "define", '{"twice(u)": "2 * u"}')
    premises = [_condition(premise, "given") for premise in given if premise != ""]
    formulas = [claim, *given, *options["assume"]]
    declared = [*_many(parameters), *_many(for_actions), *_many(for_payoffs)]
    if any(map(_is_sympy, [*formulas, *declared, *define, *define.values()])):
        with_symbols = import_module("symlearn.sympy_bridge.claims").with_symbols
        table, implied = with_symbols(table, [formulas, declared, define], actions, payoffs, _heads(define))
        premises = [*implied, *premises]
    found = prepared(read_rule(table), options)
    if base is not None:
        known = {*base.parameters, *base.state, *base.definitions}
        for word in found.parameters:  # else the rule's formulas, read again, would take the new one for theirs
            if word not in known and (other := spelt(word, known.__contains__)) != word:
                raise InputError(f"the name {word} is already in use, as {other}", "parameters")
    statement = {
        "text": _condition(claim, "claim"),
        "given": premises[0] if len(premises) == 1 else " and ".join(f"({premise})" for premise in premises),
        "actions": " ".join(actions),
        "payoffs": " ".join(payoffs),
        "functions": tuple(_words(functions)),
        "define": {
            head: formula_text(_text(body), "define")
            for head, body in zip(_heads(define), define.values(), strict=True)
        },
    }
    results: list[Result] = []  # each is better than the one before
    try:
        for result in _answers("prove", deadline, found, statement, detail):
            results.append(result)
    except pool.Stopped as stopped:
        if not results:
            return _unknown(found, stopped)
    return results[-1]


def _heads(define: Mapping[Any, Any]) -> list[str]:
    return names(list(define))


def _condition(value: Any, key: str) -> str:
    if isinstance(value, bool):
        raise InputError("Python's == and != give True or False at once: write Eq(a, b) or Ne(a, b), or text", key)
    try:
        text = _text(value)
    except InputError as error:
        raise error.under(key) from None
    if not isinstance(text, str):
        raise InputError(f"expected a condition as text or in SymPy, not {type(value).__name__}", key)
    return text
