"""Threads for kernels, which release the GIL. Numba's own pools do not survive a fork."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")


class ThreadPool:
    """The calling thread and `size - 1` more."""

    def __init__(self, size: int) -> None:
        self.size = max(size, 1)
        self._pool = ThreadPoolExecutor(max(size - 1, 1), "liarsolve")

    def run(self, jobs: Sequence[Callable[[], T]], *, together: bool = True) -> list[T]:
        """The jobs' results. Pass `together=False` for jobs too short to be worth a hand-over."""
        if self.size == 1 or not together:
            return [job() for job in jobs]
        results: dict[int, T] = {}
        queue = iter(list(enumerate(jobs)))  # a list's iterator can be shared between threads

        def work() -> None:
            for number, job in queue:
                results[number] = job()

        helpers = [self._pool.submit(work) for _ in range(min(self.size, len(jobs)) - 1)]
        work()
        for helper in wait(helpers).done:
            helper.result()
        return [results[number] for number in range(len(jobs))]

    def dismiss(self) -> None:
        """Wait for the jobs in hand, and end the threads."""
        self._pool.shutdown(cancel_futures=True)
