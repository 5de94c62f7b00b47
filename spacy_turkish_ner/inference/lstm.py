"""The compiled BiLSTM and the layers after it."""

import numpy as np

from ..compilation import compile_kernel
from .linear import Linear, add_product

# Sequences that share each pass over the recurrent weights.
_GROUP_SIZE = 16
# tanh(x) = x * P(x^2) / Q(x^2): Lambert's continued fraction, with an error under 1e-4.
_TANH_LIMIT = np.float32(4.97)
_P0, _P1, _P2 = np.array([135135, 17325, 378], np.float32)
_Q1, _Q2, _Q3 = np.array([62370, 3150, 28], np.float32)
_ZERO, _HALF = np.array([0, 0.5], np.float32)


@compile_kernel
def _approximate_tanh(value: np.float32) -> np.float32:
    """Unlike a call to libm, this lets the calling loop be vectorized."""
    value = _TANH_LIMIT if value > _TANH_LIMIT else value
    value = -_TANH_LIMIT if value < -_TANH_LIMIT else value
    square = value * value
    numerator = value * (_P0 + square * (_P1 + square * (_P2 + square)))
    return numerator / (_P0 + square * (_Q1 + square * (_Q2 + square * _Q3)))


@compile_kernel
def _copy_values(source: np.ndarray, target: np.ndarray) -> None:
    """Fill `target` from the start of `source`. Numba's slice assignment is slower."""
    for index in range(len(target)):
        target[index] = source[index]


@compile_kernel
def _update_cell(gates: np.ndarray, cell: np.ndarray, state: np.ndarray) -> None:
    """`gates` has torch's order. The sigmoid gates are halved: sigmoid(x) = (1 + tanh(x/2)) / 2."""
    width = len(cell)
    for index in range(4 * width):
        gates[index] = _approximate_tanh(gates[index])
    input_gate, forget_gate = gates[:width], gates[width : 2 * width]
    cell_gate, output_gate = gates[2 * width : 3 * width], gates[3 * width :]
    for index in range(width):
        retained = cell[index] * forget_gate[index] + cell[index]
        cell[index] = _HALF * (retained + cell_gate[index] * input_gate[index] + cell_gate[index])
    for index in range(width):
        state[index] = (_HALF * output_gate[index] + _HALF) * _approximate_tanh(cell[index])


@compile_kernel
def _run_direction(
    word_table: np.ndarray,
    word_rows: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    recurrence: Linear,
    direction: int,
    outputs: np.ndarray,
) -> None:
    """Fill one half of `outputs` [sequences, steps, 2 * width]. The longest sequence is first."""
    width, active_count = recurrence.input_width, len(lengths)
    gates = np.zeros((active_count, len(recurrence.bias)), np.float32)
    cells = np.zeros((active_count, width), np.float32)
    states = np.empty((active_count, width), np.float32)
    for step in range(lengths[0]):
        while lengths[active_count - 1] <= step:
            active_count -= 1
        for sequence in range(active_count):
            position = lengths[sequence] - 1 - step if direction else step
            inputs = word_table[word_rows[starts[sequence] + position]]
            _copy_values(inputs[direction * 4 * width :], gates[sequence, : 4 * width])
        if step:
            add_product(states[:active_count], recurrence, gates)
        for sequence in range(active_count):
            position = lengths[sequence] - 1 - step if direction else step
            _update_cell(gates[sequence], cells[sequence], states[sequence])
            output = outputs[sequence, position, direction * width :]
            _copy_values(states[sequence], output[:width])


@compile_kernel
def write_emissions(
    word_table: np.ndarray,
    word_rows: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    forward_recurrence: Linear,
    backward_recurrence: Linear,
    shared_layer: Linear,
    output_layer: Linear,
    emissions: np.ndarray,
) -> None:
    """Run the BiLSTM, the shared ReLU layer and a head's linear layer.

    word_table (np.ndarray): For each word, what it adds to the forward gates, to the backward
        gates and to the shared layer, biases included.
    word_rows (np.ndarray): Each token's row in `word_table`.
    starts (np.ndarray): The first token of each sequence, the longest sequence first.
    lengths (np.ndarray): The length of each sequence, in the same order.
    forward_recurrence (Linear): From the previous state to the forward gates.
    backward_recurrence (Linear): The same for the backward gates.
    shared_layer (Linear): From both states to the shared layer.
    output_layer (Linear): From the shared layer to the tags.
    emissions (np.ndarray): [tokens, tags], the result.
    """
    width = forward_recurrence.input_width
    states = np.empty((min(len(lengths), _GROUP_SIZE), lengths[0], 2 * width), np.float32)
    shared = np.zeros((lengths[0], len(shared_layer.bias)), np.float32)
    scores = np.empty((lengths[0], len(output_layer.bias)), np.float32)
    for first in range(0, len(lengths), _GROUP_SIZE):
        group = slice(first, first + _GROUP_SIZE)
        for direction in range(2):
            recurrence = backward_recurrence if direction else forward_recurrence
            _run_direction(
                word_table, word_rows, starts[group], lengths[group], recurrence, direction, states
            )
        for sequence in range(first, min(first + _GROUP_SIZE, len(lengths))):
            start, length = starts[sequence], lengths[sequence]
            for position in range(length):
                inputs = word_table[word_rows[start + position]]
                _copy_values(inputs[8 * width :], shared[position, : output_layer.input_width])
                _copy_values(output_layer.bias, scores[position])
            add_product(states[sequence - first][:length], shared_layer, shared)
            for position in range(length):
                for index in range(shared.shape[1]):
                    value = shared[position, index]
                    shared[position, index] = _ZERO if value < _ZERO else value
            add_product(shared[:length], output_layer, scores)
            for position in range(length):
                _copy_values(scores[position], emissions[start + position])
