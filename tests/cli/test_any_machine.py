"""What differs between terminals and systems: colour, width, encodings, and the shell's redirection."""

import contextlib
import os
import re
import subprocess
import sys

import pytest
import rich.console

import symlearn as sl
from symlearn.cli.printing import show
from symlearn.render.table import width_of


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


def on_a_terminal(words, width):
    """What a terminal of that width shows, without the colours."""
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (40, width))
    shown = b""
    command, settings = [sys.executable, "-m", "symlearn", *words], os.environ | {"COLUMNS": ""}
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=settings):
        os.close(terminal)
        with open(screen, "rb", buffering=0) as reader, contextlib.suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown.decode())


@pytest.mark.parametrize(
    "words",
    [
        ["check", "erev-roth", "--steps"],
        ["check", "cross", "fermi", "--recheck"],
        ["derive", "fermi"],
        ["rules"],
        ["check", "cross", "--enviroments", "sure"],
        ["check", "no-such-rule-as-this"],
    ],
)
def test_output_fits_the_terminal_and_a_pipe_gets_whole_lines(words, run):
    piped = run(*words)
    whole, shown = piped.stdout + piped.stderr, on_a_terminal(words, 60)
    assert max(map(width_of, shown.splitlines())) <= 60 < max(map(width_of, whole.splitlines()))
    assert set(whole.split()) <= set(shown.split())


def test_show_writes_a_file_with_no_help_from_the_shell(run, tmp_path):
    assert run("show", "cross", "-o", "mine.toml").stdout == ""
    assert sl.load(tmp_path / "mine.toml") == sl.load("cross")
    assert "is an input" in run("show", "mine.toml", "--actions", "2", "-o", "mine.toml").stderr


def test_the_version_is_that_of_the_package(run):
    assert run("--version").stdout == f"symlearn {sl.__version__}\n"


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="it reads the child's peak memory")
def test_the_command_frees_the_arrays_of_past_steps(tmp_path):
    (tmp_path / "game.toml").write_text('bandit = ["1/3", "1/2", "2/3"]')

    def peak_memory(steps):
        words = f"-m symlearn simulate cross game.toml --summary --runs 20000 --steps {steps} -o out.csv".split()
        with subprocess.Popen([sys.executable, *words], cwd=tmp_path) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak_memory(300) < 3 * peak_memory(10)
