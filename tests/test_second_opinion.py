import functools
import json
import os
import pickle
import re
import subprocess
import sys
from dataclasses import replace

import pytest
import z3
from click.testing import CliRunner

import symlearn as sl
from symlearn import api
from symlearn.cli.app import app
from symlearn.kernel import algebra, facts, solver, theorems
from symlearn.kernel.terms import ONE, compare, variable
from symlearn.prover.reporting.scripts import scripts_of
from symlearn.run import pool
from symlearn.second_opinion import Disagreement, rechecking

X = variable("x")
FALSE = "(set-logic QF_NRA)(declare-const x Real)(assert (> (* x x) 2.0))(check-sat)"


@functools.cache
def report_of(name):
    return sl.check(name, advice=False, detail=sl.Detail.QUERIES)


def scripts_in(results):
    return list({script: None for result in results for step in result.steps for script in step.queries})


def by_z3(script):
    judge = z3.SolverFor("QF_NRA")
    judge.set("timeout", 20_000)
    judge.from_string(script)
    return str(judge.check())


def with_script(report, script):
    """The report, with one more script in the last obligation of `valid`."""
    *steps, last = report["valid"].steps
    valid = replace(report["valid"], steps=(*steps, replace(last, queries=(*last.queries, script))))
    return replace(report, results={**report, "valid": valid})


def pigeons(holes):
    """Unsatisfiable, and far too slow to show so."""
    names = [f"x{k}" for k in range(holes + 1)]
    places = ("(assert (or " + " ".join(f"(= {x} {k}.0)" for k in range(holes)) + "))" for x in names)
    declared = "".join(f"(declare-const {x} Real)" for x in names)
    return f"(set-logic QF_NRA){declared}{''.join(places)}(assert (distinct {' '.join(names)}))(check-sat)"


@pytest.mark.parametrize("name", sl.catalogue())
def test_z3_finds_every_script_of_the_catalogue_unsatisfiable(name):
    report = report_of(name)
    results = [*report.values(), *[report.assumptions_last] * (report.assumptions_last is not None)]
    assert all(step.queries for result in results for step in result.steps if step.method)
    assert [script for script in scripts_in(results) if by_z3(script) != "unsat"] == []


def test_no_script_of_a_simple_rule_holds_for_lack_of_a_case():
    scripts = scripts_in(report_of("cross").values())
    assert {by_z3(script.replace("(assert (not (and ", "(assert (and true (and ")) for script in scripts} == {"sat"}


def satisfiable(theorem):
    return [script.splitlines()[0] for script in scripts_of(theorem) if by_z3(script) == "sat"]


@pytest.mark.parametrize("term", [(X + 1) ** 2 - X**2, X / X, (X**2 + 2) / (X**2 + 1)])
def test_a_false_identity_from_a_faulty_kernel_has_a_satisfiable_script(monkeypatch, term):
    monkeypatch.setattr(algebra, "are_equal", lambda *sides: True)
    (purpose,) = satisfiable(theorems.by_algebra(compare(term, ">", 0), ONE, (), ()))
    assert "identically" in purpose


@pytest.mark.parametrize(("term", "expression"), [(X**2 + X + 1 - X**2, X + 1), ((X + 1) / (X + 1), ONE)])
def test_a_false_sign_from_a_faulty_kernel_has_a_satisfiable_script(monkeypatch, term, expression):
    monkeypatch.setattr(facts, "plus", lambda *signs: frozenset({1}))
    (purpose,) = satisfiable(theorems.by_algebra(compare(term, ">", 0), expression, (), ()))
    assert "has the sign" in purpose


def test_a_query_is_exported_as_the_kernel_wrote_it_even_if_z3_was_wrong(monkeypatch):
    monkeypatch.setattr(solver, "solve", lambda *query: (False, {}))
    formulas = compare(X**2, ">", 2), compare(X, "<", 2)
    (script,) = scripts_of(theorems.by_solver(formulas, 1000, 0))
    assert solver.Query(formulas).script in script
    assert by_z3(script) == "sat"


@pytest.mark.parametrize("name", ["cross", "erev-roth", "proportional", "similar"])
def test_cvc5_confirms_each_proved_claim(name):
    report = sl.check(name, advice=False)  # without scripts, so it is proved again
    opinion = sl.recheck(report, timeout=120)
    proved = {claim for claim, result in report.items() if result.verdict == "proved"}
    assert opinion.claims.keys() - {"assumptions_last"} == proved
    assert set(opinion.claims.values()) == {"confirmed"}


def test_comparisons_and_claims_are_rechecked_if_they_kept_their_scripts():
    comparison = sl.compare("cross", "reward-inaction", detail=sl.Detail.QUERIES)
    assert sl.recheck(comparison).claims == {"first_dominates": "confirmed"}
    claim = functools.partial(sl.prove, "x^2 <= x", for_payoffs="x")
    assert sl.recheck(claim(detail=sl.Detail.QUERIES)).claims == {"claim": "confirmed"}
    with pytest.raises(sl.InputError, match="QUERIES"):
        sl.recheck(claim())


