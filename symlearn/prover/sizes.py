"""Numbers of actions. Throughout the prover, a *size* is a value of n, and it is at least 2."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from symlearn import input_limits
from symlearn.core.exact import Exact
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Undefined
from symlearn.prover.subject import Subject


@dataclass(frozen=True)
class SizeRange:
    """Every n from `least` to `most`."""

    least: int
    most: int | None = None  # None if there is no end

    @staticmethod
    def only(size: int) -> SizeRange:
        return SizeRange(size, size)

    @staticmethod
    def claimed_for(subject: Subject) -> SizeRange:
        """What a complete proof must cover: the rule's own n if it fixes one, and otherwise every n."""
        fixed = subject.rule.actions
        return SizeRange.only(fixed) if fixed else SizeRange(2)

    @property
    def is_one_size(self) -> bool:
        return self.least == self.most

    def __contains__(self, size: int) -> bool:
        return self.least <= size and (self.most is None or size <= self.most)


def allowed_sizes(subject: Subject, start: int = 2) -> Iterator[int]:
    """The sizes from `start` on that no assumption about n alone rules out. With "n != 3", they are 2, 4, 5, …"""
    fixed = subject.rule.actions
    first, last = (max(start, fixed), fixed) if fixed else (start, input_limits.ACTIONS)
    about_size = [
        (rule, assumption)
        for rule in subject.rules
        for assumption in rule.assumptions
        if rule.reads(assumption) <= {"n"}
    ]
    for size in range(first, last + 1):
        try:
            may_be_allowed = all(rule.code(assumption)({"n": size}, Exact(size)) for rule, assumption in about_size)
        except Undefined:
            may_be_allowed = False
        except Unsure:
            may_be_allowed = True
        if may_be_allowed:
            yield size
