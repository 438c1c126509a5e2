"""Workers: a hard time limit, crashes that are owned up to, and no process left behind."""

import _thread
import gc
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import symlearn as sl
from symlearn.run import pool

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
CASE = {"state": {"sigma": "1/2"}, "bandit": [0, 1]}
ENDLESS = "sum(range(10**18))"  # one call into C, which never lets another thread run
COMMAND = "from symlearn.cli import main; main()"


def start_with(fault, before):
    """A worker's start-up code, with a fault just before it would send one property's verdict."""
    patch = f"""
import os, pathlib, signal
from symlearn.run import jobs
def check(rule, wanted, known, *rest, real=jobs.check):
    for name, result in real(rule, wanted, known, *rest):
        if name == {before!r} and name not in known:
            {fault}
        yield name, result
jobs.check = check
"""
    return pool.START.removesuffix("main()") + f"exec({patch!r}); main()"


@pytest.fixture
def fresh_pool():
    pool.shut_down()
    yield
    pool.shut_down()


def eventually(condition):
    """The wait is only a guard against hanging for ever."""
    end = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < end
        time.sleep(0.02)
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize(
    "fault",
    [
        "os.kill(os.getpid(), signal.SIGKILL)",
        "os.write(2, b'GNU MP: Cannot allocate memory'); os.abort()",
        pytest.param("bytearray(5 * 2**30)", marks=linux),
    ],
)
def test_running_out_of_memory_costs_one_verdict(fault, fresh_pool, monkeypatch):
    monkeypatch.setattr(pool, "START", start_with(fault, before="monotone"))
    report = sl.check("cross")
    assert "memory" in report["monotone"].reason
    assert [result.verdict for result in report.values()] == ["proved"] * 4 + ["unknown"] + ["proved"] * 3


@pytest.mark.parametrize("fault", ["1 / 0", "os.abort()", "os.kill(os.getpid(), signal.SIGSEGV)", "os._exit(1)"])
def test_a_crash_is_our_bug_and_no_verdict(fault, fresh_pool, monkeypatch):
    monkeypatch.setattr(pool, "START", start_with(fault, before="monotone"))
    with pytest.raises(sl.InternalError, match=r"bug in symlearn.*crashed"):
        sl.check("cross")
    assert sl.check("proportional")["improving"].verdict == "proved"


