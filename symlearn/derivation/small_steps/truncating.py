"""What `limit` answers before its verdicts, in the order in which it is found."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symlearn.derivation.small_steps.bounds import small_enough
from symlearn.derivation.small_steps.first_order import first_order
from symlearn.derivation.small_steps.mean_dynamic import mean_dynamic
from symlearn.errors import TimeLimit
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Truncation
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule


def truncations(rule: Rule, small: str, patience: float) -> Iterator[Truncation]:
    """Yields better and better answers: the first-order rule, then with its mean dynamic, then with a better bound."""
    table, dropped, exactly, weights = first_order(rule, small, patience)
    bounded = small_enough(table, small, patience)
    found = Truncation(next(bounded).rule, dropped, exactly)
    yield found
    with suppress(TimeLimit):  # no formula for f could be confirmed
        motion = mean_dynamic(Prover(Subject((rule,)), patience), small, read_rule(table), weights)
        found = replace(found, motion=motion)
        yield found
    for better in bounded:
        yield replace(found, rule=better.rule, settled=better.settled)
