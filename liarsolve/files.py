"""Reading a user's text file, and writing a file so that a failure leaves the old one whole."""

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal

from liarsolve.errors import FileError


def read_at_most(path: str | os.PathLike[str], size: int) -> bytes | None:
    """The file's contents, or None if they are longer than `size`."""
    with open(os.path.expanduser(path), "rb") as file:
        if (known := os.fstat(file.fileno()).st_size) > size:
            return None
        data = file.read(-1 if known else size + 1)  # a pipe's size is not known
    return data if len(data) <= size else None


def decode(data: bytes) -> str:
    """Text as editors, shells and spreadsheets save it."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # PowerShell's ">"
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")  # Excel's plain CSV on Windows


def check_target(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that cannot be written, before any long work. Returns its real path."""
    try:
        target = Path(os.path.realpath(os.path.expanduser(path)))
        if target.exists() and not target.is_file():
            raise FileError(f"Cannot write {path}: it is a folder or a device. Name a file.")
        if not target.parent.is_dir():
            raise FileError(f"Cannot write {path}: there is no folder {target.parent}. Create it.")
    except FileError:
        raise
    except (OSError, TypeError, ValueError) as error:
        raise _failure(path, error) from error
    if not os.access(target.parent, os.W_OK):
        raise FileError(f"Cannot write {path}: its folder is read-only. Choose another.")
    return target


@contextmanager
def atomic_write(
    path: str | os.PathLike[str], mode: Literal["w", "wb"] = "w", *, encoding: str = "utf-8"
) -> Iterator[IO[Any]]:
    """Open a draft beside `path` that takes its place once the block ends without an error.

    In text mode, line ends are written as given.
    """
    target = check_target(path)
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    text: dict[str, Any] = {"encoding": encoding, "newline": ""} if mode == "w" else {}
    try:
        with open(draft, mode, **text) as file:
            with suppress(OSError):  # a private file stays private
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise _failure(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _failure(path: str | os.PathLike[str], error: Exception) -> FileError:
    cause = getattr(error, "strerror", None) or error
    return FileError(f"Cannot write {path}: {cause}. Nothing was overwritten.")
