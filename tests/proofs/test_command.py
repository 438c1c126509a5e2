"""`python -m proofs`: selection, the three formats and the exit status."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import proofs
from proofs import steps
from proofs.__main__ import main

ROOT = Path(__file__).parents[2]
ERRATA = ROOT / "docs/reference/errata.md"


def test_json_lists_the_selected_claims():
    command = [sys.executable, "-m", "proofs", "bms.proposition[12]", "--json"]
    rows = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    assert [(row["id"], row["status"], row["ok"]) for row in rows] == [
        ("bms.proposition1", "holds", True),
        ("bms.proposition2", "holds", True),
    ]
    assert all("every n" in row["scope"] for row in rows)
    assert [row["method"] for row in rows] == ["prover, Lean", "prover"]


def test_table_shows_the_correction_and_the_counterexample(capsys):
    assert main(["BMS.Example1"]) == 0
    printed = capsys.readouterr().out
    assert "misprint" in printed
    assert "against: g with the printed inner sum: refuted at n = 2" in printed
    assert "1 of 1 checks came out as stated" in printed


def test_steps_are_listed_on_request(capsys):
    main(["bms.example1", "--steps"])
    assert "proof: It is absolutely expedient: proved" in capsys.readouterr().out


@pytest.mark.parametrize(("options", "sign"), [([], "FAILED"), (["--json"], '"ok": false'), (["--latex"], "FAILED")])
def test_one_failed_step_fails_the_run(monkeypatch, capsys, options, sign):
    (claim,) = proofs.select("bms.example1")
    broken = replace(claim, proof=(*claim.proof[1:], claim.proof[0].falsified()))
    monkeypatch.setattr(proofs, "CLAIMS", (broken,))
    assert main(options) == 1
    assert sign in capsys.readouterr().out


def test_undecided_step_is_not_ok(monkeypatch, capsys):
    monkeypatch.setattr(steps, "SECONDS", 1e-9)
    assert main(["bms.remark1"]) == 1
    assert "time limit" in capsys.readouterr().out


def test_pattern_that_selects_nothing_is_bad_input(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["theorem9"])
    assert stop.value.code == 2
    assert "no claim's id matches 'theorem9'" in capsys.readouterr().err


def test_errata_page_lists_just_the_claims_with_a_correction():
    rows = re.findall(r"^\| `(\w+\.[\w.]+)` \| (\w+) \|", ERRATA.read_text(encoding="utf-8"), re.M)
    assert dict(rows) == {claim.id: claim.status for claim in proofs.CLAIMS if claim.correction}


def test_errata_page_names_each_of_our_own_claims():
    named = re.findall(r"`(?:ours\.)?(\w+)`", ERRATA.read_text(encoding="utf-8"))
    assert {claim.id.removeprefix("ours.") for claim in proofs.select("ours.")} <= set(named)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_whole_document_compiles_with_no_line_off_the_page(tmp_path, capsys):
    assert main(["--latex"]) == 0
    (tmp_path / "proofs.tex").write_text(capsys.readouterr().out, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "proofs.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log


def test_a_reader_that_stops_early_ends_the_run_quietly():
    command = [sys.executable, "-m", "proofs", "bms.example1"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
