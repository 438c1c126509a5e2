"""What is explained has been proved already, so a fault in this folder costs only the explanation."""

import os
from collections.abc import Callable
from typing import TypeVar

from symlearn.errors import InternalError
from symlearn.kernel.terms import Rejected
from symlearn.prover.obligation import Obligation
from symlearn.search.budget import OutOfWork, Stuck

T = TypeVar("T")


def unless_stuck(work: Callable[[], T]) -> T | None:
    """None where one way fails, so that another may be tried. Running out of work ends them all."""
    try:
        return work()
    except OutOfWork:
        raise
    except Stuck:
        return None


def unless_it_fails(work: Callable[[], T | None], obligation: Obligation) -> T | None:
    """None after any fault, but for a step that the kernel rejects: the search that made it also makes the verdicts."""
    try:
        return work()
    except Stuck:
        return None
    except Rejected as error:
        raise InternalError(f"the kernel rejected a step in explaining that {obligation.title}: {error}") from error
    except InternalError:
        raise
    except Exception:
        if "SYMLEARN_DEBUG" in os.environ:
            raise
        return None
