"""What liarsolve raises. Each message names the cause and, where there is one, the fix."""

import warnings
from collections.abc import Iterable


class LiarsolveError(Exception):
    """The base of every error that liarsolve raises on purpose."""


class InputError(LiarsolveError, ValueError):
    """An argument that makes no sense."""


class RulesError(InputError):
    """An unknown preset or option, or rules that contradict each other."""


class NotationError(InputError):
    """A bid, hand or list of cups that cannot be read."""


class IllegalMoveError(InputError):
    """A move that can be read, but not made at this point of the round."""


class MissingActionError(InputError, KeyError):
    """A look-up of an action that a table does not hold."""

    __str__ = Exception.__str__  # KeyError would wrap the message in quotes


class LimitError(InputError):
    """A job too large to finish, refused before it starts."""


class FileError(LiarsolveError, ValueError):
    """A file that is missing, damaged or cannot be written."""


class NewerFileError(FileError):
    """A file in a format that only a later liarsolve reads."""


class WorkerError(LiarsolveError, RuntimeError):
    """A worker or a cluster that failed during a match."""


class LiarsolveWarning(UserWarning):
    """Something that the user should know, though the work goes on."""


def warn(message: str) -> None:
    """Issue a LiarsolveWarning. Python shows each message once, and the command as a plain line."""
    warnings.warn(message, LiarsolveWarning, stacklevel=2)


def quote(value: object) -> str:
    """A user's value as a message shows it: short, on one line, without control characters."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of nested lists
        return "a huge value"
    return text if len(text) <= 60 else f"{text[:45]}...{text[-12:]}"


def suggest(word: object, choices: Iterable[str]) -> str:
    """The sentence that follows "unknown ...": the nearest choice, or else all of them."""
    from difflib import get_close_matches

    choices = list(choices)
    near = get_close_matches(word[:60], choices, n=1) if isinstance(word, str) else []
    return f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(choices)}."
