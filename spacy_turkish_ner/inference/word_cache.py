"""Caches what the network computes from a word alone."""

from collections.abc import Callable

import numpy as np

from ..compilation import compile_kernel
from ..string_index import (
    KEY,
    MISSING,
    VALUE,
    create_table,
    find_slot,
    hash_strings,
    insert_keys,
)
from .linear import allocate_aligned
from .words import Batch

_CACHE_BYTES = 100_000_000
_BLOCK_WORDS = 256  # bounds the intermediate arrays, so that they stay in the processor's cache


class WordCache:
    """A table of fixed size with a row for each word. One thread may use it at a time.

    When it is full, it keeps the words that were read most often and reuses the other rows.

    write_rows (Callable[[list[str], np.ndarray], object]): Fills a block of rows for some words.
    width (int): The number of columns.
    min_capacity (int): The most words that one call of `get_rows` receives.
    """

    def __init__(
        self, write_rows: Callable[[list[str], np.ndarray], object], width: int, min_capacity: int
    ) -> None:
        capacity = max(_CACHE_BYTES // (4 * width), min_capacity)
        self.table = allocate_aligned((capacity, width))
        self._write_rows = write_rows
        self._index = create_table(capacity)
        self._keys, self._read_counts = np.zeros((2, capacity), np.int64)
        self._row_count = 0

    def get_rows(self, batch: Batch) -> np.ndarray:
        """Find words in `table`, and compute those that are missing.

        batch (Batch): The words, which may repeat.
        RETURNS (np.ndarray): The row of each word, valid until the next call.
        """
        keys, capacity = hash_strings(*batch.code_points), len(self.table)
        if self._row_count + len(keys) > capacity:
            self._evict_words(min(capacity // 3, capacity - len(keys)))
        rows, new_indices = _assign_rows(
            self._index, keys, self._row_count, self._keys, self._read_counts
        )
        for start in range(0, len(new_indices), _BLOCK_WORDS):
            words = [batch.words[i] for i in new_indices[start : start + _BLOCK_WORDS].tolist()]
            self._write_rows(words, self.table[self._row_count : self._row_count + len(words)])
            self._row_count += len(words)
        return rows

    def _evict_words(self, keep_count: int) -> None:
        retained = np.argsort(-self._read_counts[: self._row_count], kind="stable")[:keep_count]
        # Retained rows past the new end move into the gaps before it.
        sources = retained[retained >= len(retained)]
        targets = np.setdiff1d(np.arange(len(retained)), retained)
        self.table[targets], self._keys[targets] = self.table[sources], self._keys[sources]
        self._row_count = len(retained)
        self._read_counts.fill(0)
        self._index.fill(MISSING)
        insert_keys(self._index, self._keys[: self._row_count])


@compile_kernel
def _assign_rows(
    index: np.ndarray, keys: np.ndarray, first_row: int, row_keys: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The row of each key, and the indices of the keys that took the rows from `first_row` on."""
    rows, new_indices, new_count = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64), 0
    for position in range(len(keys)):
        slot = find_slot(index, keys[position])
        if index[slot, VALUE] == MISSING:
            index[slot, KEY], index[slot, VALUE] = keys[position], first_row + new_count
            row_keys[first_row + new_count] = keys[position]
            new_indices[new_count] = position
            new_count += 1
        rows[position] = index[slot, VALUE]
        counts[rows[position]] += 1
    return rows, new_indices[:new_count]
