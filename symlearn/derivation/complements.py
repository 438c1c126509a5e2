"""Other ways to write an expectation, by E(1) = 1. The search keeps to one, which is not always the shortest."""

from collections.abc import Callable
from functools import cache

from symlearn.kernel.terms import ONE, ZERO, Term, instance, negation, number
from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.parts import parts_of

MOST_TRIED = 4


def shortest(case: Case, term: Term, write: Callable[[Term], Node]) -> Node:
    """Tries the complement of each kind of expectation in the term, in turn."""
    best = write(term)
    means = {part.args[1]: None for part in parts_of(term) if _is_mean(part) and part.args[1].loose == 1}
    complements = [(body, found) for body in means if (found := _complement(body))]
    exchanged: dict[str, Term] = {}
    for place, (body, (other, constant, slope)) in enumerate(complements[:MOST_TRIED]):
        word = f"complement {place}"  # the search leaves an unknown function as it is
        try:
            trial = case.plain(_exchanged(term, body, word, constant, slope))
        except (Split, Stuck):
            continue
        formula = write(_restored(trial, exchanged | {word: other}))
        if build.size(formula) < build.size(best):
            best, term, exchanged[word] = formula, trial, other
    return best


def _is_mean(term: Term) -> bool:
    return term.op == "sum" and term.args[0].op == "draws"


def _complement(body: Term) -> tuple[Term, Term, Term] | None:
    """Another body, and a and b, such that E(body) = a + b E(other)."""
    if body.op == "if" and body.args[1:] == (ONE, ZERO):
        return Term("if", (negation(body.args[0]), ONE, ZERO)), ONE, -ONE
    inverse = body.args[0] if body.op == "power" and body.value == 1 else body
    payoff = Term("bound", (), 0)
    if inverse.op != "inverse" or (divisor := inverse.args[0]).op != "add":
        return None
    varying = [part for part in divisor.args if part.loose]
    if not all(_is_multiple(part, payoff) for part in varying):
        return None
    line = Term("sum", (Term("draws", (ONE,)), divisor))
    start, end = (instance(line, number(x)) for x in (0, 1))
    return payoff * inverse, ONE / start, (start - end) / start


def _is_multiple(term: Term, payoff: Term) -> bool:
    return [part for part in (term.args if term.op == "mul" else [term]) if part.loose] == [payoff]


def _exchanged(term: Term, body: Term, word: str, constant: Term, slope: Term) -> Term:
    def change(part: Term) -> Term:
        if _is_mean(part) and part.args[1] is body:
            return constant + slope * Term("apply", part.args[0].args, word)
        return part

    return _rewritten(term, change)


def _restored(term: Term, bodies: dict[str, Term]) -> Term:
    def change(part: Term) -> Term:
        if part.op == "apply" and part.value in bodies:
            return Term("sum", (Term("draws", part.args), bodies[part.value]))
        return part

    return _rewritten(term, change)


def _rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    @cache
    def visit(part: Term) -> Term:
        return change(Term(part.op, tuple(map(visit, part.args)), part.value))

    return visit(term)
