"""Limits on input, far above real use. Input past one of them is refused at once."""

FILE_BYTES = 2_000_000
NESTING = 100
DIGITS = 1_000
EXPONENT = 1_000
EXPANDED_SIZE = 100_000
ACTIONS = 10_000
NESTED_LOOPS = 5
SECONDS = 30.0
