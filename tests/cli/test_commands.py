import json
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["check", "cross"], 0),
        (["check", "erev-roth"], 1),
        (["check", "erev-roth", "--property", "valid"], 0),
        (["check", "erev-roth", "--property", "own-positive"], 1),
        (["check", "erev-roth", "--environments", "binary"], 0),
        (["check", "cross", "--timeout", "0.001"], 3),
        (["compare", "cross", "aspiration"], 0),
        (["region", "reward-inaction", "--parameter", "a", "--property", "monotone"], 0),
        (["limit", "policy-gradient", "--small", "rate"], 1),
    ],
)
def test_exit_status(words, status, run):
    done = run(*words, "--json")
    assert (done.returncode, done.stderr) == (status, "")
    assert json.loads(done.stdout)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "cros"], "did you mean cross?"),
        (["check", "reward-inaction", "--set", "a=2"], "contradict"),
        (["check", "cross", "--property", "improving"], "property"),
        (["check", "similar", "--actions", "4"], "for 3 actions"),
        (["compare", "cross", "fermi"], "kind"),
        (["derive", "cross", "--population", "1,2"], "imitation"),
        (["evaluate", "cross", "absent.json"], "absent.json"),
    ],
)
def test_bad_input_gets_one_message(words, message, run):
    done = run(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_printed_counterexample_is_evaluated_again(run, tmp_path):
    result = json.loads(run("check", "erev-roth", "--json").stdout)["properties"]["absolutely_expedient"]
    (tmp_path / "case.json").write_text(json.dumps(result["counterexample"]))
    g = json.loads(run("evaluate", "erev-roth", "case.json", "--json").stdout)["g"]
    assert g == result["values"]["g"]
    assert g.startswith("-")


def test_a_counterexample_holds_the_parameters_that_were_set(run):
    result = json.loads(run("check", "fermi", "--set", "beta=0.5", "--json").stdout)["properties"]["improving"]
    assert result["counterexample"]["parameters"] == {"beta": "1/2"}


def test_the_first_order_rule_is_saved_as_a_rule_file(run):
    assert run("limit", "exp3", "--small", "gamma", "-o", "first.toml").returncode == 0
    assert run("compare", "cross", "first.toml", "--latex").stdout.count("proposition") > 1


def test_a_name_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "rule.toml").write_text('name = "a\\u001b[31m\\nb"\nkind = "learning"\nB = 1\n')
    for command in ("check", "derive", "show"):
        assert "\x1b" not in run(command, "rule.toml").stdout


def test_the_command_itself_loads_no_heavy_library():
    script = (
        "import sys, atexit; from symlearn.cli import main; sys.argv = ['symlearn', 'check', 'erev-roth'];"
        "atexit.register(lambda: print(sorted({'sympy', 'z3', 'flint', 'numpy'} & set(sys.modules)))); main()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=False)
    assert done.stdout.splitlines()[-1] == "[]"


@pytest.mark.parametrize(
    "words",
    [["compare", "cross", "cross"], ["region", "reward-inaction", "--parameter", "a", "--property", "valid"]],
)
def test_json_holds_the_latex_if_both_are_asked_for(run, words):
    assert "proposition" in json.loads(run(*words, "--latex", "--json").stdout)["latex"]
