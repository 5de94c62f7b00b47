"""Redacts one string, for Python callers."""

from collections.abc import Iterable
from functools import cache

from spacy.language import Language

from ... import load
from .redactor import RedactionRecord, Redactor
from .replacements import apply_replacements


@cache
def _load_default_pipeline() -> Language:
    return load(mentions=True)


def redact_document(
    text: str, labels: str | Iterable[str], *, nlp: Language | None, numbered: bool
) -> str:
    """Implement `spacy_turkish_ner.redact_text`, which documents the parameters."""
    redactor = Redactor(nlp or _load_default_pipeline(), labels, numbered)
    (result,) = redactor.redact_records([RedactionRecord([text])])
    return apply_replacements(text, result.texts[0])
