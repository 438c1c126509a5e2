import contextlib
import json
import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

import symlearn as sl
from symlearn.batch import cluster, grid
from symlearn.batch import running as batch

COMMAND = [sys.executable, "-m", "symlearn", "check"]
PROVED = 'kind = "learning"\nB = "1/2"'
REFUTED = 'kind = "imitation"\nswitch = "1 if y > x else 0"'
BAD = 'kind = "learning"\nB = "1 +"'
NAMES = [f"c{k}" for k in range(12)]
CYCLIC_SUM = " + ".join(f"{NAMES[k - 2]} / ({NAMES[k - 1]} + {NAMES[k]})" for k in range(12))
SLOW = f"""kind = "imitation"
parameters = {NAMES}
assume = {[f"{name} > 0" for name in NAMES]}
switch = "6 * y / ({CYCLIC_SUM})"
"""  # it is valid just if Shapiro's cyclic inequality holds, which it does
ENDLESS = """kind = "learning"
parameters = ["c[i]"]
assume = ["n <= 5", "all(0 <= c[m] <= 1 for m in actions)"]
environments = "binary"
own = "sigma[i] + (1 - sigma[i]) * step"
other = "sigma[i] * (1 - step)"
[define]
crowded = "sum(1 for m in actions if m != j and 1 - sigma[m] < c[j]) >= 2"
step = "0 if crowded and sigma[j] == max(c[j] for m in actions) else x / (1 + min(1 - sigma[m] for m in actions))"
"""  # the search works for minutes on whether it is unbiased


def check(*words, **options):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)


def folder_of(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.toml").write_text(text)
    return folder


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0:0.3:0.1", ["0", "1/10", "1/5", "3/10"]),
        ("0:1:2/5", ["0", "2/5", "4/5"]),
        (" 1 : −1 : −1 ", ["1", "0", "-1"]),
        ("1e-2:.01:1", ["1/100"]),
        ("0.1, sqrt(2)/2,", ["0.1", "sqrt(2)/2"]),
    ],
)
def test_a_grid_has_exact_values(text, values):
    assert grid.points({"a": text}) == [{"a": value} for value in values]


@pytest.mark.parametrize(
    "axes",
    [{"a": text} for text in ("0:1", "0:1:0", "1:0:1", "0:1:1/0", "0:x:1", "", "0:1:1e-99", "0:1e999999999:1")]
    + [{"a": "0:1:0.01", "b": "0:1:0.01"}, {"a": range(10**12)}, {"a": []}],
)
def test_a_bad_or_huge_grid_is_refused(axes):
    with pytest.raises(sl.InputError, match=r"^grid"):
        sl.check_many("reward-inaction", grid=axes)


def test_a_parameter_is_not_both_set_and_varied():
    with pytest.raises(sl.InputError, match="also given by set"):
        sl.check_many("reward-inaction", grid={"a": [1]}, set={"a": 1})


def test_every_rule_meets_every_point_in_order():
    rule = sl.loads('kind = "imitation"\nname = "scaled"\nparameters = ["a", "b"]\nswitch = "a * b * max(y - x, 0)"')
    seen = []
    found = sl.check_many(
        [rule, rule], "valid", grid={"a": "1:2:1", "b": [0.5, 1]}, on_result=lambda *call: seen.append(call)
    )
    assert [(o.label, o.report["valid"].verdict) for o in found] == 2 * [
        ("scaled a=1 b=0.5", "proved"),
        ("scaled a=1 b=1", "proved"),
        ("scaled a=2 b=0.5", "proved"),
        ("scaled a=2 b=1", "refuted"),
    ]
    assert sorted((id(outcome), total) for outcome, total in seen) == sorted((id(outcome), 8) for outcome in found)


def test_a_folder_gives_its_rule_files_and_nothing_else(tmp_path):
    folder_of(tmp_path, b=PROVED, **{"._b": "junk"})
    (tmp_path / "A.TOML").write_text(REFUTED)
    (tmp_path / "notes.txt").write_text("junk")
    (tmp_path / "empty").mkdir()
    found = sl.check_many([tmp_path, tmp_path / "empty"])
    assert [(os.path.basename(o.source), o.status) for o in found] == [("A.TOML", 1), ("b.toml", 0), ("empty", 2)]


def test_bad_and_slow_rules_stop_no_other_and_the_worst_status_wins(tmp_path):
    folder_of(tmp_path, a=SLOW, b=BAD, c=REFUTED, d=PROVED)
    slow, bad, refuted, proved = found = sl.check_many(tmp_path, timeout=5, advice=False)
    assert [outcome.status for outcome in found] == [3, 2, 1, 0]
    assert bad.problem.startswith("B: ")
    growing = [(proved,), (proved, slow), (refuted, slow, proved), (refuted, bad, slow)]
    assert [batch.Batch(outcomes).status for outcomes in growing] == [0, 3, 1, 2]


