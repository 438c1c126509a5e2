"""Closed forms. Algebra proposes one, and it is kept only if the prover shows that it equals the definition."""
