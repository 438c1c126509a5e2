"""A claim that a user states in the formula language: `reading` makes it an obligation, and `settling` a verdict."""
