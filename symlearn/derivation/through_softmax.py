"""f for a learner who chooses by a softmax, written through today's probabilities.

Tomorrow's probability exp(hᵢ + Δᵢ) / Σ exp(hₖ + Δₖ) is σᵢ exp(Δᵢ) / Σ σₖ exp(Δₖ). The search proves that at once for
one observation, but not under the sum over the observations. So it is the response that is confirmed, and then put in.
"""

from symlearn.derivation.confirming import is_confirmed, regrouped
from symlearn.derivation.inlining import written_out
from symlearn.derivation.opaque_parts import with_opaque_factors
from symlearn.derivation.polish.polishing import PATIENCE, Polisher
from symlearn.derivation.polish.softmax import softmax_of
from symlearn.derivation.quantities import Glossary, Quantity, at_the_mean
from symlearn.language import build
from symlearn.language.syntax import TRUE, Node, free_names, index, name
from symlearn.prover.strategy import Prover


def through_softmax(prover: Prover, glossary: Glossary) -> Node | None:
    """Σⱼ σⱼ E(response) − σᵢ, if a shorter response is confirmed. That is f, since a softmax sums to 1."""
    source, is_drawn = prover.subject.observes, glossary.expectation is None
    if softmax_of(prover) is None or source.peers:
        return None
    if glossary.expectation is at_the_mean:
        response = _shorter_response(prover, glossary, "pi" if source.forgone else "pi[{}]", payoffs="")
    elif is_drawn and not source.forgone:
        response = _shorter_response(prover, glossary, "x", payoffs="x")
    else:
        return None
    if response is None:
        return None
    j, today = name("j"), index("sigma", name("i"))
    if is_drawn or "j" in free_names(response):
        marked = with_opaque_factors(response)
        after_j = Node("mean", (marked, j), "x") if is_drawn else marked
        mean = Node("sum", (Node("mul", (index("sigma", j), after_j)), TRUE), "j")
        tidy_after_j = build.mean("x", marked, j) if is_drawn else marked
        tidy = build.total("j", build.mul(index("sigma", j), tidy_after_j))
        response = regrouped(prover, Quantity(mean, "i"), tidy)
    return Node("add", (response, Node("neg", (today,))))


def _shorter_response(prover: Prover, glossary: Glossary, seen: str, payoffs: str) -> Node | None:
    """A formula for the probability of i after j was played, which is confirmed both where j ≠ i and where j = i."""
    other = glossary.quantity(f"L(j, {seen.format('j')}, i)", "j i", payoffs)
    own = glossary.quantity(f"L(i, {seen.format('i')}, i)", "i", payoffs)
    # Letters that are listed with the payoffs are not taken to differ.
    either = written_out(prover, Quantity(other.tree, "", f"j i {payoffs}", glossary).calculation)
    for formula in Polisher(prover, Quantity(either, "j i", payoffs)).rewritings():
        at_i = build.substitute(formula, {name("j"): name("i")})
        if is_confirmed(prover, other, formula, PATIENCE) and is_confirmed(prover, own, at_i, PATIENCE):
            return formula
    return None
