import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from symlearn.cli.app import app

RULE = 'kind = "learning"\nparameters = ["a"]\nassume = ["0 < a <= 2"]\nB = "a"\n'


@pytest.fixture
def symlearn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rule.toml").write_text(RULE)
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False)


def test_verify_prints_what_was_verified_and_how_it_was_narrowed(symlearn):
    checked = symlearn("check", "rule.toml", "--assume", "a <= 1", "--property", "monotone", "--certificate", "c.json")
    run = symlearn("verify", "rule.toml", "c.json", "--steps")
    assert (checked.exit_code, run.exit_code) == (0, 0)
    for text in ('only with --assume "a <= 1"', "says nothing of: unbiased", "checked: kernel", "bms.proposition4"):
        assert text in run.stdout
    found = json.loads(symlearn("verify", "rule.toml", "c.json", "--json").stdout)
    assert (list(found["properties"]), found["options"]) == (["valid", "monotone"], {"assume": ["a <= 1"]})


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        (lambda text: text[: len(text) // 2], 4, "cut short"),
        (lambda text: text.replace('"by_logic"', '"eval"', 1), 4, "no such rule"),
        (lambda text: text.replace('"options":{}', '"options":{"set":{"q":"1"}}'), 4, "does not fit"),
        (lambda text: json.dumps(json.loads(text) | {"properties": {}}), 4, "holds no proof"),
        (lambda text: text.replace('"version":1', '"version":2'), 2, "later version"),
        (lambda text: "", 2, "not a certificate"),
        (lambda text: "[" * 100_000, 2, "not a certificate"),
        (lambda text: RULE, 2, "not a certificate"),
    ],
)
def test_a_bad_file_gets_a_message_and_its_status(symlearn, change, status, message):
    symlearn("check", "cross", "--certificate", "c.json")
    Path("c.json").write_text(change(Path("c.json").read_text()))
    run = symlearn("verify", "cross", "c.json")
    assert (run.exit_code, run.stdout) == (status, "")
    assert message in run.stderr


def test_another_rule_is_status_4_and_a_missing_file_status_2(symlearn):
    symlearn("check", "cross", "--certificate", "c.json")
    assert [symlearn("verify", "rule.toml", file).exit_code for file in ("c.json", "none.json", ".")] == [4, 2, 2]


@pytest.mark.parametrize(
    "words", [["cross", "--certificate", "c.json"], ["--certificate", "rule.toml"], ["--certificate", "-"]]
)
def test_a_batch_or_a_bad_place_is_refused_and_nothing_is_written(symlearn, words):
    assert symlearn("check", "rule.toml", *words).exit_code == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"rule.toml": RULE}


def test_a_check_that_proves_nothing_keeps_an_earlier_certificate(symlearn):
    symlearn("check", "rule.toml", "--set", "a=1", "--certificate", "c.json")
    run = symlearn("check", "rule.toml", "--certificate", "c.json")
    assert (run.exit_code, "left as it was" in run.stderr) == (1, True)
    assert symlearn("verify", "rule.toml", "c.json").exit_code == 0
