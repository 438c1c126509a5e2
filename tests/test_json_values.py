"""The conversions that the records' `to_json` methods share."""

import json

from symlearn.language.parser import parse
from symlearn.records.cases import Figure
from symlearn.records.json_values import as_json, without_empty
from symlearn.records.results import Bias, Verdict


def test_formulas_tuples_and_records_become_plain_values_in_order():
    found = as_json({"z": (parse("a + 1"), Figure("1/2", 0.5)), "a": {"bias": Bias()}, "verdict": Verdict.PROVED})
    assert list(found) == ["z", "a", "verdict"]
    assert found == {"z": ["a + 1", "1/2"], "a": {"bias": {"curvature": False, "drifts": False}}, "verdict": "proved"}
    assert json.loads(json.dumps(found)) == found


def test_only_empty_fields_at_the_top_are_left_out():
    fields = {"none": None, "text": "", "tuple": (), "zero": parse("0"), "inner": {"text": ""}}
    assert without_empty(fields) == {"zero": "0", "inner": {"text": ""}}
