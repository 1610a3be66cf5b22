"""The `--lock` option."""

import os
from typing import Annotated

import typer

LockOption = Annotated[
    list[str] | None,
    typer.Option(
        "--lock",
        metavar="HISTORY=PLAY",
        help='Fix some play: opening=honest, "1x6, 2x3=call", or a CSV table. Repeatable.',
    ),
]


def read_lock(typed: str) -> dict[str, str] | str:
    """One --lock as `solve` takes it."""
    history, equals, play = typed.partition("=")
    return {history: play} if equals and not os.path.isfile(typed) else typed
