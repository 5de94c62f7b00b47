"""Writes posts as a table with a row for each entity, or as a copy of the input table."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..io.tables.cells import encode_json
from ..io.tables.table import MAX_COLUMN_COUNT, Table
from ..io.tables.writing import open_table_writer
from .posts import Post
from .span_records import SpanRecord

# The columns that follow the input's own, with their Arrow types.
ENTITY_COLUMNS = {
    "entity_start": "int64",
    "entity_end": "int64",
    "entity_label": "string",
    "entity_text": "string",
    "entity_base_name": "string",
    "entity_confidence": "float64",
    "entity_group": "string",
}
_SOURCE_COLUMN = "entity_column"
# Repeating a longer cell for each of its entities would make the output quadratic.
MAX_REPEATED_LENGTH = 2_000
_EXCERPT_LENGTH = 100


@contextmanager
def _spool_batches(
    table: Table, batches: Iterable[list[Post]]
) -> Iterator[tuple[list[str], Iterator[Post]]]:
    """Consume the batches into an anonymous file, and yield their column names and posts."""
    column_names = dict.fromkeys(table.column_names or ())
    batch_count = 0
    with tempfile.TemporaryFile() as file:
        for posts in batches:
            if table.column_names is None:
                column_names |= {name: None for post in posts for name in post.row}
            if len(column_names) > MAX_COLUMN_COUNT:
                raise InputError(
                    f"{table.origin}: expected at most {MAX_COLUMN_COUNT:,} distinct keys for a "
                    f"table, got {len(column_names):,}. Write JSON Lines."
                )
            pickle.dump(posts, file)
            batch_count += 1
        file.seek(0)
        yield list(column_names), (post for _ in range(batch_count) for post in pickle.load(file))


def _abbreviate_cell(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell[:_EXCERPT_LENGTH] + "…" if len(cell) > MAX_REPEATED_LENGTH else cell
    if isinstance(cell, list | dict | bytes) and len(encode_json(cell)) > MAX_REPEATED_LENGTH:
        return None
    return cell


def _validate_column_names(table: Table, names: Sequence[str], new_names: Iterable[str]) -> None:
    if duplicate_names := [name for name in new_names if name in names]:
        raise InputError(
            f"{table.origin} already has the output columns {duplicate_names}. Rename them."
        )


def write_entity_table(
    path: Path,
    table: Table,
    batches: Iterable[list[Post]],
    build_group_lookup: Callable[[], Callable[[SpanRecord], str]],
) -> None:
    """Write one row for each entity: the input's columns, then ENTITY_COLUMNS.

    path (Path): The output file, with one of TABLE_EXTENSIONS.
    table (Table): The input.
    batches (Iterable[list[Post]]): The tagged posts.
    build_group_lookup (Callable): Called after the last batch, since groups depend on all
        posts. It returns the function that gives an entity's group name.
    """
    has_several_texts = len(table.text_paths) > 1
    column_types = ENTITY_COLUMNS | ({_SOURCE_COLUMN: "string"} if has_several_texts else {})
    source_cells = [[".".join(path)] if has_several_texts else [] for path in table.text_paths]
    _validate_column_names(table, table.column_names or (), column_types)
    with _spool_batches(table, batches) as (column_names, posts):
        _validate_column_names(table, column_names, column_types)
        get_group_name = build_group_lookup()
        with open_table_writer(
            path, [*column_names, *column_types], source=table, column_types=column_types
        ) as write_row:
            for post in posts:
                entity_rows = [
                    [*span.values(), get_group_name(span), *source_cell]
                    for spans, source_cell in zip(post.span_lists, source_cells, strict=True)
                    for span in spans
                ]
                for index, entity_cells in enumerate(entity_rows):
                    if index == 0:
                        cells = list(map(post.row.get, column_names))
                    elif index == 1:
                        cells = list(map(_abbreviate_cell, cells))
                    write_row(cells + entity_cells)


def write_table_copy(path: Path, table: Table, batches: Iterable[list[Post]]) -> None:
    """Write the input's rows and columns, and no others.

    path (Path): The output file, with one of TABLE_EXTENSIONS.
    table (Table): The input.
    batches (Iterable[list[Post]]): The redacted posts.
    """

    def write_rows(column_names: Sequence[str], posts: Iterable[Post]) -> None:
        with open_table_writer(path, column_names, source=table, is_copy=True) as write_row:
            for post in posts:
                write_row(list(map(post.row.get, column_names)))

    if table.column_names is not None:
        write_rows(table.column_names, (post for posts in batches for post in posts))
    else:
        with _spool_batches(table, batches) as (column_names, posts):
            write_rows(column_names, posts)
