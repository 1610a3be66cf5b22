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
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from liarsolve.errors import FileError, warn
from liarsolve.files import atomic_write

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"(?m)^from liarsolve\.(\S+) import [(\s]*(\w+)")
_COMPILED = re.compile(r"(?m)^(@kernel|@routine|@step|from numba|class \w+\(NamedTuple)")
_unwritable: set[str] = set()


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._stem = f"{function.__module__}.{function.__qualname__}.{sys.implementation.cache_tag}"
        self._digest = source_digest(Path(function.__code__.co_filename))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            stored = self._file(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        seal, code = stored[:32], stored[32:]
        return self._impl.rebuild(context, pickle.loads(code)) if seal == self._seal(code) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        code = dumps(self._impl.reduce(compiled))
        try:
            self._impl.locator.ensure_cache_path()
            with atomic_write(self._file(signature, compiled.codegen), "wb") as file:
                file.write(self._seal(code) + code)
        except (OSError, FileError) as error:
            if not _unwritable:
                warn(
                    f"The compiled solver cannot be kept in {self._cache_path}, so the next run "
                    f"compiles it again. Set NUMBA_CACHE_DIR to a folder with room. ({error})"
                )
            _unwritable.add(self._cache_path)

    def _seal(self, code: bytes) -> bytes:
        return hashlib.sha256(self._digest + code).digest()

    def _file(self, signature: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()
        return Path(self._cache_path, re.sub("[<>]", "", f"{self._stem}.{variant[:20]}.nbc"))


def compiled_in(path: Path) -> set[Path]:
    """This file, and all from which its kernels may take code, constants or the order of fields."""
    found, waiting = {path}, [path]
    while waiting:
        for module, name in _IMPORT.findall(_source(waiting.pop())):
            home = _PACKAGE.joinpath(*module.split("."))
            file = home / "__init__.py" if home.is_dir() else home.with_suffix(".py")
            compiled = _COMPILED.search(_source(file))
            if compiled and file not in found:
                waiting.append(file)
            if compiled or name.isupper():  # constants are sorted first
                found.add(file)
    return found


@functools.cache
def source_digest(path: Path) -> bytes:
    """A fingerprint of all that a file's machine code depends on, apart from the processor."""
    tools = numba.__version__, llvmlite.__version__, os.environ.get("NUMBA_BOUNDSCHECK")
    sources = sorted(map(_source, compiled_in(path)))
    return hashlib.sha256(repr((tools, sources)).encode()).digest()


@functools.cache
def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")
