"""Each verdict as a proposition with its proof or its counterexample."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from symlearn.records.cases import Case
from symlearn.records.results import Result, Verdict
from symlearn.render import wording
from symlearn.render.latex.blocks import Bold, Spans
from symlearn.render.latex.cases import formula, write_case
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.notation import write_notation
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.scopes import scope
from symlearn.render.latex.sheet import Sheet, our, series
from symlearn.render.latex.statements import moral, proved_statement, refuted_statement
from symlearn.render.latex.steps import Steps

_RISK = (
    "A rule is first-order monotone if the actions whose payoffs first-order dominate every action's are never expected"
    " to lose ground, taken together. It is risk averse if that holds for the actions of which every action is a"
    " mean-preserving spread, as it does for a rule that is neutral to risk."
)


def reason(sheet: Sheet, result: Result) -> Spans:
    """The reason for a verdict. That for an unknown one may quote a user's text, so it is not read as mathematics."""
    return (result.reason,) if result.verdict == Verdict.UNKNOWN else prose(sheet, result.reason)


def write_verdicts(sheet: Sheet, results: Mapping[str, Result], unasked: Collection[str] = ()) -> None:
    """Writes a proposition for each claim that is settled. They share the numbers of steps and counterexamples.

    Those on stochastic dominance have a heading of their own. The proof of one that is `unasked` is brief.
    """
    main, risk = wording.apart_from_risk(results)
    steps = Steps(sheet)
    counterexamples: list[Case] = []
    sheet.say("")
    _propositions(sheet, main, unasked, steps, counterexamples)
    if risk:
        sheet.heading(wording.RISK_HEADING)
        sheet.say(_RISK)
        _propositions(sheet, risk, unasked, steps, counterexamples)
    if consolation := wording.consolation(results):
        sheet.say("{}", consolation)


def _propositions(
    sheet: Sheet, results: Mapping[str, Result], unasked: Collection[str], steps: Steps, counterexamples: list[Case]
) -> None:
    write_notation(sheet, [step for result in results.values() for step in result.steps])
    for claim, result in results.items():
        if sheet.is_comparison:
            steps.numbers.clear()  # each direction of a comparison is about another difference
        if result.verdict == Verdict.PROVED:
            with sheet.group("proposition"):
                sheet.say("{}: {}.", proved_statement(claim), reason(sheet, result))
            with sheet.group("proof"):
                steps.write(result.steps, brief=claim in unasked)
            write_advice(sheet, result)
        elif result.verdict == Verdict.REFUTED:
            with sheet.group("proposition"):
                sheet.say("{}.", refuted_statement(sheet, claim))
            with sheet.group("proof"):
                _refutation(sheet, claim, result, counterexamples, brief=claim in unasked)
            write_advice(sheet, result)
        else:
            title = f"{capital(wording.label(claim))}: {wording.label(result.verdict)}."
            sheet.say("{} {}.", Bold(title), capital(result.reason))


def _refutation(sheet: Sheet, claim: str, result: Result, shown: list[Case], brief: bool = False) -> None:
    """Writes the counterexample and adds it to `shown`, or refers to it if it is there already.

    `claim` is empty for a result by itself, whose one counterexample needs no number.
    """
    sheet.go_on("{}.", prose(sheet, capital(result.reason)))
    found = result.evaluation
    if found is None:
        return
    # In a comparison the same case has other figures in the other direction, so it is written again.
    if found.case in shown and not found.rival_gain:
        sheet.go_on(f"Counterexample {shown.index(found.case) + 1} above serves again.")
    else:
        shown.append(found.case)
        sheet.say("{}", Bold(f"Counterexample {len(shown)}." if claim else "Counterexample."))
        write_case(sheet, replace(found, gain=None) if brief else found, arithmetic=not brief)
    if sentence := moral(claim):
        sheet.go_on(sentence)


def write_advice(sheet: Sheet, result: Result, title: str = "Remark.") -> None:
    if result.bias or result.suggestion or result.proved_in:
        sheet.say("{}", Bold(title))
    for sentence, drift in wording.bias_sentences(result.bias):
        sheet.go_on("{}" if drift else "{}.", prose(sheet, capital(sentence)))
        if drift:
            sheet.display([Equation(our("f(i)"), drift)])
    if result.suggestion:
        sheet.go_on("The rule is proved valid if we assume {}.", series(map(formula, result.suggestion)))
    if result.proved_in:
        sheet.go_on("The property holds {}.", narrower(result))


def narrower(result: Result) -> str:
    """Names the narrower environments in which the property is proved."""
    return " and ".join(f"with {kind} payoffs" for kind in result.proved_in)


def write_result(sheet: Sheet, result: Result) -> None:
    """A result by itself does not know its property. If all its steps make one claim, that is the proposition."""
    sheet.say("")
    write_notation(sheet, list(result.steps))
    steps = Steps(sheet)
    claims = {step.claim for step in result.steps}
    stated = len(claims) == 1 and None not in claims
    covered = sheet.spans("Scope: {}.", scope(sheet, result.scope)) if result.scope else ()
    if result.verdict == Verdict.PROVED:
        with sheet.group("proposition"):
            if stated:
                steps.state(result.steps[0])
            else:
                sheet.say("{}.", prose(sheet, capital(result.reason)))
            sheet.go_on("{}", covered)
        with sheet.group("proof"):
            steps.write(result.steps, stated)
        return
    sheet.say("{} {}", Bold(f"{capital(wording.label(result.verdict))}."), covered)
    if stated:
        sheet.go_on("The claim is this.")
        steps.state(result.steps[0])
    if result.verdict == Verdict.REFUTED:
        _refutation(sheet, "", result, [])
    else:
        sheet.go_on("{}.", capital(result.reason))
    write_advice(sheet, result)
