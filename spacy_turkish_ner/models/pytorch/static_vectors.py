"""Pretrained vectors as a word encoder."""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...errors import InputError
from ...inference.stems import select_keys
from ...inference.words import Words
from ...vectors.base import WordVectors
from ...vectors.storage import load_vectors
from ...vectors.table import TableVectors
from .encoders import WordEncoder
from .layer import convert_to_tensor

_SCALE_SAMPLE_SIZE = 2000
_VECTOR_RMS = 0.5


class StaticVectors(WordEncoder):
    """`StaticVectors.v1`. Trained rows are saved in the table, in the table's own precision."""

    saved_keys = {"scale": "scale", "trainable_rows": None}
    scale: Tensor

    def __init__(self, *, path: str | None, stem: bool, trainable: bool) -> None:
        super().__init__()
        self.path = path
        self.stem = stem
        self.trainable = trainable
        self.vectors: Any = None
        self.has_sparse_gradient = False  # Thinc's optimizer needs dense gradients

    def create_weights(self) -> int:
        self.register_buffer("scale", torch.ones(1))
        if self.vectors is None:
            if self.path is None:
                raise InputError(
                    "Expected a `path` for StaticVectors, got null. Set it in [paths]."
                )
            self.vectors = load_vectors(self.path)
            self.scale *= _VECTOR_RMS / _estimate_rms(self.vectors)
        if self.trainable:
            self.create_trainable_rows()
        return self.vectors.width * (1 + self.stem)

    def create_trainable_rows(self) -> None:
        """Copy the word rows and the n-gram rows into one parameter."""
        if not isinstance(self.vectors, TableVectors):
            raise InputError(
                f"Expected vectors of the kind 'table' for `trainable`, got {self.vectors.kind!r}."
            )
        matrices = filter(None, [self.vectors.rows, self.vectors.ngrams])
        rows = np.vstack([matrix.get_rows(np.arange(len(matrix))) for matrix in matrices])
        # Scaled, so that one learning rate suits any table.
        self.trainable_rows = nn.Parameter(convert_to_tensor(rows, self.scale.device) * self.scale)
        self.trainable = True

    def export_vectors(self) -> WordVectors:
        """RETURNS (WordVectors): The table with its current rows."""
        if not self.trainable:
            return self.vectors
        rows = (self.trainable_rows.detach() / self.scale).cpu().numpy()
        vectors, word_count = copy.copy(self.vectors), len(self.vectors.rows)
        vectors.rows = vectors.rows.replace_values(rows[:word_count])
        vectors.ngrams = vectors.ngrams and vectors.ngrams.replace_values(rows[word_count:])
        return vectors

    def extract_features(self, words: Words) -> tuple[np.ndarray, ...]:
        keys, key_indices = select_keys(words, self.vectors, self.stem)
        if not self.trainable:
            return key_indices, self.vectors.embed_keys(keys)
        # One bag of rows for each key.
        word_rows, ngram_rows, ngram_counts = self.vectors.select_rows(keys)
        counts = np.ones_like(word_rows)
        counts[word_rows < 0] = ngram_counts
        rows = word_rows.repeat(counts)
        rows[rows < 0] = ngram_rows + len(self.vectors.rows)
        return key_indices, rows, counts.cumsum() - counts

    def forward(self, features: tuple[np.ndarray, ...], dropout: float) -> Tensor:
        key_indices, *inputs = (convert_to_tensor(array, self.scale.device) for array in features)
        if self.trainable:
            rows, offsets = inputs
            vectors = nn.functional.embedding_bag(
                rows, self.trainable_rows, offsets, sparse=self.has_sparse_gradient
            )
        else:
            vectors = inputs[0] * self.scale
        return vectors.index_select(0, key_indices.flatten()).view(len(key_indices), -1)


def _estimate_rms(vectors: WordVectors) -> float:
    """Tables differ a hundredfold in magnitude, which the network should not notice."""
    words = vectors.words[:: len(vectors.words) // _SCALE_SAMPLE_SIZE + 1]
    sample = vectors.embed_keys(words or ["ali", "ve", "istanbul", "geliyorum", "."])
    return float(np.sqrt(np.square(sample).mean())) or 1.0
