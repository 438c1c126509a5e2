"""Results as text for a terminal."""

from __future__ import annotations

import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import singledispatch
from typing import Any

from symlearn.language.syntax import Node
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation, Form
from symlearn.records.results import Comparison, Limit, Region, Report, Result, Step, Verdict, Verification, scope_text
from symlearn.render import wording
from symlearn.render.plain import plain, safe
from symlearn.render.wording import label, short
from symlearn.rules.files import dumps
from symlearn.rules.rule import Rule

COLOURS = {Verdict.PROVED: "32", Verdict.REFUTED: "31", Verdict.UNKNOWN: "33", Verdict.NOT_APPLICABLE: "2"}
INDENT = " " * 6


def text(result: Any, colour: bool = False, steps: bool = False) -> str:
    """Every line passes through `safe` before colour is added, so a user's text stays text."""
    lines = [safe(line).rstrip() for line in _lines(result, steps)]
    return "\n".join(map(_coloured, lines) if colour else lines).strip("\n")


def _coloured(line: str) -> str:
    for verdict, code in COLOURS.items():
        if line[:3].strip() and line[25:].startswith(word := label(verdict)):
            return f"{line[:25]}\x1b[{code}m{word}\x1b[0m{line[25 + len(word) :]}"
    return line


def _width(cell: str) -> int:
    return sum(not unicodedata.combining(c) for c in cell)


