"""Finds the roles of a token table's columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from ....errors import InputError
from ....text.casing import fold_text
from ..options import ReadOptions
from ..record import ConversionLog
from ..tags import MISSING_TAGS, OUTSIDE_TAGS, is_evident_tag

Cells = Sequence[str]

_MAX_COLUMN_COUNT = 100
_MAX_HEADER_INDEX = 30
_SAMPLE_SIZE = 10_000

# Column names after `_normalize_name`, most specific first.
_TAG_NAMES = ("nertags", "nertag", "ner", "tag", "tags", "label", "labels", "etiket", "entity")
_TOKEN_NAMES = ("token", "tokens", "word", "words", "kelime", "sozcuk", "form", "text")
_SENTENCE_NAME = re.compile(r"(sent|sentence|cumle)(id|idx|no|num|number|index)?")
_NUMBER = re.compile(r"\d[\d.,E+-]*")
_CHUNK_TAG = re.compile(r"[BIES]-(NP|VP|PP|ADVP|ADJP|SBAR|PRT)")
_MIN_OUTSIDE_SHARE = 0.2
_MAX_ID_CHANGE_SHARE = 0.75


@dataclass
class Layout:
    """The zero-based column indices of a token table.

    width (int): The number of cells in a regular row.
    header (Cells | None): The header row, if there is one.
    token_index (int): The column of tokens.
    tag_index (int): The column of entity tags.
    id_indices (list[int]): Columns in which a new value starts a sentence.
    counter_indices (list[int]): Columns that count tokens and restart with each sentence.
    has_sentence_column (bool): Whether the header names a sentence column, so that empty rows
        mean nothing.
    """

    width: int
    header: Cells | None
    token_index: int
    tag_index: int
    id_indices: list[int]
    counter_indices: list[int]
    has_sentence_column: bool


def _normalize_name(name: str) -> str:
    return "".join(filter(str.isalnum, fold_text(name[:100])))


def _find_header(rows: Sequence[Cells], options: ReadOptions) -> int | None:
    """Find a row above the first tag that names the tag column, or that cannot be a token's."""
    requested_names = filter(None, [options.text_column, options.label_column])
    names = {*_TAG_NAMES, *(_normalize_name(n) for n in requested_names if not n.isdigit())}
    has_prefixes = any(cell[:2] in ("B-", "B_", "I-", "S-") for cells in rows for cell in cells)
    for index, (cells, next_cells) in enumerate(pairwise(rows[: _MAX_HEADER_INDEX + 2])):
        if any(map(is_evident_tag, cells)):
            break
        normalized = list(map(_normalize_name, cells))
        may_be_header = has_prefixes and normalized[-1][:1].isalpha()
        has_known_name = may_be_header and not set(normalized).isdisjoint(_TOKEN_NAMES)
        if has_known_name or not names.isdisjoint(normalized[1:]):
            return index
        # `kelime PERSON` is a row, whereas `Kelime Sınıf` is a header.
        ends_with_name = normalized[-1][:1].isalpha() and not cells[-1].isupper()
        is_above_tags = len(cells) == len(next_cells) and any(map(is_evident_tag, next_cells))
        if ends_with_name and (
            (has_prefixes and is_above_tags) or (index == 0 and normalized[0] in _TOKEN_NAMES)
        ):
            return index
    return None


def _resolve_column(
    requested: str, option: str, names: Cells, width: int, log: ConversionLog
) -> int:
    if _normalize_name(requested) in names:
        return names.index(_normalize_name(requested))
    if requested.isdecimal() and 1 <= int(requested) <= width:
        return int(requested) - 1
    cause = f"expected {option} to be a column's name or a number up to {width}, got {requested!r}."
    raise log.make_error(None, cause)


def _is_tag_column(column: Cells) -> bool:
    cells = [cell for cell in column if cell not in MISSING_TAGS]
    entity_tags = [cell for cell in cells if cell not in OUTSIDE_TAGS]
    if 2 * sum(map(bool, map(_CHUNK_TAG.fullmatch, entity_tags))) > len(entity_tags):
        return False
    outside_count = len(cells) - len(entity_tags)
    return 2 * sum(map(is_evident_tag, cells)) > len(cells) or (
        outside_count > _MIN_OUTSIDE_SHARE * len(cells)
        and 2 * sum(map(str.isupper, entity_tags)) > len(entity_tags)
    )


