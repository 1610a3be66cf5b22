"""Passing a kernel's many arrays to its steps as one pointer.

Numba spreads a named tuple over one argument for each word in it, hundreds for a walk. That is
slow to run and slower to compile.
"""

import zlib
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

T = TypeVar("T")


def by_reference(record: T) -> T:
    """The same named tuple. Compiled, it is a pointer that lasts until the kernel returns.

    It holds no reference to the arrays, so it is safe only in kernels, which count none.
    """
    return record


class _Reference(types.Type):
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"{record.instance_class.__name__}_{zlib.crc32(record.name.encode()):x}")

    @property
    def key(self) -> Any:
        return self.record

    def field(self, name: str) -> Any:
        """A field's type. Named tuples inside are references too."""
        kind = self.record[self.record.fields.index(name)]
        return _Reference(kind) if isinstance(kind, types.BaseNamedTuple) else kind


@register_model(_Reference)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.record).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:
        return kind.field(name)


@lower_getattr_generic(_Reference)
def _read_field(context: Any, builder: Any, kind: _Reference, pointer: Any, name: str) -> Any:
    field = cgutils.gep_inbounds(builder, pointer, 0, kind.record.fields.index(name))
    return field if isinstance(kind.field(name), _Reference) else builder.load(field)


type_callable(by_reference)(lambda _: lambda record: _Reference(record))


@lower_builtin(by_reference, types.BaseNamedTuple)
def _store(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])
