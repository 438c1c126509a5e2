"""A rule's expected motion: in closed form, exactly in one case, and to first order in a small parameter."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import Any, Unpack

from symlearn import input_limits
from symlearn.api import engine
from symlearn.api.arguments import as_list, file_name, only_name, words
from symlearn.api.checking import report_on
from symlearn.api.options import Options, RuleLike, deadline_in, prepared
from symlearn.errors import InputError, TimeLimit
from symlearn.files.reading import json_table, read_text
from symlearn.files.tables import whole_number
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.results import Limit, Report, Result, Verdict
from symlearn.records.steps import Detail
from symlearn.rules.reading import parameter_named
from symlearn.rules.rule import Rule

CaseLike = Case | Mapping[str, Any] | str | PathLike[str]  # a counterexample, its JSON, or a file that holds that


def derive(
    rule: RuleLike,
    *,
    population: Iterable[int | str] | str = (),
    game: bool = False,
    steps: bool = True,
    **options: Unpack[Options],
) -> Derivation:
    """Closed forms. `population` says who plays what in a finite one; `game` adds the motion of two populations.

    Without `steps` it is quicker, and its LaTeX lacks the lines that lead to the forms.
    """
    deadline = deadline_in(options)
    if not isinstance(game, Hashable) or game not in (True, False, None):
        advice = "derive(rule, game=True) gives the motion in every game, and simulate(rule, game) runs a game file"
        raise InputError(f"expected True or False: {advice}", "game")
    listed = words(population) if isinstance(population, str) else as_list(population)
    members = [whole_number(action, "population", 1, input_limits.ACTIONS) for action in listed]
    found = engine.last_answer("derive", deadline, prepared(rule, options), members, game, steps)
    if (members and not found.population) or (game and not found.game_names):
        raise TimeLimit("no answer: it stopped before the forms for the population or the game")
    return found


def evaluate(rule: RuleLike, case: CaseLike, **options: Unpack[Options]) -> Evaluation:
    """f and g, or EIP, exactly, in one case: a counterexample, its JSON, or a file that holds that."""
    deadline = deadline_in(options)
    found = prepared(rule, options)
    try:
        return engine.last_answer("evaluate", deadline, found, _read_case(case))
    except InputError as error:
        raise error.under(file=file_name(case)) from None


def _read_case(case: CaseLike) -> Case:
    if isinstance(case, Case):
        return case
    if isinstance(case, str | PathLike):
        return Case.from_json(json_table(read_text(fspath(case))))
    return Case.from_json(case)


def limit(rule: RuleLike, small: Any, *, detail: Detail = Detail.STEPS, **options: Unpack[Options]) -> Limit:
    """The rule to first order in a small parameter, its mean dynamic, and the properties of that rule."""
    deadline = deadline_in(options)
    found = prepared(rule, options)
    name = parameter_named(found.parameters, only_name(words(small), "small"), "small")
    cut = engine.last_answer("limit", deadline, found, name)
    first_order = replace(cut.rule, file=found.file)  # so that saving it cannot replace the original
    report = report_on(first_order, (), deadline, detail, advice=False, lasting=False, settled=cut.settled)
    validity = report["valid"].verdict
    if validity == Verdict.REFUTED and _is_valid(found, deadline):
        report, validity = _without_blame(report, name), Verdict.PROVED
    motion = None if cut.motion is None else replace(cut.motion, valid=validity)
    return Limit(found, name, first_order, cut.dropped, cut.dropped_exactly, report, motion)


def _is_valid(rule: Rule, deadline: float) -> bool:
    return report_on(rule, "valid", deadline, Detail.STEPS, advice=False)["valid"].verdict == Verdict.PROVED


def _without_blame(report: Report, small: str) -> Report:
    """The report on a truncation that leaves the simplex, where the rule itself never does."""
    why = "the rule itself is proved valid, and only its truncation leaves the simplex"
    no_bound = Result(Verdict.UNKNOWN, f"found no bound on {small} that keeps the truncation valid", report.scope)
    results = dict.fromkeys(report, no_bound) | {"valid": Result(Verdict.NOT_APPLICABLE, why, report.scope)}
    return replace(report, results=results)
