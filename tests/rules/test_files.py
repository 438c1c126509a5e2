"""Rule files as people write them, and as symlearn saves them."""

import os
import stat
from pathlib import Path

import pytest

import symlearn as sl
from symlearn.api import prepared
from symlearn.files.output import write_whole

SAVED = Path(__file__).parent / "saved"
CLEAN = """name = "Café"
kind = "learning"
actions = 3
parameters = ["a", "b"]
assume = ["0 < a <= 1"]
B = "a * step"

[set]
b = "1/10"

[define]
step = "1 - b"
"""


@pytest.mark.parametrize(
    ("name", "gain"), [("reward-inaction", "3/128"), ("matrix", "1/16"), ("state", "1/12"), ("two-samples", "1/6")]
)
def test_files_saved_by_the_first_release_keep_their_meaning(name, gain):
    """These samples must never be edited to make a test pass."""
    assert sl.evaluate(SAVED / f"{name}.toml", SAVED / f"{name}.json").gain.exact == gain


@pytest.mark.parametrize(
    "changes",
    [
        {"name": "\ufeffname", "\n": "\r\n"},
        {"\n": "\r"},
        {" = ": "\u00a0=\u00a0"},
        {"kind": "Kind", "learning": " LEARNING ", "[set]": "[Set]", "B =": "b ="},
        {"learning": "ｌｅａｒｎｉｎｇ"},
        {"3": '" 3 "', '"1/10"': "0.1"},
        {"3": "3.0", '"1/10"': "1e-1"},
        {'["a", "b"]': '"a, b"', '["0 < a <= 1"]': '"0 < a ≤ 1"'},
        {'"a * step"': '"""\n  a · # the rate\n  step\n"""'},
    ],
)
def test_a_file_as_people_save_it_is_the_same_rule(changes, tmp_path):
    text = CLEAN
    for old, new in changes.items():
        text = text.replace(old, new)
    (tmp_path / "rule.toml").write_bytes(text.encode())
    rule = sl.load(tmp_path / "rule.toml")
    assert (rule, rule.name) == (sl.loads(CLEAN), "Café")


@pytest.mark.parametrize(
    ("text", "key", "advice"),
    [
        ("ow = 1", "ow", "did you mean own?"),
        ("B = 1\nassumptions = []", "assumptions", "did you mean assume?"),
        ("own = 1", "other", "goes with `own`"),
        ("B = 1\nown = 1\nother = 0", "B", "one form"),
        ("B = 1\nswitch = 1", "switch", "imitation rules"),
        ("B = 1\nsamples = 7", "samples", "6"),
        ("B = 1\nforgone = 1", "forgone", '"true" or "false"'),
        ('B = 1\n[define]\nd = 1\nassume = "n > 2"', "assume", "move it above"),
        ("B = [[1, 1], [1]]", "B", "n rows"),
        ("B = [[1, 1], [1, 1]]\nactions = 3", "B", "the rule has 3"),
        ("B = 1\nsigma = [0, 1]", "sigma", "action 1 has 0"),
        ("B = 1\nsigma = [0.33, 0.33, 0.33]", "sigma", "sum to 99/100"),
        ('B = 1\nsigma = ["a", "1 - a"]\nparameters = ["a"]\n[set]\na = 1', "sigma", "action 2 has 0"),
        ("B = 1\npayoffs = [1, 0]", "payoffs", "below"),
        ("B = 1\npayoffs = [0, inf]", "payoffs", "finite"),
        ('B = 1\nparameters = ["a"]\n[set]\na = "1/0"', "set.a", "divides by zero"),
        ('B = 1\nparameters = ["α"]\n[set]\n"α" = 1\nalpha = 2', "set.α", "twice"),
        ('B = 1\nparameters = ["a"]\nassume = ["a"]', "assume", "expected a condition"),
        ('choose = "1/n"\n[update]\ns = "new(t)"\nt = "new(s)"', "update", "circle"),
        ('choose = "v[i]"\n[update]\nv[i] = "1"', "", "goes in quotes"),
        ("B = “1”", "", "straight quotes"),
        ("B = 1/2", "", "go in quotes"),
        ("B = 1\nB = 2\n", "", "only once"),
    ],
)
def test_a_mistake_names_its_key_and_its_repair(text, key, advice):
    with pytest.raises(sl.InputError) as caught:
        sl.loads('kind = "learning"\n' + text)
    assert caught.value.key == key
    assert advice in caught.value.message


def test_a_pinned_state_with_parameters_must_still_sum_to_one():
    with pytest.raises(sl.InputError, match=r"sigma: .* sum to 1"):
        sl.check(sl.loads('kind = "learning"\nparameters = ["a"]\nB = 1\nsigma = ["a", "1/2"]'))


