"""A compiled hash table from strings to integers.

A batch of look-ups misses the processor's cache less often than a `dict` of Python strings does.
Strings are identified by a 64-bit hash of their code points, as spaCy identifies them.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .compilation import compile_kernel

# The first two columns of a table, and the value of an unused slot.
KEY, VALUE = 0, 1
MISSING = -1
_FNV_OFFSET = -3_750_763_034_362_895_579
_FNV_PRIME = 1_099_511_628_211


class CodePoints(NamedTuple):
    """Strings as arrays.

    codes (np.ndarray): The int32 code points, string after string.
    offsets (np.ndarray): The start of each string in `codes`, and the end of the last.
    """

    codes: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_strings(cls, strings: Sequence[str]) -> "CodePoints":
        """Encode strings.

        strings (Sequence[str]): Any strings.
        RETURNS (CodePoints): Their code points.
        """
        offsets = np.fromiter(accumulate(map(len, strings), initial=0), np.int64, len(strings) + 1)
        data = "".join(strings).encode("utf-32-le", "surrogatepass")
        return cls(np.frombuffer(data, np.int32), offsets)


@compile_kernel
def extend_hash(key: int, code: int) -> int:
    """Append a code point to a hashed string (FNV-1a).

    key (int): The hash so far.
    code (int): The code point.
    RETURNS (int): The new hash.
    """
    return (key ^ code) * _FNV_PRIME


@compile_kernel
def find_slot(table: np.ndarray, key: int) -> int:
    """Probe a table linearly.

    table (np.ndarray): The result of `create_table`.
    key (int): A hash.
    RETURNS (int): The row that holds the key, or else the unused row at which it belongs.
    """
    slot = (key ^ key >> 32) & len(table) - 1
    while table[slot, VALUE] != MISSING and table[slot, KEY] != key:
        slot = (slot + 1) & len(table) - 1
    return slot


def create_table(capacity: int, column_count: int = 2) -> np.ndarray:
    """Allocate an empty hash table, which stays at most two thirds full.

    capacity (int): The most keys that it will hold.
    column_count (int): 2 for a key and a value, or more for further values.
    RETURNS (np.ndarray): [a power of two, column_count] in int64.
    """
    return np.full((1 << (capacity * 3 // 2 + 1).bit_length(), column_count), MISSING, np.int64)


@compile_kernel
def hash_strings(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Hash strings.

    codes (np.ndarray): As in `CodePoints`.
    offsets (np.ndarray): As in `CodePoints`.
    RETURNS (np.ndarray): The key of each string.
    """
    keys = np.empty(len(offsets) - 1, np.int64)
    for index in range(len(keys)):
        key = _FNV_OFFSET
        for position in range(offsets[index], offsets[index + 1]):
            key = extend_hash(key, codes[position])
        keys[index] = key
    return keys


@compile_kernel
def insert_keys(table: np.ndarray, keys: np.ndarray) -> None:
    """Map each key to its index. Of equal keys, the last one counts.

    table (np.ndarray): The table to modify.
    keys (np.ndarray): The hashes.
    """
    for index in range(len(keys)):
        slot = find_slot(table, keys[index])
        table[slot, KEY], table[slot, VALUE] = keys[index], index


@compile_kernel
def _find_prefixes(
    table: np.ndarray, codes: np.ndarray, offsets: np.ndarray, min_length: int, max_length: int
) -> np.ndarray:
    results = np.empty((2, len(offsets) - 1), np.int64)
    keys = np.empty(max_length + 1, np.int64)
    for index in range(len(offsets) - 1):
        key, length = _FNV_OFFSET, offsets[index + 1] - offsets[index]
        for position in range(length):
            key = extend_hash(key, codes[offsets[index] + position])
            if position < max_length:
                keys[position + 1] = key
        value, prefix_length = table[find_slot(table, key), VALUE], min(length, max_length + 1)
        while value == MISSING and prefix_length > min_length:
            prefix_length -= 1
            value = table[find_slot(table, keys[prefix_length]), VALUE]
            length = length if value == MISSING else prefix_length
        results[0, index], results[1, index] = value, length
    return results


class StringIndex:
    """A read-only map from strings to their indices in a list.

    strings (Sequence[str]): The list.
    """

    def __init__(self, strings: Sequence[str]) -> None:
        self._table = create_table(len(strings))
        insert_keys(self._table, hash_strings(*CodePoints.from_strings(strings)))

    def find_strings(self, strings: Sequence[str]) -> np.ndarray:
        """Look strings up.

        strings (Sequence[str]): Any strings.
        RETURNS (np.ndarray): The index of each, or `MISSING`.
        """
        return _find_prefixes(self._table, *CodePoints.from_strings(strings), 1, 0)[0]

    def match_prefixes(self, strings: Sequence[str], min_length: int, max_length: int) -> list[str]:
        """Shorten each unknown string to its longest known prefix, if it has one.

        strings (Sequence[str]): Any strings.
        min_length (int): The length of the shortest prefix to try, at least 1.
        max_length (int): The length of the longest.
        RETURNS (list[str]): A prefix or the whole of each string.
        """
        results = _find_prefixes(
            self._table, *CodePoints.from_strings(strings), min_length, max_length
        )
        return [one[:length] for one, length in zip(strings, results[1].tolist(), strict=True)]
