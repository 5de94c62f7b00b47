"""Splits social-media text into tokens with one regular expression, in linear time."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import add

from .casing import APOSTROPHES, COMBINING_MARKS, ZERO_WIDTH

LETTER = r"[^\W\d_]"
PICTOGRAPH = "[\u2190-\u2bff\U0001f000-\U0001faff]"
_ALNUM = r"[^\W_]"
# Marks stay with their letter; zero-width characters join only what they stand between.
_RUN = rf"{_ALNUM}+(?:[{COMBINING_MARKS}]+{_ALNUM}*|[{ZERO_WIDTH}]{{1,3}}{_ALNUM}+)*"
_SUFFIXES = rf"(?:[{APOSTROPHES}]{_RUN})*"
_TAG_BODY = rf"\w[\w{COMBINING_MARKS}]*"
_URL_BODY = r"[\w/#%&=?~+@:;.,!*$-]*[\w/#=]"
_DOMAIN = r"(?:\.(?:com|net|org|gov|edu)(?:\.tr)?(?![a-z]))"
URL = rf"(?i:https?://|www\.|pic\.twitter\.com/|t\.co/|bit\.ly/){_URL_BODY}"
_EMOJI_MODIFIERS = "[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"

_TOKEN_PATTERNS = (
    rf"{_ALNUM}++(?= |\Z)",  # most tokens, so it goes first
    URL,
    # The bounded local part keeps `a.a.a.a...` linear.
    r"[A-Za-z0-9][A-Za-z0-9._+-]{0,40}@[A-Za-z0-9-]{1,63}(?:\.[a-z]{2,12}){1,3}",
    rf"[#@]{_TAG_BODY}{_SUFFIXES}",
    rf"(?:\d+[.,:/](?=\d))*{_RUN}(?:{_DOMAIN}(?:/{_URL_BODY})?)?{_SUFFIXES}",
    rf"[:;=]['-]?(?:\)+|\(+|(?:[Dd]+|[PpOoSs/|*])(?!{_ALNUM}))|<3+|\^_*\^|-_+-",
    r"\.+|[!?]+|-+|\*+|_+",
    "[\U0001f1e6-\U0001f1ff]{2}",
    rf"\S{_EMOJI_MODIFIERS}(?:\u200d{PICTOGRAPH}{_EMOJI_MODIFIERS})*",
)
_TOKEN = re.compile("|".join(_TOKEN_PATTERNS))
_TOKEN_AND_SPACE, _CHUNK_AND_SPACE = (
    re.compile(rf"({pattern}|\s+)((?<=\S) |)") for pattern in (_TOKEN.pattern, r"\S+")
)


def split_words(text: str) -> list[str]:
    """Tokenize a text, and drop its whitespace.

    text (str): Any text.
    RETURNS (list[str]): The tokens.
    """
    return _TOKEN.findall(text)


def find_tokens(text: str) -> Iterator[re.Match[str]]:
    """Tokenize a text, and keep each run of whitespace as a token.

    text (str): Any text.
    RETURNS (Iterator[re.Match[str]]): A match for each token, whose group 1 is the token.
    """
    return _TOKEN_AND_SPACE.finditer(text)


def _split_by_pattern(pattern: re.Pattern[str], text: str) -> tuple[list[str], list[str]]:
    parts = pattern.split(text)  # unlike `findall`, it makes no tuple for each token
    return parts[1::3], parts[2::3]


def split_with_spaces(text: str) -> tuple[list[str], list[str]]:
    """Tokenize a text. As in spaCy, whitespace other than one trailing space is a token.

    text (str): Any text.
    RETURNS (tuple[list[str], list[str]]): The tokens, and after each a space or "".
    """
    return _split_by_pattern(_TOKEN_AND_SPACE, text)


def split_at_spaces(text: str) -> tuple[list[str], list[str]]:
    """Split a pretokenized text at whitespace only.

    text (str): Tokens separated by whitespace.
    RETURNS (tuple[list[str], list[str]]): As `split_with_spaces`.
    """
    return _split_by_pattern(_CHUNK_AND_SPACE, text)


def compute_offsets(words: Sequence[str], spaces: Sequence[str]) -> list[int]:
    """Locate tokens in their text.

    words (Sequence[str]): The tokens.
    spaces (Sequence[str]): The whitespace after each.
    RETURNS (list[int]): The code-point offset of each token.
    """
    return list(accumulate(map(len, map(add, words, spaces)), initial=0))[:-1]
