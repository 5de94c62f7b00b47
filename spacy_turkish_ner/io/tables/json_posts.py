"""Reads posts from JSON Lines, JSON arrays and pages of an API."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..json_values import parse_json_values
from . import tweets
from .columns import find_column_path, resolve_text_paths
from .table import TEXT_KEY, InputFormat, NumberedRow, Row, Table

_SAMPLE_ROW_COUNT = 50
# The keys under which an API page or an export lists its posts.
_PAGE_KEYS = ("data", "statuses", "messages", "items")


def _unwrap_posts(value: Row, column: str | None) -> list[Any]:
    """Get the posts of a top-level object: itself, or those that it only wraps."""
    if tweets.is_stream_notice(value):
        return []
    # An account archive wraps each post in an object whose only key is `tweet`.
    is_wrapper = len(value) == 1 and isinstance(value.get("tweet"), dict)
    page_key = next((key for key in _PAGE_KEYS if isinstance(value.get(key), list)), None)
    is_api_page = tweets.is_api_page(value)
    if not (is_wrapper or page_key or is_api_page):
        return [value]
    if find_column_path(value, column) not in (None, ("tweet",) if is_wrapper else None):
        return [value]
    if is_wrapper:
        return [value["tweet"]]
    if page_key:
        has_posts = any(find_column_path(item, column) for item in value[page_key])
        return value[page_key] if has_posts or is_api_page or not value[page_key] else [value]
    return [value["data"]] if "data" in value else []


def _generate_rows(
    origin: Path | str, chunks: Iterator[str], columns: Sequence[str]
) -> Iterator[NumberedRow]:
    for line_number, _, value in parse_json_values(chunks, origin):
        if isinstance(value, str):
            value = {TEXT_KEY: value}
        posts = (
            _unwrap_posts(value, next(iter(columns), None)) if isinstance(value, dict) else [value]
        )
        is_api_page = bool(posts) and posts[0] is not value and tweets.is_api_page(value)
        included_tweets = tweets.index_included_tweets(value) if is_api_page else {}
        for post in posts:
            if not isinstance(post, dict):
                cause = f"expected a JSON object or string for each post, got {post!r:.40}."
                raise InputError.from_line(origin, line_number, cause)
            if (is_api_page or tweets.is_tweet(post)) and set(columns) <= {TEXT_KEY}:
                tweets.complete_tweet_text(post, included_tweets)
            yield line_number, post


def read_json_posts(origin: Path | str, chunks: Iterator[str], columns: Sequence[str]) -> Table:
    """Read JSON posts in one pass.

    origin (Path | str): The input's name in error messages.
    chunks (Iterator[str]): The text, as from `read_chunks`.
    columns (Sequence[str]): The values of `--column`. Dots reach nested keys.
    RETURNS (Table): The table. Its `column_names` is None, since any row may add a key.
    """
    first_chunk = next(chunks, "")
    if prefix := tweets.ARCHIVE_PREFIX.match(first_chunk):
        first_chunk = first_chunk[prefix.end() :]
    rows = _generate_rows(origin, chain([first_chunk], chunks), columns)
    sample = list(islice(rows, _SAMPLE_ROW_COUNT))
    if not sample:
        return Table(origin, InputFormat.JSON, [])
    text_paths = resolve_text_paths(origin, [row for _, row in sample], columns)
    return Table(origin, InputFormat.JSON, chain(sample, rows), text_paths, column_names=None)
