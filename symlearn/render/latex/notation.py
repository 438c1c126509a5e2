"""Says what the symbols in the steps of a proof stand for. Only those that occur are explained, and each just once."""

from collections.abc import Iterable
from dataclasses import replace

from symlearn.language.parser import parse
from symlearn.language.syntax import Node, number
from symlearn.records.steps import Mention, Step
from symlearn.render.glossary import IN_A_COMPARISON, OF_THE_PAPERS, earning, glosses, response_call
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.rules import RATE, equal
from symlearn.render.latex.sheet import Sheet, our
from symlearn.render.latex.step_formulas import on_the_page, with_ends, words_shown
from symlearn.render.wording import in_words
from symlearn.rules.model import Source
from symlearn.rules.responses import call

DRAWS = "In $E(h(x), x=i)$ the payoff $x$ is drawn from action $i$; draws are independent."
_MOTION = {
    "f": "$f(i)$ is the expected change in the probability or share of action $i$.",
    "g": "$g$ is the expected change in payoff.",
    "EIP": "$EIP$ is the expected change in the population's average payoff.",
}


def claims_of(steps: Iterable[Step]) -> list[Node]:
    """Every node in what the steps claim, are given and define."""
    nodes: list[Node] = []
    for step in steps:
        for formula in (step.claim, step.given, *(body for _, body in step.notation)):
            if formula:
                nodes += formula.walk()
    return nodes


def explain_means(sheet: Sheet, nodes: Iterable[Node]) -> None:
    """Explains each kind of expectation that is among the nodes."""
    operations = {node.op for node in nodes}
    if "mean" in operations:
        sheet.explain(DRAWS)
    if "worlds" in operations:
        sentence = "In {} the mean is over the vector $u$ of all actions' payoffs, which may be correlated."
        sheet.explain(sentence, Node("worlds", (our("h(u)"),)))


def write_notation(sheet: Sheet, steps: list[Step]) -> None:
    """Adds to the paragraph that is open."""
    nodes = claims_of(steps)
    mentioned = {step.mentions for step in steps}
    used = {node.value for node in nodes if node.op in ("name", "index", "call")}
    _response(sheet, steps)
    for step in steps:
        _glossary(sheet, step)
    if sheet.is_comparison and any(step.observes not in OF_THE_PAPERS and step.words & {"C", "G"} for step in steps):
        sheet.explain(IN_A_COMPARISON)
    if not sheet.rules and (used & {"lo", "hi"} or Mention.FLOWS in mentioned):
        sheet.explain("The payoff range has the ends $lo$ and $hi$.")
    if "labels" in used:
        _labels(sheet)
    if "v" in used and Mention.DEVIATIONS in mentioned:  # in a user's claim, v may be anything
        sheet.explain("The numbers $v[k]$ are any that sum to 0.")
    if Mention.FLOWS in mentioned and "W" not in used:  # a claim that uses W defines it itself
        _flows(sheet, max((step.observes for step in steps), key=lambda source: source.size))
    explain_means(sheet, nodes)


def _flows(sheet: Sheet, source: Source) -> None:
    """Any peers' draws are held fixed. Flows that are read off M are defined in the steps that use them."""
    low, high = (call("L", [("j", end), *source.draws[1:]], "i") for end in ("lo", "hi"))
    flow = our(f"W(j, i) == sigma[j] * ({low} - {high}) / (hi - lo)")
    sheet.explain("The flow from $j$ to $i$ is {}.", with_ends(sheet.rules, flow))


def _labels(sheet: Sheet) -> None:
    last = our("labels")
    if sheet.rules:
        last = equal(last, number(max(rule.labels.largest for rule in sheet.rules)))
    sheet.explain("The labelled actions are those up to {}, which the rule names.", last)


