"""Finds and rewrites the strings and offsets in all fields of a row, at any depth."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from ...errors import InputError
from ...io.json_values import parse_json_values
from ...io.tables.cells import encode_json
from ...io.tables.columns import DEFAULT_TEXT_COLUMNS
from ...text.casing import fold_text
from .offsets import RedactedText

# The shortest identifiers that a numeric cell can hold, phone and tax numbers, have 10 digits.
_MIN_IDENTIFIER_VALUE = 10**9
# An empty cell, a count or an ISO timestamp. These fill most tables, and hold no identifier.
_INERT_STRING = re.compile(r"\d{0,6}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.:+Z]{0,16}")


class _SpanKeys(NamedTuple):
    start: str
    end: str
    quotes: tuple[str, ...]


# An entity table as `tag` writes it; spaCy, Prodigy and Label Studio; Doccano.
_ROW_SPAN_KEYS = _SpanKeys(
    "entity_start", "entity_end", ("entity_text", "entity_base_name", "entity_group")
)
_NESTED_SPAN_KEYS = (
    _SpanKeys("start", "end", ("text", "base_name")),
    _SpanKeys("start_offset", "end_offset", ("text",)),
)
# X's ranges index the text before its HTML entities are decoded, so they are not moved.
_UNMOVABLE_RANGE_KEYS = ("indices", "display_text_range")


def _parse_offset(value: Any) -> int | None:
    is_digits = isinstance(value, str) and value.isdecimal() and len(value) < 10
    return int(value) if is_digits or type(value) is int else None


def _find_span_keys(value: dict[Any, Any], depth: int) -> _SpanKeys | None:
    for keys in _NESTED_SPAN_KEYS if depth else [_ROW_SPAN_KEYS]:
        if keys.start in value and keys.end in value:
            return keys
    return None


def _parse_embedded_json(text: str) -> Any:
    """Decode a cell that holds a JSON container, whose escapes would hide names."""
    if text.startswith(("[", "{")) and text.endswith(("]", "}")):
        with suppress(InputError):
            # The outer array makes the reader yield the container whole.
            values = [item.value for item in parse_json_values([f"[{text}]"], "")]
            return values[0] if len(values) == 1 else None
    return None


def _get_string(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, int | float | Decimal) and _MIN_IDENTIFIER_VALUE <= value < 10**20:
        return str(int(value)) if value == int(value) else None
    return None


@lru_cache(maxsize=4096)
def is_text_key(key: Any) -> bool:
    """Check whether a key is one of DEFAULT_TEXT_COLUMNS, ignoring case and diacritics.

    key (Any): A column name or JSON key.
    RETURNS (bool): True if its value is taken for a text.
    """
    return isinstance(key, str) and fold_text(key) in DEFAULT_TEXT_COLUMNS


def find_strings(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Find the strings of a row, and the numbers that may be identifiers.

    value (Any): The row, or a value in it.
    key (str): The innermost key around `value`.
    depth (int): The number of containers around `value`.
    YIELDS (tuple[str, str]): Each string and its innermost key.
    """
    if isinstance(value, dict):
        # The `text` of a span or token only quotes another field, so its key is left out.
        is_span = depth and _find_span_keys(value, depth)
        for child_key, child in value.items():
            child_key = "" if is_span else child_key
            if type(child) is not str or child.startswith(("[", "{")):
                yield from find_strings(child, child_key, depth + 1)
            elif not _INERT_STRING.fullmatch(child):
                yield child, child_key
    elif isinstance(value, list | tuple):
        for child in value:
            yield from find_strings(child, key, depth + 1)
    elif string := _get_string(value):
        if (container := _parse_embedded_json(string)) is not None:
            yield from find_strings(container, key, depth + 1)
        else:
            yield string, key


class FieldRewriter:
    """Applies the replacements of one row to all of its fields."""

    def __init__(self, redacted_texts: Mapping[str, RedactedText], *, is_typed: bool) -> None:
        """Create a rewriter.

        redacted_texts (Mapping[str, RedactedText]): The strings that change, by original value.
        is_typed (bool): Whether columns have fixed types. A redacted number then becomes None.
        """
        self.redacted_texts = redacted_texts
        self.is_typed = is_typed

    def rewrite_value(self, value: Any, context: RedactedText | None, depth: int = 0) -> Any:
        """Copy a value with its strings redacted and its offsets moved.

        value (Any): The row, or a value in it.
        context (RedactedText | None): The text that offsets index, if it changed.
        depth (int): The number of containers around `value`.
        RETURNS (Any): The new value.
        """
        if isinstance(value, dict):
            return self._rewrite_object(value, context, depth)
        if isinstance(value, list | tuple):
            items = [self.rewrite_value(item, context, depth + 1) for item in value]
            # Doccano's and spaCy's spans are [start, end, label].
            is_span = list(map(type, value)) == [int, int, str]
            if context and is_span and 0 <= value[0] < value[1] <= len(context.original):
                items[:2] = context.map_range(*value[:2])
            return type(value)(items)
        string = _get_string(value)
        if string is None:
            return value
        if redacted := self.redacted_texts.get(string):
            return None if self.is_typed and not isinstance(value, str | bytes) else redacted.text
        if (container := _parse_embedded_json(string)) is not None:
            new_container = self.rewrite_value(container, context, depth + 1)
            return value if new_container == container else encode_json(new_container)
        return value

    def _rewrite_object(
        self, value: dict[Any, Any], context: RedactedText | None, depth: int
    ) -> dict[Any, Any]:
        span_keys = _find_span_keys(value, depth)
        if depth and not span_keys:
            # Offsets in a nested post, such as a quoted one, index that post's text.
            texts = (child for key, child in value.items() if is_text_key(key))
            if isinstance(text := next(texts, None), str):
                context = self.redacted_texts.get(text)
        result = {
            key: self.rewrite_value(child, context, depth + 1) for key, child in value.items()
        }
        if context:
            result |= {
                key: None for key in _UNMOVABLE_RANGE_KEYS if isinstance(value.get(key), list)
            }
            result |= _move_span(value, span_keys, context) if span_keys else {}
        return result


def _move_span(span: dict[Any, Any], keys: _SpanKeys, context: RedactedText) -> dict[str, Any]:
    start, end = _parse_offset(span[keys.start]), _parse_offset(span[keys.end])
    if start is None or end is None:
        return {}
    quote = span.get(keys.quotes[0])
    if isinstance(quote, str) and quote != context.original[start:end]:
        # Either the offsets count other units, or the object is not a span of this text.
        return dict.fromkeys([keys.start, keys.end]) if quote in context.original else {}
    if not 0 <= start < end <= len(context.original):
        return {}
    new_start, new_end = context.map_range(start, end)
    quote_keys = span.keys() & keys.quotes if context.is_replaced(start, end) else ()
    return {
        keys.start: type(span[keys.start])(new_start),
        keys.end: type(span[keys.end])(new_end),
        **dict.fromkeys(quote_keys, context.text[new_start:new_end]),
    }
