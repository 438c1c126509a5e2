"""Other ways to write an expectation, by E(1) = 1. The search keeps to one, which is not always the shortest.

Two kinds of expectation have a *complement*, through which they can be written:

    E(1 if c else 0)    =  1 − E(0 if c else 1)
    E(1 / (a + b x))    =  1 / a − (b / a) E(x / (a + b x))

The motion of the Erev-Roth rule is shorter in E(x / (V + x)) than in E(1 / (V + x)), for example. To see whether an
exchange helps, the term must be simplified again, and the search would undo the exchange. So meanwhile an unknown
function of the action stands for the complement.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from symlearn.kernel.terms import ONE, ZERO, Term, instance, negation, number
from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.parts import is_expectation, parts_of

MOST_TRIED = 4  # complements, for one term


class Complement(NamedTuple):
    """E(body) = constant + slope × E(other)."""

    body: Term
    other: Term
    constant: Term
    slope: Term


def shortest_by_complements(case: Case, term: Term, write: Callable[[Term], Node]) -> Node:
    """Writes a term, with each kind of expectation exchanged for its complement where that makes it shorter."""
    best = write(term)
    exchanged: dict[str, Term] = {}  # for each unknown function in the term, the body of its expectation
    for place, complement in enumerate(_complements_in(term)[:MOST_TRIED]):
        word = f"complement {place}"
        try:
            trial = case.plain(_exchanged(term, complement, word))
        except (Split, Stuck):
            continue
        formula = write(_restored(trial, exchanged | {word: complement.other}))
        if build.size(formula) < build.size(best):
            best, term = formula, trial
            exchanged[word] = complement.other
    return best


def _complements_in(term: Term) -> list[Complement]:
    """Those of the expectations whose bodies read no loop's variable but their own payoff."""
    all_bodies = (part.args[1] for part in parts_of(term) if is_expectation(part))
    bodies = dict.fromkeys(body for body in all_bodies if body.loose == 1)
    return list(filter(None, map(_complement, bodies)))


def _complement(body: Term) -> Complement | None:
    is_indicator = body.op == "if" and body.args[1:] == (ONE, ZERO)
    if is_indicator:
        opposite_event = Term("if", (negation(body.args[0]), ONE, ZERO))
        return Complement(body, opposite_event, constant=ONE, slope=-ONE)
    return _complement_of_reciprocal(body)


def _complement_of_reciprocal(body: Term) -> Complement | None:
    """For a body 1 / (a + b x), the complement is x / (a + b x): a times the one plus b times the other is 1."""
    inverse = body.args[0] if body.op == "power" and body.value == 1 else body
    payoff = Term("bound", (), 0)  # the variable of the nearest loop, which is the expectation
    if inverse.op != "inverse" or inverse.args[0].op != "add":
        return None
    divisor = inverse.args[0]
    varying = [part for part in divisor.args if part.loose]  # the terms that read the payoff
    if not all(_is_multiple(part, payoff) for part in varying):
        return None
    # The divisor is put under a binder, so that its values at 0 and 1 can be taken: they are a and a + b.
    line = Term("sum", (Term("draws", (ONE,)), divisor))
    start, end = (instance(line, number(x)) for x in (0, 1))
    return Complement(body, payoff * inverse, constant=ONE / start, slope=(start - end) / start)


def _is_multiple(term: Term, payoff: Term) -> bool:
    """Whether the term is the payoff times factors that do not read it."""
    factors = term.args if term.op == "mul" else (term,)
    return [factor for factor in factors if factor.loose] == [payoff]


def _exchanged(term: Term, complement: Complement, word: str) -> Term:
    """Writes each expectation of the body through the unknown function `word`, which stands for the other's."""

    def change(part: Term) -> Term:
        if is_expectation(part) and part.args[1] is complement.body:
            return complement.constant + complement.slope * Term("apply", part.args[0].args, word)
        return part

    return _rewritten(term, change)


def _restored(term: Term, bodies: dict[str, Term]) -> Term:
    """Puts back the expectation that each unknown function stands for."""

    def change(part: Term) -> Term:
        if part.op == "apply" and part.value in bodies:
            return Term("sum", (Term("draws", part.args), bodies[part.value]))
        return part

    return _rewritten(term, change)


def _rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with the change made to each of its parts, from the inside out."""

    @cache
    def visit(part: Term) -> Term:
        return change(Term(part.op, tuple(map(visit, part.args)), part.value))

    return visit(term)
