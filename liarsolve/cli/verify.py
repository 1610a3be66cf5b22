"""`liarsolve verify`: a solution's certificate, worked out again."""

import liarsolve as ls
from liarsolve.cli.options import FileArgument, JsonOption, QuietOption
from liarsolve.cli.output import say, say_json
from liarsolve.cli.solve import describe
from liarsolve.progress_bar import working


def verify(file: FileArgument, quiet: QuietOption = False, as_json: JsonOption = False) -> None:
    """Work a solution's certificate out again from its file."""
    solution = ls.load(file)
    with working("Verifying", "the best responses", shown=not quiet):
        solution.verify()
    if as_json:
        say_json({"verified": True, **solution.to_dict(), "checksum": solution.checksum})
    else:
        say(f"{describe(solution)}\nThe certificate holds.")
