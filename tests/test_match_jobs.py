"""Long jobs: executors, the match directory, and going on after a failure."""

import errno
import hashlib
import json
import math
import multiprocessing
import os
import pickle
import runpy
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
from forgery import Forgery

import liarsolve as ls
from liarsolve.errors import LiarsolveWarning
from liarsolve.matches import cluster, job, progress, shipped
from liarsolve.matches.settings import Settings

PLAIN = ls.Rules.preset("chuiniu", sides=2), (2, 2, 2)
DUEL = PLAIN[0], (2, 2)
CYCLIC = ls.Rules.preset("perudo", sides=2, start_dice=2, exact="regain"), (2, 2)
LOOP = CYCLIC[0].replace(start_dice=1), (1, 1)  # one position, which leads to itself
BOTH = pytest.mark.parametrize("game", [PLAIN, CYCLIC], ids=["plain", "cyclic"])
TARGET = 0.02
LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
LOCAL["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}


def solve(game, **options):
    return ls.solve_match(*game, **{"target": TARGET} | options)


def result(match):
    """Everything but the times."""
    return [row | {"seconds": 0} for row in match.to_dict()["positions"]]


@cache
def expected(game):
    return result(solve(game, threads=1))


class Counting(ThreadPoolExecutor):
    jobs = 0

    def submit(self, *args):
        self.jobs += 1
        return super().submit(*args)


def jobs_to_finish(game, directory, **options):
    with Counting(3) as executor:
        match = solve(game, directory=directory, executor=executor, **options)
    assert result(match) == expected(game)
    return executor.jobs


@BOTH
def test_results_depend_on_neither_threads_nor_directory(game, tmp_path):
    assert result(solve(game, threads=4)) == expected(game)
    assert jobs_to_finish(game, tmp_path) >= len(expected(game))
    assert jobs_to_finish(game, tmp_path) == 0


def test_a_finished_directory_gives_its_strategies_and_its_time(tmp_path):
    first, second = (solve(PLAIN, directory=tmp_path) for _ in range(2))
    assert first.seconds == second.seconds > 0
    assert second.round().checksum == first.figures().checksum
    second.round().verify()


def test_nothing_is_written_unless_asked(tmp_path, cache_folder, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    solve(PLAIN).round()
    assert not [*tmp_path.iterdir(), *cache_folder.iterdir(), *"".join(capsys.readouterr())]


def test_progress_counts_positions():
    seen = []
    total = len(solve(PLAIN, progress=seen.append).positions)
    assert [now.done for now in seen] == sorted(now.done for now in seen)
    assert (seen[0].done, seen[0].solving) == (0, ("1v1",))
    assert str(seen[-1]) == f"{total} of {total} positions"


def test_the_time_left_allows_for_larger_rounds_and_not_for_finished_ones():
    forecast = progress.Forecast([(1, 1), (2, 1), (3, 3)], now=100)
    forecast.finish([(1, 1)], 100, solved=False)
    assert forecast.seconds_left(120) is None
    forecast.finish([(2, 1)], 130, solved=True)
    assert [forecast.seconds_left(now) for now in (130, 140, 999)] == [240, 230, 120]
    lines = [str(ls.MatchProgress(2, 3, 2, ("3v3",), left)) for left in (2, 240, 9000)]
    assert lines == [
        f"2 of 3 positions, about {span} left, solving 3v3" for span in ("10 s", "4 min", "2.5 h")
    ]


def test_only_a_long_match_shows_the_time_left(monkeypatch):
    for wait, shown in (1e9, False), (0, True):
        monkeypatch.setattr(progress, "FORECAST_SECONDS", wait)
        solve(DUEL, progress=(seen := []).append)
        assert any(now.seconds_left for now in seen) == shown and seen[-1].seconds_left is None


def test_rounds_that_run_together_share_half_the_memory(monkeypatch):
    running, peaks, solve_round = [], [], job.solve_round

    def spy(rules, dice, limits, **options):
        running.append(limits.memory)
        peaks.append(sum(running))
        try:
            return solve_round(rules, dice, limits, **options)
        finally:
            running.remove(limits.memory)

    monkeypatch.setattr(job, "solve_round", spy)
    monkeypatch.setattr("liarsolve.machine.machine_memory", lambda: 6 * 10**9)
    solve(PLAIN, threads=3)
    assert (min(peaks), max(peaks)) == (10**9, 3 * 10**9)
    peaks.clear()
    with ThreadPoolExecutor(3) as executor:
        solve(PLAIN, executor=executor)
    assert min(peaks) == 10**9 and max(peaks) <= 3 * 10**9


def test_a_killed_run_goes_on_where_it_stopped(tmp_path):
    code = f"""
import os, liarsolve as ls
from liarsolve import Rules
die = lambda now: now.done >= 5 and os._exit(9)
ls.solve_match(*{PLAIN!r}, target={TARGET}, directory={str(tmp_path)!r}, progress=die)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    kept = len(list(tmp_path.glob("*.json")))
    assert kept >= 5 and 0 < jobs_to_finish(PLAIN, tmp_path) <= len(expected(PLAIN)) - kept


@BOTH
def test_a_full_disk_loses_no_finished_round(game, tmp_path, monkeypatch):
    room = iter(range(9))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ls.FileError, match="No space"):
        patch.setattr(os, "fsync", fsync)
        solve(game, directory=tmp_path / "full")
    kept = len(list(tmp_path.glob("full/*.json")))
    assert kept >= 4 and not list(tmp_path.glob("full/.*"))
    assert jobs_to_finish(game, tmp_path / "full") <= jobs_to_finish(game, tmp_path / "new") - kept


def resealed(change):
    """Damage to a record that its seal does not show."""

    def damage(data):
        record = json.loads(data)
        del record["sha256"]
        change(record)
        text = json.dumps(record, sort_keys=True, separators=(",", ":")).encode()
        return json.dumps(record | {"sha256": hashlib.sha256(text).hexdigest()}).encode()

    return damage


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    directory = tmp_path_factory.mktemp("finished")
    solve(DUEL, directory=directory, threads=1)
    return directory


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("liar", lambda data: data[:-40]),
        ("json", lambda data: data[:-40]),
        ("json", lambda data: data.replace(b'"began": 1', b'"began": 2')),
        ("json", lambda data: data + b" " * 10**6),
        ("json", lambda _: b"[]"),
        ("json", lambda _: b"[" * 100_000),
        ("json", resealed(lambda record: record.update(format="other"))),
        ("json", resealed(lambda record: record.update(ended=math.nan))),
        ("json", resealed(lambda record: record["figures"].update(gains=[0.0]))),
        ("json", resealed(lambda record: record["figures"].update(chances=[9, -8]))),
        ("json", resealed(lambda record: record["figures"].update(checksum="../" * 9))),
    ],
)
def test_a_damaged_file_is_made_again(finished, tmp_path, suffix, damage):
    directory = shutil.copytree(finished, tmp_path / "match")
    (path,) = directory.glob(f"2v1-*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.warns(LiarsolveWarning, match=f"{path.name} is damaged"):
        assert jobs_to_finish(DUEL, directory) == 1
    assert jobs_to_finish(DUEL, directory) == 0


@pytest.mark.parametrize("suffix", ["json", "liar"])
def test_a_newer_file_is_left_alone_except_in_the_cache(finished, cache_folder, suffix):
    directory = shutil.copytree(finished, cache_folder / "matches")
    (path,) = directory.glob(f"2v1-*.{suffix}")
    if suffix == "json":
        path.write_bytes(resealed(lambda r: r.update(format_version=2))(path.read_bytes()))
    else:
        forgery = Forgery(path)
        forgery.header["format_version"] += 1
        forgery.write(path)
    newer = path.read_bytes()
    with pytest.raises(ls.FileError, match=f"{path.name} was written by a newer liarsolve"):
        solve(DUEL, directory=directory)
    assert path.read_bytes() == newer
    with pytest.warns(LiarsolveWarning, match=path.name):
        assert result(solve(DUEL, cache=True)) == expected(DUEL)


def test_a_record_is_strict_json(tmp_path):
    solve((DUEL[0], (1, 1)), directory=tmp_path, max_round_seconds=math.inf)
    (path,) = tmp_path.glob("*.json")
    record = json.loads(path.read_text(), parse_constant=pytest.fail)
    assert record["limits"] == {"seconds": None, "memory": None}


def test_runs_that_share_a_directory_do_not_harm_each_other(tmp_path):
    runs = [(PLAIN, TARGET), (PLAIN, TARGET), (PLAIN, 0.002), (CYCLIC, TARGET)]
    with ThreadPoolExecutor(4) as pool:
        matches = list(pool.map(lambda run: solve(run[0], target=run[1], directory=tmp_path), runs))
    assert result(matches[0]) == result(matches[1]) == expected(PLAIN) != result(matches[2])
    for match in matches:
        assert all(match.round(p).checksum == match.figures(p).checksum for p in match.positions)
    assert jobs_to_finish(PLAIN, tmp_path) == jobs_to_finish(CYCLIC, tmp_path) == 0


def test_rounds_that_were_cut_short_are_solved_again_with_more_time(tmp_path):
    rushed = solve(PLAIN, directory=tmp_path, max_round_seconds=1e-9)
    assert not rushed.converged and max(rushed.gains) > TARGET
    assert jobs_to_finish(PLAIN, tmp_path) > 0


def test_a_lost_worker_is_an_error_that_loses_nothing(tmp_path):
    class Losing(ProcessPoolExecutor):
        jobs = 0

        def submit(self, *args):
            self.jobs += 1
            return super().submit(*args if self.jobs != 4 else (os._exit, 1))

    pool = Losing(1, multiprocessing.get_context("spawn"))
    with pool, pytest.raises(ls.WorkerError, match="run it again"):
        solve(PLAIN, directory=tmp_path, executor=pool)
    assert jobs_to_finish(PLAIN, tmp_path) <= len(expected(PLAIN)) - 3


def test_a_dask_cluster_finishes_although_a_worker_is_killed(tmp_path, cli):
    distributed = pytest.importorskip("distributed")
    marker = tmp_path / "killed"

    def fatal(pickled):  # which spares the doomed worker from importing the solver
        if not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        work, *args = pickle.loads(pickled)
        return work(*args)

    def first_job(*args):
        executor.submit = submit
        return submit(fatal, pickle.dumps(args))

    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **LOCAL) as local,
        distributed.Client(local) as client,
    ):
        executor = client.get_executor(pure=False)
        submit, executor.submit = executor.submit, first_job
        assert result(solve(LOOP, executor=executor)) == expected(LOOP)
        assert marker.exists()

        before = local.scheduler.n_tasks
        game = "chuiniu", "2v2", "--rule", "sides=2", "--target", TARGET
        rows = cli("match", *game, "--scheduler", local.scheduler_address, "--json").json
        assert [row | {"seconds": 0} for row in rows["positions"]] == expected(DUEL)
        assert local.scheduler.n_tasks - before == len(expected(DUEL))


def test_a_scheduler_with_no_workers_says_so(monkeypatch):
    distributed = pytest.importorskip("distributed")
    said, heard = [], threading.Event()
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(cluster, "warn", lambda text: said.append(text) or heard.set())
    with (
        distributed.LocalCluster(n_workers=0, **LOCAL) as empty,
        cluster.dask_executor(empty.scheduler_address),
    ):
        assert heard.wait(60) and f"dask worker {empty.scheduler_address}" in said[0]


@pytest.mark.parametrize(("limit", "share"), [("800MB", 200 * 10**6), (0, 3 * 10**9)])
def test_a_dask_workers_threads_share_half_of_its_own_limit(monkeypatch, limit, share):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("liarsolve.machine.machine_memory", lambda: 6 * 10**9)
    worker = {"n_workers": 1, "threads_per_worker": 2, "memory_limit": limit, "processes": False}
    with (
        # This worker lives in our own process, which may be larger than its limit.
        distributed.client.dask.config.set({"distributed.worker.memory.pause": False}),
        distributed.LocalCluster(protocol="tcp://", **LOCAL | worker) as local,
        distributed.Client(local) as client,
    ):
        assert client.submit(Settings().limits).result().memory == share
        assert client.submit(Settings(memory="5MB").limits).result().memory == 5 * 10**6
        assert Settings().limits().memory == 3 * 10**9


def test_a_scheduler_without_dask_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = cli("match", "dudo", "1v1", "--scheduler", "127.0.0.1:1")
    assert outcome.status == 2 and "liarsolve[dask]" in outcome.err


def test_the_shipping_script_replaces_one_table_at_a_time(tmp_path, monkeypatch):
    out = tmp_path / "shipped.json"
    out.write_bytes(shipped.PATH.read_bytes())
    script = Path(__file__).parent.parent / "scripts" / "ship_matches.py"
    options = "--target", "0.03", "--directory", tmp_path, "--out", out
    monkeypatch.setattr(sys, "argv", [str(part) for part in (script, "chuiniu:2v1", *options)])
    runpy.run_path(str(script), run_name="__main__")
    new, *rest = json.loads(out.read_text())
    assert rest == json.loads(shipped.PATH.read_text())[1:]
    assert (new["target"], new["version"]) == (0.03, ls.__version__)
    assert len(list(tmp_path.glob("chuiniu/*.json"))) == len(new["positions"]) == 3
