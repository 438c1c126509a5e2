"""Rules: what they are, how they are read and written, and how they respond to a payoff."""
