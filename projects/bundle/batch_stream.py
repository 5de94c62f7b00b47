"""The endless stream of augmented batches that `train_model.py` trains on."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from synthesis import Synthesizer, join_texts

from spacy_turkish_ner.annotations import DEFAULT_HEAD
from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.inference.windows import WINDOW_SIZE
from spacy_turkish_ner.models.pytorch.tagger import BatchFeatures, SequenceTagger
from spacy_turkish_ner.text.casing import get_casing
from spacy_turkish_ner.training.augmenter import NoiseAugmenter
from spacy_turkish_ner.training.labelled_tokens import LabelledTokens, create_training_batch
from spacy_turkish_ner.training.mixing import group_by_padded_size

BUFFER_BATCHES = 20
MEAN_TEXT_LENGTH = 25
# The share of texts that are joined with others, so that the network also reads long lines.
JOIN_RATE = 0.012


@dataclass
class Source:
    """A corpus as JSON lines, which take less memory in forked workers than lists of words do."""

    lines: list[bytes]
    passes: float
    head: str = DEFAULT_HEAD

    @classmethod
    def from_file(cls, path: Path, passes: float) -> "Source":
        return cls(path.read_bytes().splitlines(), passes)

    def sample_text(self, rng: random.Random) -> LabelledTokens:
        text = LabelledTokens(**json.loads(rng.choice(self.lines)))
        text.entities = [Entity(*entity) for entity in text.entities]
        return text


@dataclass
class BatchStream(torch.utils.data.IterableDataset):
    sources: list[Source]
    tagger: SequenceTagger
    augmenter: NoiseAugmenter
    batch_words: int

    def __iter__(self) -> Iterator[tuple[str, BatchFeatures, np.ndarray]]:
        rng = self.augmenter.rng
        rng.seed(torch.initial_seed())  # which differs between workers
        synthesizer = Synthesizer(self.augmenter.given_names, self.augmenter.surnames, rng)
        weights = [len(source.lines) * source.passes for source in self.sources]
        buffer_size = BUFFER_BATCHES * self.batch_words // MEAN_TEXT_LENGTH
        while True:
            texts: dict[str, list[LabelledTokens]] = {source.head: [] for source in self.sources}
            for source in rng.choices(self.sources, weights, k=buffer_size):
                text = source.sample_text(rng)
                if rng.random() < JOIN_RATE:
                    length = rng.randrange(WINDOW_SIZE)
                    while len(text) < length:
                        text = join_texts([text, source.sample_text(rng)])
                text = self.augmenter.augment_tokens(text, get_casing("tr"))
                synthesizer.edit_text(text)
                texts[source.head].append(text)
            batches = [
                (head, batch)
                for head, group in texts.items()
                for batch in group_by_padded_size(group, self.batch_words)
            ]
            rng.shuffle(batches)
            for head, group in batches:
                batch, tags = create_training_batch(group, self.tagger.heads[head].scheme)
                if batch.words:
                    yield head, self.tagger.extract_features(batch), tags
