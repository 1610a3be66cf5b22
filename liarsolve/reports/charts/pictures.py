"""Writing a chart to a file."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from liarsolve.errors import FileError, quote
from liarsolve.files import atomic_write, check_target

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without a date, the same chart is the same file.
FORMATS: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}


def check_picture(path: str | os.PathLike[str]) -> str:
    """The extension of a picture that can be written."""
    if (extension := Path(path).suffix.lower()) not in FORMATS:
        raise FileError(
            f"Cannot tell a format from {quote(os.fspath(path))}. "
            f"End the name with one of {', '.join(FORMATS)}."
        )
    check_target(path)
    return extension


def save_chart(figure: "Figure", path: str | os.PathLike[str]) -> None:
    """Write a figure, atomically."""
    extension = check_picture(path)
    with atomic_write(path, "wb") as file:
        figure.savefig(file, format=extension[1:], metadata=FORMATS[extension])
