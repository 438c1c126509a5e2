"""Each verdict as a proposition with its proof or its counterexample."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.records.cases import Case
from symlearn.records.results import NegativeFlow, Result, Verdict
from symlearn.records.steps import Paper
from symlearn.render import wording
from symlearn.render.latex.blocks import Bold, Spans
from symlearn.render.latex.cases import formula, write_case
from symlearn.render.latex.decimals import Decimals, for_a_difference
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.notation import write_notation
from symlearn.render.latex.prose import capital, prose
from symlearn.render.latex.rules import equal
from symlearn.render.latex.scopes import scope
from symlearn.render.latex.sheet import Sheet, our, series
from symlearn.render.latex.statements import (
    PAPERS,
    has_a_moral,
    morals,
    proved_statement,
    refuted_statement,
    stands_apart,
)
from symlearn.render.latex.step_formulas import with_ends
from symlearn.render.latex.steps import Proof
from symlearn.render.latex.symbols import marked
from symlearn.rules.schema import RISK_PROPERTIES

_REMARK = "Remark (proof omitted)."
_LONGEST_DRIFT = 45  # nodes
_PROPORTIONAL = "ours.one_sample"  # the theorem by which net flows go with the gaps between the means
_BY_MEANS = "as such actions have the highest mean."
_RISK = (
    "A rule is first-order monotone if the actions whose payoffs first-order dominate every action's are never expected"
    " to lose ground, taken together. It is risk averse if that holds for the actions of which every action is a"
    " mean-preserving spread, as it does for a rule that is neutral to risk."
)


def reason(sheet: Sheet, result: Result) -> Spans:
    """The reason for a verdict. That for an unknown one may quote a user's text, so it is not read as mathematics."""
    return (result.reason,) if result.verdict == Verdict.UNKNOWN else prose(sheet, result.reason)


def write_verdicts(sheet: Sheet, results: Mapping[str, Result], unasked: Collection[str] = ()) -> None:
    """Writes a proposition for the claims that are proved together, and one for those that a counterexample refutes.

    Those on stochastic dominance have a heading of their own. One that is `unasked` and proved is only remarked on,
    unless the page is full or it is the best that can be said of the rule. Only a full page has the remarks on a bias
    and on narrower environments, which come with no proof.
    """
    main, risk = wording.apart_from_risk(results)
    consolation, counterexamples = wording.consolation(results), list[Case]()
    unasked = () if sheet.full else unasked
    routine = [claim for claim in unasked if results[claim].verdict == Verdict.PROVED and not consolation]
    risk = {claim: result for claim, result in risk.items() if claim not in routine}
    if all(result.verdict == Verdict.NOT_APPLICABLE for result in risk.values()):
        main, risk = main | risk, {}
    sheet.say("")
    _propositions(sheet, main, counterexamples)
    if routine:
        _also(sheet, results, routine)
    if risk:
        sheet.heading(wording.RISK_HEADING)
        sheet.say(_RISK)
        _propositions(sheet, risk, counterexamples)
    if consolation:
        sheet.say("{}", consolation)


def _also(sheet: Sheet, results: Mapping[str, Result], claims: Sequence[str]) -> None:
    """Remarks on the properties of stochastic dominance, and on why they follow, if they do from those proved above."""
    meanings = series(
        sheet.spans("{} ({})", wording.adjective(claim), reason(sheet, results[claim])) for claim in claims
    )
    proved = {claim: result for claim, result in results.items() if result.verdict == Verdict.PROVED}
    is_proportional = "improving" in proved and any(step.theorem == _PROPORTIONAL for step in proved["improving"].steps)
    if is_proportional or {"unbiased", "monotone"} <= proved.keys():
        sheet.say("{} The rule is also {}, {}", Bold("Remark."), meanings, _BY_MEANS)
    else:
        sheet.say("{} The rule is also {}.", Bold(_REMARK), meanings)


def _together(results: Mapping[str, Result]) -> list[dict[str, Result]]:
    """The results in groups that share a proof, a counterexample, or a reason for having neither."""
    groups: dict[object, dict[str, Result]] = {}
    for claim, result in results.items():
        key: object = result.verdict, result.reason
        if stands_apart(claim):
            key = claim
        elif result.verdict in (Verdict.PROVED, Verdict.REFUTED):
            key = result.verdict, repr(result.counterexample)
        groups.setdefault(key, {})[claim] = result
    return list(groups.values())


def _propositions(sheet: Sheet, results: Mapping[str, Result], counterexamples: list[Case]) -> None:
    write_notation(sheet, [step for result in results.values() for step in result.steps])
    for group in _together(results):
        first = next(iter(group.values()))
        if first.verdict == Verdict.PROVED:
            with sheet.group("proposition"):
                alone = (
                    sheet.spans(": {}", reason(sheet, first))
                    if len(group) == 1 and "assumptions_last" not in group
                    else ()
                )
                sheet.say("{}{}.", proved_statement(sheet, list(group)), alone)
            with sheet.group("proof"):
                write_proof(sheet, group)
        elif first.verdict == Verdict.REFUTED:
            with sheet.group("proposition"):
                sheet.say("{}.", refuted_statement(sheet, list(group)))
            with sheet.group("proof"):
                write_refutation(sheet, group, counterexamples)
        else:
            title = f"{capital(wording.in_series(list(map(wording.label, group))))}: {wording.label(first.verdict)}."
            sheet.say("{} {}.", Bold(title), capital(first.reason))
        for result in group.values():
            write_advice(sheet, replace(result, proved_in=(), bias=result.bias if sheet.full else None))
    if sheet.full:
        _in_narrower_environments(sheet, results)


