"""Lets a name that was found with confidence raise the scores of its other mentions in a text."""

import numpy as np

from ..compilation import compile_kernel
from ..string_index import KEY, MISSING, VALUE, create_table, extend_hash, find_slot
from ..text.base_names import PERSON_LABELS, is_inflection
from ..text.casing import fold_character
from ..text.name_matching import NUMERIC_LABELS
from .decoder import DecodedSpans
from .sequences import Sequences
from .tags import TagScheme

_MIN_PROBABILITY = 0.8
_MIN_NAME_LENGTH = 3
_MAX_NAME_WORDS = 8
# Up to the end of General Punctuation, which has the typographic apostrophes.
_CHARACTERS = list(map(chr, range(0x2070)))
_FOLDED = np.array([ord(fold_character(char)) for char in _CHARACTERS], np.int32)
_IS_UPPER = np.array(list(map(str.isupper, _CHARACTERS)))
_APOSTROPHE, _SPACE = ord("'"), ord(" ")
# A name's value in the hash table is its span, and a further column has its first word.
_FIRST_WORD = 2
# The value of a key that only begins a longer name.
_PREFIX = -2


def add_mention_bonus(
    emissions: np.ndarray,
    sequences: Sequences,
    spans: DecodedSpans,
    scheme: TagScheme,
    bonus: float,
) -> list[int]:
    """Raise the scores of the words that repeat a name of their text and are tagged otherwise.

    A mention is the whole name or one word of a person's name, in any inflection. A lower-case
    word does not repeat a capitalized name, since that writer evidently capitalizes names.

    emissions (np.ndarray): [words, tags], modified in place.
    sequences (Sequences): The texts.
    spans (DecodedSpans): The entities that `emissions` gave.
    scheme (TagScheme): The tags.
    bonus (float): The score to add to each mention.
    RETURNS (list[int]): The first word of each mention whose score changed.
    """
    is_name = np.array([label not in NUMERIC_LABELS for label in scheme.labels])
    (sources,) = (
        is_name[spans.label_indices] & (spans.probabilities >= _MIN_PROBABILITY)
    ).nonzero()
    if not len(sources):
        return []
    words = sequences.batch.words
    mentions = _find_mentions(
        create_table(2 * min(len(words), _MAX_NAME_WORDS * len(sources)), 3),
        *sequences.batch.code_points,
        np.array(sequences.text_starts),
        # Where two names have the same spelling, the likelier one is entered first.
        sources[(-spans.probabilities[sources]).argsort(kind="stable")],
        *spans[:3],
        np.array([label in PERSON_LABELS for label in scheme.labels]),
    )
    changed = []
    for start, end, label_index, stem_length in mentions.tolist():
        if is_inflection(words[end - 1][stem_length:]):
            tags = np.empty(end - start, np.int64)
            scheme.write_entity(tags, 0, end - start, scheme.labels[label_index])
            for word, tag in enumerate(tags.tolist(), start):
                emissions[word, tag] += bonus / (end - start)
            changed.append(start)
    return changed


@compile_kernel
def _fold_code(code: int) -> int:
    return _FOLDED[code] if code < len(_FOLDED) else code


@compile_kernel
def _is_upper(code: int) -> bool:
    return code < len(_IS_UPPER) and _IS_UPPER[code]


@compile_kernel
def _insert_name(
    table: np.ndarray, codes: np.ndarray, offsets: np.ndarray, key: int, name: tuple[int, int, int]
) -> None:
    """Enter the words up to the last one's apostrophe. `name` is a span and its range of words."""
    span, start, end = name
    length = 0
    for word in range(start, end):
        for position in range(offsets[word], offsets[word + 1]):
            code = _fold_code(codes[position])
            if code == _APOSTROPHE and word == end - 1:
                break
            key, length = extend_hash(key, code), length + 1
        if word < end - 1:
            key = extend_hash(key, _SPACE)
        slot = find_slot(table, key)
        if table[slot, VALUE] == MISSING and (word < end - 1 or length >= _MIN_NAME_LENGTH):
            table[slot, KEY], table[slot, _FIRST_WORD] = key, start
            table[slot, VALUE] = span if word == end - 1 else _PREFIX


@compile_kernel
def _find_mentions(
    table: np.ndarray,
    codes: np.ndarray,
    offsets: np.ndarray,
    text_starts: np.ndarray,
    sources: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    label_indices: np.ndarray,
    is_person: np.ndarray,
) -> np.ndarray:
    """Rows of start, end, label index and stem length: the longest name that starts at a word."""
    word_count = len(offsets) - 1
    seeds = np.empty(word_count, np.int64)  # each text has its own keys
    for text in range(len(text_starts) - 1):
        for word in range(text_starts[text], text_starts[text + 1]):
            seeds[word] = extend_hash(text + 1, 0)
    owners = np.full(word_count, -1, np.int64)
    for span in sources:
        start, end = starts[span], ends[span]
        if end - start <= _MAX_NAME_WORDS:
            _insert_name(table, codes, offsets, seeds[start], (span, start, end))
        for word in range(start, end):
            owners[word] = span
            if is_person[label_indices[span]] and end - start <= _MAX_NAME_WORDS:
                _insert_name(table, codes, offsets, seeds[start], (span, word, word + 1))

    mentions, count = np.empty((word_count, 4), np.int64), 0
    for start in range(word_count):
        if count and start < mentions[count - 1, 1]:
            continue
        key, source, end, stem_length = seeds[start], -1, 0, 0
        for word in range(start, word_count):
            if seeds[word] != seeds[start]:
                break
            for position in range(offsets[word], offsets[word + 1]):
                key = extend_hash(key, _fold_code(codes[position]))
                slot = find_slot(table, key)
                if table[slot, VALUE] >= 0 and (
                    _is_upper(codes[offsets[start]])
                    or not _is_upper(codes[offsets[table[slot, _FIRST_WORD]]])
                ):
                    source, end = table[slot, VALUE], word + 1
                    stem_length = position + 1 - offsets[word]
            key = extend_hash(key, _SPACE)
            if table[find_slot(table, key), VALUE] != _PREFIX:
                break
        owner = owners[start]
        # Inside a confident name, only another label for exactly that name is proposed.
        if source >= 0 and (
            owner < 0
            or (
                starts[owner] == start
                and ends[owner] == end
                and label_indices[owner] != label_indices[source]
            )
        ):
            mentions[count, 0], mentions[count, 1] = start, end
            mentions[count, 2], mentions[count, 3] = label_indices[source], stem_length
            count += 1
    return mentions[:count]
