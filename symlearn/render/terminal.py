"""Results as text for a terminal."""

import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symlearn.language.syntax import FALSE, TRUE, Node, free_names, index, name
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.equilibria import Equilibria
from symlearn.records.lean import LeanFile
from symlearn.records.regions import Best, JointRegion, Region, condition_text, union_text
from symlearn.records.results import Comparison, Limit, Report, Result, Verdict, Verification
from symlearn.records.scopes import scope_text
from symlearn.records.steps import Step
from symlearn.render import wording
from symlearn.render.equilibria import equilibria_lines
from symlearn.render.fitting import fitted
from symlearn.render.glossary import IN_A_COMPARISON, glosses
from symlearn.render.plain import plain, safe
from symlearn.render.table import HeadedTable, table
from symlearn.render.terminal_cases import evaluation_lines
from symlearn.render.terminal_forms import derivation_lines, form_lines
from symlearn.render.wording import label
from symlearn.rules.files import dumps
from symlearn.rules.rule import Rule

COLOURS = {Verdict.PROVED: "32", Verdict.REFUTED: "31", Verdict.UNKNOWN: "33", Verdict.NOT_APPLICABLE: "2"}
INDENT = " " * 6
_VERDICT_COLUMN = 25
_VERDICT_WIDTH = 16
_LONGEST_DRIFT = 120  # characters
_LONGEST_SENTENCE = 102
_TO_SETTLE_MORE = "try --actions N, --set or a longer --timeout"
_TOO_LONG_A_CLAIM = 200


class _VerdictLine(NamedTuple):
    """The one kind of line that has colour."""

    claim: str
    verdict: str
    reason: str
    colour: str = ""  # the terminal's code for that of the verdict


class _Paragraph(NamedTuple):
    """Prose that is long enough to be wrapped even where no width is known."""

    words: str


_Line = str | _VerdictLine | _Paragraph | HeadedTable


def text(result: object, colour: bool = False, steps: bool = False, width: int | None = None) -> str:
    """`width` is that of the terminal, if the text is for one."""
    lines = (line for part in _lines(result, steps) for line in _laid_out(part, width))
    return fitted("\n".join(_printed(line, colour) for line in lines).strip("\n"), width)


def _laid_out(part: _Line, width: int | None) -> Sequence[str | _VerdictLine]:
    if isinstance(part, HeadedTable):
        return part.lines(width)
    if isinstance(part, _Paragraph):
        longest = min(_LONGEST_SENTENCE, width or _LONGEST_SENTENCE)
        return textwrap.wrap(part.words, longest, initial_indent="  ", subsequent_indent="  ")
    return [part]


def _printed(line: str | _VerdictLine, colour: bool) -> str:
    """Every line passes through `safe` before colour is added, so a user's text stays text."""
    if isinstance(line, str):
        return safe(line).rstrip()
    claim = safe(f"  {label(line.claim)} ").ljust(_VERDICT_COLUMN)
    verdict = f"\x1b[{line.colour}m{line.verdict}\x1b[0m" if colour and line.colour else line.verdict
    gap = " " * (_VERDICT_WIDTH - len(line.verdict))
    return f"{claim}{verdict}{gap}{safe(line.reason)}".rstrip()


def _lines(result: object, steps: bool) -> Iterable[_Line]:
    match result:
        case Rule():
            return dumps(result).split("\n")
        case Verification():  # before Report, of which it is one
            return _verification(result, steps)
        case Report():
            return [*_heading(result.rule, result.scope), *_report(result, steps)]
        case Comparison():
            heading = f"first: {result.first.name} · second: {result.second.name} · {result.scope}"
            legend = _legend(result.values(), steps, IN_A_COMPARISON)
            return [heading, "", *_verdicts(result, steps, set()), *legend, *_counterexamples(result)]
        case Result():
            return _result(result)
        case Case():
            return evaluation_lines(Evaluation(result))
        case Evaluation():
            return evaluation_lines(result)
        case Derivation():
            return [*_heading(result.rule, scope_text(result.rule)), *derivation_lines(result)]
        case Region() | JointRegion():
            return _region(result)
        case Equilibria():
            return equilibria_lines(result)
        case Limit():
            return _limit(result, steps)
        case LeanFile():
            return _lean_file(result)
    return [repr(result)]


