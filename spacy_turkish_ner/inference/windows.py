"""Runs a network on any amount of text, in overlapping windows and batches of bounded size."""

from collections.abc import Callable

import numpy as np

from ..arrays import concatenate_ranges
from .network import MAX_BATCH_WORDS
from .words import Batch

# From a batch to [words, tags] in float32.
Network = Callable[[Batch], np.ndarray]

# The network is trained on sentences and posts, so its state is restarted in a longer line.
WINDOW_SIZE = 200
_MARGIN = 12


def compute_emissions(network: Network, batch: Batch, tag_count: int) -> np.ndarray:
    """Compute the emissions of every word from the window in which it is not in a margin.

    network (Network): The network.
    batch (Batch): Sequences of any length.
    tag_count (int): The width of the network's output.
    RETURNS (np.ndarray): [words, tags].
    """
    words, lengths = batch.words, batch.lengths
    if len(words) <= MAX_BATCH_WORDS and lengths.max() <= WINDOW_SIZE:
        return network(batch)
    counts = (lengths - 1) // WINDOW_SIZE + 1
    line_ends = lengths.cumsum().repeat(counts)
    line_starts = line_ends - lengths.repeat(counts)
    core_starts = line_starts + concatenate_ranges(np.zeros_like(counts), counts) * WINDOW_SIZE
    core_ends = np.minimum(core_starts + WINDOW_SIZE, line_ends)
    starts = np.maximum(core_starts - _MARGIN, line_starts)
    ends = np.minimum(core_ends + _MARGIN, line_ends)

    emissions = np.empty((len(words), tag_count), np.float32)
    batch_indices = (ends - starts).cumsum() // (MAX_BATCH_WORDS - WINDOW_SIZE - 2 * _MARGIN)
    for windows in np.split(np.arange(len(starts)), np.diff(batch_indices).nonzero()[0] + 1):
        window_words: list[str] = []
        for start, end in zip(starts[windows].tolist(), ends[windows].tolist(), strict=True):
            window_words += words[start:end]
        sizes = ends[windows] - starts[windows]
        rows = concatenate_ranges(
            sizes.cumsum() - (ends - core_starts)[windows], (core_ends - core_starts)[windows]
        )
        target = emissions[core_starts[windows[0]] : core_ends[windows[-1]]]
        network(Batch(window_words, sizes)).take(rows, axis=0, out=target, mode="clip")
    return emissions
