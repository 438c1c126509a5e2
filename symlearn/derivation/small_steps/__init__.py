"""`limit`: a rule to first order in a small parameter."""