def test_any_executor_will_do_and_is_left_running():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        found = sl.check_many(["cross", "fermi"], executor=executor, advice=False)
        assert executor.submit(abs, -1).result() == 1
    assert [outcome.status for outcome in found] == [0, 1]
    assert found[1].report["improving"].counterexample


def test_a_lost_task_costs_one_check():
    class Losing(ThreadPoolExecutor):
        def submit(self, task, rule, **values):
            return super().submit(task, rule, **values) if rule.kind == "learning" else super().submit(divmod, 1, 0)

    with Losing(1) as executor:
        lost, kept = sl.check_many(["fermi", "cross"], executor=executor)
    assert (lost.status, kept.status) == (3, 0)
    assert "the executor failed" in lost.problem


def test_the_summary_shows_verdicts_errors_and_totals_as_text(tmp_path):
    run = check(".", cwd=folder_of(tmp_path, bad=BAD, **{"red\x1b[31m": REFUTED}))
    assert (run.returncode, run.stderr) == (2, "")
    assert "red\\x1b[31m.toml   proved   proved      refuted" in run.stdout
    assert "bad.toml: B: " in run.stdout
    assert run.stdout.endswith("2 checks: 1 refuted, 1 bad input\n")


def test_a_json_line_is_the_single_rule_s_object_and_its_place():
    run = check("reward-inaction", "--grid", "a=0:1:1", "--json")
    lines = {line["set"]["a"]: line for line in map(json.loads, run.stdout.splitlines())}
    alone = json.loads(check("reward-inaction", "--set", "a=1", "--json").stdout)
    assert lines["1"] == {"source": "reward-inaction", "set": {"a": "1"}, "status": 0, **alone}
    assert "contradict" in lines["0"]["error"]
    assert run.returncode == 2


def test_a_terminal_gets_a_progress_bar_beside_the_json():
    ours, theirs = pty.openpty()
    words, environment = [*COMMAND, "cross", "similar", "--json"], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=theirs, env=environment) as process:
        os.close(theirs)
        drawn = b""
        with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                drawn += chunk
        assert len(list(map(json.loads, process.stdout))) == 2
    assert b"2/2" in drawn


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_lines_come_as_checks_end_and_an_interrupt_leaves_no_process(tmp_path, sent, status):
    folder_of(tmp_path, a=ENDLESS, b=PROVED, c=ENDLESS, d=ENDLESS)
    words = [*COMMAND, tmp_path, "--json", "--jobs", "2", "--timeout", "600"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert json.loads(process.stdout.readline())["source"].endswith("b.toml")
            time.sleep(0.2)
            workers = psutil.Process(process.pid).children()
            process.send_signal(sent)
            assert process.communicate(timeout=60) == ("", "")
        finally:
            process.kill()
    assert process.returncode == status
    assert len(workers) == 2
    assert not any(worker.is_running() for worker in workers)


def test_a_dask_cluster_runs_the_checks(tmp_path):
    folder_of(tmp_path, a=PROVED, b=REFUTED)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path / "dask")}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as local, Client(local) as client:
        run = check(".", "--dask", local.scheduler_address, "--json", cwd=tmp_path)
        (executed,) = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
        found = sl.check_many("reward-inaction", grid={"a": [0, 1]}, executor=client.get_executor())
    assert {line["source"]: line["status"] for line in map(json.loads, run.stdout.splitlines())} == {
        "a.toml": 0,
        "b.toml": 1,
    }
    assert (run.returncode, executed) == (1, 2)
    assert [outcome.status for outcome in found] == [2, 0]


def test_a_malformed_address_gets_one_line():
    run = check("cross", "--dask", "127.0.0.1:port")
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert run.stderr.startswith("error: --dask: ")


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(sl.InputError, match=r"\.\[dask\]"), cluster.dask("tcp://127.0.0.1:0"):
        pass


def test_a_bug_in_one_check_is_that_checks_outcome(monkeypatch):
    def faulty(rule, **arguments):
        if rule.kind == "imitation":
            raise sl.InternalError("the core disagrees")
        return sound(rule, **arguments)

    sound = batch.api.check
    monkeypatch.setattr(batch.api, "check", faulty)
    found = sl.check_many(["fermi", "cross"])
    assert ([outcome.status for outcome in found], found.status) == ([4, 0], 4)
    assert "fermi: this is a bug in symlearn" in str(found)
    assert str(found).endswith("1 all proved, 1 stopped by a bug in symlearn")


def test_a_cluster_that_closes_costs_only_the_checks_that_are_left(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path / "dask")}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as local:
        words = [*COMMAND, "reward-inaction", "--grid", "a=0.002:1:0.002", "--json", "--dask", local.scheduler_address]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as process:
            try:
                first = process.stdout.readline()
                local.close()
                rest, errors = process.communicate(timeout=120)
            finally:
                process.kill()
    statuses = [json.loads(line)["status"] for line in (first + rest).splitlines()]
    assert (len(statuses), set(statuses), process.returncode) == (500, {0, 3}, 3)
    assert b"Traceback" not in errors
