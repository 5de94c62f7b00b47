"""Operations on flat arrays that hold consecutive runs of different lengths."""

from collections.abc import Iterable, Sequence

import numpy as np

from .compilation import compile_kernel


def concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Concatenate `arange(start, start + length)` for each start and length.

    starts (np.ndarray): The first index of each range.
    lengths (np.ndarray): The size of each range.
    RETURNS (np.ndarray): All indices, range after range.
    """
    return (starts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())


def count_items(sequences: Sequence[Sequence[object]]) -> np.ndarray:
    """Measure several sequences.

    sequences (Sequence[Sequence]): Strings or lists.
    RETURNS (np.ndarray): The int64 length of each.
    """
    return np.fromiter(map(len, sequences), np.int64, len(sequences))


def deduplicate_strings(strings: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """Number strings in the order of their first occurrence.

    strings (Iterable[str]): Any strings.
    RETURNS (tuple[list[str], np.ndarray]): The distinct strings, and each input's index in them.
    """
    index: dict[str, int] = {}
    indices = [index.setdefault(string, len(index)) for string in strings]
    return list(index), np.array(indices, dtype=np.int64)


def sum_rows(matrix: np.ndarray, row_indices: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Sum runs of rows, as an embedding bag does.

    matrix (np.ndarray): [rows, width] in float32.
    row_indices (np.ndarray): The rows to add, run after run.
    counts (np.ndarray): The length of each run. An empty run gives zeros.
    RETURNS (np.ndarray): [runs, width] in float32.
    """
    sums = np.zeros((len(counts), matrix.shape[1]), np.float32)
    _add_rows(matrix, row_indices, counts, sums)
    return sums


@compile_kernel
def _add_rows(
    matrix: np.ndarray, row_indices: np.ndarray, counts: np.ndarray, sums: np.ndarray
) -> None:
    position = 0
    for run in range(len(counts)):
        for _ in range(counts[run]):
            row = row_indices[position]
            position += 1
            for column in range(matrix.shape[1]):
                sums[run, column] += matrix[row, column]
