"""Lets the search go on without a step that it could have used, but does not need."""

import contextlib
from collections.abc import Iterator

from symlearn.search.budget import OutOfWork, Stuck
from symlearn.search.cases.case import Split
from symlearn.search.terms.loops import Apart


@contextlib.contextmanager
def if_possible() -> Iterator[None]:
    """Abandons a `with` block that needs a split or gets stuck, and goes on after it. A spent budget is let through."""
    try:
        yield
    except OutOfWork:
        raise
    except (Split, Stuck, Apart):
        return
