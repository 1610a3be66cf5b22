"""Printing. Results go to standard output, everything else to standard error.

Text is never read as Rich markup, and control characters are shown instead of obeyed.
"""

import io
import json
import os
import re
import shutil
import sys
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import TextIO

from liarsolve.errors import LiarsolveWarning

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def prepare_streams() -> None:
    """Forgive a console that is not UTF-8, and a stream that was closed before we started."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):  # input that has been read from
                stream.reconfigure(errors="backslashreplace")


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Print warnings as notes, each once, without Python's file and line."""
    note_once = cache(note)  # Python forgets what it has shown whenever an import adds a filter

    def show(message: Warning | str, *_: object, **__: object) -> None:
        with suppress(OSError):
            note_once(str(message))

    with warnings.catch_warnings(action="default", category=LiarsolveWarning):
        warnings.showwarning = show
        yield


def printable(text: object) -> str:
    """The text with its control characters spelt out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def say(text: object = "", *, wrap: bool = True) -> None:
    """Print a result. On a terminal, long lines break between words unless `wrap` is off."""
    _write(sys.stdout, text, wrap)


def note(text: object) -> None:
    """Print a remark, a warning or an error."""
    _write(sys.stderr, text, wrap=True)


def last_words(text: object) -> None:
    """Print an error before exiting, even though one of the streams may be what failed."""
    with suppress(OSError):
        note(text)
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say_json(result: object) -> None:
    """Print a result as strict JSON, in ASCII so that any console carries it."""
    say(json.dumps(result, indent=2, allow_nan=False), wrap=False)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """Print a table whose first `left` columns are text and the rest figures.

    A terminal too narrow for it gets one record a row, so that no figure is cut short.
    """
    from rich.cells import cell_len

    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    if sys.stdout.isatty() and sum(widths) + 2 * len(widths) - 2 > _columns():
        for first, *rest in lines[1:]:
            cells = [f"{name} {cell}" for name, cell in zip(header[1:], rest, strict=True) if cell]
            say(f"{header[0]} {first}: {', '.join(cells)}".strip())
        return
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [cell + gaps[i] if i < left else gaps[i] + cell for i, cell in enumerate(line)]
        say("  ".join(cells).rstrip(), wrap=False)


def _columns() -> int:
    return max(shutil.get_terminal_size().columns, 20)


def _write(stream: TextIO, text: object, wrap: bool) -> None:
    lines = printable(text).split("\n")
    if wrap and stream.isatty():
        wrapper = textwrap.TextWrapper(
            _columns(), subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        # Escapes for what the console lacks take room too.
        encoding = stream.encoding or "utf-8"
        shown = (line.encode(encoding, "backslashreplace").decode(encoding) for line in lines)
        lines = [wrapper.fill(line) for line in shown]
    # Flushing here raises a closed pipe inside the command, where Typer ends quietly.
    print(*lines, sep="\n", file=stream, flush=True)
