"""The worker process: reads a job, writes each answer as it comes, and dies when its parent does."""

import ctypes
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from typing import Any, BinaryIO

from symlearn.core.reals import Unsure
from symlearn.errors import InputError, InternalError, TimeLimit
from symlearn.run import jobs
from symlearn.run.messages import Kind, message

MEMORY_BYTES = 4 * 2**30
PR_SET_PDEATHSIG = 1
COLLECT_AFTER = 4_000_000  # objects; a search keeps most of what it makes, so collecting often only costs time
RETIRE_AFTER = 1_500_000  # objects that jobs have left behind, which take some 300 MB


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves the pipes from and to the parent off the standard streams, where any library could reach them.

    What one printed would get among the answers. And on Windows NumPy inspects standard input as it loads, which waits
    for ever if `_listen` is reading it.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def _listen(incoming: BinaryIO, requests: queue.SimpleQueue[bytes]) -> None:
    """Reads requests even during a job, so that the process ends as soon as its parent closes the pipe."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        os._exit(0)


def _send(channel: BinaryIO, kind: Kind, content: Any = None) -> None:
    pickle.dump(message(kind, content), channel)
    channel.flush()


def _confine() -> None:
    """On Linux, ties the life of the process to its parent's, limits its memory, and turns off core dumps."""
    if sys.platform == "linux":
        import resource

        # `_listen` cannot notice the parent's end while one long multiplication holds the interpreter's lock.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        is_unlimited = soft < 0
        allowed = MEMORY_BYTES if is_unlimited else min(soft, MEMORY_BYTES)
        resource.setrlimit(resource.RLIMIT_DATA, (allowed, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _set_aside() -> int:
    """Exempts what a job has left behind from collection, and counts it. A new process costs less than collecting."""
    since_last_collection, collections, _ = gc.get_count()
    gc.freeze()
    return since_last_collection + COLLECT_AFTER * collections


def main() -> None:
    incoming, channel = _private_pipes()
    sys.setrecursionlimit(5000)
    sys.set_int_max_str_digits(0)
    _confine()
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    gc.enable()
    left_behind = 0
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    while True:
        try:
            job, arguments = pickle.loads(requests.get())
            for answer in getattr(jobs, job)(*arguments):
                _send(channel, Kind.ANSWER, answer)
            left_behind += _set_aside()
            _send(channel, Kind.DONE, left_behind > RETIRE_AFTER)
        except InputError as error:
            _send(channel, Kind.REFUSED, error.under())
        except (InternalError, TimeLimit) as error:
            _send(channel, Kind.REFUSED, error)
        except (MemoryError, RecursionError):
            _send(channel, Kind.EXHAUSTED, "the engine ran out of memory")
        except Unsure as error:
            _send(channel, Kind.EXHAUSTED, f"the engine gave up: {error}")
        except Exception:
            _send(channel, Kind.FAILED, traceback.format_exc())
