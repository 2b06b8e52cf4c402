"""Distances to 16 points or boxes at once, as plain LLVM vector operations for use inside kernels.

A *key* is the leading bits of a squared distance, with the lane in its last four. Keys sort as the
distances do, and never overstate them.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

FAN = 16
GROUP = 4  # centres measured together, as many as the processor's registers hold
_WORD, _LONG = ir.IntType(32), ir.IntType(64)
_NUMBERS, _KEYS = ir.VectorType(ir.DoubleType(), FAN), ir.VectorType(_WORD, FAN)


def _at(context: Any, builder: Any, kind: Any, array: Any, place: Any, item: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(builder.bitcast(data, item.as_pointer()), [place])


def _everywhere(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, FAN), None)
    return builder.shuffle_vector(builder.insert_element(empty, value, _WORD(0)), empty, _KEYS(None))


def _measure(gap_to: Any) -> Any:
    """An intrinsic `(low, high, block, queries, query, squares, keys, level)` on (blocks, columns, 16)."""

    def typed(
        _: Any, low: Any, high: Any, b: Any, queries: Any, q: Any, squares: Any, keys: Any, v: Any
    ) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            def at(argument: int, place: Any, item: Any) -> Any:
                return _at(context, builder, signature.args[argument], args[argument], place, item)

            columns = builder.extract_value(context.make_array(queries)(context, builder, args[3]).shape, 1)
            total = cgutils.alloca_once(builder, _NUMBERS)
            builder.store(_NUMBERS(None), total)
            with cgutils.for_range(builder, columns) as loop:
                block, query = (builder.add(builder.mul(args[i], columns), loop.index) for i in (2, 4))
                value = _everywhere(builder, builder.load(at(3, query, ir.DoubleType())))
                gap = gap_to(builder, value, *(builder.load(at(i, block, _NUMBERS), align=8) for i in (0, 1)))
                builder.store(builder.fadd(builder.load(total), builder.fmul(gap, gap)), total)
            builder.store(builder.load(total), at(5, _LONG(0), _NUMBERS), align=8)
            longs = ir.VectorType(_LONG, FAN)
            leading = builder.lshr(builder.bitcast(builder.load(total), longs), longs([32] * FAN))
            rounded = builder.and_(builder.trunc(leading, _KEYS), _KEYS([-FAN] * FAN))
            builder.store(builder.or_(rounded, _KEYS(list(range(FAN)))), at(6, args[7], _KEYS), align=4)

        return types.void(low, high, types.intp, queries, types.intp, squares, keys, types.intp), generate

    return intrinsic(typed)


def _gap_to_box(builder: Any, value: Any, low: Any, high: Any) -> Any:
    raised = builder.select(builder.fcmp_ordered(">", low, value), low, value)
    return builder.fsub(builder.select(builder.fcmp_ordered("<", high, raised), high, raised), value)


measure_boxes = _measure(_gap_to_box)
measure_points = _measure(lambda builder, value, point, _: builder.fsub(point, value))


@intrinsic
def measure_centres(_: Any, points: Any, block: Any, centres: Any, first: Any, squares: Any) -> Any:
    """From a block of `points` to a group of `centres`, into that block's lanes of a line of `squares` each."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def at(argument: int, line: Any, length: Any, place: Any, item: Any) -> Any:
            offset = builder.add(builder.mul(line, length), place)
            return _at(context, builder, signature.args[argument], args[argument], offset, item)

        blocks, columns, _ = cgutils.unpack_tuple(
            builder, context.make_array(points)(context, builder, args[0]).shape
        )
        totals = [cgutils.alloca_once_value(builder, _NUMBERS(None)) for _ in range(GROUP)]
        with cgutils.for_range(builder, columns) as loop:
            values = builder.load(at(0, args[1], columns, loop.index, _NUMBERS), align=8)
            for member, total in enumerate(totals):
                centre = at(2, builder.add(args[3], _LONG(member)), columns, loop.index, ir.DoubleType())
                gap = builder.fsub(values, _everywhere(builder, builder.load(centre)))
                builder.store(builder.fadd(builder.load(total), builder.fmul(gap, gap)), total)
        for member, total in enumerate(totals):
            builder.store(builder.load(total), at(4, _LONG(member), blocks, args[1], _NUMBERS), align=8)

    return types.void(points, types.intp, centres, types.intp, squares), generate


@intrinsic
def next_key(_: Any, keys: Any, level: Any, least: Any) -> Any:
    """The smallest of a level's keys that is at least `least`, or else a number above every key."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held = builder.load(_at(context, builder, keys, args[0], args[1], _KEYS), align=4)
        ahead = builder.sub(held, _everywhere(builder, builder.trunc(args[2], _WORD)))
        smallest = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_WORD, [_KEYS]), f"llvm.vector.reduce.umin.v{FAN}i32"
        )
        return builder.add(builder.zext(builder.call(smallest, [ahead]), _LONG), args[2])

    return types.int64(keys, types.intp, types.int64), generate


@intrinsic
def last_key(_: Any, square: Any) -> Any:
    """The greatest key that this squared distance can have."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.or_(builder.lshr(builder.bitcast(args[0], _LONG), _LONG(32)), _LONG(FAN - 1))

    return types.int64(types.float64), generate
