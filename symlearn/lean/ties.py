"""Foresees where Lean needs two numbers to be equal, which its intervals around exp, log and roots cannot show."""

from symlearn.core.definitions import Play
from symlearn.core.point import Point
from symlearn.core.properties import Failure
from symlearn.core.reals import Real, sign
from symlearn.core.replay import refutes
from symlearn.kernel import computing, terms
from symlearn.kernel.reading import OF_THE_RULE
from symlearn.kernel.terms import Term
from symlearn.language.syntax import SIGNS
from symlearn.lean import Unexportable
from symlearn.lean.rule_text import RuleText
from symlearn.search.parts import parts_of

EXACT_AT = {"exp": (0,), "log": (1,), "root": (0, 1)}  # the arguments at which the interval is a single point
CLOSED_FORM = {"sign", "number", "size", "add", "mul", "power", "inverse", "larger", *EXACT_AT}


def is_a_tie(formula: Term, size: int = 0) -> bool:
    """Whether this is a comparison of two known numbers that are equal, and of which Lean has only an interval."""
    parts = parts_of(formula)
    if formula.op != "sign" or any(part.op not in CLOSED_FORM for part in parts):
        return False
    is_inexact = any(part.op in EXACT_AT and part.args[0].rational not in EXACT_AT[part.op] for part in parts)
    return is_inexact and computing.is_true(terms.has_sign(formula.args[0], SIGNS["=="]), size)


def refuse_tied_assumptions(rule: RuleText, point: Point) -> None:
    """Raises where the point meets an assumption on single numbers only just, as a = 1/9 does sqrt(a) >= 1/3."""
    if not rule.has_irrationals:
        return
    values = {
        terms.variable(OF_THE_RULE + name): terms.number(value)
        for name, value in point.variables.items()
        if not isinstance(value, tuple | Real)
    }
    for assumption in rule.assumptions:
        at_the_point = terms.substitute(rule.glossary.expanded(assumption), values)
        if any(is_a_tie(part, point.size) for part in parts_of(at_the_point)):
            raise Unexportable("its point meets an assumption by an exact tie, which intervals cannot show")


def refuse_tied_failure(rule: RuleText, claim: str, point: Point) -> None:
    """Raises where the counterexample needs two irrational numbers to be equal."""
    if not rule.has_irrationals:
        return
    rests_by_a_tie = claim == "nash_stationary" and _is_mixed_and_at_rest(Play(rule.rule, point))
    if rests_by_a_tie or refutes([rule.rule], claim, point) is not Failure.STRICT:
        raise Unexportable("its counterexample is an exact tie, which intervals around irrational numbers cannot show")


def _is_mixed_and_at_rest(play: Play) -> bool:
    """Whether f is 0 with several actions in use, where irrational flows in and out may have to cancel.

    The core calls a rest point that is not Nash a strict failure, though Lean must show that f = 0 there. With one
    action in use nothing cancels: no flow leads into it, so f is 0 only if every flow is.
    """
    in_use = [share for share in play.shares if sign(share)]
    return len(in_use) > 1 and not any(map(sign, play.f))
