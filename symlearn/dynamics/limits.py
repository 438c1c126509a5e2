"""Limits on a simulation. Input past one of them is refused before the first step."""

ACTIONS = 100
PAYOFFS = 100  # different ones, for one action
STEPS = 10**7
UPDATES = 10**11  # steps × runs × individuals
NUMBERS = 10**7  # in one array: the record, one step of all runs, or the responses of a rule
