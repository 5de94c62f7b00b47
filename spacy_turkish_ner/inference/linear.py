"""Matrix products for compiled code, in 16-bit integers.

They are faster than float32 products, and accurate to about 0.02%. Each input row has its own
scale and integer sums are exact, so a row's result does not depend on its batch. BLAS offers none
of this, starts threads, and needs SciPy when Numba calls it.
"""

import math
from typing import NamedTuple

import numpy as np

from ..compilation import compile_kernel
from .tiles import PANEL_WIDTH, TILE_ROWS, add_row_tile, add_tile

_BLOCK_ROWS = 32  # so that the inputs and one panel stay in the L1 cache
_CACHE_LINE_VALUES = 16
_MAX_WEIGHT, _MAX_INPUT, _MAX_SUM = 2**14, 2**15 - 2, 2**31 - 2**24
_ABSOLUTE_VALUE_BITS = np.int32(0x7FFFFFFF)
_MIN_PEAK = np.float32(1e-20)


def allocate_aligned(shape: tuple[int, ...], dtype: type = np.float32) -> np.ndarray:
    """Allocate zeros at the start of a cache line. Pages take memory only once they are written.

    shape (tuple[int, ...]): The size of each axis.
    dtype (type): A type of four bytes.
    RETURNS (np.ndarray): A C-contiguous array.
    """
    size = math.prod(shape)
    buffer: np.ndarray = np.zeros(size + _CACHE_LINE_VALUES, dtype)
    offset = -(buffer.ctypes.data // buffer.itemsize) % _CACHE_LINE_VALUES
    return buffer[offset : offset + size].reshape(shape)


class Linear(NamedTuple):
    """An affine map whose output width is padded with zeros to a multiple of `PANEL_WIDTH`.

    panels (np.ndarray): [panels, inputs / 2, PANEL_WIDTH], pairs of int16 weights as int32.
    bias (np.ndarray): The padded bias.
    input_width (int): The number of inputs.
    input_limit (np.float32): The largest quantized input, at which no sum can overflow.
    weight_scale (np.float32): The value of a quantized weight of 1.
    """

    panels: np.ndarray
    bias: np.ndarray
    input_width: int
    input_limit: np.float32
    weight_scale: np.float32

    @classmethod
    def from_weights(cls, weight: np.ndarray, bias: np.ndarray | None = None) -> "Linear":
        """Quantize and pack a layer's parameters.

        weight (np.ndarray): [outputs, inputs], as in `torch.nn.Linear`.
        bias (np.ndarray | None): [outputs]. By default, zeros.
        RETURNS (Linear): The layer.
        """
        output_width, input_width = weight.shape
        padding = (0, -output_width % PANEL_WIDTH)
        scale = np.maximum(np.abs(weight).max(), _MIN_PEAK) / _MAX_WEIGHT  # NaN stays NaN
        values = np.pad(np.rint(np.nan_to_num(weight / scale)), [padding, (0, input_width % 2)])
        pairs = np.ascontiguousarray(values, np.int16).view(np.int32)
        pairs = pairs.reshape(-1, PANEL_WIDTH, pairs.shape[1]).transpose(0, 2, 1)
        panels = allocate_aligned(pairs.shape, np.int32)
        panels[:] = pairs
        input_limit = min(_MAX_SUM // max(np.abs(values).sum(axis=1).max(), 1), _MAX_INPUT)
        bias = np.pad(np.zeros(output_width) if bias is None else bias, padding)
        return cls(
            panels, bias.astype(np.float32), input_width, np.float32(input_limit), np.float32(scale)
        )

    def __call__(self, inputs: np.ndarray, outputs: np.ndarray | None = None) -> np.ndarray:
        """Apply the map.

        inputs (np.ndarray): [rows, at least input_width] in float32. Further columns are ignored.
        outputs (np.ndarray | None): A C-contiguous array for the result.
        RETURNS (np.ndarray): [rows, padded outputs].
        """
        if outputs is None:
            outputs = np.empty((len(inputs), len(self.bias)), np.float32)
        outputs[:] = self.bias
        add_product(np.ascontiguousarray(inputs), self, outputs)
        return outputs


@compile_kernel
def add_product(inputs: np.ndarray, layer: Linear, outputs: np.ndarray) -> None:
    """Add `inputs @ weight.T`, without the bias, to the first rows of `outputs`.

    inputs (np.ndarray): [rows, at least input_width].
    layer (Linear): The weights.
    outputs (np.ndarray): [at least rows, at least the padded outputs].
    """
    panels, row_count = layer.panels, len(inputs)
    if inputs.shape[1] < layer.input_width or outputs.shape[1] < len(layer.bias):
        raise ValueError("The width of a layer's weights differs from that of its neighbours.")
    # An odd width leaves the last column unset, and its weights are zero.
    quantized = np.empty((row_count, 2 * panels.shape[1]), np.int16)
    scales = np.empty(row_count, np.float32)
    pairs, input_bits, scale_bits = (
        quantized.view(np.int32),
        inputs.view(np.int32),
        scales.view(np.int32),
    )
    for row in range(row_count):
        # As integers, absolute values have the same order, NaN is largest, and LLVM vectorizes.
        peak_bits = np.int32(0)
        for column in range(layer.input_width):
            peak_bits = max(peak_bits, np.int32(input_bits[row, column] & _ABSOLUTE_VALUE_BITS))
        scale_bits[row] = peak_bits
        factor = layer.input_limit / (scales[row] + _MIN_PEAK)
        scales[row] = layer.weight_scale / factor
        for column in range(layer.input_width):
            quantized[row, column] = np.int32(np.rint(inputs[row, column] * factor))
    for block_start in range(0, row_count, _BLOCK_ROWS):
        block_end = min(block_start + _BLOCK_ROWS, row_count)
        tiles_end = block_end - (block_end - block_start) % TILE_ROWS
        for panel in range(len(panels)):
            for row in range(block_start, tiles_end, TILE_ROWS):
                add_tile(pairs, scales, panels, outputs, row, panel)
            for row in range(tiles_end, block_end):
                add_row_tile(pairs, scales, panels, outputs, row, panel)
