"""The values of a parameter at which a rule has a property."""

from collections.abc import Sequence

from symlearn.language.syntax import FALSE, TRUE, Node, name, number
from symlearn.records.cases import Case
from symlearn.records.regions import Best, Interval, JointRegion, Region, Stretch
from symlearn.records.results import Report, Result, Verdict
from symlearn.render import wording
from symlearn.render.latex.blocks import Italic, Math
from symlearn.render.latex.cases import formula
from symlearn.render.latex.rules import equal, variable
from symlearn.render.latex.sheet import Insert, Sheet, series
from symlearn.render.latex.step_formulas import on_the_page, with_ends
from symlearn.render.latex.steps import Proof
from symlearn.render.latex.verdicts import write_proof, write_refutation


def write_region(sheet: Sheet, region: Region | JointRegion) -> None:
    rule, varied = region.rule, series(map(name, region.parameters))
    values = f"values of {{}} that the assumptions allow and that make the rule {wording.region_claim(region)}"
    if isinstance(region, Region):
        holds = ("in {}", _union(sheet, region.holds_on)) if region.holds_on else None
        unknown = ("on {}", _union(sheet, region.unknown_on)) if region.unknown_on else None
    else:
        holds, unknown = _where("with", region.holds_if), _where("where", region.unknown_if)
    if holds is None:
        sheet.say(f"No {values} {'were found' if unknown else 'exist'}.", varied)
    elif isinstance(region, JointRegion) and region.holds_if == TRUE:
        sheet.say(f"The rule is {wording.region_claim(region)} for all values of {{}}.", varied)
    else:
        sheet.say(f"The {values} {'include' if unknown else 'are just'} those {holds[0]}.", varied, holds[1])
    if region.others:
        others = series(variable(word, rule.parameters[word]) for word in region.others)
        sentence = "A value counts only if this holds for all values of the other parameters ({})"
        sheet.go_on(sentence + " that the assumptions then allow.", others)
    if unknown:
        sheet.go_on(f"The answer is unknown {unknown[0]}.", unknown[1])
    elif holds and region.best:
        _write_best(sheet, region.best)


def _where(word: str, condition: Node) -> tuple[str, list[Insert]] | None:
    """A phrase with one gap, and what fills it. None, for a condition that never holds."""
    if condition == FALSE:
        return None
    return ("{}", ["everywhere"]) if condition == TRUE else (word + " {}", [condition])


def _write_best(sheet: Sheet, best: Best) -> None:
    unknown = _where("where", best.unknown_if)
    if best.holds_if == FALSE:
        sheet.go_on(f"None of these {'was found to dominate' if unknown else 'dominates'} all the others.")
    elif best.holds_if == TRUE:
        sheet.go_on("Each of these dominates all the others.")
    else:
        verb = "include" if unknown else "are just"
        sheet.go_on(f"Those that dominate all the others {verb} the ones with {{}}.", best.holds_if)
    if unknown:
        sheet.go_on(f"Whether they do is unknown {unknown[0]}.", unknown[1])


def write_sufficiency(sheet: Sheet, region: JointRegion, report: Report) -> None:
    """Proves the property under the region's condition, and says what the rest of the proposition rests on."""
    if region.holds_if != TRUE:
        sheet.say("{}", Italic(sheet.spans("Let {}.", region.holds_if)))
    write_proof(sheet, dict(report))
    if region.holds_if != TRUE and region.unknown_if == FALSE:
        sheet.say("That every other value has a counterexample was decided by a solver.")


def write_note_on_best(sheet: Sheet, region: Region | JointRegion) -> None:
    if region.best is not None and region.is_settled:
        sheet.say("The claim on dominance was decided by a solver.")


def write_evidence(sheet: Sheet, region: Region, evidence: Sequence[Stretch]) -> None:
    """Proves the property on each interval of the region, and refutes it in each gap."""
    parameter, counterexamples = name(region.parameter), list[Case]()
    for stretch in evidence:
        interval, results = stretch.interval, dict(stretch.report)
        if interval.low and interval.is_point:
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
            write_refutation(sheet, {refuted[0]: results[refuted[0]]}, counterexamples)
            if not interval.is_point:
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
    if interval.is_point:
        return Math(rf"\{{{low}\}}")
    opening, closing = interval.brackets
    return Math(f"{opening}{low}, {high}{closing}")
