"""Hands jobs to worker processes: one for each concurrent call, kept for the next, and killed at the deadline."""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Iterable, Iterator
from typing import IO, Any

# FLINT, GMP and Z3 abort or raise when they get no memory, and only their last words tell that from a bug.
NO_MEMORY = re.compile(r"(unable to|cannot) (re)?allocate|out of memory|bad_alloc|MemoryError", re.IGNORECASE)
TIMED_JOBS = ("recheck",)  # these are told the seconds left, for another solver's own limit; all others count work
IDLE_WORKERS = max(4, os.cpu_count() or 1)
# `multiprocessing` would run a script with no __main__ guard again. The worker takes symlearn from where the parent
# found it, but lets nothing else in that folder, or in the current one (-P), stand in for a library.
START = (
    "import sys; sys.path.insert(0, sys.argv[1]); import symlearn; sys.path.append(sys.path.pop(0)); "
    "from symlearn.run.worker import main; main()"
)
# Each question to Z3 takes some megabytes, which glibc would otherwise hand back and ask for again every time.
KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


class Stopped(Exception):
    """A job ended early: at its deadline, or else for want of memory or of an engine."""

    def __init__(self, why: str, timed_out: bool = False) -> None:
        super().__init__(why)
        self.timed_out = timed_out


class Crashed(Stopped):
    """A job ended early through a fault in the program that ran it."""


class Worker:
    """A process, and a thread that does all the talking to it, so that no caller can block on a pipe."""

    def __init__(self) -> None:
        self.requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.messages: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
        started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError] = queue.SimpleQueue()
        threading.Thread(target=self._serve, args=(started,), daemon=True).start()
        if isinstance(process := started.get(), OSError):
            raise Stopped(f"the engine could not start ({process.strerror})")
        self.process = process

    def _serve(self, started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError]) -> None:
        """The process is started here because Linux kills it when the thread that started it ends."""
        try:
            with tempfile.TemporaryFile() as log:
                self._talk(started, log)
        except OSError as error:
            started.put(error)

    def _talk(self, started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError], log: IO[bytes]) -> None:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", START, PACKAGE_FOLDER],
            env=KEEP_MEMORY | os.environ,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if "SYMLEARN_DEBUG" in os.environ else log,
            start_new_session=True,
        )
        started.put(process)
        assert process.stdin and process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), process:
            while request := self.requests.get():
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                while (message := pickle.load(process.stdout))[0] == "answer":
                    self.messages.put(message)
                self.messages.put(message)
        status = process.wait()
        if status < 0 and -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            self.messages.put(("exhausted", pickle.dumps("the engine was killed, perhaps for want of memory")))
            return
        log.seek(max(log.seek(0, os.SEEK_END) - 300, 0))
        last_words = " ".join(log.read().decode(errors="replace").split())
        self.messages.put(("failed", pickle.dumps(f"its process ended with status {status} {last_words}".strip())))

    def send(self, job: str, arguments: tuple[Any, ...]) -> None:
        self.requests.put(pickle.dumps((job, arguments)))

    def receive(self, deadline: float) -> tuple[str, Any]:
        """The next message that is an "answer", "done" or "refused". Any other is raised."""
        try:
            kind, packed = self.messages.get(timeout=min(max(deadline - time.monotonic(), 0), threading.TIMEOUT_MAX))
        except queue.Empty:
            raise Stopped("the time limit was reached", timed_out=True) from None
        content = pickle.loads(packed)
        if kind == "interrupted":
            raise KeyboardInterrupt
        if kind == "exhausted":
            raise Stopped(content)
        if kind == "failed":
            last_line = content.strip().splitlines()[-1]
            if NO_MEMORY.search(last_line):
                raise Stopped("the engine ran out of memory")
            raise Crashed(f"the engine crashed ({content if 'SYMLEARN_DEBUG' in os.environ else last_line})")
        return kind, content

    def kill(self) -> None:
        self.process.kill()
        self.requests.put(None)
        self.process.wait()
        _alive.discard(self)


_idle: list[Worker] = []
_alive: set[Worker] = set()
_busy: dict[threading.Thread, Worker] = {}
_interrupted: weakref.WeakSet[threading.Thread] = weakref.WeakSet()


def _take() -> Worker:
    with contextlib.suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.kill()
        return worker
    _alive.add(worker := Worker())
    return worker


def warm() -> None:
    """Starts a worker now, so that it loads while the caller does."""
    with contextlib.suppress(Stopped):
        _idle.append(_take())


def run(job: str, deadline: float, *arguments: Any) -> Iterator[Any]:
    """The answers of a job in `jobs`, as they come. Raises the errors meant for users as the job does, or `Stopped`."""
    thread, worker, kind = threading.current_thread(), _take(), "answer"
    is_spent = False  # it says so when it holds too much memory
    try:
        _busy[thread] = worker
        if thread in _interrupted:
            raise KeyboardInterrupt
        worker.send(job, (deadline - time.monotonic(), *arguments) if job in TIMED_JOBS else arguments)
        while kind == "answer":
            kind, content = worker.receive(deadline)
            if kind == "answer":
                yield content
        if kind == "refused":
            raise content
        is_spent = content
    finally:
        _busy.pop(thread, None)
        reusable = kind != "answer" and thread not in _interrupted and not is_spent
        if reusable and len(_idle) < IDLE_WORKERS:
            _idle.append(worker)
        else:
            worker.kill()


def interrupt(threads: Iterable[threading.Thread]) -> None:
    """Passes a Ctrl-C on to other threads: their jobs, now and later, raise `KeyboardInterrupt`."""
    for thread in threads:
        _interrupted.add(thread)
        if worker := _busy.get(thread):
            worker.messages.put(("interrupted", pickle.dumps(None)))


@atexit.register
def shut_down() -> None:
    _idle.clear()
    for worker in list(_alive):
        worker.kill()


def _forget() -> None:
    """A forked child must not talk to its parent's workers."""
    _idle.clear()
    _alive.clear()
    _busy.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
