"""Turkish casing and folding. Every function here keeps each character at its offset."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

APOSTROPHES = "'’‘`´ʼʻ′‛ʹ＇"
COMBINING_MARKS = "\u0300-\u036f"
ZERO_WIDTH = "\u00ad\u200b-\u200f\u2060\ufeff"


class CharacterMap(dict[int, str]):
    """A `str.translate` table that fills itself.

    convert (Callable[[str], str]): Maps one character to its replacement.
    """

    def __init__(self, convert: Callable[[str], str]) -> None:
        self.convert = convert

    def __missing__(self, code: int) -> str:
        converted = self[code] = self.convert(chr(code))
        return converted


def _keep_length(converted: str, original: str) -> str:
    return converted if len(converted) == 1 else original


def _lowercase_character(char: str) -> str:
    return {"I": "ı", "İ": "i"}.get(char) or _keep_length(char.lower(), char)


def _uppercase_character(char: str) -> str:
    return "İ" if char == "i" else _keep_length(char.upper(), char)


def _strip_diacritic(char: str) -> str:
    if char == "ı":
        return "i"
    base = unicodedata.normalize("NFD", char)[0]
    return base if base.isascii() and base.isalpha() else char


def fold_character(char: str) -> str:
    """Apply `fold_text` to one character.

    char (str): The character.
    RETURNS (str): One character.
    """
    return "'" if char in APOSTROPHES else _strip_diacritic(_lowercase_character(char))


_LOWER = CharacterMap(_lowercase_character)
_UPPER = CharacterMap(_uppercase_character)
_PLAIN = CharacterMap(_strip_diacritic)
_FOLDED = CharacterMap(fold_character)


def lowercase_text(text: str) -> str:
    """Lower-case by Turkish rules: `IŞIK İzmir` gives `ışık izmir`.

    text (str): Any text.
    RETURNS (str): A string of the same length.
    """
    return text.translate(_LOWER)


def uppercase_text(text: str) -> str:
    """Upper-case by Turkish rules: `ışık izmir` gives `IŞIK İZMİR`.

    text (str): Any text.
    RETURNS (str): A string of the same length.
    """
    return text.translate(_UPPER)


def capitalize_word(word: str) -> str:
    """Capitalize by Turkish rules: `iZMİR` gives `İzmir`.

    word (str): Any word.
    RETURNS (str): A string of the same length.
    """
    return uppercase_text(word[:1]) + lowercase_text(word[1:])


def strip_diacritics(text: str) -> str:
    """Remove diacritics: `Çağrı` gives `Cagri`.

    text (str): Any text.
    RETURNS (str): A string of the same length.
    """
    return text.translate(_PLAIN)


def fold_text(text: str) -> str:
    """Lower-case, strip diacritics and unify apostrophes: `IĞDIR’a` gives `igdir'a`.

    text (str): Any text.
    RETURNS (str): A string of the same length.
    """
    return text.translate(_FOLDED)


class Casing(NamedTuple):
    """A language's equivalents of the `str` methods with these names."""

    lower: Callable[[str], str]
    upper: Callable[[str], str]
    capitalize: Callable[[str], str]


def get_casing(language: str) -> Casing:
    """Choose casing functions. Only Turkish and Azerbaijani pair `I` with `ı`.

    language (str): An ISO 639-1 code.
    RETURNS (Casing): The functions. For other languages they are Python's, which may shift offsets.
    """
    if language in ("tr", "az"):
        return Casing(lowercase_text, uppercase_text, capitalize_word)
    return Casing(str.lower, str.upper, str.capitalize)
