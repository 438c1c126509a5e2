"""Corrects a solver's model, so that exp and log really take the values that it gave them.

To the solver, exp(a) is one more unknown, which only lemmas tie to a. Take the claim exp(a) ≠ 3/2. Its model has
exp(a) = 3/2 and some rational a, at which the claim is true. The one failure is at a = log(3/2), and it is found by
keeping the model's value of exp(a) and solving for a.
"""

from __future__ import annotations

import contextlib

from symlearn.core import reals
from symlearn.core.reals import Number, Unsure
from symlearn.kernel.terms import Term
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.polynomials import RingFull
from symlearn.search.proofs import Impossible
from symlearn.search.solver.queries import Model

# A model may lack an atom, sit on a pole, or ask for an n that is not allowed, and its case may be unable to work a
# term out. Any of these only means that there is no guess.
NO_POINT = (KeyError, ZeroDivisionError, Unsure, Split, Stuck, Impossible, RingFull, StopIteration)


def with_true_functions(case: Case, model: Model) -> Model | None:
    """The model with the unknowns inside exp and log moved, or None if none can be."""
    logarithms = [atom for atom in model if atom.op == "log"]
    exponentials = [atom for atom in model if atom.op == "exp"]
    moved: dict[Term, Number] = {}
    for atom in (*logarithms, *exponentials):
        with contextlib.suppress(*NO_POINT):
            moved |= _solved(case, model, atom, model[atom])
    return {**model, **moved} if moved else None


def _solved(case: Case, model: Model, atom: Term, value: Number) -> dict[Term, Number]:
    """New values for some unknowns, under which the atom has this value. There are none if it is too hard to solve."""
    if atom.op not in ("exp", "log"):
        return {atom: value}
    function, inverse = (reals.exp, reals.log) if atom.op == "exp" else (reals.log, reals.exp)
    argument, divisor = case.value(atom.args[0]).ratio
    if not divisor.is_one():
        return {}
    if argument.is_constant():
        # An atom like log(2) cannot move, so the unknowns that the model makes equal to it take its true value.
        tied = [other for other in model if other.op in ("apply", "variable") and model[other] == value]
        return dict.fromkeys(tied, function(argument.leading_coefficient()))
    poly = case.ring.poly(argument)
    if not poly.linear or len(poly.atoms) != 1:
        return {}
    (inner,) = poly.atoms  # the argument is constant + slope × inner
    constant, slope = (part.leading_coefficient() for part in case.ring.coefficients(argument, inner))
    return _solved(case, model, inner, (inverse(value) - constant) * (1 / slope))
