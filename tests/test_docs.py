"""Keeps the manual true: runs its examples, follows its links, and compares its reference with the code."""

import dataclasses
import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symlearn as sl

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("[!.]*/README.md")), *MANUAL]
BLOCK = re.compile(r"(?:`(?P<file>[\w.-]+)`:\n\s*)?^```(?P<kind>\w+)\n(?P<body>.*?)^```", re.DOTALL | re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
API = (ROOT / "docs/reference/python.md").read_text("utf-8").partition("\n## SymPy")[0]
BAD_INPUT_OR_BUG = (2, 4)


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def shell(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, env=os.environ | {"PATH": path}, encoding="utf-8", **streams)


def run_session(session):
    for example in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        if command.startswith("pdflatex") and not shutil.which("pdflatex"):
            pytest.skip("needs pdflatex")
        ended = shell(command)
        assert doctest.OutputChecker().check_output(expected, ended.stdout, FLAGS), f"{command}\n{ended.stdout}"
        # An ellipsis matches an error message too.
        assert ended.returncode not in BAD_INPUT_OR_BUG or expected.startswith("error:"), f"{command}\n{ended.stdout}"


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=page_id)
def test_examples_print_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    names = {}
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["file"] and block["kind"] in ("toml", "json", "csv"):
            Path(block["file"]).write_text(block["body"], "utf-8")
        elif block["kind"] == "console":
            run_session(block["body"])
        elif block["kind"] == "pycon":
            test = doctest.DocTestParser().get_doctest(block["body"], names, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs


def links(page):
    """Each link within the repository, as a file and the anchor in it, which may be empty."""
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        yield (page.parent / (path or page.name)).resolve(), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_somewhere(page):
    assert [target for target, _ in links(page) if not target.exists()] == []
    assert [(target, anchor) for target, anchor in links(page) if anchor and anchor not in anchors(target)] == []


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in MANUAL} <= {target for target, _ in links(README)}


def test_the_catalogue_has_the_verdicts_that_symlearn_gives():
    assert shell("symlearn rules --verdicts --timeout 120").stdout == (ROOT / "docs/catalogue.md").read_text("utf-8")


def test_the_reference_lists_every_command():
    commands = re.findall(r"^  (\w+)", shell("symlearn --help").stdout.partition("Commands:")[2], re.MULTILINE)
    listed = re.findall(r"`(\w+)[ `]", (ROOT / "docs/reference/commands.md").read_text("utf-8").split("\n## ")[0])
    assert "check" in commands
    assert set(commands) <= set(listed)


def test_the_api_page_has_a_row_for_each_public_name_and_no_other():
    first_cells = " ".join(re.findall(r"^\| (.+?) \|", API, re.MULTILINE))
    assert set(re.findall(r"`(\w+)", first_cells)) == set(sl.__all__)


def test_the_api_page_gives_the_arguments_of_each_function():
    documented = dict(re.findall(r"`(\w+)\((.*?)\)`", API))
    for name in sl.__all__:
        if inspect.isfunction(function := getattr(sl, name)):
            assert re.findall(r"\w+", documented[name]) == list(inspect.signature(function).parameters), name


def test_the_api_page_names_only_attributes_that_exist():
    rows = re.findall(r"^\| `([A-Z]\w+)` \| (.*) \|$", API, re.MULTILINE)
    assert rows
    for name, description in rows:
        documented = getattr(sl, name)
        attributes = set(dir(documented))
        if dataclasses.is_dataclass(documented):
            attributes |= {field.name for field in dataclasses.fields(documented)}
        if not issubclass(documented, Exception):
            assert set(re.findall(r"`(\w+)`", description)) <= attributes, name
