"""Reads and writes CSV and TSV."""

import csv
import importlib.util
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from ...errors import InputError
from .cells import RowWriter, format_cell
from .columns import make_missing_column_error
from .header import (
    SAMPLE_ROW_COUNT,
    NumberedCells,
    build_table,
    count_filled_cells,
    find_header_index,
    has_text_column,
)
from .table import InputFormat, Table

MAX_CELL_LENGTH = 10_000_000
_MAX_SAMPLE_LINE_COUNT = 2_000
_MAX_SAMPLE_LENGTH = 1_000_000
_DELIMITERS = ",;\t|"
# Stands for the delimiter of a file with one column. It is a noncharacter, so no text has it.
_NO_DELIMITER = "\uffff"
_FORMULA_PREFIX = re.compile(r"\s*[=+@-]|[\t\r]")
# Without `=`, a formula needs a function call, a DDE link or a reference to have an effect.
_ACTIVE_FORMULA = re.compile(r"\s*(?:=|[+@-][^(|!]*[(|!])")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*")


def _create_csv_module() -> Any:
    """Instantiate `_csv` again, since `field_size_limit` is state of the module instance."""
    spec = importlib.util.find_spec("_csv")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_CELL_LENGTH)
    return module


_private_csv = _create_csv_module()


def _parse_rows(
    origin: Path | str,
    lines: Iterator[str],
    delimiter: str,
    *,
    strict: bool = True,
    is_spaced: bool = False,
) -> Iterator[NumberedCells]:
    """Parse quoted records. Scripts write TSV and single columns without quoting, so there the
    first record that contradicts quoting makes quotes literal for the rest of the file.
    """
    record_lines: list[str] = []

    def track_lines() -> Iterator[str]:
        for line in lines:
            record_lines.append(line)
            yield line

    may_be_unquoted = delimiter in ("\t", _NO_DELIMITER)
    line_number = 1
    try:
        for cells in _private_csv.reader(
            track_lines(),
            delimiter=delimiter,
            skipinitialspace=is_spaced,
            strict=strict or may_be_unquoted,
        ):
            if delimiter == "\t" and len(record_lines) > 1 and _are_complete_rows(record_lines):
                break
            yield line_number, cells
            line_number += len(record_lines)
            record_lines.clear()
    except _private_csv.Error as error:
        if not may_be_unquoted:
            cause = f"expected a quoted cell to end in a quote before {delimiter!r}, got: {error}"
            raise InputError.from_line(origin, line_number, cause) from error
    for number, line in enumerate(chain(record_lines, lines), start=line_number):
        yield number, line.rstrip("\r\n").split(delimiter)


def _are_complete_rows(lines: Sequence[str]) -> bool:
    """Check whether the lines of one quoted record each have the same number of tabs."""
    tab_counts = {line.count("\t") for line in lines if line.strip()}
    return len(tab_counts) == 1 and 0 not in tab_counts


class _Candidate(NamedTuple):
    delimiter: str
    header_index: int
    line_number: int
    header_cells: Sequence[Any]
    match_count: int
    mismatch_count: int


def _try_delimiter(
    origin: Path | str, lines: Sequence[str], delimiter: str, columns: Sequence[str]
) -> _Candidate | None:
    sample = list(
        islice(_parse_rows(origin, iter(lines), delimiter, strict=False), SAMPLE_ROW_COUNT)
    )
    index = find_header_index(sample, columns)
    if index is None:
        return None
    line_number, header_cells = sample[index]
    lengths = [len(cells) for _, cells in sample[index:] if count_filled_cells(cells)]
    match_count = lengths.count(len(header_cells))
    return _Candidate(
        delimiter, index, line_number, header_cells, match_count, len(lengths) - match_count
    )


def _choose_delimiter(
    origin: Path | str, lines: Sequence[str], columns: Sequence[str]
) -> _Candidate:
    candidates = [
        candidate
        for delimiter in _DELIMITERS
        if (candidate := _try_delimiter(origin, lines, delimiter, columns))
        and len(candidate.header_cells) > 1
    ]
    first_line_number = min((candidate.line_number for candidate in candidates), default=0)
    best = max(
        candidates,
        key=lambda candidate: (
            candidate.line_number == first_line_number
            and has_text_column(candidate.header_cells, columns),
            candidate.match_count - candidate.mismatch_count,
            -candidate.line_number,
            len(candidate.header_cells),
        ),
        default=None,
    )
    is_regular_table = (
        best is not None
        and best.match_count > 1
        and not best.mismatch_count
        and has_text_column(best.header_cells, columns)
    )
    single_column = _try_delimiter(origin, lines, _NO_DELIMITER, columns)
    if single_column and (
        best is None
        or (
            not is_regular_table
            and single_column.line_number < best.line_number
            and has_text_column(single_column.header_cells, columns)
        )
    ):
        return single_column
    if best is None:
        first_lines = [line.strip() for line in lines if line.strip()][:1]
        raise make_missing_column_error(origin, first_lines, next(iter(columns), None))
    return best


