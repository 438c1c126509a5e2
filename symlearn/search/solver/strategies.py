"""Names for the strategies of `kernel.solver`, and the order in which a hard question is put to them."""

from __future__ import annotations

from typing import NamedTuple

from symlearn.search.budget import GLANCE

NLQSAT = -1  # Z3's nlqsat, for a question with quantifiers
NLSAT = 0  # cylindrical decomposition, on the clauses as they are
PREPROCESSED = 1  # the same after Z3's own rewriting, which takes any nesting of `and` and `or`
SMT = 2  # Z3's general solver. It can overrun its steps by seconds, unless the question is short


def shuffled(seed: int) -> int:
    """`PREPROCESSED`, with the variables in a random order. Each seed from 0 up gives another."""
    return SMT + 1 + seed


class Round(NamedTuple):
    effort: int  # Z3's steps, for each strategy
    strategies: tuple[int, ...]


# A step of Z3's costs more the longer it has run, so many short tries come before a long one.
ROUNDS = (
    Round(GLANCE, (PREPROCESSED, shuffled(0), SMT)),
    Round(3 * GLANCE, (NLSAT, shuffled(1), shuffled(2))),
    Round(12 * GLANCE, (PREPROCESSED, SMT, shuffled(3), shuffled(4))),
    Round(48 * GLANCE, (NLSAT, SMT, shuffled(5), shuffled(6))),
    Round(192 * GLANCE, (PREPROCESSED, shuffled(7))),
    Round(3072 * GLANCE, (NLSAT, SMT)),
)
