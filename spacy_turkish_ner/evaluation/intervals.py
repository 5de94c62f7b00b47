"""Confidence intervals for F1, for dev sets of a few texts."""

from collections.abc import Collection, Iterable
from math import sqrt
from typing import NamedTuple

from .example import EvaluationExample

_Z_95 = 1.96
# Wider intervals cannot tell a usable model from a poor one.
_MAX_INFORMATIVE_WIDTH = 0.2


class FScoreInterval(NamedTuple):
    """An F1 score and its 95% confidence interval, as fractions."""

    f_score: float
    lower: float
    upper: float

    @property
    def is_informative(self) -> bool:
        """Whether the interval is narrow enough to judge a model by."""
        return self.upper - self.lower <= _MAX_INFORMATIVE_WIDTH

    def __str__(self) -> str:
        return f"{self.f_score:.1%} (95% interval {self.lower:.0%} to {self.upper:.0%})"


def estimate_f_score(
    examples: Iterable[EvaluationExample], labels: Collection[str]
) -> FScoreInterval:
    """Compute exact-span F1 with a Wilson interval, treating entities as independent.

    F1 is 2J / (1 + J), where J is the proportion of correct entities among all that are predicted
    or in the reference. Unlike a bootstrap, this stays wide when a few texts have no error.

    examples (Iterable[EvaluationExample]): One example for each text.
    labels (Collection[str]): The labels to score.
    RETURNS (FScoreInterval): The score and its interval, which is 0 to 1 without any entity.
    """
    correct_count = total_count = 0
    for example in examples:
        selected = example.filter_entities(lambda entity: entity.label in labels)
        correct_count += len(selected.predicted.keys() & selected.reference)
        total_count += len(selected.predicted.keys() | selected.reference)
    if not total_count:
        return FScoreInterval(0.0, 0.0, 1.0)
    proportion = correct_count / total_count
    center = correct_count + _Z_95**2 / 2
    margin = _Z_95 * sqrt(correct_count * (1 - proportion) + _Z_95**2 / 4)
    bounds = (abs(center + sign * margin) / (total_count + _Z_95**2) for sign in (-1, 1))
    return FScoreInterval(*(2 * value / (1 + value) for value in (proportion, *bounds)))
