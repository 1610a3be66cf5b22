"""Saving and loading, and files that are damaged or forged."""

import dataclasses
import json
import os
import random
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
from forgery import Forgery, npy
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_solver import Table, judge

import liarsolve as ls
from liarsolve.game.ladder import ladder
from liarsolve.solutions.solved import profile_of
from liarsolve.solutions.storage import archive
from liarsolve.solutions.storage.stored_rules import stored_rules
from liarsolve.solver.certify.certificate import certify
from liarsolve.solver.model.game import round_payoffs

RULES, DICE = ls.Rules.preset("chuiniu", sides=3), (2, 1)
CALL = 9  # the number of the call, after nine bids


@pytest.fixture(scope="module")
def solution():
    return ls.solve(RULES, DICE, target=1e-9, max_iterations=30, threads=1)


@pytest.fixture(scope="module")
def saved(solution, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "round.liar"
    solution.save(path)
    return path


@pytest.fixture
def forgery(saved):
    return Forgery(saved)


@pytest.fixture
def refused(forgery, tmp_path):
    """Write the forgery, and see that `load` names the fault."""

    def check(fault, **how):
        with pytest.raises(ls.FileError, match=fault):
            ls.load(forgery.write(tmp_path / "forged.liar", **how))

    return check


def plant(forgery, nodes):
    """Make both plans this tree of (parent, action, weight)."""
    parent, action, weight = np.array([(-1, -1, 0), *nodes]).T
    columns = {"parent": parent, "action": action, "weights": weight[:, None], "answers": -1}
    for name, old in forgery.arrays.items():
        if name.startswith("plan"):
            forgery.arrays[name] = np.zeros((len(parent), *old.shape[1:]), old.dtype)
            forgery.arrays[name][:] = columns.get(name.split("/")[1], 0)
    for plan in forgery.header["plans"]:
        plan["nodes"] = len(parent)


def test_a_file_holds_the_whole_solution(solution, saved, tmp_path):
    loaded = ls.load(saved)
    assert (loaded.to_dict(), loaded.trace) == (solution.to_dict(), solution.trace)
    loaded.save(tmp_path / "again.liar")
    assert (tmp_path / "again.liar").read_bytes() == saved.read_bytes()


def test_another_program_can_write_one(solution, forgery, tmp_path):
    seal = forgery.header["sha256"]
    copy = ls.load(forgery.write(tmp_path / "copy.liar", method=zipfile.ZIP_STORED))
    assert (copy.checksum, forgery.header["sha256"]) == (solution.checksum, seal)

    del forgery.header["trace"], forgery.header["repeatable"]
    forgery.header["plans"] = [{"nodes": plan["nodes"]} for plan in forgery.header["plans"]]
    forgery.header["comment"] = "An unknown key is passed over."
    terse = {"payoffs.npy": npy(forgery.arrays["payoffs"]).replace(b"), }", b")}  ")}
    copy = ls.load(forgery.write(tmp_path / "copy.liar", members=terse))
    assert (copy.checksum, copy.verify()) == (solution.checksum, solution.verify())


def test_the_checksum_follows_the_strategy(solution):
    assert ls.solve(RULES, DICE, target=1e-9, max_iterations=30).checksum == solution.checksum
    assert ls.solve(RULES, DICE, target=1e-9, max_iterations=1).checksum != solution.checksum


@pytest.mark.parametrize("path", ["missing.liar", ".", "nul\0.liar", 3, None, b"round.liar"])
def test_what_is_not_a_file_is_refused(path):
    with pytest.raises(ls.FileError, match=r"Cannot read|named by its path"):
        ls.load(path)


@pytest.mark.parametrize("content", [b"", b"PK", b"history,hand\n", b"\x80\x04N."])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(ls.FileError, match="not a solution file"):
        ls.load(tmp_path / "other")


def test_a_truncated_file_is_refused(saved, tmp_path):
    whole = saved.read_bytes()
    for size in [*range(4, len(whole), 53), len(whole) - 1]:
        (tmp_path / "short").write_bytes(whole[:size])
        with pytest.raises(ls.FileError, match="damaged"):
            ls.load(tmp_path / "short")


def test_a_newer_file_asks_for_an_upgrade(forgery, refused):
    forgery.header = {"format": forgery.header["format"], "format_version": 99}
    refused("newer liarsolve. Upgrade")


def test_the_seal_covers_every_array_and_the_header(forgery, refused):
    for array in forgery.arrays.values():
        array.view(np.uint8).flat[-1] ^= 1
        refused("checksum", reseal=False)
        array.view(np.uint8).flat[-1] ^= 1
    forgery.header["gains"][0] = 0
    refused("checksum", reseal=False)


@pytest.mark.parametrize(
    ("key", "value", "fault"),
    [
        ("format", "other", "not a liarsolve solution's"),
        ("format_version", 0, "out of range"),
        ("dice", [2, 2], "actions"),
        ("dice", [500, 500], "too large to solve"),
        ("dice", [1] * 50, "up to 6 seats"),
        ("plans", [], "number of plans"),
        ("values", [0.0], "other seats"),
        ("gains", [-0.1, 0.1], "out of range"),
        ("gains", [float("nan"), 0.0], "out of range"),
        ("stop_reason", "solved", "stop reason"),
        ("version", "1\x1b[2J", "version"),
        ("value", 0.5, "'value' in its header"),
        ("bounds", [0.5, 0.5], "'bounds' in its header"),
        ("bounds", None, "'bounds' in its header"),
        ("exploitability", 0.0, "'exploitability' in its header"),
        ("converged", True, "'converged' in its header"),
        ("locked", True, "'locked' in its header"),
        ("goal", "fun", "'goal' in its header"),
    ],
)
def test_a_resealed_header_must_still_make_sense(forgery, refused, key, value, fault):
    forgery.header[key] = value
    refused(fault)


def test_a_round_cannot_have_other_payoffs(forgery, refused):
    forgery.arrays["payoffs"] *= 0
    refused("not a round's")
    forgery.header["goal"] = "match"
    forgery.arrays["payoffs"] += 1
    refused("sum to zero")


@pytest.mark.parametrize(
    ("nodes", "fault"),
    [
        ([(1, 0, 2**15)], "before its parent"),
        ([(0, 10, 2**15)], "action is unknown"),
        ([(0, CALL, 2**15)], "illegal"),
        ([(0, 4, 2**15), (1, 3, 2**15)], "illegal"),
        ([(0, 4, 2**15), (1, CALL, 2**15), (2, 5, 2**15)], "after a call"),
        ([(0, 4, 2**14), (0, 4, 2**14)], "twice"),
        ([(0, 4, 2**15 - 1)], "sum to 1"),
        ([(0, 3, 2**15), (0, 4, 2**15), (0, 5, 2**15)], "sum to 1"),  # it would in 16 bits
    ],
)
def test_a_resealed_tree_must_be_a_legal_strategy(forgery, refused, nodes, fault):
    plant(forgery, nodes)
    refused(fault)


@pytest.mark.parametrize(
    ("bid", "answer", "fault"),
    [
        (0, CALL, "answer is unknown"),
        (0, 1, "leads nowhere"),
        (6, 4, "illegal raise"),
        (0, 8, "no replies"),  # the exploiter's safe 1x1 would be scored as a hopeless 3x3
    ],
)
def test_a_resealed_answer_must_be_playable(forgery, refused, bid, answer, fault):
    plant(forgery, [(0, 4, 2**14), (0, 8, 2**14), (1, 5, 2**15)])
    forgery.arrays["plan1/answers"][0, bid] = answer
    refused(fault)


def test_a_lock_cannot_hide_in_one_plan(forgery, refused):
    forgery.arrays["plan1/lock"][0] = 2  # which would stop the opener from deviating
    forgery.header["locked"] = True
    refused("different locks")


@pytest.mark.parametrize(("move", "fault"), [(0, "move is illegal"), (CALL + 1, "move is unknown")])
def test_a_resealed_fallback_must_be_playable(forgery, refused, move, fault):
    forgery.arrays["fallback"][1, 4, 0] = move
    refused(fault)


def test_verify_catches_a_better_certificate(forgery, tmp_path):
    value = forgery.header["value"]
    forgery.header |= {"gains": [0, 0], "exploitability": 0, "bounds": [value, value]}
    forgery.header["converged"] = True
    with pytest.raises(ls.FileError, match="certificate does not hold"):
        ls.load(forgery.write(tmp_path / "forged.liar")).verify()


def test_verify_catches_another_strategy(forgery, tmp_path):
    plant(forgery, [(0, 4, 2**15)])
    with pytest.raises(ls.FileError, match="certificate does not hold"):
        ls.load(forgery.write(tmp_path / "forged.liar")).verify()


def peak_memory(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def refused_cheaply(path, fault):
    def load():
        with pytest.raises(ls.FileError, match=fault):
            ls.load(path)

    assert peak_memory(load) < 6_000_000


def inflate(forgery, nodes):
    """Make the first plan so many nodes of zeros, which deflate a thousandfold."""
    forgery.header["plans"][0]["nodes"] = nodes
    for name, old in forgery.arrays.items():
        if name.startswith("plan0"):
            forgery.arrays[name] = np.zeros((nodes, *old.shape[1:]), old.dtype)


def test_oversized_members_are_refused_without_being_unpacked(forgery, refused, tmp_path):
    bomb, weights = bytes(20_000_000), npy(forgery.arrays["plan0/weights"])
    for name, content, fault in (
        ("header.json", bomb, "too long"),
        ("plan0/weights.npy", weights + bomb, "wrong size"),
    ):
        refused_cheaply(forgery.write(tmp_path / "bomb.liar", members={name: content}), fault)
    refused("not deflated", method=zipfile.ZIP_BZIP2)


def test_a_small_file_cannot_claim_much_memory(forgery, tmp_path):
    inflate(forgery, 500_000)
    refused_cheaply(forgery.write(tmp_path / "bomb.liar"), "20 times its own size")


def test_a_large_file_is_not_held_before_its_seal_is_checked(forgery, tmp_path):
    inflate(forgery, 500_000)
    padding = {"padding": random.Random(0).randbytes(1_100_000)}
    refused_cheaply(forgery.write(tmp_path / "big.liar", reseal=False, members=padding), "checksum")


def test_a_file_too_large_for_the_machine_is_refused(saved, monkeypatch):
    monkeypatch.setattr(archive, "machine_memory", lambda: 1000)
    refused_cheaply(saved, "too large for this machine")


def test_an_endless_list_of_members_is_not_read(tmp_path):
    size = 20_000_000
    end = struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, size, 4, 0)
    (tmp_path / "list.liar").write_bytes(b"PK\x03\x04" + bytes(size) + end)
    refused_cheaply(tmp_path / "list.liar", "list of members")


def test_loading_does_not_build_the_tables_of_a_huge_round(forgery, tmp_path):
    rules, dice = ls.Rules.preset("taenkeboks"), (6, 6, 5, 4, 3, 3)  # those take 2 GB
    steps = ladder(rules, dice)
    forgery.header |= {"rules": rules.to_dict(), "dice": dice, "plans": [{"nodes": 2}]}
    forgery.header |= {"fallback": None, "dominated": False}
    forgery.header["actions"] = [str(action) for action in steps.actions]
    widths = {"plan0/weights": [462], "plan0/answers": [len(steps.bids)]}
    forgery.arrays = {"payoffs": round_payoffs(rules, dice)} | {
        name: np.zeros((2, *widths.get(name, [])), old.dtype)
        for name, old in forgery.arrays.items()
        if name.startswith("plan0")
    }
    refused_cheaply(forgery.write(tmp_path / "huge.liar"), "no root")


def test_what_we_write_opens_however_well_it_deflates(solution, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "FREE_INFLATION_BYTES", 0)
    monkeypatch.setattr(archive, "MAX_INFLATION", 1)
    solution.save(tmp_path / "padded.liar")
    assert ls.load(tmp_path / "padded.liar").checksum == solution.checksum
    with pytest.raises(ls.FileError, match="times its own size"):
        ls.load(Forgery(tmp_path / "padded.liar").write(tmp_path / "bare.liar"))


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.liar")
    with pytest.raises(ls.FileError, match="a device"):
        ls.load(tmp_path / "pipe.liar")


def test_a_later_option_changes_no_checksum_until_it_is_used():
    @dataclasses.dataclass(frozen=True, kw_only=True)
    class Later(ls.Rules):
        reroll: bool = False

    assert stored_rules(Later()) == stored_rules(ls.Rules())
    assert stored_rules(Later(reroll=True)) == stored_rules(ls.Rules()) | {"reroll": True}


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("plan1/answers.npy", None, "lacks plan1/answers.npy"),
        ("header.json", "[" * 100_000, "damaged"),
        ("header.json", "[]", "damaged"),
        ("header.json", "{}", "lacks 'format'"),
        ("payoffs.npy", npy(np.array([print])), "wrong type"),
        ("payoffs.npy", b"\x93NUMPY\x01\x00\x04\x00{'a\n", "wrong type"),
    ],
    ids=["missing", "nested", "list", "empty", "pickle", "unclosed"],
)
def test_a_broken_member_is_refused(refused, name, content, fault):
    refused(fault, members={name: content})


