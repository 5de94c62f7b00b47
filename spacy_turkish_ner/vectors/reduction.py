"""Dimensionality reduction by principal component analysis."""

import numpy as np


def reduce_dimensions(centered: np.ndarray, width: int) -> np.ndarray:
    """Project rows onto their principal axes, in order of decreasing variance.

    centered (np.ndarray): A matrix whose columns have a mean of zero.
    width (int): The maximum number of columns to keep.
    RETURNS (np.ndarray): The projected rows.
    """
    _, axes = np.linalg.eigh(centered.T @ centered)
    return centered @ np.ascontiguousarray(axes[:, ::-1][:, :width])
