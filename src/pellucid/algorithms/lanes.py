"""Operations on 32 bytes at once, for use inside kernels.

The compiler vectorises long loops well, but a table's row is often shorter than the set-up of such a loop.
These are plain LLVM vector operations, so they run on any processor. Arrays are C-ordered bytes, and
`at` counts bytes from an array's start.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 32
_VECTOR = ir.VectorType(ir.IntType(8), LANES)


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, at: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _row_operation(combine: Any) -> Any:
    """An intrinsic `(codes, at, a, b, c, column)` that sets a, b, c to `combine(code, a, b, c)`."""

    def typed(_: Any, codes: Any, at: Any, a: Any, b: Any, c: Any, column: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            code = builder.load(_pointer(context, builder, codes, args[0], args[1]), align=1)
            places = [_pointer(context, builder, signature.args[i], args[i], args[5]) for i in (2, 3, 4)]
            before = [builder.load(place, align=1) for place in places]
            for place, old, new in zip(places, before, combine(builder, code, *before), strict=True):
                if new is not old:
                    builder.store(new, place, align=1)

        return types.void(codes, types.intp, a, b, c, types.intp), generate

    return intrinsic(typed)


def _count_inside(builder: Any, code: Any, low: Any, width: Any, count: Any) -> Any:
    inside = builder.icmp_unsigned("<=", builder.sub(code, low), width)
    return low, width, builder.add(count, builder.zext(inside, _VECTOR))


def _widen_range(builder: Any, code: Any, least: Any, below: Any, most: Any) -> Any:
    def pick(comparison: str, a: Any, b: Any) -> Any:
        return builder.select(builder.icmp_unsigned(comparison, a, b), a, b)

    wrapped = builder.sub(code, ir.Constant(_VECTOR, [1] * LANES))
    return pick("<", code, least), pick("<", wrapped, below), pick(">", code, most)


# count += (code - low) mod 256 <= width
count_inside = _row_operation(_count_inside)
# The least code, the least code above zero less one, and the greatest code.
widen_range = _row_operation(_widen_range)


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])
