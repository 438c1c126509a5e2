"""Rules a case out, with more and more lemmas.

The solver knows only polynomials, and a lemma tells it something about their atoms. `ruling_out` is the loop,
`questions` chooses what to ask, and `moves` chooses the next lemma. The other files hold the lemmas.
"""