def table(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield indent + "   ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))


def _heading(rule: Rule, scope: str) -> list[str]:
    return [f"{rule.name} · {rule.kind} rule · {scope}", ""]


@singledispatch
def _lines(result: Any, steps: bool) -> Iterable[str]:
    return [repr(result)]


@_lines.register
def _(rule: Rule, steps: bool) -> Iterable[str]:
    return dumps(rule).split("\n")


@_lines.register
def _(report: Report, steps: bool) -> Iterable[str]:
    return [*_heading(report.rule, report.scope), *_verdicts(report.claims, steps)]


@_lines.register
def _(verification: Verification, steps: bool) -> Iterable[str]:
    yield from _heading(verification.rule, verification.scope)
    shown: set[Step] = set()
    for claim, result in verification.claims.items():
        yield f"  {label(claim):23}{'verified':16}{wording.CHECKED[result.checked]}"
        yield from _details(result, steps, shown)
    if verification.options:
        yield from ("", f"  {wording.narrowing(verification.options)}")
    if others := [label(name) for name in verification.rule.properties if name not in verification]:
        yield from ("", f"  The certificate says nothing of: {', '.join(others)}.")


@_lines.register
def _(result: Result, steps: bool) -> Iterable[str]:
    return [f"{label(result.verdict)}: {result.reason}", *_details(result, True, set()), *_counterexample(result)]


@_lines.register
def _(comparison: Comparison, steps: bool) -> Iterable[str]:
    heading = [f"first: {comparison.first.name} · second: {comparison.second.name} · {comparison.scope}", ""]
    return [*heading, *_verdicts(comparison, steps)]


def _verdicts(results: Mapping[str, Result], steps: bool) -> Iterator[str]:
    """All the verdicts first, then each counterexample once."""
    shown: set[Step] = set()
    for claim, result in results.items():
        yield f"  {label(claim):23}{label(result.verdict):16}{result.reason}"
        yield from _details(result, steps, shown)
    refuted = [(claim, result) for claim, result in results.items() if result.evaluation]
    for case in {repr(result.counterexample): result.counterexample for _, result in refuted}.values():
        same = [(claim, result) for claim, result in refuted if result.counterexample == case]
        yield from ("", f"  Counterexample to {', '.join(label(claim) for claim, _ in same)}:")
        yield from _counterexample(same[0][1])


def _details(result: Result, steps: bool, shown: set[Step]) -> Iterator[str]:
    sentences = [*(wording.bias_sentences(result.bias) if result.bias else ()), *wording.advice_sentences(result)]
    for sentence in sentences:
        if sentence.endswith(":") and result.bias and result.bias.drift:
            drift = plain(result.bias.drift)
            sentence += f" f(i) = {drift}" if len(drift) <= 120 or steps else " --steps shows its long formula"
        yield f"{INDENT}↳ {sentence}"
    for step in result.steps if steps else ():
        if step not in shown:
            shown.add(step)
            yield from _step(step)


def _step(step: Step) -> Iterator[str]:
    notes = [note for note in (step.sizes, step.method) if note]
    if step.count > 1:
        notes.append(f"{step.count} branches")
    if step.checked:
        notes.append(f"checked: {step.checked}")
    if step.theorem:
        notes.append(f"theorem {step.theorem}")
    yield f"{INDENT}· {step.title}  [{', '.join(notes)}]" if notes else f"{INDENT}· {step.title}"
    if step.claim and len(str(step.claim)) < 200:
        yield f"{INDENT}    {plain(step.claim)}" + (f"   where {plain(step.given)}" if step.given else "")


def _counterexample(result: Result) -> Iterable[str]:
    return ["", *(INDENT + line for line in _lines(result.evaluation, False))] if result.evaluation else []


@_lines.register
def _(case: Case, steps: bool) -> Iterable[str]:
    return _lines(Evaluation(case), steps)


@_lines.register
def _(found: Evaluation, steps: bool) -> Iterable[str]:
    case, given = found.case, {**found.case.parameters, **found.case.state}
    facts = [f"{word} = {value}" for word, value in given.items() if isinstance(value, str)]
    facts += [f"population ({', '.join(map(str, case.population))})"] * bool(case.population)
    yield from [", ".join(facts)] * bool(facts)
    if case.observation:
        (action, payoff), *samples = case.observation
        seen = " and ".join(f"action {other} paying {y}" for other, y in samples)
        yield f"plays action {action} and gets {payoff}" + f"; sees {seen}" * bool(samples)
    columns: dict[str, Sequence[str]] = {word: value for word, value in given.items() if not isinstance(value, str)}
    columns |= {"sigma": list(map(short, found.shares))} if found.shares and found.holds.mixes else {}
    columns |= {"pays": list(map(_arm, case.bandit))} if case.bandit else {}
    updated = {f"new {word}": values for word, values in found.next_state.items() if len(values) > 1}
    for heading, figures in {"mean": found.means, "f": found.f, **updated, "tomorrow": found.response}.items():
        columns |= {heading: list(map(short, figures))} if figures else {}
    yield from table([["action", *columns], *_rows(list(zip(*columns.values(), strict=True)))]) if columns else ()
    yield from (f"new {word} = {short(values[0])}" for word, values in found.next_state.items() if len(values) == 1)
    if found.gain:
        rival = f", and the other rule's is {short(found.rival_gain, 60)}" if found.rival_gain else ""
        yield f"{found.gain_name} = {short(found.gain, 60)}{rival}".replace("= ≈", "≈")
    yield from [found.fault] * bool(found.fault)


def _rows(cells: list[tuple[str, ...]]) -> Iterator[list[str]]:
    """A long run of actions that are alike takes one row."""
    for row, run in itertools.groupby(enumerate(cells, 1), lambda pair: pair[1]):
        actions = [action for action, _ in run]
        yield from [[f"{actions[0]}–{actions[-1]}", *row]] if len(actions) > 3 else ([str(k), *row] for k in actions)


def _arm(arm: Mapping[str, str]) -> str:
    if len(arm) == 1:
        return f"{next(iter(arm))} for sure"
    if len({*arm.values()}) == 1:
        return f"{' or '.join(arm)}, equally likely"
    return ", ".join(f"{payoff} with chance {chance}" for payoff, chance in arm.items())


@_lines.register
def _(derivation: Derivation, steps: bool) -> Iterable[str]:
    rows: list[list[str]] = []
    averages: dict[Node | None, None] = {}

    def add(title: str, form: Form) -> None:
        if isinstance(form, Node):
            formula, average = wording.with_average(form)
            averages[average] = None
            rows.append([title, f"= {plain(formula)}"])
        elif isinstance(form[0], Node):
            for action, part in enumerate(form, 1):
                add(title.replace("(i)", f"({action})"), part)
        else:
            lines = table([[plain(entry) for entry in row] for row in form])  # type: ignore[arg-type,union-attr]
            rows.extend(
                [title * (not place), f"{'= ' if not place else '  '}{line}"] for place, line in enumerate(lines)
            )

    for key, title in wording.FORMS.items():
        if key in derivation.forms:
            add(title, derivation.forms[key])
    for place, form in enumerate(derivation.forms.get("game", ()), 1):  # type: ignore[arg-type]
        add(f"f(i) in population {place}", form)
    yield from (*_heading(derivation.rule, scope_text(derivation.rule)), *table(rows, "  "), "")
    yield from [f"  π̄ = {plain(average)}" for average in averages if average][:1]
    if derivation.game_names:
        shares, *payoffs = derivation.game_names
        yield f"  In the game, {shares} are population 2's shares; {', '.join(payoffs)} take (own action, other's)."
    for word, second in derivation.game_state.items():
        yield f"  {second} is population 2's {word}."
    if derivation.dynamic:
        yield f"  This is {wording.DYNAMICS[derivation.dynamic]}."
    if warning := wording.validity_warning(derivation):
        yield f"  {warning} See `symlearn check`."


@_lines.register
def _(region: Region, steps: bool) -> Iterable[str]:
    yield from _heading(region.rule, region.scope)
    claim = "valid" if region.property == "valid" else f"valid and {label(region.property)}"
    if region.holds_on:
        spans = " ∪ ".join(map(str, region.holds_on))
        yield f"  {claim} {'at least ' if region.unknown_on else ''}for {region.parameter} in {spans}"
    else:
        yield f"  {claim} for no {region.parameter}{' that could be settled' if region.unknown_on else ''}"
    if region.others:
        others = f"for all values of the other parameters ({', '.join(region.others)}) that the assumptions then allow"
        yield f"  a value of {region.parameter} counts only if this holds {others}"
    if region.unknown_on:
        yield f"  unknown on {' ∪ '.join(map(str, region.unknown_on))}; try --actions N, --set or a longer --timeout"


@_lines.register
def _(limit: Limit, steps: bool) -> Iterable[str]:
    updates = {f"new {word}": formula for word, formula in limit.rule.updates.items()}
    formulas = limit.rule.model.response.formulas_by_key | updates
    heading, blank, *verdicts = _lines(limit.report, steps)
    yield from (heading, blank, *table([[key, f"= {plain(formula)}"] for key, formula in formulas.items()], "  "))
    yield from [f"  {limit.rule.table['description']}"] if "description" in limit.rule.table else []
    yield from (f"  {wording.dropped(limit)}", blank, *verdicts)
