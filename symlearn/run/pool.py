"""Hands jobs to worker processes: one for each concurrent call, kept for the next, and killed at the deadline."""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

JOBS_PER_WORKER = 500
# `multiprocessing` would run a script with no __main__ guard again. -P keeps the user's folder off the path.
START = "import sys; sys.path.append(sys.argv[1]); from symlearn.run.worker import main; main()"
PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


class Stopped(Exception):
    """A job ended early: at its deadline, or else because the engine crashed."""

    def __init__(self, why: str, timed_out: bool = False) -> None:
        super().__init__(why)
        self.timed_out = timed_out


class Worker:
    def __init__(self) -> None:
        debugging = "SYMLEARN_DEBUG" in os.environ
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", START, PACKAGE_FOLDER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if debugging else subprocess.DEVNULL,
            start_new_session=True,
        )
        self.jobs = 0
        self.messages: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self.process.stdout as answers:
            while True:
                self.messages.put(pickle.load(answers))
        self.messages.put(("failed", pickle.dumps("its process ended, perhaps out of memory")))

    def send(self, job: str, arguments: tuple[Any, ...]) -> None:
        assert self.process.stdin
        self.jobs += 1
        with contextlib.suppress(OSError):  # a dead worker is reported by `_listen`
            pickle.dump(pickle.dumps((job, arguments)), self.process.stdin)
            self.process.stdin.flush()

    def kill(self) -> None:
        assert self.process.stdin
        _alive.discard(self)
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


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
    _idle.append(_take())


def run(job: str, deadline: float, *arguments: Any) -> Iterator[Any]:
    """The answers of a job in `jobs`, as they come. Raises `InputError` as the job does, or `Stopped`."""
    worker, finished, thread = _take(), False, threading.current_thread()
    try:
        _busy[thread] = worker
        if thread in _interrupted:
            raise KeyboardInterrupt
        worker.send(job, (deadline - time.monotonic(), *arguments))
        while not finished:
            try:
                kind, packed = worker.messages.get(
                    timeout=min(max(deadline - time.monotonic(), 0), threading.TIMEOUT_MAX)
                )
            except queue.Empty:
                raise Stopped("the time limit was reached", timed_out=True) from None
            content, finished = pickle.loads(packed), kind in ("done", "refused")
            if kind == "refused":
                raise content
            if kind == "failed":
                shown = content if "SYMLEARN_DEBUG" in os.environ else content.strip().splitlines()[-1]
                raise Stopped(f"the engine crashed ({shown})")
            if kind == "answer":
                yield content
    finally:
        _busy.pop(thread, None)
        if finished and worker.jobs < JOBS_PER_WORKER and thread not in _interrupted:
            _idle.append(worker)
        else:
            worker.kill()


def interrupt(threads: Iterable[threading.Thread]) -> None:
    """Passes Ctrl-C on to other threads: the job that each waits for raises it, and so does any later one."""
    for thread in threads:
        _interrupted.add(thread)
        if worker := _busy.get(thread):
            worker.messages.put(("refused", pickle.dumps(KeyboardInterrupt())))


@atexit.register
def shut_down() -> None:
    _idle.clear()
    for worker in list(_alive):
        worker.kill()


def _forget() -> None:
    """A forked child must not talk to its parent's workers."""
    _idle.clear()
    _alive.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
