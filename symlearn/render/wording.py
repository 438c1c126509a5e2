"""What every renderer says in the same words."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, index, name
from symlearn.records.cases import Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.regions import Region
from symlearn.records.results import Bias, Limit, Result, Verdict

Cells = TypeVar("Cells")

AVERAGE = name("#average")  # π̄. No rule can have a name with #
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
    "rescaled replicator": "the replicator dynamic at a speed that is not always proved positive",
}


def label(claim: str) -> str:
    """The name of a claim or a verdict, as it is written in a sentence."""
    return {"own_positive": "own-positive", "cross_negative": "cross-negative"}.get(claim, claim.replace("_", " "))


def region_claim(region: Region) -> str:
    """What holds in a region. Every property presupposes validity."""
    return "valid" if region.property == "valid" else f"valid and {label(region.property)}"


def with_average(formula: Node) -> tuple[Node, Node | None]:
    """The formula with `AVERAGE` for the average payoff, and the sum that it stands for, if it occurs."""
    averages = [node for node in formula.walk() if _is_average_payoff(node)]
    weights = {_weights_of(average) for average in averages}
    if len(weights) != 1:  # one symbol cannot stand for the averages by both sigma and p
        return formula, None
    return build.substitute(formula, dict.fromkeys(averages, AVERAGE)), averages[0]


def _weights_of(average: Node) -> str:
    """The name sigma in Σₖ sigma[k] pi[k]."""
    term, _ = average.args
    share, _ = term.args
    return share.value


def _is_average_payoff(node: Node) -> bool:
    """Whether the node is Σₖ sigma[k] pi[k] or Σₖ p[k] pi[k], with no filter."""
    if node.op != "sum" or node.args[1] != TRUE:
        return False
    k = name(node.value)
    return any(node.args[0] == build.mul(index(shares, k), index("pi", k)) for shares in ("sigma", "p"))


def rows_by_action(rows: Iterable[Cells]) -> Iterator[tuple[str, Cells]]:
    """Labels each action's row with its number. More than three alike in a run share a row, such as 2–9."""
    for cells, run in itertools.groupby(enumerate(rows, 1), lambda numbered: numbered[1]):
        actions = [action for action, _ in run]
        if len(actions) > 3:
            yield f"{actions[0]}–{actions[-1]}", cells
        else:
            yield from ((str(action), cells) for action in actions)


def claims_by_counterexample(results: Mapping[str, Result]) -> list[tuple[str, Evaluation]]:
    """Each different counterexample, after the labels of all the claims that it refutes."""
    evaluations: list[Evaluation] = []
    for result in results.values():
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
    if bias.curvature:
        attitude = f", so the rule is {bias.attitude}" if bias.attitude else ""
        yield BiasSentence(f"in some cases the response is curved in the payoff{attitude}")
    if bias.drifts:
        colon = ":" if bias.drift else ""
        yield BiasSentence(f"in some cases probabilities drift when every action pays x for sure{colon}", bias.drift)


def advice_sentences(result: Result) -> Iterator[str]:
    if result.suggestion:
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
    return f"{finding}. The forms describe a motion only where every response is a probability distribution."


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
