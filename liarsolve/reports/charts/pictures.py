"""Writing a chart to a file, with no date in it."""

import os
from typing import IO, TYPE_CHECKING

from liarsolve.files import atomic_write
from liarsolve.reports.formats.writers import writer_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_picture(path: str | os.PathLike[str]) -> None:
    """Refuse a picture that cannot be written, before it is drawn."""
    writer_for(PICTURE_WRITERS, path)


def save_chart(figure: "Figure", path: str | os.PathLike[str]) -> None:
    """Write a figure, atomically."""
    write = writer_for(PICTURE_WRITERS, path)
    with atomic_write(path, "wb") as file:
        write(figure, file)


def _png(figure: "Figure", file: IO[bytes]) -> None:
    figure.savefig(file, format="png")


def _svg(figure: "Figure", file: IO[bytes]) -> None:
    figure.savefig(file, format="svg", metadata={"Date": None})


def _pdf(figure: "Figure", file: IO[bytes]) -> None:
    figure.savefig(file, format="pdf", metadata={"CreationDate": None})


PICTURE_WRITERS = {".png": _png, ".svg": _svg, ".pdf": _pdf}
