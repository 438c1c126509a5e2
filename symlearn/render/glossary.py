"""Says in words what the names in a step stand for, where the two papers have no such name."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.records.steps import Step
from symlearn.render.wording import in_series
from symlearn.rules.lowering import imitators_source
from symlearn.rules.model import LONE_LEARNER, Draw, Source
from symlearn.rules.responses import PIECES, call

OF_THE_PAPERS = (LONE_LEARNER, imitators_source(1), imitators_source(2))
IN_A_COMPARISON = "Here these describe the step that moves by one rule's expected step less the other's."
_FORMULA = re.compile(r"\$([^$]*)\$")


class Gloss(NamedTuple):
    """A sentence, with {} in the place of each formula."""

    sentence: str
    formulas: tuple[Node, ...]


def glosses(step: Step, wanted: Collection[str]) -> Iterator[Gloss]:
    """A sentence for each of the wanted names that the step uses, and that needs one."""
    # A user may define names of her own that are spelt like our abbreviations.
    ours = step.words if step.by_user else step.words | {head.value for head, _ in step.notation}
    for word, text in _meanings(step).items():
        if word in ours and word in wanted:
            yield Gloss(_FORMULA.sub("{}", text), tuple(map(parse, _FORMULA.findall(text))))


def response_call(word: str, source: Source) -> str:
    """The response with its arguments, as the text of a formula."""
    return f"{word}({', '.join(source.arguments)})"


def earning(draws: Iterable[Draw]) -> str:
    """What peers are seen to do, with each letter between dollar signs."""
    return in_series([f"${action}$ earn ${payoff}$" for action, payoff in draws])


def distributions_of(source: Source) -> set[str]:
    """The vectors that are probabilities or shares. Any other `sigma` or `p` is a name of the author's."""
    found = {"sigma"} if _is_a_learners(source) else set()
    return found | {"p"} if source.peers or source.means else found


def _is_a_learners(source: Source) -> bool:
    return not source.means and source.draws[0] == LONE_LEARNER.draws[0]


def _meanings(step: Step) -> dict[str, str]:
    source = step.observes
    if source in OF_THE_PAPERS:
        return _of_a_group(source) if "C" in step.words else {}
    if source.means:
        return _of_a_protocol()
    return _of_a_learner(source) if _is_a_learners(source) else _of_many_samples(source)


def _of_a_learner(source: Source) -> dict[str, str]:
    if source.forgone:
        seen = "she has played $j$, and seen what each action $k$ paid or would have paid, $u[k]$"
    else:
        seen = f"action $j$ has paid her $x$, and she has seen {earning(source.draws[1:])}"
    return {
        "L": f"${response_call('L', source)}$ is the probability of action $i$ after {seen}.",
        "M": "$M(w, i)$ is the expected change in the probability of action $i$ if each $k$ pays $w[k]$ for sure.",
        "spike": "In the vector of payoffs $spike(j, a, b)$, action $j$ pays $a$, and every other action $b$.",
        "W": "$W(j, i)$, the flow from $j$ to $i$, is the probability that $i$ loses for each unit that $j$ pays more.",
        "S": "$S(j, i)$ is the sum of the flows both ways between $j$ and $i$.",
        "updates_defined": "$updates_defined$ is 1 if the new state is defined after what is seen, and otherwise 0.",
        "keeps_assumptions": "$keeps_assumptions$ is 1 if the new state meets the assumptions, and otherwise 0.",
    }


def _of_a_group(source: Source) -> dict[str, str]:
    others = source.draws[2:]
    copying = (
        f"${call('C', source.draws)}$ is the probability that one who played $i$ for $x$ copies one who played $j$"
    )
    copying += " for $y$"
    if len(others) > 1:
        copying += f", when she also sees {earning(others)}, in this order"
        copying += ". It is the mean over the places that the one copied may take among the others"
    elif others:
        copying += f", when she also sees {earning(others)}"
    given = ", given what the others drew" if others else ""
    return {
        "C": f"{copying}.",
        "net": f"${call('net', source.draws)}$ is the net flow from the member who plays $i$ to the one who plays $j$"
        f"{given}.",
    }


def _of_many_samples(source: Source) -> dict[str, str]:
    rate = call("rate", [("i", "j"), *source.draws[2:]])
    return {
        "F": f"${response_call('F', source)}$ is the probability that one who played $i$ for $x$, and saw"
        f" {earning(source.draws[1:])}, plays $r$.",
        "G": f"${response_call('G', source)}$ is the probability that one who played $i$ for $x$ plays $r$, if her"
        " samples come in the order written. Her response is its mean over all orders.",
        "leaves": f"${call('leaves', source.draws)}$ is the sum, over her samples in the order written, of the"
        " probability that one who played $i$ for $x$ copies that sample.",
        **_of_a_group(source),
        "rate": f"${rate}$ is the net flow from $i$ to $j$ for each unit of the widest payoff gap.",
    }


def _of_a_protocol() -> dict[str, str]:
    return {
        "rate": "$rate(i, j)$ is the rate at which one who plays action $i$ switches to $j$.",
        **{
            piece: f"${piece}(i, j)$ is term {place} of the rate of switching." for place, piece in enumerate(PIECES, 1)
        },
        "flow": "$flow(i, j)$ is the rate at which action $i$ loses share to $j$.",
        "net": "$net(i, j)$ is the net flow of share from $i$ to $j$.",
        "average": "$average$ is the population's average payoff.",
        "top": "$top$ is the highest payoff of any action.",
    }
