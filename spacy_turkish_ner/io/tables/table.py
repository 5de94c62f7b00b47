"""The table that every reader of posts returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

Row = dict[str, Any]
NumberedRow = tuple[int, Row]
# The keys that lead from a row to a value. A flat column has one key.
ColumnPath = tuple[str, ...]

TEXT_KEY = "text"
MAX_COLUMN_COUNT = 16_384


class InputFormat(StrEnum):
    """The formats of files of posts."""

    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    XLSX = "xlsx"
    PARQUET = "parquet"
    DOCX = "docx"


@dataclass(frozen=True)
class Table:
    """The rows of a file, and the layout that a copy of the file needs.

    origin (Path | str): The input's name in error messages.
    input_format (InputFormat): The format that was read.
    rows (Iterable[NumberedRow]): (line number, row) pairs. They can be iterated once.
    text_paths (Sequence[ColumnPath]): The text columns.
    column_names (Sequence[str] | None): The rows' keys, or None if they may differ by row.
    title_rows (Sequence[Sequence[Any]]): The rows above the header.
    header_cells (Sequence[Any] | None): The header as typed, if the format has one.
    delimiter (str): The field separator of a delimited file.
    encoding (str): The codec of a text file; `utf-8-sig` if it has a byte-order mark.
    line_ending (str): The line terminator of a delimited file.
    sheet_name (str | None): The worksheet that was read.
    skipped_sheet_names (Sequence[str]): The workbook's other worksheets.
    arrow_schema (Any): The `pyarrow.Schema` of Parquet input.
    """

    origin: Path | str
    input_format: InputFormat
    rows: Iterable[NumberedRow]
    text_paths: Sequence[ColumnPath] = ((TEXT_KEY,),)
    column_names: Sequence[str] | None = (TEXT_KEY,)
    title_rows: Sequence[Sequence[Any]] = ()
    header_cells: Sequence[Any] | None = None
    delimiter: str = ","
    encoding: str = "utf-8"
    line_ending: str = "\r\n"
    sheet_name: str | None = None
    skipped_sheet_names: Sequence[str] = ()
    arrow_schema: Any = None


def number_texts(texts: Iterable[str]) -> Iterable[NumberedRow]:
    """Make a row of each text.

    texts (Iterable[str]): Lines, paragraphs or command-line arguments.
    RETURNS (Iterable[NumberedRow]): Rows with the key `text`, numbered from 1.
    """
    return ((number, {TEXT_KEY: text}) for number, text in enumerate(texts, start=1))
