"""cvc5's second opinion, as text for a terminal."""

from collections import Counter
from collections.abc import Sequence

from symlearn.render.plain import safe
from symlearn.second_opinion.findings import Finding, Rechecked

WORDS = {Finding.DISPUTED: "DISPUTED", Finding.NOT_RECHECKED: "not re-checked"}
ON_TRUST = "It leaves to the kernel the logic, the reading of the rule, and the laws of sums, maxima and exp."
SCRIPTS_SHOWN = 3


def opinion_text(obligations: Sequence[Rechecked]) -> str:
    lines = confirmed_share(obligations) + [f"  {doubt}" for doubt in doubts(obligations)]
    return "\n".join(map(safe, lines))


def confirmed_share(obligations: Sequence[Rechecked]) -> list[str]:
    """The lines that say how much cvc5 confirmed, and what that leaves out."""
    if not obligations:
        return ["cvc5 had nothing to re-check, since nothing was proved"]
    confirmed = sum(obligation.finding == Finding.CONFIRMED for obligation in obligations)
    answers = Counter(answer for obligation in obligations for answer in obligation.answers.values())
    plain = sum(not obligation.has_unknowns for obligation in obligations)
    counts = (
        f"cvc5 confirmed the arithmetic of {confirmed} of {len(obligations)} obligations "
        f"and {answers['unsat']} of their {answers.total()} scripts"
    )
    if plain:
        counts += f"; plain arithmetic settles {plain} of the obligations"
    return [counts, ON_TRUST]


def doubts(obligations: Sequence[Rechecked]) -> list[str]:
    """A line for each obligation that cvc5 did not confirm."""
    return [
        f"{WORDS[obligation.finding]}: {obligation.title} ({_unconfirmed_scripts(obligation)})"
        for obligation in obligations
        if obligation.finding != Finding.CONFIRMED
    ]


def _unconfirmed_scripts(obligation: Rechecked) -> str:
    """The first few scripts that are not `unsat`, with their answers. Those that cvc5 satisfied come first."""
    undecided = [name for name, answer in obligation.answers.items() if answer not in ("sat", "unsat")]
    names = obligation.satisfied_scripts + undecided
    shown = [f"{name}: {obligation.answers[name]}" for name in names[:SCRIPTS_SHOWN]]
    if len(names) > SCRIPTS_SHOWN:
        shown.append("…")
    return ", ".join(shown)
