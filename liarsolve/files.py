"""Reading a user's text file, and writing a file so that a failure leaves the old one whole."""

import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal

from liarsolve.errors import FileError

# PowerShell's ">" writes UTF-16, and Excel's plain CSV the code page of the user's Windows.
_ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "big5hkscs"
_IN_USE = 5, 32  # Windows's "access denied" and "sharing violation"
_PAUSES = (0.02,) * 10 + (0.2,) * 14


def read_at_most(path: str | os.PathLike[str], size: int) -> bytes | None:
    """The file's contents, or None if they are longer than `size`."""
    with open(os.path.expanduser(path), "rb") as file:
        if (known := os.fstat(file.fileno()).st_size) > size:
            return None
        data = file.read(-1 if known else size + 1)  # a pipe's size is not known
    return data if len(data) <= size else None


def decode(data: bytes) -> str:
    """Text as editors, shells and spreadsheets save it."""
    return data.decode(_encoding(data), "replace")


def explain(error: Exception, data: bytes) -> str:
    """An error in a file's text, unless it quotes letters that `decode` may have garbled."""
    if str(error).isascii() or _encoding(data).lower().startswith(("utf", "ascii")):
        return str(error)
    return "".join(re.findall("^line [0-9]+: ", str(error))) + (
        "It cannot be read, and the file is not in UTF-8, so its characters had to be guessed. "
        'Save it as UTF-8 (in Excel, "CSV UTF-8").'
    )


def _encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"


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
        _replace(draft, target)
    except OSError as error:
        raise _failure(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows will not replace a file that is open, but most readers are soon done."""
    for pause in _PAUSES:
        try:
            return os.replace(draft, target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    raise OSError("it is read-only, or open in another program such as Excel")


def _failure(path: str | os.PathLike[str], error: Exception) -> FileError:
    cause = getattr(error, "strerror", None) or error
    return FileError(f"Cannot write {path}: {cause}. Nothing was overwritten.")