def _find_tag_column(
    columns: Sequence[Cells], names: Cells, options: ReadOptions, log: ConversionLog
) -> int:
    if options.label_column:
        return _resolve_column(options.label_column, "--label-column", names, len(columns), log)
    indices = [index for index, column in enumerate(columns) if _is_tag_column(column)]
    if indices[:1] == [0] and not any(map(is_evident_tag, set(columns[0]) - {*OUTSIDE_TAGS})):
        del indices[0]  # `O` is also a pronoun, with which many sentences start.
    annotated = [index for index in indices if set(columns[index]) - {*OUTSIDE_TAGS, *MISSING_TAGS}]
    if len({columns[index] for index in annotated}) > 1 and not options.is_prediction:
        numbers = " and ".join(str(index + 1) for index in annotated)
        cause = f"expected one column of tags, got columns {numbers}. Choose with --label-column."
        raise log.make_error(None, cause)
    if indices:
        return (indices if options.is_prediction else annotated or indices)[-1]
    # Integer tags, or bare labels with few `O`. Without any, they are classes or parts of speech.
    index = next((names.index(name) for name in _TAG_NAMES if name in names), len(columns) - 1)
    column = columns[index]
    if "O" in column or 2 * sum(map(str.isdecimal, column)) > len(column):
        return index
    raise make_unknown_format_error(log)


def make_unknown_format_error(log: ConversionLog) -> InputError:
    """Create the error for a file that is no token table, the format that is tried last.

    log (ConversionLog): The file's log.
    RETURNS (InputError): The error to raise.
    """
    return log.make_error(
        None,
        "no known format: expected most lines to hold a token and a tag such as O or B-PER. Name "
        "the format with --format, or the columns with --column and --label-column.",
    )


def _is_id_column(column: Cells) -> bool:
    """An id is written on a sentence's first row or on all its rows, whereas words vary."""
    runs = [value for value, _ in groupby(filter(None, column))]
    if len(runs) > _MAX_ID_CHANGE_SHARE * len(column):
        return False
    return len(runs) == len(set(runs)) or all(run[-1].isdecimal() for run in runs)


def parse_counter(cell: str) -> int | None:
    """Parse a token's number.

    cell (str): A cell of a counter column.
    RETURNS (int | None): The number, or None for any other content.
    """
    return int(cell) if cell.isdecimal() and len(cell) < 10 else None


def _is_counter_column(column: Cells) -> bool:
    numbers = [number for number in map(parse_counter, column) if number is not None]
    return 2 * len(numbers) > len(column) and any(b == a + 1 for a, b in pairwise(numbers))


def _find_token_column(
    columns: Sequence[Cells], names: Cells, indices: Sequence[int], log: ConversionLog
) -> int:
    """Take the first of `indices` that is least like a number, an id or a tag."""

    def get_rank(index: int) -> tuple[bool, bool, bool]:
        column = columns[index]
        is_number = 2 * sum(not cell or bool(_NUMBER.fullmatch(cell)) for cell in column) > len(
            column
        )
        return is_number, _is_tag_column(column), _is_id_column(column)

    named_indices = [i for name in _TOKEN_NAMES for i in indices if names and names[i] == name]
    index = named_indices[0] if named_indices else min(indices, key=get_rank)
    if 2 * sum(" " in cell for cell in columns[index]) > len(columns[index]):
        raise make_unknown_format_error(log)  # Whole texts with their classes.
    return index


def detect_layout(all_rows: Iterable[Cells], options: ReadOptions, log: ConversionLog) -> Layout:
    """Find the header and the columns. InputError is raised if they are absent or ambiguous.

    all_rows (Iterable[Cells]): The file's rows, without comments.
    options (ReadOptions): The columns that the user has named.
    log (ConversionLog): The file's log.
    RETURNS (Layout): The columns' roles.
    """
    rows = list(islice((c for c in all_rows if 1 < len(c) <= _MAX_COLUMN_COUNT), _SAMPLE_SIZE))
    header_index = _find_header(rows, options)
    header = None if header_index is None else rows[header_index]
    rows = [cells for cells in rows[header_index:] if cells != header]
    if not rows:
        raise make_unknown_format_error(log)
    widths = Counter(map(len, [cells for cells in rows if any(map(is_evident_tag, cells))] or rows))
    width = max(widths, key=lambda count: (widths[count], -count))
    if header and width < len(header) and len(header) in widths:
        width = len(header)  # The last columns are mostly empty.
        rows = [[*cells, *[""] * (width - len(cells))] for cells in rows]
    columns = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))
    names = list(map(_normalize_name, header[:width])) if header and len(header) >= width else []

    tag_index = _find_tag_column(columns, names, options, log)
    indices = [index for index in range(width) if index != tag_index]
    if options.text_column:
        token_index = _resolve_column(options.text_column, "--column", names, width, log)
    else:
        token_index = _find_token_column(columns, names, indices, log)
    indices = [index for index in indices if index != token_index]
    sentence_indices = [i for i in indices if names and _SENTENCE_NAME.fullmatch(names[i])]
    leading_indices = [i for i in indices if i < token_index and i not in sentence_indices]
    id_indices = [index for index in leading_indices if _is_id_column(columns[index])]
    counter_indices = [
        i for i in leading_indices if i not in id_indices and _is_counter_column(columns[i])
    ]
    return Layout(
        width,
        header,
        token_index,
        tag_index,
        sentence_indices + id_indices,
        counter_indices,
        has_sentence_column=bool(sentence_indices),
    )
