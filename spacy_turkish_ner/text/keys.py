"""The spellings under which vector tables look words up.

Each function takes many words and works on them as one string, which is several times
faster than a call for each word.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from operator import itemgetter

from .casing import COMBINING_MARKS, ZERO_WIDTH, CharacterMap, fold_character
from .tokens import URL

URL_KEY = "<url>"
MENTION_KEY = "@user"

_URL = re.compile(rf"\n{URL}.*")
_MENTION = re.compile(r"\n@\w.*")
_INVISIBLE = re.compile(f"[{COMBINING_MARKS}{ZERO_WIDTH}\ufe0f]")
_STRETCHED = re.compile(r"([a-z.!?)(*_-])\1\1+")
_DIGIT = re.compile(r"\d")


def _normalize_character(char: str) -> str:
    if _INVISIBLE.match(char):
        return ""
    # NFKC turns styled letters, such as 𝐀𝐥𝐢, into plain ones.
    plain = unicodedata.normalize("NFKC", char) if char.isalnum() else char
    return "".join(map(fold_character, plain))


_KEY_CHARACTERS = CharacterMap(_normalize_character)


def _join_with_placeholders(words: Sequence[str]) -> str:
    lines = "\n".join(["", *words])
    if lines.count("\n") != len(words):  # a merged token can hold a line break
        return _join_with_placeholders([word.replace("\n", " ") for word in words])
    return _MENTION.sub("\n" + MENTION_KEY, _URL.sub("\n" + URL_KEY, lines))


def _split_lines(lines: str) -> list[str]:
    return lines.split("\n")[1:]


def fold_words(words: Sequence[str]) -> list[str]:
    """Normalize as `make_folded_keys` does, but keep apostrophes.

    words (Sequence[str]): Surface forms.
    RETURNS (list[str]): A key for each.
    """
    folded = _join_with_placeholders(words).translate(_KEY_CHARACTERS)
    return _split_lines(_STRETCHED.sub(itemgetter(1), folded))


def drop_apostrophes(forms: Sequence[str]) -> list[str]:
    """Turn folded forms into folded keys. A lone apostrophe stays.

    forms (Sequence[str]): The result of `fold_words`.
    RETURNS (list[str]): A key for each.
    """
    return [form.replace("'", "") or form for form in forms]


def make_folded_keys(words: Sequence[str]) -> list[str]:
    """Give one key to all the ways to type a word: `İzmiiir'e` gives `izmire`.

    words (Sequence[str]): Surface forms.
    RETURNS (list[str]): A key for each.
    """
    return drop_apostrophes(fold_words(words))


def make_masked_keys(words: Sequence[str]) -> list[str]:
    """Normalize as Onal and Karagoz do: lower case, each digit a `D`, URLs one token.

    words (Sequence[str]): Surface forms.
    RETURNS (list[str]): A key for each.
    """
    return _split_lines(_DIGIT.sub("D", _join_with_placeholders(words).replace("İ", "i").lower()))


def make_cased_keys(words: Sequence[str]) -> list[str]:
    """Replace URLs and mentions by placeholders, and keep all else.

    words (Sequence[str]): Surface forms.
    RETURNS (list[str]): A key for each.
    """
    return _split_lines(_join_with_placeholders(words))


KEY_FUNCTIONS: dict[str, Callable[[Sequence[str]], list[str]]] = {
    "folded": make_folded_keys,
    "masked": make_masked_keys,
    "cased": make_cased_keys,
}
