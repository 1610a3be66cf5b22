"""Compiled kernels on disk. A file is used only if it is whole, and made from today's source.

Numba's own cache watches only a kernel's own file, and writes an index apart from the code, so a
failed or a simultaneous write can pair the two wrongly. Here each file vouches for itself.
"""

import functools
import hashlib
import os
import pickle
import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from liarsolve.files import atomic_write

_PACKAGE = Path(__file__).parents[1]
_CONSTANT_IMPORT = re.compile(
    r"(?m)^from liarsolve\.(\S+) import [(\s]*[A-Z_]{2,}\b"
)  # sorted first
_unwritable: set[str] = set()


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._stem = f"{function.__module__}.{function.__qualname__}.{sys.implementation.cache_tag}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            stored = self._file(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        seal, code = stored[:32], stored[32:]
        return self._impl.rebuild(context, pickle.loads(code)) if seal == _seal(code) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        code = dumps(self._impl.reduce(compiled))
        try:
            self._impl.locator.ensure_cache_path()
            with atomic_write(self._file(signature, compiled.codegen), "wb") as file:
                file.write(_seal(code) + code)
        except OSError as error:
            if not _unwritable:
                warnings.warn(
                    f"The compiled solver cannot be kept in {self._cache_path}, so the next run "
                    f"compiles it again. Set NUMBA_CACHE_DIR to a folder with room. ({error})",
                    RuntimeWarning,
                    stacklevel=1,
                )
            _unwritable.add(self._cache_path)

    def _file(self, signature: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()
        return Path(self._cache_path, re.sub("[<>]", "", f"{self._stem}.{variant[:20]}.nbc"))


def compiled_in() -> list[Path]:
    """The files that hold compiled code, and the modules that they take constants from."""
    found = set()
    for path in _PACKAGE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if re.search(r"(?m)^(@kernel|@routine|@step|from numba)", source):
            found.add(path)
            for module in _CONSTANT_IMPORT.findall(source):
                found.add(_PACKAGE.joinpath(*module.split(".")).with_suffix(".py"))
    return sorted(path for path in found if path.is_file())


@functools.cache
def source_digest() -> bytes:
    """A fingerprint of all that the machine code depends on, apart from the processor."""
    tools = numba.__version__, llvmlite.__version__, os.environ.get("NUMBA_BOUNDSCHECK")
    digest = hashlib.sha256(repr(tools).encode())
    for path in compiled_in():
        digest.update(path.read_bytes())
    return digest.digest()


def _seal(code: bytes) -> bytes:
    return hashlib.sha256(source_digest() + code).digest()
