"""Tells a line break that wraps a sentence from one that separates items."""

import re
from collections.abc import Iterator
from itertools import pairwise

LINE_BREAK_CHARACTERS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"

_LINE = re.compile(rf"([^{LINE_BREAK_CHARACTERS}]*)(?:\r\n|[{LINE_BREAK_CHARACTERS}]|\Z)")
# A bullet, an item number, a timestamp, a form field, a chat sender or a table row.
_ITEM = re.compile(
    r"[-–—*•·>\[|]|\w{1,3}[.)-]\s|\d+[./:]\d+[\d./:, ]*[-\]]|(?:[^\s:]+ +){0,3}[^\s:]*:(?:\s|$)"
    r"|.*(?:\t|\|)"
)
_SENTENCE_END = re.compile(r"[.!?…:][\"'”’)\]]*$")
_FINAL_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-zçğıöşü]\S*[.!?…][\"'”’)\]]*(?!\S)")
_MIN_WRAP_WIDTH = 40
_MAX_WRAP_WIDTH = 200
# Proportional fonts fit different numbers of characters in a line.
_MIN_FILL_RATIO = 0.85
_MIN_PROSE_LOWER_CASE_RATIO = 0.3
_MIN_LIST_ITEM_RATIO = 0.4


def find_wrapped_lines(text: str) -> set[int]:
    """Find the lines that continue the line before them.

    A line of prose continues if it is as full as the longest of its paragraph, or if it is an
    unfinished sentence of several words that the following lines finish.

    text (str): A document.
    RETURNS (set[int]): The offset of the first visible character of each such line.
    """
    offsets: set[int] = set()
    paragraph: list[tuple[int, str]] = []
    for match in _LINE.finditer(text):
        if line := match[1].strip():
            paragraph.append((match.start() + match[1].index(line[0]), line))
        else:  # the last match is always empty
            if len(paragraph) > 1:
                offsets.update(_find_continuations(paragraph))
            paragraph = []
    return offsets


def _find_continuations(paragraph: list[tuple[int, str]]) -> Iterator[int]:
    lines = [line for _, line in paragraph]
    width = max(map(len, lines))
    is_item = [bool(_ITEM.match(line)) for line in lines]
    is_list = sum(is_item) >= _MIN_LIST_ITEM_RATIO * len(lines)
    words = " ".join(lines).split()
    is_wrapped = _MIN_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH and (
        sum(map(str.islower, words)) >= _MIN_PROSE_LOWER_CASE_RATIO * len(words)
    )
    reaches_sentence_end = False
    for index, (line, following) in reversed(list(enumerate(pairwise(lines)))):
        reaches_sentence_end |= bool(_FINAL_LOWER_CASE_WORD.search(following))
        next_word = following.split(maxsplit=1)[0]
        is_full = is_wrapped and len(line) + 1 + len(next_word) > _MIN_FILL_RATIO * width
        if line[-1] == "-" and line[-2:-1].isalpha() and following[0].islower():
            continues = True
        elif is_item[index + 1]:
            continues = is_full and not is_list
        else:
            is_unfinished = " " in line and not (is_item[index] or _SENTENCE_END.search(line))
            continues = is_full or (is_unfinished and reaches_sentence_end)
        if continues:
            yield paragraph[index + 1][0]
        else:
            reaches_sentence_end = False
