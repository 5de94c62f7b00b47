"""A trained network as arrays: what is saved, and what both implementations are built from."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..archive import Archive
from ..vectors.base import WordVectors
from ..vectors.storage import vectors_from_archive

_ARRAYS_KEY = "weights"


@dataclass
class NetworkWeights:
    """The architecture, labels and parameters of a network.

    config (dict[str, Any]): The `Tagger.v1` config block that rebuilds it.
    head_labels (dict[str, list[str]]): The labels of each head, in the order of the heads.
    arrays (dict[str, np.ndarray]): The parameters by saved key. Empty for an untrained network.
    vectors (dict[str, WordVectors]): The table of each `StaticVectors` layer, by its saved key.
    """

    config: dict[str, Any]
    head_labels: dict[str, list[str]]
    arrays: dict[str, np.ndarray]
    vectors: dict[str, WordVectors]

    def get_head_key(self, head: str) -> str:
        """Get the prefix of a head's saved keys.

        head (str): The head's name.
        RETURNS (str): A prefix such as `heads.0`.
        """
        return f"heads.{list(self.head_labels).index(head)}"

    def to_archive(self) -> Archive:
        """RETURNS (Archive): The network in the saved format."""
        archive = Archive({"config": self.config, "heads": list(self.head_labels.items())})
        if self.arrays:
            archive.add_child(_ARRAYS_KEY, Archive({}, self.arrays))
        for key, vectors in self.vectors.items():
            archive.add_child(key, vectors.to_archive())
        return archive

    @classmethod
    def from_archive(cls, archive: Archive) -> "NetworkWeights":
        """Load a saved network.

        archive (Archive): The result of `to_archive`.
        RETURNS (NetworkWeights): The network.
        """
        meta = archive.meta
        arrays = archive.get_child(_ARRAYS_KEY).arrays if _ARRAYS_KEY in meta else {}
        vectors = {
            key: vectors_from_archive(archive.get_child(key))
            for key in meta
            if key.startswith("encoder")
        }
        return cls(meta["config"], dict(meta["heads"]), arrays, vectors)
