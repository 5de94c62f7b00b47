"""floret tables, which hash whole words and n-grams alike. spaCy does the look-up."""

import numpy as np
from spacy.strings import StringStore
from spacy.vectors import Vectors

from ..archive import Archive
from .base import ComputedVectors

FLORET_SETTINGS = ("minn", "maxn", "hash_count", "hash_seed", "bow", "eow")


class FloretVectors(ComputedVectors):
    """A floret table.

    keys (str): The name of the key normalization.
    data (np.ndarray): The hash table, of shape [rows, width].
    settings (dict[str, int | str]): A value for each name in FLORET_SETTINGS.
    """

    kind = "floret"

    def __init__(self, *, keys: str, data: np.ndarray, settings: dict[str, int | str]) -> None:
        super().__init__(keys=keys, words=[], width=data.shape[1])
        self.data = data
        self.settings = settings

    def _compute_vectors(self, keys: list[str]) -> np.ndarray:
        table = Vectors(strings=StringStore(keys), data=self.data, mode="floret", **self.settings)
        return np.asarray(table.get_batch(keys))

    def _build_archive(self) -> Archive:
        return Archive({"settings": self.settings}, {"data": self.data})

    @classmethod
    def from_archive(cls, archive: Archive) -> "FloretVectors":
        meta = archive.meta
        return cls(keys=meta["keys"], data=archive.arrays["data"], settings=meta["settings"])
