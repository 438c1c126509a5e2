"""Differential testing: random rules are put to symlearn, and every answer is attacked with a separate oracle."""
