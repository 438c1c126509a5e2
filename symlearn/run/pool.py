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

from symlearn.run.messages import Kind, Message, message

# FLINT, GMP and Z3 abort or raise when they get no memory, and only their last words tell that from a bug.
NO_MEMORY = re.compile(r"(unable to|cannot) (re)?allocate|out of memory|bad_alloc|MemoryError", re.IGNORECASE)
TIMED_JOBS = ("recheck",)  # these are told the seconds left, for another solver's own limit; all others count work
LAST_WORDS = 300  # bytes of standard error
IDLE_WORKERS = max(4, os.cpu_count() or 1)
LONGEST_WAIT = 0.1  # seconds; on Windows, a Ctrl-C is noticed only between two waits
# A Ctrl-C in the terminal is for the parent alone. Windows needs this flag for that, and other systems a new session.
OWN_PROCESS_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
# `multiprocessing` would run a script with no __main__ guard again. The worker takes symlearn from where the parent
# found it, but lets nothing else in that folder, or in the current one (-P), stand in for a library.
START = (
    "import gc; gc.disable(); "  # loading makes no garbage, so collecting waits for `main`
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
        self.requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()  # None ends the thread
        self.messages: queue.SimpleQueue[Message] = queue.SimpleQueue()
        started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError] = queue.SimpleQueue()
        threading.Thread(target=self._serve, args=(started,), daemon=True).start()
        process = started.get()
        if isinstance(process, OSError):
            raise Stopped(f"the engine could not start ({process.strerror})")
        self.process = process

    def _serve(self, started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError]) -> None:
        """Runs in the thread. It starts the process, which Linux kills when the thread that started it ends."""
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
            creationflags=OWN_PROCESS_GROUP,
        )
        started.put(process)
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), process:
            self._relay(process)
        self.messages.put(_why_it_ended(process.wait(), log))

    def _relay(self, process: subprocess.Popen[bytes]) -> None:
        """Writes each request to the process, and passes on its messages up to the one that ends the job."""
        assert process.stdin and process.stdout
        while request := self.requests.get():
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            while True:
                received: Message = pickle.load(process.stdout)
                self.messages.put(received)
                if received.kind != Kind.ANSWER:
                    break

    def send(self, job: str, arguments: tuple[Any, ...]) -> None:
        self.requests.put(pickle.dumps((job, arguments)))

    def receive(self, deadline: float) -> tuple[Kind, Any]:
        """The next message and its content, if it is ANSWER, DONE or REFUSED. Any other is raised."""
        kind, pickled = self._next_message(deadline)
        content = pickle.loads(pickled)
        if kind == Kind.INTERRUPTED:
            raise KeyboardInterrupt
        if kind == Kind.EXHAUSTED:
            raise Stopped(content)
        if kind == Kind.FAILED:
            raise _failure(content)
        return kind, content

    def _next_message(self, deadline: float) -> Message:
        while True:
            seconds_left = max(deadline - time.monotonic(), 0)
            with contextlib.suppress(queue.Empty):
                return self.messages.get(timeout=min(seconds_left, LONGEST_WAIT))
            if not seconds_left:
                raise Stopped("the time limit was reached", timed_out=True)

    def kill(self) -> None:
        self.process.kill()
        self.requests.put(None)
        self.process.wait()
        _alive.discard(self)


def _why_it_ended(status: int, log: IO[bytes]) -> Message:
    """The message for a process that is gone. A negative status is the signal that ended it."""
    if sys.platform != "win32" and -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        return message(Kind.EXHAUSTED, "the engine was killed, perhaps for want of memory")
    size = log.seek(0, os.SEEK_END)
    log.seek(max(size - LAST_WORDS, 0))
    last_words = " ".join(log.read().decode(errors="replace").split())
    return message(Kind.FAILED, f"its process ended with status {status} {last_words}".strip())


def _failure(account: str) -> Stopped:
    """The error for a job that failed with this traceback, or with these last words."""
    last_line = account.strip().splitlines()[-1]
    if NO_MEMORY.search(last_line):
        return Stopped("the engine ran out of memory")
    shown = account if "SYMLEARN_DEBUG" in os.environ else last_line
    return Crashed(f"the engine crashed ({shown})")


_idle: list[Worker] = []
_alive: set[Worker] = set()
_busy: dict[threading.Thread, Worker] = {}
_interrupted: weakref.WeakSet[threading.Thread] = weakref.WeakSet()


def _take() -> Worker:
    """An idle worker whose process still runs, or else a new one."""
    while True:
        try:
            worker = _idle.pop()  # with no test first, since another thread may take the last one in between
        except IndexError:
            break
        if worker.process.poll() is None:
            return worker
        worker.kill()
    worker = Worker()
    _alive.add(worker)
    return worker


def warm() -> None:
    """Starts a worker now, so that it loads while the caller does."""
    with contextlib.suppress(Stopped):
        _idle.append(_take())


def run(job: str, deadline: float, *arguments: Any) -> Iterator[Any]:
    """The answers of a job in `jobs`, as they come. Raises the errors meant for users as the job does, or `Stopped`."""
    thread = threading.current_thread()
    worker = _take()
    reusable = False  # until the job has ended, since a worker in the middle of one would give its answers to the next
    try:
        _busy[thread] = worker
        if thread in _interrupted:
            raise KeyboardInterrupt
        if job in TIMED_JOBS:
            arguments = (deadline - time.monotonic(), *arguments)
        worker.send(job, arguments)
        kind, content = worker.receive(deadline)
        while kind == Kind.ANSWER:
            yield content
            kind, content = worker.receive(deadline)
        if kind == Kind.REFUSED:
            reusable = True
            raise content
        holds_too_much_memory = content
        reusable = not holds_too_much_memory
    finally:
        _busy.pop(thread, None)
        if reusable and thread not in _interrupted and len(_idle) < IDLE_WORKERS:
            _idle.append(worker)
        else:
            worker.kill()


def interrupt(threads: Iterable[threading.Thread]) -> None:
    """Passes a Ctrl-C on to other threads: their jobs, now and later, raise `KeyboardInterrupt`."""
    for thread in threads:
        _interrupted.add(thread)
        worker = _busy.get(thread)
        if worker is not None:
            worker.messages.put(message(Kind.INTERRUPTED))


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
