"""Copies of a case, so that writing its values down cannot change the search that goes on after it."""

from symlearn.search.cases.case import Case


def detached(case: Case) -> Case:
    """A copy that can be asked for signs. Asking records the answer, in the case and in those around it."""
    twin = case.copy()
    twin.outer = case.outer and detached(case.outer)
    return twin