@pytest.mark.parametrize("word", ["lambda", "beta", "gamma", "N", "E", "α", "k", "r", "p", "t", "y"])
def test_any_free_name_may_be_a_parameter_of_a_learning_rule(word):
    rule = sl.loads(f'kind = "learning"\nparameters = ["{word}"]\nassume = ["0 < {word} <= 1"]\nB = "{word}"')
    assert {result.verdict for result in sl.check(rule).values()} == {"proved"}
    assert word in map(str, sl.derive(rule).g.free_symbols)
    assert sl.evaluate(rule, {"parameters": {word: 0.5}, "state": {"sigma": 0.5}, "bandit": [0, 1]}).gain.exact == "1/8"


@pytest.mark.parametrize("word", ["lambda", "N", "E", "α", "k", "r", "t", "z", "sigma"])
def test_any_free_name_may_be_a_parameter_of_an_imitation_rule(word):
    text = (
        f'kind = "imitation"\nparameters = ["{word}"]\nassume = ["0 < {word} <= 1"]\nswitch = "{word} * max(y - x, 0)"'
    )
    assert {result.verdict for result in sl.check(sl.loads(text)).values()} == {"proved"}
    assert word in map(str, sl.derive(sl.loads(text)).eip.free_symbols)


@pytest.mark.parametrize(("word", "more"), [("p", ""), ("pi", ""), ("k", "samples = 2"), ("r", "explore = 0")])
def test_a_name_that_the_kind_uses_is_refused(word, more):
    with pytest.raises(sl.InputError, match=f"parameters: the name {word} is already used"):
        sl.loads(f'kind = "imitation"\nswitch = 0\nparameters = ["{word}"]\n{more}')


@pytest.mark.parametrize("name", [*sl.catalogue(), *sorted(SAVED.glob("*.toml"))], ids=lambda name: Path(name).name)
def test_a_saved_rule_loads_as_itself(name, tmp_path):
    sl.save(rule := sl.load(name), tmp_path / "copy.toml")
    assert sl.load(tmp_path / "copy.toml").table == rule.table


def test_any_text_survives_saving_and_cannot_steer_a_terminal():
    entry = "𝛼 # a comment long enough for the matrix to take one line a row"
    rule = sl.LearningRule(B=[[entry, 0], [0, entry]], parameters="𝛼", name='"""\\n\n\x1b[2J\x7f\u202e😀\udcff')
    text = sl.dumps(rule)
    assert sl.loads(text).table == rule.table
    assert text.replace("\n", "").isprintable()


def test_options_are_saved_with_the_rule():
    rule = prepared("exp3", {"actions": 3, "set": {"γ": 0.1}, "assume": "w[1] < 2", "environments": "sure"})
    copy = sl.loads(sl.dumps(rule))
    assert (copy, str(copy.values["gamma"])) == (rule, "1/10")
    assert copy != sl.load("exp3")


def test_a_file_comes_before_the_catalogue_and_a_near_name_is_suggested(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert sl.load("Erev_Roth").name == "Erev-Roth"
    Path("cross").write_text(CLEAN, encoding="utf-8")
    assert sl.load("cross").name == "Café"
    with pytest.raises(sl.InputError, match="did you mean erev-roth"):
        sl.load("erev-rot")


def test_a_file_in_another_encoding_is_refused_by_name(tmp_path):
    (tmp_path / "rule.toml").write_bytes(CLEAN.encode("utf-16"))
    with pytest.raises(sl.InputError, match=r"rule\.toml: .* UTF-8"):
        sl.load(tmp_path / "rule.toml")


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def half_written(path, data):
        path.write_text("hal")
        raise OSError(28, "No space left on device")

    (target := tmp_path / "rule.toml").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half_written)
    with pytest.raises(sl.InputError, match="No space left"):
        write_whole(target, "new")
    assert (os.listdir(tmp_path), target.read_text()) == (["rule.toml"], "old")


def test_writing_follows_a_link_and_keeps_permissions(tmp_path):
    (target := tmp_path / ("long" * 62)).touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(target)
    write_whole(link, "new")
    assert (link.is_symlink(), target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (True, "new", 0o600)


def test_a_saved_file_keeps_lists_on_one_line_and_a_formula_on_the_lines_that_were_typed():
    text = 'kind = "imitation"\npayoffs = ["0", "1"]\nswitch = """\n    1 if y > x\n    else 0\n"""\n'
    assert sl.dumps(sl.loads(text)) == text


@pytest.mark.parametrize(("typed", "saved"), [("a", "a.toml"), ("a.toml", "a.toml.txt"), ("a", "a.toml.txt")])
def test_a_missing_file_is_matched_with_one_whose_ending_is_hidden(typed, saved, tmp_path):
    (tmp_path / saved).write_text('kind = "learning"\nB = 1\n')
    with pytest.raises(sl.InputError, match=f"did you mean .*{saved}"):
        sl.load(tmp_path / typed)
