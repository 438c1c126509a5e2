"""The classes of bandits that a rule's claims can be about."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Environments:
    name: str
    phrase: str  # for the line of a verdict's scope, before "[0, 1]", or "0 or 1" where only the ends are paid
    sentence: str  # the same in a paper, after "There are n actions, and"
    riskless: bool = False  # each action pays one amount, which is therefore its mean
    ends_only: bool = False  # each payoff is an end of the range
    bounded: bool = True  # if not, the range only says where to try points first

    @property
    def fixed_by_means(self) -> bool:
        """Whether an action's mean determines its whole distribution."""
        return self.riskless or self.ends_only


GENERAL = Environments("general", "payoffs in", "payoffs lie between {} and {}")
SURE = Environments("sure", "sure payoffs in", "each pays one amount for sure, between {} and {}", riskless=True)
BINARY = Environments("binary", "payoffs", "each payoff is {} or {}", ends_only=True)
ENVIRONMENTS = {environments.name: environments for environments in (GENERAL, SURE, BINARY)}

# For an agent who sees the mean payoffs themselves, so that nothing else about a bandit matters.
MEANS = Environments("sure", "mean payoffs in", "their mean payoffs lie between {} and {}", riskless=True)
ANY_MEANS = Environments("sure", "any mean payoffs", "their mean payoffs are any reals", riskless=True, bounded=False)
