"""Questions about the whole network of flows, which `checks/learning/flows.py` makes into conditions.

The network has a node for each action. The *weight* between actions a and b is S(a, b) / 2, the mean of the flows both
ways, and they are *linked* if it is positive. Two things are asked of it.

- Is it *connected*: do links lead from any action to any other?
- Is the gain g = Σ weight(a, b) (π_a − π_b)², over a < b, *definite*: positive unless all means π are equal? That is
  the `strict` question. The other is whether it is *semidefinite*, or never negative. The matrix of this quadratic form
  is the *Laplacian* of the weights.

Each is answered twice: by a formula for the kernel to prove, and with numbers, to find where it fails.

generated    builds an obligation by running an algorithm on the text of formulas
paths        obligations that the network is connected
pivots       obligations that g is definite
at_a_point   both questions at one exact point
definite     the elimination that `at_a_point` uses
"""
