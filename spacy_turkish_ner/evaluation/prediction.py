"""Runs a pipeline over the raw texts of a labelled corpus."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace

from spacy.language import Language

from ..entity import Entity
from ..io.corpora.labels import match_labels
from ..io.corpora.record import ConversionLog, Record, select_valid_entities
from ..pipeline.tagging import predict_texts
from ..text.noise import INNER_APOSTROPHE, strip_all
from .example import EvaluationExample


def strip_orthography(record: Record) -> Record:
    """Remove case, diacritics and apostrophes.

    record (Record): A labelled text.
    RETURNS (Record): A copy whose offsets refer to the new text.
    """
    removed_offsets = [match.start() for match in INNER_APOSTROPHE.finditer(record.text)]

    def shift_entity(entity: Entity) -> Entity:
        start, end = (offset - bisect_left(removed_offsets, offset) for offset in entity[:2])
        return Entity(start, end, entity.label)

    return replace(
        record,
        text=strip_all(record.text),
        entities=list(map(shift_entity, record.entities)),
        unannotated=list(map(shift_entity, record.unannotated)),
    )


def predict_records(
    nlp: Language, records: Sequence[Record], log: ConversionLog, labels: Collection[str] = ()
) -> list[EvaluationExample]:
    """Tag each record's raw text.

    nlp (Language): The pipeline.
    records (Sequence[Record]): The corpus.
    log (ConversionLog): Receives the gold entities that are left out.
    labels (Collection[str]): If not empty, other labels are ignored. They match in any case.
    RETURNS (list[EvaluationExample]): One example for each record.
    """
    for record in records:
        if len(record.text) > nlp.max_length:
            cause = f"expected at most {nlp.max_length:,} characters, got {len(record.text):,}."
            raise log.make_error(record.line, f"{cause} Split the text.")
    predictions = predict_texts(nlp, (record.text for record in records))
    examples = [
        EvaluationExample(
            record.text,
            select_valid_entities(record, log),
            predicted,
            record.unannotated,
            str(record.meta["domain"]) if record.meta.get("domain") else None,
        )
        for record, predicted in zip(records, predictions, strict=True)
    ]
    if not labels:
        return examples
    known_labels = {e.label for x in examples for e in (*x.reference, *x.predicted)}
    matches = match_labels(labels, known_labels, log)
    return [example.filter_entities(lambda e: e.label in matches) for example in examples]
