"""The cores and memory of the machine, or of the part of it that we are given."""

import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from liarsolve import machine
from liarsolve.solutions.limits import read_limits

GB = 10**9
UNLIMITED = {
    "memory/memory.limit_in_bytes": 2**63 - 4096,
    "cpu/cpu.cfs_quota_us": -1,
    "cpu/cpu.cfs_period_us": 100_000,
    "jobs/mine/memory.max": "max",
    "jobs/mine/cpu.max": "max 100000",
}


@pytest.fixture
def large(tmp_path, monkeypatch):
    """A machine with 64 GB and 32 cores, 16 of them ours, and no rlimits, as on Windows."""
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64 * GB))
    monkeypatch.setattr(psutil, "Process", lambda: SimpleNamespace(cpu_affinity=lambda: range(16)))
    monkeypatch.setattr("os.cpu_count", lambda: 32)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)


@pytest.mark.parametrize(
    ("membership", "files", "cores", "gigabytes"),
    [
        (None, {}, 16, 64),
        ("0::/jobs/mine", {}, 16, 64),
        ("0::/", {"memory.max": 8 * GB, "cpu.max": "50000 100000"}, 1, 8),
        ("0::/jobs/mine", {"jobs/mine/memory.high": GB, "jobs/memory.max": 2 * GB}, 16, 1),
        ("0::/jobs/mine", {"jobs/memory.max": 2 * GB, "jobs/cpu.max": "250000 100000"}, 3, 2),
        ("0::/jobs/mine", {"jobs/theirs/memory.max": GB}, 16, 64),
        ("4:memory:/a/b\n1:cpu,cpuacct:/a", {"memory/a/memory.limit_in_bytes": 3 * GB}, 16, 3),
        ("1:cpu,cpuacct:/docker/unmounted", {"cpu/cpu.cfs_quota_us": 400_000}, 4, 64),
    ],
)
def test_the_tightest_group_around_us_sets_the_limit(
    large, tmp_path, membership, files, cores, gigabytes
):
    for name, text in (UNLIMITED | files | ({"cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    limits = read_limits(0.1)
    assert (limits.threads, limits.memory) == (cores, gigabytes * GB / 2)


def test_rounds_share_the_default_memory_but_not_a_given_one(large):
    assert read_limits(0.1, rounds=8).memory == 4 * GB
    assert read_limits(0.1, max_memory="1GB", rounds=8).memory == GB


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_a_limit_on_addresses_counts():
    code = "from liarsolve.machine import machine_memory; print(machine_memory())"
    command = ["sh", "-c", f'ulimit -v 400000; "$0" -c "{code}"', sys.executable]
    assert 10**8 < int(subprocess.check_output(command)) < 400_000 * 1024
