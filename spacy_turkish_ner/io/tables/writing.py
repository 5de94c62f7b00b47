"""Opens a table for writing, in the format of its file extension."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from .cells import RowWriter
from .delimited import open_delimited_writer
from .table import Table

TABLE_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".parquet")


@contextmanager
def open_table_writer(
    path: Path,
    column_names: Sequence[str],
    *,
    source: Table | None = None,
    is_copy: bool = False,
    column_types: Mapping[str, str] | None = None,
    sheet_name: str = "entities",
) -> Iterator[RowWriter]:
    """Open a table and write its header. No cell becomes a formula.

    path (Path): The output file, with one of TABLE_EXTENSIONS.
    column_names (Sequence[str]): The columns.
    source (Table | None): The input, whose delimiter and Parquet types are reused.
    is_copy (bool): Whether to reproduce the title rows, header and encoding of `source`.
    column_types (Mapping[str, str] | None): The Arrow type names of columns not in `source`.
    sheet_name (str): The worksheet's name in xlsx output, unless `source` is copied.
    YIELDS (RowWriter): A function that writes one row of cells in the order of `column_names`.
    """
    leading_rows: list[Sequence[object]] = [column_names]
    if source and is_copy:
        leading_rows = [*source.title_rows, source.header_cells or column_names]
        sheet_name = source.sheet_name or "posts"
    # The format's library is imported only when it is used, to keep the start-up short.
    match path.suffix.lower():
        case ".parquet":
            from .parquet import open_parquet_writer

            schema = source.arrow_schema if source else None
            writer = open_parquet_writer(path, column_names, schema, column_types or {})
            leading_rows = []
        case ".xlsx":
            from .excel import open_excel_writer

            writer = open_excel_writer(path, sheet_name, len(leading_rows))
        case _:
            writer = open_delimited_writer(path, source, is_copy=is_copy)
    with writer as write_row:
        for cells in leading_rows:
            write_row(cells)
        yield write_row
