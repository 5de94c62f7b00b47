"""`Span._.confidence` and `Span._.base_name`."""

from itertools import starmap
from typing import Any

from spacy.tokens import Doc, Span

from ..entity import Entity, ScoredEntities
from ..errors import InputError
from ..text.base_names import get_base_name


def register_extensions() -> None:
    """Register the two attributes. Creating a recognizer does so too."""
    for name, (getter, setter) in _ACCESSORS.items():
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter, setter=setter)
        elif Span.get_extension(name)[2] is not getter:
            raise InputError(
                f"Span._.{name} is already registered by other code, and spacy-turkish-ner needs "
                f"that name. Rename that extension, or call Span.remove_extension({name!r})."
            )


def set_confidence(span: Span, confidence: float | None) -> None:
    """Store a span's confidence in `Doc.user_data`, for that range and label only.

    span (Span): The entity.
    confidence (float | None): Its confidence.
    """
    span.doc.user_data[_get_key(span.start_char, span.end_char, span.label_)] = confidence


def store_confidences(doc: Doc, entities: ScoredEntities) -> None:
    """Do what `set_confidence` does, for several entities and without their `Span`s.

    doc (Doc): The document.
    entities (ScoredEntities): The entities, with code-point offsets.
    """
    doc.user_data.update(zip(starmap(_get_key, entities), entities.values(), strict=True))


def get_confidence(span: Span) -> float:
    """Read a span's confidence, without the registered extension.

    span (Span): The entity.
    RETURNS (float): The confidence, or 1 for an entity that has none, such as a rule's.
    """
    confidence = _get_stored_confidence(span)
    return 1.0 if confidence is None else confidence


def get_scored_entities(doc: Doc, spans_key: str | None = None) -> ScoredEntities:
    """Read a document's entities.

    doc (Doc): The document.
    spans_key (str | None): The span group to read in place of `doc.ents`.
    RETURNS (ScoredEntities): The entities, with code-point offsets.
    """
    spans = doc.ents if spans_key is None else doc.spans.get(spans_key, ())
    return {
        Entity(span.start_char, span.end_char, span.label_): get_confidence(span) for span in spans
    }


def _get_key(start: int, end: int, label: str) -> Any:
    # In the shape of spaCy's own keys, which `Doc.from_docs` and `Span.as_doc` move.
    return ("._.", f"confidence/{label}", start, end)


def _get_stored_confidence(span: Span) -> float | None:
    user_data: dict[Any, Any] = span.doc.user_data
    key = _get_key(span.start_char, span.end_char, span.label_)
    # Documents that version 0.1.0 saved have no label in the key.
    return user_data[key] if key in user_data else user_data.get(("._.", "confidence", *key[2:]))


def _get_span_base_name(span: Span) -> str:
    return get_base_name(span.text, span.label_, span.doc.lang_)


_ACCESSORS: dict[str, tuple[Any, Any]] = {
    "confidence": (_get_stored_confidence, set_confidence),
    "base_name": (_get_span_base_name, None),
}
