"""Turns any tokenizer's tokens into the words that the network reads."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from .casing import APOSTROPHES, ZERO_WIDTH
from .lines import LINE_BREAK_CHARACTERS, find_wrapped_lines
from .tokens import LETTER, PICTOGRAPH, find_tokens

_BLANK = rf"(?:[\s{ZERO_WIDTH}]|\ufe0f(?!\u20e3))"
# Other tokenizers leave these inside a token.
_GLUED = (
    rf"{_BLANK}|[!?…_&\\]|{PICTOGRAPH}"
    rf"|{LETTER}{{2}}[.,]+{LETTER}{{2}}(?!.*\.$)"  # `geldi.Ayşe`, but not `Yrd.Doç.`
    rf"|[a-zçğıöşü]{{3}}\.[^\w{APOSTROPHES}]"
)
_IRREGULAR = re.compile(rf"^(?:{_BLANK}|[&\\_])|^(?=.*?\w).*?(?:{_GLUED})")
_MARKUP = re.compile(
    rf"(?P<blank>{_BLANK}+|(?<=[^\W_])_+(?=[^\W_])|(?:\\[nrt])+)"
    r"|(?P<escape>&(?:[a-zA-Z]{2,6}|#\d{2,5}|#x[\da-fA-F]{2,5});)"
    rf"|(?P<hyphen>(?<={LETTER})-\s*[{LINE_BREAK_CHARACTERS}]\s*(?=[a-zçğıöşü]))"
)
_LINE_BREAK = re.compile(rf"[{LINE_BREAK_CHARACTERS}]|\\[nr]")
_MAX_GLUED_LENGTH = 100


class Tokens(NamedTuple):
    """A tokenized text.

    words (Sequence[str]): The tokens. The gaps between them are spaces.
    starts (Sequence[int]): The code-point offset of each token.
    ends (Sequence[int] | None): The end of each, unless it follows from the token's length.
    line_starts (Sequence[int]): The indices of the tokens, but the first, that start a sequence.
    """

    words: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int] | None = None
    line_starts: Sequence[int] = ()

    def get_end(self, index: int) -> int:
        """Get the offset at which a token ends.

        index (int): The token's index.
        RETURNS (int): One past its last code point in the text.
        """
        return self.ends[index] if self.ends else self.starts[index] + len(self.words[index])


def find_irregular_words(words: Iterable[str]) -> set[str]:
    """Find the tokens whose presence requires `normalize_tokens`.

    words (Iterable[str]): Any tokens.
    RETURNS (set[str]): Whitespace, markup, and words with punctuation or emoji inside.
    """
    candidates = set(filterfalse(str.isalnum, words))
    return {word for word in candidates if _IRREGULAR.match(word[:_MAX_GLUED_LENGTH])}


def normalize_tokens(tokens: Tokens, irregular_words: set[str]) -> Tokens:
    """Remove whitespace and markup from a text's tokens, and divide them into sequences.

    Underscores between words are spaces, a literal `\\n` is a line break, HTML escapes are decoded,
    and wrapped lines and their hyphenated words are joined.

    tokens (Tokens): The tokenizer's output.
    irregular_words (set[str]): The result of `find_irregular_words`.
    RETURNS (Tokens): The visible words, with their offsets in the same text.
    """
    text = _join_tokens(tokens)
    wrapped_lines = find_wrapped_lines(text) if _LINE_BREAK.search(text) else set()
    words: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    line_starts: list[int] = []
    position, joins_previous, starts_line = 0, False, False
    for word, start in _split_glued_tokens(tokens, irregular_words):
        end = start + len(word)
        if start < position:
            word, start = text[position:end], position
        if not word.isalnum() and word and (match := _MARKUP.match(text, start)):
            position = end = match.end()
            word = html.unescape(match[0]).strip() if match["escape"] else ""
            if match["blank"] and _LINE_BREAK.search(match[0]):
                starts_line = end not in wrapped_lines
            is_inner = text[start - 1 : start].isalnum() and text[end : end + 1].isalnum()
            if match["hyphen"] or (word and word in APOSTROPHES and is_inner):
                words[-1] += word
                joins_previous = True
                continue
        if not word:
            continue
        if joins_previous:
            words[-1] += word
            ends[-1] = end
        else:
            if starts_line and words:
                line_starts.append(len(words))
            words.append(word)
            starts.append(start)
            ends.append(end)
        joins_previous = starts_line = False
    return Tokens(words, starts, ends, line_starts)


def _join_tokens(tokens: Tokens) -> str:
    following_starts = [*tokens.starts[1:], 0]
    return "".join(map(str.ljust, tokens.words, map(int.__sub__, following_starts, tokens.starts)))


def _split_glued_tokens(tokens: Tokens, irregular_words: set[str]) -> Iterator[tuple[str, int]]:
    for word, start in zip(tokens.words, tokens.starts, strict=True):
        if word in irregular_words:
            yield from ((match[1], start + match.start()) for match in find_tokens(word))
        else:
            yield word, start
