"""Label Studio's JSON and JSON-MIN exports."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ....entity import Entity
from ..options import ReadOptions
from ..record import UNANNOTATED, Record
from .node import Node
from .offsets import AnnotatedItem, RawSpan, build_records, parse_offset

# The fields that JSON-MIN adds to a task's data.
_EXPORT_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_UNANNOTATED_TASK = "left out a task that nobody annotated"


def is_region(value: Any) -> bool:
    """Check for a span of a Labels or Taxonomy control.

    value (Any): A result's `value`, or an element of a JSON-MIN field.
    RETURNS (bool): True if it has an offset and a list of labels.
    """
    return (
        isinstance(value, dict)
        and "start" in value
        and any(
            key in value for key in ("labels", "taxonomy", "hypertextlabels", "paragraphlabels")
        )
    )


def _parse_region(region: Node) -> RawSpan:
    if "startOffset" in region:
        raise region.make_error(
            "a region of a Text object, not of HTML or paragraphs", region.value
        )
    start, end = (parse_offset(region, region.get_optional(key)) for key in ("start", "end"))
    paths = region.get_field("taxonomy", list, ())
    labels = region.get_field("labels", list, []) + [
        path[-1] if isinstance(path, list) and path else path for path in paths
    ]
    if not all(isinstance(label, str) and label.strip() for label in labels):
        raise region.make_error("a region's labels to be names", labels)
    if not labels:
        region.add_message(f"left out the region at {start}:{end}, which has no label")
    elif len(labels) > 1:
        region.add_message(f"used the first of the labels {labels} at {start}:{end}")
    label = labels[0] if labels else UNANNOTATED
    return RawSpan(Entity(start, end, label), region.get_field("text", str, None))


def _select_annotation(annotations: Sequence[Node]) -> Node:
    """Prefer the ground truth, then the newest annotation, then the first of `annotations`."""

    def get_rank(annotation: Node) -> tuple[bool, str]:
        time = annotation.get_optional("updated_at") or annotation.get_optional("created_at")
        return bool(annotation.get_optional("ground_truth")), str(time or "")

    annotation = max(annotations, key=get_rank)
    if len(annotations) > 1:
        description = "ground truth" if get_rank(annotation)[0] else "newest"
        annotation.add_message(f"used the {description} of {len(annotations)} annotations")
    return annotation


def _get_annotations(task: Node, keys: Iterable[str]) -> list[Node]:
    """An export lists predictions by id only."""
    return [
        annotation
        for key in keys
        for annotation in task.get_children(key)
        if "result" in annotation
        and not (annotation.get_optional("was_cancelled") or annotation.get_optional("skipped"))
    ]


def read_label_studio(tasks: Sequence[Node], options: ReadOptions) -> Iterator[Record]:
    """Read the JSON export. Predictions are read only if no task has an annotation.

    tasks (Sequence[Node]): The file's items.
    options (ReadOptions): `label_column` names one control, and `text_column` a key of `data`.
    RETURNS (Iterator[Record]): One record for each annotated task.
    """
    keys = ["annotations", "completions"]
    if not any(task.get_optional(key) for task in tasks for key in keys):
        keys = ["predictions"]
        tasks[0].log.add_message(None, "no task has annotations, so its predictions are read")
    items = []
    for task in tasks:
        if not (annotations := _get_annotations(task, keys)):
            task.add_message(_UNANNOTATED_TASK)
            continue
        spans = [
            _parse_region(result.make_child(result.get_optional("value")))
            for result in _select_annotation(annotations[::-1]).get_children("result")
            if is_region(result.get_optional("value"))
            and options.label_column in (None, result.get_optional("from_name"))
        ]
        items.append(AnnotatedItem(task.make_child(task.get_field("data", dict)), spans))
    return build_records(items, options, is_utf16=True)


def _get_regions(row: Node, control_name: str | None) -> list[Node]:
    return [
        row.make_child(value)
        for key, values in row.value.items()
        if isinstance(values, list) and control_name in (None, key)
        for value in values
        if is_region(value)
    ]


def read_label_studio_min(rows: Sequence[Node], options: ReadOptions) -> Iterator[Record]:
    """Read the JSON-MIN export, which has one row for each annotation, newest first.

    rows (Sequence[Node]): The file's items.
    options (ReadOptions): `label_column` names one control, and `text_column` the text's key.
    RETURNS (Iterator[Record]): One record for each annotated task.
    """
    rows_by_task = defaultdict(list)
    for index, row in enumerate(rows):
        if not isinstance(row.value, dict):
            raise row.make_error("an object", row.value)
        has_annotation = row.get_optional("annotation_id") not in (None, "") or (
            "annotation_id" not in row and [] in row.value.values()
        )
        if has_annotation or _get_regions(row, options.label_column):
            # Concatenated exports repeat ids, so the data identifies the task as well.
            texts = [
                v for k, v in row.value.items() if isinstance(v, str) and k not in _EXPORT_KEYS
            ]
            task_id = str(row.value["id"]) if "id" in row else index
            rows_by_task[task_id, max(texts, key=len, default="")].append(row)
        else:
            row.add_message(_UNANNOTATED_TASK)
    items = []
    for row in map(_select_annotation, rows_by_task.values()):
        data = {key: value for key, value in row.value.items() if key not in _EXPORT_KEYS}
        spans = list(map(_parse_region, _get_regions(row, options.label_column)))
        items.append(AnnotatedItem(row.make_child(data), spans))
    return build_records(items, options, is_utf16=True)
