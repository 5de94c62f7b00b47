"""The inputs of the network: batches of sequences, and the spellings that encoders share."""

from collections.abc import Sequence

import numpy as np

from ..string_index import CodePoints
from ..text.keys import fold_words


class Batch:
    """Sequences of words.

    words (list[str]): The words, sequence after sequence.
    lengths (np.ndarray): The int64 length of each sequence, at least 1.
    """

    def __init__(self, words: list[str], lengths: np.ndarray) -> None:
        self.words = words
        self.lengths = lengths
        self.code_points = CodePoints.from_strings(words)


class Words:
    """The distinct words that a word encoder reads.

    surface_forms (Sequence[str]): The words as they were typed. The attribute `folded_forms` has
        them without case, diacritics or stretched letters, and with apostrophes kept.
    """

    def __init__(self, surface_forms: Sequence[str]) -> None:
        self.surface_forms = surface_forms
        self.folded_forms = fold_words(surface_forms)
