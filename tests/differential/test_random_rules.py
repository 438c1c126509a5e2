"""A small seeded sample. `python -m tests.differential 3000` runs a large one."""

from collections import Counter

import pytest

from tests.differential import trials
from tests.differential.sampling import KINDS, examine, examples

SAMPLE = {"rules": 40, "comparisons": 8, "regions": 5, "claims": 10}


def assert_no_answer_is_wrong(questions):
    findings = {str(example): examine(kind, example) for kind, example in questions}
    assert {example: found.faults for example, found in findings.items() if found.faults} == {}
    counts = sum((found.counts for found in findings.values()), Counter())
    assert counts["proved"] + counts["refuted"] + counts["settled"] > counts["unknown"]


@pytest.mark.parametrize(("kind", "count"), SAMPLE.items())
def test_no_answer_is_wrong(kind, count):
    assert_no_answer_is_wrong((kind, example) for example in examples(kind, count, seed=0))


def test_no_answer_of_another_kind_is_wrong(monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 3)
    assert_no_answer_is_wrong((kind, *examples(kind, 1, seed=1)) for kind in KINDS if kind not in SAMPLE)
