"""Doccano's exports. All fields but its own are metadata that came with the imported text."""

from collections.abc import Iterator, Sequence

from ..options import ReadOptions
from ..record import Record
from .node import Node
from .offsets import AnnotatedItem, build_records
from .spans import collect_spans

# A final run of texts without spans is unannotated if it is less probable than this.
_MIN_EMPTY_RUN_PROBABILITY = 0.01


def find_doccano_key(item: Node) -> str | None:
    """Find the field that Doccano's exporter writes spans to.

    item (Node): An item of the file.
    RETURNS (str | None): `entities` for projects with relations or intents, `label` for others,
        and `labels` or `annotations` for older versions. None if the item has no such array.
    """
    has_own_entities = "relations" in item or "cats" in item
    keys = ("label", "labels", "entities", "annotations")
    for key in ("entities", *keys) if has_own_entities else keys:
        spans = item.get_optional(key)
        if isinstance(spans, list) and all(isinstance(span, list | dict) for span in spans):
            return key
    return None


def _select_last_annotator(item: Node, key: str) -> Node:
    """Older versions mix the spans of all users."""
    spans = item.get_children(key)
    users = [span.get_optional("user") for span in spans]
    if all(user == users[-1] for user in users):
        return item
    item.add_message(f"used the spans of user {users[-1]}, the last of several annotators")
    own_spans = [span.value for span in spans if span.get_optional("user") == users[-1]]
    return item.make_child({**item.value, key: own_spans})


def _remove_unannotated(items: list[AnnotatedItem]) -> list[AnnotatedItem]:
    """Doccano writes an empty list both for a text without entities and for an unvisited text.

    Annotators work in order, so the unvisited texts are an improbably long final run.
    """
    visited_count = max((index + 1 for index, item in enumerate(items) if item.spans), default=0)
    empty_count = sum(not item.spans for item in items[:visited_count])
    empty_probability = (empty_count + 1) / (visited_count + 2)
    run = items[visited_count:]
    if empty_probability ** len(run) >= _MIN_EMPTY_RUN_PROBABILITY:
        return items
    approved_items = [item for item in run if item.fields.get_optional("annotation_approver")]
    run[0].fields.add_message(
        f"left out the last {len(run) - len(approved_items)} texts, which have no spans and seem "
        "unannotated. To read them as texts without entities, add --format spans"
    )
    return items[:visited_count] + approved_items


def read_doccano(items: Sequence[Node], options: ReadOptions) -> Iterator[Record]:
    """Read a sequence labelling project.

    items (Sequence[Node]): The file's items.
    options (ReadOptions): The keys that the user has named.
    RETURNS (Iterator[Record]): One record for each annotated text.
    """
    key = options.label_column or next(filter(None, map(find_doccano_key, items)), "label")
    annotated_items = collect_spans([_select_last_annotator(i, key) for i in items], key, options)
    if "id" in items[0] and not options.is_prediction:  # an export, not a file to import
        annotated_items = _remove_unannotated(annotated_items)
    return build_records(annotated_items, options, is_utf16=True)
