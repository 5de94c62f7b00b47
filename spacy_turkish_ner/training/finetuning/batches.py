"""Streams batches of noisy sequences."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from ...inference.words import Batch
from ...text.casing import get_casing
from ...text.noise import apply_orthographic_noise

BATCH_WORD_COUNT = 300

Item = TypeVar("Item")


def sample_batches(
    items: Sequence[Item], lengths: Sequence[int], rng: random.Random
) -> Iterator[list[Item]]:
    """Shuffle items for each epoch, without end.

    items (Sequence[Item]): The sequences.
    lengths (Sequence[int]): The number of words in each.
    rng (random.Random): The generator.
    YIELDS (list[Item]): Items with about BATCH_WORD_COUNT words in all.
    """
    batch, word_count = [], 0
    while True:
        for index in rng.sample(range(len(items)), len(items)):
            batch.append(items[index])
            word_count += lengths[index]
            if word_count >= BATCH_WORD_COUNT:
                yield batch
                batch, word_count = [], 0


def create_noisy_batch(
    sequences: Sequence[list[str]], noise_rate: float, rng: random.Random
) -> Batch:
    """Join sequences into the network's input.

    sequences (Sequence[list[str]]): The words of each sequence.
    noise_rate (float): The share of sequences that lose case, diacritics or apostrophes.
    rng (random.Random): The generator.
    RETURNS (Batch): The batch, with as many words as the sequences.
    """
    casing = get_casing("tr")
    noisy_sequences = (
        apply_orthographic_noise(words, casing, rng) if rng.random() < noise_rate else words
        for words in sequences
    )
    return Batch(list(chain(*noisy_sequences)), np.array(list(map(len, sequences)), np.int64))
