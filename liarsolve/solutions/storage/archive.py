"""A ZIP archive of a JSON header and NumPy arrays, read in memory that its size justifies."""

import io
import math
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import FileError
from liarsolve.files import atomic_write
from liarsolve.game.limits import FREE_INFLATION_BYTES, MAX_INFLATION
from liarsolve.machine import machine_memory
from liarsolve.solutions.storage.header import DAMAGE, require

HEADER = "header.json"
_PIECE = 1 << 20  # bytes that are read at a time
_OVERHEAD = 4  # memory for each byte of the arrays, while they are inspected
# An encrypted member, or one of a later ZIP version, raises a RuntimeError.
_BROKEN = (*DAMAGE, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


class Member(NamedTuple):
    """An array that an archive must hold."""

    name: str
    dtype: str
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


def write_archive(path: str | os.PathLike[str], header: bytes, arrays: Mapping[str, Array]) -> None:
    """Write the archive atomically, and never so small that `Archive` would refuse it."""
    with (
        atomic_write(path, "wb") as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with archive.open(HEADER, "w") as member:
            member.write(header)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=array.nbytes > 2**30) as member:
                np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)
        lacking = _least_size(sum(array.nbytes for array in arrays.values())) - file.tell()
        if lacking > 0:
            archive.writestr(zipfile.ZipInfo("padding"), bytes(lacking), zipfile.ZIP_STORED)


class Archive:
    """An open archive. It believes no size that the ZIP or an array claims for itself."""

    def __init__(self, members: zipfile.ZipFile, size: int) -> None:
        self._members, self._size = members, size

    def open(self, name: str) -> IO[bytes]:
        require(name in self._members.namelist(), f"it lacks {name}")
        # Other methods cannot be unpacked a bounded piece at a time.
        methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
        require(self._members.getinfo(name).compress_type in methods, f"{name} is not deflated")
        return self._members.open(name)

    def check_room(self, members: Iterable[Member]) -> None:
        """Refuse arrays that the file is too small to hold, or the machine."""
        contents = sum(member.size for member in members)
        fault = f"it claims to hold over {MAX_INFLATION} times its own size"
        require(self._size >= _least_size(contents), fault)
        if _OVERHEAD * contents > machine_memory():
            raise MemoryError

    def pieces(self, wanted: Member) -> Iterator[bytes]:
        """An array's data, a little at a time."""
        name, left = wanted.name, wanted.size
        with self.open(f"{name}.npy") as member:
            require(member.read(8) == np.lib.format.magic(1, 0), f"{name} is not an array")
            # Compared as text: NumPy's parser meets damage with all kinds of errors and warnings.
            found = member.read(int.from_bytes(member.read(2), "little")).decode("latin-1")
            about = {"descr": np.dtype(wanted.dtype).str, "fortran_order": False}
            expected = _words(repr(about | {"shape": wanted.shape}))
            require(_words(found) == expected, f"{name} has the wrong type or shape")
            while left and (piece := member.read(min(left, _PIECE))):
                left -= len(piece)
                yield piece
            require(not left and not member.read(1), f"{name} has the wrong size")

    def array(self, wanted: Member) -> Array:
        data = bytearray()
        for piece in self.pieces(wanted):
            data += piece
        return np.frombuffer(data, wanted.dtype).reshape(wanted.shape)


@contextmanager
def open_archive(path: str | os.PathLike[str]) -> Iterator[Archive]:
    """Open a solution file. Whatever goes wrong in the block becomes a FileError that names it."""
    try:
        source = Path(os.path.expanduser(path))
        if source.exists() and not source.is_file():  # a pipe might never answer
            raise FileError(f"Cannot read {path}: it is a folder or a device. Name a file.")
        with _Piecemeal(io.FileIO(source)) as file:
            if file.read(4) != b"PK\x03\x04":
                raise FileError(f"{path} is not a solution file. Make one with liarsolve solve.")
            with zipfile.ZipFile(file) as members:
                yield Archive(members, os.fstat(file.fileno()).st_size)
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror or error}.") from error
    except MemoryError as error:
        raise FileError(f"{path} is too large for this machine. Use a larger one.") from error
    except _BROKEN as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        cause = cause[:200] or "it ends too soon"
        raise FileError(f"{path} is damaged: {cause}. Restore it, or solve again.") from error


class _Piecemeal(io.BufferedReader):
    """zipfile reads the list of members in one go, however long the file says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        require(size is None or size <= _PIECE, "its list of members is too long")
        return super().read(size)


def _least_size(contents: int) -> int:
    """The smallest file that may hold arrays of so many bytes."""
    return 0 if contents <= FREE_INFLATION_BYTES else math.ceil(contents / MAX_INFLATION)


def _words(text: str) -> list[str]:
    """An array's description without the spaces, commas and quotes that writers differ in."""
    return re.findall(r"""[^\s,'"():{}]+""", text)