def write_proof(sheet: Sheet, results: Mapping[str, Result]) -> None:
    """One proof of all these properties, which says when each has been reached.

    Own-positivity follows from the others, and is left to the end where its own proof would be by machine.
    """
    proof = Proof(sheet)
    is_by_expediency = "absolutely_expedient" in results and _is_by_machine(results.get("own_positive"))
    for claim, result in results.items():
        if claim != "own_positive" or not is_by_expediency:
            proof.write(result.steps, conclusion=wording.adjective(claim) if len(results) > 1 else "")
    if is_by_expediency:
        sheet.go_on(f"By Proposition 2 of {PAPERS[Paper.BMS]}, an absolutely expedient rule is own-positive.")
        proof.carry_over()


def _is_by_machine(result: Result | None) -> bool:
    return result is not None and any(step.method and not step.explanation for step in result.steps)


def _in_narrower_environments(sheet: Sheet, results: Mapping[str, Result]) -> None:
    """One remark, in which the properties that hold in the same environments share a sentence."""
    by_environments: dict[str, list[str]] = {}
    for claim, result in results.items():
        if result.proved_in:
            by_environments.setdefault(narrower(result), []).append(wording.adjective(claim))
    if by_environments:
        sheet.say("{}", Bold(_REMARK))
    for environments, claims in by_environments.items():
        sheet.go_on("The rule is {} {}.", wording.in_series(claims), environments)


def write_refutation(sheet: Sheet, results: Mapping[str, Result], shown: list[Case]) -> None:
    """Writes the results' one counterexample and adds it to `shown`, or refers to it if it is there already.

    The claim is empty for a result by itself, whose counterexample needs no number.
    """
    evaluations = [result.evaluation for result in results.values() if result.evaluation]
    found = max(evaluations, key=lambda each: each.gain is not None, default=None)
    unspoken = [result for claim, result in results.items() if found is None or not has_a_moral(claim)]
    for each in dict.fromkeys(result.reason for result in unspoken):
        sheet.go_on("{}.", prose(sheet, capital(each)))
    if found is None:
        return
    # In a comparison the same case has other figures in the other direction, so it is written again.
    if found.case in shown and not found.rival_gain:
        sheet.go_on(f"Counterexample {shown.index(found.case) + 1} above serves again.")
    else:
        shown.append(found.case)
        sheet.say("{}", Bold("Counterexample." if "" in results else f"Counterexample {len(shown)}."))
        is_about_the_gain = not all(claim in RISK_PROPERTIES for claim in results)
        write_case(sheet, found if is_about_the_gain else replace(found, gain=None))
    if sentences := morals(results, found.f):
        sheet.go_on(sentences)
    for result in results.values():
        if flow := result.negative_flow:
            _negative_flow(sheet, flow)


def _entry_of_b(row: int, column: int) -> Node:
    """B₁₂, with a comma between the two actions if one has several digits."""
    if max(row, column) < 10:
        return name(marked(f"B_{row}{column}"))
    return Node("index", (number(column),), marked(f"B_{row}"))


def _negative_flow(sheet: Sheet, flow: NegativeFlow) -> None:
    j, i = number(flow.source), number(flow.target)
    entry = Node("call", (j, i), marked("W"))
    sheet.go_on(
        f"In this state a higher payoff for action {flow.source} raises the probability of action {flow.target}:"
    )
    if flow.responses:
        ends = [Node("call", (j, our(end), i), marked("L")) for end in ("lo", "hi")]
        decimals = for_a_difference(*flow.responses)
        values = [
            _with_its_decimal(with_ends(sheet.rules, end), value, decimals)
            for end, value in zip(ends, flow.responses, strict=True)
        ]
        sheet.go_on("{}.", series(values))
        coefficient = equal(_entry_of_b(flow.source, flow.target), formula(flow.coefficient))
        sheet.go_on("So the matrix $B$ of the affine form has the negative entry {}.", coefficient)
    else:
        links = _with_its_decimal(entry, flow.coefficient, for_a_difference(flow.coefficient, "0")).args
        sheet.go_on("the flow between them is {}.", Node("chain", (*links, equal(links[-1].args[1], number(0), "<"))))


def _with_its_decimal(symbol: Node, value: str, decimals: Decimals) -> Node:
    """The chain symbol = value, which goes on to a decimal if the value is irrational."""
    links = [equal(symbol, formula(value))]
    if decimal := decimals[value]:
        links.append(equal(formula(value), decimal, "~"))
    return Node("chain", tuple(links))


def write_advice(sheet: Sheet, result: Result, title: str = _REMARK) -> None:
    if result.bias or result.suggestion or result.proved_in:
        sheet.say("{}", Bold(title))
    for sentence, drift in wording.bias_sentences(result.bias):
        if drift and (sheet.full or build.size(drift) <= _LONGEST_DRIFT):
            sheet.go_on("{}", prose(sheet, capital(sentence)))
            sheet.display([Equation(our("f(i)"), drift)])
        else:
            sheet.go_on("{}.", prose(sheet, capital(sentence.removesuffix(":"))))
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
    steps = Proof(sheet)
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
        write_refutation(sheet, {"": result}, [])
    else:
        sheet.go_on("{}.", capital(result.reason))
    write_advice(sheet, result)
