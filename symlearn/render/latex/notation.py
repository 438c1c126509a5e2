"""Says what the symbols in the steps of a proof stand for. Only those that occur are explained."""

from collections.abc import Iterable

from symlearn.language.syntax import Node, number
from symlearn.records.steps import Step
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Sheet, our

DRAWS = "In $E(h(x), x=i)$ the payoff $x$ is drawn from action $i$; draws are independent."
_PAPERS = {
    ("Proposition", "Definition"): "BMS is Börgers, Morales and Sarin (2001), Expedient and Monotone Learning Rules.",
    ("Theorem",): "We cite Schlag (1996), Which one should I imitate?",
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
    titles = " ".join(step.title for step in steps)
    used = {node.value for node in nodes if node.op in ("name", "index", "call")}
    sheet.say("")
    _response(sheet, nodes)
    if used & {"lo", "hi"} or "W(j, i)" in titles:
        _payoff_range(sheet)
    if "labels" in used:
        _labels(sheet)
    if "u" in used and "deviation" in titles:
        sheet.go_on("The numbers $u[k]$ are any that sum to 0.")
    if "W(j, i)" in titles and "W" not in used:
        sheet.go_on("The flow from $j$ to $i$ is $W(j, i) == sigma[j] * (L(j, lo, i) - L(j, hi, i)) / (hi - lo)$.")
    if any(node.op == "mean" for node in nodes):
        sheet.explain(DRAWS)
    for kinds, sentence in _PAPERS.items():
        if any(step.title.startswith(kinds) for step in steps):
            sheet.go_on(f"{sentence} Numbered equations are those of that paper.")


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
    calls = {(node.value, len(node.args)) for node in nodes if node.op == "call"}
    if sheet.is_comparison and calls:
        _difference(sheet)
    elif ("L", 3) in calls and not sheet.rules:
        sheet.go_on("Write $L(j, x, i)$ for the probability of action $i$ after action $j$ has paid $x$.")
    elif ("F", 5) in calls:
        _response_to_samples(sheet, "i, x, j, y", "$j$ earn $y$")
    elif ("F", 7) in calls:
        _response_to_samples(sheet, "i, x, j, y, k, z", "$j$ earn $y$ and $k$ earn $z$")


def _response_to_samples(sheet: Sheet, seen: str, samples: str) -> None:
    sheet.go_on(
        f"Write $F({seen}, r)$ for the probability that one who played $i$ for $x$, and saw {samples}, plays $r$."
    )


def _difference(sheet: Sheet) -> None:
    sheet.go_on("A proof that one rule dominates is about the step that moves by its expected step less the other's.")
    sources = [rule.model.observes for rule in sheet.rules]
    largest = max(sources, key=lambda source: source.size)
    if largest.peers:
        seen = ", ".join(largest.letters)
        sheet.go_on(
            f"So $F({seen}, r)$ is its probability of playing $r$ next, less the other rule's, plus 1 if $r == i$."
        )
        if any(source != largest for source in sources):
            sheet.go_on("The rule that takes one sample follows one of the two at random.")
    else:
        sheet.go_on("So $L(j, x, i)$ is its response, less the change that the other rule makes in $sigma[i]$.")
        sheet.go_on("Likewise $g$ is the difference of their gains.")
        if any(rule.model.holds.chosen for rule in sheet.rules):
            sheet.go_on("The change is weighted by the other rule's probability of $j$ over this rule's.")
