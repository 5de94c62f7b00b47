"""Typed access to JSON values, with errors that name the position and the key."""

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ....errors import InputError
from ..record import ConversionLog

_REQUIRED: Any = object()
_TYPE_NAMES: dict[type, str] = {str: "a string", list: "an array", dict: "an object"}


@dataclass(slots=True)
class Node:
    """An item of a corpus file, or a value inside one.

    value (Any): The decoded JSON value.
    line (int): The item's position, in the unit of `log`.
    log (ConversionLog): The file's log.
    """

    value: Any
    line: int
    log: ConversionLog

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def get_optional(self, key: str) -> Any:
        """Get a field without checking any type.

        key (str): The key.
        RETURNS (Any): Its value. None if it is absent, or if this node is not an object.
        """
        return self.value.get(key) if isinstance(self.value, dict) else None

    def get_field(self, key: str, expected_type: type, default: Any = _REQUIRED) -> Any:
        """Get a field of an object. InputError is raised for any other type.

        key (str): The key.
        expected_type (type): `str`, `list` or `dict`.
        default (Any): The result if the field is absent or null. Without it, that is an error.
        RETURNS (Any): The value.
        """
        if not isinstance(self.value, dict):
            raise self.make_error("an object", self.value)
        value = self.value.get(key)
        if isinstance(value, expected_type):
            return value
        if value is None and default is not _REQUIRED:
            return default
        raise self.make_error(f"`{key}` to be {_TYPE_NAMES[expected_type]}", value)

    def get_children(self, key: str) -> list["Node"]:
        """Get the elements of an array field.

        key (str): The key.
        RETURNS (list[Node]): The elements. An absent field has none.
        """
        return list(map(self.make_child, self.get_field(key, list, ())))

    def make_child(self, value: Any) -> "Node":
        """Wrap a value inside this one.

        value (Any): The value.
        RETURNS (Node): A node at the same position.
        """
        return Node(value, self.line, self.log)

    def add_message(self, message: str) -> None:
        """Report a change at this position.

        message (str): What was left out or changed, and why.
        """
        self.log.add_message(self.line, message)

    def make_error(self, expected: str, actual: Any) -> InputError:
        """Create an error at this position.

        expected (str): A description of the valid values.
        actual (Any): The invalid value.
        RETURNS (InputError): The error to raise.
        """
        shown = "nothing" if actual is None else reprlib.repr(actual)
        return self.log.make_error(self.line, f"expected {expected}, got {shown}.")


def select_distinct_shapes(items: Iterable[Node]) -> list[Node]:
    """Sample a file for format detection, which need not look at items that are alike.

    items (Iterable[Node]): The file's items.
    RETURNS (list[Node]): One item for each combination of keys and of empty fields.
    """
    items_by_shape: dict[object, Node] = {}
    for item in items:
        value = item.value
        shape = (*value, *map(bool, value.values())) if isinstance(value, dict) else type(value)
        items_by_shape.setdefault(shape, item)
    return list(items_by_shape.values())
