"""Checks many rules, or many values of a parameter, at once."""
