"""Calls from several threads, and from forked processes."""

import multiprocessing
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from numba.core.compiler_lock import global_compiler_lock

import liarsolve as ls
from liarsolve.solutions import cache
from liarsolve.solutions import solved as solved_round
from liarsolve.solver.certify import playout

RULES, DICE = ls.Rules.preset("taenkeboks", sides=3), (2, 1)
FORKS = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")


def solve(**options):
    return ls.solve(RULES, DICE, **{"target": 0.02, "threads": 2} | options)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "round.liar"
    solve().save(path)
    return path


def answers(solved):
    """Answers that pass through each cache, table and scratch space that callers share."""
    return (
        solved.checksum,
        solved.verify(),
        list(solved.table(depth=1)),
        solve().checksum,
        ls.odds_table(RULES, "1 3", others=[3, 2]).to_dict(),
        list(ls.odds_batch(RULES, [3, 4], [2, ls.ENS], [1, 3], others=[3, 2])),
        ls.Round(RULES, DICE).play("2x2").legal,
    )


def at_once(job, threads=4):
    """The results of the job in several threads, which start together and change often."""
    start, interval = threading.Barrier(threads), sys.getswitchinterval()

    def run(number):
        start.wait()
        return job(number)

    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(run, range(threads)))
    finally:
        sys.setswitchinterval(interval)


def in_child(job):
    """The job's result in a forked process. One that hangs fails the test."""
    context = multiprocessing.get_context("fork")
    inbox, outbox = context.Pipe(duplex=False)
    child = context.Process(target=lambda: outbox.send(job()))
    child.start()
    outbox.close()
    try:
        assert inbox.poll(120), "the child hangs"
        return inbox.recv()
    finally:
        child.kill()
        child.join()


def test_threads_share_a_solution(saved):
    shared = ls.load(saved)
    assert at_once(lambda _: answers(shared)) == [answers(ls.load(saved))] * 4


def test_threads_share_a_match():
    rules = ls.Rules.preset("dudo", sides=2)
    shared = ls.solve_match(rules, (1, 1), target=0.02)
    alone = ls.solve_match(rules, (2, 2), target=0.02)
    found = at_once(lambda _: (shared.chances((2, 2)), shared.round((2, 2)).checksum))
    assert found == [(alone.chances(), alone.round().checksum)] * 4


def test_threads_share_a_file_and_the_cache(tmp_path):
    def job(number):
        solved = solve(target=0.2 / (1 + number), cache=True, checkpoint=tmp_path / "round.liar")
        ls.load(tmp_path / "round.liar").verify()
        return solved

    solutions = at_once(job)
    assert all(solved.converged for solved in solutions) and len(list(tmp_path.iterdir())) == 1
    assert cache.find(RULES, DICE).checksum in {solved.checksum for solved in solutions}


@FORKS
def test_a_fork_after_a_solve(saved):
    solved = ls.load(saved)
    expected = answers(solved)
    assert in_child(lambda: answers(solved)) == expected


@FORKS
@pytest.mark.parametrize(
    ("module", "name", "job"),
    [
        (solved_round, "compile_game", lambda solved: solved.verify()),
        (playout, "_play_out", lambda solved: solved.table(depth=1)),
        (playout, "_play_out", lambda _: solve()),
    ],
    ids=["first use", "a table", "a solve"],
)
def test_a_fork_while_another_thread_is_at_work(saved, monkeypatch, module, name, job):
    expected, shared = answers(ls.load(saved)), ls.load(saved)
    inside, go_on, parent = threading.Event(), threading.Event(), os.getpid()
    function = getattr(module, name)

    def paused(*args):
        if os.getpid() == parent:
            inside.set()
            go_on.wait()
        return function(*args)

    monkeypatch.setattr(module, name, paused)
    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(job, shared)
        try:
            assert inside.wait(120)
            assert in_child(lambda: answers(shared)) == expected
        finally:
            go_on.set()
        busy.result()


@FORKS
def test_a_fork_while_another_thread_compiles():
    inside = threading.Event()

    def compile_slowly():
        with global_compiler_lock:
            inside.set()
            time.sleep(0.1)

    threading.Thread(target=compile_slowly).start()
    inside.wait()
    assert in_child(global_compiler_lock.acquire) is None
