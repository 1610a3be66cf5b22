"""Reading an argument that is true or false."""

from numbers import Real

from liarsolve.errors import InputError, quote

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
