"""The output formats that serialize each post on its own, so that workers can do it."""

import html
from collections.abc import Callable
from typing import NamedTuple

from ..io.tables.cells import encode_json
from ..io.tables.table import TEXT_KEY, InputFormat, Table
from .posts import Post

SPANS_KEY = "spans"
COLUMN_SPANS_KEY = "column_spans"
INPUT_KEY_PREFIX = "input_"

_PAGE_HEADER = """<!DOCTYPE html>
<html lang="tr"><head><meta charset="utf-8"><title>Entities</title><style>
body { font: 16px system-ui, sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em; }
.entities { border-bottom: 1px solid #e3e7ec; padding: .4em 0; overflow-wrap: anywhere; }
</style></head><body>
"""


class TextFormat(NamedTuple):
    """A file that is the concatenation of its posts.

    serialize_post (Callable[[Table, Post], str]): Gives the text of one post.
    header (str): The text before the first post.
    footer (str): The text after the last post.
    """

    serialize_post: Callable[[Table, Post], str]
    header: str = ""
    footer: str = ""


def _serialize_json_record(table: Table, post: Post) -> str:
    # `convert` and `finetune` expect `spans` to index `text`, so other values move aside.
    record, text = dict(post.row), post.texts[0]
    if SPANS_KEY in record:
        record[INPUT_KEY_PREFIX + SPANS_KEY] = record.pop(SPANS_KEY)
    if record.get(TEXT_KEY, text) != text and table.text_paths[0] != (TEXT_KEY,):
        record[INPUT_KEY_PREFIX + TEXT_KEY] = record[TEXT_KEY]
    record[TEXT_KEY], record[SPANS_KEY] = text, post.span_lists[0]
    if len(post.texts) > 1:
        names = map(".".join, table.text_paths)
        record[COLUMN_SPANS_KEY] = dict(zip(names, post.span_lists, strict=True))
    return encode_json(record) + "\n"


def _serialize_html(table: Table, post: Post) -> str:
    from spacy.displacy import EntityRenderer

    renderer = EntityRenderer()
    return "".join(
        # displaCy escapes the text but not the labels.
        renderer.render_ents(
            text, [{**span, "label": html.escape(span["label"])} for span in spans], None
        )
        + "\n"
        for text, spans in zip(post.texts, post.span_lists, strict=True)
    )


def _serialize_line(table: Table, post: Post) -> str:
    # The lines of a text file are read with their line endings.
    return post.texts[0] + ("" if table.input_format is InputFormat.TEXT else "\n")


JSON_LINES = TextFormat(_serialize_json_record)
HTML_PAGE = TextFormat(_serialize_html, _PAGE_HEADER, "</body></html>\n")
PLAIN_TEXT = TextFormat(_serialize_line)
