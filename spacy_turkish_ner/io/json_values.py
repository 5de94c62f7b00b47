"""The one JSON reader: streams JSON Lines, indented objects and the items of arrays."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from .files import MAX_LINE_LENGTH

MAX_VALUE_LENGTH = MAX_LINE_LENGTH
MAX_NESTING_DEPTH = 100

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # NaN and Infinity become null.
_NON_WHITESPACE = re.compile(r"[^ \t\r\n\ufeff]")  # Concatenated files hold byte order marks.
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"expected at most {MAX_NESTING_DEPTH} levels of nesting, got more."
_TOO_LONG = f"expected a JSON value to end within {MAX_VALUE_LENGTH:,} characters, got more."
# A token this close to the end of the buffer may be incomplete, as `tru` or `1e` is.
_MAX_PARTIAL_TOKEN_LENGTH = 16


class JsonValue(NamedTuple):
    """A top-level value, or an item of a top-level array.

    line (int): The one-based line on which the value starts.
    item_number (int | None): Its one-based position in the array, or None outside an array.
    value (Any): The decoded value.
    """

    line: int
    item_number: int | None
    value: Any


class _Scanner:
    """A cursor over a buffer that holds little more than the current value."""

    def __init__(self, chunks: Iterable[str], origin: Path | str) -> None:
        self.chunks = iter(chunks)
        self.origin = origin
        self.buffer = ""
        self.offset = 0
        self.line = 1

    def make_error(self, cause: str, item_number: int | None = None) -> InputError:
        prefix = f"item {item_number}: " if item_number else ""
        return InputError.from_line(self.origin, self.line, prefix + cause)

    def advance_to(self, offset: int) -> None:
        self.line += self.buffer.count("\n", self.offset, offset)
        self.offset = offset

    def extend_buffer(self) -> bool:
        """At least double the unread text, so that retrying a value takes linear time."""
        parts = [self.buffer[self.offset :]]
        missing_length = len(parts[0])
        for chunk in self.chunks:
            parts.append(chunk)
            missing_length -= len(chunk)
            if missing_length <= 0:
                break
        self.buffer, self.offset = "".join(parts), 0
        return len(parts) > 1

    def peek_character(self) -> str:
        """Skip whitespace. The result is "" at the end of the input."""
        while not (match := _NON_WHITESPACE.search(self.buffer, self.offset)):
            self.advance_to(len(self.buffer))
            if not self.extend_buffer():
                return ""
        self.advance_to(match.start())
        return match[0]

    def may_continue(self, offset: int) -> bool:
        return len(self.buffer) - offset < _MAX_PARTIAL_TOKEN_LENGTH

    def decode_value(self, item_number: int | None) -> JsonValue:
        self.peek_character()
        while True:
            try:
                value, end = _DECODER.raw_decode(self.buffer, self.offset)
            except json.JSONDecodeError as error:
                line = self.line + self.buffer.count(
                    "\n", self.offset, min(error.pos, len(self.buffer) - 1)
                )
                is_incomplete = error.msg.startswith("Unterminated") or self.may_continue(error.pos)
                if is_incomplete and len(self.buffer) - self.offset > MAX_VALUE_LENGTH:
                    raise self.make_error(_TOO_LONG, item_number) from error
                if not (is_incomplete and self.extend_buffer()):
                    cause = f"invalid JSON: {error.msg.removesuffix(' at')} on line {line}."
                    raise self.make_error(cause, item_number) from error
                continue
            except RecursionError as error:
                raise self.make_error(_TOO_DEEP, item_number) from error
            except ValueError as error:  # An integer over Python's digit limit.
                raise self.make_error(f"invalid JSON: {error}", item_number) from error
            source = self.buffer[self.offset : end]
            if isinstance(value, int | float) and self.may_continue(end) and self.extend_buffer():
                continue
            if violation := _find_violation(value, source):
                raise self.make_error(violation, item_number)
            result = JsonValue(self.line, item_number, value)
            self.advance_to(self.offset + len(source))
            return result

    def decode_array_items(self) -> Iterator[JsonValue]:
        item_number = 0
        while (character := self.peek_character()) != "]":
            if item_number and character != ",":
                actual = repr(character) if character else "the end of the input"
                raise self.make_error(f"invalid JSON: expected ',' or ']', got {actual}.")
            self.offset += bool(item_number)
            item_number += 1
            yield self.decode_value(item_number)


def _find_violation(value: Any, source: str) -> str | None:
    if len(source) > MAX_VALUE_LENGTH:
        return _TOO_LONG
    if source.count("[") + source.count("{") > MAX_NESTING_DEPTH:
        containers = [value] if isinstance(value, dict | list) else []
        for _ in range(MAX_NESTING_DEPTH):
            containers = [
                child
                for parent in containers
                for child in (parent.values() if isinstance(parent, dict) else parent)
                if isinstance(child, (dict, list))
            ]
        if containers:
            return _TOO_DEEP
    if _SURROGATE_ESCAPE.search(source):
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            surrogate = error.object[error.start]
            return f"a string holds half of an emoji (the lone surrogate {surrogate!r})."
    return None


def parse_json_values(chunks: Iterable[str], origin: Path | str) -> Iterator[JsonValue]:
    """Decode a sequence of JSON values. A top-level array gives its items, one at a time.

    InputError is raised for invalid JSON, a lone surrogate, and a value over MAX_VALUE_LENGTH
    characters or MAX_NESTING_DEPTH levels. An array itself may have any length.

    chunks (Iterable[str]): The text, split anywhere, as from `read_chunks`.
    origin (Path | str): The input's name in error messages.
    YIELDS (JsonValue): Each value with its position.
    """
    scanner = _Scanner(chunks, origin)
    while character := scanner.peek_character():
        if character == "[":
            scanner.offset += 1
            yield from scanner.decode_array_items()
            scanner.offset += 1
        else:
            yield scanner.decode_value(None)
