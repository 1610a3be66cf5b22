"""The public interface, found by inspection."""

import typer

from liarsolve.cli import app


def commands(group=None, prefix=""):
    """Each subcommand, by the words that call it."""
    found = {}
    for name, command in (group or typer.main.get_command(app)).commands.items():
        grouped = hasattr(command, "commands")
        found |= commands(command, f"{name} ") if grouped else {prefix + name: command}
    return found
