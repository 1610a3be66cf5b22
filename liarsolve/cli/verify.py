"""`liarsolve verify`: a solution's certificate, worked out again."""

import liarsolve as ls
from liarsolve.cli.options import FileArgument, JsonOption
from liarsolve.cli.output import say, say_json
from liarsolve.cli.solve import describe


def verify(file: FileArgument, as_json: JsonOption = False) -> None:
    """Work a solution's certificate out again from its file."""
    solution = ls.load(file)
    solution.verify()
    if as_json:
        say_json({"verified": True, **solution.to_dict(), "checksum": solution.checksum})
    else:
        say(f"{describe(solution)}\nThe certificate holds.")
