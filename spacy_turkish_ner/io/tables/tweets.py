"""Recovers the complete text of posts from X's API (versions 1.1 and 2) and account archives."""

import re
from collections.abc import Mapping
from typing import Any

from .table import TEXT_KEY, Row

# The assignment that precedes the JSON array in an archive's `tweets.js`.
ARCHIVE_PREFIX = re.compile(r"\s*window\.YTD\.[\w.]+\s*=")
_TWEET_KEYS = frozenset({"id_str", "edit_history_tweet_ids", "referenced_tweets"})
_STREAM_NOTICE_KEYS = ({"delete"}, {"limit"})
_RETWEET_PREFIX = re.compile(r"RT @\w+: ")


def _get_object(parent: Row, key: str) -> Row:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def _get_objects(parent: Row, key: str) -> list[Row]:
    items = parent.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def is_tweet(row: Row) -> bool:
    """Check whether a record has a field that only X's posts have.

    row (Row): A JSON object.
    RETURNS (bool): True for a post from X.
    """
    return not _TWEET_KEYS.isdisjoint(row)


def is_api_page(value: Row) -> bool:
    """Check whether an object is a response of API version 2, with its posts under `data`.

    value (Row): A JSON object.
    RETURNS (bool): True for a search page, a lookup or a stream item.
    """
    return "result_count" in _get_object(value, "meta") or any(
        map(is_tweet, [_get_object(value, "data"), *_get_objects(value, "data")[:1]])
    )


def is_stream_notice(value: Row) -> bool:
    """Check whether an object is a deletion or rate-limit notice, which has no post.

    value (Row): A JSON object.
    RETURNS (bool): True for a notice.
    """
    return len(value) == 1 and set(value) in _STREAM_NOTICE_KEYS


def index_included_tweets(page: Row) -> dict[str, Row]:
    """Index the posts that a page's retweets refer to.

    page (Row): A response of API version 2.
    RETURNS (dict[str, Row]): The posts by id.
    """
    tweets = _get_objects(_get_object(page, "includes"), "tweets")
    return {str(tweet.get("id")): tweet for tweet in tweets}


def _get_own_text(tweet: Row) -> str | None:
    candidates: list[Any] = [
        _get_object(tweet, "note_tweet").get("text"),
        _get_object(tweet, "extended_tweet").get("full_text"),
        tweet.get("full_text"),
        tweet.get("text"),
    ]
    return next((text for text in candidates if isinstance(text, str)), None)


def complete_tweet_text(tweet: Row, included_tweets: Mapping[str, Row]) -> None:
    """Set `text` to the untruncated text, without the three HTML entities that X writes.

    tweet (Row): The post, which is modified.
    included_tweets (Mapping[str, Row]): The result of `index_included_tweets`.
    """
    text = _get_own_text(tweet)
    if text is None:
        return
    original = _get_object(tweet, "retweeted_status")
    for reference in _get_objects(tweet, "referenced_tweets"):
        if reference.get("type") == "retweeted":
            original = included_tweets.get(str(reference.get("id")), reference)
    if (prefix := _RETWEET_PREFIX.match(text)) and (original_text := _get_own_text(original)):
        text = prefix[0] + original_text
    tweet[TEXT_KEY] = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
