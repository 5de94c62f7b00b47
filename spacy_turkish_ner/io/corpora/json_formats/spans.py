"""A text and a list of spans: the output of `tag`, and most hand-made JSON."""

from collections.abc import Iterator, Sequence

from ..options import ReadOptions
from ..record import Record
from .node import Node, select_distinct_shapes
from .offsets import AnnotatedItem, build_records, parse_span

SPAN_KEYS = ("spans", "entities", "ents", "label", "labels", "annotations")


def find_span_keys(items: Sequence[Node]) -> list[str]:
    """Find the fields that hold spans.

    items (Sequence[Node]): The file's items.
    RETURNS (list[str]): The members of SPAN_KEYS under which some item has an array of spans.
    """

    def has_spans(item: Node, key: str) -> bool:
        value = item.get_optional(key)
        return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)

    return [key for key in SPAN_KEYS if any(has_spans(item, key) for item in items)]


def _select_span_key(items: Sequence[Node]) -> str:
    log = items[0].log
    if len(keys := find_span_keys(items)) > 1:
        cause = f"expected one field of spans, got {keys}. Choose with --label-column."
        raise log.make_error(None, cause)
    keys = keys or [k for k in SPAN_KEYS if any(item.get_optional(k) == [] for item in items)]
    if not keys:
        raise log.make_error(
            None,
            f"it has no labels: expected an array of spans under one of {list(SPAN_KEYS)}, or "
            "`tokens` and `ner_tags`. Name other keys with --column and --label-column.",
        )
    return keys[0]


def collect_spans(items: Sequence[Node], key: str, options: ReadOptions) -> list[AnnotatedItem]:
    """Parse the spans under one key. An item without the key is unannotated, and is left out.

    items (Sequence[Node]): The file's items.
    key (str): The key of the spans.
    options (ReadOptions): The options of `parse_span`.
    RETURNS (list[AnnotatedItem]): The annotated items.
    """
    annotated_items = []
    for item in items:
        if item.get_field(key, list, None) is None and not options.is_prediction:
            item.add_message(f"left out a text that nobody annotated: it has no `{key}`")
        else:
            spans = [parse_span(span, options) for span in item.get_children(key)]
            annotated_items.append(AnnotatedItem(item, spans))
    return annotated_items


def read_spans(items: Sequence[Node], options: ReadOptions) -> Iterator[Record]:
    """Read `{"text": ..., "spans": [{"start": ..., "end": ..., "label": ...}]}`.

    items (Sequence[Node]): The file's items.
    options (ReadOptions): The keys that the user has named.
    RETURNS (Iterator[Record]): One record for each annotated item.
    """
    key = options.label_column or _select_span_key(select_distinct_shapes(items))
    return build_records(collect_spans(items, key, options), options)
