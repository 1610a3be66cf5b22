"""`liarsolve cache`: the solved rounds that are kept."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import typer

import liarsolve as ls
from liarsolve.cli.options import JsonOption
from liarsolve.cli.output import say, say_json, say_table
from liarsolve.errors import FileError
from liarsolve.game.notation import show_dice
from liarsolve.progress_bar import working
from liarsolve.solutions.wording import show_error

app = typer.Typer(help="List or clear the solved rounds that are kept.")


@app.command("list")
def list_entries(as_json: JsonOption = False) -> None:
    """Show the cache's folder and what it holds."""
    from liarsolve.solutions.cache import MATCHES, ROUNDS, files, folder

    with working("Listing the cache", "reading each round"):
        rounds = [_entry(path) for path in files(ROUNDS) if path.suffix == ".liar"]
    matches = {"files": len(files(MATCHES)), "bytes": sum(map(_size, files(MATCHES)))}
    if as_json:
        say_json({"folder": str(folder()), "rounds": rounds, "matches": matches})
        return
    say(f"{folder()} holds {len(rounds) or 'no'} {'round' if len(rounds) == 1 else 'rounds'}.")
    if rounds:
        say_table(["rules", "dice", "goal", "exploitability", "size"], map(_row, rounds), left=3)
    if matches["files"]:
        say(f"Matches keep {matches['files']} more files there, {_megabytes(matches['bytes'])}.")


@app.command()
def clear(as_json: JsonOption = False) -> None:
    """Delete the cached rounds and matches, and no other file."""
    from liarsolve.solutions import cache

    deleted = cache.clear()
    if as_json:
        say_json({"folder": str(cache.folder()), "deleted": deleted})
    else:
        say(f"Deleted {deleted} {'file' if deleted == 1 else 'files'} from {cache.folder()}.")


def _entry(path: Path) -> dict[str, Any]:
    entry = {"file": str(path), "bytes": _size(path), "damaged": True}
    with suppress(FileError):
        solution = ls.load(path)
        entry |= {"damaged": False, "title": solution.rules.title, **solution.to_dict()}
    return entry


def _row(entry: dict[str, Any]) -> tuple[str, ...]:
    size = _megabytes(entry["bytes"])
    if entry["damaged"]:
        return "(damaged)", Path(entry["file"]).name.partition("-")[0], "", "", size
    error = show_error(entry["exploitability"])
    return entry["title"], show_dice(entry["dice"]), entry["goal"], error, size


def _size(path: Path) -> int:
    with suppress(OSError):  # another process may have cleared it
        return path.stat().st_size
    return 0


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.2f} MB"
