"""A small seeded sample. `python -m tests.differential 3000` runs a large one."""

from collections import Counter

import pytest

from tests.differential.sampling import examine, examples

SAMPLE = {"rules": 40, "comparisons": 8, "regions": 5, "claims": 10}
SAMPLE |= {"forgone": 2, "samples": 2, "peers": 2, "protocols": 3, "risk": 2, "products": 1}
SAMPLE |= {"product-claims": 1, "mixed-comparisons": 1, "motion-claims": 2}


@pytest.mark.parametrize(("kind", "count"), SAMPLE.items())
def test_no_answer_is_wrong(kind, count):
    findings = {str(example): examine(kind, example) for example in examples(kind, count, seed=0)}
    assert {example: found.faults for example, found in findings.items() if found.faults} == {}
    counts = sum((found.counts for found in findings.values()), Counter())
    assert counts["proved"] + counts["refuted"] + counts["settled"] > counts["unknown"]
