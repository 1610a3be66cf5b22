"""What holds for every command, whichever module defines it."""

from collections.abc import Iterator, Mapping
from typing import Any

from typer.core import TyperCommand

from liarsolve.errors import InputError
from liarsolve.files import check_not_read, real_path
from liarsolve.game.rules_file import rules_path

OUTPUTS = "out", "chart", "explorer"
"""The options whose file is replaced. `play --log` only ever adds, and only to a log."""


class Command(TyperCommand):
    """Refuses an output that is one of the command's inputs, or its other output."""

    def invoke(self, ctx: Any) -> Any:
        outputs = [ctx.params[name] for name in OUTPUTS if ctx.params.get(name)]
        for output in outputs:
            check_not_read(output, _inputs(ctx.params))
        if len(outputs) > 1 and len(set(map(real_path, outputs))) < len(outputs):
            raise InputError(f"Two outputs would both land on {outputs[0]}. Give each its own.")
        return super().invoke(ctx)


def _inputs(params: Mapping[str, object]) -> Iterator[object]:
    """All that may name a file to read, so that a new option is covered without an entry."""
    for name, given in params.items():
        if name == "rules":
            yield rules_path(given)
        elif name not in (*OUTPUTS, "dice"):
            for value in given if isinstance(given, list | tuple) else [given]:
                yield value
                if isinstance(value, str):  # as in timid,games.csv:Anna
                    yield from map(str.strip, value.split(","))
