"""Trains morph2vec to reproduce a word2vec table."""

from collections.abc import Sequence

import torch
from tqdm import tqdm, trange

from ...errors import InputError, import_optional_module
from ...vectors.base import WordVectors
from ...vectors.morph2vec import MorphVectors
from ...vectors.segmenter import MAX_WORD_LENGTH, Segmenter
from ..seeding import use_random_seed

_BATCH_SIZE = 128
_EPOCHS = 10
_SEGMENTER_EPOCHS = 3


@use_random_seed(0)
def train_morph2vec(word2vec: WordVectors, *, max_words: int) -> MorphVectors:
    """Train a segmenter, then maximize the cosine similarity to a table's rows.

    word2vec (WordVectors): The target vectors.
    max_words (int): The number of most frequent alphabetic words to train on.
    RETURNS (MorphVectors): Vectors of the same width and key normalization.
    """
    words = [word for word in word2vec.words if word.isalpha()][:max_words]
    if not words:
        raise InputError("Expected `texts` to have a frequent word of letters only, got none.")
    model = MorphVectors(
        keys=word2vec.keys, words=words, segmenter=_train_segmenter(words), width=word2vec.width
    )
    inputs = [model.encode_segmentations(word) for word in tqdm(words, "Segmenting", disable=None)]
    targets = torch.from_numpy(word2vec.embed_keys(words))
    # Without centering, the network learns only the direction that all words share.
    targets -= targets.mean(0)
    optimizer = torch.optim.Adam(model.network.parameters(), lr=0.01)
    for _ in trange(_EPOCHS, desc="Training", unit="epoch", disable=None):
        for batch_indices in torch.randperm(len(words)).split(_BATCH_SIZE):
            vectors, _ = model.network([inputs[index] for index in batch_indices])
            (1 - torch.cosine_similarity(vectors, targets[batch_indices])).mean().backward()
            optimizer.step()
            optimizer.zero_grad()
    return model


def _train_segmenter(words: Sequence[str]) -> Segmenter:
    model = import_optional_module("morfessor", "vectors").BaselineModel()
    model.load_data((1, word[:MAX_WORD_LENGTH]) for word in words)
    model.train_batch(max_epochs=_SEGMENTER_EPOCHS)
    return Segmenter(dict(model.get_constructions()))
