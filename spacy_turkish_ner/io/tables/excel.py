"""Reads and writes Excel workbooks."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta
from io import BytesIO
from itertools import count, islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError

from ...errors import InputError
from ..packages import convert_package_errors, open_package
from .cells import RowWriter, format_cell
from .columns import make_missing_column_error
from .header import (
    SAMPLE_ROW_COUNT,
    NumberedCells,
    build_table,
    find_header_index,
    has_text_column,
)
from .table import InputFormat, Table

_DESCRIPTION = "xlsx workbook"
_MAX_EXACT_NUMBER = 10**15
_SCAN_BLOCK_SIZE = 1 << 20
_SCAN_OVERLAP = 100
# What calamine does not report: a zero-padded number format, a formula that has no saved
# result, and the digits of an integer that a float cannot hold.
_TYPED_VALUE_MARKUP = [
    re.compile(rb'formatCode="00+"'),
    re.compile(rb"</f>(?:</c>|<v ?/>|<v></v>)"),
    re.compile(rb"<v>-?\d{16,}</v>"),
]
_NUMBER_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def _has_typed_value_markup(file: IO[bytes]) -> bool:
    with ZipFile(file) as archive:
        for name in archive.namelist():
            if name.startswith(("xl/styles", "xl/worksheets/")):
                with archive.open(name) as part:
                    block = b""
                    while new_bytes := part.read(_SCAN_BLOCK_SIZE):
                        block = block[-_SCAN_OVERLAP:] + new_bytes
                        if any(pattern.search(block) for pattern in _TYPED_VALUE_MARKUP):
                            return True
    return False


def _convert_value(value: Any) -> Any:
    if type(value) is float and value.is_integer():
        return int(value)
    return value.value if isinstance(value, CellError) else value


def _read_values(sheet: Any) -> Iterator[list[Any]]:
    if sheet.start is not None:
        padding = [None] * sheet.start[1]
        for values in sheet.iter_rows(preserve_errors=True, empty_as_none=True):
            yield [*padding, *map(_convert_value, values)]


def _restore_typed_values(
    rows: Iterator[list[Any]], path: Path, file: IO[bytes], sheet_name: str
) -> Iterator[list[Any]]:
    """Add what _TYPED_VALUE_MARKUP describes. openpyxl is about ten times slower than calamine."""
    import openpyxl

    with (
        convert_package_errors(path, _DESCRIPTION),
        closing(openpyxl.load_workbook(file, read_only=True)) as workbook,
    ):
        sheet = workbook[sheet_name]
        sheet.reset_dimensions()  # Some writers record a size that would hide rows.
        for cells in sheet.iter_rows():
            values = next(rows, [])
            for index, cell in enumerate(cells):
                if cell.data_type == "f" and isinstance(cell.value, str):
                    values += [None] * (index + 1 - len(values))
                    is_unsaved = values[index] is None
                    values[index] = cell.value if is_unsaved else values[index]
                elif type(cell.value) is int:
                    is_padded = re.fullmatch("00+", cell.number_format)
                    width = len(cell.number_format)
                    values[index] = str(cell.value).zfill(width) if is_padded else cell.value
            yield values


def read_excel(
    path: Path, columns: Sequence[str], sheet_name: str | None, *, keep_empty_rows: bool
) -> Table:
    """Read the worksheet that has the text column. A formula gives its saved result, if any.

    path (Path): The xlsx file.
    columns (Sequence[str]): The values of `--column`.
    sheet_name (str | None): The worksheet. None requires that only one has the text column.
    keep_empty_rows (bool): Whether rows without content are returned.
    RETURNS (Table): The table.
    """
    file = open_package(path, _DESCRIPTION)
    with convert_package_errors(path, _DESCRIPTION):
        workbook = CalamineWorkbook.from_filelike(file)
        all_names = workbook.sheet_names
        if sheet_name is not None and sheet_name not in all_names:
            raise InputError(f"{path}: expected --sheet to be in {all_names}, got {sheet_name!r}.")
        sheet, header_index = _choose_sheet(
            path, workbook, [sheet_name] if sheet_name else all_names, columns
        )
        values = _read_values(sheet)
        if _has_typed_value_markup(file):
            values = _restore_typed_values(values, path, file, sheet.name)
    rows: Iterator[NumberedCells] = enumerate(values, start=1)
    leading_rows = list(islice(rows, header_index + 1))
    return build_table(
        path,
        InputFormat.XLSX,
        leading_rows,
        rows,
        columns,
        keep_empty_rows=keep_empty_rows,
        sheet_name=sheet.name,
        skipped_sheet_names=[name for name in all_names if name != sheet.name],
    )


def _choose_sheet(
    path: Path, workbook: CalamineWorkbook, sheet_names: Sequence[str], columns: Sequence[str]
) -> tuple[Any, int]:
    matches = {}
    header_cells: list[Any] = []
    for name in sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        sample = list(enumerate(islice(_read_values(sheet), SAMPLE_ROW_COUNT), start=1))
        if (index := find_header_index(sample, columns)) is not None:
            header_cells += sample[index][1]
            if has_text_column(sample[index][1], columns):
                matches[name] = sheet, index
    if not matches:
        raise make_missing_column_error(path, header_cells, next(iter(columns), None))
    if len(matches) > 1:
        raise InputError(
            f"{path}: expected one sheet with the text column, got {list(matches)}. "
            "Name one with --sheet."
        )
    return matches.popitem()[1]


def _get_date_type(value: Any) -> type | None:
    """Excel has no time zones, and no dates before 1900."""
    if (
        isinstance(value, str)
        or getattr(value, "tzinfo", None)
        or getattr(value, "year", 1900) < 1900
    ):
        return None
    return next((kind for kind in _NUMBER_FORMATS if isinstance(value, kind)), None)


@contextmanager
def open_excel_writer(path: Path, sheet_name: str, header_row_count: int) -> Iterator[RowWriter]:
    """Open a workbook of one sheet. Strings and integers of over 15 digits are stored as text.

    path (Path): The output file.
    sheet_name (str): The worksheet's name.
    header_row_count (int): The number of rows to freeze.
    YIELDS (RowWriter): A function that writes one row.
    """
    import xlsxwriter

    # XlsxWriter leaves its temporary files behind after an error.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": temporary_directory}
        # A ZipFile on a full disk would fail again in its finalizer, and print a traceback.
        workbook = xlsxwriter.Workbook(archive := BytesIO(), options)
        sheet, row_indices = workbook.add_worksheet(sheet_name), count()
        sheet.freeze_panes(header_row_count, 0)
        formats = {
            value_type: workbook.add_format({"num_format": number_format})
            for value_type, number_format in _NUMBER_FORMATS.items()
        }

        date_column_indices: set[int] = set()

        def write_cell(row_index: int, column_index: int, value: Any) -> int:
            position, value_type = (row_index, column_index), type(value)
            if value_type is bool:
                return sheet.write_boolean(*position, value)
            if value_type in (int, float) and abs(value) < _MAX_EXACT_NUMBER:
                return sheet.write_number(*position, value)
            if date_type := _get_date_type(value):
                date_column_indices.add(column_index)
                return sheet.write_datetime(*position, value, formats[date_type])
            text = format_cell(value) or ""
            if text.startswith("<r>") and text.endswith("</r>"):
                # write_string would insert this text as XML.
                return sheet.write_rich_string(*position, text[0], text[1], text[2:])
            return sheet.write_string(*position, text)

        def write_row(cells: Sequence[Any]) -> None:
            row_index = next(row_indices)
            for column_index, cell in enumerate(cells):
                if cell is not None and write_cell(row_index, column_index, cell):
                    raise InputError(
                        "Expected at most 1,048,576 rows and 32,767 characters a cell in xlsx "
                        f"output, got {len(str(cell)):,} characters in row {row_index + 1:,}. "
                        "Write CSV or Parquet."
                    )

        yield write_row
        for index in date_column_indices:  # Excel shows `###` for a date in a narrow column.
            sheet.set_column(index, index, len(_NUMBER_FORMATS[datetime]) + 1)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error  # The OSError, such as a full disk.
        path.write_bytes(archive.getbuffer())
