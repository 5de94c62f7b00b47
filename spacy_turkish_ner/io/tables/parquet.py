"""Reads and writes Parquet. Needs the extra `parquet`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...errors import InputError, import_optional_module
from .cells import RowWriter, format_cell
from .columns import resolve_text_paths
from .table import InputFormat, Row, Table

pyarrow = import_optional_module("pyarrow", "parquet")
pyarrow_parquet = import_optional_module("pyarrow.parquet", "parquet")

_READ_BATCH_ROW_COUNT = 1_000
_ROW_GROUP_ROW_COUNT = 10_000
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def _list_parts(path: Path) -> dict[Path, Row]:
    """Map each part to the values in its `key=value` directories, which stay strings."""
    if not path.is_dir():
        return {path: {}}
    parts: dict[Path, Row] = {}
    for part in sorted(path.rglob("*")):
        names = part.relative_to(path).parts
        # Spark and Hive start the names of markers and checksums with these characters.
        if part.is_file() and not any(name.startswith(("_", ".")) for name in names):
            pairs = (name.split("=", 1) for name in names[:-1] if "=" in name)
            parts[part] = {
                unquote(key): None if value == _NULL_PARTITION else unquote(value)
                for key, value in pairs
            }
    if not parts:
        raise InputError(f"{path}: expected a directory of Parquet parts, got no files.")
    return parts


@contextmanager
def _convert_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: expected readable Parquet data, got: {error}") from error


def _build_empty_row(fields: Any) -> Row:
    return {
        field.name: _build_empty_row(field.type) if pyarrow.types.is_struct(field.type) else None
        for field in fields
    }


def read_parquet(path: Path, columns: Sequence[str]) -> Table:
    """Read a Parquet file, or a directory of parts in the order of their names.

    path (Path): The file or directory.
    columns (Sequence[str]): The values of `--column`. Dots reach the fields of structs.
    RETURNS (Table): The table, with the union of the parts' columns.
    """
    parts = _list_parts(path)
    # Parquet's metadata is at the end of the file, so a pipe is read into memory.
    piped_bytes = None if path.is_file() or path.is_dir() else path.read_bytes()

    def open_part(part: Path) -> Any:
        source = part if piped_bytes is None else pyarrow.BufferReader(piped_bytes)
        return pyarrow_parquet.ParquetFile(source)

    schemas = []
    for part, partition in parts.items():
        with _convert_errors(part), open_part(part) as file:
            schema = file.schema_arrow
        new_names = [name for name in partition if name not in schema.names]
        schemas += [schema, pyarrow.schema([(name, "string") for name in new_names])]
    with _convert_errors(path):
        schema = pyarrow.unify_schemas(schemas, promote_options="permissive")

    def generate_rows() -> Iterator[Row]:
        for part, partition in parts.items():
            defaults = dict.fromkeys(schema.names) | partition
            with _convert_errors(part), open_part(part) as file:
                for batch in file.iter_batches(_READ_BATCH_ROW_COUNT, use_threads=False):
                    yield from (defaults | row for row in batch.to_pylist())

    return Table(
        path,
        InputFormat.PARQUET,
        enumerate(generate_rows(), start=1),
        resolve_text_paths(path, [_build_empty_row(schema)], columns),
        schema.names,
        arrow_schema=schema,
    )


@contextmanager
def open_parquet_writer(
    path: Path, column_names: Sequence[str], source_schema: Any, column_types: Mapping[str, str]
) -> Iterator[RowWriter]:
    """Open a Parquet file. A column without a known type is stored as strings.

    path (Path): The output file.
    column_names (Sequence[str]): The columns.
    source_schema (Any): The `pyarrow.Schema` of Parquet input, whose types are kept, or None.
    column_types (Mapping[str, str]): The Arrow type names of further columns.
    YIELDS (RowWriter): A function that writes one row.
    """
    types = {field.name: field.type for field in source_schema or ()} | dict(column_types)
    schema = pyarrow.schema([(name, types.get(name, "string")) for name in column_names])
    if source_schema is not None and source_schema.names == schema.names:
        # This entry restores the index of a DataFrame. Other entries could quote the data.
        metadata = source_schema.metadata or {}
        schema = schema.with_metadata({key: metadata[key] for key in metadata.keys() & {b"pandas"}})
    pending_rows: list[Sequence[Any]] = []
    with pyarrow_parquet.ParquetWriter(path, schema) as writer:

        def flush_rows() -> None:
            columns = [
                cells if name in types else list(map(format_cell, cells))
                for name, cells in zip(column_names, zip(*pending_rows, strict=True), strict=True)
            ]
            with _convert_errors(path):
                table = pyarrow.table(columns, schema=schema)
            writer.write_table(table)
            pending_rows.clear()

        def write_row(cells: Sequence[Any]) -> None:
            pending_rows.append(cells)
            if len(pending_rows) == _ROW_GROUP_ROW_COUNT:
                flush_rows()

        yield write_row
        if pending_rows:
            flush_rows()
