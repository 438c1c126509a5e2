"""SymPy symbols for the variables of rules and of closed forms. Sums run over the actions as Sum(…, (k, 1, n))."""

from sympy import Function, IndexedBase, Symbol

i, j, k, r, n = (Symbol(letter, integer=True) for letter in "ijkrn")
x, y, z = (Symbol(letter, real=True) for letter in "xyz")
sigma, pi, p = (IndexedBase(word) for word in ("sigma", "pi", "p"))
new = Function("new")
