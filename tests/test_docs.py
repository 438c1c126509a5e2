"""Runs the examples in the README and the manual."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`(?P<file>[\w.-]+)`:\n\s*)?^```(?P<kind>\w+)\n(?P<body>.*?)^```", re.DOTALL | re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def shell(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run(command, shell=True, env=os.environ | {"PATH": path}, check=False, **streams).stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_print_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    names = {}
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["file"] and block["kind"] in ("toml", "json", "csv"):
            Path(block["file"]).write_text(block["body"], "utf-8")
        elif block["kind"] == "console":
            for example in re.split(r"^\$ ", block["body"], flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                printed = shell(command)
                assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{command}\n{printed}"
        elif block["kind"] == "pycon":
            test = doctest.DocTestParser().get_doctest(block["body"], names, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_of_verdicts_is_current():
    assert shell("symlearn rules --verdicts --timeout 120") == (ROOT / "docs" / "catalogue.md").read_text("utf-8")
