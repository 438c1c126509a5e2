"""Questions about how a term is written, which need no case: what its parts are, and what shape it has."""

from functools import lru_cache

from symlearn.kernel.terms import ZERO, Term

SHORT = 24  # parts
HIGH_POWER = 16  # a higher one is costly to multiply out
ARITHMETIC = ("add", "mul", "power", "inverse")
CHOICES = ("if", "larger")
FUNCTIONS = ("root", "exp", "log")


def parts_of(*terms: Term) -> list[Term]:
    """The terms and all that they are made of, each listed once."""
    found, seen = list(terms), set(terms)
    for term in found:
        for arg in term.args:
            if arg not in seen:
                seen.add(arg)
                found.append(arg)
    return found


def replaced(term: Term, old: Term, new: Term) -> Term:
    """The term with `new` wherever it has `old`, which need not be a variable."""
    if term is old:
        return new
    if not old.free <= term.free:
        return term
    return Term(term.op, tuple(replaced(arg, old, new) for arg in term.args), term.value)


@lru_cache(maxsize=2**8)
def is_intricate(term: Term) -> bool:
    """Whether it is more than a short rational function."""
    return not is_short(term) or any(part.op in (*CHOICES, *FUNCTIONS, "max") for part in parts_of(term))


@lru_cache(maxsize=2**8)
def is_short(term: Term) -> bool:
    """Whether its arithmetic has few parts. An exponential, a logarithm or a root counts as one."""
    found = [term]
    for part in found:
        if len(found) > SHORT:
            return False
        if part.op not in FUNCTIONS:
            found += [arg for arg in dict.fromkeys(part.args) if arg not in found]
    return True


@lru_cache(maxsize=2**8)
def has_total(term: Term) -> bool:
    """Whether it holds a sum or a maximum over actions."""
    return any(part.op in ("sum", "max") and part.args[0].op == "actions" for part in parts_of(term))


@lru_cache(maxsize=2**8)
def is_constant(term: Term) -> bool:
    """Whether it is one number at every point."""
    if term.free or term.op in ("size", "apply", "bound", "actions", "draws"):
        return False
    return all(map(is_constant, term.args))


def is_absolute(term: Term) -> bool:
    """Whether it is |t|, which the kernel reads as the larger of t and −t."""
    return term.op == "larger" and term.args[1] is -term.args[0]


def is_about_size(term: Term) -> bool:
    """Whether it is a polynomial in n, or the sign of one."""
    return term.op in ("size", "number") or (term.op in ("sign", "add", "mul") and all(map(is_about_size, term.args)))


def has_high_power(term: Term) -> bool:
    return any(part.op == "power" and part.value > HIGH_POWER for part in parts_of(term))


def has_roots(term: Term) -> bool:
    """Whether it takes a root, perhaps as the exponential of a logarithm."""
    ops = {part.op for part in parts_of(term)}
    return "root" in ops or ops >= {"exp", "log"}


def is_against_zero(formula: Term) -> bool:
    """Whether it compares a term with 0, as the conditions on a divisor, a root and the base of a power do."""
    return formula.op == "sign" and formula.args[0].args[-1:] == (-ZERO,)


def is_guarded(term: Term) -> bool:
    """Whether it is `t if guard else 0`, as the term of a sum with a filter is."""
    return term.op == "if" and term.args[2] is ZERO


def is_sum_over(term: Term, among: Term) -> bool:
    return term.op == "sum" and term.args[0] is among


def is_expectation(term: Term) -> bool:
    return term.op == "sum" and term.args[0].op == "draws"


def left_side(comparison: Term) -> Term:
    """The a of a comparison of a with b, which the kernel writes as the sign of a − b."""
    return comparison.args[0].args[0]


def is_subset(among: Term, larger: Term) -> bool:
    """Whether one set is plainly within another. A set of actions lists those that it leaves out."""
    return among is larger or (among.op == larger.op == "actions" and set(larger.args) <= set(among.args))
