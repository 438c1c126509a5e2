"""What a worker says about its job: any number of answers, and then one message that ends it."""

import pickle
from enum import Enum, auto
from typing import Any, NamedTuple


class Kind(Enum):
    """The kind of a message. Beside each is what the message holds."""

    ANSWER = auto()  # one answer of the job
    DONE = auto()  # whether the worker holds so much memory that it should be retired
    REFUSED = auto()  # an error that is meant for the user
    EXHAUSTED = auto()  # what the worker ran out of, in words
    FAILED = auto()  # a traceback, or the last words of the process
    INTERRUPTED = auto()  # nothing; the pool itself sends this, to pass on a Ctrl-C


class Message(NamedTuple):
    """The content is pickled on its own, so that the caller unpickles it, and not the thread that reads the pipe."""

    kind: Kind
    pickled: bytes


def message(kind: Kind, content: Any = None) -> Message:
    return Message(kind, pickle.dumps(content))
