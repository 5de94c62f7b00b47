"""A row for each known word, and optionally n-gram rows that build the others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..archive import Archive
from ..text.casing import lowercase_text
from .base import WordVectors
from .ngrams import hash_ngrams
from .rows import EmbeddingMatrix


class RowSelection(NamedTuple):
    """The rows of a table that make up the vectors of some keys.

    word_rows (np.ndarray): The row of each key, or -1 for an unknown key.
    ngram_rows (np.ndarray): The n-gram rows of the unknown keys, key after key.
    ngram_counts (np.ndarray): The number of n-gram rows of each unknown key.
    """

    word_rows: np.ndarray
    ngram_rows: np.ndarray
    ngram_counts: np.ndarray


class TableVectors(WordVectors):
    """word2vec, fastText and compressed vectors.

    keys (str): The entry of `KEY_FUNCTIONS` that spells words as the table does.
    words (list[str]): The key of each row, the most frequent first.
    rows (EmbeddingMatrix): The vectors of `words`.
    ngrams (EmbeddingMatrix | None): Hashed n-gram rows, whose mean is an unknown key's vector.
        Without them, an unknown key gets the vector of its lower-case form, or zeros.
    ngram_sizes (Sequence[int]): The minimum and maximum n-gram length.
    """

    kind = "table"

    def __init__(
        self,
        *,
        keys: str,
        words: list[str],
        rows: EmbeddingMatrix,
        ngrams: EmbeddingMatrix | None = None,
        ngram_sizes: Sequence[int] = (3, 5),
    ) -> None:
        super().__init__(keys=keys, words=words, width=rows.width)
        self.rows = rows
        self.ngrams = ngrams
        self.ngram_sizes = list(ngram_sizes)

    def select_rows(self, keys: Sequence[str]) -> RowSelection:
        """Find the rows that `embed_keys` reads.

        keys (Sequence[str]): Words in the table's spelling.
        RETURNS (RowSelection): The row indices.
        """
        word_rows = self.index.find_strings(keys)
        unknown_keys = [keys[index] for index in (word_rows < 0).nonzero()[0].tolist()]
        if not unknown_keys:
            return RowSelection(word_rows, word_rows[:0], word_rows[:0])
        if self.ngrams is not None:
            hashes, counts = hash_ngrams(unknown_keys, *self.ngram_sizes)
            return RowSelection(word_rows, hashes % len(self.ngrams), counts)
        # Many published tables hold lower-case words only, by Turkish or by English rules.
        for lowercase in (lowercase_text, str.lower):
            (unknown,) = (word_rows < 0).nonzero()
            word_rows[unknown] = self.index.find_strings(
                [lowercase(keys[i]) for i in unknown.tolist()]
            )
        counts = np.zeros(np.count_nonzero(word_rows < 0), np.int64)
        return RowSelection(word_rows, counts[:0], counts)

    def embed_keys(self, keys: Sequence[str]) -> np.ndarray:
        word_rows, ngram_rows, ngram_counts = self.select_rows(keys)
        vectors = self.rows.get_rows(word_rows)
        if len(ngram_counts):
            vectors[word_rows < 0] = (
                0 if self.ngrams is None else self.ngrams.average_rows(ngram_rows, ngram_counts)
            )
        return vectors

    def _build_archive(self) -> Archive:
        archive = Archive({"ngram_sizes": self.ngram_sizes})
        archive.add_child("rows", self.rows.to_archive())
        if self.ngrams is not None:
            archive.add_child("ngrams", self.ngrams.to_archive())
        return archive

    @classmethod
    def from_archive(cls, archive: Archive) -> "TableVectors":
        meta = archive.meta
        matrices = {
            name: EmbeddingMatrix.from_archive(archive.get_child(name))
            for name in ("rows", "ngrams")
            if name in meta
        }
        return cls(
            keys=meta["keys"], words=meta["words"], ngram_sizes=meta["ngram_sizes"], **matrices
        )
