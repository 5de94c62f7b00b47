"""The one scorer: CoNLL's entity F1 and WNUT's surface-form F1."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..entity import Entity
from ..io.corpora.docs import find_unannotated_ranges
from .example import EvaluationExample


def score_entities(examples: Iterable[EvaluationExample]) -> dict[str, Any]:
    """Score predictions by exact span and label.

    examples (Iterable[EvaluationExample]): One example for each text.
    RETURNS (dict[str, Any]): `ents_p`, `ents_r`, `ents_f`, `ents_per_type` and `surface_f`.
    """
    scores: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    reference_forms, predicted_forms, correct_forms = set(), set(), set()
    for example in examples:
        reference = set(example.reference)
        for entity in reference.union(example.predicted):
            form = (example.text[entity.start : entity.end], entity.label)
            if entity not in reference:
                scores[entity.label].fp += 1
                predicted_forms.add(form)
                continue
            reference_forms.add(form)
            if entity in example.predicted:
                scores[entity.label].tp += 1
                predicted_forms.add(form)
                correct_forms.add(form)
            else:
                scores[entity.label].fn += 1
    total = sum(scores.values(), PRFScore())
    return {
        "ents_p": total.precision,
        "ents_r": total.recall,
        "ents_f": total.fscore,
        "ents_per_type": {label: scores[label].to_dict() for label in sorted(scores)},
        "surface_f": 2 * len(correct_forms) / max(len(reference_forms) + len(predicted_forms), 1),
    }


def _get_entities(doc: Doc, spans_key: str | None = None) -> list[Entity]:
    spans = doc.ents if spans_key is None else doc.spans.get(spans_key, ())
    return [Entity(span.start_char, span.end_char, span.label_) for span in spans]


def _convert_example(example: Example, spans_key: str | None) -> EvaluationExample:
    text, predicted_text = example.reference.text, example.predicted.text
    predicted = _get_entities(example.predicted, spans_key)
    if text != predicted_text:  # They may differ in whitespace.
        predicted_offsets, reference_offsets = (
            [offset for offset, character in enumerate(string) if not character.isspace()]
            for string in (predicted_text, text)
        )
        offsets = dict(zip(predicted_offsets, reference_offsets, strict=False))
        predicted = [
            Entity(offsets.get(start, -1), offsets.get(end - 1, -1) + 1, label)
            for start, end, label in predicted
        ]
    return EvaluationExample(
        text,
        _get_entities(example.reference),
        dict.fromkeys(predicted, 1.0),
        find_unannotated_ranges(example.reference),
    )


def score_examples(
    examples: Iterable[Example], *, spans_key: str | None = None, **_: Any
) -> dict[str, Any]:
    """Apply `score_entities` to spaCy's examples.

    examples (Iterable[Example]): The examples, with gold entities in `reference.ents`.
    spans_key (str | None): The span group that holds the predictions. None means `doc.ents`.
    RETURNS (dict[str, Any]): As for `score_entities`.
    """
    return score_entities(_convert_example(example, spans_key) for example in examples)


def make_scorer() -> Callable[..., dict[str, Any]]:
    """Create the scorer that is registered as `spacy_turkish_ner.ner_scorer.v1`.

    RETURNS (Callable[..., dict[str, Any]]): `score_examples`.
    """
    return score_examples
