"""An attribute that is worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

V = TypeVar("V")


class lazy(Generic[V]):
    """`functools.cached_property` without its lock, which Python 3.11 shares among all instances.

    A process that forks while another thread holds that lock leaves the child waiting for ever.
    Here two threads may both do the work, and both get the value that was finished first.
    """

    def __init__(self, work_out: Callable[[Any], V]) -> None:
        self._work_out, self.__doc__ = work_out, work_out.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> V:
        if instance is None:
            return cast(V, self)
        return cast(V, vars(instance).setdefault(self._work_out.__name__, self._work_out(instance)))
