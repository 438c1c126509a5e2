"""What every renderer says in the same words."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, index, name
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.regions import JointRegion, Region
from symlearn.records.results import Bias, Limit, Result, Verdict
from symlearn.rules.rule import Rule
from symlearn.rules.schema import RISK_PROPERTIES

Cells = TypeVar("Cells")

AVERAGE = name("#average")  # π̄. No rule can have a name with #
INDICATOR = "#indicator"  # the function that is 1 where its argument holds, and otherwise 0
CHECKED = {"kernel": "by the kernel alone", "kernel+solver": "by the kernel, with some arithmetic on Z3's word"}
# The title of each closed form, in the order of showing.
FORMS = {
    "f": "f(i)",
    "g": "g",
    "eip": "EIP",
    "speed": "speed",
    "A": "A(j, i)",
    "B": "B(j, i)",
    "switching": "P(i adopts j)",
    "rate": "rate σ",
    "population_eip": "EIP in the population",
}
DYNAMICS = {
    "replicator": "the replicator dynamic",
    "aggregate monotone": "an aggregate monotone dynamic: the replicator dynamic at a positive speed that varies",
    "rescaled replicator": "the replicator dynamic up to a factor that is the same for every action",
}


LABELS = {
    "own_positive": "own-positive",
    "cross_negative": "cross-negative",
    "first_order_monotone": "first-order monotone",
    "nash_stationary": "Nash stationary",
}
RISK_HEADING = "Stochastic dominance"
NARROW_LABELS = {"first_order_monotone": "1st-order", "risk_averse": "risk"}  # for the head of a column
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
_BY_MEANS = ("monotone", "absolutely_expedient", "improving")  # what the papers ask of a rule


def label(claim: str) -> str:
    """The name of a claim or a verdict, as it is written in a sentence."""
    return LABELS.get(claim, claim.replace("_", " "))


def adjective(claim: str) -> str:
    """What a rule is, if it has the property."""
    return "positively correlated" if claim == "positive_correlation" else label(claim)


def column_heading(claim: str) -> str:
    return NARROW_LABELS.get(claim) or label(claim)


def narrow_labels_explained(claims: Collection[str]) -> str:
    """Says what the narrow headings of these claims stand for. It is empty if there are none."""
    meanings = [f"{short} is {label(claim)}" for claim, short in NARROW_LABELS.items() if claim in claims]
    return ", and ".join(meanings)


def in_words(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def in_series(words: Sequence[str]) -> str:
    """Lists the words as a sentence does: a, b and c."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def apart_from_risk(results: Mapping[str, Result]) -> tuple[dict[str, Result], dict[str, Result]]:
    """The results that are not about stochastic dominance, and those that are."""
    risk = {claim: result for claim, result in results.items() if claim in RISK_PROPERTIES}
    return {claim: result for claim, result in results.items() if claim not in risk}, risk


def consolation(results: Mapping[str, Result]) -> str:
    """Says what a rule that fails the papers' tests still does. It is empty unless it is first-order monotone."""
    verdicts = {claim: result.verdict for claim, result in results.items()}
    failed = [label(claim) for claim in _BY_MEANS if verdicts.get(claim) == Verdict.REFUTED]
    if not failed or verdicts.get("first_order_monotone") != Verdict.PROVED:
        return ""
    return (
        f"The rule is not always {failed[0]}, yet on average it never moves away from an action whose payoffs"
        " first-order dominate all the others'."
    )


def region_claim(region: Region | JointRegion) -> str:
    """What holds in a region. Every property presupposes validity."""
    return "valid" if region.property == "valid" else f"valid and {adjective(region.property)}"


def with_average(formula: Node, rule: Rule) -> tuple[Node, Node | None]:
    """The formula with `AVERAGE` for the average payoff, and the sum that it stands for, if it occurs."""
    averages = [node for node in formula.walk() if _is_average_payoff(node, rule)]
    weights = {_weights_of(average) for average in averages}
    if len(weights) != 1:  # one symbol cannot stand for the averages by both sigma and p
        return formula, None
    return build.substitute(formula, dict.fromkeys(averages, AVERAGE)), averages[0]


def _weights_of(average: Node) -> str:
    """The name sigma in Σₖ sigma[k] pi[k]."""
    term, _ = average.args
    share, _ = term.args
    return share.value


def _is_average_payoff(node: Node, rule: Rule) -> bool:
    """Whether the node is Σₖ sigma[k] pi[k] or Σₖ p[k] pi[k], with no filter. A mere parameter p is no share."""
    if node.op != "sum" or node.args[1] != TRUE:
        return False
    k = name(node.value)
    return any(node.args[0] == build.mul(index(shares, k), index("pi", k)) for shares in rule.distributions)


