"""Looks for an exact point at which an obligation fails."""
