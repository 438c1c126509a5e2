"""The bandit that a claim is about: expectations, means, and what is known of payoffs."""

from collections.abc import Callable

from symlearn.kernel.laws import equal
from symlearn.kernel.reading import PAYOFF, Reading, each_action, joined, new_variable, quantified, unknown
from symlearn.kernel.terms import Term, compare, loop, variable
from symlearn.rules.environments import Environments


class Bandit:
    """With sure or binary payoffs the means are unknowns, which give the distributions. Otherwise it is the reverse."""

    def __init__(self, environments: Environments, low: Term, high: Term) -> None:
        self.environments, self.low, self.high = environments, low, high

    def pi(self, action: Term) -> Reading:
        return unknown("pi")(action) if self.environments.fixed_by_means else self.expectation(Reading, action)

    def expectation(self, body: Callable[[Term], Reading], action: Term) -> Reading:
        """Of a function of the action's payoff, which need be defined only at the payoffs that can occur."""
        if not self.environments.fixed_by_means:
            draws, x = Term("draws", (action,)), new_variable(PAYOFF)
            value, defined = body(x)
            return Reading(loop("sum", draws, x, value), quantified("all", draws, x, defined))
        mean = self.pi(action).value
        if self.environments.riskless:
            return body(mean)
        at_low, at_high = body(self.low), body(self.high)
        low_defined = joined("or", equal(mean, self.high), at_low.defined)
        high_defined = joined("or", equal(mean, self.low), at_high.defined)
        chance = (mean - self.low) / (self.high - self.low)
        return Reading(at_low.value + (at_high.value - at_low.value) * chance, joined("and", low_defined, high_defined))

    def in_range(self, x: Term) -> Term:
        return joined("and", compare(x, ">=", self.low), compare(x, "<=", self.high))

    def facts(self, of_draws: bool) -> list[Term]:
        """That the means are in the range, and if asked, that each payoff is."""
        found, x = [each_action(lambda k: self.in_range(self.pi(k).value))], variable("payoff")
        if of_draws and not self.environments.fixed_by_means:
            found.append(each_action(lambda k: loop("all", Term("draws", (k,)), x, self.in_range(x))))
        return found if self.environments.bounded else []
