"""Breaks scores down by domain and by hashtag, and formats them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from wasabi import table

from ..entity import Entity
from ..inference.calibration import compute_calibration_error
from .example import EvaluationExample, find_overlapping
from .scorer import score_entities

_HASHTAG = re.compile(r"#\w+")


def collect_confidences(examples: Iterable[EvaluationExample]) -> tuple[np.ndarray, np.ndarray]:
    """Pair each prediction's confidence with its correctness.

    examples (Iterable[EvaluationExample]): The examples.
    RETURNS (tuple[np.ndarray, np.ndarray]): The confidences, and 1.0 or 0.0 for each.
    """
    confidences: list[float] = []
    correct: list[bool] = []
    for example in examples:
        confidences += example.predicted.values()
        correct += map(set(example.reference).__contains__, example.predicted)
    return np.array(confidences, dtype=float), np.array(correct, dtype=float)


def _select_prf(scores: dict[str, Any]) -> dict[str, float]:
    return {key: scores[f"ents_{key}"] for key in "prf"}


def _filter_by_hashtag(example: EvaluationExample, *, inside: bool) -> EvaluationExample:
    hashtags = [Entity(*match.span(), "") for match in _HASHTAG.finditer(example.text)]
    if not hashtags and not inside:
        return example
    return example.filter_entities(lambda e: bool(find_overlapping(hashtags, e)) == inside)


def summarize_scores(examples: Sequence[EvaluationExample]) -> dict[str, Any]:
    """Compute all that `evaluate` prints.

    examples (Sequence[EvaluationExample]): One example for each text.
    RETURNS (dict[str, Any]): The keys of `score_entities`, `ents_per_domain`,
        `calibration_error`, and `hashtags` if a gold entity lies in one.
    """
    examples_by_domain = defaultdict(list)
    for example in examples:
        if example.domain:
            examples_by_domain[example.domain].append(example)
    summary = score_entities(examples)
    summary["ents_per_domain"] = {
        domain: _select_prf(score_entities(examples_by_domain[domain]))
        for domain in sorted(examples_by_domain)
    }
    inside = [_filter_by_hashtag(x, inside=True) for x in examples if "#" in x.text]
    if any(example.reference for example in inside):
        outside = (_filter_by_hashtag(example, inside=False) for example in examples)
        summary["hashtags"] = {
            "inside": _select_prf(score_entities(inside)),
            "outside": _select_prf(score_entities(outside)),
        }
    summary["calibration_error"] = compute_calibration_error(*collect_confidences(examples))
    return summary


def format_scores(scores: dict[str, Any]) -> str:
    """Format scores for a terminal.

    scores (dict[str, Any]): The output of `score_entities` or `summarize_scores`.
    RETURNS (str): A table of percentages.
    """
    rows = [("all", _select_prf(scores)), *scores["ents_per_type"].items()]
    rows += [(f"domain {name}", row) for name, row in scores.get("ents_per_domain", {}).items()]
    rows += [(f"{side} hashtags", row) for side, row in scores.get("hashtags", {}).items()]
    cells = [[name, *(f"{100 * row[key]:.2f}" for key in "prf")] for name, row in rows]
    lines = [
        table(cells, header=["", "P", "R", "F1"], aligns=["l", "r", "r", "r"]),
        f"Surface-form F1: {100 * scores['surface_f']:.2f}",
    ]
    if "calibration_error" in scores:
        lines.append(f"Calibration error: {scores['calibration_error']:.3f}")
    return "\n".join(lines)
