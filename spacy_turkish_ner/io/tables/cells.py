"""Serializes cell values for formats that have fewer types than the input."""

import json
import math
from collections.abc import Callable, Sequence
from datetime import date, time
from typing import Any

RowWriter = Callable[[Sequence[Any]], None]


def _format_scalar(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.isoformat() if isinstance(value, date | time) else str(value)


_JSON_ENCODER = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, default=_format_scalar
)


def _replace_non_finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_replace_non_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def encode_json(value: Any) -> str:
    """Serialize a value as strict JSON on one line.

    value (Any): The value. NaN and infinity become null, and dates ISO 8601 strings.
    RETURNS (str): The JSON text.
    """
    try:
        return _JSON_ENCODER.encode(value)
    except ValueError:
        return _JSON_ENCODER.encode(_replace_non_finite(value))


def format_cell(value: Any) -> str | None:
    """Convert a cell value to a string.

    value (Any): The value. Containers and booleans become JSON.
    RETURNS (str | None): The string, or None for None.
    """
    if value is None or isinstance(value, str):
        return value
    return encode_json(value) if isinstance(value, list | dict | bool) else _format_scalar(value)


def is_empty(cell: Any) -> bool:
    """Check whether a cell is None or only whitespace.

    cell (Any): The cell value.
    RETURNS (bool): True if the cell has no content.
    """
    return cell is None or (isinstance(cell, str) and not cell.strip())
