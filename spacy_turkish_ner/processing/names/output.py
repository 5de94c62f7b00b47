"""Writes the names table as a spreadsheet, an HTML page or a summary."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ...errors import InputError
from ...io.tables.writing import open_table_writer
from ...text.name_matching import NUMERIC_LABELS
from .counting import NameGroup, NameTable

_COLUMN_NAMES = ["name", "label", "posts", "mentions", "spellings"]
_MAX_SPELLING_COUNT = 20
_MAX_CHART_ROW_COUNT = 25


def _select_names(table: NameTable) -> list[NameGroup]:
    return [group for group in table.groups if group.label not in NUMERIC_LABELS]


def _split_by_label(groups: Iterable[NameGroup]) -> dict[str, list[NameGroup]]:
    groups_by_label = defaultdict(list)
    for group in groups:
        groups_by_label[group.label].append(group)
    return groups_by_label


def _format_spellings(group: NameGroup) -> str:
    return "; ".join(spelling for spelling, _ in group.spellings.most_common(_MAX_SPELLING_COUNT))


def _write_rows(table: NameTable, path: Path) -> None:
    with open_table_writer(path, _COLUMN_NAMES) as write_row:
        for group in _select_names(table):
            counts = [group.post_count, group.mention_count]
            write_row([group.name, group.label, *counts, _format_spellings(group)])


def _write_page(table: NameTable, path: Path) -> None:
    from jinja2 import Environment, FileSystemLoader

    environment = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    page = environment.get_template("page.html").render(
        post_count=table.post_count,
        groups_by_label=_split_by_label(_select_names(table)),
        max_row_count=_MAX_CHART_ROW_COUNT,
        format_spellings=_format_spellings,
    )
    path.write_text(page, encoding="utf-8", errors="replace")


_WRITERS = {".csv": _write_rows, ".tsv": _write_rows, ".xlsx": _write_rows, ".html": _write_page}


def get_names_writer(path: Path) -> Callable[[NameTable, Path], None]:
    """Choose the format of the names table by a file extension.

    path (Path): The output path.
    RETURNS (Callable[[NameTable, Path], None]): Writes a table, without its dates and amounts,
        to a path with the same extension.
    """
    file_extension = path.suffix.lower()
    if file_extension not in _WRITERS:
        raise InputError(
            f"Expected the --names file to end in one of {', '.join(_WRITERS)}, got {path.name!r}."
        )
    return _WRITERS[file_extension]


def format_summary(table: NameTable, top: int, labels: Iterable[str] = ()) -> Iterator[str]:
    """List the most frequent names of each label, with their numbers of mentions.

    table (NameTable): The names.
    top (int): The maximum number of names for each label.
    labels (Iterable[str]): The labels to list, in any letter case. If empty, all are listed.
    YIELDS (str): The lines of the summary.
    """
    requested_labels = {label.upper() for label in labels}
    ranked_groups = sorted(table.groups, key=lambda group: -group.mention_count)
    for label, groups in sorted(_split_by_label(ranked_groups).items()):
        if not requested_labels or label.upper() in requested_labels:
            yield label
            yield from (f"{group.mention_count:>8}  {group.name}" for group in groups[:top])
