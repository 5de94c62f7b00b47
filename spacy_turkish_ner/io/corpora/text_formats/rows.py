"""Splits the lines of a token table into cells."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from ..tags import is_evident_tag

_SAMPLE_SIZE = 2000

# A space stands for tabs or, in a line without one, for any whitespace.
_DELIMITERS = ",;| "
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")++)"')


def _unquote_cells(cells: list[str]) -> list[str]:
    """Scripts leave a quoted word as typed, spreadsheets quote `,` and `"`, and R quotes all."""
    matches = list(map(_QUOTED_CELL.fullmatch, cells))
    quotes_all = sum(map(bool, matches)) > 1
    return [
        match[1].replace('""', '"')
        if match and (quotes_all or '"' in match[1] or match[1] in ",;")
        else cell
        for cell, match in zip(cells, matches, strict=True)
    ]


def split_cells(line: str, delimiter: str) -> list[str]:
    """Split one line.

    line (str): The line, without its line ending.
    delimiter (str): The result of `detect_delimiter`.
    RETURNS (list[str]): The cells, without outer whitespace and trailing empty cells.
    """
    if delimiter == " ":
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        cells = _unquote_cells(cells) if '"' in line else cells
    else:
        cells = line.split(delimiter)
        if '"' in line:
            with suppress(csv.Error):  # A token that is an unescaped quotation mark.
                cells = next(
                    csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True)
                )
        cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def detect_delimiter(lines: Sequence[str]) -> str:
    """Find the delimiter that gives the most rows with a tag, then the most with several cells.

    lines (Sequence[str]): The file's lines.
    RETURNS (str): A comma, semicolon or `|`, or a space for tabs and spaces.
    """
    sample = list(islice(filter(str.strip, lines), _SAMPLE_SIZE))

    def count_rows(delimiter: str) -> tuple[int, int]:
        rows = [cells for line in sample if len(cells := split_cells(line, delimiter)) > 1]
        # In `Ali, B-PER`, the comma is a part of the token only if other lines lack it.
        return sum(any(map(is_evident_tag, cells)) for cells in rows), len(rows)

    return max(_DELIMITERS, key=count_rows)
