"""32 bytes held and worked on at once, for use inside kernels.

The compiler vectorises long loops well, but a table's row is often shorter than the set-up of such a loop.
These are plain LLVM vector operations, so they run on any processor. Arrays are C-ordered bytes, and
`at` counts bytes from an array's start.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 32
_VECTOR = ir.VectorType(ir.IntType(8), LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    return _lanes(array, types.intp), lambda *call: call[1].load(_pointer(*call), align=1)


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args), align=1)

    return types.void(array, types.intp, _lanes), generate


@intrinsic
def count_inside(_: Any, count: Any, code: Any, low: Any, width: Any) -> Any:
    """count + ((code - low) mod 256 <= width)"""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        inside = builder.icmp_unsigned("<=", builder.sub(args[1], args[2]), args[3])
        return builder.add(args[0], builder.zext(inside, _VECTOR))

    return _lanes(_lanes, _lanes, _lanes, _lanes), generate


def _keeping(comparison: str, less: int) -> Any:
    """An intrinsic `(kept, code)` that gives `(code - less) mod 256` where that wins, and else `kept`."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        code = builder.sub(args[1], ir.Constant(_VECTOR, [less] * LANES))
        return builder.select(builder.icmp_unsigned(comparison, code, args[0]), code, args[0])

    return intrinsic(lambda _, kept, code: (_lanes(_lanes, _lanes), generate))


keep_least, keep_most = _keeping("<", 0), _keeping(">", 0)
keep_below = _keeping("<", 1)  # one less than the least code above zero


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])
