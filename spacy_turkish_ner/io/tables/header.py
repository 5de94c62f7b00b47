"""Finds the header among the first rows of a delimited file or worksheet, and names the cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from statistics import median_low
from typing import Any

from ...errors import InputError
from .cells import is_empty
from .columns import find_column_index, resolve_text_paths
from .table import MAX_COLUMN_COUNT, InputFormat, NumberedRow, Table

NumberedCells = tuple[int, Sequence[Any]]

MAX_TITLE_ROW_COUNT = 30
# Includes rows below the last possible header, which give the table's width.
SAMPLE_ROW_COUNT = MAX_TITLE_ROW_COUNT + 20
# A number, a date or a `Caption:`, as in the key-value rows above a report.
_METADATA_CELL = re.compile(r"[\W\d]+|.*:")
_COMMENT_PREFIXES = ("#", "sep=")


def count_filled_cells(cells: Sequence[Any]) -> int:
    """Count the cells that are not empty.

    cells (Sequence[Any]): A row.
    RETURNS (int): The count.
    """
    return len(cells) - sum(map(is_empty, cells))


def has_text_column(cells: Sequence[Any], columns: Sequence[str]) -> bool:
    """Check whether a row names a text column.

    cells (Sequence[Any]): A candidate header.
    columns (Sequence[str]): The values of `--column`. If empty, the default names apply.
    RETURNS (bool): True if the row has the first of `columns`, or a default name.
    """
    return find_column_index(cells, next(iter(columns), None)) is not None


def _is_metadata(cell: Any) -> bool:
    return is_empty(cell) or bool(_METADATA_CELL.fullmatch(str(cell).strip()))


def _measure_width(cells: Sequence[Any]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if not is_empty(cell)), default=0)


def find_header_index(sample: Sequence[NumberedCells], columns: Sequence[str]) -> int | None:
    """Find the first row that is neither empty nor a title.

    A row is judged by its shape, so a data cell that reads `yorum` cannot replace the header.

    sample (Sequence[NumberedCells]): The first SAMPLE_ROW_COUNT rows.
    columns (Sequence[str]): The values of `--column`.
    RETURNS (int | None): The header's index in `sample`, or None if no row can be a header.
    """
    rows = [cells for _, cells in sample]
    widths = list(map(_measure_width, rows))
    for index, cells in enumerate(rows[: MAX_TITLE_ROW_COUNT + 1]):
        filled_count = count_filled_cells(cells)
        if not filled_count:
            continue
        later_widths = list(filter(None, widths[index + 1 :])) or [0]
        table_width = max(later_widths[0], median_low(later_widths))
        precedes_empty_row = widths[index + 1 : index + 2] == [0]
        if has_text_column(cells, columns):
            # A title such as `Tweet` is one cell above a header that has the name too.
            next_cells = next((row for row in rows[index + 1 :] if count_filled_cells(row) > 1), ())
            is_title = (
                filled_count == 1
                and widths[index] < _measure_width(next_cells)
                and has_text_column(next_cells, columns)
            )
        elif max(widths) == 1:
            is_title = (
                precedes_empty_row or bool(columns) or str(cells[0]).startswith(_COMMENT_PREFIXES)
            )
        else:
            is_short_title = widths[index] < table_width and (
                2 * filled_count <= table_width
                or len(cells) < table_width
                or precedes_empty_row
                or any(_is_metadata(cell) for cell in cells if not is_empty(cell))
            )
            # Merged cells that group the columns leave gaps, above a header without gaps.
            is_group_row = filled_count < widths[index] - 1 and any(
                has_text_column(row, columns) and not any(map(_is_metadata, row[:table_width]))
                for row in rows[index + 1 : index + 2]
            )
            is_title = widths[index] == 1 or is_short_title or is_group_row
        if not is_title:
            return index
    return None


def _name_columns(origin: Path | str, header_cells: Sequence[Any]) -> list[str]:
    if len(header_cells) > MAX_COLUMN_COUNT:
        raise InputError(
            f"{origin}: expected at most {MAX_COLUMN_COUNT:,} columns, got {len(header_cells):,}."
        )
    names: dict[str, None] = {}
    for number, cell in enumerate(header_cells, start=1):
        name = f"column_{number}" if is_empty(cell) else str(cell).strip()
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def build_table(
    origin: Path | str,
    input_format: InputFormat,
    leading_rows: Sequence[NumberedCells],
    data_rows: Iterable[NumberedCells],
    columns: Sequence[str],
    *,
    keep_empty_rows: bool,
    **layout: Any,
) -> Table:
    """Name the cells of each data row after the header.

    origin (Path | str): The input's name in error messages.
    input_format (InputFormat): The format that is read.
    leading_rows (Sequence[NumberedCells]): The title rows, then the header.
    data_rows (Iterable[NumberedCells]): The rows below the header.
    columns (Sequence[str]): The values of `--column`.
    keep_empty_rows (bool): Whether rows without content are returned.
    **layout (Any): Further fields of the Table.
    RETURNS (Table): The table. A row's missing cells are None.
    """
    *title_rows, header_cells = (cells for _, cells in leading_rows)
    names = _name_columns(origin, header_cells)

    def generate_rows() -> Iterator[NumberedRow]:
        for line_number, cells in data_rows:
            if len(cells) > len(names) and count_filled_cells(cells[len(names) :]):
                raise InputError.from_line(
                    origin,
                    line_number,
                    f"expected {len(names)} cells as in the header, got {len(cells)}. "
                    "Quote the cells that contain the delimiter.",
                )
            if keep_empty_rows or not all(map(is_empty, cells)):
                yield line_number, dict(zip_longest(names, cells[: len(names)]))

    text_paths = resolve_text_paths(origin, [dict.fromkeys(names)], columns)
    return Table(
        origin, input_format, generate_rows(), text_paths, names, title_rows, header_cells, **layout
    )
