"""The innermost loop of the matrix product, as a Numba intrinsic.

Numba's own loops do not keep the sums in registers. The vectors here are portable LLVM types:
x86 runs each pair of 16-bit products and their sum as one instruction (`pmaddwd`).
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LANES = 8
_TILE_VECTORS = 2
TILE_ROWS = 4
PANEL_WIDTH = _LANES * _TILE_VECTORS

_INT32 = ir.IntType(32)
_SUMS, _FLOATS = (ir.VectorType(element, _LANES) for element in (_INT32, ir.FloatType()))
_PAIRS, _PRODUCTS = (ir.VectorType(element, 2 * _LANES) for element in (ir.IntType(16), _INT32))
_EVEN_LANES, _ODD_LANES = (_SUMS(list(range(first, 2 * _LANES, 2))) for first in (0, 1))
# inputs, row_scales, panels, outputs, first row, panel. Each int32 holds two adjacent int16.
_SIGNATURE = types.void(
    types.int32[:, ::1],
    types.float32[::1],
    types.int32[:, :, ::1],
    types.float32[:, ::1],
    types.intp,
    types.intp,
)


def _broadcast_scalar(builder: Any, scalar: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(scalar.type, _LANES)(None), scalar, _INT32(0))
    return builder.shuffle_vector(vector, vector, _SUMS(None))


def _multiply_pairs(builder: Any, left: Any, right: Any) -> Any:
    left, right = (builder.sext(builder.bitcast(one, _PAIRS), _PRODUCTS) for one in (left, right))
    products = builder.mul(left, right)
    even, odd = (
        builder.shuffle_vector(products, products, one) for one in (_EVEN_LANES, _ODD_LANES)
    )
    return builder.add(even, odd)


def _get_pointer(builder: Any, array: Any, row: Any, column: Any) -> Any:
    row_size = builder.extract_value(array.shape, array.shape.type.count - 1)
    return builder.gep(array.data, [builder.add(builder.mul(row, row_size), column)])


def _get_vector_pointers(builder: Any, pointer: Any, vector_type: Any) -> list[Any]:
    first = builder.bitcast(pointer, vector_type.as_pointer())
    return [builder.gep(first, [_INT32(index)]) for index in range(_TILE_VECTORS)]


def _define_tile(row_count: int) -> Any:
    """An intrinsic that adds `row_count` input rows times one panel, scaled, to the outputs."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, scales, panels, outputs = (
            context.make_array(array_type)(context, builder, value)
            for array_type, value in zip(signature.args[:4], arguments, strict=False)
        )
        first_row, panel = arguments[4:]
        rows = [builder.add(first_row, panel.type(offset)) for offset in range(row_count)]
        sums = [
            [cgutils.alloca_once_value(builder, _SUMS(None)) for _ in range(_TILE_VECTORS)]
            for _ in rows
        ]
        depth = builder.extract_value(panels.shape, 1)
        with cgutils.for_range(builder, depth) as loop:
            weight_row = builder.add(builder.mul(panel, depth), loop.index)
            pointer = _get_pointer(builder, panels, weight_row, panel.type(0))
            pointers = _get_vector_pointers(builder, pointer, _SUMS)
            weights = [builder.load(pointer, align=4) for pointer in pointers]
            for row, row_sums in zip(rows, sums, strict=True):
                pair = builder.load(_get_pointer(builder, inputs, row, loop.index))
                factor = _broadcast_scalar(builder, pair)
                for weight, total in zip(weights, row_sums, strict=True):
                    product = _multiply_pairs(builder, factor, weight)
                    builder.store(builder.add(builder.load(total), product), total)

        column = builder.mul(panel, panel.type(PANEL_WIDTH))
        for row, row_sums in zip(rows, sums, strict=True):
            scale = _broadcast_scalar(builder, builder.load(builder.gep(scales.data, [row])))
            pointer = _get_pointer(builder, outputs, row, column)
            pointers = _get_vector_pointers(builder, pointer, _FLOATS)
            for pointer, total in zip(pointers, row_sums, strict=True):
                scaled = builder.fmul(builder.sitofp(builder.load(total), _FLOATS), scale)
                builder.store(
                    builder.fadd(builder.load(pointer, align=4), scaled), pointer, align=4
                )

    @intrinsic
    def add_tile(
        context: Any, inputs: Any, scales: Any, panels: Any, outputs: Any, row: Any, panel: Any
    ) -> Any:
        return _SIGNATURE, generate_code

    return add_tile


add_tile = _define_tile(TILE_ROWS)
add_row_tile = _define_tile(1)
