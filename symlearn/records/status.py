"""The exit statuses of the command line, which a batch also gives to each of its checks."""

OK = 0
REFUTED = 1
BAD_INPUT = 2
UNKNOWN = 3
DISAGREEMENT = 4  # symlearn caught itself in a mistake, cvc5 disputes a proof, or a certificate does not hold

WORST_FIRST = (DISAGREEMENT, BAD_INPUT, REFUTED, UNKNOWN, OK)

# A shell reports 128 plus the number of the signal, so these are never the status of a verdict.
INTERRUPTED = 130
CLOSED_PIPE = 141
TERMINATED = 143
