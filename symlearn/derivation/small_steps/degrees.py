"""The degree of a quantity in a parameter, as far as its syntax shows it."""

import math
from functools import cache

from symlearn.derivation.kernel_reading import as_read
from symlearn.derivation.quantities import Quantity
from symlearn.kernel.terms import Term
from symlearn.prover.strategy import Prover


def degree_at_most(prover: Prover, quantity: Quantity, parameter: str) -> float:
    """A bound read off the kernel's term. It is infinite if the parameter is in a condition, divisor or function."""
    unknown = prover.ledger.language.first.today[parameter]().value

    @cache
    def degree(term: Term) -> float:
        if unknown not in term.free:
            return 0
        match term.op:
            case "variable":
                return 1
            case "add" | "named" | "list":
                return max(map(degree, term.args))
            case "mul":
                return sum(map(degree, term.args))
            case "power" if term.value:
                return term.value * degree(term.args[0])
            case "if" | "sum" | "entry" if unknown not in term.args[0].free:  # the condition, the set or the place
                return max(map(degree, term.args[1:]))
        return math.inf

    term = as_read(prover, quantity)
    return math.inf if term is None else degree(term)
