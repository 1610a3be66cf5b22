"""What holds for every command, whichever module defines it."""

import os
from contextlib import suppress
from typing import Any

from typer.core import TyperCommand

from liarsolve.errors import InputError
from liarsolve.game.presets import ALIASES, PRESETS


class Command(TyperCommand):
    """Refuses an --out that is one of the command's inputs, under any of its names."""

    def invoke(self, ctx: Any) -> Any:
        if out := ctx.params.get("out"):
            for name, given in ctx.params.items():
                values = given if isinstance(given, list | tuple) else [given]
                if name not in ("out", "dice") and any(_is_file(value, out) for value in values):
                    raise InputError(
                        f"--out would overwrite {out}, which is being read. Choose another file."
                    )
        return super().invoke(ctx)


def _is_file(value: object, file: str) -> bool:
    if isinstance(value, str | os.PathLike) and str(value).casefold() not in {*PRESETS, *ALIASES}:
        with suppress(OSError, ValueError):
            return os.path.samefile(os.path.expanduser(value), os.path.expanduser(file))
    return False
