"""fastText's character n-grams and their hashes."""

from collections.abc import Sequence

import numpy as np

from ..arrays import count_items
from ..compilation import compile_kernel

_FNV_OFFSET = 2166136261
_FNV_PRIME = 16777619
_MAX_WORD_LENGTH = 50
_MIN_LEADING_BYTE = -64  # UTF-8 continuation bytes are below it as signed chars


def hash_ngrams(
    words: Sequence[str], min_size: int, max_size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Hash the character n-grams of `<word>` as fastText does.

    words (Sequence[str]): The words. Only their first 50 characters are read.
    min_size (int): The length of the shortest n-gram.
    max_size (int): The length of the longest n-gram.
    RETURNS (tuple[np.ndarray, np.ndarray]): All hashes, word after word, and each word's count.
    """
    encoded = [f"<{word[:_MAX_WORD_LENGTH]}>".encode(errors="replace") for word in words]
    # fastText hashes UTF-8 bytes as signed chars.
    data = np.frombuffer(b"".join(encoded), dtype=np.int8)
    hashes = np.empty(len(data) * (max_size - min_size + 1), np.int64)
    counts = np.zeros(len(words), np.int64)
    total = _write_hashes(data, count_items(encoded), min_size, max_size, hashes, counts)
    return hashes[:total], counts


@compile_kernel
def _write_hashes(
    data: np.ndarray,
    byte_counts: np.ndarray,
    min_size: int,
    max_size: int,
    hashes: np.ndarray,
    counts: np.ndarray,
) -> int:
    total = end = 0
    for word in range(len(byte_counts)):
        start, end = end, end + byte_counts[word]
        for first in range(start, end):
            if data[first] < _MIN_LEADING_BYTE:
                continue
            value, size = _FNV_OFFSET, 0
            for last in range(first, end):
                value = ((value ^ data[last]) * _FNV_PRIME) & 0xFFFFFFFF
                if last + 1 < end and data[last + 1] < _MIN_LEADING_BYTE:
                    continue
                size += 1
                # A lone `<` or `>` is not an n-gram.
                if size >= min_size and last != start and first != end - 1:
                    hashes[total] = value
                    total += 1
                    counts[word] += 1
                if size == max_size:
                    break
    return total
