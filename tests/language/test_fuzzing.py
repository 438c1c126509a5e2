"""A short, seeded run of the fuzzer."""

import itertools
from collections import Counter

from tests.fuzz_parser import inputs, outcome


def test_every_input_ends_in_a_result_or_a_clear_error():
    counts = Counter((read.__name__, outcome(read, text)) for read, text in itertools.islice(inputs(seed=0), 2400))
    assert len(counts) == 6, "each of the three readers must both read and refuse something"
