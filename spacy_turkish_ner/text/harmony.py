"""Moves a suffix from one name to another, as Turkish sound harmony demands."""

import re

from .casing import lowercase_text

VOWELS = "aeıioöuü"
_VOICELESS = "fstkçşhp"
_LOW = dict(zip(VOWELS, "aeaeaeae", strict=True))
_HIGH = dict(zip(VOWELS, "ıiıiuüuü", strict=True))
_BUFFERED = re.compile("^(?:y(?=[aeıiuüldms])|n(?=[ıiuü]n))")
_GENITIVE = re.compile("[ıiuü]n")
_NEEDS_Y = re.compile("[aeıiuü]|l[ae]$|m[ıiuü]ş|s[ae]$|[dt][ıiuü]$")


def get_last_vowel(word: str) -> str:
    """Find the vowel that a suffix harmonizes with.

    word (str): Any word. One without a vowel is read letter by letter: `TRT` ends in `te`.
    RETURNS (str): A lower-case vowel.
    """
    return next((char for char in reversed(lowercase_text(word)) if char in VOWELS), "e")


def harmonize_suffix(name: str, suffix: str) -> str:
    """Adapt a suffix to a name: `Ayşe` and `la` give `yle`.

    name (str): The name, not empty.
    suffix (str): The suffix as it followed another name, without the apostrophe.
    RETURNS (str): The lower-case suffix.
    """
    last_letter, vowel = lowercase_text(name[-1]), get_last_vowel(name)
    bare_suffix = _BUFFERED.sub("", lowercase_text(suffix))
    if last_letter in VOWELS and _NEEDS_Y.match(bare_suffix):
        bare_suffix = ("n" if _GENITIVE.match(bare_suffix) else "y") + bare_suffix
    elif bare_suffix[0] in "dtcç":
        bare_suffix = ("dt" if bare_suffix[0] in "dt" else "cç")[
            last_letter in _VOICELESS
        ] + bare_suffix[1:]
    letters = []
    for previous, char in zip(" " + bare_suffix, bare_suffix, strict=False):
        if char in VOWELS:
            fixed = previous + char == "ki"
            char = vowel = char if fixed else (_LOW if char in "ae" else _HIGH)[vowel]
        letters.append(char)
    return "".join(letters)
