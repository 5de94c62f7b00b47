"""Writes records as DocBins, and describes the result."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...entity import Entity
from .docs import serialize_records
from .labels import count_labels
from .record import ConversionLog, Record, select_valid_entities

_WITHOUT_OUTER_PUNCTUATION = re.compile(r"[\w%$€₺](?:.*[\w%$€₺])?", re.S)
_MAX_EXAMPLE_LENGTH = 200


def trim_entities(records: Iterable[Record]) -> None:
    """Remove outer punctuation from entities, in place.

    records (Iterable[Record]): The corpus.
    """
    for record in records:
        for index, (start, end, label) in enumerate(record.entities):
            if match := _WITHOUT_OUTER_PUNCTUATION.search(record.text, start, end):
                record.entities[index] = Entity(*match.span(), label)


def write_records(records: Sequence[Record], path: Path, log: ConversionLog) -> None:
    """Write a DocBin, and reduce each record's entities to those that were written.

    records (Sequence[Record]): The corpus.
    path (Path): The file to write.
    log (ConversionLog): Receives what could not be kept.
    """
    for record in records:
        record.entities = select_valid_entities(record, log)
    path.write_bytes(serialize_records(records, log))


def format_counts(records: Sequence[Record]) -> str:
    """Count texts and entities.

    records (Sequence[Record]): The corpus.
    RETURNS (str): A line such as `2 texts, 3 entities (LOC 2, PER 1)`.
    """
    label_counts = count_labels(records)
    line = f"{len(records)} texts, {label_counts.total()} entities"
    if label_counts:
        line += f" ({', '.join(f'{label} {count}' for label, count in label_counts.most_common())})"
    if partial_count := sum(bool(record.unannotated) for record in records):
        line += f"; {partial_count} texts are only partly annotated"
    return line


def format_example(records: Sequence[Record]) -> str:
    """Show the first text that has an entity, so that a misread file is noticed.

    records (Sequence[Record]): A corpus after `write_records`. It must not be empty.
    RETURNS (str): A line such as `[PER Ali] geldi`.
    """
    record = next((record for record in records if record.entities), records[0])
    offset = max(0, record.entities[0].start - _MAX_EXAMPLE_LENGTH // 2) if record.entities else 0
    parts = ["..." if offset else ""]
    for start, end, label in record.entities:
        parts += [record.text[offset:start], f"[{label} {record.text[start:end]}]"]
        offset = end
    line = " ".join("".join([*parts, record.text[offset:]]).split())
    line = line if len(line) <= _MAX_EXAMPLE_LENGTH else f"{line[:_MAX_EXAMPLE_LENGTH]}..."
    # A terminal would interpret control characters.
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