def _heading(rule: Rule, scope: str) -> list[str]:
    return [f"{rule.name} · {rule.model.holds.noun} · {scope}", ""]


# Verdicts


def _report(report: Report, steps: bool, can_name: bool = True) -> Iterator[_Line]:
    """Lists the verdicts, with those on stochastic dominance apart, and then each different counterexample.

    `can_name` says whether the command takes --property.
    """
    main, risk = wording.apart_from_risk(report.claims)
    unasked = () if steps else report.unasked
    shown: set[Step] = set()
    yield from _verdicts(main, steps, shown)
    if risk:
        yield from ("", f"  {wording.RISK_HEADING}:")
        yield from _verdicts(risk, steps, shown)
    if unshown := wording.left_unshown(report.claims, unasked):
        options = " ".join(f"--property {claim}" for claim in unshown) if can_name else "--steps"
        yield f"{INDENT}↳ {options} shows {'the counterexamples' if len(unshown) > 1 else 'the counterexample'}"
    yield _Paragraph(wording.consolation(report))
    yield from _legend(report.claims.values(), steps)
    yield from _counterexamples(report.claims, unasked)


def _verdicts(results: Mapping[str, Result], steps: bool, shown: set[Step]) -> Iterator[_Line]:
    for claim, result in results.items():
        yield _VerdictLine(claim, label(result.verdict), result.reason, COLOURS[result.verdict])
        yield from _details(result, steps, shown)


def _counterexamples(results: Mapping[str, Result], unasked: Collection[str] = ()) -> Iterator[_Line]:
    for claims, evaluation in wording.claims_by_counterexample(results, unasked):
        yield ""
        yield f"  Counterexample to {claims}:"
        yield from _counterexample(evaluation)


def _lean_file(file: LeanFile) -> Iterator[_Line]:
    yield from _heading(file.rule, scope_text(file.rule))
    yield from (_VerdictLine(claim, "exported", f"theorem {name}") for claim, name in file.theorems.items())
    yield from (_VerdictLine(claim, "not exported", why) for claim, why in file.not_exported.items())


def _verification(verification: Verification, steps: bool) -> Iterator[_Line]:
    yield from _heading(verification.rule, verification.scope)
    shown: set[Step] = set()
    for claim, result in verification.claims.items():
        yield _VerdictLine(claim, "verified", wording.CHECKED[result.checked])
        yield from _details(result, steps, shown)
    yield from _legend(verification.claims.values(), steps)
    if verification.options:
        yield ""
        yield f"  {wording.narrowing(verification.options)}"
    if others := [label(name) for name in verification.rule.properties if name not in verification]:
        yield ""
        yield f"  The certificate says nothing of: {', '.join(others)}."


def _result(result: Result) -> Iterator[_Line]:
    yield f"{label(result.verdict)}: {result.reason}"
    stated = [step for step in result.steps if step.by_user]
    if stated:  # no heading has said what the verdict covers
        yield f"{INDENT}scope: {result.scope}"
    if stated and result.verdict != Verdict.PROVED:  # the step's title would say that the claim holds
        yield f"{INDENT}claim: {_claim(stated[0])}"
    else:
        yield from _details(result, steps=True, shown=set())
    yield from _legend([result], steps=True)
    if result.evaluation:
        yield from _counterexample(result.evaluation)


def _details(result: Result, steps: bool, shown: set[Step]) -> Iterator[str]:
    """The advice on a result and, with `steps`, those of its steps that are not yet in `shown`, which they join."""
    for sentence, drift in wording.bias_sentences(result.bias):
        if drift is None:
            yield f"{INDENT}↳ {sentence}"
        elif steps or len(plain(drift)) <= _LONGEST_DRIFT:
            yield f"{INDENT}↳ {sentence} f(i) = {plain(drift)}"
        else:
            yield f"{INDENT}↳ {sentence} --steps shows its long formula"
    for sentence in wording.advice_sentences(result):
        yield f"{INDENT}↳ {sentence}"
    if steps:
        for step in result.steps:
            if step not in shown:
                shown.add(step)
                yield from _step(step)


def _step(step: Step) -> Iterator[str]:
    notes = [str(note) for note in (step.sizes, step.method) if note]
    if step.count > 1:
        notes.append(f"{step.count} branches")
    if step.checked:
        notes.append(f"checked: {step.checked}")
    if step.theorem:
        notes.append(f"theorem {step.theorem}")
    yield f"{INDENT}· {step.title}  [{', '.join(notes)}]" if notes else f"{INDENT}· {step.title}"
    if _shows_claim(step):
        yield f"{INDENT}    {_claim(step)}"


