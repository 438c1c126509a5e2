"""Evaluates a rule at one point, exactly, straight from the papers' definitions. Only this can refute."""
