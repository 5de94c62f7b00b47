"""Chooses the reader for a JSON corpus."""

from collections.abc import Callable, Iterable, Sequence

from ..options import FileFormat, ReadOptions
from ..record import Record
from .doccano import find_doccano_key, read_doccano
from .hugging_face import find_token_keys, read_hugging_face
from .label_studio import is_region, read_label_studio, read_label_studio_min
from .node import Node, select_distinct_shapes
from .prodigy import ANSWERS, read_prodigy
from .spacy_pairs import is_ner_annotator_export, read_spacy_pairs
from .spans import find_span_keys, read_spans

JSON_READERS: dict[FileFormat, Callable[[Sequence[Node], ReadOptions], Iterable[Record]]] = {
    FileFormat.SPANS: read_spans,
    FileFormat.DOCCANO: read_doccano,
    FileFormat.LABEL_STUDIO: read_label_studio,
    FileFormat.LABEL_STUDIO_MIN: read_label_studio_min,
    FileFormat.PRODIGY: read_prodigy,
    FileFormat.HUGGING_FACE: read_hugging_face,
    FileFormat.SPACY_PAIRS: read_spacy_pairs,
}


def _get_first_span(item: Node, key: str) -> Node:
    spans = item.get_optional(key)
    return item.make_child(spans[0] if isinstance(spans, list) and spans else None)


def _is_label_studio_task(item: Node) -> bool:
    has_results = "annotations" in item or "completions" in item or "predictions" in item
    return has_results and isinstance(item.get_optional("data"), dict)


def _is_label_studio_row(item: Node) -> bool:
    values = item.value.values() if isinstance(item.value, dict) else ()
    return ("annotation_id" in item and "annotator" in item and "lead_time" in item) or any(
        isinstance(value, list) and value and is_region(value[0]) for value in values
    )


def _is_doccano_row(item: Node) -> bool:
    if "label" not in item and "labels" not in item:
        return any("start_offset" in _get_first_span(item, k) for k in ("entities", "annotations"))
    key = find_doccano_key(item) or ""
    span = _get_first_span(item, key)
    is_export = "Comments" in item or "annotation_approver" in item
    return bool(key) and (is_export or isinstance(span.value, list) or "start_offset" in span)


# What only each exporter writes. Tools pass each other's fields through, so two may match.
_SIGNATURES: dict[FileFormat, Callable[[Node], bool]] = {
    FileFormat.DOCCANO: _is_doccano_row,
    FileFormat.LABEL_STUDIO: _is_label_studio_task,
    FileFormat.LABEL_STUDIO_MIN: _is_label_studio_row,
    FileFormat.PRODIGY: lambda item: "_input_hash" in item or "_view_id" in item,
    FileFormat.SPACY_PAIRS: lambda item: (
        isinstance(item.value, list | str) or is_ner_annotator_export(item)
    ),
}


def has_predicted_spans(items: Sequence[Node]) -> bool:
    """Check for the output of `tag`, which keeps any gold annotation of its input.

    items (Sequence[Node]): The file's items.
    RETURNS (bool): True if some `spans` have confidences, unless Prodigy's rules apply to them.
    """
    return any("confidence" in _get_first_span(item, "spans") for item in items) and not any(
        map(_SIGNATURES[FileFormat.PRODIGY], items)
    )


def detect_json_format(items: Sequence[Node], options: ReadOptions) -> FileFormat:
    """Find the tool that wrote a file. InputError is raised if two formats fit.

    items (Sequence[Node]): The file's items.
    options (ReadOptions): The keys that the user has named.
    RETURNS (FileFormat): A key of JSON_READERS. SPANS is the default, and its reader checks it.
    """
    items = select_distinct_shapes(items)
    formats = [name for name, matches in _SIGNATURES.items() if any(map(matches, items))]
    if len(formats) > 1:
        raise items[0].log.make_error(
            None,
            f"expected one format, got fields of {' and '.join(formats)}. Name the tool that "
            "wrote the file last with --format.",
        )
    if formats:
        return formats[0]
    if any(item.get_optional("answer") in ANSWERS for item in items):
        return FileFormat.PRODIGY
    if (options.label_column or not find_span_keys(items)) and any(
        find_token_keys(item, options) for item in items
    ):
        return FileFormat.HUGGING_FACE
    # A Doccano export in which the annotator has deleted every span, beside the model's `spans`.
    if all("id" in item and find_doccano_key(item) == "label" for item in items):
        return FileFormat.DOCCANO
    return FileFormat.SPANS
