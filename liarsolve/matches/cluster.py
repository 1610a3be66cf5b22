"""Running a match's positions on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from liarsolve.errors import WorkerError, quote

CONNECT_SECONDS = 10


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
    with client:
        yield client.get_executor(pure=False)
