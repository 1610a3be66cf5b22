"""The `liarsolve` command: one module a subcommand.

All of them are imported at start-up, so none may load NumPy, Numba, SciPy or Matplotlib until it
runs. They reach the library as `ls.name`, which is imported on first use, or import in a function.
"""

import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from liarsolve import __version__
from liarsolve.cli import (
    advise,
    cache,
    card,
    chart,
    cite,
    evaluate,
    exact,
    exploit,
    export,
    fit,
    match,
    odds,
    play,
    rules,
    solve,
    summary,
    verify,
)
from liarsolve.cli.command import Command
from liarsolve.cli.output import last_words, plain_warnings, prepare_streams, say
from liarsolve.errors import LiarsolveError
from liarsolve.interrupts import careful_interrupts

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (  # in the order of --help
    rules.rules,
    odds.odds,
    solve.solve,
    verify.verify,
    summary.summary,
    export.export,
    chart.chart,
    card.card,
    advise.advise,
    play.play,
    match.match,
    evaluate.evaluate,
    exploit.exploit,
    fit.fit,
    exact.exact,
    cite.cite,
):
    app.command(cls=Command)(command)
app.add_typer(cache.app, name="cache")


def _show_version(asked: bool) -> None:
    if asked:
        say(f"liarsolve {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Exact odds and certified equilibrium strategies for liar's dice."""


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run a command and exit: 0 when done, 1 on a closed pipe, 2 on bad input, 130 on Ctrl-C."""
    prepare_streams()
    typed = list(sys.argv[1:] if args is None else args)
    try:
        with careful_interrupts(), plain_warnings():
            sys.exit(app(typed or ["--help"], prog_name="liarsolve", standalone_mode=False))
    except KeyboardInterrupt:
        sys.exit(130)
    except MemoryError:
        last_words(
            "Error: The memory ran out. Close other programs, or use fewer dice or players. "
            "If a solve was under way, a lower --max-memory stops it in time."
        )
    except typer.TyperException as error:  # Typer would print the user's escape codes as they are
        context = getattr(error, "ctx", None)
        path = context.command_path if context else "liarsolve"
        last_words(f"Error: {error.format_message()}\nTry '{path} --help'.")
    except (LiarsolveError, OSError) as error:  # such as standard output on a full disk
        last_words(f"Error: {error}")
    sys.exit(2)
