"""Looks inside terms."""

from functools import lru_cache

from symlearn.kernel.terms import ZERO, Term

SHORT = 24  # parts
HIGH_POWER = 16
ARITHMETIC = ("add", "mul", "power", "inverse")
CHOICES = ("if", "larger")
FUNCTIONS = ("root", "exp", "log")


def parts_of(*terms: Term) -> list[Term]:
    """Each once, the terms themselves included."""
    found, seen = list(terms), set(terms)
    for term in found:
        for arg in term.args:
            if arg not in seen:
                seen.add(arg)
                found.append(arg)
    return found


def replaced(term: Term, old: Term, new: Term) -> Term:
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
    """Whether its arithmetic is, where an exponential, a logarithm or a root counts as one part."""
    found = [term]
    for part in found:
        if len(found) > SHORT:
            return False
        if part.op not in FUNCTIONS:
            found += [arg for arg in dict.fromkeys(part.args) if arg not in found]
    return True


@lru_cache(maxsize=2**8)
def has_total(term: Term) -> bool:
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