def rows_by_action(rows: Iterable[Cells]) -> Iterator[tuple[str, Cells]]:
    """Labels each action's row with its number. More than three alike in a run share a row, such as 2–9."""
    for cells, run in itertools.groupby(enumerate(rows, 1), lambda numbered: numbered[1]):
        actions = [action for action, _ in run]
        if len(actions) > 3:
            yield f"{actions[0]}–{actions[-1]}", cells
        else:
            yield from ((str(action), cells) for action in actions)


def payoffs_by_world(case: Case) -> Iterator[tuple[str, tuple[str, ...]]]:
    """For each action, or run of actions that are alike, its label and what it pays in each world."""
    return rows_by_action(zip(*(world.payoffs for world in case.worlds), strict=True))


def left_unshown(results: Mapping[str, Result], unasked: Collection[str]) -> list[str]:
    """The claims that nobody asked about, and whose counterexample is not that of some other claim."""
    shown = [result.counterexample for claim, result in results.items() if claim not in unasked]
    refuted = {claim: result for claim, result in results.items() if claim in unasked and result.evaluation}
    return [claim for claim, result in refuted.items() if result.counterexample not in shown]


def claims_by_counterexample(
    results: Mapping[str, Result], unasked: Collection[str] = ()
) -> list[tuple[str, Evaluation]]:
    """Each different counterexample, after the labels of all the claims that it refutes.

    One that refutes only claims that are `unasked` is left out.
    """
    evaluations: list[Evaluation] = []
    for result in (result for claim, result in results.items() if claim not in unasked):
        if result.evaluation and all(result.counterexample != earlier.case for earlier in evaluations):
            evaluations.append(result.evaluation)
    found = []
    for evaluation in evaluations:
        claims = [label(claim) for claim, result in results.items() if result.counterexample == evaluation.case]
        found.append((", ".join(claims), evaluation))
    return found


class BiasSentence(NamedTuple):
    words: str
    drift: Node | None = None  # the formula for f(i) that follows the words


def bias_sentences(bias: Bias | None) -> Iterator[BiasSentence]:
    """Says in which ways a rule is biased."""
    if bias is None:
        return
    if bias.attitude:
        shape = "concave" if bias.attitude == "averse to risk" else "convex"
        yield BiasSentence(f"the response to an action's own payoff is {shape}, so the rule is {bias.attitude}")
    elif bias.curvature:
        yield BiasSentence("in some cases the response is curved in the payoff")
    if bias.drifts:
        colon = ":" if bias.drift else ""
        yield BiasSentence(f"in some cases probabilities drift when every action pays x for sure{colon}", bias.drift)


def advice_sentences(result: Result) -> Iterator[str]:
    if result.suggestion == ("n <= 2",):
        yield "it is proved valid with actions = 2"
    elif result.suggestion:
        quoted = ", ".join(f'"{assumption}"' for assumption in result.suggestion)
        yield f"it is proved valid with assume = [{quoted}]"
    if result.proved_in:
        yield f"proved with {' payoffs, and with '.join(result.proved_in)} payoffs"


def validity_warning(derivation: Derivation) -> str:
    """Warns that the closed forms may describe no motion. It is empty for a rule that is proved valid."""
    if derivation.valid == Verdict.PROVED:
        return ""
    if derivation.valid == Verdict.REFUTED:
        finding = "For some cases in this scope the rule is not valid"
    else:
        finding = "It is unknown whether the rule is valid"
    is_rate = derivation.rule.model.response.is_rate
    validity = "every rate is defined and not negative" if is_rate else "every response is a probability distribution"
    return f"{finding}. The forms describe a motion only where {validity}."


def dropped(limit: Limit) -> str:
    """Says which terms the first-order rule leaves out. If there are any, {} is the place for their order."""
    if limit.dropped is None:
        return f"nothing was dropped: the rule is affine in {limit.small}"
    terms = "dropped: terms of order {}"
    return terms if limit.dropped_exactly else f"{terms} or higher"


def narrowing(options: Mapping[str, Any]) -> str:
    """Names a certificate's options in full, since the line of the scope leaves long assumptions out."""
    words = [f"--{key} {options[key]}" for key in ("actions", "environments") if key in options]
    words += [f'--set "{word}={value}"' for word, value in options.get("set", {}).items()]
    words += [f'--assume "{assumption}"' for assumption in options.get("assume", ())]
    return f"This is verified only with {' '.join(words)}."
