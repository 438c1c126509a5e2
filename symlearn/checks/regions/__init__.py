"""`region`: the values of a parameter at which a rule has a property."""
