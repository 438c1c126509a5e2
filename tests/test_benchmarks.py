import json

import pytest

import symlearn as sl
from benchmarks import against_solvers, baseline, direct, generated
from benchmarks.__main__ import main
from benchmarks.baseline import Run, Shortcut
from benchmarks.solve import loaded


@pytest.mark.parametrize(
    ("name", "size", "sure", "answer"),
    [
        ("cross", 2, False, "unsat"),
        ("cross", 3, True, "unsat"),
        ("similar", 3, True, "unsat"),
        ("merged", 3, True, "sat"),
        ("pursuit", 2, True, "sat"),
        ("proportional", 2, True, "unsat"),
        ("imitate-if-better", 2, True, "unsat"),
        ("imitate-if-better", 2, False, "sat"),
    ],
)
def test_the_direct_encoding_has_the_known_answer(name, size, sure, answer):
    assert loaded("z3")(direct.script(sl.load(name), size, sure)) == answer


def test_only_rules_with_exp_are_left_out():
    for rule in filter(direct.is_of_the_papers, map(sl.load, sl.catalogue())):
        has_exp = any("exp(" in str(formula) for formula in rule.every_formula())
        assert direct.is_algebraic(rule) != has_exp


def test_sure_payoffs_prove_only_where_the_gain_depends_on_means():
    proves = [against_solvers.shortcut(sl.load(name), [2], True).proves for name in ("proportional", "erev-roth")]
    assert proves == [True, False]


def test_what_reached_the_cap_is_not_tried_again_and_a_sure_proof_may_not_count(monkeypatch):
    monkeypatch.setattr(direct, "script", lambda rule, size, sure: sure)
    monkeypatch.setattr(baseline, "solved", lambda sure, solver, cap: ("proved", 1, 0) if sure else ("unknown", cap, 0))
    runs = list(baseline.runs("cross", sl.load("cross"), [2, 3], Shortcut(proves=False), 20))
    assert [(run.size, run.verdict) for run in runs if run.solver == "z3"] == [
        (2, "inconclusive"),
        (2, "unknown"),
        (3, "inconclusive"),
    ]


def test_a_solver_is_killed_at_the_cap():
    verdict, seconds, megabytes = baseline.solved(direct.script(sl.load("cross"), 10, False), "cvc5", 0.1)
    assert (verdict, seconds) == ("unknown", 0.1)
    assert megabytes > 1


def test_the_figures_count_a_time_out_as_the_cap_and_notice_disagreement():
    def case(seconds, *runs):
        rivals = [Run("r", 2, "sure", "z3", *run, 0) for run in runs]
        return against_solvers.Case("r", 2, "proved", seconds, 2 * seconds, rivals, 20)

    cases = [case(0.02), case(0.2, ("proved", 2), ("proved", 9)), case(0.5, ("refuted", 0.1))]
    figures = list(against_solvers.summary(cases).values())
    assert figures == ["3 of 3", "2 of 3", "r at 2", "1,000×", "500×", "400 ms (r at 2)"]


def test_the_matrices_need_elimination():
    report = sl.check(sl.loads(generated.matrix_rule(20)), advice=False)
    assert (report["cross_negative"].verdict, report["absolutely_expedient"].verdict) == ("refuted", "proved")


def test_a_run_prints_markdown_and_reuses_its_baseline(tmp_path, capsys):
    words = ["solvers", "--rules", "similar", "fermi", "--baseline", str(saved := tmp_path / "runs.json")]
    main(words)
    assert "| cases on which they disagree | none |" in capsys.readouterr().out
    runs = json.loads(saved.read_text())
    saved.write_text(json.dumps(runs | {"runs": [runs["runs"][0] | {"seconds": 12.5}]}))
    main(words)
    assert "/ 12.5 s |" in capsys.readouterr().out
