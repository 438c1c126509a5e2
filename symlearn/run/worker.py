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

MEMORY_BYTES = 4 * 2**30
PR_SET_PDEATHSIG = 1
COLLECT_AFTER = 4_000_000  # objects; a search keeps most of what it makes, so collecting often only costs time
RETIRE_AFTER = 1_500_000  # objects that jobs have left behind, which take some 300 MB


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _send(channel: BinaryIO, kind: str, content: Any = None) -> None:
    pickle.dump((kind, pickle.dumps(content)), channel)
    channel.flush()


def _confine() -> None:
    if sys.platform == "linux":
        import resource

        # `_listen` cannot notice the parent's end while one long multiplication holds the interpreter's lock.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES if soft < 0 else min(soft, MEMORY_BYTES), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _set_aside() -> int:
    """Exempts what a job has left behind from collection, and counts it. A new process costs less than collecting."""
    left = gc.get_count()[0] + COLLECT_AFTER * gc.get_count()[1]
    gc.freeze()
    return left


def main() -> None:
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a library prints can get among the answers
    sys.setrecursionlimit(5000)
    sys.set_int_max_str_digits(0)
    _confine()
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    left_behind = 0
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        try:
            job, arguments = pickle.loads(requests.get())
            for answer in getattr(jobs, job)(*arguments):
                _send(channel, "answer", answer)
            left_behind += _set_aside()
            _send(channel, "done", left_behind > RETIRE_AFTER)
        except InputError as error:
            _send(channel, "refused", error.under())
        except (InternalError, TimeLimit) as error:
            _send(channel, "refused", error)
        except (MemoryError, RecursionError):
            _send(channel, "exhausted", "the engine ran out of memory")
        except Unsure as error:
            _send(channel, "exhausted", f"the engine gave up: {error}")
        except Exception:
            _send(channel, "failed", traceback.format_exc())
