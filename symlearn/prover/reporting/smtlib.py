"""The pieces of text that SMT-LIB scripts are made of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from symlearn.kernel.solver import Query
from symlearn.kernel.terms import Term
from symlearn.prover.reporting.readback import Readback
from symlearn.search.budget import Budget
from symlearn.search.cases.world import Style
from symlearn.search.names import own_name
from symlearn.search.setting_up import first_case

ONE = "1.0"
MOST_PARTS = 60  # a larger unknown is not written out in a comment


def script(purpose: str, lines: Iterable[str]) -> str:
    return "\n".join([f"; {purpose}", "(set-logic QF_NRA)", *lines, "(check-sat)", ""])


def denial(purpose: str, lines: Iterable[str], claims: Iterable[str]) -> str:
    """A script that is unsatisfiable just if all the claims hold."""
    listed = "".join(f"\n  {claim}" for claim in claims)
    return script(purpose, [*lines, f"(assert (not (and true{listed or ' true'})))"])


@lru_cache(maxsize=1024)
def meaning(unknown: Term) -> str:
    """What an unknown stands for, as one line of ASCII, so that a user's names stay in the comment."""
    if _is_long(unknown):
        return f"a long `{unknown.op}`"
    nothing_known = first_case((), (), 8, Budget(1, 0), Style())
    text = str(Readback(nothing_known, {}, map(own_name, unknown.free)).formula(unknown))
    return text.encode("unicode_escape").decode()[:200]


def _is_long(term: Term) -> bool:
    """Counts its parts only as far as the limit, since a term that shares parts can be huge when written out."""
    parts = [term]
    for part in parts:  # the list grows as it is read
        parts += part.args
        if len(parts) > MOST_PARTS:
            return True
    return False


def numeral(term: Term) -> str:
    return Query(()).term(term)


def applied(operator: str, parts: Sequence[str], empty: str) -> str:
    """An operator applied to any number of parts. `empty` is its value for none."""
    if len(parts) > 1:
        return f"({operator} {' '.join(parts)})"
    return parts[0] if parts else empty
