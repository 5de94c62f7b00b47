"""One offline HTML page that shows where a model fails."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from ..entity import Entity
from .example import EvaluationExample, find_overlapping
from .summary import collect_confidences

NO_ENTITY = "(none)"
OTHER_SPAN = "(other span)"
_MAX_ERROR_COUNT = 500
_THRESHOLD_COUNT = 20


def count_confusions(examples: Iterable[EvaluationExample]) -> Counter[tuple[str, str]]:
    """Build the confusion matrix.

    examples (Iterable[EvaluationExample]): The examples.
    RETURNS (Counter[tuple[str, str]]): Counts by (gold label, predicted label). A side is
        NO_ENTITY if nothing overlaps the entity, and OTHER_SPAN if the boundaries differ.
    """
    counts: Counter[tuple[str, str]] = Counter()
    for example in examples:
        predicted = sorted(example.predicted)
        for entity in example.reference:
            counts[entity.label, _find_matching_label(predicted, entity)] += 1
        for entity in predicted:
            label = _find_matching_label(example.reference, entity)
            if label in (NO_ENTITY, OTHER_SPAN):
                counts[label, entity.label] += 1
    return counts


def _find_matching_label(candidates: Sequence[Entity], entity: Entity) -> str:
    if (match := find_overlapping(candidates, entity)) is None:
        return NO_ENTITY
    return match.label if match[:2] == entity[:2] else OTHER_SPAN


def _compute_threshold_curve(
    examples: Sequence[EvaluationExample],
) -> list[tuple[float, float, float]]:
    """Compute (threshold, precision, recall) for each threshold that leaves a prediction."""
    confidences, correct = collect_confidences(examples)
    reference_count = max(sum(len(example.reference) for example in examples), 1)
    return [
        (threshold, selected.mean(), selected.sum() / reference_count)
        for threshold in (np.arange(_THRESHOLD_COUNT) / _THRESHOLD_COUNT).tolist()
        if len(selected := correct[confidences >= threshold])
    ]


def _split_into_segments(
    text: str, entities: Iterable[Entity], correct_entities: Container[Entity]
) -> list[tuple[str, str, bool]]:
    """Split a text into (substring, label or "", is correct)."""
    segments, offset = [], 0
    for entity in sorted(entities):
        segments += [
            (text[offset : entity.start], "", True),
            (text[entity.start : entity.end], entity.label, entity in correct_entities),
        ]
        offset = entity.end
    return [*segments, (text[offset:], "", True)]


def render_report(
    title: str, examples: Sequence[EvaluationExample], summary: dict[str, Any]
) -> str:
    """Render the page of `evaluate --report`.

    title (str): The page's title.
    examples (Sequence[EvaluationExample]): One example for each text.
    summary (dict[str, Any]): The output of `summarize_scores`.
    RETURNS (str): The HTML document.
    """
    incorrect_examples = [x for x in examples if set(x.reference) != set(x.predicted)]
    errors = [
        (
            _split_into_segments(example.text, example.reference, example.predicted),
            _split_into_segments(example.text, example.predicted, set(example.reference)),
        )
        for example in incorrect_examples[:_MAX_ERROR_COUNT]
    ]
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    return environment.get_template("report.html").render(
        title=title,
        text_count=len(examples),
        summary=summary,
        labels=[*summary["ents_per_type"], OTHER_SPAN, NO_ENTITY],
        confusion=count_confusions(examples),
        curve=_compute_threshold_curve(examples),
        errors=errors,
        incorrect_count=len(incorrect_examples),
    )
