import runpy

from symlearn.render import wording
from symlearn.render.table import table
from symlearn.rules import schema


def test_columns_line_up_though_a_cell_has_a_combining_mark():
    assert table([["π̄", "1"], ["rate", "1/2"]], indent="  ") == ["  π̄      1", "  rate   1/2"]


def test_a_column_can_be_wider_than_its_cells():
    assert table([["a", "b"]], gap=1, least_width=4) == ["a    b"]


def test_no_rows_give_no_lines():
    assert table([]) == []


def test_a_new_property_of_risk_needs_no_narrow_heading(monkeypatch):
    monkeypatch.setattr(schema, "RISK_PROPERTIES", (*schema.RISK_PROPERTIES, "very_prudent"))
    assert runpy.run_path(wording.__file__)["column_heading"]("very_prudent") == "very prudent"
