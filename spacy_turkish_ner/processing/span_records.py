"""Entities as plain dictionaries, for `tag` and Spark."""

from collections.abc import Sequence
from typing import TypedDict

from spacy.language import Language

from ..entity import ScoredEntities
from ..pipeline.tagging import predict_texts
from ..text.base_names import get_base_name

CONFIDENCE_DIGITS = 4


class SpanRecord(TypedDict):
    """An entity as `tag` writes it. Offsets count code points."""

    start: int
    end: int
    label: str
    text: str
    base_name: str
    confidence: float


def build_span_records(nlp: Language, text: str, entities: ScoredEntities) -> list[SpanRecord]:
    """Add the text and the base name to each entity.

    nlp (Language): The pipeline, whose language decides whether suffixes are removed.
    text (str): The text.
    entities (ScoredEntities): Its entities.
    RETURNS (list[SpanRecord]): The records, in the order of `entities`.
    """
    return [
        {
            "start": start,
            "end": end,
            "label": label,
            "text": (name := text[start:end]),
            "base_name": get_base_name(name, label, nlp.lang or ""),
            "confidence": round(confidence, CONFIDENCE_DIGITS),
        }
        for (start, end, label), confidence in entities.items()
    ]


def predict_span_records(nlp: Language, texts: Sequence[str]) -> list[list[SpanRecord]]:
    """Tag one batch of texts, and free the words that it added to the vocabulary.

    nlp (Language): The pipeline.
    texts (Sequence[str]): The texts.
    RETURNS (list[list[SpanRecord]]): The entities of each text, in order.
    """
    with nlp.memory_zone():
        return [
            build_span_records(nlp, text, entities)
            for text, entities in zip(texts, predict_texts(nlp, texts), strict=True)
        ]
