"""Says what the symbols in the steps of a proof stand for. Only those that occur are explained."""

from collections.abc import Iterable

from symlearn.language.syntax import Node, number
from symlearn.records.steps import Mention, Paper, Step
from symlearn.render.latex.rules import equal
from symlearn.render.latex.samples import source_of_response, with_fewer_samples
from symlearn.render.latex.sheet import Sheet, our, series
from symlearn.rules.model import Source

DRAWS = "In $E(h(x), x=i)$ the payoff $x$ is drawn from action $i$; draws are independent."
_PAPERS = {
    Paper.BMS: "BMS is Börgers, Morales and Sarin (2001), Expedient and Monotone Learning Rules.",
    Paper.SCHLAG: "We cite Schlag (1996), Which one should I imitate?",
}


def claims_of(steps: Iterable[Step]) -> list[Node]:
    """Every node in what the steps claim, are given and define."""
    nodes: list[Node] = []
    for step in steps:
        for formula in (step.claim, step.given, *(body for _, body in step.notation)):
            if formula:
                nodes += formula.walk()
    return nodes


def write_notation(sheet: Sheet, steps: list[Step]) -> None:
    nodes = claims_of(steps)
    mentioned = {step.mentions for step in steps}
    cited = {step.citation.paper for step in steps if step.citation}
    used = {node.value for node in nodes if node.op in ("name", "index", "call")}
    sheet.say("")
    _response(sheet, nodes)
    if used & {"lo", "hi"} or Mention.FLOWS in mentioned:
        _payoff_range(sheet)
    if "labels" in used:
        _labels(sheet)
    if "u" in used and Mention.DEVIATIONS in mentioned:  # in a user's claim, u may be anything
        sheet.go_on("The numbers $u[k]$ are any that sum to 0.")
    if Mention.FLOWS in mentioned and "W" not in used:  # a claim that uses W defines it itself
        sheet.go_on("The flow from $j$ to $i$ is $W(j, i) == sigma[j] * (L(j, lo, i) - L(j, hi, i)) / (hi - lo)$.")
    if any(node.op == "mean" for node in nodes):
        sheet.explain(DRAWS)
    for paper in Paper:
        if paper in cited:
            sheet.go_on(f"{_PAPERS[paper]} Numbered equations are those of that paper.")


def _payoff_range(sheet: Sheet) -> None:
    ends = [our("lo"), our("hi")]
    if sheet.rules:
        ends = [equal(end, value) for end, value in zip(ends, sheet.rules[0].payoffs, strict=True)]
    sheet.go_on("The payoff range has the ends {} and {}.", *ends)


def _labels(sheet: Sheet) -> None:
    last = our("labels")
    if sheet.rules:
        last = equal(last, number(max(rule.labels.largest for rule in sheet.rules)))
    sheet.go_on("The labelled actions are those up to {}, which the rule names.", last)


def _response(sheet: Sheet, nodes: list[Node]) -> None:
    """Explains L or F, unless the statement of the rule has done so."""
    calls = [node for node in nodes if node.op == "call"]
    calls_learner = any(call.value == "L" and len(call.args) == 3 for call in calls)
    sources = (source_of_response(len(call.args)) for call in calls if call.value == "F")
    if sheet.is_comparison and calls:
        _difference(sheet)
    elif calls_learner and not sheet.rules:
        sheet.go_on("Write $L(j, x, i)$ for the probability of action $i$ after action $j$ has paid $x$.")
    elif source := next(filter(None, sources), None):
        _response_to_samples(sheet, source)


def _response_to_samples(sheet: Sheet, source: Source) -> None:
    _, *peers = source.draws
    seen = series(sheet.spans(f"${action}$ earn ${payoff}$") for action, payoff in peers)
    sentence = "Write {} for the probability that one who played $i$ for $x$, and saw {}, plays $r$."
    sheet.go_on(sentence, _call_of_response(source), seen)


def _call_of_response(source: Source) -> Node:
    return our(f"F({', '.join(source.letters)}, r)")


def _difference(sheet: Sheet) -> None:
    """Explains the response in a comparison, where it belongs to neither rule."""
    sheet.go_on("A proof that one rule dominates is about the step that moves by its expected step less the other's.")
    smaller, larger = sorted((rule.model.observes for rule in sheet.rules), key=lambda source: source.size)
    if larger.peers:
        sentence = "So {} is its probability of playing $r$ next, less the other rule's, plus 1 if $r == i$."
        sheet.go_on(sentence, _call_of_response(larger))
        if smaller != larger:
            sheet.go_on(with_fewer_samples(smaller.peers, larger.peers))
    else:
        sheet.go_on("So $L(j, x, i)$ is its response, less the change that the other rule makes in $sigma[i]$.")
        sheet.go_on("Likewise $g$ is the difference of their gains.")
        if any(rule.model.holds.chosen for rule in sheet.rules):
            sheet.go_on("The change is weighted by the other rule's probability of $j$ over this rule's.")
