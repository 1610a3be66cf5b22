"""Reading an argument that is true or false."""

from collections.abc import Callable
from numbers import Real
from typing import TypeVar

from liarsolve.errors import InputError, quote

Watcher = TypeVar("Watcher", bound=Callable[..., object])

_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True)
_WORDS |= dict.fromkeys(("false", "no", "off", "0", "none", ""), False)


def read_flag(name: str, value: object) -> bool:
    """The flag, from a bool, a number or text: "false" is false, though Python calls it true."""
    if getattr(value, "shape", None) == () and not getattr(value, "mask", False):
        value = value.item()  # type: ignore[attr-defined]  # from NumPy
    if value is None or (isinstance(value, Real) and value == value):
        return bool(value)
    if isinstance(value, str) and (word := value.strip().lower()) in _WORDS:
        return _WORDS[word]
    raise InputError(f"{name} must be True or False, not {quote(value)}.")


def read_watcher(progress: bool | Watcher) -> bool | Watcher:
    """A `progress` argument, which is a flag or a function to call."""
    return progress if callable(progress) else read_flag("progress", progress)
