"""Questions for the solver, and its models."""