def test_a_crash_ends_the_command_with_status_4():
    code = f"from symlearn.run import pool; pool.START = {start_with('1 / 0', before='valid')!r}; {COMMAND}"
    ended = subprocess.run([sys.executable, "-c", code, "check", "cross"], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (4, "")
    assert "bug in symlearn" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_a_job_that_gives_up_is_heard(fresh_pool, monkeypatch):
    fault = "import symlearn; raise symlearn.TimeLimit('no series')"
    monkeypatch.setattr(pool, "START", start_with(fault, before="valid"))
    with pytest.raises(sl.TimeLimit, match=r"^no series$"):
        sl.check("cross")


def test_the_time_limit_ends_a_stuck_worker_and_keeps_what_was_settled(fresh_pool, monkeypatch):
    monkeypatch.setattr(pool, "START", start_with(ENDLESS, before="unbiased"))
    sl.check("cross", "valid")
    (worker,) = pool._idle
    report = sl.check("cross", timeout=2)
    assert [result.verdict for result in report.values()] == ["proved"] + ["unknown"] * 7
    assert "time limit" in report["monotone"].reason
    assert worker.process.returncode == -signal.SIGKILL


def test_the_time_limit_holds_when_the_worker_does_not_even_read(fresh_pool):
    pool.warm()
    pool._idle[0].process.send_signal(signal.SIGSTOP)
    with pytest.raises(sl.TimeLimit):
        sl.derive(sl.LearningRule(B=1, description="longer than a pipe holds " * 20_000), timeout=0.2)


def test_a_worker_that_died_while_idle_is_replaced(fresh_pool):
    pool.warm()
    pool._idle[0].process.kill()
    pool._idle[0].process.wait()
    assert sl.evaluate("cross", CASE).gain.exact == "1/4"


def test_an_engine_that_cannot_start_gives_unknown(fresh_pool, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert {result.verdict for result in sl.check("cross").values()} == {"unknown"}


@linux
@pytest.mark.parametrize(("sent", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_no_process_outlives_the_command(sent, status, tmp_path):
    note = tmp_path / "pid"
    start = start_with(f"pathlib.Path({str(note)!r}).write_text(str(os.getpid())); {ENDLESS}", before="valid")
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "  # a background job ignores it
    code += f"from symlearn.run import pool; pool.START = {start!r}; {COMMAND}"
    command = subprocess.Popen([sys.executable, "-c", code, "check", "cross"], stderr=subprocess.PIPE, text=True)
    worker = int(eventually(lambda: note.exists() and note.read_text()))
    try:
        command.send_signal(getattr(signal, sent))
        assert "Traceback" not in command.communicate(timeout=60)[1]
        assert command.returncode == status
        eventually(lambda: not is_running(worker))
    finally:
        if is_running(worker):
            os.kill(worker, signal.SIGKILL)


@pytest.mark.parametrize("words", [["check", "cross"], ["rules"]])
def test_a_closed_pipe_ends_the_command_quietly_and_not_as_a_verdict(words):
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([sys.executable, "-c", COMMAND, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_a_script_needs_no_main_guard_and_its_folder_cannot_shadow_the_solver(tmp_path):
    (tmp_path / "z3.py").write_text("raise SystemExit")
    (tmp_path / "script.py").write_text("import symlearn as sl\nprint(sl.check('cross')['monotone'].verdict)")
    ended = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("proved\n", "")


def test_threads_get_their_own_answers_and_a_worker_outlives_its_thread(fresh_pool):
    def gain(size):
        return sl.evaluate("cross", {"state": {"sigma": "1/2"}, "bandit": [0, f"1/{size}"]}).gain.exact

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(gain, range(1, 31))) == [f"1/{4 * size**2}" for size in range(1, 31)]
    workers = set(pool._idle)
    assert gain(1) == "1/4"
    assert set(pool._idle) == workers


def test_an_interrupted_thread_stops_its_job(fresh_pool, monkeypatch):
    monkeypatch.setattr(pool, "START", start_with(ENDLESS, before="valid"))
    with ThreadPoolExecutor(1) as threads:
        check = threads.submit(sl.check, "cross")
        pool.interrupt(eventually(lambda: list(pool._busy)))
        assert isinstance(check.exception(), KeyboardInterrupt)
    assert not pool._alive


def test_a_ctrl_c_that_wakes_no_wait_still_stops_the_job(fresh_pool, monkeypatch):
    """So it is on Windows. `interrupt_main` does the same everywhere, since it sends no signal."""
    monkeypatch.setattr(pool, "START", start_with(ENDLESS, before="valid"))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        threading.Timer(0.5, _thread.interrupt_main).start()
        with pytest.raises(KeyboardInterrupt):
            sl.check("cross", timeout=10**6)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert not pool._alive


def test_a_library_that_uses_the_standard_streams_disturbs_no_job(fresh_pool, monkeypatch):
    monkeypatch.setattr(pool, "START", start_with("os.read(0, 1); os.write(1, b'noise')", before="valid"))
    assert sl.check("cross", "valid")["valid"].verdict == "proved"


@linux
def test_a_thousand_calls_leave_no_threads_files_or_memory(fresh_pool):
    def held():
        gc.collect()
        return threading.active_count(), len(os.listdir("/proc/self/fd")), len(pool._alive)

    rule = sl.load("cross")
    sl.evaluate(rule, CASE)
    before = held()
    tracemalloc.start()
    try:
        for _ in range(1000):
            sl.evaluate(rule, CASE)
        eventually(lambda: all(now <= then for now, then in zip(held(), before, strict=True)))
        assert tracemalloc.get_traced_memory()[0] < 300_000
    finally:
        tracemalloc.stop()
