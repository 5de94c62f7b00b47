"""What all kinds of word vectors share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from ..archive import Archive
from ..string_index import StringIndex
from ..text.keys import KEY_FUNCTIONS

_MAX_CACHED_KEYS = 200_000


class WordVectors(ABC):
    """Maps any word to a vector.

    keys (str): The entry of `KEY_FUNCTIONS` that spells words as the table does.
    words (list[str]): The keys that it was trained on, the most frequent first.
    width (int): The number of dimensions.
    """

    kind: ClassVar[str]

    def __init__(self, *, keys: str, words: list[str], width: int) -> None:
        self.keys = keys
        self.words = words
        self.width = width
        self.index = StringIndex(words)

    def embed_words(self, words: Sequence[str]) -> np.ndarray:
        """Get the vectors of surface forms.

        words (Sequence[str]): Words as they were typed.
        RETURNS (np.ndarray): [words, width] in float32.
        """
        return self.embed_keys(KEY_FUNCTIONS[self.keys](words))

    @abstractmethod
    def embed_keys(self, keys: Sequence[str]) -> np.ndarray:
        """Get the vectors of normalized words.

        keys (Sequence[str]): Words in the table's spelling.
        RETURNS (np.ndarray): [keys, width] in float32.
        """

    def to_archive(self) -> Archive:
        """RETURNS (Archive): Everything that `from_archive` needs."""
        archive = self._build_archive()
        archive.meta.update(kind=self.kind, keys=self.keys, words=self.words)
        return archive

    @abstractmethod
    def _build_archive(self) -> Archive: ...

    @classmethod
    @abstractmethod
    def from_archive(cls, archive: Archive) -> "WordVectors":
        """Load saved vectors.

        archive (Archive): The result of `to_archive`.
        RETURNS (WordVectors): The vectors.
        """


class ComputedVectors(WordVectors):
    """Vectors that are slow to compute, and are therefore cached."""

    def __init__(self, *, keys: str, words: list[str], width: int) -> None:
        super().__init__(keys=keys, words=words, width=width)
        # Threads share it. A full dict is replaced, whereas an evicting cache would need a lock.
        self._cache: dict[str, np.ndarray] = {}

    def embed_keys(self, keys: Sequence[str]) -> np.ndarray:
        if len(self._cache) > _MAX_CACHED_KEYS:
            self._cache = {}
        cache = self._cache
        if new_keys := [key for key in dict.fromkeys(keys) if key not in cache]:
            cache.update(zip(new_keys, self._compute_vectors(new_keys), strict=True))
        return np.array([cache[key] for key in keys], dtype=np.float32).reshape(-1, self.width)

    @abstractmethod
    def _compute_vectors(self, keys: list[str]) -> np.ndarray: ...
