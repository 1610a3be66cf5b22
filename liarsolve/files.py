"""Reading a user's text file, and writing a file so that a failure leaves the old one whole."""

import os
import re
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal

from liarsolve.errors import FileError, InputError

_FORMULA = tuple("=+-@＝＋－＠")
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
    """UTF-8, with or without the byte order mark that Excel writes."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError('It is not in UTF-8. Save it as UTF-8 (in Excel, "CSV UTF-8").') from None


def inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA) else text


def split_name(text: str) -> tuple[str, str] | None:
    """The parts of FILE:NAME, as in games.csv:Anna, or None if it is a path or a word.

    Either part may hold colons and slashes, so the file is the first that exists.
    """
    if os.path.exists(os.path.expanduser(text)):
        return None
    for colon in re.finditer(":", text[:-1]):
        if os.path.isfile(os.path.expanduser(text[: colon.start()])):
            return text[: colon.start()], text[colon.end() :]
    missing = re.fullmatch(r"(.+?\.\w+):(.+)", text)
    return (missing[1], missing[2]) if missing else None


def check_not_read(output: object, inputs: Iterable[object]) -> None:
    """Refuse an output that is one of the inputs, by any link or spelling, or as FILE:NAME.

    Arguments that name no file may be among them.
    """
    for given in inputs:
        named = split_name(given) if isinstance(given, str) else None
        if _same_file(output, named[0] if named else given):
            raise InputError(
                f"Writing {output} would overwrite {given}, which is being read. "
                "Choose another file."
            )


def _same_file(one: object, other: object) -> bool:
    if isinstance(one, str | os.PathLike) and isinstance(other, str | os.PathLike):
        with suppress(OSError, TypeError, ValueError):
            return os.path.samefile(real_path(one), real_path(other))
    return False


def real_path(path: str | os.PathLike[str]) -> Path:
    """Where a write to the path lands."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def check_target(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that cannot be written, before any long work. Returns its real path."""
    try:
        target = real_path(path)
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
def atomic_write(path: str | os.PathLike[str], mode: Literal["w", "wb"] = "w") -> Iterator[IO[Any]]:
    """Open a draft beside `path` that takes its place once the block ends without an error.

    In text mode, line ends are written as given.
    """
    target = check_target(path)
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    text: dict[str, Any] = {"encoding": "utf-8", "newline": ""} if mode == "w" else {}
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
