"""Word shapes: what a word looks like, apart from its letters."""

import unicodedata

from .casing import APOSTROPHES, CharacterMap

ORTHOGRAPHIC_SYMBOLS = "Ccnpx"


def _get_orthographic_symbol(char: str) -> str:
    if char.isalpha():
        return "C" if char.isupper() else "c"
    if char.isdigit():
        return "n"
    return "p" if unicodedata.category(char).startswith("P") else "x"


def _get_detailed_symbol(char: str) -> str:
    if char in APOSTROPHES:
        return "'"
    return char if char.isascii() and not char.isalnum() else _get_orthographic_symbol(char)


_ORTHOGRAPHIC = CharacterMap(_get_orthographic_symbol)
_DETAILED = CharacterMap(_get_detailed_symbol)


def get_orthographic_shape(text: str) -> str:
    """Map to `C` capital, `c` other letter, `n` digit, `p` punctuation, `x` anything else.

    text (str): Any text.
    RETURNS (str): A string of the same length.
    """
    return text.translate(_ORTHOGRAPHIC)


def get_detailed_shape(text: str) -> str:
    """Map as `get_orthographic_shape`, but keep ASCII punctuation: `21:00` and `21,00` differ.

    text (str): Any text.
    RETURNS (str): A string of the same length.
    """
    return text.translate(_DETAILED)
