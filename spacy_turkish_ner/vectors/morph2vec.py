"""morph2vec (Üstün et al. 2018): a word is an attention-weighted sum of its segmentations."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..archive import Archive
from .base import ComputedVectors
from .recurrent import compute_final_states
from .segmenter import Segmenter

_UNKNOWN_MORPH_ID = 0


class MorphNetwork(nn.Module):
    """A BiLSTM over each segmentation, and attention over a word's segmentations.

    The attribute names are the keys of the saved weights.

    morph_count (int): The number of known morphs.
    width (int): The number of dimensions of morphs and words.
    """

    def __init__(self, *, morph_count: int, width: int) -> None:
        super().__init__()
        self.morphs = nn.Embedding(morph_count + 1, width, padding_idx=_UNKNOWN_MORPH_ID)
        self.lstm = nn.LSTM(width, width, bidirectional=True)
        self.output = nn.Linear(2 * width, width)
        self.attention = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))

    def forward(self, words: list[list[list[int]]]) -> tuple[Tensor, Tensor]:
        """Encode words.

        words (list[list[list[int]]]): Morph ids by word and segmentation.
        RETURNS (tuple[Tensor, Tensor]): Vectors [words, width] and attention weights
            [words, maximum number of segmentations].
        """
        segmentations = [morphs for word in words for morphs in word]
        lengths = np.array(list(map(len, segmentations)))
        ids = torch.tensor([morph for morphs in segmentations for morph in morphs])
        encoded = self.output(compute_final_states(self.lstm, self.morphs(ids), lengths))
        counts = torch.tensor(list(map(len, words)))
        mask = torch.arange(int(counts.max())) < counts[:, None]
        padded = encoded.new_zeros(*mask.shape, encoded.shape[1])
        padded[mask] = encoded
        weights = self.attention(padded).squeeze(2).masked_fill(~mask, -torch.inf).softmax(1)
        return (weights[:, :, None] * padded).sum(1), weights


class MorphVectors(ComputedVectors):
    """Unit vectors that are computed from a word's morphs.

    keys (str): The name of the key normalization.
    words (list[str]): The training words, the most frequent first.
    segmenter (Segmenter): Proposes the segmentations.
    width (int): The number of dimensions.
    """

    kind = "morph2vec"

    def __init__(self, *, keys: str, words: list[str], segmenter: Segmenter, width: int) -> None:
        super().__init__(keys=keys, words=words, width=width)
        self.segmenter = segmenter
        self.network = MorphNetwork(morph_count=len(segmenter.morph_counts), width=width)
        self._morph_ids = {morph: row for row, morph in enumerate(segmenter.morph_counts, start=1)}

    def segment_word(self, key: str) -> list[str]:
        """Split a word into morphs.

        key (str): A normalized word.
        RETURNS (list[str]): The segmentation with the highest attention weight.
        """
        with torch.no_grad():
            _, weights = self.network([self.encode_segmentations(key)])
        return self.segmenter.find_segmentations(key)[int(weights.argmax())]

    def encode_segmentations(self, key: str) -> list[list[int]]:
        """Build the network's input for a word.

        key (str): A normalized word.
        RETURNS (list[list[int]]): The morph ids of each candidate segmentation.
        """
        return [
            [self._morph_ids.get(morph, _UNKNOWN_MORPH_ID) for morph in morphs]
            for morphs in self.segmenter.find_segmentations(key)
        ]

    def _compute_vectors(self, keys: Sequence[str]) -> np.ndarray:
        with torch.no_grad():
            vectors, _ = self.network([self.encode_segmentations(key) for key in keys])
        return nn.functional.normalize(vectors).numpy()

    def _build_archive(self) -> Archive:
        weights = {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}
        return Archive({"morphs": self.segmenter.morph_counts, "width": self.width}, weights)

    @classmethod
    def from_archive(cls, archive: Archive) -> "MorphVectors":
        meta = archive.meta
        segmenter = Segmenter(meta["morphs"])
        vectors = cls(
            keys=meta["keys"], words=meta["words"], segmenter=segmenter, width=meta["width"]
        )
        vectors.network.load_state_dict(
            {name: torch.from_numpy(array) for name, array in archive.arrays.items()}
        )
        return vectors
