"""The values of a parameter at which a rule has a property."""

from collections.abc import Sequence

from symlearn.language.syntax import name, number
from symlearn.records.cases import Case
from symlearn.records.regions import Interval, Region, Stretch
from symlearn.records.results import Result, Verdict
from symlearn.render import wording
from symlearn.render.latex.blocks import Italic, Math
from symlearn.render.latex.cases import formula
from symlearn.render.latex.rules import equal, variable
from symlearn.render.latex.sheet import Insert, Sheet, series
from symlearn.render.latex.step_formulas import on_the_page, with_ends
from symlearn.render.latex.steps import Proof
from symlearn.render.latex.verdicts import write_proof, write_refutation


def write_region(sheet: Sheet, region: Region) -> None:
    rule, parameter = region.rule, name(region.parameter)
    claim = wording.region_claim(region)
    values = f"values of {{}} that the assumptions allow and that make the rule {claim}"
    if region.holds_on:
        verb = "include" if region.unknown_on else "are just"
        sheet.say(f"The {values} {verb} those in {{}}.", parameter, _union(sheet, region.holds_on))
    else:
        sheet.say(f"No {values} {'were found' if region.unknown_on else 'exist'}.", parameter)
    if region.others:
        others = series(variable(word, rule.parameters[word]) for word in region.others)
        sentence = "A value counts only if this holds for all values of the other parameters ({})"
        sheet.go_on(sentence + " that the assumptions then allow.", others)
    if region.unknown_on:
        sheet.go_on("The answer is unknown on {}.", _union(sheet, region.unknown_on))


def write_evidence(sheet: Sheet, region: Region, evidence: Sequence[Stretch]) -> None:
    """Proves the property on each interval of the region, and refutes it in each gap."""
    parameter, counterexamples = name(region.parameter), list[Case]()
    for stretch in evidence:
        interval, results = stretch.interval, dict(stretch.report)
        is_point = interval.low is not None and interval.low == interval.high
        if interval.low and is_point:
            sheet.say("{}", Italic(sheet.spans("Let {}.", equal(parameter, interval.low))))
        else:
            sheet.say("{}", Italic(sheet.spans("Let {} lie in {}.", parameter, _interval(sheet, interval))))
        refuted = [claim for claim, result in results.items() if result.verdict == Verdict.REFUTED]
        if interval in region.holds_on and all(result.verdict == Verdict.PROVED for result in results.values()):
            write_proof(sheet, results)
        elif interval in region.holds_on or not refuted:
            sheet.go_on("This case was decided by a solver.")
        elif stretch.throughout is not None:
            _refuted_throughout(sheet, region, stretch, stretch.throughout)
        else:
            write_refutation(sheet, {refuted[0]: results[refuted[0]]}, counterexamples, brief=not is_point)
            if not is_point:
                sheet.go_on("That every other value in this interval has a counterexample too was decided by a solver.")


def _refuted_throughout(sheet: Sheet, region: Region, stretch: Stretch, proved: Result) -> None:
    case = next(result.counterexample for result in stretch.report.values() if result.counterexample)
    step = next(step for step in proved.steps if step.claim)
    others = {word: entry for word, entry in case.parameters.items() if isinstance(entry, str)}
    setting = [equal(name("n"), number(case.actions))]
    setting += [equal(name(word), formula(entry)) for word, entry in others.items() if word in region.others]
    premises = [] if step.given is None else step.given.args if step.given.op == "and" else [step.given]
    sheet.go_on("Take {}.", series([*setting, *(with_ends(sheet.rules, on_the_page(step, each)) for each in premises)]))
    if stretch.fails != "valid":
        sheet.go_on("Let $f(1)$ be the expected change in the probability or share of action 1, which is the better.")
    Proof(sheet).conclude(step)
    sheet.go_on(f"So the rule is not {wording.adjective(stretch.fails)}.")


def _union(sheet: Sheet, intervals: Sequence[Interval]) -> list[Insert]:
    return series((_interval(sheet, interval) for interval in intervals), " or ")


def _interval(sheet: Sheet, interval: Interval) -> Math:
    low = sheet.math(interval.low).tex if interval.low else r"-\infty"
    high = sheet.math(interval.high).tex if interval.high else r"\infty"
    if interval.low and interval.low == interval.high:
        return Math(rf"\{{{low}\}}")
    opening, closing = interval.brackets
    return Math(f"{opening}{low}, {high}{closing}")
