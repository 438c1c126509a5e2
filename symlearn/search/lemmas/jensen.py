"""Jensen's inequality, from a tangent.

To show E(exp(x)) ≥ exp(E(x)), it is enough that exp(x) lies above its tangent at E(x), since the tangent's
expectation is its value there. So no notion of convexity is needed: the gap is a term whose sum has its sign.
"""

from symlearn.kernel.terms import ONE, ZERO, Term, compare, instance, loop, substitute, variable
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import Closer, generic_element
from symlearn.search.lemmas.inequalities import learn_not_negative, shares
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import parts_of, replaced

VARYING = variable("varying")


def slope(term: Term, unknown: Term) -> Term:
    """The derivative, as a guess at a tangent."""
    if term is unknown:
        return ONE
    if unknown not in term.free:
        return ZERO
    args, first = term.args, term.args[0]
    match term.op:
        case "add":
            return Term("add", tuple(slope(arg, unknown) for arg in args))
        case "mul":
            terms = (Term("mul", (*args[:k], slope(arg, unknown), *args[k + 1 :])) for k, arg in enumerate(args))
            return Term("add", tuple(terms))
        case "power":
            return first ** (term.value - 1) * term.value * slope(first, unknown)
        case "inverse":
            return -(term**2) * slope(first, unknown)
        case "exp":
            return term * slope(first, unknown)
        case "log":
            return slope(first, unknown) / first
        case "root":
            return term * slope(first, unknown) / (first * term.value)
        case "named":
            return slope(first, unknown)
        case "if":
            return Term("if", (first, slope(args[1], unknown), slope(args[2], unknown)))
        case "larger":
            return Term("if", (compare(first, ">=", args[1]), slope(first, unknown), slope(args[1], unknown)))
        case "sum":
            return Term("sum", (first, slope(args[1], unknown)))
    raise Stuck("it has no derivative")


def is_curved(total: Term) -> bool:
    """Whether a sum's term is more than a polynomial, for which the products of `moments` do as well."""
    return any(part.op in ("inverse", "exp", "log", "root", "if") for part in parts_of(total.args[1]))


def jensen(case: Case, total: Term, close: Closer) -> None:
    """Learns Σ w φ(v) ≥ (Σ w) φ(the mean of v) if φ lies above its tangent at that mean, or ≤ if it lies below.

    v is the payoff drawn, or the entry of a vector. The weight w is 1, or a share that is a factor of the term.
    """
    among, element = total.args[0], generic_element(case)
    term = instance(total, element)
    entries = [part for part in parts_of(term) if part.op == "apply" and part.args == (element,)]
    candidates = [element] if among.op == "draws" else entries
    for weight in shares(case, among):
        if weight is not ONE and weight not in term.args:
            continue
        unweighted = term if weight is ONE else replaced(term, weight, ONE)
        for varying in candidates:
            function = replaced(unweighted, varying, VARYING)
            if element in function.free or VARYING not in function.free:  # it is no function of v alone
                continue
            mean = loop("sum", among, element, weight * varying) / loop("sum", among, element, weight)
            with if_possible():
                height, rise = (substitute(part, {VARYING: mean}) for part in (function, slope(function, VARYING)))
                gap = weight * (substitute(function, {VARYING: varying}) - height - rise * (varying - mean))
                if learn_not_negative(case, among, gap, close) or learn_not_negative(case, among, -gap, close):
                    return
