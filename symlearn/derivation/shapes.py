"""Candidates for f and the gain that keep the rule's own formulas whole, as the papers write them. Untrusted.

Algebra takes max(πⱼ − π̄, 0) apart into cases, and puts a softmax less pᵢ over one fraction bar. These candidates do
neither. Each is right for a whole class of rules, and the kernel refuses it for any other.
"""

from symlearn.derivation.flows import Candidates
from symlearn.derivation.inlining import labels_every_action, written_out
from symlearn.derivation.quantities import Glossary
from symlearn.language import build
from symlearn.language.syntax import Node, free_names, index, name
from symlearn.prover.strategy import Prover


def by_shape(prover: Prover, glossary: Glossary) -> Candidates:
    """For an agent who sees every action's payoff or mean. The glossary must have no payoff left to draw."""
    source = prover.subject.observes
    if labels_every_action(prover) or not (source.means or source.forgone):
        return Candidates(f=[], gain=[])

    def written(text: str) -> Node:
        return written_out(prover, glossary.quantity(text, "i j").calculation)

    if source.means:
        return _of_a_protocol(written("rate(j, i)"), written("rate(i, j)"), written("advantage(i)"))
    response = written("L(j, pi, i)")
    if "j" in free_names(response):
        return Candidates(f=[], gain=[])
    # What she played makes no difference, so the motion is her one response less today's probability.
    return Candidates([_less_share(response, index("sigma", name("i")))], gain=[])


def _of_a_protocol(into: Node, out_of: Node, advantage: Node) -> Candidates:
    """`into` is the rate from j to i, and `out_of` that from i to j."""
    own, other = index("p", name("i")), index("p", name("j"))
    outflow = build.mul(own, build.total("j", out_of))
    if "j" in free_names(into):
        gap = build.sub(index("pi", name("j")), index("pi", name("i")))
        gain = build.total("i", build.mul(own, build.total("j", build.mul(out_of, gap))))
        return Candidates([build.sub(build.total("j", build.mul(other, into)), outflow)], [gain])
    # The rate depends on the new action alone. If the rates sum to 1, they are the shares that f leads toward.
    gain = build.total("i", build.mul(into, advantage))
    return Candidates([_less_share(into, own), build.sub(into, outflow)], [gain])


def _less_share(target: Node, share: Node) -> Node:
    """The difference, with the share in front if it is a factor of both."""
    if share in build.factors(target).above:
        return build.mul(share, build.sub(build.div(target, share), build.ONE))
    return build.sub(target, share)
