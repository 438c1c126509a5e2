"""What differs between terminals and systems: colour, encodings, and the shell's redirection."""

import os
import subprocess
import sys

import pytest
import rich.console

import symlearn as sl
from symlearn.cli.printing import show


@pytest.mark.parametrize(
    ("system", "obeys_codes", "terminal", "is_coloured"),
    [
        ("linux", True, "xterm", True),
        ("linux", True, "dumb", False),
        ("win32", True, "", True),
        ("win32", False, "", False),
    ],
)
def test_only_a_terminal_that_obeys_colour_codes_gets_them(
    system, obeys_codes, terminal, is_coloured, monkeypatch, capsys
):
    report = sl.check("cross", "valid")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", terminal)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(rich.console, "detect_legacy_windows", lambda: not obeys_codes)
    show(report, as_json=False)
    assert ("\x1b[" in capsys.readouterr().out) == is_coloured


@pytest.mark.parametrize("words", [["symlearn", "derive", "cross"], ["proofs", "bms.lemma1"]])
def test_redirected_output_is_utf_8_in_any_code_page(words):
    ended = subprocess.run(
        [sys.executable, "-m", *words], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert not ended.stdout.decode("utf-8").isascii()


def test_show_writes_a_file_with_no_help_from_the_shell(run, tmp_path):
    assert run("show", "cross", "-o", "mine.toml").stdout == ""
    assert sl.load(tmp_path / "mine.toml") == sl.load("cross")
    assert "is an input" in run("show", "mine.toml", "--actions", "2", "-o", "mine.toml").stderr


def test_the_version_is_that_of_the_package(run):
    assert run("--version").stdout == f"symlearn {sl.__version__}\n"
