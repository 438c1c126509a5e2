"""Tells what a term of the kernel stands for, which decides where it is written in a formula."""

from symlearn.kernel.terms import Term
from symlearn.search import names
from symlearn.search.parts import ARITHMETIC


def is_arithmetic(term: Term) -> bool:
    return term.op in ARITHMETIC


def is_action(atom: Term) -> bool:
    return atom.op == "witness" or names.is_member(atom)


def is_loop(atom: Term) -> bool:
    """Whether an atom is a sum or a maximum over actions. An expectation is neither."""
    return atom.op in ("sum", "max") and atom.args[0].op == "actions"


def is_payoff(term: Term) -> bool:
    """Whether a term reads a payoff, a mean or an expectation."""
    if term.op == "variable":
        return names.is_payoff(term)
    return term.op == "draws" or (term.op, term.value) == ("apply", "pi") or any(map(is_payoff, term.args))
