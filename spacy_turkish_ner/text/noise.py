"""Makes words look as people type them. Every function keeps the number of words."""

import random
import re
from collections.abc import Callable

from .casing import APOSTROPHES, Casing, lowercase_text, strip_diacritics
from .harmony import VOWELS

INNER_APOSTROPHE = re.compile(rf"(?<=\w)[{APOSTROPHES}](?=\w)")
_KEYBOARD = "qwertyuıopğü asdfghjklşi zxcvbnmöç"
_MIN_TYPO_WORD_LENGTH = 5


def strip_apostrophes(text: str) -> str:
    """Remove the apostrophes inside words.

    text (str): Any text.
    RETURNS (str): The shorter text.
    """
    return INNER_APOSTROPHE.sub("", text)


def strip_all(text: str) -> str:
    """Remove case, diacritics and apostrophes: `İzmir'e` gives `izmire`.

    text (str): Any text.
    RETURNS (str): The shorter text.
    """
    return strip_apostrophes(strip_diacritics(lowercase_text(text)))


def apply_orthographic_noise(words: list[str], casing: Casing, rng: random.Random) -> list[str]:
    """Apply one random choice of casing, diacritics and apostrophes to a whole text.

    words (list[str]): The tokens.
    casing (Casing): The language's casing functions.
    rng (random.Random): The source of randomness.
    RETURNS (list[str]): As many tokens.
    """

    def apply_title_case(text: str) -> str:
        return "\0".join(map(casing.capitalize, text.split("\0")))

    steps: list[Callable[[str], str]] = rng.choices(
        [casing.lower, casing.capitalize, casing.upper, apply_title_case, str],
        weights=[62, 14, 7, 4, 13],
    )
    if rng.random() < 0.55:
        steps.append(strip_diacritics)
    if rng.random() < 0.8:
        steps.append(strip_apostrophes)
    text = "\0".join(words)
    for step in steps:
        text = step(text)
    noisy_words = text.split("\0")
    return noisy_words if len(noisy_words) == len(words) else words


def insert_typo(word: str, rng: random.Random) -> str:
    """Stretch, drop, swap or mistype a letter, or drop the inner vowels.

    word (str): The word. One that is short or not alphabetic is returned unchanged.
    rng (random.Random): The source of randomness.
    RETURNS (str): The misspelt word.
    """
    if len(word) < _MIN_TYPO_WORD_LENGTH or not word.isalpha():
        return word
    index = rng.randrange(1, len(word))
    before, letter, after = word[:index], word[index], word[index + 1 :]
    key_index = _KEYBOARD.find(letter)
    neighbour = _KEYBOARD[key_index - 1 : key_index + 2 : 2].strip() if key_index > 0 else ""
    return rng.choice(
        [
            word + word[-1] * rng.randint(1, 4),
            before + letter * rng.randint(2, 4) + after,
            before + after,
            before + after[:1] + letter + after[1:],
            before + rng.choice(neighbour or letter) + after,
            word[0] + "".join(char for char in word[1:-1] if char not in VOWELS) + word[-1],
        ]
    )
