"""Decodes token tags in IO, IOB1, IOB2, IOBES, BMES or BILUO."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...entity import Entity
from .labels import normalize_label
from .record import UNANNOTATED, ConversionLog, Record

OUTSIDE_TAGS = ("O", "o")
MISSING_TAGS = ("", "_", "-")

_PREFIXED_TAG = re.compile(r"(?i)(?P<prefix>[BIESLUM])[-_](?P<label>\w[^\t]*)")
_SUFFIXED_TAG = re.compile(r"(?P<label>\w\S*)[-_](?P<prefix>[BIESLU])")
_BARE_TAG = re.compile(r"[^\W\d_][\w -]+")
_OUTSIDE, _UNKNOWN = ("O", None), ("I", UNANNOTATED)


class TaggedToken(NamedTuple):
    """A token and its tag as the file writes them, with their position in the file."""

    text: str
    tag: str
    line: int


def parse_tag_names(text: str) -> dict[str, str]:
    """Parse the value of `--tag-names`.

    text (str): Comma-separated names in the order of their ids from 0, or `ID=NAME` pairs.
    RETURNS (dict[str, str]): The names by id.
    """
    items = [item.rpartition("=") for item in text.split(",") if item.strip()]
    return {key.strip() or str(index): name.strip() for index, (key, _, name) in enumerate(items)}


def _match_affixed_tag(tag: str) -> re.Match[str] | None:
    return _PREFIXED_TAG.fullmatch(tag) or _SUFFIXED_TAG.fullmatch(tag)


def is_evident_tag(cell: str) -> bool:
    """Check for `O` or a tag such as `B-PER`. A bare label such as `PER` could be any word.

    cell (str): A cell of a token table.
    RETURNS (bool): True for such a tag.
    """
    return cell in OUTSIDE_TAGS or _match_affixed_tag(cell) is not None


def _parse_tags(tag_counts: Counter[str]) -> dict[str, tuple[str, str | None]]:
    """Map each valid tag to (prefix, label). The majority decides whether tags have prefixes."""
    affixed, bare = {}, {}
    for tag in tag_counts:
        if match := _match_affixed_tag(tag):
            affixed[tag] = (normalize_label(match["prefix"]), match["label"])
        if _BARE_TAG.fullmatch(tag):
            bare[tag] = ("I", tag)
    affixed_count = sum(tag_counts[tag] for tag in affixed)
    has_prefixes = affixed_count >= sum(tag_counts[tag] for tag in bare if tag not in affixed)
    # `E-POSTA` may be a bare label, but `B-PER` is not.
    mixed = bare | {tag: parsed for tag, parsed in affixed.items() if parsed[0] in "BI"}
    # In a file that never writes `O`, the missing tags stand for it.
    missing = _UNKNOWN if any(tag in tag_counts for tag in OUTSIDE_TAGS) else _OUTSIDE
    return {
        **(affixed if has_prefixes else mixed),
        **dict.fromkeys(MISSING_TAGS, missing),
        **dict.fromkeys(OUTSIDE_TAGS, _OUTSIDE),
    }


def _decode_spans(tags: Iterable[tuple[str, str | None]]) -> list[Entity]:
    """As in conlleval, an inner tag that continues nothing starts an entity."""
    spans: list[Entity] = []
    open_label = None
    for index, (prefix, label) in enumerate(tags):
        if label is not None and label == open_label and prefix in "IMEL":
            spans[-1] = Entity(spans[-1].start, index + 1, label)
        elif label is not None:
            spans.append(Entity(index, index + 1, label))
        open_label = label if prefix in "BIM" else None
    return spans


def decode_sentences(
    sentences: Sequence[Sequence[TaggedToken]], log: ConversionLog, tag_names: Mapping[str, str]
) -> Iterator[Record]:
    """Turn tagged tokens into records. A token without a valid tag is unannotated.

    sentences (Sequence[Sequence[TaggedToken]]): The whole corpus. Empty sentences are skipped.
    log (ConversionLog): Receives the invalid tags.
    tag_names (Mapping[str, str]): The names of integer tags.
    YIELDS (Record): One record for each sentence.
    """
    tag_counts = Counter(tag_names.get(t.tag, t.tag) for tokens in sentences for t in tokens)
    parsed_tags = _parse_tags(tag_counts)
    if 2 * sum(count for tag, count in tag_counts.items() if tag.isdigit()) > tag_counts.total():
        raise log.make_error(
            None,
            "expected tags such as B-PER, got integers. Give their names in order, as in "
            "--tag-names O,B-PER,I-PER.",
        )
    for tokens in filter(None, sentences):
        tags = [parsed_tags.get(tag_names.get(token.tag, token.tag)) for token in tokens]
        if None in tags:
            for token, tag in zip(tokens, tags, strict=True):
                if tag is None:
                    message = f"left {token.text[:60]!r} unannotated: {token.tag[:60]!r} is no tag"
                    log.add_message(token.line, message)
        spans = _decode_spans(tag or _UNKNOWN for tag in tags)
        yield Record.from_tokens([token.text for token in tokens], spans, tokens[0].line)
