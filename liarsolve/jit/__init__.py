"""How kernels are compiled: the one place that names Numba's options."""

import contextlib
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from liarsolve.jit.cache import KernelCache
from liarsolve.jit.inlining import CalleeCompiler

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so they can do without reference counts, which cost more than a showdown.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

if hasattr(os, "register_at_fork"):  # a child that inherits the lock held would wait for ever
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # with no writable folder, each process compiles
        compiled._cache = KernelCache(function)
    return cast(F, compiled)


def routine(function: F) -> F:
    """Compile a large function that only kernels call. It can return no array."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": CalleeCompiler}
    # Left unset, it would be inherited from a calling step, and every call would be compiled anew.
    return cast(F, numba.njit(forceinline=False, **options)(function))


def step(function: F) -> F:
    """Mark a function that kernels inline. It can return no array, and still runs in Python."""
    register: Any = register_jitable
    return cast(F, register(forceinline=True, pipeline_class=CalleeCompiler, **_OPTIONS)(function))


def for_types(compiled: F, *examples: object) -> F:
    """A kernel for arguments of just these types, which it then takes on trust.

    Working out the types of a few named tuples takes longer than a short kernel runs.
    """
    compile_for = getattr(compiled, "compile", None)  # NUMBA_DISABLE_JIT leaves a plain function
    return cast(F, compile_for(tuple(map(numba.typeof, examples)))) if compile_for else compiled
