"""Hashes a word's prefixes, suffixes and shape. Saved weights depend on every constant here."""

import numpy as np

from ..compilation import compile_kernel
from ..string_index import CodePoints
from ..text.shape import get_detailed_shape
from .words import Words

_PRIME = 2_147_483_647
_SALT = 1_000_003
# A word is reduced to 21 slots: 5 first and 4 last letters, 8 first and 3 last shape symbols,
# and a bit set of its shape symbols.
_PREFIX, _SUFFIX, _SHAPE_PREFIX, _SHAPE_SUFFIX, _SYMBOL_SET = 0, 5, 9, 17, 20
_MULTIPLIERS = np.array([pow(48_271, 7 + slot, _PRIME) for slot in range(_SYMBOL_SET + 1)])
# The range of slots that each feature hashes.
_FEATURE_SLOTS = np.array(
    [(_PREFIX, end) for end in range(1, 6)]
    + [(_SUFFIX, end) for end in range(6, 10)]
    + [(9, 10), (9, 11), (9, 17), (17, 20), (20, 21)]
)
# The shape symbols of the Latin code points. NumPy maps them faster than `str.translate` does.
_SHAPE_SYMBOLS = np.array([ord(get_detailed_shape(chr(code))) for code in range(0x250)])


def hash_affixes(words: Words, row_count: int) -> np.ndarray:
    """Map words to rows of an embedding table.

    words (Words): The words.
    row_count (int): The size of the table.
    RETURNS (np.ndarray): [words, 14], a row index for each feature.
    """
    rows = np.empty((len(words.surface_forms), len(_FEATURE_SLOTS)), np.int64)
    codes, offsets = CodePoints.from_strings(words.surface_forms)
    symbols = _SHAPE_SYMBOLS.take(codes, mode="clip")
    for position in (codes >= len(_SHAPE_SYMBOLS)).nonzero()[0].tolist():
        symbols[position] = ord(get_detailed_shape(chr(codes[position])))
    _write_rows(*CodePoints.from_strings(words.folded_forms), symbols, offsets, row_count, rows)
    return rows


@compile_kernel
def _write_rows(
    letters: np.ndarray,
    letter_offsets: np.ndarray,
    symbols: np.ndarray,
    symbol_offsets: np.ndarray,
    row_count: int,
    rows: np.ndarray,
) -> None:
    slots = np.empty(len(_MULTIPLIERS), np.int64)
    for word in range(len(rows)):
        for slot in range(len(slots)):
            slots[slot] = 0
        letter_start, letter_end = letter_offsets[word], letter_offsets[word + 1]
        symbol_start, symbol_end = symbol_offsets[word], symbol_offsets[word + 1]
        for depth in range(letter_end - letter_start):
            if _PREFIX + depth < _SUFFIX:
                slots[_PREFIX + depth] = letters[letter_start + depth]
            if _SUFFIX + depth < _SHAPE_PREFIX:
                slots[_SUFFIX + depth] = letters[letter_end - 1 - depth]
        for depth in range(symbol_end - symbol_start):
            symbol = symbols[symbol_start + depth]
            slots[_SYMBOL_SET] |= 1 << symbol % 29
            if _SHAPE_PREFIX + depth < _SHAPE_SUFFIX:
                slots[_SHAPE_PREFIX + depth] = symbol
            if _SHAPE_SUFFIX + depth < _SYMBOL_SET:
                slots[_SHAPE_SUFFIX + depth] = symbols[symbol_end - 1 - depth]
        for feature in range(len(_FEATURE_SLOTS)):
            total = feature * _SALT
            for slot in range(_FEATURE_SLOTS[feature, 0], _FEATURE_SLOTS[feature, 1]):
                total += slots[slot] * _MULTIPLIERS[slot]
            rows[word, feature] = total % _PRIME % row_count
