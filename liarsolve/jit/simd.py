"""Sixteen hands at a time: explicit vectors for kernels.

    for hands in blocks(width):
        value[hands] += share[hands] * worth[hands]

In plain Python `hands` is a slice and this is NumPy. Compiled, `row[hands]` is one LLVM vector,
which becomes whatever registers the processor has. Numba's own vectoriser leaves rows of 16 or 32
hands to its scalar remainder loop, and cannot turn a table look-up into a permutation.

Integer lanes are 32 bits wide and wrap. A float that is stored as an integer is cut towards zero,
and held to the integer's range.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.types.common import SimpleIteratorType
from numba.extending import lower_builtin, models, register_model, type_callable

from liarsolve.arrays import LANES, Array

TABLE = 8  # the entries that `look_up` reads: AVX2 permutes no more in one instruction


def block(start: int) -> slice:
    """The block that begins at `start`."""
    return slice(start, start + LANES)


def blocks(width: int) -> Iterator[slice]:
    """The blocks of a padded row."""
    return (block(start) for start in range(0, width, LANES))


def zero_like(row: Array) -> Array:
    """A block of zeros to sum a row into."""
    return np.zeros(LANES, row.dtype)


def total(lanes: Array) -> float:
    """The sum of a block, half onto half, so that every processor rounds alike."""
    while len(lanes) > 1:
        lanes = lanes[: len(lanes) // 2] + lanes[len(lanes) // 2 :]
    return float(lanes[0])


def larger(left: Array, right: Array | float) -> Array:
    """The larger of the two in each lane; `right` where either is NaN."""
    return np.where(left > right, left, right)


def where(test: Array, yes: Array | float, no: Array | float) -> Array:
    """`yes` in the lanes that pass the test, and `no` in the others."""
    return np.where(test, yes, no)


def look_up(table: Array, index: Array) -> Array:
    """`table[index]` in each lane, or zero where the index is outside the first TABLE."""
    return np.where((index >= 0) & (index < TABLE), table[index % TABLE], 0)


def prefetch(row: Array, hands: slice) -> None:
    """Ask for a block that will soon be read, without waiting for it."""


# What follows teaches Numba the same operations.

_INT = ir.IntType(32)
_FLOATS = types.float32, types.float64
_ELEMENTS = *_FLOATS, types.int8, types.uint8, types.int16, types.uint16, types.int32


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


class _Block(types.Type):
    def __init__(self) -> None:
        super().__init__("Block")


class _Blocks(SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("Blocks", _Block())


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


@register_model(_Block)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Block) -> None:
        super().__init__(manager, kind, cgutils.intp_t)


@register_model(_Blocks)
class _BlocksModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Blocks) -> None:
        members = [("next", types.EphemeralPointer(types.intp)), ("stop", types.intp)]
        super().__init__(manager, kind, members)


def _define(function: Any, typer: Callable[..., Any], *patterns: tuple[Any, ...]) -> Any:
    """Give `function` a result type, and make the decorated generator its code."""
    type_callable(function)(lambda _: typer)

    def register(generate: Callable[..., Any]) -> None:
        for pattern in patterns:
            lower_builtin(function, *pattern)(generate)

    return register


def _common(*kinds: Any) -> _Lanes | None:
    """The type that operands are brought to. A scalar never widens a float32 vector."""
    dtypes = {kind.dtype for kind in kinds if isinstance(kind, _Lanes)}
    if not dtypes or not all(isinstance(kind, _Lanes | types.Number) for kind in kinds):
        return None
    if types.float64 in dtypes:
        return _Lanes(types.float64)
    floats = types.float32 in dtypes or any(isinstance(kind, types.Float) for kind in kinds)
    return _Lanes(types.float32 if floats else types.int32)


def _convert(context: Any, builder: Any, value: Any, kind: Any, dtype: Any) -> Any:
    """A scalar or a vector as a vector of `dtype`."""
    goal = ir.VectorType(context.get_value_type(dtype), LANES)
    if not isinstance(kind, _Lanes):
        own = kind if isinstance(kind, types.Float) and isinstance(dtype, types.Integer) else dtype
        blank = ir.VectorType(context.get_value_type(own), LANES)(None)
        first = builder.insert_element(blank, context.cast(builder, value, kind, own), _INT(0))
        value = builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))
        kind = _Lanes(own)
    source = kind.dtype
    if source == dtype:
        return value
    widens = dtype.bitwidth > source.bitwidth
    if isinstance(source, types.Float):
        if isinstance(dtype, types.Float):
            return (builder.fpext if widens else builder.fptrunc)(value, goal)
        # Out of its signed range a conversion is undefined, and each processor has its own answer.
        # So clamp, and go by way of 32 bits. The highest float32 below 2**31 is 128 short of it.
        highest = min(dtype.maxval, 2**31 - (128 if source == types.float32 else 1))
        for symbol, limit in (">", dtype.minval), ("<", highest):
            edge = value.type([float(limit)] * LANES)
            value = builder.select(builder.fcmp_ordered(symbol, value, edge), value, edge)
        whole = builder.fptosi(value, ir.VectorType(_INT, LANES))
        return _convert(context, builder, whole, _Lanes(types.int32), dtype)
    if isinstance(dtype, types.Float):
        return (builder.sitofp if source.signed else builder.uitofp)(value, goal)
    return ((builder.sext if source.signed else builder.zext) if widens else builder.trunc)(
        value, goal
    )


def _operands(context: Any, builder: Any, kinds: Any, values: Any, goal: Any) -> list[Any]:
    pairs = zip(values, kinds, strict=True)
    return [_convert(context, builder, value, kind, goal.dtype) for value, kind in pairs]


def _part(builder: Any, vector: Any, start: int, size: int) -> Any:
    lanes = ir.VectorType(_INT, size)(list(range(start, start + size)))
    return builder.shuffle_vector(vector, vector, lanes)


def _address(context: Any, builder: Any, kind: Any, row: Any, start: Any) -> Any:
    array = context.make_array(kind)(context, builder, row)
    if context.enable_boundscheck:
        for index in start, builder.add(start, start.type(LANES - 1)):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


def _is_block_of(row: Any, index: Any) -> bool:
    contiguous = isinstance(row, types.Array) and row.ndim == 1 and row.layout == "C"
    return contiguous and row.dtype in _ELEMENTS and isinstance(index, _Block)


def _loaded(row: Any, index: Any) -> _Lanes | None:
    if not _is_block_of(row, index):
        return None
    return _Lanes(row.dtype if isinstance(row.dtype, types.Float) else types.int32)


@_define(block, lambda start: _Block(), (types.Integer,))
def _block(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.cast(builder, args[0], sig.args[0], types.intp)


@_define(blocks, lambda width: _Blocks(), (types.Integer,))
def _blocks(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    state = context.make_helper(builder, sig.return_type)
    state.next = cgutils.alloca_once_value(builder, cgutils.intp_t(0))
    state.stop = context.cast(builder, args[0], sig.args[0], types.intp)
    return state._getvalue()


@lower_builtin("iternext", _Blocks)
@iternext_impl(RefType.UNTRACKED)
def _next_block(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    state = context.make_helper(builder, sig.args[0], args[0])
    start = builder.load(state.next)
    result.set_valid(builder.icmp_signed("<", start, state.stop))
    result.yield_(start)
    builder.store(builder.add(start, start.type(LANES), flags=["nsw"]), state.next)


@_define(operator.getitem, _loaded, (types.Array, _Block))
def _load(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = sig.args[0]
    stored = builder.load(_address(context, builder, row, *args), align=1)
    return _convert(context, builder, stored, _Lanes(row.dtype), sig.return_type.dtype)


@_define(
    operator.setitem,
    lambda row, index, value: types.none if _is_block_of(row, index) else None,
    (types.Array, _Block, types.Any),
)
def _store(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row, _, kind = sig.args
    value = _convert(context, builder, args[2], kind, row.dtype)
    builder.store(value, _address(context, builder, row, *args[:2]), align=1)
    return context.get_dummy_value()


@_define(prefetch, lambda row, hands: types.none, (types.Array, _Block))
def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address = builder.bitcast(_address(context, builder, sig.args[0], *args), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    ask = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(ask, [address, _INT(0), _INT(2), _INT(1)])  # to read, into the second level, data
    return context.get_dummy_value()


@_define(zero_like, lambda row: _Lanes(row.dtype) if row.dtype in _FLOATS else None, (types.Array,))
def _zero(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.get_value_type(sig.return_type)(None)


@_define(total, lambda lanes: lanes.dtype if lanes.dtype in _FLOATS else None, (_Lanes,))
def _total(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    value, size = args[0], LANES
    while size := size // 2:
        value = builder.fadd(_part(builder, value, 0, size), _part(builder, value, size, size))
    return builder.extract_element(value, _INT(0))


@_define(larger, lambda left, right: _common(left, right), (_Lanes, types.Any))
def _larger(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    left, right = _operands(context, builder, sig.args, args, sig.return_type)
    compare = builder.fcmp_ordered if sig.return_type.dtype in _FLOATS else builder.icmp_signed
    return builder.select(compare(">", left, right), left, right)


@_define(
    where,
    lambda test, yes, no: _common(yes, no),
    (_Lanes, types.Any, types.Any),
)
def _where(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    choices = _operands(context, builder, sig.args[1:], args[1:], sig.return_type)
    return builder.select(args[0], *choices)


@_define(look_up, lambda table, index: table, (_Lanes, _Lanes))
def _look_up(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    table, index = args
    entries, halves = _part(builder, table, 0, TABLE), []
    for start in 0, TABLE:
        places, half = _part(builder, index, start, TABLE), entries.type(None)
        # LLVM recognises this pattern as one permutation. `inside` masks what it leaves undefined.
        for lane in map(_INT, range(TABLE)):
            entry = builder.extract_element(entries, builder.extract_element(places, lane))
            half = builder.insert_element(half, entry, lane)
        halves.append(half)
    found = builder.shuffle_vector(*halves, ir.VectorType(_INT, LANES)(list(range(LANES))))
    inside = builder.icmp_unsigned("<", index, index.type([TABLE] * LANES))
    return builder.select(inside, found, table.type(None))


_PAIRS = (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)


def _define_arithmetic(function: Any, on_floats: str, on_integers: str = "") -> None:
    def result(left: Any, right: Any) -> _Lanes | None:
        return _common(left, right) if on_integers else _common(left, right, types.float32)

    @_define(function, result, *_PAIRS)
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        operands = _operands(context, builder, sig.args, args, sig.return_type)
        if isinstance(sig.return_type.dtype, types.Float):
            return getattr(builder, on_floats)(*operands, flags=["contract"])
        return getattr(builder, on_integers)(*operands)


def _define_comparison(function: Any, symbol: str) -> None:
    @_define(function, lambda left, right: _common(left, right) and _Lanes(types.boolean), *_PAIRS)
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        goal: Any = _common(*sig.args)
        floats = isinstance(goal.dtype, types.Float)
        compare = builder.fcmp_ordered if floats else builder.icmp_signed
        return compare(symbol, *_operands(context, builder, sig.args, args, goal))


for _name in "add", "sub", "mul":
    _define_arithmetic(getattr(operator, _name), "f" + _name, _name)
    _define_arithmetic(getattr(operator, "i" + _name), "f" + _name, _name)
_define_arithmetic(operator.truediv, "fdiv")
_define_comparison(operator.eq, "==")
_define_comparison(operator.gt, ">")
_define_comparison(operator.ge, ">=")
