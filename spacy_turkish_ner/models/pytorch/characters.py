"""The thesis's trainable encoders, over characters and over shape symbols."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from ...arrays import deduplicate_strings
from ...inference.words import Words
from ...string_index import CodePoints
from ...text.shape import ORTHOGRAPHIC_SYMBOLS, get_orthographic_shape
from ...vectors.recurrent import compute_final_states
from .encoders import WordEncoder
from .layer import convert_to_tensor, create_linear

_MAX_WORD_LENGTH = 30
_DIRECT_ROWS = 0x180  # Latin letters, the Turkish ones included
_HASHED_ROWS = 128
_SYMBOL_ROWS = np.zeros(128, dtype=np.int64)  # 0 is padding
_SYMBOL_ROWS[list(map(ord, ORTHOGRAPHIC_SYMBOLS))] = range(1, len(ORTHOGRAPHIC_SYMBOLS) + 1)

# Embedding rows [distinct inputs, length], and the index of each word among those inputs.
Features = tuple[np.ndarray, np.ndarray]


def _pad_code_points(strings: Sequence[str], length: int) -> np.ndarray:
    padded = [string[:length].ljust(length, "\0") for string in strings]
    return CodePoints.from_strings(padded).codes.reshape(-1, length).astype(np.int64)


def _extract_shapes(words: Words, length: int) -> Features:
    shapes, shape_indices = deduplicate_strings(map(get_orthographic_shape, words.surface_forms))
    return _SYMBOL_ROWS[_pad_code_points(shapes, length)], shape_indices


class CharacterBiLSTM(WordEncoder):
    """`CharacterBiLSTM.v1`."""

    saved_keys = {"embedding": "table", "lstm": "lstm"}
    row_count = _DIRECT_ROWS + _HASHED_ROWS

    def __init__(self, *, embedding: int, hidden: int) -> None:
        super().__init__()
        self.embedding_width = embedding
        self.hidden_width = hidden

    def create_weights(self) -> int:
        self.embedding = nn.Embedding(self.row_count, self.embedding_width)
        self.lstm = nn.LSTM(self.embedding_width, self.hidden_width, bidirectional=True)
        return 2 * self.hidden_width

    def extract_features(self, words: Words) -> Features:
        codes = _pad_code_points(words.surface_forms, _MAX_WORD_LENGTH)
        rows = np.where(codes < _DIRECT_ROWS, codes, _DIRECT_ROWS + codes % _HASHED_ROWS)
        return rows, np.arange(len(rows))

    def forward(self, features: Features, dropout: float) -> Tensor:
        (rows, input_indices), device = features, self.embedding.weight.device
        mask = rows > 0
        mask[:, 0] = True
        inputs = self.embedding(convert_to_tensor(rows[mask], device))
        states = compute_final_states(self.lstm, inputs, mask.sum(axis=1))
        return states[convert_to_tensor(input_indices, device)]


class OrthographicBiLSTM(CharacterBiLSTM):
    """`OrthographicBiLSTM.v1`."""

    row_count = len(ORTHOGRAPHIC_SYMBOLS) + 1

    def extract_features(self, words: Words) -> Features:
        return _extract_shapes(words, _MAX_WORD_LENGTH)


class OrthographicCNN(WordEncoder):
    """`OrthographicCNN.v1`."""

    saved_keys = {"embedding": "table", "convolutions": "convolutions", "output": "output"}

    def __init__(self, *, length: int, embedding: int, filters: int, width: int) -> None:
        super().__init__()
        self.length = length
        self.embedding_width = embedding
        self.filter_count = filters
        self.width = width

    def create_weights(self) -> int:
        row_count = len(ORTHOGRAPHIC_SYMBOLS) + 1
        self.embedding = nn.Embedding(row_count, self.embedding_width, padding_idx=0)
        self.convolutions = nn.Sequential(
            nn.Conv1d(self.embedding_width, self.filter_count, 3, padding=1),
            nn.ReLU(),
            nn.Conv1d(self.filter_count, self.filter_count, 3, padding=1),
            nn.ReLU(),
        )
        self.output = create_linear(self.filter_count, self.width)
        return self.width

    def extract_features(self, words: Words) -> Features:
        return _extract_shapes(words, self.length)

    def forward(self, features: Features, dropout: float) -> Tensor:
        device = self.embedding.weight.device
        rows, shape_indices = (convert_to_tensor(array, device) for array in features)
        pooled = self.convolutions(self.embedding(rows).transpose(1, 2)).mean(dim=2)
        return self.output(pooled).relu()[shape_indices]
