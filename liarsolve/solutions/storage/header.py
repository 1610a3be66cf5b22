"""What our files' JSON headers share: a format, a version, and a seal that shows damage."""

import hashlib
import json
from collections.abc import Iterable
from typing import IO, Any, NamedTuple

from liarsolve.errors import NewerFileError
from liarsolve.game.limits import MAX_HEADER_BYTES

DAMAGE = (KeyError, TypeError, ValueError, OverflowError, RecursionError)
"""What reading data of the wrong kind or shape can raise."""


class Format(NamedTuple):
    name: str
    version: int

    def header(self, fields: dict[str, Any], data: Iterable[bytes | memoryview] = ()) -> bytes:
        """The JSON of these fields, sealed together with the data."""
        header = {"format": self.name, "format_version": self.version, **fields}
        return json.dumps(header | {"sha256": digest(header, data)}, indent=1).encode()

    def read(self, file: IO[bytes], path: object) -> dict[str, Any]:
        """A header of this format. Its seal is not checked yet."""
        text = file.read(MAX_HEADER_BYTES + 1)
        require(len(text) <= MAX_HEADER_BYTES, "its header is too long")
        header: dict[str, Any] = json.loads(text)
        require(header["format"] == self.name, f"its header is not a {self.name}'s")
        if number(header["format_version"], int, least=1) > self.version:
            raise NewerFileError(f"{path} was written by a newer liarsolve. Upgrade to open it.")
        return header


def check_seal(header: dict[str, Any], data: Iterable[bytes | memoryview] = ()) -> None:
    sealed = {key: value for key, value in header.items() if key != "sha256"}
    require(header["sha256"] == digest(sealed, data), "its checksum does not match")


def digest(plain: object, data: Iterable[bytes | memoryview] = ()) -> str:
    """The SHA-256 of `plain` as JSON with sorted keys and no spaces, and then of the data."""
    found = hashlib.sha256(json.dumps(plain, sort_keys=True, separators=(",", ":")).encode())
    for piece in data:
        found.update(piece)
    return found.hexdigest()


def number(value: Any, kind: type, least: float = 0, most: float | None = None) -> Any:
    """An int or a float from a header."""
    most = most or (2**48 if kind is int else 1e18)  # a resumed solve counts iterations in floats
    require(type(value) in (int, kind) and least <= value < most, "a number is out of range")
    return kind(value)


def require(holds: object, fault: str) -> None:
    """Raise ValueError, naming the fault, unless the condition holds."""
    if not holds:
        raise ValueError(fault)
