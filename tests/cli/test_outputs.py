"""What the commands and functions that write a file may replace, and when they find out."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import symlearn as sl
from symlearn.cli.app import app
from symlearn.dynamics import pictures
from symlearn.files.output import checked_output
from symlearn.rules.files import CATALOGUE

RULE = '# my notes\nkind = "learning"\nparameters = ["a"]\nassume = ["0 < a <= 1"]\nB = "a"\n'
GAME = "payoffs = [[1, 0], [0, 1]]\nsteps = 1\n[second]\npayoffs = [[1, 0], [0, 1]]\n"
WRITERS = [
    ("latex rule.toml", ".tex"),
    ("latex cross rule.toml", ".tex"),
    ("limit rule.toml --small a", ".toml"),
    ("simulate cross game.toml --against rule.toml", ".csv"),
    ("plot rule.toml game.toml", ".svg"),
]


@pytest.fixture(autouse=True)
def with_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rule.toml").write_text(RULE)
    Path("game.toml").write_text(GAME)


@pytest.fixture
def refusal(monkeypatch):
    """The message of a command that must stop before it starts work."""
    for name in ("latex", "compare", "limit", "simulate", "check_many"):
        monkeypatch.setattr(sl, name, None)
    monkeypatch.setattr(pictures, "simulate", None)

    def message(words, *more):
        done = CliRunner().invoke(app, [*words.split(), *more])
        assert (done.exit_code, done.stdout) == (2, "")
        return done.stderr

    return message


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(("words", "ending"), WRITERS)
def test_no_name_of_an_input_is_replaced(words, ending, refusal):
    os.symlink("rule.toml", f"soft{ending}")
    os.link("rule.toml", f"hard{ending}")
    for name in (
        "rule.toml",
        f"../{Path.cwd().name}/rule.toml",
        "absent/../rule.toml",
        f"soft{ending}",
        f"hard{ending}",
    ):
        assert "is an input" in refusal(words, "-o", name)
    assert Path("rule.toml").read_text() == RULE


@pytest.mark.parametrize(("words", "ending"), WRITERS)
def test_a_bad_place_is_refused_before_the_work(words, ending, refusal):
    Path(f"kept{ending}").touch(mode=0o444)
    Path("locked").mkdir(mode=0o555)
    Path(f"folder{ending}").mkdir()
    for name, cause in {
        f"kept{ending}": "read-only",
        f"locked/new{ending}": "read-only",
        f"folder{ending}": "names a folder",
        f"absent/new{ending}": "no folder",
        "x" * 300 + ending: "too long",
        f"{CATALOGUE}/new{ending}": "part of symlearn",
        "new.XLSX": "not a .xlsx file",
        f"new{ending}.gz": "not a .gz file",
        "": "not the name of a file",
    }.items():
        assert cause in refusal(words, "-o", name)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("latex cross -o paper.pdf", "end its name in .tex"),
        ("limit exp3 --small gamma -o first.json", "end its name in .toml"),
        ("simulate cross game.toml --json -o runs.csv", "promises CSV"),
        ("simulate cross game.toml -o game.toml", "is an input"),
        ("limit exp3 --small gamma --json -o -", "needs standard output"),
        ("check cross fermi --smt2 rule.toml/proof", "not a folder"),
        ("check cross fermi --smt2 -", "name of a folder"),
        ("region rule.toml --parameter a --property valid --property monotone", "--property: it takes one value"),
        ("latex rule.toml --parameter a --property valid --property monotone", "--property: it takes one value"),
        ("check cross --timeout 1 --timeout 2", "--timeout: it takes one value"),
        ("simulate cross game.toml -o a.csv --output b.csv", "given a.csv and b.csv"),
    ],
)
def test_requests_that_cannot_all_be_met_are_refused(words, cause, refusal):
    assert cause in refusal(words)


def test_an_option_may_repeat_its_value(run):
    assert json.loads(run("show", "cross", "--actions", "3", "--actions", "3", "--json").stdout)["actions"] == 3


@pytest.mark.parametrize("name", ["runs", "runs.txt", "runs.dat", "runs-0.25"])
def test_an_ending_that_promises_nothing_will_do(name):
    checked_output(name, [".csv"]).write("text")
    assert Path(name).read_text() == "text"


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_written_and_not_replaced(name, run):
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        assert run("simulate", "cross", "game.toml", "-o", name, stdout=log).returncode == 0
    assert Path("log").read_text().startswith("before\npopulation,run,")
    assert sorted(os.listdir()) == ["game.toml", "log", "rule.toml"]


def test_a_rule_or_a_picture_has_standard_output_to_itself(run):
    done = run("limit", "rule.toml", "--small", "a", "-o", "-")
    assert sl.loads(done.stdout).kind == "learning"
    assert "proved" in done.stderr
    with open("picture", "wb") as file:
        run("plot", "cross", "game.toml", "-o", "-", stdout=file)
    assert Path("picture").read_bytes().startswith(b"\x89PNG")


def test_python_keeps_the_files_that_a_result_came_from():
    os.symlink("game.toml", "game.csv")
    os.symlink("rule.toml", "rule.png")
    rule = sl.load("rule.toml")
    found = sl.simulate(rule, "game.toml", set={"a": 1})
    for write in (
        lambda: sl.save(rule, "rule.toml"),
        lambda: found.save("game.csv"),
        lambda: sl.plot(found, output="rule.png"),
        lambda: sl.plot(found).save("rule.png"),
    ):
        with pytest.raises(sl.InputError, match="is an input"):
            write()
    assert (Path("rule.toml").read_text(), Path("game.toml").read_text()) == (RULE, GAME)


@pytest.mark.parametrize("words", ["crosss erev-rot", "fermi erev-rot", "cross --timeout 0.001"])
def test_a_failed_run_keeps_the_earlier_export(words, run):
    sl.export_smt2(sl.check("cross"), "proof")
    before = contents("proof")
    done = run("check", *words.split(), "--smt2", "proof")
    assert done.returncode in (2, 3)
    assert done.stderr.startswith("note: ")
    assert contents("proof") == before


def test_an_export_that_cannot_be_written_keeps_the_earlier_one(monkeypatch):
    def full(path, data):
        raise OSError(28, "No space left on device")

    script, *_ = sl.export_smt2(report := sl.check("cross", detail=sl.Detail.QUERIES), "proof")
    before = contents("proof")
    with pytest.raises(sl.InputError, match="no result"):
        sl.export_smt2([], "proof")
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(sl.InputError, match="No space"):
        sl.export_smt2(report, "proof")
    script.chmod(0o444)
    with pytest.raises(sl.InputError, match="read-only"):
        sl.export_smt2(report, "proof")
    assert contents("proof") == before
