"""Aligns a file of predictions with its gold file."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ..entity import Entity
from ..errors import InputError
from ..io.corpora.record import ConversionLog, Record, select_valid_entities
from .example import EvaluationExample

# Systems corrupt a few tokens, such as emoji. A larger share means a different text.
_MAX_CHANGED_TOKEN_SHARE = 0.5


def align_records(
    reference_records: Sequence[Record],
    predicted_records: Sequence[Record],
    reference_log: ConversionLog,
    predicted_log: ConversionLog,
) -> list[EvaluationExample]:
    """Pair the records of two files that hold the same texts in the same order.

    reference_records (Sequence[Record]): The gold corpus.
    predicted_records (Sequence[Record]): The predictions.
    reference_log (ConversionLog): The log of the gold file.
    predicted_log (ConversionLog): The log of the file of predictions.
    RETURNS (list[EvaluationExample]): One example for each pair.
    """
    if len(reference_records) != len(predicted_records):
        raise InputError(
            f"{reference_log.path} has {len(reference_records)} texts and {predicted_log.path} has "
            f"{len(predicted_records)}. Expected the same texts in the same order."
        )
    examples = []
    for reference, predicted in zip(reference_records, predicted_records, strict=True):
        entities = select_valid_entities(predicted, predicted_log)
        if predicted.text != reference.text:
            if not _has_same_tokens(predicted, reference):
                raise predicted_log.make_error(
                    predicted.line,
                    f"expected the text of the gold file's {reference_log.unit} {reference.line}, "
                    f"{reference.text[:60]!r}, got {predicted.text[:60]!r}.",
                )
            entities = _map_by_token_index(entities, predicted.text, reference.text)
        examples.append(
            EvaluationExample(
                reference.text,
                select_valid_entities(reference, reference_log),
                dict.fromkeys(entities, 1.0),
                reference.unannotated,
            )
        )
    return examples


def _has_same_tokens(predicted: Record, reference: Record) -> bool:
    tokens, reference_tokens = predicted.text.split(" "), reference.text.split(" ")
    changed_count = sum(map(str.__ne__, tokens, reference_tokens))
    return (
        predicted.pretokenized
        and len(tokens) == len(reference_tokens)
        and changed_count <= max(1, len(tokens) * _MAX_CHANGED_TOKEN_SHARE)
    )


def _map_by_token_index(entities: list[Entity], text: str, reference_text: str) -> list[Entity]:
    space_offsets = [match.start() for match in re.finditer(" ", text)]
    spans = [
        Entity(bisect_left(space_offsets, start), bisect_left(space_offsets, end) + 1, label)
        for start, end, label in entities
    ]
    return Record.from_tokens(reference_text.split(" "), spans, 0).entities
