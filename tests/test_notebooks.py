"""Runs the notebooks. As a script, it also saves their output."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def executed(path):
    return NotebookClient(nbformat.read(path, as_version=4), record_timing=False).execute()


def answers(notebook):
    """For each cell, what it displays and the verdicts in that."""
    return [
        [
            (sorted(output.get("data", ())), re.findall("(?i)proved|refuted|unknown", shown(output)))
            for output in outputs
        ]
        for outputs in (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    ]


def shown(output):
    data = output.get("data", {})
    return data.get("text/markdown") or data.get("text/plain") or output.text


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_gives_the_verdicts_that_it_was_saved_with(path):
    saved = nbformat.read(path, as_version=4)
    assert answers(executed(path)) == answers(saved), "run `python tests/test_notebooks.py`, and read the result"


def test_the_notebooks_are_saved_with_output_and_no_path():
    assert len(NOTEBOOKS) == 4
    for path in NOTEBOOKS:
        cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
        assert all(cell.outputs for cell in cells)
        assert not re.search(r"(?<![\w}$)])/\w+/\w+", " ".join(shown(each) for cell in cells for each in cell.outputs))


if __name__ == "__main__":
    for path in NOTEBOOKS:
        nbformat.write(executed(path), path)
