"""A small seeded sample. `python -m tests.differential 3000` runs a large one."""

from collections import Counter

import pytest

from tests.differential.sampling import examine, examples


@pytest.mark.parametrize(("kind", "count"), [("rules", 40), ("comparisons", 8), ("regions", 5), ("claims", 10)])
def test_no_answer_is_wrong(kind, count):
    findings = {str(example): examine(kind, example) for example in examples(kind, count, seed=0)}
    assert {example: found.faults for example, found in findings.items() if found.faults} == {}
    counts = sum((found.counts for found in findings.values()), Counter())
    assert counts["proved"] + counts["refuted"] + counts["settled"] > counts["unknown"]