def test_disagreement_is_an_error_that_names_the_claim():
    with pytest.raises(Disagreement, match=r"disagrees.*02-\d+\.smt2.*proof of valid,") as raised:
        sl.recheck(with_script(report_of("cross"), FALSE))
    assert pickle.loads(pickle.dumps(raised.value)).opinion.claims["unbiased"] == "confirmed"


@pytest.mark.parametrize("words", [["cross"], ["cross", "--json"], ["cross", "no-such-rule"]])
def test_the_command_exits_4_on_disagreement(monkeypatch, words):
    forged = with_script(report_of("cross"), FALSE)
    monkeypatch.setattr(api, "check", lambda *args, **options: forged)
    run = CliRunner().invoke(app, ["check", *words, "--recheck"])
    assert run.exit_code == 4
    assert "error: cross: cvc5 disagrees" in run.stderr


def test_a_time_out_is_not_rechecked(monkeypatch):
    monkeypatch.setattr(rechecking, "ATTEMPTS", (3.0,))
    opinion = sl.recheck(with_script(report_of("cross"), pigeons(20)), timeout=120)
    assert (opinion.claims["valid"], opinion.claims["monotone"]) == ("not_rechecked", "confirmed")
    assert "not re-checked: the probabilities sum to 1" in str(opinion)


def test_a_crash_of_cvc5_is_not_rechecked_and_spares_the_caller(monkeypatch):
    send = pool.Worker.send

    def killing(worker, job, arguments):
        if FALSE in arguments:
            worker.process.kill()
        send(worker, job, arguments)

    monkeypatch.setattr(pool.Worker, "send", killing)
    monkeypatch.setattr(rechecking, "ATTEMPTS", (20.0,))
    opinion = sl.recheck(with_script(report_of("cross"), FALSE), timeout=120)
    assert (opinion.claims["valid"], opinion.claims["monotone"]) == ("not_rechecked", "confirmed")
    assert "the engine was killed" in str(opinion)


def test_without_cvc5_one_line_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cvc5", None)
    with pytest.raises(sl.InputError, match=r"^.*\.\[recheck\].*$"):
        sl.recheck(report_of("cross"))


def test_the_command_writes_the_scripts_that_cvc5_decides(tmp_path):
    words = [sys.executable, "-m", "symlearn", "check", "cross", "--smt2", tmp_path / "a" / "b", "--recheck", "--json"]
    run = subprocess.run(words, capture_output=True, text=True)
    decided = {name: a for o in json.loads(run.stdout)["recheck"]["obligations"] for name, a in o["scripts"].items()}
    assert {path.name: by_z3(path.read_text()) for path in (tmp_path / "a" / "b").glob("*.smt2")} == decided
    assert (run.returncode, set(decided.values())) == (0, {"unsat"})


def test_the_index_lists_every_obligation_and_citation(tmp_path):
    report = report_of("similar")
    paths = sl.export_smt2(report, tmp_path)
    index = (tmp_path / "index.txt").read_text(encoding="utf-8")
    for step in (step for result in report.values() for step in result.steps):
        assert re.search(rf"{'obligation [0-9]+' if step.method else 'cites'}: {re.escape(step.title)}", index)
    assert paths[-1].name in index
    assert "monotone: refuted" in index


def test_an_export_replaces_the_last_one_and_nothing_else(tmp_path):
    first = sl.export_smt2([report_of("cross"), report_of("merged")], tmp_path)
    own = {"99-001.smt2": "(check-sat)", "notes.txt": "mine", "kept.smt2": first[0].read_text()}
    for name, text in own.items():
        (tmp_path / name).write_text(text)
    second = sl.export_smt2(report_of("fermi"), tmp_path)
    assert set(os.listdir(tmp_path)) == {"index.txt", *own, *(path.name for path in second)}
    assert {name: (tmp_path / name).read_text() for name in own} == own


@pytest.mark.parametrize("name", ["index.txt", "01-001.smt2"])
def test_a_user_s_file_in_the_way_stops_the_export_before_any_change(tmp_path, name):
    sl.export_smt2(report_of("fermi"), tmp_path)
    (tmp_path / name).write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(sl.InputError, match="will not replace"):
        sl.export_smt2(report_of("cross"), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    with pytest.raises(sl.InputError, match="not a folder"):
        sl.export_smt2(report_of("cross"), tmp_path / name)


def test_a_user_s_names_stay_in_comments(tmp_path):
    rule = sl.loads(
        'name = "x\\n(assert false)"\nkind = "learning"\nparameters = ["ä", "v0"]\n'
        'assume = ["0 < ä < 1", "0 < v0 < 1"]\nB = "ä * v0"'
    )
    for path in sl.export_smt2(sl.check(rule), tmp_path):
        assert path.read_bytes().isascii()
        assert "assert false" not in path.read_text()
        assert by_z3(path.read_text()) == "unsat"
    assert "x\\n(assert false)" in (tmp_path / "index.txt").read_text(encoding="utf-8")
