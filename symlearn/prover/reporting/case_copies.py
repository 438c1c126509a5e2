"""Copies of a case, so that describing a proof cannot change the search that goes on after it."""

from __future__ import annotations

import copy
from collections import ChainMap
from dataclasses import replace
from typing import TypeVar

from symlearn.search.budget import Budget
from symlearn.search.cases.case import Case

T = TypeVar("T")
SPARE_CASES = 200  # that the description of one case may open, inside its sums


def detached(case: Case) -> Case:
    """A copy that can be asked for signs. Asking records the answer, in the case and in those around it."""
    twin = case.copy()
    twin.outer = case.outer and detached(case.outer)
    return twin


def isolated(case: Case) -> Case:
    """A copy in which new terms can be worked out. It has its own world, since later proofs share the real one."""
    twin = case.copy()
    twin.ring = _with_own_tables(case.ring)
    # A polynomial that the case already has is still the real ring's, and registers its term there.
    twin.ring.written = ChainMap({}, case.ring.written)
    twin.world = _with_own_tables(replace(case.world, ring=twin.ring, budget=Budget(SPARE_CASES, 0)))
    twin.world.loops = {key: outcomes.copy() for key, outcomes in case.world.loops.items()}
    twin.generics = {}
    return twin


def _with_own_tables(original: T) -> T:
    """A shallow copy whose lists, dicts and sets can be changed without changing the original's."""
    twin = copy.copy(original)
    vars(twin).update({key: value.copy() for key, value in vars(original).items() if type(value) in (list, dict, set)})
    return twin
