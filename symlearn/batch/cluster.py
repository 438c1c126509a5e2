"""Reaches a Dask cluster, and notices when it is gone."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor

from symlearn.errors import InputError

CONNECT_SECONDS = 10


def loss_detector(executor: Executor) -> Callable[[], bool]:
    """A test of whether the executor has lost its cluster.

    Dask's executor never settles a future whose result was on its way when the scheduler went.
    """
    client = getattr(executor, "_client", None)
    if client is None or not hasattr(client, "scheduler_comm"):
        return lambda: False
    connection = client.scheduler_comm
    return lambda: connection is None or bool(connection.closed())


@contextlib.contextmanager
def dask(address: str) -> Iterator[Executor]:
    """The executor of a running Dask cluster."""
    try:
        from distributed import Client, Security
        from distributed.comm import connect
    except ImportError:
        raise InputError('Dask is not installed: run pip install ".[dask]" in a clone of symlearn', "--dask") from None
    import asyncio

    async def knock() -> None:
        """A `Client` that fails to start hangs when it is collected, so the address is tried without one."""
        connection = await connect(address, timeout=CONNECT_SECONDS, **Security().get_connection_args("client"))
        await connection.close()

    try:
        asyncio.run(knock())
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"cannot reach a scheduler at {address}: {error}", "--dask") from None
    for name in ("distributed.client", "tornado.application"):  # they log a traceback for each check that is lost
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with client:
        yield client.get_executor(pure=False)
