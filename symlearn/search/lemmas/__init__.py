"""Rules a case out, with more and more lemmas.

The solver knows only polynomials, and a lemma tells it something about their atoms. `ruling_out` is the loop,
`questions` chooses what to ask, and `moves` chooses the next lemma. The other files hold the lemmas:

- `instances`: the laws of exp, of whole numbers and of functions, which go with every question.
- `equations`: Gaussian elimination.
- `powers`: the order and the curvature of log and of real powers.
- `inequalities`: bounds on one sum. `moments`, `jensen` and `double_sums` build on it, to relate several.
- `members`: what single actions, such as witnesses, say of a sum.
"""
