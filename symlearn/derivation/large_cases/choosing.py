"""Chooses how to work f out in a user's case."""

from collections.abc import Sequence
from contextlib import suppress

from symlearn.core.definitions import Play
from symlearn.core.reals import Number, Unsure
from symlearn.core.replay import f_by_definition
from symlearn.errors import InputError
from symlearn.language.interpreter import Undefined

MOST_BY_DEFINITION = 30_000  # probabilities. More take longer to work out than a short cut takes to justify


def quickest_f(play: Play, patience: float) -> Sequence[Number]:
    """f at a point that the rule's claims cover. Raises `InputError` if some response there is no distribution."""
    if _probabilities(play) > MOST_BY_DEFINITION:
        from symlearn.derivation.large_cases.short_cuts import by_a_short_cut  # a small case need not load the algebra

        with suppress(InputError, Undefined, Unsure):  # the definition says what is wrong, if anything is
            if f := by_a_short_cut(play, patience):
                return f
    return f_by_definition(play)


def _probabilities(play: Play) -> int:
    """About how many the definition works out: those of each response, after each observation."""
    source, point = play.model.observes, play.point
    if play.is_lone_learner:  # one action stands for each class
        arms = [point.bandit[members[0] - 1] for members in play.alike]
        draws = len(arms) * len(play.in_each_world) if source.forgone else sum(map(len, arms))
        return draws * len(arms)
    draws = sum(len(arm) for arm, share in zip(point.bandit, play.shares, strict=True) if share)
    targets = source.size if play.model.response.only_observed else point.size
    return int(draws**source.size) * targets
