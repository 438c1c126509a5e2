"""The executor for a batch on this machine."""

import contextlib
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

from symlearn.run import pool


@contextlib.contextmanager
def threads(count: int | None = None) -> Iterator[Executor]:
    """An executor that a Ctrl-C stops at once. One thread for each core is enough, since each waits on a worker."""
    started: list[threading.Thread] = []

    def register() -> None:
        started.append(threading.current_thread())

    with ThreadPoolExecutor(count or _cores(), initializer=register) as executor:
        try:
            yield executor
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            pool.interrupt(started)
            raise


def _cores() -> int | None:
    """How many cores this process may use, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count()
