"""The interface of word encoders, hashed affixes, and the two encoders that combine others."""

from abc import abstractmethod
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...inference.affixes import hash_affixes
from ...inference.words import Words
from .layer import Layer, apply_dropout, convert_to_tensor, create_linear


class WordEncoder(Layer):
    """Gives a word a vector that does not depend on its context."""

    @abstractmethod
    def create_weights(self) -> int:
        """Allocate the parameters.

        RETURNS (int): The width of the vectors.
        """

    @abstractmethod
    def extract_features(self, words: Words) -> Any:
        """Do the work on strings, which uses no parameter and may run in another process.

        words (Words): The distinct words of a batch.
        RETURNS (Any): The input of `forward`, usually NumPy arrays.
        """

    @abstractmethod
    def forward(self, features: Any, dropout: float) -> Tensor:
        """Compute the vectors.

        features (Any): The result of `extract_features`.
        dropout (float): The dropout rate, which is 0 outside training.
        RETURNS (Tensor): [words, width].
        """


class Concatenate(WordEncoder):
    """`Concatenate.v1`. New words lack some evidence, so `hide` keeps one part from dominating."""

    saved_keys = {"encoders": "parts"}

    def __init__(self, *, parts: dict[str, WordEncoder], use: list[str], hide: float) -> None:
        super().__init__()
        self.encoders: Any = nn.ModuleDict({name: parts[name] for name in use})
        self.encoder_dropout = hide

    def create_weights(self) -> int:
        return sum(encoder.create_weights() for encoder in self.encoders.values())

    def extract_features(self, words: Words) -> dict[str, Any]:
        return {name: encoder.extract_features(words) for name, encoder in self.encoders.items()}

    def forward(self, features: dict[str, Any], dropout: float) -> Tensor:
        outputs = [encoder(features[name], dropout) for name, encoder in self.encoders.items()]
        if dropout and self.encoder_dropout:
            outputs = [
                output * apply_dropout(torch.ones_like(output[:, :1]), self.encoder_dropout)
                for output in outputs
            ]
        return torch.cat(outputs, dim=1)


class Dense(WordEncoder):
    """`Dense.v1`."""

    saved_keys = {"inner": "inner", "linear": "linear"}

    def __init__(self, *, inner: WordEncoder, width: int) -> None:
        super().__init__()
        self.inner = inner
        self.width = width

    def create_weights(self) -> int:
        self.linear = create_linear(self.inner.create_weights(), self.width)
        return self.width

    def extract_features(self, words: Words) -> Any:
        return self.inner.extract_features(words)

    def forward(self, features: Any, dropout: float) -> Tensor:
        return self.linear(apply_dropout(self.inner(features, dropout), dropout / 2)).relu_()


class HashedAffixes(WordEncoder):
    """`HashedAffixes.v1`."""

    saved_keys = {"embedding": "table"}

    def __init__(self, *, rows: int, width: int) -> None:
        super().__init__()
        self.row_count = rows
        self.width = width

    def create_weights(self) -> int:
        self.embedding = nn.EmbeddingBag(self.row_count, self.width, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.05)
        return self.width

    def extract_features(self, words: Words) -> np.ndarray:
        return hash_affixes(words, self.row_count)

    def forward(self, features: np.ndarray, dropout: float) -> Tensor:
        return self.embedding(convert_to_tensor(features, self.embedding.weight.device))