def test_flipped_bytes_are_refused_or_harmless(solution, saved, tmp_path):
    rng, whole, refusals = random.Random(0), saved.read_bytes(), 0
    for _ in range(400):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] ^= rng.randint(1, 255)
        (tmp_path / "flipped").write_bytes(data)
        try:
            loaded = ls.load(tmp_path / "flipped")
        except ls.FileError:
            refusals += 1
        else:
            assert (loaded.checksum, loaded.to_dict()) == (solution.checksum, solution.to_dict())
    assert refusals > 200


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=5,
)


@settings(max_examples=120)
@given(st.randoms(use_true_random=False), JSON)
def test_any_resealed_header_is_refused_or_usable(saved, rng, value):
    forgery = Forgery(saved)
    home, key = forgery.header, rng.choice(sorted(forgery.header))
    while isinstance(inner := home[key], dict | list) and inner and rng.random() < 0.8:
        home, key = inner, rng.choice(sorted(inner) if type(inner) is dict else range(len(inner)))
    home[key] = value
    try:
        loaded = ls.load(forgery.write(saved.with_name("header.liar")))
    except ls.FileError:
        return
    json.dumps(loaded.to_dict(), allow_nan=False)
    resumed = ls.solve(
        loaded.rules, loaded.dice, target=1e-9, max_iterations=2, threads=1, resume=loaded
    )
    assert resumed.verify().gains == pytest.approx(resumed.gains)


