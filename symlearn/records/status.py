"""The exit statuses of the command line, which a batch also gives to each of its checks."""

OK, REFUTED, BAD_INPUT, UNKNOWN, DISAGREEMENT = range(5)
WORST_FIRST = (DISAGREEMENT, BAD_INPUT, REFUTED, UNKNOWN, OK)
INTERRUPTED, CLOSED_PIPE, TERMINATED = 130, 141, 143  # as a shell reports them, and never the status of a verdict
