"""Word counts of raw text, and the lexicon and capitalization vectors that derive from them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ...archive import Archive
from ...text.lexicon import Lexicon, WordCounts
from ...vectors.importers import to_float16
from ...vectors.table import TableVectors

SURFACE_FORMS_DIRECTORY = "typed"
_LEXICON_DIRECTORY = "lexicon"
_CAPITALS_DIRECTORY = "capitals"
# Words below the lexicon's minimum count get no row in a compressed table. They are the best
# training data for its n-gram rows.
_MIN_RARE_WORD_COUNT = 2


def save_word_counts(lines: Iterable[list[str]], directory: Path, min_count: int) -> TableVectors:
    """Count words, and save the counts, the lexicon and the capitalization vectors.

    lines (Iterable[list[str]]): The tokens of each text.
    directory (Path): The parent of the three output directories.
    min_count (int): The minimum frequency of a word in the lexicon.
    RETURNS (TableVectors): The capitalization vectors.
    """
    counts = WordCounts.from_lines(lines)
    vectors = _build_capitalization_vectors(
        counts.build_lexicon(min(min_count, _MIN_RARE_WORD_COUNT))
    )
    counts.to_archive().to_disk(directory / SURFACE_FORMS_DIRECTORY)
    counts.build_lexicon(min_count).to_archive().to_disk(directory / _LEXICON_DIRECTORY)
    vectors.to_archive().to_disk(directory / _CAPITALS_DIRECTORY)
    return vectors


def load_surface_forms(directory: Path) -> tuple[dict[str, str], int]:
    """Read the vocabulary for a compressed table.

    directory (Path): The output of `save_word_counts`.
    RETURNS (tuple[dict[str, str], int]): The most frequent surface form of each folded key, with
        the lexicon's words first, and the number of those words.
    """
    counts = WordCounts.from_archive(Archive.from_disk(directory / SURFACE_FORMS_DIRECTORY))
    frequent_keys = Lexicon.from_archive(Archive.from_disk(directory / _LEXICON_DIRECTORY)).words
    surface_forms = counts.find_spellings()
    keys = [*frequent_keys, *counts.build_lexicon(_MIN_RARE_WORD_COUNT).words]
    return {key: surface_forms.get(key, key) for key in keys}, len(frequent_keys)


def _build_capitalization_vectors(lexicon: Lexicon) -> TableVectors:
    """How often the corpus writes each word as a name: the evidence that lower-case text lacks."""
    total, mid_sentence, capitalized, all_capitals, with_apostrophe, stem = lexicon.counts.T
    # Adding one to each denominator shrinks the ratios of rare words toward zero.
    features = [
        np.log1p(total + stem) / 8,
        capitalized / (mid_sentence + 1),
        (mid_sentence - capitalized) / (mid_sentence + 1),
        all_capitals / (mid_sentence + 1),
        np.sqrt(with_apostrophe / (total + 1)),
        np.sqrt(stem / (total + stem + 1)),
        np.log1p(stem) / 5,
    ]
    rows = to_float16(np.stack(features, axis=1))
    return TableVectors(keys="folded", words=lexicon.words, rows=rows)
