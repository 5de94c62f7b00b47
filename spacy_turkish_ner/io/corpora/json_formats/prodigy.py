"""Prodigy's `db-out`: manual tasks, which are complete, and binary tasks, which are not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..options import ReadOptions
from ..record import Record
from .node import Node
from .offsets import AnnotatedItem, build_records, parse_span

ANSWERS = ("accept", "reject", "ignore")


def _is_binary(task: Node) -> bool:
    """A binary task asks about one suggested span, and says nothing about the other tokens."""
    if "_view_id" in task:
        return task.get_optional("_view_id") in ("ner", "spans")
    return "score" in task.make_child(task.get_optional("meta"))


def _is_accepted(node: Node) -> bool:
    return node.get_optional("answer") in (None, "accept")


def _get_annotator(task: Node) -> str:
    return str(task.get_optional("_annotator_id") or task.get_optional("_session_id"))


def _merge_tasks(tasks: Sequence[Node], options: ReadOptions) -> AnnotatedItem | None:
    """Combine the accepted spans of one text. Of several manual annotators, the last is used."""
    accepted_tasks = list(filter(_is_accepted, tasks))
    if manual_tasks := [task for task in accepted_tasks if not _is_binary(task)]:
        annotator = _get_annotator(manual_tasks[-1])
        accepted_tasks = [task for task in manual_tasks if _get_annotator(task) == annotator]
        if len(accepted_tasks) < len(manual_tasks):
            manual_tasks[-1].add_message(f"used {annotator}, the last of several annotators")
    spans = []
    for task in accepted_tasks:
        for span in task.get_children(options.label_column or "spans"):
            if _is_accepted(span):
                spans.append(parse_span(span, options))
            else:
                task.add_message(f"left out a span whose answer is {span.value['answer']!r}")
    if not spans and not manual_tasks:
        answer = tasks[-1].get_optional("answer")
        tasks[-1].add_message(f"left out a text without an accepted span; its answer is {answer!r}")
        return None
    return AnnotatedItem(accepted_tasks[0], list(dict.fromkeys(spans)), not manual_tasks)


def read_prodigy(tasks: Sequence[Node], options: ReadOptions) -> Iterator[Record]:
    """Read a dataset, and merge the tasks of each `_input_hash`.

    tasks (Sequence[Node]): The file's items.
    options (ReadOptions): The keys that the user has named.
    RETURNS (Iterator[Record]): One record for each accepted text.
    """
    tasks_by_input: defaultdict[str | int, list[Node]] = defaultdict(list)
    for index, task in enumerate(tasks):
        text = task.get_field(options.text_column or "text", str)
        # The hash is a function of the text. Without it, a repeated manual task is a new text.
        tasks_by_input[text if "_input_hash" in task or _is_binary(task) else index].append(task)
    items = [_merge_tasks(group, options) for group in tasks_by_input.values()]
    return build_records(list(filter(None, items)), options)
