"""Joins the tokens of several texts into one batch, and maps token indices back to offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from ..entity import Entity, ScoredEntities
from ..text.normalization import Tokens, find_irregular_words, normalize_tokens
from .words import Batch


class Sequences:
    """The words that the network reads in some texts, with a sequence for each line.

    texts (Sequence[Tokens]): Any tokenizer's output.
    """

    def __init__(self, texts: Sequence[Tokens]) -> None:
        irregular = find_irregular_words(chain.from_iterable([text.words for text in texts]))
        self.texts = [
            text if irregular.isdisjoint(text.words) else normalize_tokens(text, irregular)
            for text in texts
        ]
        self.text_starts = [0, *accumulate([len(text.words) for text in self.texts])]
        words: list[str] = []
        line_starts = set(self.text_starts)
        for text in self.texts:
            if text.line_starts:
                line_starts.update(len(words) + index for index in text.line_starts)
            words += text.words
        lengths = [end - start for start, end in pairwise(sorted(line_starts))]
        self.batch = Batch(words, np.array(lengths, dtype=np.int64))

    def find_words(self, text_index: int, start: int, end: int) -> tuple[int, int, bool]:
        """Find the words that overlap a range of code points.

        text_index (int): The index of the text.
        start (int): The range's first code point.
        end (int): One past its last code point.
        RETURNS (tuple[int, int, bool]): The start and end index in the batch, and whether those
            words cover exactly that range within one sequence.
        """
        text, offset = self.texts[text_index], self.text_starts[text_index]
        first, stop = bisect_right(text.starts, start), bisect_left(text.starts, end)
        if first and text.get_end(first - 1) > start:
            first -= 1
        is_aligned = (
            first < stop
            and (text.starts[first], text.get_end(stop - 1)) == (start, end)
            and bisect_right(text.line_starts, first) == bisect_left(text.line_starts, stop)
        )
        return offset + first, offset + stop, is_aligned

    def locate_entities(self, spans: Iterable[tuple[int, int, str, float]]) -> list[ScoredEntities]:
        """Convert word indices to code-point offsets.

        spans (Iterable[tuple[int, int, str, float]]): The start and end index in the batch, the
            label and the confidence of each entity, in order.
        RETURNS (list[ScoredEntities]): The entities of each text.
        """
        entities: list[ScoredEntities] = [{} for _ in self.texts]
        for start, end, label, confidence in spans:
            index = bisect_right(self.text_starts, start) - 1
            text, offset = self.texts[index], self.text_starts[index]
            entity = Entity(text.starts[start - offset], text.get_end(end - 1 - offset), label)
            entities[index][entity] = confidence
        return entities
