"""What every renderer says in the same words."""

from collections.abc import Iterator, Mapping
from typing import Any

from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, index, name
from symlearn.records.cases import Figure
from symlearn.records.derivations import Derivation
from symlearn.records.results import Bias, Limit, Result, Verdict

AVERAGE = name("#average")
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
    return {"own_positive": "own-positive", "cross_negative": "cross-negative"}.get(claim, claim.replace("_", " "))


def with_average(formula: Node) -> tuple[Node, Node | None]:
    """The formula with `AVERAGE` for the average payoff, and the sum that it stands for, if it occurs."""
    found = {}
    for node in formula.walk():
        if node.op == "sum" and node.args[1] == TRUE:
            k = name(node.value)
            if any(node.args[0] == build.mul(index(shares, k), index("pi", k)) for shares in ("sigma", "p")):
                found[node] = AVERAGE
    if len({node.args[0].args[0].value for node in found}) != 1:
        return formula, None
    return build.substitute(formula, found), next(iter(found))


def short(figure: Figure, width: int = 24) -> str:
    """The exact number if it is short, with a decimal if that helps; otherwise the decimal alone."""
    if len(figure.exact) <= 6 and "(" not in figure.exact:
        return figure.exact
    return f"{figure.exact} ≈ {figure.decimal:.3g}" if len(figure.exact) <= width else f"≈ {figure.decimal:.4g}"


def bias_sentences(bias: Bias) -> Iterator[str]:
    """A sentence that ends in a colon is followed by the drift's formula."""
    if bias.curvature:
        attitude = f", so the rule is {bias.attitude}" if bias.attitude else ""
        yield f"in some cases the response is curved in the payoff{attitude}"
    if bias.drifts:
        yield f"in some cases probabilities drift when every action pays x for sure{'' if bias.drift is None else ':'}"


def advice_sentences(result: Result) -> Iterator[str]:
    if result.suggestion:
        quoted = ", ".join(f'"{assumption}"' for assumption in result.suggestion)
        yield f"it is proved valid with assume = [{quoted}]"
    if result.proved_in:
        yield f"proved with {' payoffs, and with '.join(result.proved_in)} payoffs"


def validity_warning(derivation: Derivation) -> str:
    """Nothing, for a rule that is proved valid."""
    if derivation.valid == Verdict.PROVED:
        return ""
    if derivation.valid == Verdict.REFUTED:
        finding = "For some cases in this scope the rule is not valid"
    else:
        finding = "It is unknown whether the rule is valid"
    return f"{finding}. The forms describe a motion only where every response is a probability distribution."


def dropped(limit: Limit) -> str:
    if limit.dropped is None:
        return f"nothing was dropped: the rule is affine in {limit.small}"
    return f"dropped: terms of order {limit.small}^{limit.dropped}" + " or higher" * (not limit.dropped_exactly)


CHECKED = {"kernel": "by the kernel alone", "kernel+solver": "by the kernel, with some arithmetic on Z3's word"}


def narrowing(options: Mapping[str, Any]) -> str:
    """In full, since the line of the scope leaves long assumptions out."""
    words = [f"--{key} {options[key]}" for key in ("actions", "environments") if key in options]
    words += [f'--set "{word}={value}"' for word, value in options.get("set", {}).items()]
    words += [f'--assume "{assumption}"' for assumption in options.get("assume", ())]
    return f"This is verified only with {' '.join(words)}."
