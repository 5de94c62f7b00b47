"""Finds the text columns by name."""

from collections.abc import Sequence
from typing import Any

from ...errors import InputError
from ...text.casing import fold_text
from .cells import is_empty
from .table import TEXT_KEY, ColumnPath, Row

DEFAULT_TEXT_COLUMNS = (
    TEXT_KEY,
    "full_text",
    "metin",
    "tweet",
    "content",
    "icerik",
    "yorum",
    "mesaj",
)
MISSING = object()


def find_column_index(column_names: Sequence[Any], expected_name: str | None) -> int | None:
    """Find a column by its exact name, then ignoring case and diacritics.

    column_names (Sequence[Any]): The cells of the header row.
    expected_name (str | None): The name to find. None tries DEFAULT_TEXT_COLUMNS in order.
    RETURNS (int | None): The zero-based column index, or None if no name matches.
    """
    folded_names = [
        None if is_empty(name) else fold_text(str(name).strip()) for name in column_names
    ]
    for name in DEFAULT_TEXT_COLUMNS if expected_name is None else [expected_name]:
        if name in column_names:
            return column_names.index(name)
        if (folded_name := fold_text(name.strip())) in folded_names:
            return folded_names.index(folded_name)
    return None


def find_column_path(row: Any, expected_name: str | None) -> ColumnPath | None:
    """Find a value in a row of nested dictionaries.

    row (Any): The row.
    expected_name (str | None): A key, or keys joined by dots. None tries DEFAULT_TEXT_COLUMNS.
    RETURNS (ColumnPath | None): The keys as the row spells them, or None if there is no match.
    """
    if not isinstance(row, dict):
        return None
    keys = list(row)
    if (index := find_column_index(keys, expected_name)) is not None:
        return (keys[index],)
    parent_name, _, child_name = (expected_name or "").partition(".")
    if child_name and (index := find_column_index(keys, parent_name)) is not None:
        child_path = find_column_path(row[keys[index]], child_name)
        return child_path and (keys[index], *child_path)
    return None


def resolve_text_paths(
    origin: object, sample_rows: Sequence[Row], columns: Sequence[str]
) -> list[ColumnPath]:
    """Find each requested column in the first row that has it.

    origin (object): The input's name in error messages.
    sample_rows (Sequence[Row]): The first rows; at least one.
    columns (Sequence[str]): The values of `--column`. If empty, a default name is searched.
    RETURNS (list[ColumnPath]): The distinct paths, in the order of `columns`.
    """
    paths = []
    for name in columns or [None]:  # type: ignore[list-item]
        path = next(filter(None, (find_column_path(row, name) for row in sample_rows)), None)
        if path is None:
            raise make_missing_column_error(origin, _list_dotted_keys(sample_rows[0]), name)
        paths.append(path)
    return list(dict.fromkeys(paths))


def _list_dotted_keys(row: Row) -> list[str]:
    keys = []
    for key, value in row.items():
        child_keys = _list_dotted_keys(value) if isinstance(value, dict) else []
        keys += [f"{key}.{child_key}" for child_key in child_keys] or [key]
    return sorted(keys, key=lambda key: key.count("."))


def make_missing_column_error(
    origin: object, column_names: Sequence[Any], expected_name: str | None
) -> InputError:
    """Describe a missing text column.

    origin (object): The input's name.
    column_names (Sequence[Any]): The names that the input has.
    expected_name (str | None): The value of `--column`, or None for the default names.
    RETURNS (InputError): The error to raise.
    """
    actual_names = [str(name)[:40] for name in column_names if not is_empty(name)][:20]
    expected = f"one of {DEFAULT_TEXT_COLUMNS}" if expected_name is None else repr(expected_name)
    return InputError(
        f"{origin}: expected a text column named {expected}, got the columns {actual_names}. "
        "Name the text column with --column."
    )


def get_nested_value(row: Row, path: ColumnPath) -> Any:
    """Follow a path into a row.

    row (Row): The row.
    path (ColumnPath): The keys to follow.
    RETURNS (Any): The value; None if a parent is null; MISSING if a key is absent.
    """
    value: Any = row
    for key in path:
        if value is None:
            break
        value = value.get(key, MISSING) if isinstance(value, dict) else MISSING
    return value
