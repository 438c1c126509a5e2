import re
import shutil
import subprocess

import pytest

from symlearn.render.latex.source import PACKAGES


@pytest.fixture
def typeset(tmp_path):
    """Compiles fragments in the narrowest standard article, or a whole document, and returns the text of the PDF."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext")

    def run(source: str) -> str:
        if not source.startswith(r"\documentclass"):
            source = rf"\documentclass[11pt]{{article}}{PACKAGES}\begin{{document}}" + f"\n{source}\n\\end{{document}}"
        (tmp_path / "page.tex").write_text(source, encoding="ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
        status = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode
        log = (tmp_path / "page.log").read_text(encoding="latin-1")
        assert re.findall(r"(?m)^(?:! |Overfull|Missing character).*\n.*\n.*", log) == []
        assert status == 0
        return subprocess.check_output(["pdftotext", "-enc", "UTF-8", "page.pdf", "-"], cwd=tmp_path, encoding="utf-8")

    return run
