"""The SymPy symbols that the identities are stated in."""

import sympy as sp


def unknown(name: str, *labels: int) -> sp.Symbol:
    """A symbol such as F_122. Every label must be one digit, or two different unknowns could share a symbol."""
    return sp.Symbol(f"{name}_{''.join(map(str, labels))}")
