"""What the page says that depends on how many peers an imitator samples."""

from dataclasses import dataclass

from symlearn.errors import InternalError
from symlearn.language.syntax import Node, name
from symlearn.rules.lowering import imitators_source
from symlearn.rules.model import Source


@dataclass(frozen=True)
class SampleWording:
    """The texts are templates for `Sheet.say`."""

    sampled: str  # whom she samples
    other_samples: str  # how she treats the rest, after the formula for adopting the first one's action
    exploring: str  # qualifies "with this probability", before the formula for exploring
    rate_arguments: tuple[Node, ...]  # of the switching rate


_WORDINGS = {
    1: SampleWording("one who played $j$ for $y$", other_samples="", exploring="", rate_arguments=()),
    2: SampleWording(
        "one who played $j$ for $y$, and another who played $k$ for $z$",
        other_samples="The same holds with the two samples exchanged, and the two probabilities add up if $j == k$.",
        exploring=", averaged over the two orders of the samples",
        rate_arguments=(name("y"),),
    ),
}
# How a rule is run on more samples than it takes, by its own number and that of the rule that it is compared with.
_FEWER = {(1, 2): "The rule that takes one sample follows one of the two at random."}


def sample_wording(peers: int) -> SampleWording:
    """Raises for a number that is not listed, since the words for another would misstate the rule."""
    if peers not in _WORDINGS:
        raise InternalError(f"there is no wording for a rule with {peers} samples")
    return _WORDINGS[peers]


def with_fewer_samples(fewer: int, more: int) -> str:
    """Says how two rules with different numbers of samples are compared."""
    if (fewer, more) not in _FEWER:
        raise InternalError(f"there is no wording for a comparison of {fewer} samples with {more}")
    return _FEWER[fewer, more]


def source_of_response(arguments: int) -> Source | None:
    """What is observed, if a call of F with so many arguments can be an imitator's response.

    The response takes an action and a payoff for her and for each peer, and then the action that she may play.
    """
    source = imitators_source((arguments - 3) // 2)
    if source.peers > 0 and len(source.letters) + 1 == arguments:
        return source
    return None
