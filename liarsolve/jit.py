"""How kernels are compiled: the one place that names Numba's options."""

import contextlib
import functools
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so they can do without reference counts, which cost more than a showdown.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # no writable folder: compile in each process
        compiled.enable_caching()
        # Numba watches only the kernel's own file, and would run a stale callee from another.
        with contextlib.suppress(AttributeError):
            compiled._cache._cache_file._source_stamp = _source_digest()
    return cast(F, compiled)


def routine(function: F) -> F:
    """Compile a large function that only kernels call. It can return no array."""
    options = {**_OPTIONS, "no_cpython_wrapper": True}
    return cast(F, numba.njit(**options)(function))


def step(function: F) -> F:
    """Mark a function that kernels inline. It can return no array, and still runs in Python."""
    register: Any = register_jitable
    return cast(F, register(forceinline=True, **_OPTIONS)(function))


@contextlib.contextmanager
def on_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` whenever a kernel is compiled rather than read from the cache."""

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            announce()

        def on_end(self, _: object) -> None:
            pass

    install: Any = event.install_listener
    with install("numba:compile", Listener()):
        yield


@functools.cache
def _source_digest() -> str:
    """A fingerprint of all the compiled code, and of whether it checks its indices."""
    digest = hashlib.sha256(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if re.search(rb"^(@kernel|@routine|@step|from numba)", source, re.MULTILINE):
            digest.update(source)
    return digest.hexdigest()
