"""Turns spans with character offsets into records, for all JSON formats that have them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....entity import Entity
from ..options import ReadOptions
from ..record import UNANNOTATED, Record
from .node import Node

_ASTRAL_CHARACTER = re.compile("[\U00010000-\U0010ffff]")
_MAX_OFFSET_DIGITS = 12
_TEXT_KEY_SAMPLE_SIZE = 200


class RawSpan(NamedTuple):
    """A span as exported.

    entity (Entity): Its offsets, which may count UTF-16 code units, and its label.
    quoted_text (str | None): The span's text, if the export repeats it.
    """

    entity: Entity
    quoted_text: str | None = None


@dataclass
class AnnotatedItem:
    """A text and the spans that a reader has selected for it.

    fields (Node): The object that holds the text.
    spans (list[RawSpan]): The spans.
    is_partial (bool): Whether the text outside the spans is unannotated.
    """

    fields: Node
    spans: list[RawSpan]
    is_partial: bool = False


def parse_offset(span: Node, value: Any) -> int:
    """Check an offset. Exports through CSV or pandas write 3 as "3" or 3.0.

    span (Node): The span, for the error message.
    value (Any): The offset.
    RETURNS (int): The offset as an integer.
    """
    if type(value) is int:
        return value
    if (digits := str(value).removesuffix(".0")).isdecimal() and len(digits) <= _MAX_OFFSET_DIGITS:
        return int(digits)
    raise span.make_error("a span with an integer start and end", span.value)


def parse_span(span: Node, options: ReadOptions) -> RawSpan:
    """Parse `[start, end, label]`, or an object with these keys or Doccano's.

    span (Node): The span.
    options (ReadOptions): `tag_names` names integer labels.
    RETURNS (RawSpan): The span.
    """
    fields = span.value
    if isinstance(fields, list) and len(fields) >= 3:
        fields = dict(zip(("start", "end", "label"), fields, strict=False))
    if not isinstance(fields, dict):
        raise span.make_error("a span with start, end and label", fields)
    start = parse_offset(span, fields.get("start_offset", fields.get("start")))
    end = parse_offset(span, fields.get("end_offset", fields.get("end")))
    label = fields.get("label")
    if type(label) is int:
        if str(label) not in options.tag_names:
            raise span.make_error(f"a label's name (add --tag-names {label}=NAME,...)", label)
        label = options.tag_names[str(label)]
    if not isinstance(label, str) or not label.strip():
        raise span.make_error("a span's `label` to be a name", label)
    quoted_text = fields.get("text")
    return RawSpan(Entity(start, end, label), quoted_text if isinstance(quoted_text, str) else None)


def _list_astral_offsets(text: str) -> list[int]:
    """List the UTF-16 offsets of the characters, such as emoji, that a browser counts as two."""
    return [match.start() + index for index, match in enumerate(_ASTRAL_CHARACTER.finditer(text))]


def _convert_utf16_offsets(entity: Entity, astral_offsets: Sequence[int]) -> Entity:
    start, end = (offset - bisect_left(astral_offsets, offset) for offset in entity[:2])
    return Entity(start, end, entity.label)


def _count_word_boundaries(text: str, entity: Entity) -> int:
    start, end, _ = entity
    if not 0 <= start < end <= len(text):
        return -1
    starts_word = text[start].isalnum() and not (start and text[start - 1].isalnum())
    return starts_word + (text[end - 1].isalnum() and not text[end : end + 1].isalnum())


def _locate_spans(text: str, spans: Sequence[RawSpan], is_utf16: bool) -> Iterator[Entity | None]:
    """Yield each span in code points, or None if its quoted text is not at its offsets."""
    astral_offsets = _list_astral_offsets(text) if spans else []
    for entity, quoted_text in spans:
        converted = _convert_utf16_offsets(entity, astral_offsets) if astral_offsets else entity
        if quoted_text:
            # Label Studio writes a line break in the quoted text as a backslash and `n`.
            words = quoted_text.replace("\\n", "\n").split()
            matches = (
                candidate
                for candidate in (entity, converted)
                if text[candidate.start : candidate.end].replace("\\n", "\n").split() == words
            )
            yield next(matches, None)
        elif is_utf16:
            # Spans that were imported into the tool keep their code-point offsets.
            yield max(converted, entity, key=lambda e: _count_word_boundaries(text, e))
        else:
            yield entity


def _find_text_key(items: Sequence[AnnotatedItem]) -> str:
    """Prefer the field that holds the spans' quoted texts, then `text`, then the only string."""
    match_counts: Counter[str] = Counter()
    items = sorted(items, key=lambda item: not item.spans)[:_TEXT_KEY_SAMPLE_SIZE]
    for item in items:
        spans = [span for span in item.spans[:3] if span.quoted_text]
        for key, value in item.fields.value.items() if isinstance(item.fields.value, dict) else ():
            if isinstance(value, str):
                match_counts[key] += sum(map(bool, _locate_spans(value, spans, False)))
    best_count = max(match_counts.values(), default=0)
    keys = [key for key, count in match_counts.items() if count == best_count]
    for key in ("text", "data"):
        if key in keys:
            return key
    fields = items[0].fields
    if not keys:
        return "text"  # `get_field` describes what is there.
    if any(
        item.fields.get_optional(k) != item.fields.get_optional(keys[0])
        for k in keys
        for item in items
    ):
        raise fields.make_error("one field that holds the text (name it with --column)", keys)
    return keys[0]


def _find_gaps(entities: Sequence[Entity], text_length: int) -> list[Entity]:
    gaps, offset = [], 0
    valid_entities = sorted(e for e in entities if 0 <= e.start < e.end <= text_length)
    for start, end, _ in [*valid_entities, Entity(text_length, text_length, "")]:
        if start > offset:
            gaps.append(Entity(offset, start, UNANNOTATED))
        offset = max(offset, end)
    return gaps


def build_records(
    items: Sequence[AnnotatedItem], options: ReadOptions, *, is_utf16: bool = False
) -> Iterator[Record]:
    """Find the items' texts, and resolve their spans' offsets.

    items (Sequence[AnnotatedItem]): The whole corpus.
    options (ReadOptions): `text_column` names the key of the text.
    is_utf16 (bool): Whether a browser made the offsets. A span's quoted text overrides this.
    YIELDS (Record): One record for each item.
    """
    text_key = options.text_column or _find_text_key(items) if items else ""
    for item in items:
        fields, meta = item.fields, item.fields.get_optional("meta")
        text = fields.get_field(text_key, str)
        record = Record(text, [], fields.line, meta=meta if isinstance(meta, dict) else {})
        unlabelled_ranges = []
        for span, entity in zip(item.spans, _locate_spans(text, item.spans, is_utf16), strict=True):
            if entity is None:
                name = f"{span.entity.label} {(span.quoted_text or '')[:60]!r}"
                fields.add_message(f"left out the {name}, which is not at its offsets")
            elif entity.label == UNANNOTATED:
                unlabelled_ranges.append(entity)
            else:
                record.entities.append(entity)
        if item.is_partial:
            record.unannotated = _find_gaps(record.entities, len(text))
        elif unlabelled_ranges:
            # The complement of the complement is sorted and disjoint.
            record.unannotated = _find_gaps(_find_gaps(unlabelled_ranges, len(text)), len(text))
        yield record
