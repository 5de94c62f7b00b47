"""A matrix stored in float32, float16 or int8, and the ways to read its rows."""

from dataclasses import dataclass

import numpy as np

from ..archive import Archive
from ..arrays import sum_rows

_INT8_MAX = 127


@dataclass
class EmbeddingMatrix:
    """Rows that are converted to float32 when they are read.

    values (np.ndarray): [rows, width] in float32, float16 or int8.
    scales (np.ndarray | None): [rows, 1], the factor of each int8 row.
    """

    values: np.ndarray
    scales: np.ndarray | None = None

    @classmethod
    def quantize_rows(cls, matrix: np.ndarray) -> "EmbeddingMatrix":
        """Round a matrix to int8, with a scale for each row.

        matrix (np.ndarray): [rows, width] in floating point.
        RETURNS (EmbeddingMatrix): The quantized matrix.
        """
        scales = (np.abs(matrix).max(axis=1, keepdims=True) / _INT8_MAX).astype(np.float32)
        return cls(np.rint(matrix / np.maximum(scales, 1e-12)).astype(np.int8), scales)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        """The number of columns."""
        return int(self.values.shape[1])

    def replace_values(self, matrix: np.ndarray) -> "EmbeddingMatrix":
        """Store other values in this matrix's precision.

        matrix (np.ndarray): [rows, width] in floating point.
        RETURNS (EmbeddingMatrix): A new matrix.
        """
        if self.scales is not None:
            return self.quantize_rows(matrix)
        return EmbeddingMatrix(matrix.astype(self.values.dtype))

    def get_rows(self, row_indices: np.ndarray) -> np.ndarray:
        """Gather rows.

        row_indices (np.ndarray): The rows to read.
        RETURNS (np.ndarray): [indices, width] in float32.
        """
        rows = self.values.take(row_indices, axis=0).astype(np.float32)
        if self.scales is not None:
            rows *= self.scales.take(row_indices, axis=0)
        return rows

    def average_rows(self, row_indices: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Average runs of rows.

        row_indices (np.ndarray): The rows to read, run after run.
        counts (np.ndarray): The length of each run. An empty run gives zeros.
        RETURNS (np.ndarray): [runs, width] in float32.
        """
        sums = sum_rows(self.get_rows(row_indices), np.arange(len(row_indices)), counts)
        sums /= np.maximum(counts, 1, dtype=np.float32)[:, None]
        return sums

    def to_archive(self) -> Archive:
        """RETURNS (Archive): The arrays `values` and, for int8, `scales`."""
        scales = {} if self.scales is None else {"scales": self.scales}
        return Archive({}, {"values": self.values, **scales})

    @classmethod
    def from_archive(cls, archive: Archive) -> "EmbeddingMatrix":
        """Load a saved matrix.

        archive (Archive): The result of `to_archive`.
        RETURNS (EmbeddingMatrix): The matrix.
        """
        return cls(archive.arrays["values"], archive.arrays.get("scales"))
