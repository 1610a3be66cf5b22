import errno
import os
from contextlib import nullcontext

import pytest

import liarsolve as ls
from liarsolve.files import atomic_write


@pytest.fixture
def old(tmp_path):
    (tmp_path / "table.csv").write_text("old")
    return tmp_path / "table.csv"


def test_a_write_keeps_links_permissions_and_line_ends(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with atomic_write(link) as file:
        file.write("æ\r\n")
        assert old.read_text() == "old"
    assert old.read_bytes() == "æ\r\n".encode()
    assert link.is_symlink() and old.stat().st_mode & 0o777 == 0o600


def test_an_interrupted_write_leaves_only_the_old_file(old):
    with pytest.raises(KeyboardInterrupt), atomic_write(old, "wb") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")


def test_a_full_disk_leaves_only_the_old_file(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ls.FileError, match="No space left"), atomic_write(old) as file:
        file.write("new")
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")


@pytest.mark.parametrize(
    ("name", "message"), [("none/a.csv", "no folder"), (".", "is a folder"), ("a\0", "null")]
)
def test_targets_that_cannot_be_written(tmp_path, name, message):
    with pytest.raises(ls.FileError, match=message), atomic_write(tmp_path / name):
        pass


@pytest.mark.parametrize("busy", [3, 1000])
def test_windows_waits_for_a_reader_but_not_for_ever(old, monkeypatch, busy):
    replace, refusals = os.replace, iter(range(busy))

    def windows(*paths):
        if next(refusals, None) is None:
            return replace(*paths)
        error = PermissionError(errno.EACCES, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(os, "replace", windows)
    monkeypatch.setattr("time.sleep", lambda _: None)
    refused = pytest.raises(ls.FileError, match="open in another program")
    with nullcontext() if busy == 3 else refused, atomic_write(old) as file:
        file.write("new")
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "new" if busy == 3 else "old")
