"""Running a match's positions on a Dask cluster."""

import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from typing import Any

from liarsolve.errors import WorkerError, quote, warn

CONNECT_SECONDS = 10
POLL_SECONDS = 2.0


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the scheduler at this address. Dask hands a lost worker's jobs to another."""
    try:
        import distributed
    except ImportError:
        raise WorkerError("A scheduler needs Dask. Run: pip install 'liarsolve[dask]'") from None
    connect: Any = distributed.Client
    try:
        if not address.strip():  # Dask would start a cluster of its own
            raise ValueError("the address is empty")
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkerError(
            f"Cannot reach a Dask scheduler at {quote(address)} ({error!s:.200}). "
            "Give the address that `dask scheduler` printed."
        ) from error
    done = threading.Event()
    with client:
        threading.Thread(target=_mind_workers, args=(client, address, done), daemon=True).start()
        try:
            yield client.get_executor(pure=False)
        finally:
            done.set()


def _mind_workers(client: Any, address: str, done: threading.Event) -> None:
    """Say when there are none. That is no error: a cluster may start them only on demand."""
    with suppress(Exception):  # a lost scheduler fails the jobs, which report it
        while not done.wait(POLL_SECONDS):
            if not client.nthreads():
                warn(
                    f"The scheduler has no workers, so the match is waiting. Start some with "
                    f"`dask worker {address}`, or press Ctrl-C."
                )
