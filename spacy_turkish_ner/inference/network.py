"""The network without torch, for the bundled family of architectures."""

import numpy as np

from .. import architecture_names as names
from .encoders import UnsupportedArchitectureError, compile_encoder
from .linear import Linear
from .lstm import write_emissions
from .weights import NetworkWeights
from .word_cache import WordCache
from .words import Batch, Words

MAX_BATCH_WORDS = 8192


class CompiledNetwork:
    """A snapshot of a network with one of its heads. Several threads may call it at once.

    It raises `UnsupportedArchitectureError` unless the network is a BiLSTM with a shared layer
    over word encoders that `compile_encoder` knows.

    weights (NetworkWeights): The trained network.
    head (str): The name of the head.
    """

    def __init__(self, weights: NetworkWeights, head: str) -> None:
        config, arrays = weights.config, weights.arrays
        if config["context"]["@architectures"] != names.BILSTM or not config["shared_width"]:
            raise UnsupportedArchitectureError(config["context"]["@architectures"])
        self._encode_words = compile_encoder(config["encoder"], "encoder", weights)

        # The kernel computes sigmoid(x) from tanh(x / 2).
        halving = np.array([0.5, 0.5, 1, 0.5], np.float32).repeat(config["context"]["hidden"])
        input_weights, input_biases, recurrences = [], [], []
        for key in ("context.ahead", "context.behind"):
            input_weights.append(arrays[f"{key}.weight_ih_l0"] * halving[:, None])
            bias = arrays[f"{key}.bias_ih_l0"] + arrays[f"{key}.bias_hh_l0"]
            input_biases.append(bias * halving)
            recurrences.append(
                Linear.from_weights(arrays[f"{key}.weight_hh_l0"] * halving[:, None])
            )

        shared_bias = arrays["shared.bias"]
        no_shortcut = np.zeros((len(shared_bias), input_weights[0].shape[1]), np.float32)
        self._word_projection = Linear.from_weights(
            np.vstack([*input_weights, arrays.get("shortcut.weight", no_shortcut)]),
            np.concatenate([*input_biases, shared_bias + arrays.get("shortcut.bias", 0)]),
        )
        key = f"{weights.get_head_key(head)}.output"
        self._layers = (
            *recurrences,
            Linear.from_weights(arrays["shared.weight"]),
            Linear.from_weights(arrays[f"{key}.weight"], arrays[f"{key}.bias"]),
        )
        self._tag_count = len(arrays[f"{key}.bias"])
        # A call takes a cache out of this list, so neither threads nor a fork need a lock.
        self._idle_caches: list[WordCache] = []

    def __call__(self, batch: Batch) -> np.ndarray:
        """Compute emissions.

        batch (Batch): At most `MAX_BATCH_WORDS` words.
        RETURNS (np.ndarray): [words, tags] in float32.
        """
        try:
            cache = self._idle_caches.pop()
        except IndexError:
            cache = self._create_cache()
        order = (-batch.lengths).argsort()
        emissions = np.empty((len(batch.words), self._tag_count), np.float32)
        write_emissions(
            cache.table,
            cache.get_rows(batch),
            (batch.lengths.cumsum() - batch.lengths)[order],
            batch.lengths[order],
            *self._layers,
            emissions,
        )
        self._idle_caches.append(cache)
        return emissions

    def _create_cache(self) -> WordCache:
        # No reference to `self`: in a cycle, an outdated cache would wait for the collector.
        encode_words, projection = self._encode_words, self._word_projection
        return WordCache(
            lambda words, rows: projection(encode_words(Words(words)), rows),
            len(projection.bias),
            MAX_BATCH_WORDS,
        )
