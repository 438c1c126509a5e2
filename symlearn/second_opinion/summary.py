"""cvc5's second opinion, as text for a terminal."""

from collections import Counter
from collections.abc import Sequence

from symlearn.render.plain import safe
from symlearn.second_opinion.opinions import Finding, Opinion, Rechecked

WORDS = {Finding.DISPUTED: "DISPUTED", Finding.NOT_RECHECKED: "not re-checked"}
ON_TRUST = "It leaves to the kernel the logic, the reading of the rule, and the laws of sums, maxima and exp."


def opinion_text(opinion: Opinion) -> str:
    return "\n".join(map(safe, [*share(opinion.obligations), *doubts(opinion)]))


def share(obligations: Sequence[Rechecked]) -> list[str]:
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


def doubts(opinion: Opinion) -> list[str]:
    """A line for each obligation that cvc5 did not confirm."""
    lines = []
    for obligation in opinion.obligations:
        if word := WORDS.get(obligation.finding):
            open_ = [f"{name}: {answer}" for name, answer in obligation.answers.items() if answer != "unsat"]
            shown = sorted(open_, key=lambda text: not text.endswith(": sat"))[:3] + ["…"] * (len(open_) > 3)
            lines.append(f"  {word}: {obligation.title} ({', '.join(shown)})")
    return lines
