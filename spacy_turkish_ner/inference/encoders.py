"""The word encoders that run without torch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import architecture_names as names
from ..arrays import sum_rows
from .affixes import hash_affixes
from .linear import Linear
from .stems import select_keys
from .weights import NetworkWeights
from .words import Words

# From distinct words to [words, width] in float32.
Encoder = Callable[[Words], np.ndarray]


class UnsupportedArchitectureError(Exception):
    """The network has a layer that only torch can run."""


def compile_encoder(config: dict[str, Any], key: str, weights: NetworkWeights) -> Encoder:
    """Build the NumPy equivalent of a saved word encoder.

    config (dict[str, Any]): The encoder's config block.
    key (str): The prefix of its saved keys.
    weights (NetworkWeights): The network that contains it.
    RETURNS (Encoder): The encoder.
    """
    if (architecture := config["@architectures"]) not in _COMPILERS:
        raise UnsupportedArchitectureError(architecture)
    return _COMPILERS[architecture](config, key, weights)


def _compile_dense(config: dict[str, Any], key: str, weights: NetworkWeights) -> Encoder:
    encode_inner = compile_encoder(config["inner"], f"{key}.inner", weights)
    bias = weights.arrays[f"{key}.linear.bias"]
    linear = Linear.from_weights(weights.arrays[f"{key}.linear.weight"], bias)
    return lambda words: np.maximum(linear(encode_inner(words))[:, : len(bias)], 0)


def _compile_concatenate(config: dict[str, Any], key: str, weights: NetworkWeights) -> Encoder:
    encoders = [
        compile_encoder(config["parts"][name], f"{key}.parts.{name}", weights)
        for name in config["use"]
    ]
    return lambda words: np.concatenate([encode(words) for encode in encoders], axis=1)


def _compile_static_vectors(config: dict[str, Any], key: str, weights: NetworkWeights) -> Encoder:
    vectors, scale = weights.vectors[key], weights.arrays[f"{key}.scale"]

    def encode_words(words: Words) -> np.ndarray:
        keys, key_indices = select_keys(words, vectors, config["stem"])
        scaled = vectors.embed_keys(keys) * scale
        return scaled.take(key_indices, axis=0).reshape(len(key_indices), -1)

    return encode_words


def _compile_hashed_affixes(config: dict[str, Any], key: str, weights: NetworkWeights) -> Encoder:
    table = weights.arrays[f"{key}.table.weight"]

    def encode_words(words: Words) -> np.ndarray:
        rows = hash_affixes(words, len(table))
        return sum_rows(table, rows.ravel(), np.full(len(rows), rows.shape[1]))

    return encode_words


_COMPILERS = {
    names.DENSE: _compile_dense,
    names.CONCATENATE: _compile_concatenate,
    names.STATIC_VECTORS: _compile_static_vectors,
    names.HASHED_AFFIXES: _compile_hashed_affixes,
}
