"""Trains the rows of a vector table that a small corpus uses, and merges them back."""

import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...inference.stems import select_keys
from ...inference.words import Words
from ...models.pytorch.layer import convert_to_tensor
from ...models.pytorch.static_vectors import StaticVectors


class _RowOffsets(nn.Module):
    """Adds a trainable offset to some rows. Adam's step over the whole table is too slow."""

    def __init__(self, layer: StaticVectors, words: Iterable[str]) -> None:
        super().__init__()
        self.layer = layer
        rows = self._find_rows(Words(list(words)))
        self.trained_rows = np.unique(rows[rows >= 0])
        # Offset 0 stays zero. It serves the other rows, and through the last entry row -1.
        self.offset_indices = np.zeros(len(layer.vectors.rows) + 1, np.int64)
        self.offset_indices[self.trained_rows] = np.arange(len(self.trained_rows)) + 1
        zeros = layer.scale.new_zeros(len(self.trained_rows) + 1, layer.vectors.width)
        self.offsets = nn.Embedding.from_pretrained(zeros, freeze=False, padding_idx=0)

    def _find_rows(self, words: Words) -> np.ndarray:
        keys, key_indices = select_keys(words, self.layer.vectors, self.layer.stem)
        return self.layer.vectors.index.find_strings(keys)[key_indices]

    def extract_features(self, words: Words) -> tuple[Any, np.ndarray]:
        return self.layer.extract_features(words), self.offset_indices[self._find_rows(words)]

    def forward(self, features: tuple[Any, np.ndarray], dropout: float) -> Tensor:
        offsets = self.offsets(convert_to_tensor(features[1], self.layer.scale.device))
        return self.layer(features[0], dropout) + offsets.flatten(1)

    @torch.no_grad()
    def merge_offsets(self) -> None:
        # Other pipelines may share the table.
        vectors = self.layer.vectors = copy.copy(self.layer.vectors)
        rows = vectors.rows.get_rows(np.arange(len(vectors.rows)))
        offsets = self.offsets.weight[1:] / self.layer.scale
        rows[self.trained_rows] += offsets.cpu().numpy()
        vectors.rows = vectors.rows.replace_values(rows)


@contextmanager
def unfreeze_word_rows(tagger: nn.Module, words: Iterable[str]) -> Iterator[Tensor]:
    """Make some words' rows trainable in a block. The table keeps its size and precision.

    tagger (nn.Module): A network with one `StaticVectors` layer over a table.
    words (Iterable[str]): The distinct training words. Those without a row are ignored.
    YIELDS (Tensor): The parameter to optimize.
    """
    ((path, layer),) = (x for x in tagger.named_modules() if isinstance(x[1], StaticVectors))
    parent_path, _, name = path.rpartition(".")
    parent, wrapper = tagger.get_submodule(parent_path), _RowOffsets(layer, words)
    parent.add_module(name, wrapper)
    try:
        yield wrapper.offsets.weight
        wrapper.merge_offsets()
    finally:
        parent.add_module(name, layer)
