"""Splits hashtags and mentions into words, by case, digits and word frequencies."""

import math
import re
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .casing import COMBINING_MARKS, fold_text
from .lexicon import Lexicon
from .shape import get_detailed_shape

# Runs of a word's shape.
_CASE_RUN = re.compile(r"(?:C{2,}(?=Ccc)|C+c*|c+|n+)(?:'[Ccn]+)*|_+|.")
_MARKS_AS_LETTERS = re.compile(f"[{COMBINING_MARKS}]")
_MAX_CACHED_TAGS = 20_000
_MAX_WORD_LENGTH = 20
_MAX_RUN_LENGTH = 100
_MIN_SPLIT_LENGTH = 6
_MIN_CASED_SPLIT_LENGTH = 11
# Costs are negative log probabilities. An unknown word costs about as much as two rare ones,
# so that a new name is not cut into syllables.
_UNKNOWN_WORD_COST = 11.0
_UNKNOWN_LETTER_COST = 2.2


class HashtagSegmenter:
    """Finds the likeliest words of a hashtag.

    lexicon (Lexicon): The word frequencies.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        frequencies = lexicon.get_column("total") + lexicon.get_column("before_apostrophe")
        self._costs = (np.log(max(frequencies.sum(), 1)) - np.log(frequencies)).tolist()
        self._cached_segment = lru_cache(_MAX_CACHED_TAGS)(self._segment_tag)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.lexicon,)

    def split_tag(self, tag: str) -> tuple[str, ...]:
        """Split a hashtag or a mention: `#izmirdeprem` gives `#`, `izmir`, `deprem`.

        tag (str): The tag with its sign.
        RETURNS (tuple[str, ...]): Parts that join to `tag`.
        """
        return self._segment_tag(tag) if len(tag) > _MAX_RUN_LENGTH else self._cached_segment(tag)

    def _segment_tag(self, tag: str) -> tuple[str, ...]:
        shape = get_detailed_shape(_MARKS_AS_LETTERS.sub("a", tag))
        runs = [tag[run.start() : run.end()] for run in _CASE_RUN.finditer(shape)]
        self._move_last_capitals(runs)
        # Where the writer marked the words, a run is most likely one word.
        is_cased = sum(run[0].isalpha() for run in runs) > 1
        min_length = _MIN_CASED_SPLIT_LENGTH if is_cased else _MIN_SPLIT_LENGTH
        words = []
        for run in runs:
            words += self._split_run(run) if min_length <= len(run) <= _MAX_RUN_LENGTH else [run]
        return tuple(words)

    def _move_last_capitals(self, runs: list[str]) -> None:
        """`AKParti` is cut before the last capital, and `CHPherşeye` after it."""
        known = self.lexicon.index
        for index, (capitals, word) in enumerate(pairwise(runs)):
            movable = len(capitals) > 1 and capitals.isupper() and word[1:].islower()
            if movable and fold_text(word) not in known and fold_text(capitals + word[0]) in known:
                runs[index : index + 2] = capitals + word[0], word[1:]

    def _split_run(self, run: str) -> list[str]:
        letters = fold_text(run).partition("'")[0]
        if not letters.isalpha():
            return [run]
        get_row, costs, length = self.lexicon.index.get, self._costs, len(letters)
        best = [0.0] + [math.inf] * length
        starts = [0] * (length + 1)
        unknown_start, unknown_cost = 0, _UNKNOWN_WORD_COST + _UNKNOWN_LETTER_COST
        for start in range(length - 1):
            if (cost := best[start]) < math.inf:
                prefixes = accumulate(letters[start : start + _MAX_WORD_LENGTH])
                for end, row in enumerate(map(get_row, prefixes), start + 1):
                    if row is not None and end > start + 1 and cost + costs[row] < best[end]:
                        best[end], starts[end] = cost + costs[row], start
            # An unknown word either continues or starts here, with its first two letters.
            unknown_cost += _UNKNOWN_LETTER_COST
            if (new_cost := cost + _UNKNOWN_WORD_COST + 2 * _UNKNOWN_LETTER_COST) < unknown_cost:
                unknown_start, unknown_cost = start, new_cost
            if unknown_cost <= best[start + 2]:
                best[start + 2], starts[start + 2] = unknown_cost, unknown_start
        cuts = [len(run), starts[length]]
        while cuts[-1]:
            cuts.append(starts[cuts[-1]])
        return [run[start:end] for start, end in pairwise(reversed(cuts))]
