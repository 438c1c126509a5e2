"""SymPy symbols for the variables of rules and of closed forms. Sums run over the actions as Sum(…, (k, 1, n))."""

from sympy import Function, IndexedBase, Symbol

i, j, k, r = (Symbol(letter, integer=True) for letter in "ijkr")  # actions
n = Symbol("n", integer=True)  # the number of actions
x, y, z = (Symbol(letter, real=True) for letter in "xyz")  # payoffs: one's own, then those of the samples
sigma = IndexedBase("sigma")  # a learner's mixed strategy
p = IndexedBase("p")  # a population's shares
pi = IndexedBase("pi")  # each action's mean payoff
new = Function("new")  # new(q) is q after the update
