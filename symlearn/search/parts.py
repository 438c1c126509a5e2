"""Looks inside terms."""

from functools import lru_cache

from symlearn.kernel.terms import Term

SHORT = 24  # parts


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


@lru_cache(maxsize=2**12)
def is_intricate(term: Term) -> bool:
    """Whether it is more than a short rational function."""
    parts = parts_of(term)
    return len(parts) > SHORT or any(part.op in ("if", "larger", "max", "root", "exp", "log") for part in parts)


@lru_cache(maxsize=2**12)
def has_total(term: Term) -> bool:
    return any(part.op in ("sum", "max") and part.args[0].op == "actions" for part in parts_of(term))
