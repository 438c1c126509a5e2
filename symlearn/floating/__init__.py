"""Formulas in floating point, at many points at once: for simulation, and for the numerical search for rest points."""
