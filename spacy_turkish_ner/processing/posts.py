"""A row of the input with its texts and their entities."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from spacy.language import Language

from ..errors import InputError
from ..io.tables.cells import format_cell
from ..io.tables.columns import MISSING, get_nested_value
from ..io.tables.table import InputFormat, NumberedRow, Row, Table
from .span_records import SpanRecord, predict_span_records


class Post(NamedTuple):
    """A row, and one text and one list of entities for each text column.

    row (Row): The input's columns.
    texts (list[str]): The texts, in the order of `Table.text_paths`.
    span_lists (list[list[SpanRecord]]): The entities of each text. Empty before tagging.
    """

    row: Row
    texts: list[str]
    span_lists: list[list[SpanRecord]]

    def join_texts(self) -> tuple[str, list[SpanRecord]]:
        """Combine the text columns, so that a name in two of them counts as one post.

        RETURNS (tuple[str, list[SpanRecord]]): The texts on separate lines, and their entities.
        """
        joined_text, joined_spans = self.texts[0], list(self.span_lists[0])
        for text, spans in zip(self.texts[1:], self.span_lists[1:], strict=True):
            shift = len(joined_text) + 1
            joined_spans += [
                {**span, "start": span["start"] + shift, "end": span["end"] + shift}
                for span in spans
            ]
            joined_text += "\n" + text
        return joined_text, joined_spans


def _convert_to_text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise TypeError(f"a {type(value).__name__}")
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError as error:
            raise TypeError("bytes that are not UTF-8") from error
    return "" if value is MISSING else format_cell(value) or ""


def build_posts(table: Table, rows: Iterable[NumberedRow], max_length: int) -> list[Post]:
    """Extract and validate the texts of rows.

    table (Table): The table that the rows come from.
    rows (Iterable[NumberedRow]): The rows.
    max_length (int): The maximum number of characters in a text.
    RETURNS (list[Post]): Posts without entities.
    """
    posts = []
    for line_number, row in rows:
        values = [get_nested_value(row, path) for path in table.text_paths]
        try:
            if values.count(MISSING) == len(values):
                raise TypeError("no such key")
            texts = [value if type(value) is str else _convert_to_text(value) for value in values]
        except TypeError as error:
            names = " and ".join(repr(".".join(path)) for path in table.text_paths)
            cause = f"expected a string under {names}, got {error}. Name the text with --column."
            raise InputError.from_line(table.origin, line_number, cause) from error
        if (length := max(map(len, texts))) > max_length:
            cause = f"expected a text of at most {max_length:,} characters, got {length:,}."
            raise InputError.from_line(table.origin, line_number, cause)
        posts.append(Post(row, texts, []))
    return posts


def restore_line_breaks(table: Table, text: str) -> str:
    r"""Prepare a text for the model: exporters such as twarc-csv write line breaks as `\n`.

    table (Table): The table that the text comes from. Only delimited files are affected.
    text (str): The cell. One with a Windows path is not changed.
    RETURNS (str): A text with the same offsets.
    """
    if table.input_format is InputFormat.CSV and "\\n" in text and ":\\" not in text:
        return text.replace("\\r\\n", "   \n").replace("\\n", " \n")
    return text


def tag_posts(nlp: Language, table: Table, posts: Sequence[Post]) -> None:
    """Fill in the entities of one batch of posts.

    nlp (Language): The pipeline.
    table (Table): The table that the posts come from.
    posts (Sequence[Post]): The result of `build_posts`, which is modified.
    """
    texts = [restore_line_breaks(table, text) for post in posts for text in post.texts]
    span_lists = iter(predict_span_records(nlp, texts))
    for post in posts:
        post.span_lists.extend(islice(span_lists, len(post.texts)))
