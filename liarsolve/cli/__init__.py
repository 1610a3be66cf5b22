"""The `liarsolve` command.

Every command's module is imported at start-up, so each imports NumPy, Numba, SciPy, Matplotlib and
whatever needs them inside its function.
"""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from liarsolve import __version__
from liarsolve.cli.output import forgive_encoding, note, say
from liarsolve.errors import LiarsolveError

# Each command, in the order of --help, as "module:function". The function may be a Typer group.
COMMANDS = {
    "rules": "rules:rules",
    "solve": "solve:solve",
    "verify": "solve:verify",
    "export": "export:export",
    "chart": "chart:chart",
    "exact": "cite:exact",
    "cite": "cite:cite",
    "evaluate": "evaluate:evaluate",
    "odds": "odds:odds",
    "advise": "advise:advise",
    "play": "play:play",
    "match": "match:match",
    "cache": "cache:cache",
}


def _show_version(asked: bool) -> None:
    if asked:
        say(f"liarsolve {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Exact odds and certified equilibrium strategies for liar's dice."""


def build_app() -> typer.Typer:
    """The Typer application with every command."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, home in COMMANDS.items():
        module, function = home.split(":")
        command = getattr(import_module(f"liarsolve.cli.{module}"), function)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(args: Sequence[str] | None = None) -> None:
    """Run a command and exit: 0 when done, 2 on bad input, 1 if the reader closed the pipe."""
    forgive_encoding()
    try:
        build_app()(args, prog_name="liarsolve")
    except LiarsolveError as error:
        note(f"Error: {error}")
        sys.exit(2)
    except OSError as error:  # such as standard output on a full disk
        note(f"Error: {error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
        sys.exit(2)
