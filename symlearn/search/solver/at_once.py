"""Hands a goal to the solver with its choices unsplit, where the cases would be too many.

To compare a rate of 40 branches at two payoffs takes 800 cases, which nobody would read. Z3 does it in one question.
Each choice is an unknown there, of which the kernel's law says that it equals one branch or the other.
"""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator

from symlearn.kernel.laws import branches, equal
from symlearn.kernel.terms import Term, negation
from symlearn.search.budget import GLANCE, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Fact
from symlearn.search.names import is_named_action
from symlearn.search.parts import parts_of
from symlearn.search.proofs import Impossible, Proof, assumed, discharged, law, logic
from symlearn.search.solver.queries import ask, atoms_in, stated_facts
from symlearn.search.solver.strategies import PREPROCESSED

LONG_CHAIN = 8  # conditions on the same unknowns
EFFORT = 100 * GLANCE
UNFOLDED = ("if", "larger", "named")  # by the law


def has_long_chains(goal: Term) -> bool:
    """Whether the goal has two long chains of conditions, on different unknowns, so that their cases multiply."""
    conditions = {part.args[0] for part in parts_of(goal) if part.op == "if" and not part.loose}
    lengths = Counter(frozenset(atoms_in(condition)) for condition in conditions)
    return sum(length >= LONG_CHAIN for length in lengths.values()) > 1


def prove_at_once(start: Callable[[], Case], goal: Term) -> Proof:
    """Raises `Stuck` unless the solver finds that the goal cannot be false in the case that `start` sets up."""
    doubt = negation(goal)
    try:
        case = start()
        facts = [Fact(doubt, assumed(doubt)), *_meanings(case, goal), *stated_facts(case)]
    except Impossible as impossible:
        return logic(goal, impossible.proof)
    reply = ask(facts, EFFORT, PREPROCESSED)
    if not reply.proof:
        raise Stuck("it has too many branches")
    return logic(goal, discharged(reply.proof, doubt))


def _meanings(case: Case, goal: Term) -> Iterator[Fact]:
    """What ties the parts of the goal, which are unknowns to the solver, to each other and to the case's facts."""
    for part in parts_of(goal):
        if part.loose:  # it is within a loop
            continue
        with contextlib.suppress(Split):
            if part.op in UNFOLDED:
                yield Fact(branches(part), law("branches", part))
            elif part.op == "sign" and all(map(is_named_action, atoms_in(part))):
                holds, proof = case.truth(part)
                yield Fact(part if holds else negation(part), proof)
            elif part.op in ("apply", "variable", "sum") and (plain := case.plain(part)) is not part:
                yield Fact(equal(part, plain), case.proved(equal(part, plain)))
