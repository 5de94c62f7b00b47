"""Reads a labelled corpus in any supported format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ..files import UTF8, limit_line_length, read_chunks
from ..json_values import parse_json_values
from .json_formats.detection import JSON_READERS, detect_json_format, has_predicted_spans
from .json_formats.node import Node
from .labels import unify_spellings
from .options import FileFormat, ReadOptions
from .record import ConversionLog, Record
from .tags import parse_tag_names
from .text_formats.detection import TEXT_READERS, detect_text_format

# An object at the start of one of the first lines, or an array of pairs.
_JSON_START = re.compile(r'(?m)^[\s\[]*\{\s*"|\A[\s\[]*\[\s*(?:"|null|\]\s*\Z)')
_HEAD_LENGTH = 200


def _read_json(
    chunks: Iterable[str], log: ConversionLog, file_format: FileFormat | None, options: ReadOptions
) -> Iterable[Record]:
    values = list(parse_json_values(chunks, log.path))
    if not values:
        return ()
    if is_one_array := values[-1].item_number == len(values):
        log.unit = "item"
    items = [Node(v.value, v.item_number or 0 if is_one_array else v.line, log) for v in values]
    if options.is_prediction and has_predicted_spans(items):
        return JSON_READERS[FileFormat.SPANS](items, replace(options, label_column="spans"))
    if file_format is None or file_format is FileFormat.JSON:
        file_format = detect_json_format(items, options)
    return JSON_READERS[file_format](items, options)


def _strip_line_endings(lines: Iterable[str]) -> Iterator[str]:
    """On Windows, `csv.writer` ends rows with CR CR LF, which is one line ending, not two."""
    previous_line = ""
    for line in lines:
        if line != "\r\n" or not previous_line.endswith("\r"):
            yield line.rstrip("\r\n").removeprefix("\ufeff")
        previous_line = line


def _read_text_file(
    log: ConversionLog, file_format: FileFormat | None, encoding: str, options: ReadOptions
) -> Iterable[Record]:
    chunks = read_chunks(log.path, encoding, newline="")
    head_chunks, head = [], ""
    for chunk in chunks:
        head_chunks.append(chunk)
        head += chunk.lstrip()[:_HEAD_LENGTH]
        if len(head) >= _HEAD_LENGTH or len(chunk) >= _HEAD_LENGTH:
            break
    chunks = chain(head_chunks, chunks)
    if file_format not in TEXT_READERS and (file_format or _JSON_START.search(head)):
        return _read_json(chunks, log, file_format, options)
    lines = list(_strip_line_endings(limit_line_length(chunks, log.path)))
    if not any(map(str.strip, lines)):
        return ()
    return TEXT_READERS[file_format or detect_text_format(lines, log)](lines, log, options)


def _is_unannotated(record: Record) -> bool:
    if record.entities or not record.unannotated:
        return False
    parts = (record.text[start:end] for start, end, _ in record.unannotated)
    return "".join("".join(parts).split()) == "".join(record.text.split())


def read_records(
    log: ConversionLog,
    *,
    file_format: FileFormat | None = None,
    encoding: str = UTF8,
    text_column: str | None = None,
    label_column: str | None = None,
    tag_names: str = "",
    is_prediction: bool = False,
) -> list[Record]:
    """Read the annotated texts of a corpus. InputError is raised if there are none.

    log (ConversionLog): Names the file, and receives what is left out or changed.
    file_format (FileFormat | None): The format. By default it is detected from the content.
    encoding (str): The text encoding.
    text_column (str | None): The key of the text, or the name or number of the token column.
    label_column (str | None): The key of the spans, or the name or number of the tag column.
    tag_names (str): The names of integer tags, as for `parse_tag_names`.
    is_prediction (bool): Whether the file is a model's output; see ReadOptions.
    RETURNS (list[Record]): The texts, in the file's order.
    """
    if log.path.suffix.lower() == ".spacy" or log.path.is_dir():
        from .docs import read_doc_bin  # Only this format needs spaCy.

        all_records: Iterable[Record] = read_doc_bin(log)
    else:
        options = ReadOptions(text_column, label_column, parse_tag_names(tag_names), is_prediction)
        all_records = _read_text_file(
            log, file_format and FileFormat(file_format), encoding, options
        )
    records = []
    for record in all_records:
        if _is_unannotated(record) and not is_prediction:
            log.add_message(record.line, "left out a text that nobody annotated")
        else:
            records.append(record)
    if not records:
        cause = f" ({log.messages[-1]})" if log.messages else ""
        raise log.make_error(None, f"it holds no texts with annotation{cause}.")
    unify_spellings(records, log)
    return records
