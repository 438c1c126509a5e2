"""Each verdict as a proposition with its proof or its counterexample."""

import re
from collections.abc import Mapping

from symlearn.errors import InputError
from symlearn.language.parser import parse
from symlearn.records.cases import Case
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import SEPARATOR
from symlearn.render import wording
from symlearn.render.latex.blocks import Bold, Math, Spans
from symlearn.render.latex.cases import formula, write_case
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.notation import write_notation
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.sheet import Insert, Sheet, our, separated, series
from symlearn.render.latex.steps import Steps

# What is stated if a claim is proved and if it is refuted, where "The rule is …" will not do.
_STATEMENTS = {
    "assumptions_last": ("The assumptions last", "The assumptions on the state need not last"),
    "first_dominates": ("The first rule dominates the second", "The first rule does not dominate the second"),
    "second_dominates": ("The second rule dominates the first", "The second rule does not dominate the first"),
}
# What a counterexample to each property shows.
_SHOWN = {
    "unbiased": "All means are equal, and yet some $f(i)$ is not 0.",
    "own_positive": "One action is best and the others tie, and yet the best does not gain.",
    "cross_negative": "The means are not all equal, and yet the best actions together do not gain.",
    "monotone": "The means are not all equal, and yet the best actions together do not gain.",
    "absolutely_expedient": "The means are not all equal, and yet $g$ is not positive.",
    "imitating": "The response puts weight on an action that was not observed.",
}


def _statement(sheet: Sheet, claim: str, holds: bool) -> Spans:
    """States the claim or its failure.

    A counterexample refutes a claim only at its own parameters, n and state, so the statement says "for some".
    """
    default = f"The rule is {wording.label(claim)}", f"The rule is not {wording.label(claim)}"
    proved, refuted = _STATEMENTS.get(claim, default)
    if holds:
        return (proved,)
    if varying := _varying(sheet):
        return sheet.spans("For {}, {}", series(varying), refuted[0].lower() + refuted[1:])
    return (refuted,)


def _varying(sheet: Sheet) -> list[Spans]:
    """What the scope leaves open."""
    found = []
    if any(rule.parameters.keys() - rule.values.keys() for rule in sheet.rules):
        found.append(sheet.spans("some values of the parameters"))
    if not any(rule.actions for rule in sheet.rules):
        found.append(sheet.spans("some $n$"))
    if any(word not in rule.fixed for rule in sheet.rules for word in rule.state):
        found.append(sheet.spans("some state"))
    return found


def reason(sheet: Sheet, result: Result) -> Spans:
    """The reason for a verdict. That for an unknown one may quote a user's text, so it is not read as mathematics."""
    return (result.reason,) if result.verdict == Verdict.UNKNOWN else prose(sheet, result.reason)


def write_verdicts(sheet: Sheet, results: Mapping[str, Result]) -> None:
    write_notation(sheet, [step for result in results.values() for step in result.steps])
    steps = Steps(sheet)
    counterexamples: list[Case] = []
    for claim, result in results.items():
        if sheet.is_comparison:
            steps.numbers.clear()  # each direction of a comparison is about another difference
        if result.verdict == Verdict.PROVED:
            with sheet.group("proposition"):
                sheet.say("{}: {}.", _statement(sheet, claim, holds=True), reason(sheet, result))
            with sheet.group("proof"):
                steps.write(result.steps)
            write_advice(sheet, result)
        elif result.verdict == Verdict.REFUTED:
            with sheet.group("proposition"):
                sheet.say("{}.", _statement(sheet, claim, holds=False))
            with sheet.group("proof"):
                _refutation(sheet, claim, result, counterexamples)
            write_advice(sheet, result)
        else:
            title = f"{capital(wording.label(claim))}: {wording.label(result.verdict)}."
            sheet.say("{} {}.", Bold(title), capital(result.reason))


def _refutation(sheet: Sheet, claim: str, result: Result, shown: list[Case]) -> None:
    """Writes the counterexample and adds it to `shown`, or refers to it if it is there already."""
    sheet.go_on("{}.", prose(sheet, capital(result.reason)))
    found = result.evaluation
    if found is None:
        return
    if found.case in shown and not found.rival_gain:
        sheet.go_on(f"Counterexample {shown.index(found.case) + 1} above serves again.")
    else:
        shown.append(found.case)
        sheet.say("{}", Bold(f"Counterexample {len(shown)}." if claim else "Counterexample."))
        write_case(sheet, found)
    if claim in _SHOWN:
        sheet.go_on(_SHOWN[claim])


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


def scope(sheet: Sheet, text: str) -> list[Insert]:
    """The line of a verdict's scope, with its formulas as mathematics."""
    return separated((_scope_part(sheet, part) for part in text.split(SEPARATOR)), ", ")


def _scope_part(sheet: Sheet, text: str) -> Insert:
    """Reads back one part that `records.scopes` wrote. Whatever does not parse as a formula is words."""
    try:
        if payoffs := re.fullmatch(r"(.*payoffs in) \[(.*)\]", text):
            ends = (sheet.math(end).tex for end in parse(f"ends({payoffs[2]})").args)
            return f"{payoffs[1]} ", Math(f"[{', '.join(ends)}]")
        if assumption := re.fullmatch(r"(.*)( in the (?:first|second) rule)", text):
            return sheet.spans("{}{}", parse(assumption[1]), assumption[2])
        return parse(text.replace(" = ", " == "))
    except InputError:
        return prose(sheet, text)


def write_result(sheet: Sheet, result: Result) -> None:
    """A result by itself does not know its property. If all its steps make one claim, that is the proposition."""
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
