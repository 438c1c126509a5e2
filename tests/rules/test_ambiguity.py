"""Input with two readings, or with a part that would be ignored, is refused."""

from pathlib import Path

import pytest

import symlearn as sl
from symlearn.batch.grid import points
from symlearn.files.reading import json_table, toml_table
from symlearn.language.parser import parse


@pytest.mark.parametrize("text", ["max(y - x - 0,1, 0)", "min(1, 2,5 * x)", "max(x,0,5)", "min(x, 1,5e-3)"])
def test_a_decimal_comma_that_could_be_two_arguments_is_refused(text):
    with pytest.raises(sl.InputError, match="one number or two"):
        parse(text)


@pytest.mark.parametrize("text", ["max(2-1,0)", "max(x1,0,y)", "min(x,0.5,1)", "min(x,1,0.5)", "rate(1,2,3)"])
def test_a_comma_with_one_reading_needs_no_space(text):
    assert str(parse(text)) == str(parse(text.replace(",", ", ")))


def test_decimal_commas_in_a_list_of_any_length_are_refused():
    with pytest.raises(sl.InputError, match="one number or two"):
        toml_table("bandit = [0,1, 0,1]")
    with pytest.raises(sl.InputError, match="one number or two"):
        json_table('{"actions": 3, "bandit": [1, 0,1]}')
    for text in ("0,05", "0,25,0,5"):
        with pytest.raises(sl.InputError, match="with a point"):
            points({"a": text})
    assert toml_table("bandit = [0,1,1]") == toml_table("bandit = [0, 1, 1]")
    assert len(points({"a": "0,1,2"})) == 3


@pytest.mark.parametrize("heading", ["define", "update"])
@pytest.mark.parametrize("line", ["A = 0.1", "B = 0", 'Assume = "n > 2"', 'assumptions = "n > 2"', "source = 2001"])
def test_a_key_below_a_heading_is_not_ignored(heading, line):
    with pytest.raises(sl.InputError, match=rf"stands below \[{heading}\]"):
        sl.loads(f'kind = "learning"\nB = 1\n[{heading}]\n{line}')


def test_a_definition_that_is_used_may_have_the_name_of_a_key():
    assert "A" in sl.loads('kind = "learning"\nB = "A"\n[define]\nA = 0.5').definitions


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"counterexample": {"bandit": [0, 1]}, "state": {"p": 0.5}}, "move it inside"),
        ({"bandit": [0, 1], "population": [1, 2], "state": {"p": [0.1, 0.9]}}, "in place of"),
    ],
)
def test_no_part_of_a_case_is_ignored(case, message):
    with pytest.raises(sl.InputError, match=message):
        sl.evaluate("imitate-if-better", case)


@pytest.mark.parametrize("file", ["erev-roth.toml", "Erev_Roth.TOML"])
@pytest.mark.parametrize("text", ['kind = "learning"\nB = 1', 'kind = "learning"\nB = 1/2'])
def test_an_edited_copy_is_not_mistaken_for_the_catalogue(file, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(file).write_text(text)
    with pytest.raises(sl.InputError, match=f"write {file} for your own"):
        sl.load("erev-roth")


def test_a_true_copy_an_empty_file_or_a_game_leaves_no_doubt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cross = sl.load("cross")
    for text in (sl.dumps(cross), "", "bandit = [0, 1]"):
        Path("cross.toml").write_text(text, encoding="utf-8")
        assert sl.load("cross") == cross