def _shows_claim(step: Step) -> bool:
    return step.claim is not None and len(str(step.claim)) < _TOO_LONG_A_CLAIM


def _claim(step: Step) -> str:
    assert step.claim is not None
    return f"{plain(step.claim)}   where {plain(step.given)}" if step.given else plain(step.claim)


def _legend(results: Iterable[Result], steps: bool, *remarks: str) -> Iterator[str]:
    """With `steps`, explains the names in their claims that the papers do not have."""
    sentences: dict[str, None] = {}  # a set that keeps its order
    for step in filter(_shows_claim, (step for result in results for step in result.steps if steps)):
        met = set().union(*(free_names(formula) for formula in (step.claim, step.given) if formula))
        for sentence, formulas in glosses(step, met):
            sentences[sentence.format(*map(plain, formulas))] = None
    if sentences:
        yield from ("", "  Notation:")
        yield from (INDENT + sentence for sentence in (*sentences, *remarks))


def _counterexample(evaluation: Evaluation) -> Iterator[_Line]:
    yield ""
    for line in evaluation_lines(evaluation):
        yield line._replace(indent=INDENT) if isinstance(line, HeadedTable) else INDENT + line


# Regions and limits


def _region(region: Region | JointRegion) -> Iterator[str]:
    yield from _heading(region.rule, region.scope)
    claim, varied = wording.region_claim(region), ", ".join(region.parameters)
    if isinstance(region, Region):
        holds = f"for {varied} in {union_text(region.holds_on)}" if region.holds_on else ""
        unknown = f"on {union_text(region.unknown_on)}" if region.unknown_on else ""
    else:
        holds, unknown = _where(region.holds_if, varied), _where(region.unknown_if, varied)
    if holds:
        yield f"  {claim} {'at least ' if unknown else ''}{holds}"
    else:
        yield f"  {claim} for no {varied}{' that could be settled' if unknown else ''}"
    if region.others:
        others = f"for all values of the other parameters ({', '.join(region.others)}) that the assumptions then allow"
        yield f"  a value of {varied} counts only if this holds {others}"
    if unknown:
        yield f"  unknown {unknown}; {_TO_SETTLE_MORE}"
    if region.best and unknown:
        yield "  the best members are unknown until the region is settled"
    elif region.best and holds:
        yield from _best(region.best, varied)


def _best(best: Best, varied: str) -> Iterator[str]:
    holds, unknown = _where(best.holds_if, varied), _where(best.unknown_if, varied)
    if holds:
        yield f"  dominates every member of the region {'at least ' if unknown else ''}{holds}"
    else:
        yield f"  no member {'that could be settled ' if unknown else ''}dominates all the others"
    if unknown:
        yield f"  whether it dominates them is unknown {unknown}; {_TO_SETTLE_MORE}"


def _where(condition: Node, varied: str) -> str:
    """Nothing, for a condition that never holds. Any other is as it would be typed, so that `--assume` can take it."""
    if condition == FALSE:
        return ""
    return f"for all {varied}" if condition == TRUE else f"if {condition_text(condition)}"


def _stays(word: str, update: Node) -> bool:
    return update in (name(word), index(word, name("i")))


def _limit(limit: Limit, steps: bool) -> Iterator[_Line]:
    moving = {word: formula for word, formula in limit.rule.updates.items() if not _stays(word, formula)}
    formulas = {**limit.rule.model.response.formulas_by_key, **{f"new {word}": moving[word] for word in moving}}
    keys = {formula: [key for key in formulas if formulas[key] == formula] for formula in formulas.values()}
    yield from _heading(limit.report.rule, limit.report.scope)
    if limit.motion is not None:
        yield from ("  The mean dynamic:", *filter(None, form_lines(limit.motion)), "", "  The first-order rule:")
    yield from table([[", ".join(keys[formula]), f"= {plain(formula)}"] for formula in keys], "  ")
    if "description" in limit.rule.table:
        yield f"  {limit.rule.table['description']}"
    yield f"  {wording.dropped(limit).format(f'{limit.small}^{limit.dropped}')}"
    yield ""
    yield from _report(limit.report, steps, can_name=False)
