"""SymPy symbols for the variables of rules and of closed forms.

A sum runs over the actions as Sum(…, (k, 1, n)), and over the samples as Sum(…, (t, 1, samples)). So does a Product.
"""

from sympy import Function, IndexedBase, Symbol
from sympy import symbols as _symbols

i, j, k, r = (Symbol(letter, integer=True) for letter in "ijkr")  # actions
n = Symbol("n", integer=True)  # the number of actions
x, y, z = (Symbol(letter, real=True) for letter in "xyz")  # payoffs: one's own, then those of the samples
sigma = IndexedBase("sigma")  # a learner's mixed strategy
p = IndexedBase("p")  # a population's shares
pi = IndexedBase("pi")  # each action's mean payoff
u = IndexedBase("u")  # what each action paid today, or would have paid
s, t, samples = _symbols("s t samples", integer=True)  # the sample in turn, any sample, and how many there are
played = IndexedBase("played")  # each sample's action
paid = IndexedBase("paid")  # and its payoff
new = Function("new")  # new(q) is q after the update
