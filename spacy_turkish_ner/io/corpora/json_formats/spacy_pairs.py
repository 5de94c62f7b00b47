"""spaCy's training pairs, `[text, {"entities": [...]}]`, also as NER Annotator wraps them."""

from collections.abc import Iterator, Sequence

from ..options import ReadOptions
from ..record import Record
from .node import Node
from .offsets import build_records
from .spans import collect_spans


def is_ner_annotator_export(item: Node) -> bool:
    """Check for NER Annotator's one object.

    item (Node): An item of the file.
    RETURNS (bool): True if it has `classes` and `annotations`.
    """
    return "classes" in item and "annotations" in item


def _iterate_pairs(items: Sequence[Node]) -> Iterator[Node]:
    iterator = iter(items)
    for item in iterator:
        if is_ner_annotator_export(item):
            item.log.unit = "item"
            for number, pair in enumerate(item.get_field("annotations", list), start=1):
                yield Node(pair, number, item.log)
        elif isinstance(item.value, str):
            # In JSON Lines each pair is a top-level array, so it arrives as two items.
            yield item.make_child([item.value, next(iterator, item).value])
        else:
            yield item


def read_spacy_pairs(items: Sequence[Node], options: ReadOptions) -> Iterator[Record]:
    """Read an array of pairs, one pair a line, or an export of NER Annotator.

    items (Sequence[Node]): The file's items.
    options (ReadOptions): `label_column` replaces the key `entities`.
    RETURNS (Iterator[Record]): One record for each annotated pair.
    """
    fields = []
    for pair in _iterate_pairs(items):
        match pair.value:
            case None:
                pair.add_message("left out a text that nobody annotated")
            case [str(text), dict(annotation)]:
                fields.append(pair.make_child({**annotation, "text": text}))
            case _:
                raise pair.make_error('[text, {"entities": [...]}]', pair.value)
    annotated_items = collect_spans(fields, options.label_column or "entities", options)
    return build_records(annotated_items, options, is_utf16=is_ner_annotator_export(items[0]))
