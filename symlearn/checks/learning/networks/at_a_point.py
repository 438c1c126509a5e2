"""The network at one exact point: whether it is connected, and which means make g fail.

Nothing here proves anything. It finds the points at which an obligation fails, and what a counterexample needs there.
"""

from functools import cache

from symlearn.checks.learning.networks.definite import failing_means
from symlearn.checks.learning.networks.generated import weight_between
from symlearn.checks.learning.notation import Learner
from symlearn.core.exact import Exact
from symlearn.core.reals import Number, sign
from symlearn.language.interpreter import Code, Scope

MAX_UNLABELLED = 8  # with more actions than this that have no label, most are pooled
KEPT_OUT_OF_POOL = 4  # of those


@cache
def _weight(learner: Learner) -> Code[Number]:
    return learner.notation.code(weight_between("a", "b"), "ab")


class Network:
    """The weights between the actions, at the point that the scope describes."""

    def __init__(self, learner: Learner, scope: Scope, domain: Exact) -> None:
        self.scope, self.domain, self.size = scope, domain, domain.size
        self.code = _weight(learner)
        self.labels = min(scope["labels"], self.size)

    def weight(self, a: int, b: int) -> Number:
        """The weight of (π_a − π_b)² in g."""
        return self.code(self.scope | {"a": a, "b": b}, self.domain)

    def is_connected(self) -> bool:
        return len(self.joined_to_first()) == self.size

    def joined_to_first(self) -> list[int]:
        """Action 1, and the actions that links lead to from there."""
        first, *unreached = self.domain.actions
        reached = [first]
        for action in reached:  # a breadth-first search: the list grows as it is read
            is_linked = {other: sign(self.weight(action, other)) > 0 for other in unreached}
            reached += [other for other in unreached if is_linked[other]]
            unreached = [other for other in unreached if not is_linked[other]]
        return reached

    def failing_means(self, strict: bool, pooled: bool) -> list[Number] | None:
        """A mean for each action, at which g is negative or, with `strict`, zero; or None if none are found.

        With `pooled`, all the actions that have no label get the same mean.
        """
        apart = self.labels if pooled else self._affordable_apart()
        in_pool = self.size - apart

        def weight(a: int, b: int) -> Number:
            """Between two places a < b. The places up to `apart` are actions, and the next is the pool."""
            if b <= apart:
                return self.weight(a, b)
            return self.domain.loop("sum", lambda k: self.weight(a, k), lambda k: k > apart)

        places = apart + 1 if in_pool else apart
        means = failing_means(weight, places, strict)
        if means is None:
            return None
        return means[:apart] + [means[-1]] * in_pool

    def _affordable_apart(self) -> int:
        """How many of the first actions get a mean of their own, where ideally all would.

        Pooling the rest may miss a failure. It cannot invent one: means that fail for a pool fail for its actions.
        """
        if self.size - self.labels > MAX_UNLABELLED:
            return self.labels + KEPT_OUT_OF_POOL
        return self.size