def _undefined_words(step: Step) -> set[str]:
    """Those of our words that the page shows for the step, and that need a sentence."""
    if step.explanation is None:
        return {*step.words, *(head.value for head, _ in step.notation)}
    shown = words_shown(step, step.explanation)
    # An explanation speaks of the updates and the assumptions themselves. M's formula alone does not say what it is.
    return (shown & (step.words | {"M"})) - {"updates_defined", "keeps_assumptions"}


def _glossary(sheet: Sheet, step: Step) -> None:
    """Explains the step's words, but for a response that the statement of a rule, or of a comparison, has explained."""
    words = _undefined_words(step)
    if sheet.is_comparison:
        words -= {"F"}
    if sheet.rules:
        words -= {"L", "rate"} & step.words
        words -= _write_pieces(sheet, step, words)
    for sentence, formulas in glosses(step, words):
        sheet.explain(sentence, *(on_the_page(replace(step, by_user=False), formula) for formula in formulas))
    for word, sentence in _MOTION.items():
        if word in step.words:
            sheet.explain(sentence)


def _write_pieces(sheet: Sheet, step: Step, words: set[str]) -> set[str]:
    """Sets out the terms of a protocol's rate, the first time that a step has one. Returns the words for them."""
    parts = sheet.rules[0].model.response.parts
    pieces = {word: part.formula for word, part in parts.items() if part.is_piece and part.formula}
    if sheet.is_comparison or words.isdisjoint(pieces):
        return set()
    if sheet.explain("The rate is the sum of these terms:"):
        of_ours = replace(step, words=frozenset(pieces), by_user=False)
        heads = (on_the_page(of_ours, parse(f"{word}(i, j)")) for word in pieces)
        sheet.display(list(map(Equation, heads, pieces.values())), repeats=False)
    return set(pieces)


def _response(sheet: Sheet, steps: list[Step]) -> None:
    """Explains the papers' L or F, unless the statement of the rule has done so."""
    if sheet.is_comparison:
        if any(node.op == "call" for node in claims_of(steps)):
            _difference(sheet)
        return
    for step in steps:
        if step.observes not in OF_THE_PAPERS:
            continue
        if "L" in step.words and not sheet.rules:
            sheet.explain("Write $L(j, x, i)$ for the probability of action $i$ after action $j$ has paid $x$.")
        if "F" in _undefined_words(step):
            response, seen = response_call("F", step.observes), earning(step.observes.draws[1:])
            sheet.explain(
                f"Write ${response}$ for the probability that one who played $i$ for $x$, and saw {seen}, plays $r$."
            )


def _difference(sheet: Sheet) -> None:
    """Explains the response in a comparison, where it belongs to neither rule."""
    sheet.go_on("A proof that one rule dominates is about the step that moves by its expected step less the other's.")
    smaller, larger = sorted((rule.model.observes for rule in sheet.rules), key=lambda source: source.size)
    holds = sheet.rules[0].model.holds
    response = response_call(holds.response, larger)
    if larger.means:
        sheet.go_on("So {} is its rate less the other rule's, and $g$ is the difference of their gains.", RATE)
    elif holds.shares in larger.variables:  # her own action is drawn from the same shares as her peers'
        sheet.go_on(
            f"So ${response}$ is its probability of playing $r$ next, less the other rule's, plus 1 if $r == i$."
        )
    else:
        sheet.go_on(f"So ${response}$ is its response, less the change that the other rule makes in $sigma[i]$.")
        sheet.go_on("Likewise $g$ is the difference of their gains.")
        if any(rule.model.holds.chosen for rule in sheet.rules):
            sheet.go_on("The change is weighted by the other rule's probability of $j$ over this rule's.")
    if smaller != larger:
        sheet.go_on(_with_fewer_samples(smaller, larger))


def _with_fewer_samples(smaller: Source, larger: Source) -> str:
    fewer, more = in_words(smaller.peers), in_words(larger.peers)
    return (
        f"The rule that takes {fewer} sample{'s' if smaller.peers > 1 else ''} follows {fewer} of the {more} at random."
    )
