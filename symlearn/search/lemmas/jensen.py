"""Jensen's inequality, from a tangent."""

from symlearn.kernel.terms import ONE, ZERO, Term, compare, instance, loop, substitute, variable
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import Closer, generic_element
from symlearn.search.lemmas.inequalities import if_possible, learn_not_negative, shares
from symlearn.search.parts import parts_of, replaced

VARYING = variable("varying")


def slope(term: Term, unknown: Term) -> Term:
    """The derivative, as a guess at a tangent."""
    if unknown not in term.free or term is unknown:
        return ONE if term is unknown else ZERO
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
    return any(part.op in ("inverse", "exp", "log", "root", "if") for part in parts_of(total.args[1]))


def jensen(case: Case, total: Term, close: Closer) -> None:
    """Σ w φ(v), where φ lies on one side of its tangent at the mean of v, lies on that side of (Σ w) φ(the mean).

    v is the payoff drawn, or the entry of a vector. The weight w is 1, or a share that is a factor of the term.
    """
    among, element = total.args[0], generic_element(case)
    term = instance(total, element)
    entries = [part for part in parts_of(term) if part.op == "apply" and part.args == (element,)]
    for weight in shares(case, among):
        for varying in [element] if among.op == "draws" else entries:
            function = replaced(term if weight is ONE else replaced(term, weight, ONE), varying, VARYING)
            if (
                element in function.free
                or VARYING not in function.free
                or (weight is not ONE and weight not in term.args)
            ):
                continue
            mean = loop("sum", among, element, weight * varying) / loop("sum", among, element, weight)
            with if_possible():
                height, rise = (substitute(part, {VARYING: mean}) for part in (function, slope(function, VARYING)))
                gap = weight * (substitute(function, {VARYING: varying}) - height - rise * (varying - mean))
                if learn_not_negative(case, among, gap, close) or learn_not_negative(case, among, -gap, close):
                    return
