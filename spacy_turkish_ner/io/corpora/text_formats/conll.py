"""Token tables: CoNLL files and spreadsheets with one token a row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..options import ReadOptions
from ..record import ConversionLog, Record
from ..tags import TaggedToken, decode_sentences, is_evident_tag
from .columns import Cells, Layout, detect_layout, make_unknown_format_error, parse_counter
from .inline import MUC_TAG
from .rows import detect_delimiter, split_cells

_METADATA_COMMENT = re.compile(r'"?#\s*[\w.]+\s*=\s')
_COMMENT = re.compile(r'"?#(\s*[\w.]+\s*=| +\w)')
_DOCUMENT_START = "-DOCSTART-"
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}:(?=.)")
_MIN_PREFIXED_SHARE = 0.75


def _is_comment(line: str, cells: Cells) -> bool:
    """`# O` is a token and its tag."""
    return bool(_COMMENT.match(line)) and (
        bool(_METADATA_COMMENT.match(line)) or len(cells) < 2 or not is_evident_tag(cells[-1])
    )


def _align_cells(cells: Cells, layout: Layout, delimiter: str) -> Cells | None:
    """Fit a row whose tag is missing, or whose token or label contains the delimiter."""
    token_index, tag_index = layout.token_index, layout.tag_index
    surplus = len(cells) - layout.width
    if surplus < 0:
        if len(cells) > token_index + 1 and is_evident_tag(cells[-1]) and tag_index >= len(cells):
            return [*cells[:-1], *[""] * (tag_index - len(cells) + 1), cells[-1]] + [""] * -surplus
        return [*cells, *[""] * -surplus]
    if token_index < tag_index and is_evident_tag(cells[tag_index + surplus]):
        token = delimiter.join(cells[token_index : token_index + surplus + 1])
        return [*cells[:token_index], token, *cells[token_index + surplus + 1 :]]
    if not is_evident_tag(cells[tag_index]):
        return None
    if delimiter == " " and tag_index == layout.width - 1 and len(cells[tag_index]) > 1:
        return [*cells[:tag_index], " ".join(cells[tag_index:])]
    return cells


def _starts_sentence(cells: Cells, layout: Layout, previous_values: dict[int, Any]) -> bool:
    """Compare a row's ids and counters with `previous_values`, and update these."""
    is_start = False
    for index in layout.id_indices:
        if sentence_id := cells[index].split():
            is_start |= sentence_id != previous_values.get(index)
            previous_values[index] = sentence_id
    for index in layout.counter_indices:
        if (number := parse_counter(cells[index])) is not None:
            is_start |= number <= previous_values.get(index, -1)
            previous_values[index] = number
    return is_start


def _strip_language_prefix(sentences: list[list[TaggedToken]]) -> list[list[TaggedToken]]:
    """WikiANN writes `tr:` before every token."""
    texts = [token.text for tokens in sentences for token in tokens]
    counts = Counter(match[0] for match in map(_LANGUAGE_PREFIX.match, texts) if match)
    prefix, count = max(counts.items(), key=lambda item: item[1], default=("", 0))
    if count < max(2, _MIN_PREFIXED_SHARE * len(texts)):
        return sentences
    return [[t._replace(text=t.text.removeprefix(prefix)) for t in tokens] for tokens in sentences]


def _is_title(line: str, cells: Cells, row: Cells, layout: Layout) -> bool:
    """Check a line above the first token. A row whose tag is empty ends with a delimiter."""
    tag = row[layout.tag_index]
    has_empty_tag = not tag and line.endswith(("\t", ",", ";"))
    return len(cells) != layout.width and not is_evident_tag(tag) and not has_empty_tag


def read_conll(lines: Sequence[str], log: ConversionLog, options: ReadOptions) -> Iterator[Record]:
    """Read a table with a token and a tag in each row.

    lines (Sequence[str]): The file's lines.
    log (ConversionLog): Receives the rows that are left out.
    options (ReadOptions): The columns and tag names that the user has given.
    RETURNS (Iterator[Record]): One record for each sentence.
    """
    delimiter = detect_delimiter(lines)
    rows = [
        (number, [] if _DOCUMENT_START in cells else cells)
        for number, line in enumerate(lines, start=1)
        if not _is_comment(line, cells := split_cells(line, delimiter))
    ]
    layout = detect_layout((cells for _, cells in rows), options, log)
    header_line = next((number for number, cells in rows if cells == layout.header), 0)
    sentences: list[list[TaggedToken]] = [[]]
    previous_values: dict[int, Any] = {}
    skipped_count = token_count = 0
    for number, cells in rows:
        if not cells or cells == layout.header:
            if sentences[-1] and not layout.has_sentence_column:
                sentences.append([])
            continue
        line = lines[number - 1]
        row = cells if len(cells) == layout.width else _align_cells(cells, layout, delimiter)
        if (
            row is None
            or number < header_line
            or not row[layout.token_index]
            or cells == [line.strip(" ")]  # It has no delimiter.
            or (not token_count and not header_line and _is_title(line, cells, row, layout))
        ):
            skipped_count += number > header_line
            log.add_message(number, f"left out {line[:60]!r}: it is not a token and a tag")
            continue
        token_count += 1
        if _starts_sentence(row, layout, previous_values) and sentences[-1]:
            sentences.append([])
        text = row[layout.token_index]
        if "<" in text and not (text := MUC_TAG.sub("", text)):
            log.add_message(number, f"left out {line[:60]!r}: its token is only markup")
            continue
        sentences[-1].append(TaggedToken(text, row[layout.tag_index], number))
    if skipped_count > token_count:
        raise make_unknown_format_error(log)
    return decode_sentences(_strip_language_prefix(sentences), log, options.tag_names)
