"""Numbers of actions. Throughout the prover, a *size* is a value of n, and it is at least 2."""

from __future__ import annotations

from collections.abc import Iterator

from symlearn import input_limits
from symlearn.core.exact import Exact
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Undefined
from symlearn.language.syntax import name
from symlearn.prover.subject import Subject
from symlearn.records.steps import Sizes

FIRST_TURN, LAST_TURN = 5, 50  # smaller sizes are tried in any case, and larger points cost too much
MAX_TURNS = 3


def claimed_sizes(subject: Subject) -> Sizes:
    """What a complete proof must cover: the rule's own n if it fixes one, and otherwise every n."""
    fixed = subject.rule.actions
    return Sizes.only(fixed) if fixed else Sizes(2)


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


def turning_sizes(subject: Subject) -> list[int]:
    """A few allowed sizes from which on a formula takes a new branch: 7 and 8 for "n >= 7", and 10 for "j > 9"."""
    if subject.rule.actions:
        return []
    assumed = {node for rule in subject.rules for assumption in rule.assumptions for node in assumption.walk()}
    tests = [node.args for node in subject.nodes if node.op == "compare" and node not in assumed]
    bounds = {int(side.value) for sides in tests if name("n") in sides for side in sides if side.op == "number"}
    starts = {subject.labels.largest + 1, *bounds, *(bound + 1 for bound in bounds)}
    found = {next(allowed_sizes(subject, start), None) for start in starts if FIRST_TURN <= start <= LAST_TURN}
    return sorted(size for size in found if size is not None and size <= LAST_TURN)[:MAX_TURNS]