def test_any_resealed_plan_is_refused_or_rightly_certified(tmp_path):
    rules, path, half = RULES.replace(sides=2), tmp_path / "plan.liar", 2**14
    ls.solve(rules, DICE, max_iterations=1, threads=1).save(path)
    rng, table, forgery = np.random.default_rng(0), Table(rules, DICE), Forgery(path)
    # A thin tree, unlike the solved one, leaves bids for the answers to decide. The call is 6.
    tree = [(0, 0, half), (0, 2, half), (1, 6, half), (1, 3, half), (2, 6, half), (2, 4, half)]
    plant(forgery, [*tree, (4, 6, half), (4, 5, half)])
    gains = set()
    for _ in range(300):
        column = rng.choice(["parent", "action", "weights", "answers", "answers", "answers"])
        array = forgery.arrays[f"plan{rng.integers(2)}/{column}"]
        place, value = rng.integers(array.size), rng.integers(-2, 8).astype(array.dtype)
        before, array.flat[place] = array.flat[place], value
        try:
            loaded = ls.load(forgery.write(path))
        except ls.FileError:
            array.flat[place] = before  # the changes that are accepted add up
            continue
        found = certify(profile_of(loaded).game, profile_of(loaded).plans)
        values, best = judge(table, loaded.strategy)
        assert found.values + found.gains == pytest.approx([*values, *(best - values)], abs=1e-12)
        gains.add(found.gains)
    assert len(gains) > 2


@pytest.mark.parametrize("dice", [(2, 2), (2, 1, 1)])
@pytest.mark.parametrize(
    ("hints", "inertia"),
    [
        ({"iterations": 0, "floor": 0, "bar": 0.0}, 0),
        ({"iterations": 2**47, "floor": 2**47, "bar": 9e17}, 9e11),
        ({"iterations": 1, "floor": 1000, "bar": 5e-324}, 1e-45),
    ],
)
@pytest.mark.filterwarnings("error")
def test_any_hints_are_safe_to_resume_from(tmp_path, dice, hints, inertia):
    path, options = tmp_path / "hints.liar", {"target": 1e-9, "threads": 1}
    first = ls.solve("chuiniu", dice, max_iterations=10, checkpoint=path, **options)
    forgery = Forgery(path)
    for index, plan in enumerate(forgery.header["plans"]):
        plan |= hints
        forgery.arrays[f"plan{index}/inertia"][:] = inertia
    ls.solve("chuiniu", dice, max_iterations=30, resume=forgery.write(path), **options).save(path)
    resumed = ls.load(path)
    assert resumed.verify().exploitability <= first.exploitability or not hints["iterations"]
