"""Maps the CRF's span probabilities to the rates at which such spans are correct."""

from collections.abc import Sequence

import numpy as np

IDENTITY = (1.0, 0.0)
_EPSILON = 1e-6
_NEWTON_STEPS = 25
_BIN_COUNT = 10


def _compute_logits(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.minimum(np.maximum(probabilities, _EPSILON), 1 - _EPSILON)  # faster than np.clip
    return np.log(clipped / (1 - clipped))


def apply_calibration(probabilities: np.ndarray, calibration: Sequence[float]) -> np.ndarray:
    """Apply Platt scaling.

    probabilities (np.ndarray): The CRF's span probabilities.
    calibration (Sequence[float]): A slope and an offset on the log-odds.
    RETURNS (np.ndarray): The confidences.
    """
    if tuple(calibration) == IDENTITY:
        return np.minimum(probabilities, 1.0)
    slope, offset = calibration
    return 1 / (1 + np.exp(-slope * _compute_logits(probabilities) - offset))


def fit_calibration(probabilities: np.ndarray, correct: np.ndarray) -> tuple[float, float]:
    """Fit a logistic regression by Newton's method, weakly regularized toward `IDENTITY`.

    probabilities (np.ndarray): The CRF's probability of each predicted span.
    correct (np.ndarray): 1 for each span that is in the reference, and 0 for the others.
    RETURNS (tuple[float, float]): The slope and the offset.
    """
    inputs = np.stack([_compute_logits(probabilities), np.ones(len(correct))], axis=1)
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        fitted = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (fitted - correct) + weights - IDENTITY
        weights -= np.linalg.solve(
            inputs.T * (fitted * (1 - fitted)) @ inputs + np.eye(2), gradient
        )
    return float(weights[0]), float(weights[1])


def compute_calibration_error(confidences: np.ndarray, correct: np.ndarray) -> float:
    """Compute the expected gap between confidence and precision, over 10 bins of equal width.

    confidences (np.ndarray): The confidence of each predicted span.
    correct (np.ndarray): 1 for each span that is in the reference, and 0 for the others.
    RETURNS (float): The expected calibration error.
    """
    bins = np.minimum(confidences * _BIN_COUNT, _BIN_COUNT - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidences - correct)).sum() / max(len(correct), 1))