def read_delimited(
    origin: Path | str,
    lines: Iterator[str],
    columns: Sequence[str],
    *,
    encoding: str,
    keep_empty_rows: bool,
) -> Table:
    """Read a delimited table in one pass. The delimiter is inferred from the first lines.

    origin (Path | str): The input's name in error messages.
    lines (Iterator[str]): The lines, with their line endings.
    columns (Sequence[str]): The values of `--column`.
    encoding (str): The codec that decoded `lines`.
    keep_empty_rows (bool): Whether rows without content are returned.
    RETURNS (Table): The table.
    """
    sample_lines = _take_sample(lines)
    header = _choose_delimiter(origin, sample_lines, columns)
    header_line = sample_lines[header.line_number - 1]
    # A header such as `id, text` shows that a space after the delimiter is not part of a cell.
    is_spaced = header_line.count(header.delimiter + " ") == header_line.count(header.delimiter) > 0
    rows = _parse_rows(origin, chain(sample_lines, lines), header.delimiter, is_spaced=is_spaced)
    return build_table(
        origin,
        InputFormat.CSV,
        list(islice(rows, header.header_index + 1)),
        rows,
        columns,
        keep_empty_rows=keep_empty_rows,
        delimiter="," if header.delimiter == _NO_DELIMITER else header.delimiter,
        encoding=encoding,
        line_ending=header_line[len(header_line.rstrip("\r\n")) :] or "\r\n",
    )


def _take_sample(lines: Iterator[str]) -> list[str]:
    sample, length = [], 0
    for line in islice(lines, _MAX_SAMPLE_LINE_COUNT):
        sample.append(line)
        length += len(line)
        if length > _MAX_SAMPLE_LENGTH:
            break
    return sample


@contextmanager
def open_delimited_writer(
    path: Path, source: Table | None, *, is_copy: bool
) -> Iterator[RowWriter]:
    """Open a CSV or TSV file. A cell that a spreadsheet would evaluate gets a leading apostrophe.

    path (Path): The output file. The extension `.tsv` selects tabs.
    source (Table | None): The input, whose delimiter is reused.
    is_copy (bool): Whether the output is a copy of `source`. A copy of a delimited file keeps
        its encoding and line ending, and the cells that a spreadsheet cannot act on, as `@ali`.
    YIELDS (RowWriter): A function that writes one row.
    """
    # Excel decodes a file as UTF-8 only if it has a byte-order mark.
    encoding, line_ending, formula_pattern = "utf-8-sig", "\r\n", _FORMULA_PREFIX
    delimiter = ";" if source and source.delimiter == ";" else ","
    is_verbatim = source is not None and is_copy and source.input_format is InputFormat.CSV
    if source and is_verbatim:
        encoding, line_ending, formula_pattern = (
            source.encoding,
            source.line_ending,
            _ACTIVE_FORMULA,
        )
        if ".tsv" not in str(source.origin).lower():
            delimiter = source.delimiter
    if path.suffix.lower() == ".tsv":
        delimiter = "\t"
    # In locales whose delimiter is a semicolon, Excel parses `0.95` as a date or as 95.
    decimal_separator = "," if delimiter == ";" else "."

    def serialize_cell(value: Any) -> str:
        if type(value) is int:
            return str(value)
        if isinstance(value, float):
            return str(value).replace(".", decimal_separator)
        text = value if type(value) is str else format_cell(value) or ""
        return f"'{text}" if formula_pattern.match(text) and not _NUMBER.fullmatch(text) else text

    with path.open("w", encoding=encoding, newline="") as file:
        # The writer quotes only the line breaks that its terminator has, so that stays CRLF.
        line_sink = SimpleNamespace(write=lambda line: file.write(line[:-2] + line_ending))
        writer = csv.writer(line_sink, delimiter=delimiter)

        def write_row(cells: Sequence[Any]) -> None:
            # The reader gives None only for the cells that a short row lacks.
            writer.writerow(
                [serialize_cell(cell) for cell in cells if cell is not None or not is_verbatim]
            )

        yield write_row
