"""The cores and memory that this process may use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def available_cores() -> int:
    """The cores that we may run on, or fewer under a container's or a batch job's quota."""
    counts = [os.cpu_count() or 1]
    with suppress(AttributeError, OSError, psutil.Error):  # macOS has no affinity
        counts.append(len(psutil.Process().cpu_affinity()))
    for group in _control_groups("cpu"):
        for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
            if quota := _limit(group, *names):
                counts.append(math.ceil(quota[0] / quota[1]))
    return min(counts)


def machine_memory() -> int:
    """The machine's bytes, or fewer in a container, in a batch job or under `ulimit -v`."""
    sizes = [psutil.virtual_memory().total]
    for group in _control_groups("memory"):
        for name in "memory.max", "memory.high", "memory.limit_in_bytes":
            sizes += _limit(group, name)
    with suppress(AttributeError, OSError, psutil.Error):  # only Linux and FreeBSD enforce this
        process = psutil.Process()
        if (addresses := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            sizes.append(max(addresses - process.memory_info().vms, 0))
    return min(sizes)


def memory_share(rounds: int = 1) -> int:
    """The bytes for one of so many rounds solved at once: they share half of what there is.

    A Dask worker may have a limit of its own, which each of its threads may be drawing on.
    """
    share = machine_memory() // 2 // rounds
    if distributed := sys.modules.get("distributed"):  # any worker has imported it
        with suppress(ValueError):  # this is not a worker's task
            worker = distributed.get_worker()
            if limit := worker.memory_manager.memory_limit:
                share = min(share, limit // 2 // worker.state.nthreads)
    return share


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of our Linux cgroup and of those around it, which psutil does not read."""
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # version 2, or 1
                top = _GROUPS / controller if controllers else _GROUPS
                group = PurePosixPath(name.lstrip("/"))
                yield from (top / folder for folder in (group, *group.parents))


def _limit(group: Path, *names: str) -> list[int]:
    """The numbers in these files. There are none for "max" or -1, which set no limit."""
    with suppress(OSError, ValueError):
        numbers = [int(word) for name in names for word in (group / name).read_text().split()]
        if min(numbers) > 0:
            return numbers
    return []
