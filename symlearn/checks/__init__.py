"""The papers' theorems, used to turn each property into small obligations and each failure into a bandit."""
