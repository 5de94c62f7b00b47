"""Resolves the labels to redact against what a pipeline can find."""

from collections.abc import Iterable

from spacy.language import Language

from ...errors import InputError
from ...io.corpora.labels import normalize_label
from ...pipeline.lookup import get_recognizers
from ...text.base_names import PERSON_LABELS
from ...text.identifiers.finder import IDENTIFIER_LABELS

PERSONAL = "personal"
ALL = "all"


def _get_entity_labels(nlp: Language) -> set[str]:
    """Get the labels that `find_name_ranges` can return: not those of a tagger or a span ruler."""
    components = [
        component
        for name, component in nlp.pipeline
        if "doc.ents" in nlp.get_pipe_meta(name).assigns
    ]
    return {
        label
        for component in (*components, *get_recognizers(nlp))
        for label in getattr(component, "labels", ())
    }


def resolve_labels(nlp: Language, requested_labels: str | Iterable[str]) -> frozenset[str]:
    """Expand `personal` and `all`, and refuse a request that would leave names in the output.

    nlp (Language): The pipeline that finds the names.
    requested_labels (str | Iterable[str]): Comma-separated labels in any letter case.
    RETURNS (frozenset[str]): The labels as the pipeline and the identifier rules spell them.
    RAISES (InputError): If a label is empty or unknown, or the pipeline cannot supply it.
    """
    options = [requested_labels] if isinstance(requested_labels, str) else list(requested_labels)
    entity_labels = _get_entity_labels(nlp)
    known_labels = [*sorted(entity_labels), *IDENTIFIER_LABELS]
    expansions: dict[str, set[str]] = {}
    for label in known_labels:
        expansions.setdefault(normalize_label(label), set()).add(label)
    if person_labels := entity_labels.intersection(PERSON_LABELS):
        expansions["PERSON"] = person_labels
        expansions[normalize_label(PERSONAL)] = person_labels.union(IDENTIFIER_LABELS)
    if entity_labels:
        expansions[normalize_label(ALL)] = set(known_labels)
    labels: set[str] = set()
    for label in ",".join(options).split(","):
        key = normalize_label(label)
        if key in expansions:
            labels |= expansions[key]
        elif key.lower() in ("person", PERSONAL, ALL):
            raise InputError(
                f"Cannot redact {label!r}: expected a model with the label PERSON, got the "
                f"components {nlp.pipe_names} with the labels {sorted(entity_labels)}."
            )
        else:
            raise InputError(
                f"Expected each label to redact to be {PERSONAL}, {ALL} or one of "
                f"{', '.join(known_labels)}, got {label!r}."
            )
    return frozenset(labels)
