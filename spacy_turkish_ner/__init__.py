"""Named entities in Turkish as people really type it, for spaCy."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["load", "redact_text", "register_extensions"]


def load(*, threshold: float = 0.0, mentions: bool = False) -> "Language":
    """Load the whole pipeline: social-media tokenizer, `hashtag_splitter` and `turkish_ner`.

    threshold (float): The minimum confidence of an entity.
    mentions (bool): Whether names are also read inside `@mentions`.
    RETURNS (Language): A new pipeline.
    """
    # Here, so that the plain string modules import without spaCy.
    from .pipeline.tokenizer import create_social_pipeline

    nlp = create_social_pipeline(mentions=mentions)
    nlp.add_pipe("turkish_ner", config={"threshold": threshold})
    return nlp


def register_extensions() -> None:
    """Register `Span._.confidence` and `Span._.base_name`, to read saved documents.

    Creating a recognizer registers them too.
    """
    from .pipeline import extensions

    extensions.register_extensions()


def redact_text(
    text: str,
    labels: str | Iterable[str] = "personal",
    *,
    nlp: "Language | None" = None,
    numbered: bool = False,
) -> str:
    """Replace the names and identifiers of one document with placeholders such as `[PERSON]`.

    text (str): The document. A name found anywhere in it is removed everywhere in it.
    labels (str | Iterable[str]): Comma-separated labels in any letter case. `personal` is PERSON
        and every identifier, and `all` is every label and every identifier.
    nlp (Language | None): The pipeline that finds the names. None uses the bundled model, which
        is loaded once.
    numbered (bool): Whether to write `[PERSON_1]`, with one number for each person.
    RETURNS (str): The redacted document.
    RAISES (InputError): If a label is empty or unknown, or `nlp` cannot supply it.
    """
    from .processing.redaction.text import redact_document

    return redact_document(text, labels, nlp=nlp, numbered=numbered)
